"""The lines that complete an error: what leads up to it, and the detail below."""

import re
from collections.abc import Iterator

from bot.diagnosis.ranking.candidates import Candidate
from bot.diagnosis.scan.labels import STEP_MARK, Wording
from bot.diagnosis.scan.scanner import LabelledLine, indent
from bot.diagnosis.weights import LineKind

_REACH = 200
_FRAMES = 3
_LAST_OUTPUT = 5
_CONTINUES = re.compile(
    r"\s|[-+>|^~│╰├] |\d+ +\||\S+: note: "
    r"|(?:Caused by|Expected|Received|Actual|note|help|hint|Diff|left|right|The conflict is caused)\b"
)
# A tag that a tool repeats on each line of one message.
_TAG = re.compile(r"npm (?:error|ERR!)|\[(?:ERROR|error)\]|E  |E:|remote:")
_CHATTER = re.compile(
    r"\s*(?:cargo:[:\w-]+=|--- stdout|$)|npm (?:error|ERR!)(?: \d+)?\s*$|\[(?:ERROR|error)\]\s*$"
)
_NAMES_FILE = re.compile(r"\S*[\w-]\.\w{1,8}:?$|In file included from |\S+: In \w+|In \S+ line \d+:")
_PYTHON_FRAME = re.compile(r'  File "|\S+\.py:\d+: in ')
_POSITION_ONLY = re.compile(r"\s*\d+:\d+\s")


def message_lines(candidate: Candidate, limit: int) -> list[int]:
    """At most `limit` indexes of rows, the candidate's among them."""
    rows, at = candidate.lines.rows, candidate.index
    if candidate.category == "timeout" or candidate.kind in (LineKind.LAST_OUTPUT, LineKind.WRAPPER):
        return sorted([at, *output_before(rows, at, min(limit - 1, _LAST_OUTPUT))])
    above = _traceback(rows, at) or _chain_head(rows, at) or _file_heading(rows, at)
    below = detail(rows, at, limit - 1 - min(len(above), limit // 3))
    return sorted([*above[: limit - 1 - len(below)], at, *below])


def output_before(rows: list[LabelledLine], at: int, count: int) -> list[int]:
    above = (index for index in _upward(rows, at, 4 * count) if not rows[index].bare.startswith("##["))
    return [index for index in above if not _CHATTER.match(rows[index].bare)][:count]


def detail(rows: list[LabelledLine], at: int, limit: int) -> list[int]:
    taken: list[int] = []
    frames = 0
    tag = _TAG.match(rows[at].bare)
    previous = rows[at]
    for index in range(at + 1, min(len(rows), at + _REACH)):
        row = rows[index]
        if len(taken) >= limit or not _adjoins(rows, index, at) or STEP_MARK in row.labels:
            break
        if _CHATTER.match(row.bare):
            continue
        frames += Wording.FRAME in row.labels
        goes_on = index == at + 1 and not row.labels.isdisjoint((Wording.ERROR, Wording.TROUBLE))
        introduced = previous.bare.rstrip().endswith(":") or (tag and row.bare.startswith(tag[0]))
        if frames > _FRAMES or not (goes_on or introduced or _CONTINUES.match(row.bare)):
            break
        taken.append(index)
        previous = row
    return taken


def _traceback(rows: list[LabelledLine], at: int) -> list[int]:
    """The frames or the file printed just above an error, nearest first."""
    taken: list[int] = []
    frames = 0
    for index in _upward(rows, at, 12):
        text = rows[index].bare
        if text.startswith("Traceback") or (not taken and _NAMES_FILE.match(text)):
            return [*taken, index]
        if not (_PYTHON_FRAME.match(text) or text.startswith(("    ", "> ", "E  "))):
            break
        taken.append(index)
        frames = len(taken) if _PYTHON_FRAME.match(text) else frames
    return taken[:frames]


def _chain_head(rows: list[LabelledLine], at: int) -> list[int]:
    """The error that an indented line or a `Caused by` belongs to, then the causes between."""
    causes: list[int] = []
    margin = indent(rows[at].bare) + rows[at].bare.startswith("Caused by")
    for index in _upward(rows, at, 40 if margin else 0):
        row = rows[index]
        text = row.bare.lstrip()
        if text and indent(row.bare) < margin and not text.startswith("Caused by"):
            return [index, *causes] if Wording.ERROR in row.labels else []
        if index and rows[index - 1].bare.endswith("Caused by:"):
            causes.append(index)
    return []


def _file_heading(rows: list[LabelledLine], at: int) -> list[int]:
    """Linters name a file once, above its indented findings."""
    if not _POSITION_ONLY.match(rows[at].bare):
        return []
    return [index for index in _upward(rows, at, _REACH) if _NAMES_FILE.match(rows[index].bare)][:1]


def _upward(rows: list[LabelledLine], at: int, count: int) -> Iterator[int]:
    return (index for index in range(at - 1, max(-1, at - count - 1), -1) if _adjoins(rows, index, at))


def _adjoins(rows: list[LabelledLine], index: int, other: int) -> bool:
    """False across a part of the log that was not read closely."""
    return rows[index].line - rows[other].line == index - other
