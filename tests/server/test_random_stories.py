"""Whatever happens, and however the webhooks come, the comment ends as a fresh look would write it."""

import random

import pytest

from tests.support.outputs import BUG, COMPILE_ERROR, NO_GPU
from tests.support.world import fail, green_run, running_bot, succeed, summaries

JOBS = ("test", "lint")


class Story:
    """One author's pull requests, so that no verdict depends on what a server has seen before."""

    def __init__(self, repo, seed):
        self.random, self.repo, self.webhooks = random.Random(seed), repo, repo.github.webhooks
        self.pulls, self.runs, self.late = [], [], []

    async def tell(self, bot, length):
        self.webhooks.hold()
        self.pulls.append(await self.repo.open_pull(fork=self.random.random() < 0.5))
        acts = [self.start_run, self.end_job, self.end_run, self.rerun, self.status, self.check] * 2
        for act in self.random.choices([*acts, self.push, self.twin], k=length):
            self.repo.index_lags = self.random.random() < 0.3
            await act(self.random.choice(self.pulls))
            await self.deliver()
            if self.random.random() < 0.5:
                await bot.settle()
        self.random.shuffle(self.late)
        for webhook in self.late:
            await self.webhooks.repeat(webhook)
        await bot.settle()
        self.repo.index_lags = False

    async def deliver(self):
        """Any webhook may be late or repeated, and any but the one that ends an act may be lost."""
        held, self.webhooks.held = self.webhooks.held, []
        ours = [webhook for webhook in held if webhook.event != "issue_comment"]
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
        await pr.report_status("circleci", self.random.choice(["pending", "failure", "success"]), "Build 1")

    async def check(self, pr):
        conclusion = self.random.choice(["failure", "success"])
        app = self.random.choice(["jenkins", "github-actions"])
        await pr.report_check("report", conclusion, summary=BUG, app=app)


@pytest.mark.parametrize("seed", range(4))
async def test_the_comment_ends_as_a_fresh_look_would_write_it(github, repo, database_url, tmp_path, seed):
    await green_run(repo)
    story = Story(repo, seed)
    async with running_bot(github, database_url) as bot:
        await story.tell(bot, 25)
    written = [[comment.body for comment in summaries(pr)] for pr in story.pulls]

    github.webhooks.held.clear()
    async with running_bot(github, f"sqlite:///{tmp_path}/fresh.db") as fresh:
        for pr in story.pulls:
            await pr.say("@bot refresh")
        await github.webhooks.release()
        await fresh.settle()

    assert [[comment.body for comment in summaries(pr)] for pr in story.pulls] == written
