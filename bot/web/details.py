"""Reads what the pages of an incident, a test, a job, a pull request and a search show. None is a 404."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from sqlalchemy import Connection

from bot.diagnosis.model import Failure
from bot.insights.incidents import Incident
from bot.insights.outcomes import JudgedJob
from bot.insights.overview import WEEK, Fortnight
from bot.insights.scorecard import grade_of
from bot.insights.search import MOST_CHARACTERS, Query
from bot.render.markup import safe_command
from bot.render.phrases import GAPS
from bot.render.scorecard import what_happened
from bot.render.titles import title_of_job
from bot.store import assessments, incidents, jobs, judged, occurrences, pull_states, pulls
from bot.store.jobs import JobRecord
from bot.store.occurrences import Occurrence
from bot.web.scope import Scope, Values

HISTORY = 50
MATCHES = 30
INCIDENTS = 5
JOBS_OF_A_PULL = 300


def incident(connection: Connection, scope: Scope, id: str) -> Values | None:
    if (found := incidents.get(connection, scope.names, id, scope.now)) is None:
        return None
    repository_id, key = found.latest
    own = (one for one in occurrences.of_job(connection, repository_id, key) if one.incident == found.id)
    return {
        "incident": found,
        "days": Fortnight.of(found.jobs_by_day, found.last_at if found.ended else scope.now),
        "history": occurrences.of_incident(connection, scope.names, found.id, HISTORY),
        **_evidence(connection, next(own, None)),
    }


def test(connection: Connection, scope: Scope, name: str) -> Values | None:
    id = scope.repo.id
    if not (name and (history := occurrences.of_test(connection, id, name, HISTORY))):
        return None
    days = Counter(occurrences.days_of_test(connection, id, name, scope.start(2 * WEEK)))
    return {
        "name": name,
        "days": Fortnight.of(days, scope.now),
        "history": history,
        "incidents": _incidents_of(connection, scope, history),
        **_evidence(connection, history[0]),
    }


def job(connection: Connection, scope: Scope, key: str) -> Values | None:
    id = scope.repo.id
    if (record := jobs.get(connection, id, [key]).get(key)) is None:
        return None
    diagnosis, pull = record.diagnosis, record.origin.pull
    first = next(iter(diagnosis.failures or diagnosis.recovered), None)
    graded = judged.of_job(connection, id, pull, key) if pull else None
    # A job in the merge queue has a commit of its own, and is judged with the head.
    verdicts = assessments.verdicts(connection, id, graded.pull, graded.sha) if graded else []
    alike = first.fingerprint if first else None
    history = occurrences.with_fingerprint(connection, scope.names, alike, HISTORY) if alike else []
    return {
        "job": record,
        "title": title_of_job(diagnosis),
        "gap": record.gap and GAPS[record.gap],
        "command": safe_command(diagnosis.reproduce, first.test if first else None),
        "judged": graded and _graded(graded),
        "stored": next((one for one in verdicts if one.key == key), None),
        "disputes": judged.disputes_of(connection, id, key),
        "incidents": _incidents_of(connection, scope, occurrences.of_job(connection, id, key)),
        "history": [one for one in history if (one.repository_id, one.job_key) != (id, key)],
    }


def pull(connection: Connection, scope: Scope, number: int) -> Values | None:
    id = scope.repo.id
    state, its = (
        pull_states.get(connection, id, number),
        judged.of_pull(connection, id, number, JOBS_OF_A_PULL),
    )
    # Releases before 0.3.0 kept only the jobs.
    older = [] if its else occurrences.of_pull(connection, id, number, HISTORY)
    if not (state or its or older or pulls.get(connection, id, number)):
        return None
    by_commit = defaultdict[str, dict[str, Values]](dict)
    for key, one in its.items():
        by_commit[one.sha][key] = _graded(one)
    return {
        "number": number,
        "state": state,
        "commits": by_commit,
        "older": older,
        "stored": occurrences.causes(connection, id, its),
        "url": next((one.url for one in its.values()), ""),
        "is_cut": len(its) == JOBS_OF_A_PULL,
    }


def search(connection: Connection, scope: Scope, text: str) -> Values:
    text = " ".join(text[:MOST_CHARACTERS].split())
    found = occurrences.search(connection, scope.names, Query.of(text), MATCHES, scope.now)
    ids = {one.incident for _, one in found.matches if one.incident}
    titles = {
        (part.repository_id, part.id): part.title for part in incidents.parts_of(connection, scope.names, ids)
    }
    return {"query": text, "found": found, "titles": titles}


def _graded(job: JudgedJob) -> Values:
    return {"job": job, "grade": grade_of(job), "then": what_happened(job)}


def _incidents_of(connection: Connection, scope: Scope, history: Iterable[Occurrence]) -> list[Incident]:
    ids = list(dict.fromkeys(one.incident for one in history if one.incident))[:INCIDENTS]
    found = filter(None, (incidents.get(connection, scope.names, id, scope.now) for id in ids))
    return list({one.id: one for one in found}.values())


def _evidence(connection: Connection, one: Occurrence | None) -> Values:
    """The lines that show one failure of a job."""
    record = one and jobs.get(connection, one.repository_id, [one.job_key]).get(one.job_key)
    failure = _failure(record, one) if one and record else None
    return {
        "newest": one,
        "lines": failure.context if failure else (),
        "command": failure and safe_command(failure.reproduce, failure.test),
    }


def _failure(record: JobRecord, one: Occurrence) -> Failure | None:
    failures = record.diagnosis.failures if one.failed_job else record.diagnosis.recovered
    same = [failure for failure in failures if failure.test == one.test]
    return next((failure for failure in same if failure.text == one.text), next(iter(same), None))
