"""Tells a rule that names one failure from one that would swallow others, by the lines of too-broad.yml."""

import re
import string
from collections.abc import Callable, Sequence

from bot.paths import read_shipped_yaml
from bot.rules.matcher import PatternSet
from bot.rules.model import Blame
from bot.rules.problems import quoted

_MIN_LITERAL_CHARS = 3
_PROBES = read_shipped_yaml("too-broad.yml")
_WORDS = [case(word) for word in _PROBES["words"] for case in (str.lower, str.capitalize, str.upper)]
_SAYS_NOTHING = (
    *_PROBES["wrappers"],
    *(form.format(word) for word in _WORDS for form in ("{}", "{}: qzx", "qzx {} qzx")),
    *("", "    qzx", "[ERROR] qzx", "[INFO] qzx", "##[group]Run qzx", "qzx/qzx.qzx:1:1", "0123456789"),
    *(*string.digits, *string.punctuation, " ".join(["qzx"] * 60), "qzx" * 60),
)
# Such a pattern can tell a line by itself from a line of a longer text.
_KNOWS_ITS_PLACE = re.compile(r"\\[Az]|\(\?\w*-")


def literal_too_broad(text: str, blame: Blame) -> str | None:
    """Why a `contains` text is refused, or None."""
    if len(text.strip()) < _MIN_LITERAL_CHARS:
        return f"{quoted(text)} is too short: it matches nearly anything"
    return _too_broad(text, lambda lines: text in "\n".join(lines), blame)


def pattern_too_broad(pattern: str, blame: Blame) -> str | None:
    """Why a `match` pattern is refused, or None."""
    compiled = PatternSet([("found", pattern)])

    def matches_any(lines: Sequence[str]) -> bool:
        texts = lines if _KNOWS_ITS_PLACE.search(pattern) else ["\n".join(lines)]
        return any(compiled.labels_in(text.encode()) for text in texts)

    return _too_broad(pattern, matches_any, blame)


def _too_broad(source: str, matches_any: Callable[[Sequence[str]], bool], blame: Blame) -> str | None:
    def example(lines: Sequence[str]) -> str | None:
        line = next((line for line in lines if matches_any([line])), None)
        return line and quoted(re.sub("[Qq]zx|xzq", "…", line))

    fix = "use words that only this failure prints"
    if matches_any(_SAYS_NOTHING):
        such_as = f", such as {wrapper}" if (wrapper := example(_PROBES["wrappers"])) else ""
        return f"{quoted(source)} is too broad: it matches nearly anything that fails{such_as}; {fix}"
    if blame == "infra" and matches_any(_PROBES["everyday"]):
        everyday = example(_PROBES["everyday"])
        return f"{quoted(source)} is too broad for blame infra: it would excuse any {everyday}; {fix}"
    return None
