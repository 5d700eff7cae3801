"""A stateful stand-in for GitHub, over HTTP on loopback, for the demo, tests and benchmarks.

    async with Sandbox() as github:  # api_prefix="/api/v3" makes it an Enterprise Server
        github.webhook_url = await start_server(github.env())

        repo = github.repository("acme/app")
        await repo.commit(files={".github/whyred.yml": "skip_drafts: true"})
        base = await repo.start_run("CI")
        await base.finish_job("test", "success")
        await base.finish()

        pr = await repo.open_pull(author="author", fork=True)
        run = await pr.start_run("CI", jobs=["test", "lint"])
        steps = [Step("Run tests", "failure", run="pytest", output="FAILED test_a.py::test_a")]
        await run.finish_job("test", "failure", log=runner_log(steps), steps=steps)
        await run.finish()

        await run.rerun_failed()
        await run.finish_job("test", "success")
        await pr.say("@bot explain", user="maintainer")
        print([comment.body for comment in pr.comments])

Each awaited action changes the state and returns once its webhooks have been answered. Plain
attributes (`pr.locked`, `repo.collaborators`, `repo.installation.permissions`) change it silently.

`github.webhooks` holds, drops and repeats deliveries, `github.faults` breaks requests, and
`github.requests` and `github.downloads` record them.
"""

from bot.sandbox.pull import Pull
from bot.sandbox.records import Comment, Issue, Job
from bot.sandbox.repository import Repository
from bot.sandbox.run import Run
from bot.sandbox.runner_log import runner_log
from bot.sandbox.server import Sandbox
from bot.sandbox.state import Annotation, CheckRun, Commit, RecordedRequest, Step

__all__ = [
    "Annotation",
    "CheckRun",
    "Comment",
    "Commit",
    "Issue",
    "Job",
    "Pull",
    "RecordedRequest",
    "Repository",
    "Run",
    "Sandbox",
    "Step",
    "runner_log",
]
