"""The names of what ranks a line. config/weights.yml has the points of each, and says what it means."""

from enum import StrEnum, auto
from functools import cache
from typing import NamedTuple

from bot.rules.packs import read_shipped_yaml


class LineKind(StrEnum):
    OWN_RULE = auto()
    TEST = auto()
    RULE = auto()
    DIAGNOSTIC = auto()
    ERROR = auto()
    SUMMARY = auto()
    TROUBLE = auto()
    VAGUE = auto()
    LAST_OUTPUT = auto()
    WARNING = auto()
    WRAPPER = auto()


class Feature(StrEnum):
    MARKED = auto()
    INTRODUCED = auto()
    NO_ERROR_SHOWN = auto()
    DISTANCE = auto()
    DISTANCE_IN_CODE = auto()
    FOLLOWS = auto()
    IN_BASELINE = auto()
    AFTER_FAULT = auto()
    NOT_FINAL = auto()
    RECOVERED = auto()
    BEFORE_SUCCESS = auto()
    RETRIED = auto()
    WORK_FOLLOWED = auto()
    LATER_ERROR = auto()
    NEXT_ERROR = auto()
    TEST_OUTPUT = auto()
    BESIDE_REAL_FAILURE = auto()
    INTERRUPTED = auto()
    TOLERATED_STEP = auto()
    LATER_STEP = auto()
    LATER_COMMAND = auto()
    OTHER_STEP = auto()
    REPORTED_STEP = auto()


class Weight(NamedTuple):
    points: float
    won: str = ""
    lost: str = ""


@cache
def weights() -> dict[str, Weight]:
    tables = read_shipped_yaml("weights.yml").values()
    return {
        name: Weight(**row | {"points": float(row["points"])})
        for table in tables
        for name, row in table.items()
    }
