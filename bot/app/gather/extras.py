"""What is shown beside each verdict: links, suspects, whether it blocks the merge, a tracking issue."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from urllib.parse import quote

from bot.app.gather.attempts import Attempt
from bot.app.gather.head import Head
from bot.app.gather.options import author_can_write, on_the_pages
from bot.app.gather.paths import find_path
from bot.github.errors import Unavailable
from bot.github.models import Job, Run
from bot.github.repository import Required
from bot.render import addresses
from bot.store import tracking
from bot.verdict.change import Change
from bot.verdict.check import CHECK_NAME, is_accepted
from bot.verdict.facts import Facts, KnownIssue
from bot.verdict.model import Extras, Judgement, SourceLink, Suspect, Verdict
from bot.verdict.suspects import suspects_for

SOURCES_LOOKED_UP = 10


async def with_extras(head: Head, judgements: Sequence[Judgement], facts: Facts) -> list[Judgement]:
    shown = [judgement for judgement in judgements if judgement.verdict is not Verdict.LEFT_OUT]
    if not shown:
        return list(judgements)
    attempts = {attempt.key: attempt for job in head.listed.jobs for attempt in job.attempts}
    required, tracked = await _required(head), await _tracked(head)
    sources, can_write = await _sources(head, shown, facts.change), await author_can_write(head)
    suspects = await asyncio.to_thread(suspects_for, judgements, facts)

    def extras(judgement: Judgement, its: Sequence[Suspect]) -> Extras:
        case, failure = judgement.case, judgement.failure
        page = addresses.job(head.context.repo.full_name, case.key)
        return Extras(
            page_url=on_the_pages(head, page) if case.key in attempts else None,
            log_url=_log_url(judgement, attempts.get(case.key)),
            source=_source(
                head, judgement, facts.change, sources.get(failure.path or "") if failure else None
            ),
            blocks_merge=_blocks(head, judgement, required, judgements) if required else None,
            is_required=_is_required(head, judgement, required),
            can_rerun=can_write,
            tracking_issue=next(filter(None, map(tracked.get, failure.fingerprints)), None)
            if failure
            else None,
            suspects=tuple(one._replace(url=_suspect_url(head, one)) for one in its),
        )

    return [replace(j, extras=extras(j, its)) for j, its in zip(judgements, suspects, strict=True)]


def _log_url(judgement: Judgement, attempt: Attempt | None) -> str | None:
    if attempt is None or not isinstance(attempt.source, Job) or not attempt.source.html_url:
        return None
    stopped = [
        step
        for step in attempt.source.steps or ()
        if step.conclusion in ("failure", "cancelled", "timed_out")
    ]
    named = [step for step in stopped if step.name == judgement.case.diagnosis.step]
    if not stopped or (number := (named or stopped)[0].number) is None:
        return None
    line = judgement.failure.line_in_step if judgement.failure and len(named) == 1 else None
    return f"{attempt.url}#step:{number}:{line or 1}"


async def _sources(head: Head, shown: Sequence[Judgement], change: Change | None) -> dict[str, str | None]:
    changed = {file.path for file in change.files if file.status != "removed"} if change else set()
    by_urgency = sorted(shown, key=lambda judgement: list(Verdict).index(judgement.verdict))
    printed = dict.fromkeys(j.failure.path for j in by_urgency if j.failure and j.failure.path)
    return {
        path: await find_path(head.context, head.origin.sha, path, changed)
        for path in list(printed)[:SOURCES_LOOKED_UP]
    }


def _source(head: Head, judgement: Judgement, change: Change | None, path: str | None) -> SourceLink | None:
    if path is None or judgement.failure is None:
        return None
    line = judgement.failure.path_line
    is_changed = change is not None and change.file_at(path) is not None
    return SourceLink(path, line, _blob_url(head, path, line), is_changed)


def _suspect_url(head: Head, suspect: Suspect) -> str | None:
    if suspect.is_removed:
        return f"{head.web_url}/pull/{head.pull.number}/files" if head.pull else None
    return _blob_url(head, suspect.path, suspect.line)


def _blob_url(head: Head, path: str, line: int | None) -> str:
    return f"{head.web_url}/blob/{head.origin.sha}/{quote(path)}" + (f"#L{line}" if line else "")


async def _required(head: Head) -> Required:
    if head.pull:
        with suppress(Unavailable):
            fetch = partial(head.context.api.required_checks, head.base.branch)
            return await head.context.cached(("required", head.base.branch), fetch, len)
    return Required()


def _is_required(head: Head, judgement: Judgement, requires: Required) -> bool:
    runs = [run for run in head.listed.runs if run.id == judgement.case.run_id]
    by_workflow = any(_is_of(run, path) for run in runs for path in requires.workflows)
    return by_workflow or judgement.case.name in requires.checks


def _blocks(head: Head, judgement: Judgement, requires: Required, every: Sequence[Judgement]) -> bool | None:
    """None if it is not required itself, but may be why a required job of its run did not pass."""
    case, check = judgement.case, head.rules.config.check
    required, runs = requires.checks, head.listed.runs
    if _is_required(head, judgement, requires):
        return True
    fails_the_check = not is_accepted(judgement, check) and _counts(head, judgement)
    if check.enabled and CHECK_NAME in required and fails_the_check:
        return True
    passed = {job.latest.name for job in head.listed.jobs if job.latest.conclusion == "success"}
    shown = {other.case.name for other in every if other.verdict is not Verdict.LEFT_OUT}
    elsewhere = {
        job.latest.name for job in head.listed.jobs if not job.latest.run or job.latest.run.id != case.run_id
    }
    # How a required workflow's run names its file is not documented, so one that we miss may be this run.
    unseen = [path for path in requires.workflows if not any(_is_of(run, path) for run in runs)]
    return None if case.run_id and (unseen or required - passed - shown - elsewhere - {CHECK_NAME}) else False


def _counts(head: Head, judgement: Judgement) -> bool:
    by_hand = any(run.id == judgement.case.run_id and run.was_started_by_hand for run in head.listed.runs)
    allowed = any(
        j.latest.key == judgement.case.key and j.latest.is_allowed_to_fail for j in head.listed.jobs
    )
    return not (by_hand or allowed)


def _is_of(run: Run, workflow_path: str) -> bool:
    return (run.path or "").partition("@")[0].endswith(workflow_path)


async def _tracked(head: Head) -> dict[str, KnownIssue]:
    return {
        failure: KnownIssue(issue.number, f"{head.web_url}/issues/{issue.number}")
        for issue in await head.context.query(tracking.every, is_open=True)
        for failure in issue.members.values()
        if issue.number
    }
