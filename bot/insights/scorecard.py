"""How often verdicts were right, by what happened next."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from bot.insights.outcomes import JudgedJob
from bot.verdict.model import EXCUSES, Verdict

Grade = Literal["right", "wrong", "unknown"]


@dataclass(frozen=True, slots=True)
class Score:
    right: int = 0
    wrong: int = 0
    unknown: int = 0


@dataclass(frozen=True, slots=True)
class Dispute:
    """Someone's `@bot wrong`."""

    pull: int
    name: str
    verdict: str
    login: str
    why: str
    url: str
    repository: str = ""


@dataclass(frozen=True, slots=True)
class Scorecard:
    by_verdict: dict[str, Score] = field(default_factory=dict)
    # These two leave out the verdicts that take no side.
    by_confidence: dict[str, Score] = field(default_factory=dict)
    by_rule: dict[str, Score] = field(default_factory=dict)
    judged: int = 0
    could_not_say: int = 0
    wrong: Sequence[JudgedJob] = ()
    disputes: Sequence[Dispute] = ()


def takes_a_side(verdict: Verdict) -> bool:
    return verdict is Verdict.NEEDS_FIX or verdict in EXCUSES


def grade(verdict: Verdict, was_the_authors: bool | None) -> Grade:
    if was_the_authors is None or not takes_a_side(verdict):
        return "unknown"
    return "right" if was_the_authors == (verdict is Verdict.NEEDS_FIX) else "wrong"


def grade_of(job: JudgedJob) -> Grade:
    return grade(job.verdict, job.was_the_authors)


def scorecard_of(jobs: Sequence[JudgedJob], disputes: Sequence[Dispute] = ()) -> Scorecard:
    sided = [job for job in jobs if takes_a_side(job.verdict)]
    by_verdict, by_rule = _scores(jobs, lambda job: job.verdict.value), _scores(sided, lambda job: job.rule)
    return Scorecard(
        by_verdict={verdict.value: by_verdict[verdict] for verdict in Verdict if verdict in by_verdict},
        by_confidence=_scores(sided, lambda job: job.confidence or ""),
        by_rule=dict(sorted(by_rule.items(), key=lambda item: (-item[1].wrong, -item[1].right))),
        judged=len(jobs),
        could_not_say=sum(job.verdict in (Verdict.NEEDS_LOOK, Verdict.UNKNOWN) for job in jobs),
        wrong=sorted((job for job in sided if grade_of(job) == "wrong"), key=lambda job: -job.at),
        disputes=disputes,
    )


def _scores(jobs: Sequence[JudgedJob], group: Callable[[JudgedJob], str]) -> dict[str, Score]:
    grades = defaultdict[str, Counter[str]](Counter)
    for job in jobs:
        grades[group(job)][grade_of(job)] += 1
    return {name: Score(**grades[name]) for name in sorted(grades)}
