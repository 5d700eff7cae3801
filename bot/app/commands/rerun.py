"""`@bot rerun`."""

from bot.app.ci.head import list_head
from bot.app.commands.jobs import find_jobs, job_names
from bot.app.commands.request import Request
from bot.app.publish.rerun import rerun_on_request
from bot.render import replies
from bot.render.markup import paragraphs


async def rerun(request: Request) -> str:
    context, wanted = request.context, request.argument
    if request.pull.state != "open":
        return replies.RERUN_CLOSED
    head = await list_head(context, request.pull, with_green=True)
    fitting = everything = head.listed.jobs
    if wanted:
        # The URL of an earlier attempt stands for its job.
        named = find_jobs(everything, wanted)
        fitting = [job for job in everything if any(one.latest in job.attempts for one in named)]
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
    return paragraphs(*problems)
