"""The parts of GitHub's objects that whyred reads."""

import re
from datetime import datetime
from functools import cached_property
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, field_validator

from bot.logs.redact import redact

Id = Annotated[int, Field(ge=0, lt=2**63)]
# A matrix can put a secret in a job's name, and names are stored.
Name = Annotated[str, AfterValidator(redact)]

_MERGE_QUEUE = re.compile(r"(?:refs/heads/)?gh-readonly-queue/.+/pr-(\d{1,10})-[0-9a-f]+")
_PULL_REF = re.compile(r"refs/pull/(\d{1,10})/(?:head|merge)")
_JOB_URL = re.compile(r"/actions/runs/(\d{1,18})/jobs?/(\d{1,19})")
# GitHub runs these as workflows, but they test nothing.
_NOT_CI = re.compile("copilot|dependabot", re.IGNORECASE)


class Model(BaseModel):
    model_config = ConfigDict(frozen=True)


class Identified(Model):
    id: Id


class User(Model):
    login: str = "ghost"
    type: str = "User"

    @property
    def is_bot(self) -> bool:
        return self.type == "Bot" or self.login.endswith("[bot]")


class Repository(Model):
    id: Id
    full_name: str
    default_branch: str | None = None
    archived: bool = False
    private: bool | None = None
    html_url: str = ""
    parent: "Repository | None" = None  # of a fork, and not in lists

    @property
    def owner(self) -> str:
        return self.full_name.partition("/")[0]

    @property
    def is_private(self) -> bool:
        """Unless GitHub says that it is not."""
        return self.private is not False


class Branch(Model):
    label: str | None = None
    ref: str = ""
    sha: str = ""
    repo: Identified | None = None


class BaseBranch(Model):
    ref: str
    repo: Repository
    sha: str = ""  # the branch's tip when the pull request was last pushed to


class Label(Model):
    name: str


class Stack(Model):
    base: Branch


class Pull(Model):
    number: Id
    state: str
    head: Branch
    base: BaseBranch
    user: User | None = None
    draft: bool = False
    locked: bool = False
    labels: tuple[Label, ...] = ()
    title: str = ""
    body: str | None = None
    changed_files: int | None = None  # not in lists
    commits: int | None = None
    comments: int | None = None
    stack: Stack | None = None
    updated_at: datetime | None = None
    closed_at: datetime | None = None
    merged_at: datetime | None = None
    merge_commit_sha: str | None = None  # until it is merged, that of a trial merge

    @property
    def merged_as(self) -> str | None:
        return self.merge_commit_sha if self.merged_at else None

    @property
    def trunk(self) -> str:
        """The branch whose rules and workflows apply: its base, or that of GitHub's stack that it is in."""
        return (self.stack and self.stack.base.ref) or self.base.ref

    @property
    def author(self) -> str:
        return self.user.login if self.user else "ghost"

    @property
    def from_fork(self) -> bool:
        return self.head.repo is None or self.head.repo.id != self.base.repo.id


class LinkedPull(Model):
    """An entry of `pull_requests`, which may belong to another repository."""

    number: Id
    base: Branch


def numbers_in(repository_id: int, linked: tuple[LinkedPull | None, ...] | None) -> tuple[int, ...]:
    return tuple(p.number for p in linked or () if p and p.base.repo and p.base.repo.id == repository_id)


def queued_pull(branch: str | None) -> int | None:
    """The number of the pull request that a merge-queue branch tests."""
    found = _MERGE_QUEUE.fullmatch(branch or "")
    return int(found[1]) if found else None


class CalledWorkflow(Model):
    path: str


class Person(Model):
    name: Name = ""


class HeadCommit(Model):
    message: str = ""
    author: Person | None = None

    @field_validator("message")
    @classmethod
    def _only_its_subject(cls, message: str) -> str:
        return redact(message[:2000].partition("\n")[0])[:200].strip()


class Run(Model):
    id: Id
    workflow_id: Id
    event: str
    head_sha: str
    html_url: str
    created_at: datetime
    updated_at: datetime | None = None
    name: Name | None = None
    path: str | None = None
    check_suite_id: int | None = None
    referenced_workflows: tuple[CalledWorkflow, ...] | None = None
    status: str | None = None
    conclusion: str | None = None
    run_attempt: int = 1
    head_branch: str | None = None
    head_repository: Repository | None = None
    pull_requests: tuple[LinkedPull | None, ...] | None = None
    actor: User | None = None
    head_commit: HeadCommit | None = None

    @property
    def ended(self) -> bool:
        return self.status == "completed"

    @property
    def in_merge_queue(self) -> bool:
        """The queue's branch also fires `push`."""
        return self.event == "merge_group" or (self.event == "push" and bool(queued_pull(self.head_branch)))

    @property
    def is_for_a_change(self) -> bool:
        return self.event in ("pull_request", "pull_request_target", "push", "merge_group")

    @property
    def was_started_by_hand(self) -> bool:
        """GitHub leaves such a run out of a pull request's checks."""
        return self.event == "workflow_dispatch"

    @property
    def title(self) -> str:
        return self.name or self.path or "workflow"

    @property
    def workflow_paths(self) -> frozenset[str]:
        """Its own file and those that it calls, as in their repositories. Empty if its own is not known."""
        paths = (self.path, *(called.path for called in self.referenced_workflows or ())) if self.path else ()
        return frozenset(
            path[path.find(".github/") :].partition("@")[0] for path in paths if ".github/" in path
        )

    @property
    def is_ci(self) -> bool:
        return not (self.event == "dynamic" and _NOT_CI.search(f"{self.path} {self.name}"))

    @property
    def pull_in_ref(self) -> int | None:
        """Only GitHub's own workflows run on such a ref. Elsewhere it is a branch that someone named so."""
        found = _PULL_REF.fullmatch(self.head_branch or "")
        return int(found[1]) if found and self.event == "dynamic" else None

    @property
    def reusable_workflows(self) -> set[str]:
        return {called.path.partition("@")[0] for called in self.referenced_workflows or ()}

    @property
    def changed_at(self) -> float:
        return (self.updated_at or self.created_at).timestamp()

    @property
    def head_label(self) -> str:
        return f"{self.head_repository.owner if self.head_repository else ''}:{self.head_branch}"

    def is_from(self, repository_id: int) -> bool:
        return self.head_repository is not None and self.head_repository.id == repository_id


class Step(Model):
    name: str
    number: int | None = None
    conclusion: str | None = None


class Job(Model):
    id: Id
    run_id: Id
    name: Name
    head_sha: str
    status: str
    conclusion: str | None = None
    run_attempt: int = 1
    head_branch: str | None = None
    created_at: datetime | None = None
    started_at: datetime | None = None
    completed_at: datetime | None = None
    html_url: str | None = None
    check_run_url: str | None = None
    labels: tuple[str, ...] = ()
    runner_name: str | None = None
    steps: tuple[Step, ...] | None = None

    @cached_property
    def passed_steps(self) -> set[str]:
        return {step.name for step in self.steps or () if step.conclusion == "success"}

    @cached_property
    def failed_steps(self) -> set[str]:
        return {step.name for step in self.steps or () if step.conclusion == "failure"}


class App(Model):
    id: Id
    slug: str = ""
    name: str = ""
    html_url: str = ""
    client_id: str | None = None  # an older Enterprise Server leaves it out
    events: tuple[str, ...] = ()
    permissions: dict[str, str] = Field(default_factory=dict)

    @property
    def is_actions(self) -> bool:
        return self.slug == "github-actions"


class CheckOutput(Model):
    title: str | None = None
    summary: str | None = None
    text: str | None = None
    annotations_count: int = 0

    @property
    def whole_text(self) -> str:
        return "\n".join(filter(None, [self.title, self.summary, self.text]))


class CheckSuite(Model):
    id: int | None = None
    app: App | None = None
    latest_check_runs_count: int | None = None
    head_branch: str | None = None


class CheckRun(Model):
    id: Id
    name: Name
    head_sha: str
    status: str
    conclusion: str | None = None
    started_at: datetime | None = None
    completed_at: datetime | None = None
    html_url: str | None = None
    details_url: str | None = None
    app: App | None = None
    output: CheckOutput = CheckOutput()
    check_suite: CheckSuite | None = None
    pull_requests: tuple[LinkedPull | None, ...] | None = None

    @field_validator("conclusion")
    @classmethod
    def _asking_for_action_is_failing(cls, conclusion: str | None) -> str | None:
        """As with a missing sign-off, the author must act."""
        return "failure" if conclusion == "action_required" else conclusion

    @property
    def branch(self) -> str | None:
        return self.check_suite.head_branch if self.check_suite else None

    @property
    def is_by_actions(self) -> bool:
        return self.app is not None and self.app.is_actions

    @property
    def run_of_job(self) -> int | None:
        """The run that it is a job of. A test reporter's check is by Actions too, but is no job."""
        links = _JOB_URL.findall(f"{self.html_url} {self.details_url}") if self.is_by_actions else []
        return next((int(run) for run, job in links if int(job) == self.id), None)

    def is_third_party(self, own_app_id: int | None) -> bool:
        """With no App of its own, whyred knows the App's checks by their names."""
        is_named_like_ours = self.name in ("whyred", "whyred configuration") and not self.is_by_actions
        is_ours = self.app is not None and (self.app.id == own_app_id if own_app_id else is_named_like_ours)
        return self.run_of_job is None and not is_ours


class StatusCheck(CheckRun):
    """A commit status, in the shape of a check run."""


class Status(Model):
    id: Id
    context: Name
    state: str
    description: str | None = None
    target_url: str | None = None
    updated_at: datetime | None = None

    def as_check(self, sha: str) -> StatusCheck:
        ended = self.state != "pending"
        return StatusCheck(
            id=self.id,
            name=self.context,
            head_sha=sha,
            status="completed" if ended else "in_progress",
            conclusion=("success" if self.state == "success" else "failure") if ended else None,
            completed_at=self.updated_at,
            html_url=self.target_url and redact(self.target_url),
            output=CheckOutput(summary=self.description),
        )


class CheckAnnotation(Model):
    annotation_level: str | None = None
    message: str | None = None
    title: str | None = None
    path: str | None = None
    start_line: int | None = None


class Comment(Model):
    id: Id
    body: str | None = None
    user: User | None = None
    created_at: datetime | None = None
    updated_at: datetime | None = None


class ChangedFile(Model):
    filename: str
    status: str
    patch: str | None = None
    previous_filename: str | None = None
    sha: str | None = None

    @property
    def is_empty(self) -> bool:
        """Git gives every empty file the same id."""
        return (self.sha or "").startswith("e69de29bb2d1")


class Issue(Model):
    number: Id
    state: str = "open"
    state_reason: str | None = None
    html_url: str = ""
    body: str | None = None
    user: User | None = None
    created_at: datetime | None = None
    closed_at: datetime | None = None
    pull_request: dict[str, object] | None = None


class ArtifactRun(Model):
    id: Id
    head_repository_id: int | None = None
    head_branch: str | None = None


class Artifact(Model):
    id: Id
    name: str
    size_in_bytes: int = 0
    expired: bool = False
    created_at: datetime | None = None
    workflow_run: ArtifactRun | None = None

    def is_from_branch(self, repository_id: int, branch: str) -> bool:
        run = self.workflow_run
        return run is not None and (run.head_repository_id, run.head_branch) == (repository_id, branch)


class Signature(Model):
    date: datetime | None = None


class CommitDetail(Model):
    committer: Signature | None = None


class Commit(Model):
    sha: str
    commit: CommitDetail
    author: User | None = None


class Comparison(Model):
    behind_by: int = 0
    merge_base_commit: Commit | None = None
    commits: tuple[Commit, ...] = ()
    files: tuple[ChangedFile, ...] = ()


class Delivery(Model):
    id: int
    guid: str
    event: str
    delivered_at: datetime
    status_code: int
    status: str = ""
    action: str | None = None
