"""Workflows, runs, jobs and check runs."""

from urllib.parse import quote

from bot.sandbox.records import Artifact, Job, PullState, RepoState, RunState
from bot.sandbox.shapes import accounts, code
from bot.sandbox.shapes.accounts import LONG_AGO, identity, links, timestamp, user
from bot.sandbox.state import Annotation, CheckRun, Json, Workflow, id_of


def _side(repo: RepoState, branch: str, sha: str) -> Json:
    return {"ref": branch, "sha": sha, "repo": {"id": repo.id, "url": repo.url, "name": repo.name}}


def _linked_pulls(candidates: list[PullState]) -> list[Json]:
    """GitHub links only open pull requests, never a fork's, and shows their present head."""
    return [
        {
            "id": pull.id,
            "number": pull.number,
            "url": f"{pull.repo.url}/pulls/{pull.number}",
            "head": _side(pull.repo, pull.branch, pull.head.sha),
            "base": _side(pull.repo, pull.base, pull.base_commit.sha),
        }
        for pull in candidates
        if pull.state == "open" and pull.head_repo is pull.repo
    ]


def _foreign_pull(run: RunState) -> Json:
    other = run.github.fork(run.repo, "stranger")
    return {
        "id": other.id,
        "number": 1,
        "url": f"{other.url}/pulls/1",
        "head": _side(run.repo, run.branch, run.commit.sha),
        "base": _side(other, other.default_branch, other.head.sha),
    }


def workflow(repo: RepoState, workflow: Workflow) -> Json:
    return {
        **identity("Workflow", workflow.id),
        "name": workflow.name,
        "path": workflow.path,
        "state": "active",
        "url": f"{repo.url}/actions/workflows/{workflow.id}",
        "html_url": f"{repo.html_url}/blob/{repo.default_branch}/{quote(workflow.path)}",
        "badge_url": f"{repo.html_url}/workflows/{quote(workflow.name)}/badge.svg",
        **LONG_AGO,
    }


def run(run: RunState) -> Json:
    repo = run.repo
    url = f"{repo.url}/actions/runs/{run.id}"
    pulls = _linked_pulls(repo.pulls_by_head.get(f"{run.head_repo.owner}:{run.branch}", []))
    return {
        **identity("WorkflowRun", run.id),
        "name": run.workflow.name,
        "display_title": run.commit.message,
        "path": run.workflow.path,
        "workflow_id": run.workflow.id,
        "referenced_workflows": [
            {"path": f"{repo.full_name}/{path}@{run.commit.sha}", "sha": run.commit.sha}
            for path in run.workflow.calls
        ],
        "run_number": run.number,
        "run_attempt": run.attempt,
        "event": run.event,
        "status": run.status,
        "conclusion": run.conclusion,
        "head_branch": run.branch,
        "head_sha": run.commit.sha,
        "head_commit": code.simple_commit(run.commit),
        "pull_requests": [_foreign_pull(run), *pulls] if repo.lists_foreign_pulls else pulls,
        "repository": accounts.minimal_repository(repo),
        "head_repository": accounts.minimal_repository(run.head_repo),
        "actor": user(run.github, run.commit.author),
        "triggering_actor": user(run.github, run.commit.author),
        "check_suite_id": run.suite_id,
        "check_suite_node_id": f"CheckSuite_{run.suite_id}",
        "created_at": timestamp(run.created_at),
        "run_started_at": timestamp(run.started_at),
        "updated_at": timestamp(run.updated_at),
        "url": url,
        "html_url": run.html_url,
        "check_suite_url": f"{repo.url}/check-suites/{run.suite_id}",
        "workflow_url": f"{repo.url}/actions/workflows/{run.workflow.id}",
        "previous_attempt_url": f"{url}/attempts/{run.attempt - 1}" if run.attempt > 1 else None,
        **links(url, "artifacts cancel jobs logs rerun"),
    }


def job(job: Job) -> Json:
    repo = job.run.repo
    times = {"started_at": timestamp(job.started_at), "completed_at": timestamp(job.completed_at)}
    return {
        **identity("CheckRun", job.id),
        "name": job.name,
        "run_id": job.run.id,
        "run_attempt": job.attempt,
        "workflow_name": job.run.workflow.name,
        "head_branch": job.run.branch,
        "head_sha": job.head_sha,
        "status": job.status,
        "conclusion": job.conclusion,
        "created_at": timestamp(job.created_at),
        **times,
        "steps": [
            {
                "name": step.name,
                "number": number,
                "status": "completed",
                "conclusion": step.conclusion,
                **times,
            }
            # Number 1 is the runner's own set-up.
            for number, step in enumerate(job.steps, 2)
        ],
        "labels": job.labels,
        "runner_id": id_of(job.runner) if job.runner else None,
        "runner_name": job.runner,
        "runner_group_id": 1 if job.runner else None,
        "runner_group_name": "Default" if job.runner else None,
        "url": f"{repo.url}/actions/jobs/{job.id}",
        "html_url": job.html_url,
        "run_url": f"{repo.url}/actions/runs/{job.run.id}",
        "check_run_url": f"{repo.url}/check-runs/{job.id}",
    }


def check_run(repo: RepoState, check: CheckRun, *, with_suite: bool = False) -> Json:
    url = f"{repo.url}/check-runs/{check.id}"
    pulls = _linked_pulls(repo.pulls_by_sha.get(check.head_sha, []))
    suite: Json = {"id": check.suite_id}
    if with_suite:
        suite |= {
            "head_sha": check.head_sha,
            "head_branch": _branch_of(repo, check.head_sha),
            "pull_requests": pulls,
        }
    return {
        **identity("CheckRun", check.id),
        "name": check.name,
        "head_sha": check.head_sha,
        "status": check.status,
        "conclusion": check.conclusion,
        "started_at": timestamp(check.started_at),
        "completed_at": timestamp(check.completed_at),
        "external_id": check.external_id,
        "app": accounts.app(repo.github, check.app),
        "check_suite": suite,
        "pull_requests": pulls,
        "output": {
            "title": check.title,
            "summary": check.summary,
            "text": check.text,
            "annotations_count": len(check.annotations),
            "annotations_url": f"{url}/annotations",
        },
        "url": url,
        "html_url": f"{repo.html_url}/runs/{check.id}",
        "details_url": check.details_url or "https://example.com",
    }


def check_suite(repo: RepoState, checks: list[CheckRun]) -> Json:
    first, last = checks[0], checks[-1]
    url = f"{repo.url}/check-suites/{first.suite_id}"
    return {
        **identity("CheckSuite", first.suite_id),
        "head_branch": _branch_of(repo, first.head_sha),
        "head_sha": first.head_sha,
        "head_commit": code.simple_commit(repo.commits[first.head_sha]),
        "before": None,
        "after": first.head_sha,
        "status": last.status,
        "conclusion": last.conclusion,
        "created_at": timestamp(first.started_at),
        "updated_at": timestamp(last.completed_at or last.started_at),
        "app": accounts.app(repo.github, first.app),
        "repository": accounts.minimal_repository(repo),
        "pull_requests": _linked_pulls(repo.pulls_by_sha.get(first.head_sha, [])),
        "latest_check_runs_count": len({check.name for check in checks}),
        "url": url,
        "check_runs_url": f"{url}/check-runs",
    }


def _branch_of(repo: RepoState, sha: str) -> str | None:
    """The branch that a commit was pushed to, unless that is in a fork."""
    for pull in repo.pulls_by_sha.get(sha, []):
        if pull.merge_commit and pull.merge_commit.sha == sha:
            return pull.base
        return pull.branch if pull.head_repo is repo else None
    runs = repo.runs_by_sha.get(sha)
    if runs:
        return runs[0].branch
    return next((name for name, tip in repo.branches.items() if tip.sha == sha), repo.default_branch)


def annotation(repo: RepoState, check: CheckRun, annotation: Annotation) -> Json:
    return {
        "annotation_level": annotation.level,
        "message": annotation.message,
        "title": annotation.title,
        "path": annotation.path,
        "start_line": annotation.line,
        "end_line": annotation.line,
        "start_column": None,
        "end_column": None,
        "raw_details": "",
        "blob_href": f"{repo.html_url}/blob/{check.head_sha}/{quote(annotation.path)}",
    }


def artifact(artifact: Artifact) -> Json:
    url = f"{artifact.run.repo.url}/actions/artifacts/{artifact.id}"
    return {
        **identity("Artifact", artifact.id),
        "name": artifact.name,
        "size_in_bytes": len(artifact.content),
        "url": url,
        "archive_download_url": f"{url}/zip",
        "expired": artifact.expired,
        "created_at": timestamp(artifact.created_at),
        "updated_at": timestamp(artifact.created_at),
        "expires_at": None,
        "workflow_run": {
            "id": artifact.run.id,
            "repository_id": artifact.run.repo.id,
            "head_repository_id": artifact.run.head_repo.id,
            "head_branch": artifact.run.branch,
            "head_sha": artifact.run.commit.sha,
        },
    }
