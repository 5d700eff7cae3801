"""All that whyred reads of a repository."""

import base64
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import BinaryIO
from urllib.parse import quote

from bot.github.client import PAGE_SIZE, Client, with_query
from bot.github.download import download_log
from bot.github.errors import NotFound, Refused, Unavailable
from bot.github.models import (
    Artifact,
    ChangedFile,
    CheckAnnotation,
    CheckRun,
    CheckSuite,
    Comment,
    Commit,
    Comparison,
    Issue,
    Job,
    Pull,
    Repository,
    Run,
    Status,
    StatusCheck,
)

MAX_ANNOTATIONS = 500
MAX_COMPARED = 300  # GitHub lists no more files in a comparison
SMALL_PAGE = 30


@dataclass(frozen=True, slots=True)
class Required:
    """What a branch requires before a merge."""

    checks: frozenset[str] = frozenset()
    workflows: frozenset[str] = frozenset()  # their paths; every job of one counts

    def __len__(self) -> int:
        return len(self.checks) + len(self.workflows)


class RepositoryApi:
    def __init__(self, client: Client, full_name: str) -> None:
        self.client = client
        self.full_name = full_name

    @property
    def root(self) -> str:
        return f"/repos/{quote(self.full_name)}"

    async def describe(self) -> Repository:
        return await self.client.one(Repository, self.root)

    async def pull(self, number: int) -> Pull:
        pull = await self.client.one(Pull, f"{self.root}/pulls/{number}")
        # After a rename GitHub redirects, which costs a call each time and would turn a POST into a GET.
        self.full_name = pull.base.repo.full_name
        return pull

    async def open_pulls_from(self, owner: str, branch: str) -> list[Pull]:
        return await self.client.all(Pull, f"{self.root}/pulls", state="open", head=f"{owner}:{branch}")

    def recent_open_pulls(self, limit: int) -> AsyncIterator[Pull]:
        path = f"{self.root}/pulls"
        return self.client.each(Pull, path, limit=limit, state="open", sort="updated", direction="desc")

    def recent_pulls(self) -> AsyncIterator[Pull]:
        return self.client.each(Pull, f"{self.root}/pulls", state="all", sort="updated", direction="desc")

    def changed_files(self, number: int) -> AsyncIterator[ChangedFile]:
        return self.client.each(ChangedFile, f"{self.root}/pulls/{number}/files")

    async def run(self, run_id: int) -> Run:
        return await self.client.one(Run, f"{self.root}/actions/runs/{run_id}")

    async def runs_of_commit(self, sha: str) -> list[Run]:
        return await self.client.all(Run, f"{self.root}/actions/runs", "workflow_runs", head_sha=sha)

    async def runs_on_branch(
        self, workflow_id: int | None, branch: str, until: datetime | None, limit: int
    ) -> list[Run]:
        path = self._runs_path(workflow_id)
        created = {"created": f"<={_timestamp(until)}"} if until else {}
        return await self.client.all(Run, path, "workflow_runs", limit=limit, branch=branch, **created)

    async def latest_runs(self, workflow_id: int | None, limit: int) -> list[Run]:
        """Of all branches. Unlike a filtered list, this one is up to date."""
        return await self.client.all(Run, self._runs_path(workflow_id), "workflow_runs", limit=limit)

    def _runs_path(self, workflow_id: int | None) -> str:
        return f"{self.root}/actions/{f'workflows/{workflow_id}/' if workflow_id else ''}runs"

    async def runs_created(self, since: datetime, until: datetime) -> list[Run]:
        """The newest page of them."""
        period = f"{_timestamp(since)}..{_timestamp(until)}"
        path = f"{self.root}/actions/runs"
        return await self.client.all(Run, path, "workflow_runs", limit=PAGE_SIZE, created=period)

    async def artifacts(self, run_id: int) -> list[Artifact]:
        return await self.client.all(Artifact, f"{self.root}/actions/runs/{run_id}/artifacts", "artifacts")

    async def artifacts_named(self, name: str) -> list[Artifact]:
        """The first page, from all runs."""
        path = f"{self.root}/actions/artifacts"
        return await self.client.all(Artifact, path, "artifacts", limit=PAGE_SIZE, name=name)

    async def download_artifact(self, artifact_id: int, target: BinaryIO, max_bytes: int) -> bool:
        return await download_log(
            self.client, f"{self.root}/actions/artifacts/{artifact_id}/zip", target, max_bytes
        )

    async def job(self, job_id: int) -> Job:
        return await self.client.one(Job, f"{self.root}/actions/jobs/{job_id}")

    async def jobs_of_all_attempts(self, run_id: int) -> list[Job]:
        path = f"{self.root}/actions/runs/{run_id}/jobs"
        try:
            return await self.client.all(Job, path, "jobs", filter="all")
        except Unavailable:  # a large run's full pages can fail every time
            return await self.client.all(Job, path, "jobs", filter="all", per_page=SMALL_PAGE)

    async def download_log(self, job_id: int, target: BinaryIO, max_bytes: int) -> bool:
        return await download_log(self.client, f"{self.root}/actions/jobs/{job_id}/logs", target, max_bytes)

    async def check_run(self, check_run_id: int) -> CheckRun:
        return await self.client.one(CheckRun, f"{self.root}/check-runs/{check_run_id}")

    async def check_runs(self, sha: str, **only: str | int) -> list[CheckRun]:
        path, query = f"{self.root}/commits/{sha}/check-runs", {"filter": "all", **only}
        return await self.client.all(CheckRun, path, "check_runs", limit=None, **query)

    async def check_suites(self, sha: str) -> list[CheckSuite]:
        return await self.client.all(CheckSuite, f"{self.root}/commits/{sha}/check-suites", "check_suites")

    async def statuses(self, sha: str) -> list[StatusCheck]:
        found = await self.client.all(Status, f"{self.root}/commits/{sha}/status", "statuses")
        return [status.as_check(sha) for status in found]

    async def annotations(self, check_run_id: int) -> list[CheckAnnotation]:
        path = f"{self.root}/check-runs/{check_run_id}/annotations"
        return await self.client.all(CheckAnnotation, path, limit=MAX_ANNOTATIONS)

    async def commits(self, start: str, until: datetime | None, limit: int) -> list[Commit]:
        before = {"until": _timestamp(until)} if until else {}
        return await self.client.all(Commit, f"{self.root}/commits", None, limit=limit, sha=start, **before)

    async def merge_base(self, base: str, head: str) -> Commit:
        compared = await self.client.getitem(f"{self.root}/compare/{quote(base)}...{head}?per_page=1")
        return Commit.model_validate(compared["merge_base_commit"])

    async def compare(self, base: str, head: str) -> Comparison:
        """GitHub lists at most 250 commits and 300 files."""
        return await self.client.one(Comparison, f"{self.root}/compare/{quote(base)}...{head}")

    async def file(self, path: str, ref: str | None = None) -> bytes | None:
        try:
            found = await self.client.getitem(
                with_query(f"{self.root}/contents/{quote(path)}", {"ref": ref} if ref else {})
            )
        except NotFound:
            return None
        if not isinstance(found, dict) or "content" not in found:  # a directory or a submodule
            return None
        if found.get("encoding") != "base64":
            raise Refused(413, "the file is larger than 1 MB")
        return base64.b64decode(found["content"])

    async def paths(self, sha: str) -> tuple[list[str], bool]:
        """A commit's files, and whether that is all of them."""
        tree = await self.client.getitem(f"{self.root}/git/trees/{sha}?recursive=1")
        return [entry["path"] for entry in tree["tree"] if entry["type"] == "blob"], not tree.get("truncated")

    async def commits_between(self, older: str, newer: str, limit: int) -> tuple[list[str], int]:
        """The first of them, and their number."""
        compared = await self.client.getitem(f"{self.root}/compare/{older}...{newer}?per_page={limit}")
        return [commit["sha"] for commit in compared["commits"]][:limit], compared["total_commits"]

    async def pulls_of_commit(self, sha: str) -> list[Pull]:
        return await self.client.all(Pull, f"{self.root}/commits/{sha}/pulls")

    async def required_checks(self, branch: str) -> Required:
        """By rulesets and by classic protection, either of which may be out of our sight."""
        names: set[str] = set()
        workflows: set[str] = set()
        with suppress(Refused):
            async for rule in self.client.getiter(f"{self.root}/rules/branches/{quote(branch)}"):
                parameters = rule.get("parameters") or {}
                names |= {check["context"] for check in parameters.get("required_status_checks", ())}
                workflows |= {workflow["path"] for workflow in parameters.get("workflows", ())}
        with suppress(Refused):
            found = await self.client.getitem(f"{self.root}/branches/{quote(branch)}")
            classic = (found.get("protection") or {}).get("required_status_checks") or {}
            names |= set(classic.get("contexts", ())) if classic.get("enforcement_level") != "off" else set()
        return Required(frozenset(names), frozenset(workflows))

    async def issue(self, number: int) -> Issue:
        return await self.client.one(Issue, f"{self.root}/issues/{number}")

    def issues_changed_since(self, moment: datetime) -> AsyncIterator[Issue]:
        return self.client.each(Issue, f"{self.root}/issues", state="all", since=_timestamp(moment))

    async def can_write(self, login: str) -> bool:
        try:
            found = await self.client.getitem(f"{self.root}/collaborators/{quote(login)}/permission")
        except NotFound:
            return False
        return found["permission"] in ("admin", "write")

    async def comments(self, number: int) -> list[Comment]:
        return await self.client.all(Comment, f"{self.root}/issues/{number}/comments")


async def repositories_of(client: Client, owner: str) -> list[Repository]:
    """An organisation's that the token can see, or a person's public ones."""
    try:
        return await client.all(Repository, f"/orgs/{quote(owner)}/repos")
    except NotFound:
        return await client.all(Repository, f"/users/{quote(owner)}/repos")


def _timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
