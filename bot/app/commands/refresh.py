"""`@bot refresh`: forgets what may be out of date, and rebuilds the comment."""

from bot.app.commands.request import Request
from bot.app.scheduler import Scheduler
from bot.queue.work import Priority
from bot.store import jobs, repositories


async def refresh(request: Request) -> None:
    repo, number = request.context.repo, request.pull.number

    def plan(scheduler: Scheduler) -> None:
        repositories.expire_config(scheduler.connection, repo, scheduler.now)
        jobs.retry_missing_logs(scheduler.connection, repo.id, number)
        scheduler.refresh(repo, number, priority=Priority.COMMAND, delay=0)

    await request.context.transaction(plan)
