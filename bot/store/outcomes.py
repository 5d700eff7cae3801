"""Each judged failure of a pull request, with what happened next and who disputed it."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, fields

from sqlalchemy import Connection, bindparam, delete, select, update

from bot.diagnosis.model import Failure
from bot.insights.outcomes import JudgedJob, Outcome, was_the_authors
from bot.insights.scorecard import Dispute, grade
from bot.store.database import put
from bot.store.jobs import Origin
from bot.store.jobs import change as change_jobs
from bot.store.tables import disputes, jobs, outcomes
from bot.verdict.facts import Tally, TrackRecord
from bot.verdict.model import Judgement, Verdict
from bot.verdict.track_record import RECORD_DAYS, cause_of, rule_of

MOST_COUNTED = 200  # so that a refresh does not slow down as history grows


@dataclass(frozen=True, slots=True)
class Pending:
    """A judged failure with no outcome yet."""

    key: str
    sha: str
    name: str
    workflow_id: int | None  # None for another CI system's check
    started_at: float  # when its run was created
    at: float


_ITS_JOB = (jobs.c.repository_id == outcomes.c.repository_id) & (jobs.c.key == outcomes.c.key)
_IS_PENDING = outcomes.c.outcome.is_(None)
# A fork can print whatever it likes, and pass whenever it likes.
_OTHERS = (
    select(outcomes)
    .where(
        outcomes.c.repository_id == bindparam("repository"),
        outcomes.c.pull != bindparam("pull"),
        outcomes.c.at.between(bindparam("start"), bindparam("end")),
        ~outcomes.c.from_fork,
    )
    .order_by(outcomes.c.at.desc())
    .limit(MOST_COUNTED)
)
_GRADED = _OTHERS.where(
    outcomes.c.rule == bindparam("rule"),
    outcomes.c.likely.is_not(None),
    outcomes.c.outcome_at <= bindparam("end"),
)
_RERUNS = (
    _OTHERS.with_only_columns(jobs.c.rerun_passed)
    .select_from(outcomes.join(jobs, _ITS_JOB))
    .where(outcomes.c.cause == bindparam("cause"), jobs.c.rerun_passed.is_not(None))
)


def note_verdicts(
    connection: Connection,
    repository_id: int,
    origin: Origin,
    judgements: Sequence[Judgement],
    runs: Mapping[str, tuple[int, float]],
    titles: Mapping[str, str],
) -> None:
    """`runs` has the workflow and the start of each attempt's run. An outcome freezes its verdict."""
    ours = {"repository_id": repository_id, "pull": origin.pull}
    stored = {row.key: row for row in connection.execute(select(outcomes).filter_by(**ours, sha=origin.sha))}
    for judgement in judgements:
        case, failure, decisive = judgement.case, judgement.failure, judgement.decisive
        row = stored.get(case.key)
        if not case.key or (row and row.outcome):
            continue
        if judgement.verdict is Verdict.LEFT_OUT:
            if row:
                connection.execute(delete(outcomes).filter_by(**ours, key=case.key))
            continue
        likely = decisive and (decisive.verdict if decisive.confidence == "likely" else decisive.doubted)
        values = {
            "verdict": judgement.verdict.value,
            "confidence": judgement.confidence,
            "likely": likely.value if likely else None,
            "rule": rule_of(failure) if failure else "",
            "cause": failure and cause_of(failure),
            "title": titles[case.key],
        }
        if row is None or any(getattr(row, name) != value for name, value in values.items()):
            workflow_id, started_at = runs.get(case.key, (None, case.at))
            job = {"key": case.key, "sha": origin.sha, "name": case.name, "url": case.url, "at": case.at}
            run = {"workflow_id": workflow_id, "started_at": started_at, "from_fork": origin.from_fork}
            put(connection, outcomes, ours | job | run | values)


def pending(connection: Connection, repository_id: int, pull: int) -> list[Pending]:
    found = select(*(outcomes.c[field.name] for field in fields(Pending))).where(_IS_PENDING)
    found = found.filter_by(repository_id=repository_id, pull=pull).order_by(outcomes.c.at)
    return [Pending(*row) for row in connection.execute(found)]


def settle(
    connection: Connection, repository_id: int, pull: int, key: str, outcome: Outcome, url: str, at: float
) -> None:
    its = update(outcomes).filter_by(repository_id=repository_id, pull=pull, key=key).where(_IS_PENDING)
    connection.execute(its.values(outcome=outcome.value, outcome_url=url, outcome_at=at))
    change_jobs(connection, repository_id, [key])


def correct(
    connection: Connection,
    repository_id: int,
    pull: int,
    keys: Collection[str],
    said: str,
    url: str,
    at: float,
) -> None:
    """A maintainer's word outweighs any other outcome."""
    its = update(outcomes).filter_by(repository_id=repository_id, pull=pull)
    values = {"outcome": Outcome.CORRECTED.value, "correction": said, "outcome_url": url, "outcome_at": at}
    connection.execute(its.where(outcomes.c.key.in_(keys)).values(values))
    change_jobs(connection, repository_id, keys)


def note_merge(connection: Connection, repository_id: int, pull: int, sha: str, merged_as: str) -> None:
    its = update(outcomes).filter_by(repository_id=repository_id, pull=pull, sha=sha).where(_IS_PENDING)
    connection.execute(its.values(merged_as=merged_as))


def pulls_merged_as(connection: Connection, repository_id: int, sha: str) -> list[int]:
    """Those that were merged red, and wait for this commit's results."""
    found = select(outcomes.c.pull).filter_by(repository_id=repository_id, merged_as=sha).where(_IS_PENDING)
    return list(connection.scalars(found.distinct()))


def track_record(
    connection: Connection, repository_id: int, pull: int | None, failures: Sequence[Failure], as_of: float
) -> TrackRecord:
    """From other pull requests that are not forks'. Each counts once towards a verdict's record."""
    asked = {"repository": repository_id, "pull": pull or 0, "start": as_of - RECORD_DAYS * 86400}
    asked["end"] = as_of
    verdicts, reruns = {}, {}
    for rule in set(map(rule_of, failures)):
        pulls = defaultdict[tuple[str, str], set[int]](set)
        for row in connection.execute(_GRADED, asked | {"rule": rule}):
            graded = grade(Verdict(row.likely), was_the_authors(Outcome(row.outcome), row.correction))
            pulls[row.likely, graded].add(row.pull)
        if likely := {verdict for verdict, _ in pulls}:
            verdicts[rule] = {
                one: Tally(len(pulls[one, "right"]), len(pulls[one, "wrong"])) for one in likely
            }
    for cause in filter(None, set(map(cause_of, failures))):
        if passed := list(connection.scalars(_RERUNS, asked | {"cause": cause})):
            reruns[cause] = Tally(sum(passed), len(passed) - sum(passed))
    return TrackRecord(verdicts, reruns)


def since(connection: Connection, repository_id: int, start: float, repository: str) -> dict[str, JudgedJob]:
    """By the attempt's key, oldest first."""
    found = select(outcomes, jobs.c.seconds).select_from(outcomes.outerjoin(jobs, _ITS_JOB))
    found = found.where(outcomes.c.repository_id == repository_id, outcomes.c.at >= start)
    return {
        row.key: JudgedJob(
            *(row.pull, row.sha, row.name, row.url, row.at, Verdict(row.verdict), row.confidence),
            *(row.rule, row.title, row.seconds or 0),
            outcome=Outcome(row.outcome or Outcome.UNKNOWN),
            outcome_url=row.outcome_url,
            correction=row.correction,
            repository=repository,
        )
        for row in connection.execute(found.order_by(outcomes.c.at, outcomes.c.name, outcomes.c.pull))
    }


def last_judged(connection: Connection, repository_id: int, pull: int) -> dict[str, tuple[str, str]]:
    """The key and the verdict of each job, by its name, on the last commit that had a failure."""
    its = select(outcomes).filter_by(repository_id=repository_id, pull=pull).order_by(outcomes.c.at)
    rows = connection.execute(its).all()
    return {row.name: (row.key, row.verdict) for row in rows if row.sha == rows[-1].sha}


def dispute(connection: Connection, repository_id: int, key: str, said: Dispute, at: float) -> None:
    values = {name: getattr(said, name) for name in _DISPUTE}
    put(connection, disputes, {"repository_id": repository_id, "key": key, "at": at, **values})


def disputes_since(connection: Connection, labels: Mapping[int, str], start: float) -> list[Dispute]:
    found = select(disputes.c.repository_id, *(disputes.c[name] for name in _DISPUTE))
    found = found.where(disputes.c.repository_id.in_(labels), disputes.c.at >= start)
    return [
        Dispute(**dict(zip(_DISPUTE, said, strict=True)), repository=labels[id])
        for id, *said in connection.execute(found.order_by(disputes.c.at.desc()))
    ]


_DISPUTE = [field.name for field in fields(Dispute) if field.name != "repository"]
