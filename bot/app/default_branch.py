"""Failures on the default branch get no comment, but they are the history."""

from bot.app.attempts import job_histories
from bot.app.base import Base, origin_on_branch
from bot.app.records import Records
from bot.app.repo_config import read_config
from bot.app.services import Scope
from bot.queue.work import Priority
from bot.rules.globs import matches_any
from bot.triage.model import FAILED

HISTORY_READ_PER_RUN = 60


async def record_run(scope: Scope, run_id: int) -> None:
    run, rules = await scope.api.run(run_id), await read_config(scope)
    records = Records(scope, rules)
    base, origin = Base(scope, records, scope.repo.default_branch), origin_on_branch(run)
    everything = job_histories(run, await scope.api.jobs_of_all_attempts(run_id))
    histories = [job for job in everything if not matches_any(job.latest.name, rules.config.ignore_jobs)]
    wanted = FAILED | {"success"} if rules.config.scan_passing else FAILED
    attempts = [job.latest for job in histories if job.latest.conclusion in wanted]
    read = await records.read_many(attempts, origin, HISTORY_READ_PER_RUN, base.baseline_for)
    earlier = await records.learn_from_reruns(histories, origin, HISTORY_READ_PER_RUN, base.baseline_for)
    await records.count_runners(everything)
    wait = 0 if len(read) < len(attempts) else records.next_try([*read.values(), *earlier.values()])
    if wait is not None:
        await ask_to_record(scope, run_id, wait)


async def ask_to_record(scope: Scope, run_id: int, delay: float) -> None:
    await scope.ask(
        lambda inbox: inbox.ask(
            scope.repo, "record_run", run_id, priority=Priority.BACKGROUND, delay=delay, run_id=run_id
        )
    )
