"""What the sandbox holds: the site, and its repositories, pull requests and runs. Nothing here sends."""

from __future__ import annotations

import hashlib
import itertools
import secrets
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import yaml

from bot.paths import APP_MANIFEST
from bot.sandbox.state import (
    NOW,
    App,
    CheckRun,
    Clock,
    Commit,
    FileChanges,
    Installation,
    Json,
    Reaction,
    RecordedRequest,
    Status,
    Step,
    Workflow,
    id_of,
)


class Site:
    def __init__(self, *, api_prefix: str = "", web_url: str = "") -> None:
        """`web_url` starts the links in responses; by default it is the sandbox's own address."""
        self.api_prefix = api_prefix
        self.web_url = web_url
        self.origin = ""
        self.webhook_url: str | None = None
        self.secret = secrets.token_hex(20)
        # Requests an hour. Enterprise Server has no limit, and no headers about it, by default.
        self.rate_limit = None if api_prefix else 5000

        manifest = yaml.safe_load(APP_MANIFEST.read_bytes())
        name = manifest["name"]
        self.app = App(4242, name, name, manifest["default_events"], manifest["default_permissions"])
        self.manifests: dict[str, Json] = {}
        self.organizations: set[str] = set()
        self.installations: dict[str, Installation] = {}
        # By lower-case full name, former names included.
        self.repositories: dict[str, RepoState] = {}
        self.repositories_by_id: dict[int, RepoState] = {}

        self.requests: list[RecordedRequest] = []
        self.downloads: list[RecordedRequest] = []
        # The (permission, level) pairs that installations' requests needed.
        self.permissions_used: set[tuple[str, str]] = set()

        self.clock = Clock()
        # Real ids have outgrown 32 bits.
        self._ids = itertools.count(5_000_000_001)

    @property
    def api_url(self) -> str:
        return self.origin + self.api_prefix

    def next_id(self) -> int:
        return next(self._ids)

    def app_named(self, slug: str) -> App:
        return self.app if slug == self.app.slug else App(id_of(slug), slug.title(), slug)

    def installation_covering(self, repo: RepoState) -> Installation | None:
        installation = self.installations.get(repo.owner)
        return installation if installation and repo.id in installation.repositories else None

    def fork(self, repo: RepoState, owner: str) -> RepoState:
        name = f"{owner}/{repo.name}"
        return self.repositories.get(name.lower()) or self.add(
            RepoState(self, name, private=repo.private, default_branch=repo.default_branch, parent=repo)
        )

    def add(self, repo: RepoState) -> RepoState:
        self.repositories[repo.full_name.lower()] = self.repositories_by_id[repo.id] = repo
        return repo

    def installation_of(self, owner: str) -> Installation:
        if owner not in self.installations:
            self.installations[owner] = Installation(self.next_id(), owner, dict(self.app.permissions))
        return self.installations[owner]


class RepoState:
    def __init__(
        self,
        github: Site,
        full_name: str,
        *,
        private: bool,
        default_branch: str,
        parent: RepoState | None = None,
    ) -> None:
        self.github = github
        self.id = github.next_id()
        self.owner, self.name = full_name.split("/")
        self.private = private
        self.default_branch = default_branch
        self.parent = parent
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
        # A tree with more files than this comes cut short.
        self.most_files_a_tree = 100_000
        self.has_issues = True
        # The checks that the default branch requires, by a ruleset and by classic protection.
        self.required_by_rules: list[str] = []
        self.required_by_protection: list[str] = []
        # The paths of the workflows that a ruleset requires whole.
        self.required_workflows: list[str] = []

        self.commits: dict[str, Commit] = {}
        self.pulls: dict[int, PullState] = {}
        self.pulls_by_head: dict[str, list[PullState]] = defaultdict(list)
        self.pulls_by_sha: dict[str, list[PullState]] = defaultdict(list)
        self.comments: dict[int, Comment] = {}
        self.issues: dict[int, Issue] = {}
        self.deleted_issues: set[int] = set()
        self.artifacts: dict[int, Artifact] = {}
        # Issues and pull requests share them.
        self.numbers = itertools.count(1)
        self.workflows: dict[str, Workflow] = {}
        self.runs: dict[int, RunState] = {}
        self.runs_by_sha: dict[str, list[RunState]] = defaultdict(list)
        self.runs_by_branch: dict[str, list[RunState]] = defaultdict(list)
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


@dataclass(eq=False, kw_only=True)
class PullState:
    repo: RepoState
    number: int
    title: str
    author: str
    head_repo: RepoState
    branch: str
    base: str
    draft: bool
    labels: list[str]
    body: str | None = None
    locked: bool = False
    closed_at: datetime | None = None
    merge_commit: Commit | None = None
    # The layers of its stack, lowest first. They share this list.
    stack: list[PullState] = field(default_factory=list, repr=False)
    # A real diff, as GitHub lists its files, in place of the one between the sandbox's commits.
    listed_files: list[dict[str, Any]] | None = None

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


@dataclass(eq=False)
class Issue:
    repo: RepoState = field(repr=False)
    number: int
    title: str
    body: str | None
    author: str
    labels: list[str]
    created_at: datetime
    updated_at: datetime
    closed_at: datetime | None = None
    state_reason: str | None = None
    edits: int = 0

    @property
    def state(self) -> str:
        return "closed" if self.closed_at else "open"

    @property
    def html_url(self) -> str:
        return f"{self.repo.html_url}/issues/{self.number}"


@dataclass(eq=False)
class Artifact:
    id: int
    run: RunState
    name: str
    content: bytes = field(repr=False)
    created_at: datetime
    expired: bool = False


@dataclass(eq=False)
class Comment:
    id: int
    pull: PullState = field(repr=False)
    user: str
    body: str
    created_at: datetime
    updated_at: datetime
    # The bodies that it had before, oldest first.
    edits: list[str] = field(default_factory=list)
    reacted: list[Reaction] = field(default_factory=list)

    @property
    def reactions(self) -> list[str]:
        return [reaction.content for reaction in self.reacted]


@dataclass(eq=False, kw_only=True)
class Job(CheckRun):
    """As on GitHub, a job is also a check run, with the same id."""

    run: RunState
    attempt: int
    created_at: datetime
    runner: str | None = None
    labels: list[str] = field(default_factory=lambda: ["ubuntu-latest"])
    needs: list[str] = field(default_factory=list)
    # It concludes "failure", and its run does not.
    continue_on_error: bool = False
    steps: list[Step] = field(default_factory=list)
    log: bytes | Path | None = field(default=None, repr=False)

    @property
    def html_url(self) -> str:
        return f"{self.run.html_url}/job/{self.id}"


class RunState:
    def __init__(
        self,
        repo: RepoState,
        workflow: str,
        event: str,
        branch: str,
        commit: Commit,
        head_repo: RepoState,
        ago: timedelta,
    ) -> None:
        self.github = repo.github
        self.repo = repo
        self.id = self.github.next_id()
        self.suite_id = self.github.next_id()
        self.number = len(repo.runs) + 1
        self.workflow = repo.workflow(workflow)
        self.event = event
        self.branch = branch
        self.commit = commit
        self.head_repo = head_repo
        # Everything that happens to the run is dated back by this much.
        self.ago = ago
        self.indexed = not repo.index_lags
        self.status = "queued"
        self.conclusion: str | None = None
        self.created_at = self.started_at = self.updated_at = self.github.clock.tick() - ago
        self.attempts: list[list[Job]] = [[]]
        self.unfinished: dict[str, Job] = {}

    def __repr__(self) -> str:
        return f"<Run {self.id} of {self.workflow.name}, attempt {self.attempt}>"

    @property
    def attempt(self) -> int:
        return len(self.attempts)

    @property
    def jobs(self) -> list[Job]:
        """The jobs of the newest attempt."""
        return self.attempts[-1]

    @property
    def html_url(self) -> str:
        return f"{self.repo.html_url}/actions/runs/{self.id}"

    def job(self, name: str) -> Job:
        return {job.name: job for job in self.jobs}[name]

    def failed_jobs(self) -> list[Job]:
        return [job for job in self.jobs if job.conclusion in ("failure", "timed_out", "cancelled")]

    def touch(self) -> datetime:
        self.updated_at = max(self.github.clock.tick() - self.ago, self.updated_at + timedelta(seconds=1))
        return self.updated_at
