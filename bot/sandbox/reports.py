"""What other CI systems report on a commit."""

from collections.abc import Iterable
from datetime import timedelta

from bot.sandbox import events
from bot.sandbox.backend import Backend
from bot.sandbox.records import RepoState, RunState
from bot.sandbox.shapes import code
from bot.sandbox.state import NOW, Annotation, CheckRun, Commit, Status, as_annotations


async def report_check(
    github: Backend,
    repo: RepoState,
    commit: Commit,
    name: str,
    conclusion: str | None,
    *,
    title: str | None = None,
    summary: str | None = None,
    text: str | None = None,
    annotations: Iterable[Annotation | str] = (),
    app: str = "jenkins",
    suite_of: RunState | None = None,
    ago: timedelta = NOW,
) -> CheckRun:
    """Another CI system reports a new check run, still running if it has no conclusion.

    A check made with a workflow's token has the app `github-actions`, and lands in any run's suite.
    """
    check = repo.new_check(name, commit.sha, app, ago)
    check.suite_id = suite_of.suite_id if suite_of else check.suite_id
    check.title, check.summary, check.text = title, summary, text
    check.annotations = as_annotations(annotations)
    check.details_url = f"https://ci.example.com/builds/{check.id}"
    check.status = "in_progress"
    webhooks = [events.about_check(repo, "created", check)]
    if conclusion:
        check.status, check.conclusion, check.completed_at = "completed", conclusion, check.started_at
        webhooks.append(events.about_check(repo, "completed", check))
    await github.webhooks.send(*webhooks)
    return check


async def report_status(
    github: Backend, repo: RepoState, commit: Commit, context: str, state: str, description: str | None
) -> Status:
    """A CI system that makes no check runs sets a commit status."""
    number = github.next_id()
    url = f"https://ci.example.com/builds/{number}"
    status = Status(number, context, state, description, url, github.clock.tick())
    repo.statuses_by_sha[commit.sha].append(status)
    await github.webhooks.send(
        events.about_repository(repo, "status", code.status_event(repo, commit, status))
    )
    return status
