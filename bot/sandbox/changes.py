"""Changes that both people and API calls make. Each returns the webhooks to send."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime

from bot.sandbox import events
from bot.sandbox.records import Comment, Issue, Job, PullState, RepoState, RunState
from bot.sandbox.shapes import code
from bot.sandbox.state import ACTIONS_SLUG, Commit
from bot.sandbox.webhooks import Webhook


def move_branch(repo: RepoState, branch: str, commit: Commit) -> Webhook | None:
    before, repo.branches[branch] = repo.branches.get(branch), commit
    return events.about_repository(repo, "push", code.push(repo, branch, before, commit), commit.author)


def add_comment(pull: PullState, body: str, user: str) -> tuple[Comment, Webhook | None]:
    now = pull.updated_at = pull.github.clock.tick()
    comment = Comment(pull.github.next_id(), pull, user, body, now, now)
    pull.comments.append(comment)
    pull.repo.comments[comment.id] = comment
    return comment, events.about_comment(comment, "created", user)


def edit_comment(comment: Comment, body: str, user: str) -> Webhook | None:
    comment.edits.append(comment.body)
    comment.body, comment.updated_at = body, comment.pull.github.clock.tick()
    return events.about_comment(comment, "edited", user, changes={"body": {"from": comment.edits[-1]}})


def remove_comment(comment: Comment, user: str) -> Webhook | None:
    comment.pull.comments.remove(comment)
    del comment.pull.repo.comments[comment.id]
    return events.about_comment(comment, "deleted", user)


def add_issue(
    repo: RepoState, title: str, body: str | None, user: str, labels: list[str]
) -> tuple[Issue, Webhook | None]:
    now, number = repo.github.clock.tick(), next(repo.numbers)
    issue = repo.issues[number] = Issue(repo, number, title, body, user, labels, now, now)
    return issue, events.about_issue(issue, "opened", user)


def set_issue_state(issue: Issue, state: str, reason: str | None, user: str) -> Webhook | None:
    """A reason is ignored unless the state changes."""
    if state == issue.state:
        return None
    issue.updated_at = issue.repo.github.clock.tick()
    issue.closed_at = issue.updated_at if state == "closed" else None
    issue.state_reason = (reason or "completed") if state == "closed" else "reopened"
    return events.about_issue(issue, "closed" if state == "closed" else "reopened", user)


def new_attempt(run: RunState, chosen: Iterable[Job]) -> list[Webhook | None]:
    """Queue the chosen jobs and those that need them, and copy the others under new ids."""
    if run.status != "completed":
        raise ValueError(f"{run} is still running: finish it before a re-run")
    previous, again = run.jobs, {job.name for job in chosen}
    while dependents := {job.name for job in previous if again.intersection(job.needs)} - again:
        again |= dependents
    run.attempts.append([])
    run.status, run.conclusion = "queued", None
    run.started_at = run.touch()
    # GitHub sends no `requested` for a re-run.
    webhooks: list[Webhook | None] = []
    for job in previous:
        if job.name in again:
            webhooks += queue_job(run, job.name, run.started_at)
            queued = run.unfinished[job.name]
            queued.labels, queued.needs = job.labels, job.needs
        else:
            copy = replace(job, id=run.github.next_id(), attempt=run.attempt, created_at=run.started_at)
            _add(run, copy)
            webhooks += events.about_job(copy)
    return webhooks


def queue_job(run: RunState, name: str, now: datetime) -> list[Webhook | None]:
    job = run.unfinished[name] = Job(
        id=run.github.next_id(),
        name=name,
        head_sha=run.commit.sha,
        app=run.github.app_named(ACTIONS_SLUG),
        suite_id=run.suite_id,
        run=run,
        attempt=run.attempt,
        created_at=now,
        started_at=now,
    )
    _add(run, job)
    return events.about_job(job)


def _add(run: RunState, job: Job) -> None:
    job.details_url = job.html_url
    run.jobs.append(job)
    run.repo.add_check(job)
