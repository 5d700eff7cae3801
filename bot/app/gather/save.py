"""Stores an assessment: its facts, and each job's verdict for history and for the scorecard."""

import asyncio
import time
from collections.abc import Callable, Sequence

from sqlalchemy import Connection

from bot.app.gather.assess import Assessment
from bot.github.models import Pull
from bot.logs.redact import redact
from bot.render.titles import title_of_job
from bot.store import assessments, jobs, outcomes, pull_states
from bot.store.pull_states import PullState
from bot.verdict.model import Judgement


async def prepare_to_save(
    assessment: Assessment, number: int, judgements: Sequence[Judgement]
) -> Callable[[Connection], list[Judgement]]:
    """Does the slow part. What it returns runs in a transaction, and gives the verdicts that changed."""
    head, facts, packed = assessment.head, assessment.facts, None
    repository_id = head.context.repo.id
    if judgements:
        with_change = not await head.context.query(assessments.has_change, number, facts.sha)
        packed = await asyncio.to_thread(assessments.pack, number, facts, judgements, with_change=with_change)
    attempts = (attempt for job in head.jobs for attempt in job.attempts)
    runs = {one.key: (one.run.workflow_id, one.run.created_at.timestamp()) for one in attempts if one.run}
    titles = {one.case.key: _title(one) for one in judgements}

    def save(connection: Connection) -> list[Judgement]:
        pull_states.note_result(connection, repository_id, number, facts.sha, bool(assessment.summary.shown))
        if packed:
            assessments.save(connection, repository_id, packed)
            outcomes.note_verdicts(connection, repository_id, head.origin, judgements, runs, titles)
        return jobs.note_verdicts(connection, repository_id, judgements)

    return save


def state_of(pull: Pull) -> PullState:
    is_open = pull.state == "open" and not pull.base.repo.archived
    at = pull.updated_at.timestamp() if pull.updated_at else time.time()
    return PullState(pull.number, redact(pull.title), pull.author, pull.head.sha, is_open, at)


def _title(judgement: Judgement) -> str:
    failure = judgement.failure
    named = failure and (failure.test or (failure.text if judgement.place else None))
    return named or title_of_job(judgement.case.diagnosis) or ""
