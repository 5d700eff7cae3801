"""`@bot rerun`."""

from bot.app.commands.jobs import find_jobs, job_names
from bot.app.commands.request import Request
from bot.app.gather.assess import assess
from bot.app.gather.attempts import JobHistory
from bot.app.gather.head import Head, list_head
from bot.app.publish.rerun import rerun_curable, rerun_on_request
from bot.app.repo_config import read_config
from bot.render import replies
from bot.render.markup import paragraphs
from bot.store import reruns


async def rerun(request: Request) -> str:
    context, wanted = request.context, request.argument
    if request.pull.state != "open":
        return replies.RERUN_CLOSED
    head = await list_head(context, request.pull, with_green=True)
    everything = head.listed.jobs
    fitting = _named(everything, wanted) if wanted else everything
    red = [job for job in fitting if job.latest.is_red]
    chosen = (red or fitting) if wanted else red
    # GitHub re-runs one job of a run, or all of its failed jobs.
    whole_runs = len(red) == sum(job.latest.is_red for job in everything) and bool(red)
    if wanted and len(chosen) != 1 and not whole_runs:
        return replies.choices(wanted, job_names(chosen or everything), several_fit=bool(chosen))
    if not chosen:
        return replies.NOTHING_FAILED
    problems = await rerun_on_request(
        head, [job.latest for job in chosen], request.comment_id, whole_runs=whole_runs
    )
    await context.transaction(lambda scheduler: scheduler.refresh(context.repo, request.pull.number))
    is_stale = await _is_fixed_on_base(head, {job.latest.key for job in chosen})
    return paragraphs(*problems, replies.RERUN_TESTS_OLD_MERGE if is_stale else None)


def _named(jobs: list[JobHistory], wanted: str) -> list[JobHistory]:
    """The URL of an earlier attempt stands for its job."""
    named = find_jobs(jobs, wanted)
    return [job for job in jobs if any(one.latest in job.attempts for one in named)]


async def _is_fixed_on_base(head: Head, keys: set[str]) -> bool:
    judged = (await assess(head)).summary.judgements
    return any(j.case.key in keys and j.case.base and j.case.base.fixed_in for j in judged)


async def instead_of_rerun(request: Request) -> str:
    config = (await read_config(request.context)).config
    return replies.instead_of_rerun(request.context.slug or "bot", by_authors=config.rerun.by_authors)


async def rerun_excused(request: Request) -> str | None:
    context, pull = request.context, request.pull
    if pull.state != "open":
        return replies.RERUN_CLOSED
    head = await list_head(context, pull)
    may_ask = head.rules.config.rerun.by_authors and request.login.lower() == pull.author.lower()
    if not (may_ask or await context.api.can_write(request.login)):
        return replies.RERUN_EXCUSED_NOT_ALLOWED
    assessment = await assess(head)
    left = await rerun_curable(assessment, request.comment_id)
    asked = [
        r for r in await context.query(reruns.of_commit, pull.head.sha) if r.command == request.comment_id
    ]
    await context.transaction(lambda scheduler: scheduler.refresh(context.repo, pull.number))
    return replies.reran_excused(asked, left, assessment.summary)
