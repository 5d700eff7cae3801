"""What people do to a pull request."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from bot.sandbox import changes, events, reports
from bot.sandbox.backend import Backend
from bot.sandbox.records import Comment, PullState
from bot.sandbox.run import Run
from bot.sandbox.shapes import pulls
from bot.sandbox.state import NOW, CheckRun, Commit, FileChanges, Status
from bot.sandbox.webhooks import Webhook


class Pull(PullState):
    github: Backend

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
        await self.github.webhooks.send(changes.move_branch(self.repo, self.base, self.merge_commit))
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

    async def describe(self, body: str) -> None:
        before, self.body = self.body, body
        await self.github.webhooks.send(self._event("edited", changes={"body": {"from": before or ""}}))

    async def ask_again(self, check: CheckRun) -> None:
        """Press Re-run on one of the App's checks."""
        await self.github.webhooks.send(events.about_check(self.repo, "rerequested", check))

    async def rerun_all_checks(self) -> None:
        """Press "Re-run all checks" on the App's suite. GitHub tells of the suite alone."""
        await self.github.webhooks.send(events.about_suite(self.repo, "rerequested", self.checks))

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

    async def enqueue(
        self, workflow: str = "CI", *, jobs: Iterable[str] = (), event: str = "merge_group"
    ) -> Run:
        """Enter the merge queue, which starts a run on a commit of its own. Its branch fires `push` too."""
        branch = f"gh-readonly-queue/{self.base}/pr-{self.number}-{self.repo.branches[self.base].sha}"
        pushed = changes.move_branch(self.repo, branch, self._squash())
        await self.github.webhooks.send(self._event("enqueued"), pushed)
        return await Run(
            self.repo, workflow, event, branch, self.repo.branches[branch], self.repo, NOW
        ).start(jobs)

    async def report_check(self, name: str, conclusion: str | None, **details: Any) -> CheckRun:
        return await reports.report_check(self.github, self.repo, self.head, name, conclusion, **details)

    async def report_status(self, context: str, state: str, description: str | None = None) -> Status:
        return await reports.report_status(self.github, self.repo, self.head, context, state, description)

    async def start_dynamic_run(self, workflow: str, path: str) -> Run:
        """One of GitHub's own workflows, such as CodeQL's default setup."""
        self.repo.workflow(workflow).path = f"dynamic/{path}"
        return await self.start_run(workflow, event="dynamic", branch=f"refs/pull/{self.number}/head")

    async def say(self, body: str, *, user: str | None = None) -> Comment:
        """Comment, by default as the author. A login that ends in `[bot]` is a bot."""
        comment, webhook = changes.add_comment(self, body, user or self.author)
        await self.github.webhooks.send(webhook)
        return comment

    async def edit_comment(self, comment: Comment, body: str, *, user: str | None = None) -> None:
        await self.github.webhooks.send(changes.edit_comment(comment, body, user or comment.user))

    async def delete_comment(self, comment: Comment, *, user: str = "maintainer") -> None:
        await self.github.webhooks.send(changes.remove_comment(comment, user))

    def _commit(self, parent: Commit, files: FileChanges) -> Webhook | None:
        # A fork's commits can be read through the base repository too.
        return self._move_to(self.repo.new_commit(parent, files, self.title, self.author))

    def _move_to(self, commit: Commit) -> Webhook | None:
        self.head = self.head_repo.commits[commit.sha] = commit
        self.base_commit = self.repo.branches[self.base]
        self.repo.pulls_by_sha[self.head.sha].append(self)
        return changes.move_branch(self.head_repo, self.branch, self.head)

    def _own_files(self) -> FileChanges:
        return {path: self.head.files.get(path) for path in self.changes()}

    def _squash(self) -> Commit:
        message = f"{self.title} (#{self.number})"
        return self.repo.new_commit(self.repo.branches[self.base], self._own_files(), message, self.author)

    def _event(self, action: str, **extra: Any) -> Webhook | None:
        self.updated_at = self.github.clock.tick()
        payload = {"action": action, "number": self.number, "pull_request": pulls.pull(self), **extra}
        return events.about_repository(self.repo, "pull_request", payload, self.author)
