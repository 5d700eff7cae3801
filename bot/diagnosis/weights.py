"""The names of what ranks a line. config/weights.yml has the points of each, and says what it means."""

from enum import StrEnum
from functools import cache
from typing import NamedTuple

from bot.paths import read_shipped_yaml

# A member's value is its name in lower case, which is its key in the file.
LineKind = StrEnum(
    "LineKind", "OWN_RULE TEST RULE DIAGNOSTIC ERROR SUMMARY TROUBLE VAGUE LAST_OUTPUT WARNING WRAPPER"
)
Feature = StrEnum(
    "Feature",
    "MARKED INTRODUCED DISTANCE DISTANCE_IN_CODE FOLLOWS "
    "NO_ERROR_SHOWN AFTER_FAULT NOT_FINAL TEST_OUTPUT QUARANTINED WORK_FOLLOWED NEXT_ERROR "
    "LATER_STEP OTHER_STEP RECOVERED LATER_ERROR IN_BASELINE BESIDE_REAL_FAILURE INTERRUPTED",
)


class Weight(NamedTuple):
    points: float
    won: str = ""
    lost: str = ""


@cache
def weights() -> dict[str, Weight]:
    tables = read_shipped_yaml("weights.yml")
    return {name: Weight(**row) for name, row in (tables["kinds"] | tables["features"]).items()}
