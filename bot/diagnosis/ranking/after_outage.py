"""Which errors only follow from an outage or a bad machine, and which are bugs whatever came before."""

import re

from bot.diagnosis.nature_data import is_a_bug, says
from bot.diagnosis.scan.labels import Wording
from bot.diagnosis.scan.scanner import LabelledLine, StepLines
from bot.diagnosis.steps.commands import read_step

_GAP = 3  # other lines that may stand among a tool's closing errors
_ERRORS = frozenset({Wording.ERROR, Wording.TROUBLE, Wording.VAGUE})
_GOES_ON = frozenset({Wording.SUCCESS, Wording.RETRY, Wording.DIAGNOSTIC})
_PREFIX = re.compile(r"E: |fatal: |error: |\[(?:ERROR|error|FATAL)\] ")


def label_fallout(lines: StepLines, outages: list[int]) -> None:
    """Corrects what wording alone says of the lines after the outages, which are indexes of rows."""
    rows, starts, only_fetches = lines.rows, set(outages), read_step(lines)[0] is not None
    outage, gap = None, 0
    for index in range(outages[0], len(rows)):
        row = rows[index]
        if index in starts:
            outage, gap = row, 0
        elif not _GOES_ON.isdisjoint(row.labels) or gap > _GAP:
            outage = None
        if _ERRORS.isdisjoint(row.labels):
            gap += row.bare[:1].isalnum()
        elif is_a_bug(row.bare):
            rows[index] = row._replace(labels=row.labels - {Wording.FALLOUT})
        elif outage and (only_fetches or _is_same_tool(outage, row) or says(row.bare, "tool_failed")):
            rows[index] = row._replace(labels=row.labels | {Wording.FALLOUT})


def _is_same_tool(outage: LabelledLine, row: LabelledLine) -> bool:
    """A tool that reports a transfer as an error and goes straight on to another is giving up."""
    prefix = _PREFIX.match(outage.bare)
    return prefix is not None and Wording.FALLOUT in outage.labels and row.bare.startswith(prefix[0])
