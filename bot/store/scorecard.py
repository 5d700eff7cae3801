"""The scorecard of several repositories, counted by the database."""

from collections import Counter
from collections.abc import Mapping

from sqlalchemy import Connection, func, select

from bot.insights.outcomes import JudgedJob, Outcome, was_the_authors
from bot.insights.scorecard import Graded, Scorecard, grade, scorecard_from
from bot.store.outcomes import disputes_since
from bot.store.tables import outcomes
from bot.verdict.model import Verdict

# In the order of the index `outcomes_by_grade`, so that nothing is sorted.
_ALIKE = [
    outcomes.c[name] for name in ("repository_id", "verdict", "outcome", "correction", "confidence", "rule")
]


def scorecard(
    connection: Connection, labels: Mapping[int, str], start: float, most_wrong: int | None = None
) -> Scorecard:
    """`labels` has each repository's name, or "" to leave it unnamed. Wrong verdicts come newest first."""
    ours = outcomes.c.repository_id.in_(labels) & (outcomes.c.at >= start)
    counts, wrong = Counter[Graded](), set()
    for row in connection.execute(select(*_ALIKE, func.count().label("jobs")).where(ours).group_by(*_ALIKE)):
        verdict, outcome = Verdict(row.verdict), Outcome(row.outcome or Outcome.UNKNOWN)
        graded = Graded(
            verdict, row.confidence, row.rule, grade(verdict, was_the_authors(outcome, row.correction))
        )
        counts[graded] += row.jobs
        if graded.grade == "wrong":
            wrong.add((row.verdict, row.outcome, row.correction))
    # One query for each kind of mistake reads only its part of that index. With `+ 0`, SQLite chooses it.
    at = outcomes.c.at + 0
    recent = select(outcomes).where(outcomes.c.repository_id.in_(labels), at >= start).order_by(at.desc())
    kinds = (
        recent.filter_by(verdict=verdict, outcome=outcome, correction=correction).limit(most_wrong)
        for verdict, outcome, correction in wrong
    )
    newest = sorted((row for kind in kinds for row in connection.execute(kind)), key=lambda row: -row.at)
    listed = [
        JudgedJob(
            *(
                row.pull,
                row.sha,
                row.name,
                row.url,
                row.at,
                Verdict(row.verdict),
                row.confidence,
                row.rule,
                row.title,
            ),
            outcome=Outcome(row.outcome),
            outcome_url=row.outcome_url,
            correction=row.correction,
            repository=labels[row.repository_id],
        )
        for row in newest[:most_wrong]
    ]
    return scorecard_from(counts, listed, disputes_since(connection, labels, start))
