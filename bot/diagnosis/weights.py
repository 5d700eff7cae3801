"""The named signals that rank a log's lines. A line's score is the sum of its signals' points."""

from enum import Enum


class Signal(Enum):
    """Each says, in words, why a line won with it (if it can) and why a line lost by it."""

    KIND = ("", "it says less about what went wrong")
    ANNOTATED = ("the runner marked it as an error", "the runner did not mark it as an error")
    INTRODUCED = ("its tool introduces it as the error", "its tool does not introduce it as the error")
    DISTANCE = ("it is near the step's exit", "it is further from the step's exit")
    FOLLOWS = ("it is the first of its kind", "it follows an earlier error")
    BASELINE = ("it is absent from the passing log", "it also occurs in the passing log")
    AFTER_FAULT = ("", "it follows from a fault of the machine just before it")
    WARNING = ("", "it is only a warning, or was retried")
    RECOVERED = ("", "the step went on after it")
    LATER_ERROR = ("", "an unrelated error follows it")
    TEST_OUTPUT = ("", "it is only output from the tests")
    REAL_FAILURE = ("", "a real failure in the same step outweighs it")
    INTERRUPTED = ("", "the step was stopped from outside, not by this")
    JOB_WENT_ON = ("", "the job went on after its step, so that failure was probably tolerated")
    LATER_STEP = ("", "its step ran after another had failed")
    OTHER_STEP = ("", "it is not in the step that failed")

    def __init__(self, won: str, lost: str) -> None:
        self.won = won
        self.lost = lost


# A line with one of these did not fail the job by itself, so it can excuse nothing.
DISMISSING = frozenset({Signal.RECOVERED, Signal.LATER_ERROR, Signal.TEST_OUTPUT, Signal.INTERRUPTED})
