"""From a head commit's jobs to their verdicts."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.app.gather import outstanding
from bot.app.gather.attempts import JobHistory
from bot.app.gather.cache import Records, failed_before, standing
from bot.app.gather.extras import with_extras
from bot.app.gather.facts import approval_expired, gather
from bot.app.gather.head import Head
from bot.app.gather.options import options_of, run_states
from bot.app.gather.usual import UsualRuns
from bot.store import reruns
from bot.verdict.decide import decide
from bot.verdict.facts import FAILED, Facts
from bot.verdict.model import Judgement
from bot.verdict.summary import JobLink, Summary

# So that the first comment is not kept waiting by hundreds of logs. The next refresh follows at once.
READ_PER_REFRESH = 60

_CALLED_OFF = ("cancelled", "stale")


@dataclass(frozen=True)
class Assessment:
    head: Head
    summary: Summary
    facts: Facts
    again_in: float | None  # seconds until there is more to read
    records: Records
    usual: UsualRuns

    async def for_check(self, sha: str, *, has_waited: bool) -> Summary:
        """Of the head alone, or of its turn in the merge queue alone, less the runs started by hand."""
        head = self.head
        part = replace(head, listed=head.listed.only(lambda its: head.commit_of(its) == sha))
        by_hand = {run.id for run in head.listed.runs if run.was_started_by_hand}
        judgements = [
            j for j in self.summary.judgements if j.case.sha == sha and j.case.run_id not in by_hand
        ]
        summary = await _summary(part, judgements, self.records, self.summary.unread, self.usual)
        if has_waited or summary.has_results:
            summary = await _with_not_started(summary, part, sha, self.usual, has_waited)
        asked_for = await head.context.query(reruns.of_commit, sha) if judgements else []
        return replace(summary, sha=sha, reruns=tuple(asked_for))


async def assess(head: Head) -> Assessment:
    """Reads what has not been read, and gives every red job its verdict. It writes only caches."""
    records, has_more = await _read(head)
    await head.cache.learn_from_reruns(head.jobs, records)
    await head.cache.count_runners(head.listed.jobs)

    red = [standing(job, records) for job in head.jobs if job.latest.is_red]
    # Without its earlier attempts, a failure that repeated could pass for a flake.
    ready = [job for job in red if all(a.key in records for a in job.attempts if a.conclusion in FAILED)]
    unstarted = [r for r in head.jobless if r.conclusion not in _CALLED_OFF and not approval_expired(head, r)]
    facts = await gather(head, ready, unstarted, records)
    judgements = await with_extras(head, await asyncio.to_thread(decide, facts, head.rules.config), facts)
    usual = UsualRuns(head.context, head.base.branch)
    summary = await _summary(head, judgements, records, len(red) - len(ready), usual)
    if summary.state in ("green", "excused"):
        summary = await _with_not_started(summary, head, head.origin.sha, usual, has_waited=True)
    again_in = 0 if has_more else head.cache.next_try(records.values())
    return Assessment(head, summary, facts, None if summary.stopped_short else again_in, records, usual)


async def _read(head: Head) -> tuple[Records, bool]:
    """Also says whether logs are left for the next refresh."""
    histories = sorted(head.jobs, key=lambda job: not job.latest.is_red)
    attempts = [attempt for job in histories for attempt in job.attempts]
    wanted = [attempt for attempt in attempts if attempt.conclusion in FAILED]
    if head.rules.config.scan_passing:
        wanted += [job.latest for job in histories if job.latest.conclusion == "success"]
    records = await head.cache.read_many(wanted, head.origin, READ_PER_REFRESH, head.base.baseline_for)

    began, cancelled = time.time(), [a for a in attempts if a.conclusion == "cancelled"]
    read = await head.cache.read_cancelled(cancelled, head.origin)
    # Where time-outs have just turned up, there may be more.
    if any(record.read_at >= began and record.diagnosis.outcome == "failed" for record in read.values()):
        wanted += cancelled
    records |= read
    return records, any(attempt.key not in records for attempt in wanted)


async def _with_not_started(
    summary: Summary, head: Head, sha: str, usual: UsualRuns, has_waited: bool
) -> Summary:
    names = [] if summary.running else await outstanding.not_started(head, sha, usual, has_waited=has_waited)
    return replace(summary, not_started=tuple(names), has_results=summary.has_results and not names)


async def _summary(
    head: Head, judgements: Sequence[Judgement], records: Records, unread: int, usual: UsualRuns
) -> Summary:
    listed, jobs = head.listed, head.jobs
    passed = [job for job in jobs if job.latest.conclusion == "success"]
    not_passed = [job.latest.name for job in listed.jobs if job.latest.is_red or not job.latest.ended]
    waiting_for = await outstanding.waiting_for(head, usual)
    return Summary(
        sha=head.origin.sha,
        judgements=tuple(judgements),
        has_results=outstanding.has_ci_results(head),
        running=bool(waiting_for),
        waiting_for=tuple(waiting_for),
        untested=tuple(await outstanding.untested(head, judgements, records, usual)),
        allowed_to_fail=frozenset(job.latest.key for job in jobs if job.latest.is_allowed_to_fail),
        awaiting_approval=listed.awaiting_approval,
        approval_expired=any(approval_expired(head, run) for run in head.jobless),
        unreadable=tuple(sorted(listed.unreadable)),
        unread=unread,
        stopped_short=head.cache.stopped_short,
        ignored=sum(map(head.ignores, not_passed)) + len(listed.jobless) - len(head.jobless),
        abandoned=sum(run.conclusion in _CALLED_OFF for run in head.jobless)
        + sum(job.latest.conclusion == "stale" for job in jobs),
        rerunning=tuple(_link(job) for job in jobs if not job.latest.ended and failed_before(job, records)),
        passed_on_rerun=tuple(_link(job) for job in passed if failed_before(job, records)),
        passing=tuple(
            (_link(job), records[job.latest.key].diagnosis) for job in passed if job.latest.key in records
        ),
        reported=frozenset(job.latest.name for job in listed.jobs if job.latest.ended),
        broken_config=head.rules.broken,
        runs=run_states(head),
        options=await options_of(head),
    )


def _link(job: JobHistory) -> JobLink:
    return JobLink(job.latest.name, job.latest.url)
