"""Names a failure so that it is recognised again: the same on another run, different for another error.

Version 2 hashes a failure's test or rule, its error and its file. Version 1, of releases 0.1 and 0.2,
left out the rule of some lines, as any release does until it has a rule for a line. So a failure also
carries that fingerprint, under which stored history and marks still find it.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from bot.diagnosis.categories import MACHINE
from bot.rules.model import Rule

_MAX_CHARS = 2_000

# In order. Numbers that a test asserts are kept; only those whose meaning is plain are dropped.
# Each pattern is tried only on text that holds its first field, as most are slow and seldom match.
_VOLATILE = (
    ("\\", r"\\+(?=[\w.@~-])", "/"),
    ("file:", r"file:///?(?=/|[A-Za-z]:)", ""),
    (":/", r"(?<![\w/])/?[A-Za-z]:/", "/"),
    # Temporary folders, whose names are random.
    ("/T", r"(?:/private)?/var/folders/[^/\s]+/[^/\s]+/T/|/Users/[^/\s]+/AppData/Local/Temp/", "/tmp/"),
    ("/_temp/", r"(?:/(?:home|Users)/runner/work|/a|/__w|(?:/[\w.-]+){0,6}/_work)/_temp/", "/tmp/"),
    ("/tmp/", r"/tmp/(?:pytest-of-[^/\s]+/)?[\w.@+-]+", "<tmp>"),
    # The checkout, and where tools are installed.
    ("/", r"(?:/(?:home|Users)/runner/work|(?<![\w.])/a|/__w|(?:/[\w.-]+){0,6}/_work)/[\w.-]+/[\w.-]+/", ""),
    ("/", r"/github/workspace/|/(?:home|Users)/travis/build/[\w.-]+/[\w.-]+/", ""),
    ("/workspace/", r"(?:/[\w.-]+){1,6}/workspace/[\w.@-]+/", ""),
    ("-packages/", r"(?:/[\w.@+-]+){1,12}/(?:site|dist)-packages/", ""),
    ("/python3", r"(?:/[\w.@+-]+){1,12}/[Ll]ib/python3[.\d]*/", ""),
    ("./", r"(?<![\w.])\./", ""),
    # Positions move whenever a file is edited.
    (".", r"(\.[A-Za-z]\w{0,9})(?::\d+(?::\d+)?|:?[(\[]\d+(?:, ?\d+)*[)\]])", r"\1"),
    ("line ", r"(,? (?:at|on) |[,:] |:)line \d+", ""),
    ("", r"^\d+:\d+ +(?=error|warning)", ""),
    ("", r"[(\[] *\d[\d.]* ?(?:[mµn]?s|sec|seconds|m ?\d[\d.]*s) *[)\]]", ""),
    ("", r"\b(in|after|took|[Ee]lapsed:?) \d[\d.]* ?(?:[mµn]?s|secs?|seconds|milliseconds)\b", r"\1 <time>"),
    ("0", r"(?i)\b(at|address|addr|pc|bp|sp|handle)([:=]? ?)0x[0-9a-f]+|\b0x[0-9a-f]{9,}\b", "<address>"),
    ("@", r"(?<=\w)@[0-9a-f]{6,8}\b", "@<address>"),
    (
        "",
        r"(?i)\b(pid|process|thread|tid|goroutine|port|request[ _-]?id)([:= #]{1,2})[\w:-]*\d[\w:-]*",
        r"\1",
    ),
    ("", r"==\d+==|(?<=') \(\d+\)(?= panicked)|(?<=: ) *\d+ (?=Killed|Segmentation|Abort|Bus error)", ""),
    (":", r"(localhost|\[::1?\]|\b\d{1,3}(?:\.\d{1,3}){3}):\d{2,5}\b", r"\1"),
    ("", r"\s+", " "),
)
# Times and ids in an error, but perhaps the very values that a comparison is about.
_IDS = re.compile(
    r"(?:\d{4}[-/]\d\d[-/]\d\d[T ]|(?<![\w:]))\d\d:\d\d:\d\d(?:[.,]\d+)?(?:Z|[+-]\d\d:?\d\d)?(?![\w:])"
    r"|\b[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}\b"
    r"|\b[0-9a-f]{12,}\b|\b\d{9,}\b|\b\d{1,3}(?:\.\d{1,3}){3}\b"
)
_COMPARES = re.compile(
    r" [=!]==? |\b(?:expected|received|actual|left|right|got|want) ?:"
    r"|\bexpected\b.{0,200}\b(?:but|got|to)\b|, want ",
    re.IGNORECASE,
)
_WORD = re.compile(r"[^\W\d_]{2,}")
_EMPTY_WORDS = frozenset(
    _WORD.findall("""
    err error errors fail failed failure failures failing fatal exception exit exited code status with the an
    and of in to for is was were has have there some one or more command process job step build test tests run
    running script task returned non zero occurred unknown something went wrong see above below details log
    logs check checks found aborting completed finished passed total unexpected
""")
)


@lru_cache(maxsize=256)
def normalise(text: str) -> str:
    text = _steadied(text)
    without_ids = _IDS.sub("<id>", text)
    return text if without_ids == text or _COMPARES.search(text) else without_ids


def _steadied(text: str) -> str:
    text = text[:_MAX_CHARS].strip()
    for needed, pattern, replacement in _VOLATILE:
        if needed in text:
            text = re.sub(pattern, replacement, text)
    return text.strip()


def is_generic(text: str) -> bool:
    """Whether a line would read the same for quite different failures."""
    words = set(_WORD.findall(normalise(text).lower()))
    return len(words - _EMPTY_WORDS) < 2


def is_telling(text: str, rule: Rule | None) -> bool:
    """Whether a line can stand for its failure."""
    if rule is None:
        return not is_generic(text)
    # Any bug can hang, crash or exhaust a process, so those count only with the name of their test.
    kills = rule.category == "timeout" or (rule.blame == "unclear" and rule.category in (*MACHINE, "test"))
    return rule.role == "cause" and (not kills or "::" in text)


def fingerprint(subject: str, *details: str) -> str:
    """`subject` is the test or rule; `details` are its error and file."""
    import hashlib  # it loads OpenSSL, which a log with no telling error can do without

    parts = [_steadied(subject), *map(normalise, details)]
    return hashlib.sha256("\n".join(parts).encode(errors="replace")).hexdigest()[:20]


def fingerprints_of_line(
    rule: Rule | None, text: str, details: Sequence[str], is_outage: bool
) -> tuple[str, ...]:
    """The current one comes first. An outage is the same whatever stands around its line."""
    without_rule = fingerprint("", text, *details)
    if rule is None:
        return (without_rule,)
    return fingerprint(rule.split_from or rule.id, text, *(() if is_outage else details)), without_rule
