"""Whatever happens, and however the webhooks come, the comment ends as a fresh look would write it,
and the check passes only over a change that was tested."""

import random

import pytest

from bot.app.context import open_services
from bot.app.tasks.refresh import refresh
from bot.app.webhooks.handlers import ROUTES
from bot.sandbox import Step, runner_log
from bot.settings import Settings
from bot.store import repositories
from bot.store.repositories import Repo
from tests.support.outputs import BUG, COMPILE_ERROR, NO_GPU
from tests.support.world import configure, fail, green_run, succeed, summaries

pytestmark = pytest.mark.pull_requests_only

JOBS = ("test", "lint")


def seeds(count):
    return [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, count))]


class Story:
    """One author's pull requests, so that no verdict depends on what a server has seen before."""

    def __init__(self, repo, seed):
        self.random, self.repo, self.webhooks = random.Random(seed), repo, repo.github.webhooks
        self.pulls, self.runs, self.late = [], [], []

    async def begin(self):
        self.webhooks.hold()
        self.pulls.append(await self.repo.open_pull(fork=self.random.random() < 0.5))
        await self.start_run(self.pulls[0])
        await fail(self.runs[0], "test", BUG)
        await self.deliver()

    async def go_on(self, bot):
        """A few acts, after which all webhooks that are still to come arrive."""
        acts = [self.start_run, self.end_job, self.end_run, self.rerun, self.status, self.check] * 2
        for act in self.random.choices([*acts, self.push, self.twin], k=self.random.randint(1, 3)):
            self.repo.index_lags = self.random.random() < 0.3
            await act(self.random.choice(self.pulls))
            await self.deliver()
            if self.random.random() < 0.5:
                await bot.settle()
        # While anything runs, the sweep makes up for much. So CI is often brought to its end.
        while self.random.random() < 0.8:
            await self.end_run(None)
            await self.deliver()
        self.random.shuffle(self.late)
        while self.late:
            await self.webhooks.repeat(self.late.pop())
        await bot.settle()
        self.repo.index_lags = False
        await bot.sweep()

    async def deliver(self):
        """Any webhook may be late or repeated, and any but the last that tells of an act may be lost."""
        held, self.webhooks.held = self.webhooks.held, []
        held = [
            w for w in held if w.event != "issue_comment" and "/job/" not in str(w.payload.get("check_run"))
        ]
        ours = [webhook for webhook in held if (webhook.event, webhook.action) in ROUTES]
        for webhook in ours:
            fate = self.random.choice(["prompt", "prompt", "late", "twice", "lost"])
            if fate in ("prompt", "twice"):
                await self.webhooks.repeat(webhook)
            if fate in ("late", "twice") or (fate == "lost" and webhook is ours[-1]):
                self.late.append(webhook)

    async def push(self, pr):
        if not any(other is not pr and other.head is pr.head for other in self.pulls):
            await pr.push()

    async def twin(self, pr):
        self.pulls.append(await self.repo.open_pull(fork=pr.head_repo is not self.repo, twin_of=pr))

    async def start_run(self, pr):
        self.runs.append(await pr.start_run(self.random.choice(["CI", "Docs"]), jobs=JOBS))

    async def end_job(self, pr):
        running = [(run, job) for run in self.runs for job in run.jobs if job.status != "completed"]
        if running:
            run, job = self.random.choice(running)
            output = self.random.choice([BUG, COMPILE_ERROR, NO_GPU, None])
            await (fail(run, job.name, output) if output else succeed(run, job.name))

    async def end_run(self, pr):
        if running := [run for run in self.runs if run.status != "completed"]:
            await self.random.choice(running).finish()

    async def rerun(self, pr):
        if failed := [run for run in self.runs if run.conclusion == "failure"]:
            run = self.random.choice(failed)
            await run.rerun_failed()
            await self.deliver()
            await succeed(run, next(job.name for job in run.jobs if job.status != "completed"))

    async def status(self, pr):
        await pr.report_status(
            "circleci", self.random.choice(["pending", "failure", "failure", "success", "success"]), "Build 1"
        )

    async def check(self, pr):
        conclusion = self.random.choice(["failure", "success"])
        app = self.random.choice(["jenkins", "github-actions"])
        await pr.report_check("report", conclusion, summary=BUG, app=app)


async def fresh_look(pr, folder):
    """What a server with no memory would write, or None."""
    values = {name.lower(): value for name, value in pr.github.env().items()}
    settings = Settings(**values, database_url=f"sqlite:///{folder}/fresh.db", whyred_dry_run=True)
    repo = Repo(pr.repo.id, pr.repo.installation.id, pr.repo.full_name, "main")
    async with open_services(settings) as services:
        await services.database.run(repositories.forget_installation, repo.installation)
        await services.database.run(repositories.remember, repo, 0)
        return (await refresh(await services.context(repo, None), pr.number)).comment


@pytest.mark.parametrize("seed", seeds(4))
async def test_the_comment_is_always_the_one_that_a_fresh_look_would_write(bot, repo, tmp_path, seed):
    await green_run(repo)
    story = Story(repo, seed)
    await story.begin()

    for _ in range(10):
        await story.go_on(bot)

        for pr in story.pulls:
            written = [comment.body for comment in summaries(pr)] or [None]
            assert written == [await fresh_look(pr, tmp_path)]


class StoryOnARedBase(Story):
    """`lint` is broken on base. It may keep `test` from running, in whole or in part, or it may not."""

    async def begin(self):
        self.webhooks.hold()
        self.pulls.append(await self.repo.open_pull())
        self.tested = set()  # the runs whose tests all ran

    async def twin(self, pr):
        self.pulls.append(await self.repo.open_pull(branch=pr.branch, twin_of=pr))

    async def start_run(self, pr):
        self.runs.append(await pr.start_run(jobs=JOBS))

    async def end_job(self, pr):
        await self.start_run(pr)
        await self.deliver()
        await self.end_run(pr)

    async def end_run(self, pr):
        for run in [run for run in self.runs if run.status != "completed"]:
            await fail(run, "lint", COMPILE_ERROR)
            how = self.how_test_ends
            if how == "is skipped":
                await run.finish_job("test", "skipped", needs=["lint"])
            elif how == "skips a step":
                steps = [Step("Run tests", "failure", "./ci.sh", BUG), Step("Run slow tests", "skipped")]
                await run.finish_job("test", "failure", log=runner_log(steps), steps=steps)
            else:
                await (succeed(run, "test") if how == "passes" else fail(run, "test", BUG))
                self.tested.add(run)
            await run.finish()

    async def rerun(self, pr):
        await self.end_job(pr)

    async def status(self, pr):
        await pr.report_status("license/cla", "success")

    async def check(self, pr):
        await pr.start_run("Labeler", event="pull_request_target", jobs=["label"])
        await self.repo.runs_by_sha[pr.head.sha][-1].finish()


@pytest.mark.parametrize("seed", seeds(2))
async def test_the_check_never_passes_over_an_untested_job(bot, repo, seed):
    await configure(repo, "check: {enabled: true}")
    on_base = await repo.start_run()
    await fail(on_base, "lint", COMPILE_ERROR)
    await fail(on_base, "test", BUG)
    await on_base.finish()
    await bot.settle()
    story, conclusions = StoryOnARedBase(repo, seed), set()
    await story.begin()

    for how in story.random.sample(["passes", "fails as on base", "is skipped", "skips a step"], 4):
        story.how_test_ends = how
        await story.push(story.pulls[-1])
        await story.end_job(story.pulls[-1])
        await story.deliver()
        await story.go_on(bot)

        for pr in story.pulls:
            runs = [run for run in story.runs if run.commit is pr.head]
            conclusion = pr.checks[-1].conclusion
            conclusions.add(conclusion)
            if runs and runs[-1] in story.tested:
                assert conclusion == "success"
            # A job that a newer run skipped keeps the result that it had on this commit.
            ran = [run for run in runs if run.job("test").conclusion != "skipped"]
            if not ran or ran[-1] not in story.tested:
                assert conclusion not in ("success", "neutral")
    assert conclusions >= {"success", "failure"}
