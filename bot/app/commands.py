"""`explain`, `refresh`, `rerun` and `help`."""

import re
import time
from collections.abc import Sequence
from contextlib import suppress

import structlog

from bot.app.assessment import Assessment
from bot.app.attempts import JobHistory
from bot.app.inbox import Inbox
from bot.app.refresh import fetch_pull
from bot.app.repo_config import read_config
from bot.app.rerun import rerun_on_request
from bot.app.services import Scope
from bot.app.sticky import own_comments
from bot.github.errors import Refused
from bot.github.models import Pull
from bot.queue.work import Priority
from bot.render import replies
from bot.render.entries import group
from bot.render.explanation import diagnosis_markdown, judgement_markdown
from bot.render.markup import paragraphs
from bot.store import commands, jobs, repositories
from bot.triage.verdicts import judge

EXPLAINED_AT_ONCE = 3

_JOB_URL = re.compile(r"/(?:job|jobs)/(\d{1,19})|(?<!actions)/runs/(\d{1,19})|check_run_id=(\d{1,19})")
_RUN_URL = re.compile(r"/actions/runs/(\d{1,19})")

log = structlog.get_logger()


async def command(
    scope: Scope, number: int, comment_id: int, index: int, login: str, to: str, verb: str, argument: str
) -> None:
    if to not in ("bot", (scope.slug or "").lower()):
        return
    key = f"{comment_id}-{index}"
    # Others must not be able to use up a maintainer's re-runs.
    throttle = f"rerun {login}" if verb == "rerun" else verb
    state = await scope.query(commands.begin, number, key, throttle, time.time())
    if state == "done":
        return
    pull = await fetch_pull(scope, number)
    await _react(scope, comment_id, "confused" if state == "throttled" else "eyes")
    if state == "throttled":
        return
    marker = replies.reply_marker(key)
    answered = state == "resumed" and await own_comments(scope, number, marker)
    if not answered and (reply := await _answer(scope, pull, comment_id, login, verb, argument)):
        if scope.settings.whyred_dry_run:
            log.info("dry_run_comment", pull=number, body=reply)
        else:
            await scope.api.post_comment(number, f"{marker}\n{reply}")
    await scope.query(commands.finish, key)


async def _answer(
    scope: Scope, pull: Pull, comment_id: int, login: str, verb: str, argument: str
) -> str | None:
    slug = scope.slug or "bot"
    if verb == "help":
        return replies.help_text(slug)
    if verb == "refresh":
        await scope.ask(lambda inbox: _refresh_afresh(inbox, scope, pull.number))
        return None
    if verb == "rerun" and not await scope.api.can_write(login):
        return replies.RERUN_NEEDS_WRITE
    assessment = Assessment(scope, pull, await read_config(scope))
    await assessment.look(with_green=True)
    if verb == "rerun":
        return await _rerun(assessment, argument, comment_id)
    return await _explain(assessment, argument, slug)


def _refresh_afresh(inbox: Inbox, scope: Scope, number: int) -> None:
    repositories.expire_config(inbox.connection, scope.repo)
    jobs.retry_missing_logs(inbox.connection, scope.repo.id, number)
    inbox.refresh(scope.repo, number, priority=Priority.COMMAND, delay=0)


async def _explain(assessment: Assessment, wanted: str, slug: str) -> str:
    everything = assessment.survey.jobs
    fitting = find_jobs(everything, wanted)
    if wanted and not fitting:
        return replies.choices(wanted, _names(everything), several_fit=False)
    if fitting:
        fitting.sort(key=lambda job: (not job.latest.is_red, job.latest.name))
        shown = [job for job in fitting if job.latest.is_red][:EXPLAINED_AT_ONCE] or fitting
        if len(shown) > EXPLAINED_AT_ONCE:
            return replies.choices(wanted, _names(fitting), several_fit=True)
        sections = [(job.latest.name, await _explain_job(assessment, job)) for job in shown]
        return replies.explanations(sections, [job.latest.name for job in fitting[len(shown) :]], slug)
    await assessment.judge()
    entries = group((await assessment.summary()).shown)
    if not entries:
        return paragraphs(replies.NOTHING_FAILED, replies.offer(_names(everything), slug))
    sections = [
        (entry.first.case.name, judgement_markdown(entry.first)) for entry in entries[:EXPLAINED_AT_ONCE]
    ]
    return replies.explanations(
        sections, [entry.first.case.name for entry in entries[EXPLAINED_AT_ONCE:]], slug
    )


async def _explain_job(assessment: Assessment, job: JobHistory) -> str:
    attempt = job.latest
    if not attempt.ended:
        return replies.still_running(attempt.name)
    if attempt.conclusion == "skipped":
        return replies.skipped(attempt.name)
    for each in [a for a in job.attempts if a.is_red] if attempt.is_red else [attempt]:
        assessment.records[each.key] = await assessment.store.read(
            each, assessment.origin, assessment.base.baseline_for
        )
    if attempt.is_red:
        return judgement_markdown(judge(await assessment.case(job), assessment.rules.config))
    record = assessment.records[attempt.key]
    return diagnosis_markdown(record.diagnosis, attempt.url, record.gap)


async def _rerun(assessment: Assessment, wanted: str, comment_id: int) -> str | None:
    if assessment.pull.state != "open":
        return replies.RERUN_CLOSED
    fitting = everything = assessment.survey.jobs
    if wanted:
        # The URL of an earlier attempt stands for its job.
        named = find_jobs(everything, wanted)
        fitting = [job for job in everything if any(one.latest in job.attempts for one in named)]
    red = [job for job in fitting if job.latest.is_red]
    chosen = (red or fitting) if wanted else red
    # GitHub re-runs one job of a run, or all of its failed jobs.
    whole_runs = len(red) == sum(job.latest.is_red for job in everything) and bool(red)
    if wanted and len(chosen) != 1 and not whole_runs:
        return replies.choices(wanted, _names(chosen or everything), several_fit=bool(chosen))
    if not chosen:
        return replies.NOTHING_FAILED
    problems = await rerun_on_request(
        assessment, [job.latest for job in chosen], comment_id, whole_runs=whole_runs
    )
    scope = assessment.scope
    await scope.ask(lambda inbox: inbox.refresh(scope.repo, assessment.pull.number))
    return paragraphs(*problems)


def find_jobs(histories: Sequence[JobHistory], wanted: str) -> list[JobHistory]:
    """By URL, else by exact name, else by a part of the name. Only among this pull request's jobs."""
    if not wanted:
        return []
    if found := _JOB_URL.search(wanted):
        job_id = int(next(filter(None, found.groups())))
        return [
            JobHistory(a, h.attempts[:at])
            for h in histories
            for at, a in enumerate(h.attempts)
            if a.source.id == job_id
        ]
    if found := _RUN_URL.search(wanted):
        return [h for h in histories if h.latest.run and h.latest.run.id == int(found[1])]
    wanted = " ".join(wanted.casefold().split())

    def names(history: JobHistory) -> list[str]:
        name, run = " ".join(history.latest.name.casefold().split()), history.latest.run
        return [name, f"{(run.name or '').casefold()} / {name}"] if run else [name]

    return (
        [h for h in histories if wanted in names(h)]
        or [h for h in histories if wanted in names(h)[0]]
        or [h for h in histories if wanted in names(h)[-1]]
    )


def _names(histories: Sequence[JobHistory]) -> list[str]:
    ordered = sorted(histories, key=lambda history: (not history.latest.is_red, history.latest.name))
    return list(dict.fromkeys(history.latest.name for history in ordered))


async def _react(scope: Scope, comment_id: int, reaction: str) -> None:
    if not scope.settings.whyred_dry_run:
        with suppress(Refused):  # the answer matters more than the acknowledgement
            await scope.api.react(comment_id, reaction)
