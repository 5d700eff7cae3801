"""`@bot known`, `real` and `waive`: what a person with write permission says of a failure."""

import re
import time
from collections.abc import Sequence

from bot.app.commands.jobs import find_jobs
from bot.app.commands.request import Request
from bot.app.gather.assess import assess
from bot.app.gather.head import list_head
from bot.app.repo_config import read_config
from bot.github.errors import NotFound
from bot.render import replies
from bot.render.entries import group
from bot.store import links, marks, repositories
from bot.store.marks import EVERY_PULL, Mark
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
    wanted = (asked[2] or "").strip("`\"' ")
    failed = [j for j in await _judged(request, wanted) if j.verdict is not Verdict.LEFT_OUT]
    entries = group([j for j in failed if j.verdict not in EXCUSES] or failed)
    if len(entries) != 1:
        return replies.which_failure(wanted, [entry.first.case.name for entry in entries])
    failure = entries[0].first.failure
    first = entries[0].first
    if (
        failure is None
        or not first.failures
        or first.place >= len(first.case.diagnosis.failures)
        or (failure.dismissed and not failure.test)
    ):
        return replies.KNOWN_NEEDS_A_CAUSE
    if failure.in_compiler:
        return replies.KNOWN_NOT_FOR_CODE_ERRORS
    subjects = {failure.fingerprint or f"{_subject(j)}:{j.place}" for j in entries[0].judgements}
    await _save(
        request, [Mark(EVERY_PULL, "known", s, request.login, time.time(), issue.number) for s in subjects]
    )
    return replies.marked_known(failure, issue.number)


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
