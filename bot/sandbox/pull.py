"""A pull request and its conversation."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import TYPE_CHECKING, Any

from bot.sandbox.run import Run
from bot.sandbox.shapes import pulls
from bot.sandbox.state import NOW, CheckRun, Comment, Commit, FileChanges, Status
from bot.sandbox.webhooks import Webhook

if TYPE_CHECKING:
    from bot.sandbox.repository import Repository


@dataclass(eq=False, kw_only=True)
class Pull:
    repo: Repository
    number: int
    title: str
    author: str
    head_repo: Repository
    branch: str
    base: str
    draft: bool
    labels: list[str]
    locked: bool = False
    closed_at: datetime | None = None
    merge_commit: Commit | None = None

    def __post_init__(self) -> None:
        self.github = self.repo.github
        self.id = self.github.next_id()
        self.comments: list[Comment] = []
        # GitHub reports the base's tip as of the last push to the pull request, not today's.
        self.base_commit = self.head = self.repo.branches[self.base]
        self.created_at = self.updated_at = self.github.clock.tick()

    @property
    def state(self) -> str:
        return "closed" if self.closed_at else "open"

    @property
    def head_label(self) -> str:
        return f"{self.head_repo.owner}:{self.branch}"

    @property
    def html_url(self) -> str:
        return f"{self.repo.html_url}/pull/{self.number}"

    @property
    def checks(self) -> list[CheckRun]:
        """The check runs that the App made on the head commit."""
        return [check for check in self.repo.checks_by_sha[self.head.sha] if check.app is self.github.app]

    def changes(self) -> dict[str, str]:
        return self.head.changes_since(self.head.merge_base(self.base_commit))

    async def open(self, head: FileChanges | Commit) -> None:
        pushed = self._move_to(head) if isinstance(head, Commit) else self._commit(self.head, head)
        self.repo.pulls[self.number] = self
        self.repo.pulls_by_head[self.head_label].append(self)
        await self.github.webhooks.send(pushed, self._event("opened"))

    async def push(self, files: FileChanges | None = None, *, rebase: bool = False) -> Commit:
        before, files = self.head, files or {}
        if rebase:
            pushed = self._commit(self.repo.branches[self.base], {**self._own_files(), **files})
        else:
            pushed = self._commit(before, files)
        await self.github.webhooks.send(
            pushed, self._event("synchronize", before=before.sha, after=self.head.sha)
        )
        return self.head

    async def close(self) -> None:
        self.closed_at = self.github.clock.tick()
        await self.github.webhooks.send(self._event("closed"))

    async def reopen(self) -> None:
        self.closed_at = None
        await self.github.webhooks.send(self._event("reopened"))

    async def merge(self) -> Commit:
        self.merge_commit = self._squash()
        self.repo.pulls_by_sha[self.merge_commit.sha].append(self)
        await self.github.webhooks.send(self.repo.move_branch(self.base, self.merge_commit))
        await self.close()
        return self.merge_commit

    async def label(self, name: str) -> None:
        self.labels.append(name)
        await self.github.webhooks.send(self._event("labeled", label=pulls.label(self.repo, name)))

    async def unlabel(self, name: str) -> None:
        self.labels.remove(name)
        await self.github.webhooks.send(self._event("unlabeled", label=pulls.label(self.repo, name)))

    async def set_draft(self, draft: bool) -> None:
        self.draft = draft
        await self.github.webhooks.send(self._event("converted_to_draft" if draft else "ready_for_review"))

    async def lock(self) -> None:
        self.locked = True
        await self.github.webhooks.send(self._event("locked"))

    async def start_run(
        self,
        workflow: str = "CI",
        *,
        jobs: Iterable[str] = (),
        event: str = "pull_request",
        branch: str | None = None,
        commit: Commit | None = None,
        ago: timedelta = NOW,
    ) -> Run:
        """Start a run on the head. `branch` is a tag or branch of the base repository that points at it."""
        head_repo = self.repo if branch else self.head_repo
        run = Run(self.repo, workflow, event, branch or self.branch, commit or self.head, head_repo, ago)
        return await run.start(jobs)

    async def enqueue(self, workflow: str = "CI", *, jobs: Iterable[str] = ()) -> Run:
        """Enter the merge queue, which starts a run on a commit of its own."""
        branch = f"gh-readonly-queue/{self.base}/pr-{self.number}-{self.repo.branches[self.base].sha}"
        pushed = self.repo.move_branch(branch, self._squash())
        await self.github.webhooks.send(self._event("enqueued"), pushed)
        return await self.repo.start_run(workflow, jobs=jobs, event="merge_group", branch=branch)

    async def report_check(self, name: str, conclusion: str | None, **details: Any) -> CheckRun:
        """`Repository.report_check`, on the head."""
        return await self.repo.report_check(name, conclusion, commit=self.head, **details)

    async def report_status(self, context: str, state: str, description: str | None = None) -> Status:
        return await self.repo.report_status(context, state, description, commit=self.head)

    async def start_dynamic_run(self, workflow: str, path: str) -> Run:
        """One of GitHub's own workflows, such as CodeQL's default setup."""
        self.repo.workflow(workflow).path = f"dynamic/{path}"
        return await self.start_run(workflow, event="dynamic", branch=f"refs/pull/{self.number}/head")

    async def say(self, body: str, *, user: str | None = None) -> Comment:
        """Comment, by default as the author. A login that ends in `[bot]` is a bot."""
        comment, webhook = self.add_comment(body, user or self.author)
        await self.github.webhooks.send(webhook)
        return comment

    async def edit_comment(self, comment: Comment, body: str, *, user: str | None = None) -> None:
        await self.github.webhooks.send(self.change_comment(comment, body, user or comment.user))

    async def delete_comment(self, comment: Comment, *, user: str = "maintainer") -> None:
        await self.github.webhooks.send(self.remove_comment(comment, user))

    # The rest serves the actions above and the API's routes, and sends nothing.

    def add_comment(self, body: str, user: str) -> tuple[Comment, Webhook | None]:
        now = self.updated_at = self.github.clock.tick()
        comment = Comment(self.github.next_id(), self, user, body, now, now)
        self.comments.append(comment)
        self.repo.comments[comment.id] = comment
        return comment, self._comment_event("created", comment, user)

    def change_comment(self, comment: Comment, body: str, user: str) -> Webhook | None:
        comment.edits.append(comment.body)
        comment.body, comment.updated_at = body, self.github.clock.tick()
        return self._comment_event("edited", comment, user, changes={"body": {"from": comment.edits[-1]}})

    def remove_comment(self, comment: Comment, user: str) -> Webhook | None:
        self.comments.remove(comment)
        del self.repo.comments[comment.id]
        return self._comment_event("deleted", comment, user)

    def _commit(self, parent: Commit, files: FileChanges) -> Webhook | None:
        # A fork's commits can be read through the base repository too.
        return self._move_to(self.repo.new_commit(parent, files, self.title, self.author))

    def _move_to(self, commit: Commit) -> Webhook | None:
        self.head = self.head_repo.commits[commit.sha] = commit
        self.base_commit = self.repo.branches[self.base]
        self.repo.pulls_by_sha[self.head.sha].append(self)
        return self.head_repo.move_branch(self.branch, self.head)

    def _own_files(self) -> FileChanges:
        return {path: self.head.files.get(path) for path in self.changes()}

    def _squash(self) -> Commit:
        message = f"{self.title} (#{self.number})"
        return self.repo.new_commit(self.repo.branches[self.base], self._own_files(), message, self.author)

    def _event(self, action: str, **extra: Any) -> Webhook | None:
        self.updated_at = self.github.clock.tick()
        payload = {"action": action, "number": self.number, "pull_request": pulls.pull(self), **extra}
        return self.repo.event("pull_request", payload, self.author)

    def _comment_event(self, action: str, comment: Comment, user: str, **extra: Any) -> Webhook | None:
        payload = {"action": action, "issue": pulls.issue(self), "comment": pulls.comment(comment), **extra}
        return self.repo.event("issue_comment", payload, user)
