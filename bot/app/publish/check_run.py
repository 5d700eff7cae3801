"""Keeps the `whyred` check run of each commit."""

import time
from contextlib import suppress
from typing import NamedTuple

import structlog

from bot.app.context import RepoContext
from bot.app.gather.assess import Assessment, assess
from bot.app.gather.head import Head, fetch_pull, list_head
from bot.app.publish.writer import Writer
from bot.github.errors import NotFound, Refused
from bot.github.models import CheckRun
from bot.render.check_run import check_output
from bot.store import links
from bot.verdict.check import CHECK_NAME, CheckResult, conclude
from bot.verdict.summary import Summary

log = structlog.get_logger()


class _Decision(NamedTuple):
    result: CheckResult
    summary: Summary
    pull: int
    deadline: float  # for CI to start


async def publish_checks(assessment: Assessment) -> float | None:
    """Returns when to look again, if a check is pending: at the latest when CI has had its time to start."""
    head, due = assessment.head, []
    for sha in filter(None, (head.origin.sha, head.queue_sha)):
        async with head.context.services.lock("check", head.context.repo.id, sha):
            due.append(await _publish(assessment, sha))
    return min(filter(None, due), default=None)


async def _publish(assessment: Assessment, sha: str) -> float | None:
    """A check belongs to a commit, so it passes only if it would for every pull request on that commit."""
    context = assessment.head.context
    own = await _decide(assessment, sha)
    others = [await _decide(other, sha) for other in await _others_on(sha, assessment.head)]
    worst = max([own, *others], key=lambda one: (one.result.severity, -one.pull))
    output = check_output(
        worst.result, worst.summary, context.api.full_name, worst.pull, is_shared=bool(others)
    )
    try:
        await _write(context, sha, worst.result.conclusion, output)
    except Refused as refusal:  # the comment matters all the same
        log.warning("check_refused", reason=str(refusal))
    # The other pull request may move on to another commit, which is no news of this one.
    is_held = worst.result.severity > own.result.severity
    return worst.deadline if is_held or not worst.result.conclusion else None


async def _decide(assessment: Assessment, sha: str) -> _Decision:
    head = assessment.head
    context, pull = head.context, head.origin.pull or links.NO_PULL
    first_seen = await context.query(links.linked_at, sha, pull) or time.time()
    deadline = first_seen + context.settings.whyred_no_ci_seconds
    has_waited = time.time() >= deadline
    summary = await assessment.for_check(sha, has_waited=has_waited)
    return _Decision(
        conclude(summary, head.rules.config.check, has_waited=has_waited), summary, pull, deadline
    )


async def _others_on(sha: str, head: Head) -> list[Assessment]:
    context, found = head.context, []
    for number in sorted(set(await context.query(links.pulls_at, sha)) - {head.origin.pull}):
        with suppress(NotFound):
            pull = await fetch_pull(context, number)
            if pull.state == "open" and pull.head.sha == sha:
                found.append(await assess(await list_head(context, pull)))
    return found


async def own_checks(context: RepoContext, sha: str, name: str) -> list[CheckRun]:
    found = await context.api.check_runs(sha, check_name=name, filter="latest")
    return [check for check in found if check.app and check.app.id == context.settings.gh_app_id]


async def _write(context: RepoContext, sha: str, conclusion: str | None, output: dict[str, object]) -> None:
    last = max(await own_checks(context, sha, CHECK_NAME), key=lambda check: check.id, default=None)
    said = last and (last.conclusion, last.output.title, last.output.summary, last.output.text)
    if said == (conclusion, output["title"], output["summary"], output["text"]):
        return
    state = {"status": "completed", "conclusion": conclusion} if conclusion else {"status": "in_progress"}
    # A check run that has ended keeps its annotations and cannot be pending again, so a new one replaces it.
    if last and last.status != "completed":
        await Writer(context).update_check_run(last.id, {**state, "output": output})
    else:
        await Writer(context).create_check_run(
            {"name": CHECK_NAME, "head_sha": sha, **state, "output": output}
        )
