"""Workflow runs, jobs, logs and re-runs."""

from collections.abc import Iterable
from datetime import UTC, datetime, timedelta

from aiohttp import web

from bot.sandbox import changes
from bot.sandbox.errors import ApiError, found
from bot.sandbox.records import Job, RunState
from bot.sandbox.routes.call import Call, Routes, parse_time
from bot.sandbox.shapes import actions
from bot.sandbox.state import Workflow

routes = Routes()

_MAX_RERUNS = 50
_RERUN_WINDOW = timedelta(days=30)


def _run(call: Call) -> RunState:
    return found(call.repo.runs.get(call.number()))


def _job(call: Call) -> Job:
    check = call.repo.checks.get(call.number())
    return found(check if isinstance(check, Job) else None)


def _workflow(call: Call) -> Workflow:
    for workflow in call.repo.workflows.values():
        if call.part("id") in (str(workflow.id), workflow.path.rpartition("/")[2]):
            return workflow
    raise ApiError(404, "Not Found")


@routes("GET", "/actions/workflows", "actions")
def list_workflows(call: Call) -> web.Response:
    return call.page(
        list(call.repo.workflows.values()), lambda each: actions.workflow(call.repo, each), "workflows"
    )


@routes("GET", "/actions/workflows/{id}", "actions")
def get_workflow(call: Call) -> web.Response:
    return web.json_response(actions.workflow(call.repo, _workflow(call)))


@routes("GET", "/actions/workflows/{id}/runs", "actions")
def list_workflow_runs(call: Call) -> web.Response:
    workflow = _workflow(call)
    return call.page(
        [run for run in _matching_runs(call) if run.workflow is workflow], actions.run, "workflow_runs"
    )


@routes("GET", "/actions/runs", "actions")
def list_runs(call: Call) -> web.Response:
    return call.page(_matching_runs(call), actions.run, "workflow_runs")


@routes("GET", "/actions/runs/{id}", "actions")
def get_run(call: Call) -> web.Response:
    return web.json_response(actions.run(_run(call)))


@routes("GET", "/actions/runs/{id}/artifacts", "actions")
def list_artifacts(call: Call) -> web.Response:
    run = _run(call)
    return call.page(
        [each for each in call.repo.artifacts.values() if each.run is run], actions.artifact, "artifacts"
    )


@routes("GET", "/actions/artifacts", "actions")
def list_all_artifacts(call: Call) -> web.Response:
    named = [each for each in call.repo.artifacts.values() if call.query.get("name", each.name) == each.name]
    return call.page(named[::-1], actions.artifact, "artifacts")


@routes("GET", "/actions/artifacts/{id}/zip", "actions")
def get_artifact(call: Call) -> web.Response:
    call.require_login()
    artifact = found(call.repo.artifacts.get(call.number()))
    if artifact.expired:
        raise ApiError(410, "Artifact has expired")
    return web.Response(
        status=302, headers={"Location": call.github.blobs.link(artifact.id, artifact.content)}
    )


@routes("GET", "/actions/runs/{id}/jobs", "actions")
def list_jobs(call: Call) -> web.Response:
    run = _run(call)
    jobs = (
        [job for attempt in run.attempts for job in attempt]
        if call.query.get("filter") == "all"
        else run.jobs
    )
    if min(len(jobs), call.page_size()) > call.repo.most_jobs_a_page:
        raise ApiError(502, "Server Error")
    return call.page(jobs, actions.job, "jobs")


@routes("GET", "/actions/runs/{id}/attempts/{attempt}/jobs", "actions")
def list_attempt_jobs(call: Call) -> web.Response:
    attempts = dict(enumerate(_run(call).attempts, 1))
    return call.page(found(attempts.get(call.number("attempt"))), actions.job, "jobs")


@routes("GET", "/actions/jobs/{id}", "actions")
def get_job(call: Call) -> web.Response:
    return web.json_response(actions.job(_job(call)))


@routes("GET", "/actions/jobs/{id}/logs", "actions")
def get_log(call: Call) -> web.Response:
    # Even a public repository's logs need a token.
    if not call.caller.login:
        raise ApiError(403, "Must have admin rights to Repository.")
    job = _job(call)
    return web.Response(status=302, headers={"Location": call.github.blobs.link(job.id, job.log)})


@routes("POST", "/actions/jobs/{id}/rerun", "actions")
def rerun_job(call: Call) -> web.Response:
    job = _job(call)
    if job.run.status != "completed":
        raise ApiError(403, "The workflow run containing this job is already running")
    if job.attempt != job.run.attempt:
        raise ApiError(403, "Only jobs from the current attempt can be re-run")
    return _rerun(call, job.run, [job])


@routes("POST", "/actions/runs/{id}/rerun-failed-jobs", "actions")
def rerun_failed_jobs(call: Call) -> web.Response:
    run = _run(call)
    if run.status != "completed":
        raise ApiError(403, "This workflow is already running")
    return _rerun(call, run, run.failed_jobs())


def _rerun(call: Call, run: RunState, jobs: list[Job]) -> web.Response:
    if datetime.now(UTC) - run.created_at > _RERUN_WINDOW:
        raise ApiError(403, "Unable to retry this workflow run because it was created over a month ago")
    if not jobs or run.attempt > _MAX_RERUNS:
        raise ApiError(403, "This workflow run cannot be retried")
    call.github.webhooks.send_later(*changes.new_attempt(run, jobs))
    return web.json_response({}, status=201)


def _matching_runs(call: Call) -> list[RunState]:
    repo, query = call.repo, call.query
    runs: Iterable[RunState] = repo.runs.values()
    if "head_sha" in query:
        runs = repo.runs_by_sha.get(query["head_sha"], [])
    elif "branch" in query:
        runs = repo.runs_by_branch.get(query["branch"], [])
    start, end = _period(query.get("created", "*..*"))
    lags = repo.index_lags and not query.keys() <= {"page", "per_page"}
    matching = (
        run
        for run in runs
        if (run.indexed or not lags)
        and query.get("branch") in (None, run.branch)
        and query.get("event") in (None, run.event)
        and query.get("status", run.status) in (run.status, run.conclusion)
        and start <= run.created_at < end
    )
    return sorted(matching, key=lambda run: (run.created_at, run.id), reverse=True)[:1000]


def _period(text: str) -> tuple[datetime, datetime]:
    """The start, and the end that is left out, of `<=T`, `<T`, `>=T`, `>T`, `T..T` or `T`."""
    always = datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC)
    if text == "*":
        return always
    if ".." in text:
        first, _, last = text.partition("..")
        return _period(first)[0], _period(last)[1]
    moment = text.lstrip("<=>")
    start = parse_time(moment, "created")
    end = start + (timedelta(seconds=1) if "T" in moment else timedelta(days=1))
    periods = {
        "<": (always[0], start),
        "<=": (always[0], end),
        ">": (end, always[1]),
        ">=": (start, always[1]),
    }
    return periods.get(text.removesuffix(moment), (start, end))
