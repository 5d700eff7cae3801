"""Lengths of time, and time-outs, in words. `explain` needs them without the verdicts' modules."""

from collections.abc import Callable

from bot.diagnosis.model import Hang

SILENT_SECONDS = 120


def span(seconds: float) -> str:
    minutes = max(round(seconds / 60), 1)
    if minutes < 90:
        return f"{minutes} min"
    return f"{round(minutes / 60)} h" if minutes < 48 * 60 else f"{round(minutes / 1440)} days"


def describe_hang(hang: Hang, quote: Callable[[str, int], str]) -> str:
    what, silent = hang.test or hang.command, hang.silent_seconds
    where = f" in {quote(what, 100)}" if what else ""
    if silent is None:
        return f"Time ran out{where}"
    if silent >= SILENT_SECONDS:
        return f"It hung{where}, silent for {span(silent)}"
    return f"It was still busy{where} when time ran out"
