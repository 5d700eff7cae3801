"""The real server in the test's own process, and the words that tests use to talk to it."""

from contextlib import asynccontextmanager, nullcontext

from sqlalchemy import func, select, update

from bot.app.maintenance import sweep
from bot.app.server import run_process
from bot.render.comment import MARKER
from bot.sandbox import Step, runner_log
from bot.settings import Settings
from bot.store import tables
from tests.support import debounce
from tests.support.process import QUICK, eventually

YOURS = "### ❌ 1 failure needs a fix"
PROBABLY_YOURS = "### ❌ 1 failure probably needs a fix"
NOT_YOURS = "### 🟡 Nothing found for you to fix"
NOT_TESTED = "### 🟡 Nothing to fix so far, but your change was not fully tested"
LOOK = "### ⚠️ 1 failure needs a look"


class Bot:
    def __init__(self, github, process, debounce=None):
        self.github = github
        self.services = process.services
        self.url = f"http://127.0.0.1:{process.port}"
        self._debounce = debounce

    async def settle(self):
        """Waits until every webhook is delivered and all work is done."""

        async def is_idle():
            await self.github.webhooks.settle()
            if self._debounce and not await self._debounce.hurry():
                return False
            return (await self.services.database.run(self.services.queue.backlog)).depth == 0

        await eventually(is_idle, pause=0.005 if self._debounce else 0.05)

    async def sweep(self):
        """Lets the time pass until pull requests that were left pending are looked at again."""
        due = update(tables.pulls).where(tables.pulls.c.sweep_at.is_not(None)).values(sweep_at=0)
        await self.services.database.run(lambda connection: connection.execute(due))
        await sweep(self.services)
        await self.settle()

    async def summary(self, pr):
        """The one summary comment, once all work is done."""
        await self.settle()
        (comment,) = summaries(pr)
        return comment.body

    async def is_silent_on(self, pr):
        await self.settle()
        return not [comment for comment in pr.comments if comment.user == self.github.app.login]

    async def reply_to(self, pr, text, user=None):
        await self.settle()
        asked = await pr.say(text, user=user)
        await self.settle()
        replies = [c.body for c in pr.comments if c.body.startswith(f"<!-- whyred:reply {asked.id}-")]
        return "\n".join(replies) or None

    async def rows(self, table):
        return await self.services.database.run(lambda c: c.scalar(select(func.count()).select_from(table)))


@asynccontextmanager
async def running_bot(github, database_url, *, worker=True, **settings):
    values = {name.lower(): value for name, value in (QUICK | github.env()).items()}
    skips_debounce = (
        worker and database_url.startswith("sqlite") and "whyred_debounce_seconds" not in settings
    )
    if skips_debounce:
        values["whyred_debounce_seconds"] = debounce.SECONDS
    chosen = Settings(**values | {"database_url": database_url} | settings)
    async with (
        run_process(chosen, worker=worker) as process,
        debounce.hurried(process.services, github) if skips_debounce else nullcontext() as hurried,
    ):
        bot = Bot(github, process, hurried)
        github.webhook_url = f"{bot.url}/webhook"
        yield bot


async def configure(repo, text):
    await repo.commit({".github/whyred.yml": text})


def summaries(pr):
    return [c for c in pr.comments if c.user.endswith("[bot]") and c.body.startswith(MARKER)]


def heading(comment):
    return comment.splitlines()[1]


def calls(github, route):
    """The API calls whose route ends so."""
    return [request for request in github.requests if (request.route or "").endswith(route)]


async def fail(run, name, output, command="./ci.sh", **details):
    steps = [Step("Run tests", "failure", run=command, output=output)]
    return await run.finish_job(name, "failure", log=runner_log(steps), steps=steps, **details)


async def succeed(run, name, output="all done", **details):
    steps = [Step("Run tests", run="./ci.sh", output=output)]
    return await run.finish_job(name, "success", log=runner_log(steps), steps=steps, **details)


async def failed_run(where, output, job="test", command="./ci.sh", **details):
    """A whole run with one failed job, on a pull request or a repository's default branch."""
    run = await where.start_run(**details)
    await fail(run, job, output, command)
    await run.finish()
    return run


async def cancelled_run(where, annotation, job="test"):
    run = await where.start_run()
    await run.finish_job(job, "cancelled", annotations=[annotation])
    await run.finish()
    return run


async def green_run(where, job="test", output="all done", **details):
    run = await where.start_run(**details)
    await succeed(run, job, output)
    await run.finish()
    return run


async def rerun_passes(run, job="test"):
    await run.rerun_failed()
    await succeed(run, job)
    await run.finish()


async def rerun_fails(run, output, job="test"):
    await run.rerun_failed()
    await fail(run, job, output)
    await run.finish()
