"""A repository: what it holds, and what people do to it."""

from __future__ import annotations

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from datetime import timedelta
from typing import TYPE_CHECKING

from bot.sandbox.pull import Pull
from bot.sandbox.run import Run
from bot.sandbox.shapes import accounts, actions, code
from bot.sandbox.state import (
    NOW,
    Annotation,
    CheckRun,
    Comment,
    Commit,
    FileChanges,
    Installation,
    Json,
    Status,
    Workflow,
    as_annotations,
)
from bot.sandbox.webhooks import Webhook

if TYPE_CHECKING:
    from bot.sandbox.server import Sandbox


class Repository:
    def __init__(
        self, github: Sandbox, full_name: str, *, private: bool, default_branch: str, fork: bool = False
    ) -> None:
        self.github = github
        self.id = github.next_id()
        self.owner, self.name = full_name.split("/")
        self.private = private
        self.default_branch = default_branch
        self.fork = fork
        self.archived = False
        # Login to role: admin, maintain, write, triage or read.
        self.collaborators = {"maintainer": "write"}
        # Whether runs also list a pull request of another repository, as they do on GitHub when
        # someone opens one from this repository's branch into their fork.
        self.lists_foreign_pulls = False
        # Filtered lists of runs come from an index that lags. While this is set, new runs are not in it.
        self.index_lags = False
        # A page of a run's jobs that would hold more than this is answered with 502.
        self.most_jobs_a_page = 100

        self.commits: dict[str, Commit] = {}
        self.pulls: dict[int, Pull] = {}
        self.pulls_by_head: dict[str, list[Pull]] = defaultdict(list)
        self.pulls_by_sha: dict[str, list[Pull]] = defaultdict(list)
        self.comments: dict[int, Comment] = {}
        self.workflows: dict[str, Workflow] = {}
        self.runs: dict[int, Run] = {}
        self.runs_by_sha: dict[str, list[Run]] = defaultdict(list)
        self.runs_by_branch: dict[str, list[Run]] = defaultdict(list)
        self.checks: dict[int, CheckRun] = {}
        self.checks_by_sha: dict[str, list[CheckRun]] = defaultdict(list)
        self.statuses_by_sha: dict[str, list[Status]] = defaultdict(list)
        self._suites: dict[tuple[str, str], int] = {}

        root = self.new_commit(None, {}, "Initial commit", "maintainer", timedelta(days=365))
        self.branches = {default_branch: root}

    def __repr__(self) -> str:
        return f"<Repository {self.full_name}>"

    @property
    def full_name(self) -> str:
        return f"{self.owner}/{self.name}"

    @property
    def head(self) -> Commit:
        return self.branches[self.default_branch]

    @property
    def installation(self) -> Installation:
        return self.github.installations[self.owner]

    @property
    def url(self) -> str:
        return f"{self.github.api_url}/repos/{self.full_name}"

    @property
    def html_url(self) -> str:
        return f"{self.github.web_url}/{self.full_name}"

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
        await self.github.webhooks.send(self.move_branch(branch, commit))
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
        branch: str | None = None,
        base: str | None = None,
        twin_of: Pull | None = None,
    ) -> Pull:
        """With `twin_of`, its head is that pull request's commit."""
        number = len(self.pulls) + 1
        pull = Pull(
            repo=self,
            number=number,
            title=title,
            author=author,
            head_repo=self.github.fork(self, author) if fork else self,
            branch=branch or f"change-{number}",
            base=base or self.default_branch,
            draft=draft,
            labels=list(labels),
        )
        await pull.open(twin_of.head if twin_of else files or {})
        return pull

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

    async def report_check(
        self,
        name: str,
        conclusion: str | None,
        *,
        title: str | None = None,
        summary: str | None = None,
        text: str | None = None,
        annotations: Iterable[Annotation | str] = (),
        app: str = "jenkins",
        suite_of: Run | None = None,
        commit: Commit | None = None,
        ago: timedelta = NOW,
    ) -> CheckRun:
        """Another CI system reports a new check run, still running if it has no conclusion.

        A check made with a workflow's token has the app `github-actions`, and lands in any run's suite.
        """
        check = self.new_check(name, (commit or self.head).sha, app, ago)
        check.suite_id = suite_of.suite_id if suite_of else check.suite_id
        check.title, check.summary, check.text = title, summary, text
        check.annotations = as_annotations(annotations)
        check.details_url = f"https://ci.example.com/builds/{check.id}"
        check.status = "in_progress"
        webhooks = [self.check_event("created", check)]
        if conclusion:
            check.status, check.conclusion, check.completed_at = "completed", conclusion, check.started_at
            webhooks.append(self.check_event("completed", check))
        await self.github.webhooks.send(*webhooks)
        return check

    async def report_status(
        self, context: str, state: str, description: str | None = None, *, commit: Commit | None = None
    ) -> Status:
        """A CI system that makes no check runs sets a commit status."""
        commit, number = commit or self.head, self.github.next_id()
        url = f"https://ci.example.com/builds/{number}"
        status = Status(number, context, state, description, url, self.github.clock.tick())
        self.statuses_by_sha[commit.sha].append(status)
        await self.github.webhooks.send(self.event("status", code.status_event(self, commit, status)))
        return status

    async def archive(self) -> None:
        self.archived = True
        await self.github.webhooks.send(self.event("repository", {"action": "archived"}))

    async def rename(self, name: str) -> None:
        """The old name goes on answering, with redirects."""
        changes = {"repository": {"name": {"from": self.name}}}
        self.name = name
        self.github.repositories[self.full_name.lower()] = self
        await self.github.webhooks.send(self.event("repository", {"action": "renamed", "changes": changes}))

    async def delete(self) -> None:
        await self.github.webhooks.send(self.event("repository", {"action": "deleted"}))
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
        webhooks = self.github.webhooks
        await webhooks.send(
            webhooks.about_installation("installation_repositories", self.installation, payload)
        )

    # The rest serves the sandbox's other modules, and sends nothing.

    def event(self, name: str, payload: Json, sender: str = "maintainer") -> Webhook | None:
        return self.github.webhooks.about_repository(name, self, payload, sender)

    def check_event(self, action: str, check: CheckRun) -> Webhook | None:
        payload = {"action": action, "check_run": actions.check_run(self, check, with_suite=True)}
        return self.event("check_run", payload, check.app.login)

    def new_commit(
        self, parent: Commit | None, changes: FileChanges, message: str, author: str, ago: timedelta = NOW
    ) -> Commit:
        merged = {**(parent.files if parent else {}), **changes}
        files = {
            path: content.encode() if isinstance(content, str) else content
            for path, content in merged.items()
            if content is not None
        }
        sha = hashlib.sha1(f"{self.id}/{len(self.commits)}".encode()).hexdigest()
        self.commits[sha] = Commit(sha, parent, files, message, author, self.github.clock.tick() - ago)
        return self.commits[sha]

    def move_branch(self, branch: str, commit: Commit) -> Webhook | None:
        before = self.branches.get(branch)
        self.branches[branch] = commit
        return self.event("push", code.push(self, branch, before, commit), commit.author)

    def resolve(self, ref: str) -> Commit | None:
        branch = ref.removeprefix("refs/").removeprefix("heads/")
        return self.head if ref == "HEAD" else self.commits.get(ref) or self.branches.get(branch)

    def workflow(self, name: str) -> Workflow:
        if name not in self.workflows:
            path = f".github/workflows/{name.lower().replace(' ', '-')}.yml"
            self.workflows[name] = Workflow(self.github.next_id(), name, path)
        return self.workflows[name]

    def new_check(self, name: str, sha: str, app: str, ago: timedelta = NOW) -> CheckRun:
        check = CheckRun(
            id=self.github.next_id(),
            name=name,
            head_sha=sha,
            app=self.github.app_named(app),
            suite_id=self._suites.setdefault((sha, app), self.github.next_id()),
            started_at=self.github.clock.tick() - ago,
        )
        self.add_check(check)
        return check

    def add_check(self, check: CheckRun) -> None:
        self.checks[check.id] = check
        self.checks_by_sha[check.head_sha].append(check)
