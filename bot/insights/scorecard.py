"""How often verdicts were right, by what happened next."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from bot.insights.outcomes import JudgedJob
from bot.verdict.model import EXCUSES, Verdict

Grade = Literal["right", "wrong", "unknown"]


class Graded(NamedTuple):
    """What jobs that count alike have in common."""

    verdict: Verdict
    confidence: str | None
    rule: str
    grade: Grade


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


def scorecard_of(jobs: Sequence[JudgedJob]) -> Scorecard:
    counts = Counter(Graded(job.verdict, job.confidence, job.rule, grade_of(job)) for job in jobs)
    wrong = sorted((job for job in jobs if grade_of(job) == "wrong"), key=lambda job: -job.at)
    return scorecard_from(counts, wrong)


def scorecard_from(
    counts: Counter[Graded], wrong: Sequence[JudgedJob], disputes: Sequence[Dispute] = ()
) -> Scorecard:
    sided = {graded: jobs for graded, jobs in counts.items() if takes_a_side(graded.verdict)}
    by_verdict, by_rule = _scores(counts, lambda one: one.verdict.value), _scores(sided, lambda one: one.rule)
    unsure = (Verdict.NEEDS_LOOK, Verdict.UNKNOWN)
    return Scorecard(
        by_verdict={verdict.value: by_verdict[verdict] for verdict in Verdict if verdict in by_verdict},
        by_confidence=_scores(sided, lambda one: one.confidence or ""),
        by_rule=dict(sorted(by_rule.items(), key=lambda item: (-item[1].wrong, -item[1].right))),
        judged=counts.total(),
        could_not_say=sum(jobs for graded, jobs in counts.items() if graded.verdict in unsure),
        wrong=wrong,
        disputes=disputes,
    )


def _scores(counts: Mapping[Graded, int], group: Callable[[Graded], str]) -> dict[str, Score]:
    grades = defaultdict[str, Counter[str]](Counter)
    for graded, jobs in counts.items():
        grades[group(graded)][graded.grade] += jobs
    return {name: Score(**grades[name]) for name in sorted(grades)}
