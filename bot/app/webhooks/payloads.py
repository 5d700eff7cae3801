"""Webhook payloads as typed events."""

from collections.abc import Iterable

from bot.github.models import (
    Branch,
    CheckRun,
    Comment,
    Identified,
    Issue,
    Job,
    LinkedPull,
    Model,
    Pull,
    Repository,
    Run,
)
from bot.store.repositories import Repo


class Event(Model):
    action: str = ""
    installation: Identified


class RepositoryEvent(Event):
    repository: Repository

    @property
    def repo(self) -> Repo:
        found = self.repository
        return Repo(found.id, self.installation.id, found.full_name, found.default_branch or "main")


class JobEvent(RepositoryEvent):
    workflow_job: Job | None  # GitHub has sent null


class RunEvent(RepositoryEvent):
    workflow_run: Run | None


class CheckEvent(RepositoryEvent):
    check_run: CheckRun


class Suite(Model):
    head_sha: str
    pull_requests: tuple[LinkedPull | None, ...] | None = None


class SuiteEvent(RepositoryEvent):
    check_suite: Suite


class BranchAt(Model):
    name: str
    commit: Branch


class StatusEvent(RepositoryEvent):
    sha: str
    state: str
    branches: tuple[BranchAt, ...] = ()  # some that contain the commit

    @property
    def branch(self) -> str | None:
        """A branch whose tip it is."""
        return next((branch.name for branch in self.branches if branch.commit.sha == self.sha), None)


class PullEvent(RepositoryEvent):
    pull_request: Pull


class IssueEvent(RepositoryEvent):
    issue: Issue


class CommentEvent(IssueEvent):
    comment: Comment


class PushedCommit(Model):
    added: tuple[str, ...] = ()
    modified: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()


class PushEvent(RepositoryEvent):
    ref: str
    after: str = ""
    deleted: bool = False
    forced: bool = False
    commits: tuple[PushedCommit, ...] = ()

    def may_change(self, files: Iterable[str]) -> bool:
        paths = {path for commit in self.commits for path in commit.added + commit.modified + commit.removed}
        return self.forced or not paths or not paths.isdisjoint(files)


class RevocationEvent(Model):
    sender: Identified


class InstallationEvent(Event):
    repositories: tuple[Repository, ...] | None = None
    repositories_added: tuple[Repository, ...] = ()
    repositories_removed: tuple[Identified, ...] = ()
