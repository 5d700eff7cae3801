"""Finds what happened after a pull request's judged failures: a later pass, or base's result on its merge."""

import asyncio
from contextlib import suppress
from dataclasses import replace

from bot.app.gather.attempts import Attempt, job_histories
from bot.app.gather.base_branch import origin_on_branch
from bot.app.gather.branch_runs import is_on_branch
from bot.app.gather.change import fetch_change
from bot.app.gather.head import Head
from bot.app.gather.memo import Memo
from bot.diagnosis.model import Failure
from bot.github.errors import Refused, Unavailable
from bot.github.models import Pull, Run
from bot.insights.outcomes import Outcome, after_merge, after_push
from bot.store import assessments, branch, jobs, outcomes
from bot.store.outcomes import Pending
from bot.verdict.change import Change
from bot.verdict.facts import FAILED, Case
from bot.verdict.witnesses import FLAKY_DAYS


async def record_outcomes(head: Head) -> None:
    """It asks GitHub only where there is news. What GitHub will not say is left for the next look."""
    if (pull := head.pull) is None:
        return
    context, finder = head.context, _Finder(head, pull)
    pending = await context.query(outcomes.pending, pull.number)
    if pending and pull.merged_as:
        await context.query(outcomes.note_merge, pull.number, pull.head.sha, pull.merged_as)
    with suppress(Refused, Unavailable):
        for failed in pending:
            if found := await finder.after_pass(failed) or await finder.after_merge(failed):
                outcome, attempt = found
                await context.query(
                    outcomes.settle, pull.number, failed.key, outcome, attempt.url, attempt.at
                )


class _Finder:
    def __init__(self, head: Head, pull: Pull) -> None:
        self._head, self._pull, self._context = head, pull, head.context
        self._stored: dict[str, assessments.Stored | None] = {}
        self._once = Memo()

    async def after_pass(self, failed: Pending) -> tuple[Outcome, Attempt] | None:
        listed = self._head.listed
        attempts = [job.latest for job in listed.jobs]
        for run in listed.runs:  # a run can pass by skipping the job
            is_unlisted = run.conclusion == "success" and not any(one.run is run for one in attempts)
            if is_unlisted and run.workflow_id == failed.workflow_id:
                attempts += await self._once(self._jobs_of, run)
        # The merge queue tests other changes too, and a job of the same name may be another job.
        in_queue = any(one.key == failed.key and _is_queued(one) for j in listed.jobs for one in j.attempts)
        same = [one for one in attempts if _is_same_job(one, failed) and _is_queued(one) == in_queue]
        if not same or any(one.conclusion != "success" or one.at < failed.at for one in same):
            return None
        if failed.sha == self._pull.head.sha:
            return Outcome.PASSED_ON_RERUN, same[0]
        if same[0].run and same[0].run.created_at.timestamp() < failed.started_at:
            return None  # an older commit was run again
        case, then = await self._facts_of(failed)
        if case is None or then is None:
            return Outcome.UNKNOWN, same[0]
        if (now := await fetch_change(self._context, self._pull)) is None:
            return None
        outcome = await asyncio.to_thread(lambda: after_push(case, then, assessments.redacted(now)))
        return outcome, same[0]

    async def after_merge(self, failed: Pending) -> tuple[Outcome, Attempt] | None:
        """Only the merge commit counts, because a later one may hold a fix."""
        pull, context = self._pull, self._context
        if not pull.merged_as or failed.sha != pull.head.sha:
            return None
        for run in await self._once(context.api.runs_of_commit, pull.merged_as):
            is_same = run.workflow_id == failed.workflow_id and is_on_branch(
                run, context.repo.id, pull.base.ref
            )
            attempts = await self._once(self._jobs_of, run) if is_same and run.ended else ()
            for one in attempts:
                if one.name == failed.name and one.conclusion in (*FAILED, "success"):
                    return await self._by_result_on_base(failed, one, run), one
        return None

    async def _jobs_of(self, run: Run) -> list[Attempt]:
        return [
            job.latest for job in job_histories(run, await self._context.api.jobs_of_all_attempts(run.id))
        ]

    async def _by_result_on_base(self, failed: Pending, result: Attempt, run: Run) -> Outcome:
        case, _ = await self._facts_of(failed)
        if case is None:
            return Outcome.UNKNOWN
        if result.conclusion == "success":
            return after_merge(case, None, ())
        record = await self._head.cache.read(result, origin_on_branch(run), self._head.base.baseline_for)
        before = [one for one in case.diagnosis.failures if await self._was_on_base_before(one, run)]
        return after_merge(case, record.diagnosis.failures, before)

    async def _was_on_base_before(self, failure: Failure, run: Run) -> bool:
        at = run.created_at.timestamp()
        seen = await self._context.query(
            branch.failures_with, failure.fingerprint or "", at - FLAKY_DAYS * 86400
        )
        return any(one.at < at for one in seen)

    async def _facts_of(self, failed: Pending) -> tuple[Case | None, Change | None]:
        if failed.sha not in self._stored:
            self._stored[failed.sha] = await self._context.query(
                assessments.get, self._pull.number, failed.sha
            )
        if (stored := self._stored[failed.sha]) is None:
            return None, None
        namesakes = (case for case in stored.facts.cases if case.name == failed.name)
        case = min(namesakes, key=lambda case: case.key != failed.key, default=None)
        if case and case.key != failed.key:  # only the facts of the job's last attempt are kept
            record = (await self._context.query(jobs.get, [failed.key])).get(failed.key)
            later = case.diagnosis.failures
            case = replace(case, diagnosis=record.diagnosis, earlier=later) if record else None
        return case, stored.facts.change


def _is_same_job(attempt: Attempt, failed: Pending) -> bool:
    return (attempt.name, attempt.run and attempt.run.workflow_id) == (failed.name, failed.workflow_id)


def _is_queued(attempt: Attempt) -> bool:
    return attempt.run is not None and attempt.run.in_merge_queue
