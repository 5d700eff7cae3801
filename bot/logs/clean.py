"""Raw bytes to the text that a terminal would show. No function here adds or removes a line."""

import re
import shlex
from functools import lru_cache
from io import BytesIO
from itertools import groupby

from bot.logs import private_keys
from bot.logs.limits import MAX_SHOWN_CHARS
from bot.logs.redact import MASK, redact

BOM = b"\xef\xbb\xbf"
STEP_TAG = b"##[step]"

# Led by a literal newline, which `re` skips to far faster than it tries `^` at every byte.
_TIMESTAMP = re.compile(
    rb"\n(?:20\d\d-\d\d-\d\dT[\d:.]{8,18}Z(?: \d\d[OE][ +]| |(?=[\r\n]))"
    rb"|\[\d{4}-\d\d-\d\dT[\d:.]{8,18}Z\] )"
)
_RUNNER_TIMESTAMP = re.compile(rb"\n20.{8}T.{16}Z ?")  # twice as fast, for the usual case
_ESCAPE = re.compile(
    rb"\x1b(?:\[8mha:[^\x1b\n]*|\[[0-?]*[ -/]*[@-~]|[\]_][^\x07\x1b\n]*(?:\x07|\x1b\\)|[()][0-B]|[=>78M])"
)
_CARET_ESCAPE = re.compile(rb"\^\[\[[0-9;?]*[A-Za-z]")
# Travis and GitLab mark a command only with codes that cleaning would erase.
_TRAVIS_COMMAND = re.compile(rb"travis_time:start:\w+\r(?:\x1b\[0K)?\$ ")
_GITLAB_COMMAND = b"\x1b[32;1m$ "
_FOLDS = (re.compile(rb"travis_(?:time|fold):[^\r\n]*"), re.compile(rb"section_(?:start|end):\d+:[^\r\n]*"))

# What tools put before the lines of the tools that they run. Valid for both `re` and RE2.
PREFIXES = (
    r"##\[(?:error|warning)\]",
    r"#\d+ \d+\.\d+ ",  # BuildKit
    r"(?:\d\.\d{3}|\d\d\.\d\d|\d{3}\.\d) ",  # BuildKit's recap of the step that failed
    r"[\w.-]+(?:[_-]\d+| ) +\| ",  # Docker Compose
    r"@?[a-z][\w/.-]*:(?:build|test|lint|check|type-?check|e2e)[\w:-]*: ",  # Turborepo
    r"(?:\.|[a-z][\w.-]*/[\w/.-]+) (?:build|test|lint|type-?check)[\w:-]*: ",  # pnpm
    r"@[\w.-]+/[\w.-]+: ",  # Lerna
    r"\[[^\]\n/]*/[^\]\n]+\] +\| ",  # act, whose start the next would take
    r"\[(?:\d\d?|@?[a-z][\w/.-]*)\]:? ",  # concurrently, Yarn workspaces, torchrun
    r"\d{1,3}: ",  # ctest --verbose
    r"\[?\d\d:\d\d:\d\d(?:[.,]\d+)?\]? ",  # Jenkins's timestamper, gulp
    r"\[?\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d[\d.,]*Z?\]? (?:(?:- )?\[?INFO\]? (?:- )?)?",  # loggers
)
_LEVEL = r"\[(?:error|warn(?:ing)?|info|debug|fatal|success|gw\d+)\]"  # looks like a prefix, but is content
_ANY_PREFIX = "|".join(re.sub(" $", lambda _: r"(?: |(?=\n))", prefix) for prefix in PREFIXES)
_PREFIXES = re.compile(rf"\n(?:(?!{_LEVEL})(?:{_ANY_PREFIX})){{1,3}}".encode())
_TAG = re.compile(r"^(?:##)?\[(?:error|warning|notice|group|endgroup|command|step|section)\]")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff]")


def clean(raw: bytes) -> bytes:
    """Whole lines as valid UTF-8, without timestamps, colour, progress bars, end spaces or private keys."""
    text = b"\n" + raw
    if not text.isascii():
        text = _valid(text.replace(BOM, b"") if b"\xef" in text else text)
    text = (_RUNNER_TIMESTAMP if _RUNNER_TIMESTAMP.match(text) else _TIMESTAMP).sub(b"\n", text)
    if b"\x1b" in text:
        if b"\r" in text or _GITLAB_COMMAND in text:
            text = _marked(text)
        text = _ESCAPE.sub(b"", text)
    if b"^" in text and b"^[[" in text:  # one byte is found much faster
        text = _CARET_ESCAPE.sub(b"", text)
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n")
        if b"\r" in text:
            text = b"\n".join(_last_drawn(line) if b"\r" in line else line for line in text.split(b"\n"))
    if b" \n" in text:
        text = b"\n".join(map(bytes.rstrip, BytesIO(text))) + b"\n" * text.endswith(b"\n")
    if private_keys.MARKER in text:
        text = private_keys.mask_private_keys(text)
    return text[1:]


def _marked(text: bytes) -> bytes:
    text = _TRAVIS_COMMAND.sub(STEP_TAG, text).replace(_GITLAB_COMMAND, STEP_TAG)
    for fold in _FOLDS:
        text = fold.sub(b"", text)
    return text


def _valid(text: bytes) -> bytes:
    decoded = text.decode(errors="replace")
    return decoded.replace("\xa0", " ").encode() if "\ufffd" in decoded or "\xa0" in decoded else text


def _last_drawn(line: bytes) -> bytes:
    return line.rstrip(b"\r ").rpartition(b"\r")[2]


def strip_prefixes(text: bytes) -> bytes:
    return _PREFIXES.sub(b"\n", b"\n" + text)[1:]


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text)


@lru_cache(maxsize=256)  # excerpts overlap
def shown(text: str, around: int = 0) -> str:
    """Untrusted text made fit to store and show: redacted first, then cut, keeping offset `around`."""
    if text.startswith(("##[", "[command]")):
        text = _TAG.sub("", text)
    text = redact(printable(text)).rstrip()
    if len(text) <= MAX_SHOWN_CHARS:
        return text
    room = MAX_SHOWN_CHARS - 2
    if around < room * 2 // 3:
        return text[: room + 1] + "…"
    start = min(around - room // 3, len(text) - room)
    return "…" + text[start : start + room] + ("…" if start + room < len(text) else "")


def is_safe_command(command: str, test: str | None) -> bool:
    """Whether the command that re-runs `test` can be shown just as it was quoted. `; ` may join several.

    A mask or a cut can take a quote with it, and the shell would then run the rest of the test's name.
    A secret in the name counts too, as escaping may hide it from redaction in the command.
    """
    if MASK in command + redact(test or "") or shown(command) != command or not command.isprintable():
        return False
    words = shlex.shlex(command, posix=True, punctuation_chars=";")
    words.whitespace_split, words.commenters = True, ""
    try:
        parts = [list(part) for is_end, part in groupby(words, ";".__eq__) if not is_end]
    except ValueError:
        return False
    return "; ".join(map(shlex.join, parts)) == command
