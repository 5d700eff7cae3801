"""What people and CI systems do to a repository."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from bot.sandbox import changes, events, reports
from bot.sandbox.backend import Backend
from bot.sandbox.pull import Pull
from bot.sandbox.records import Issue, RepoState
from bot.sandbox.run import Run
from bot.sandbox.shapes import accounts
from bot.sandbox.state import (
    NOW,
    CheckRun,
    Commit,
    FileChanges,
    Status,
)


class Repository(RepoState):
    github: Backend

    async def commit(
        self,
        files: FileChanges | None = None,
        *,
        branch: str | None = None,
        message: str = "Change the project",
        author: str = "maintainer",
        ago: timedelta = NOW,
    ) -> Commit:
        """Push to a branch. A new one starts from the default branch."""
        branch = branch or self.default_branch
        commit = self.new_commit(self.branches.get(branch, self.head), files or {}, message, author, ago)
        await self.github.webhooks.send(changes.move_branch(self, branch, commit))
        return commit

    async def open_pull(
        self,
        *,
        author: str = "author",
        fork: bool = False,
        draft: bool = False,
        labels: Iterable[str] = (),
        files: FileChanges | None = None,
        title: str = "Improve the project",
        body: str | None = None,
        branch: str | None = None,
        base: str | None = None,
        twin_of: Pull | None = None,
        stacked_on: Pull | None = None,
    ) -> Pull:
        """With `twin_of`, its head is that pull request's commit. With `stacked_on`, it is the next layer."""
        number = next(self.numbers)
        pull = Pull(
            repo=self,
            number=number,
            title=title,
            body=body,
            author=author,
            head_repo=self.github.fork(self, author) if fork else self,
            branch=branch or f"change-{number}",
            base=stacked_on.branch if stacked_on else base or self.default_branch,
            draft=draft,
            labels=list(labels),
        )
        if stacked_on:
            pull.stack = stacked_on.stack = stacked_on.stack or [stacked_on]
            pull.stack.append(pull)
        await pull.open(twin_of.head if twin_of else files or {})
        return pull

    async def open_issue(
        self, title: str = "A known bug", *, body: str | None = None, author: str = "maintainer"
    ) -> Issue:
        issue, webhook = changes.add_issue(self, title, body, author, [])
        await self.github.webhooks.send(webhook)
        return issue

    async def close_issue(self, issue: Issue, reason: str = "completed") -> None:
        await self.github.webhooks.send(changes.set_issue_state(issue, "closed", reason, "maintainer"))

    async def reopen_issue(self, issue: Issue) -> None:
        await self.github.webhooks.send(changes.set_issue_state(issue, "open", None, "maintainer"))

    async def delete_issue(self, issue: Issue) -> None:
        self.deleted_issues.add(self.issues.pop(issue.number).number)
        await self.github.webhooks.send(events.about_issue(issue, "deleted", "maintainer"))

    async def start_run(
        self,
        workflow: str = "CI",
        *,
        jobs: Iterable[str] = (),
        event: str = "push",
        branch: str | None = None,
        commit: Commit | None = None,
        ago: timedelta = NOW,
    ) -> Run:
        """Start a run outside any pull request, by default on the default branch's tip."""
        branch = branch or self.default_branch
        commit = commit or self.branches.get(branch, self.head)
        return await Run(self, workflow, event, branch, commit, head_repo=self, ago=ago).start(jobs)

    async def report_check(self, name: str, conclusion: str | None, **details: Any) -> CheckRun:
        return await reports.report_check(self.github, self, self.head, name, conclusion, **details)

    async def report_status(self, context: str, state: str, description: str | None = None) -> Status:
        return await reports.report_status(self.github, self, self.head, context, state, description)

    async def archive(self) -> None:
        self.archived = True
        await self.github.webhooks.send(events.about_repository(self, "repository", {"action": "archived"}))

    async def rename(self, name: str) -> None:
        """The old name goes on answering, with redirects."""
        changes = {"repository": {"name": {"from": self.name}}}
        self.name = name
        self.github.repositories[self.full_name.lower()] = self
        await self.github.webhooks.send(
            events.about_repository(self, "repository", {"action": "renamed", "changes": changes})
        )

    async def set_private(self, private: bool) -> None:
        self.private, action = private, "privatized" if private else "publicized"
        await self.github.webhooks.send(events.about_repository(self, "repository", {"action": action}))

    async def transfer(self, owner: str) -> None:
        """To an owner whose installation takes it in. Its collaborators stay behind."""
        changes = {"owner": {"from": {"user": accounts.user(self.github, self.owner)}}}
        await self.set_covered(False)
        self.owner, self.collaborators = owner, {}
        self.github.add(self)
        self.github.installation_of(owner)
        await self.set_covered(True)
        await self.github.webhooks.send(
            events.about_repository(self, "repository", {"action": "transferred", "changes": changes})
        )

    async def delete(self) -> None:
        await self.github.webhooks.send(events.about_repository(self, "repository", {"action": "deleted"}))
        del self.github.repositories_by_id[self.id]
        for name in [name for name, repo in self.github.repositories.items() if repo is self]:
            del self.github.repositories[name]
        if self.github.installation_covering(self):
            await self.set_covered(False)

    async def set_covered(self, covered: bool) -> None:
        """Add the repository to its owner's installation, or take it out."""
        if covered:
            self.installation.repositories.add(self.id)
        else:
            self.installation.repositories.discard(self.id)
        action = "added" if covered else "removed"
        payload = {
            "action": action,
            "repository_selection": "selected",
            "repositories_added": [],
            "repositories_removed": [],
            f"repositories_{action}": [accounts.repository_name(self)],
            "requester": None,
        }
        await self.github.webhooks.send(
            events.about_installation(self.github, "installation_repositories", self.installation, payload)
        )
