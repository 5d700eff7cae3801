"""The trend as stacked bars, each for a day or, in a long period, for several."""

import math
from dataclasses import dataclass
from datetime import date

from bot.insights.failures import FailureClass
from bot.insights.report import Report


@dataclass(frozen=True, slots=True)
class Bar:
    first_day: date
    last_day: date
    jobs: dict[FailureClass, int]

    @property
    def total(self) -> int:
        return sum(self.jobs.values())


@dataclass(frozen=True, slots=True)
class Chart:
    bars: list[Bar]
    unit: str
    top: int  # of the axis: a round number with a whole half


def chart(report: Report, most_bars: int) -> Chart:
    days = math.ceil(len(report.trend) / most_bars)
    bars = []
    # From the end, so that the bar that comes up short is the oldest, not the newest.
    for end in reversed(range(len(report.trend), 0, -days)):
        span = report.trend[max(end - days, 0) : end]
        jobs = {kind: sum(day.failed_jobs[kind] for day in span) for kind in FailureClass}
        bars.append(Bar(span[0].date, span[-1].date, jobs))
    return Chart(bars, "day" if days == 1 else f"{days} days", _round_up(max(bar.total for bar in bars)))


def _round_up(peak: int) -> int:
    step: int = 2 * 10 ** max(len(str(peak // 2)) - 1, 0)
    return max(math.ceil(peak / step), 1) * step
