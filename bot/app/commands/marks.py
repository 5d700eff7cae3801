"""`@bot known`, `flaky`, `real` and `waive`: what a person with write permission says of a failure."""

import re
import time
from collections.abc import Sequence

from bot.app.commands.jobs import find_jobs
from bot.app.commands.request import Request
from bot.app.gather.assess import assess
from bot.app.gather.head import list_head
from bot.app.repo_config import read_config
from bot.diagnosis.model import Failure
from bot.github.errors import NotFound
from bot.render import replies, track_record
from bot.render.entries import group
from bot.store import links, marks, outcomes, repositories
from bot.store.marks import EVERY_PULL, Mark, MarkKind
from bot.verdict.model import EXCUSES, Judgement, Verdict


async def known(request: Request) -> str:
    name = re.escape(request.context.repo.full_name)
    asked = re.fullmatch(
        rf"(?i)(?:#|{name}#|\S*/{name}/issues/)?(\d{{1,9}})[.,:]?(?:\s+(.*))?", request.argument
    )
    if asked is None:
        return replies.KNOWN_USAGE
    try:
        issue = await request.context.api.issue(int(asked[1]))
    except NotFound:
        issue = None
    if issue is None or issue.pull_request is not None or issue.state != "open":
        return replies.no_open_issue(int(asked[1]))
    chosen = await _one_failure(request, (asked[2] or "").strip("`\"' "))
    if isinstance(chosen, str):
        return chosen
    if (failure := _failure_to_mark(chosen[0])) is None:
        return replies.KNOWN_NEEDS_A_CAUSE
    if failure.in_compiler:
        return replies.KNOWN_NOT_FOR_CODE_ERRORS
    await _mark_everywhere(request, chosen, failure, "known", issue.number)
    return replies.marked_known(failure, issue.number)


async def flaky(request: Request) -> str:
    chosen = await _one_failure(request, request.argument)
    if isinstance(chosen, str):
        return chosen
    if (failure := _failure_to_mark(chosen[0])) is None:
        return track_record.FLAKY_NEEDS_A_CAUSE
    if failure.in_compiler:
        return track_record.FLAKY_NOT_FOR_CODE_ERRORS
    await _mark_everywhere(request, chosen, failure, "flaky")
    return track_record.marked_flaky(failure)


async def _one_failure(request: Request, wanted: str) -> Sequence[Judgement] | str:
    """The jobs that have it, or a reply that asks which is meant."""
    failed = [j for j in await _judged(request, wanted) if j.verdict is not Verdict.LEFT_OUT]
    entries = group([j for j in failed if j.verdict not in EXCUSES] or failed)
    if len(entries) != 1:
        return replies.which_failure(wanted, [entry.first.case.name for entry in entries])
    return entries[0].judgements


def _failure_to_mark(judgement: Judgement) -> Failure | None:
    failure = judgement.failure
    if failure is None or not judgement.failures or judgement.place >= len(judgement.case.diagnosis.failures):
        return None
    return None if failure.dismissed and not failure.test else failure


async def _mark_everywhere(
    request: Request, chosen: Sequence[Judgement], failure: Failure, kind: MarkKind, issue: int | None = None
) -> None:
    subjects = {failure.fingerprint or f"{_subject(j)}:{j.place}" for j in chosen}
    # A word on one failure does not clear a job that has another without an excuse.
    cleared = [j for j in chosen if all(one or at == j.place for at, one in enumerate(j.excuses))]
    await _correct(request, cleared, kind)
    await _save(request, [Mark(EVERY_PULL, kind, s, request.login, time.time(), issue) for s in subjects])


async def _correct(request: Request, judgements: Sequence[Judgement], said: MarkKind) -> None:
    """Before the mark is saved, so that the verdict which is graded is the one that was corrected."""
    keys = [judgement.case.key for judgement in judgements]
    await request.context.query(outcomes.correct, request.pull.number, keys, said, request.url, time.time())


async def real(request: Request) -> str:
    excused = [
        j for j in await _judged(request, request.argument) if j.verdict in (*EXCUSES, Verdict.UNSTABLE)
    ]
    if not excused:
        return replies.NO_EXCUSE_TO_WITHDRAW
    if len(group(excused)) > 1:
        return replies.which_failure(request.argument, [judgement.case.name for judgement in excused])
    new = {}
    for judgement in excused:
        failure = judgement.failure
        by_rule = (
            failure and judgement.verdict in (Verdict.INFRASTRUCTURE, Verdict.KNOWN_ISSUE) and failure.rule
        )
        subject = (failure and failure.fingerprint) or _subject(judgement)
        note = by_rule or judgement.verdict.value
        new[subject] = Mark(request.pull.number, "real", subject, request.login, time.time(), note=note)
    await _correct(request, excused, "real")
    await _save(request, list(new.values()))
    return replies.marked_real([judgement.case.name for judgement in excused])


async def waive(request: Request) -> str:
    if not request.argument:
        return replies.WAIVE_USAGE
    await read_config(request.context)
    if not await request.context.query(repositories.has_enabled, "check"):
        return replies.WAIVE_NEEDS_THE_CHECK
    context, pull, sha = request.context, request.pull.number, request.pull.head.sha
    assessment = await assess(await list_head(context, request.pull))

    def was_shown(at: float) -> bool:
        """The command may have waited in the queue while a push or a job brought what nobody saw."""
        return request.said_at is None or at <= request.said_at

    judged = [j for j in assessment.summary.judgements if was_shown(j.case.at)]
    not_run = [one.name for one in assessment.summary.untested if was_shown(one.at)]
    if was_shown(int(await context.query(links.linked_at, sha, pull) or 0)):
        not_run += (await assessment.for_check(sha, has_waited=True)).not_started
    if not (judged or not_run):
        return replies.NOTHING_FAILED
    subjects = {marks.subject_of_waiver(j.case, sha) for j in judged}
    subjects |= {marks.subject_of_untested(sha, name) for name in not_run}
    now = time.time()
    await _save(
        request, [Mark(pull, "waive", s, request.login, now, note=request.argument) for s in subjects]
    )
    return replies.waived([j.case.name for j in judged], not_run, sha, request.login, request.argument)


async def _judged(request: Request, wanted: str) -> Sequence[Judgement]:
    head = await list_head(request.context, request.pull)
    judgements = (await assess(head)).summary.judgements
    keys = {attempt.key for job in find_jobs(head.listed.jobs, wanted) for attempt in job.attempts}
    return [judgement for judgement in judgements if judgement.case.key in keys] if wanted else judgements


def _subject(judgement: Judgement) -> str:
    return marks.subject_of_job(judgement.case.sha, judgement.case.name, judgement.case.diagnosis)


async def _save(request: Request, new: list[Mark]) -> None:
    context = request.context
    await context.query(marks.save, new)
    await context.transaction(lambda scheduler: scheduler.refresh(context.repo, request.pull.number, delay=0))
