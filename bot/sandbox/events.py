"""The webhook for each thing that happens, or None if GitHub would not tell the App."""

import json
import zlib
from typing import Any

from bot.sandbox.records import Comment, Issue, Job, RepoState, RunState, Site
from bot.sandbox.shapes import accounts, actions, pulls
from bot.sandbox.state import CheckRun, Installation, Json
from bot.sandbox.webhooks import Webhook

# An event is sent only to an installation that can read its subject.
EVENT_PERMISSIONS = {
    "check_run": "checks",
    "check_suite": "checks",
    "issue_comment": "issues",
    "issues": "issues",
    "pull_request": "pull_requests",
    "push": "contents",
    "repository": "metadata",
    "status": "statuses",
    "workflow_job": "actions",
    "workflow_run": "actions",
}


def about_repository(
    repo: RepoState, event: str, payload: Json, sender: str = "maintainer"
) -> Webhook | None:
    installation = repo.github.installation_covering(repo)
    if not installation or installation.suspended or event not in repo.github.app.events:
        return None
    if EVENT_PERMISSIONS[event] not in installation.permissions:
        return None
    context = {
        "repository": accounts.repository(repo),
        "installation": accounts.identity("Installation", installation.id),
    }
    return _webhook(repo.github, event, context | payload, sender)


def about_installation(github: Site, event: str, installation: Installation, payload: Json) -> Webhook:
    return _webhook(github, event, {"installation": accounts.installation(github, installation)} | payload)


def about_revocation(github: Site, login: str) -> Webhook:
    return _webhook(github, "github_app_authorization", {"action": "revoked"}, login)


def about_check(repo: RepoState, action: str, check: CheckRun) -> Webhook | None:
    payload = {"action": action, "check_run": actions.check_run(repo, check, with_suite=True)}
    return about_repository(repo, "check_run", payload, check.app.login)


def about_suite(repo: RepoState, action: str, checks: list[CheckRun]) -> Webhook | None:
    payload = {"action": action, "check_suite": actions.check_suite(repo, checks)}
    return about_repository(repo, "check_suite", payload)


def about_run(run: RunState, action: str) -> Webhook | None:
    shapes = {"workflow_run": actions.run(run), "workflow": actions.workflow(run.repo, run.workflow)}
    return about_repository(run.repo, "workflow_run", {"action": action, **shapes}, run.commit.author)


def about_job(job: Job) -> list[Webhook | None]:
    """A job is a check run too, which is announced when it is made and when it ends."""
    repo, payload = job.run.repo, {"action": job.status, "workflow_job": actions.job(job)}
    action = {"queued": "created", "completed": "completed"}.get(job.status)
    as_check = about_check(repo, action, job) if action else None
    return [as_check, about_repository(repo, "workflow_job", payload, job.run.commit.author)]


def about_comment(comment: Comment, action: str, user: str, **extra: Any) -> Webhook | None:
    payload = {"action": action, "issue": pulls.issue(comment.pull), "comment": pulls.comment(comment)}
    return about_repository(comment.pull.repo, "issue_comment", payload | extra, user)


def about_issue(issue: Issue, action: str, user: str) -> Webhook | None:
    return about_repository(issue.repo, "issues", {"action": action, "issue": pulls.issue(issue)}, user)


def _webhook(github: Site, event: str, payload: Json, sender: str = "maintainer") -> Webhook:
    packed = zlib.compress(json.dumps(payload | {"sender": accounts.user(github, sender)}).encode(), 1)
    installation_id, repository_id = (
        payload.get(key, {}).get("id") for key in ("installation", "repository")
    )
    return Webhook(event, payload.get("action"), installation_id, repository_id, packed)
