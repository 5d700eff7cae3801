"""Keeps the `whyred` check run of each commit."""

import time

import structlog

from bot.app.context import RepoContext
from bot.app.gather.assess import Assessment
from bot.app.publish.writer import Writer
from bot.github.errors import Refused
from bot.github.models import CheckRun
from bot.render.check_run import check_output
from bot.store import links
from bot.verdict.check import CHECK_NAME, decide

log = structlog.get_logger()


async def publish_checks(assessment: Assessment) -> float | None:
    """Returns when to look again, if a check is pending: at the latest when CI has had its time to start."""
    head, due = assessment.head, []
    context = head.context
    for sha in filter(None, (head.origin.sha, head.queue_sha)):
        summary = assessment.summary_of(sha)
        first_seen = await context.query(links.linked_at, sha, head.origin.pull or 0) or time.time()
        deadline = first_seen + context.settings.whyred_no_ci_seconds
        result = decide(summary, head.rules.config.check, has_waited=time.time() >= deadline)
        output = check_output(result, summary, context.api.full_name, head.origin.pull)
        try:
            await _write(context, sha, result.conclusion, output)
        except Refused as refusal:  # the comment matters all the same
            log.warning("check_refused", reason=str(refusal))
        due += [] if result.conclusion else [deadline]
    return min(due, default=None)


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
