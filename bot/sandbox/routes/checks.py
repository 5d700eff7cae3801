"""Check runs, their annotations, and commit statuses."""

from aiohttp import web

from bot.sandbox import events
from bot.sandbox.errors import ApiError, found, invalid
from bot.sandbox.routes.call import Call, Routes
from bot.sandbox.shapes import accounts, actions, code
from bot.sandbox.state import Annotation, CheckRun, Json

routes = Routes()

_MAX_ANNOTATIONS = 50
_MAX_OUTPUT = 65_535
_ANNOTATION_FIELDS = ("path", "start_line", "end_line", "annotation_level", "message")


def _check(call: Call) -> CheckRun:
    return found(call.repo.checks.get(call.number()))


def _checks_of_commit(call: Call) -> list[CheckRun]:
    commit = call.repo.resolve(call.part("ref"))
    if not commit:
        raise ApiError(422, f"No commit found for SHA: {call.part('ref')}")
    return call.repo.checks_by_sha.get(commit.sha, [])


@routes("GET", "/commits/{ref:.+}/check-runs", "checks")
def list_checks(call: Call) -> web.Response:
    checks = _checks_of_commit(call)
    if call.query.get("filter") != "all":
        checks = list({(check.suite_id, check.name): check for check in checks}.values())
    chosen = [
        check
        for check in checks
        if call.query.get("check_name") in (None, check.name)
        and call.query.get("status") in (None, check.status)
        and call.query.get("app_id") in (None, str(check.app.id))
    ]
    chosen.sort(key=lambda check: check.id, reverse=True)
    return call.page(chosen, lambda check: actions.check_run(call.repo, check), "check_runs")


@routes("GET", "/commits/{ref:.+}/check-suites", "checks")
def list_suites(call: Call) -> web.Response:
    suites: dict[int, list[CheckRun]] = {}
    for check in _checks_of_commit(call):
        suites.setdefault(check.suite_id, []).append(check)
    return call.page(
        list(suites.values()), lambda checks: actions.check_suite(call.repo, checks), "check_suites"
    )


@routes("GET", "/commits/{ref:.+}/status", "statuses")
def combine_statuses(call: Call) -> web.Response:
    repo = call.repo
    sha = found(repo.resolve(call.part("ref"))).sha
    newest = list({status.context: status for status in repo.statuses_by_sha.get(sha, [])}.values())
    states = {status.state for status in newest}
    return call.page(
        newest,
        lambda status: code.status(repo, sha, status),
        "statuses",
        state="failure"
        if states & {"failure", "error"}
        else "success"
        if states == {"success"}
        else "pending",
        sha=sha,
        repository=accounts.minimal_repository(repo),
        url=f"{repo.url}/commits/{sha}/status",
        commit_url=f"{repo.url}/commits/{sha}",
    )


@routes("GET", "/check-runs/{id}", "checks")
def get_check(call: Call) -> web.Response:
    return web.json_response(actions.check_run(call.repo, _check(call)))


@routes("GET", "/check-runs/{id}/annotations", "checks")
def list_annotations(call: Call) -> web.Response:
    check = _check(call)
    return call.page(check.annotations, lambda annotation: actions.annotation(call.repo, check, annotation))


@routes("POST", "/check-runs", "checks")
def create_check(call: Call) -> web.Response:
    body, repo = call.body, call.repo
    _require(body, ("name", "head_sha"))
    _validate(body)
    if body["head_sha"] not in repo.commits:
        raise ApiError(422, f"No commit found for SHA: {body['head_sha']}")
    check = repo.new_check(body["name"], body["head_sha"], call.caller.login.removesuffix("[bot]"))
    call.github.webhooks.send_later(events.about_check(repo, "created", check))
    _update(call, check)
    return web.json_response(actions.check_run(repo, check), status=201)


@routes("PATCH", "/check-runs/{id}", "checks")
def update_check(call: Call) -> web.Response:
    check = _check(call)
    if check.app.login != call.caller.login:
        raise ApiError(
            403, "Invalid app_id - check run can only be modified by the GitHub App that created it."
        )
    _validate(call.body)
    _update(call, check)
    return web.json_response(actions.check_run(call.repo, check))


def _require(body: Json, fields: tuple[str, ...]) -> None:
    for field in fields:
        if field not in body:
            raise ApiError(422, f'Invalid request.\n\n"{field}" wasn\'t supplied.')


def _validate(body: Json) -> None:
    if body.get("status") == "completed":
        _require(body, ("conclusion",))
    if (output := body.get("output")) is None:
        return
    _require(output, ("title", "summary"))
    for field in ("summary", "text"):
        if len(output.get(field) or "") > _MAX_OUTPUT:
            raise invalid("CheckRun", field, f"Only {_MAX_OUTPUT} characters are allowed")
    if len(output.get("annotations", [])) > _MAX_ANNOTATIONS:
        raise invalid("CheckRun", "annotations", f"No more than {_MAX_ANNOTATIONS} items are allowed")
    for annotation in output.get("annotations", []):
        _require(annotation, _ANNOTATION_FIELDS)


def _update(call: Call, check: CheckRun) -> None:
    body, output = call.body, call.body.get("output") or {}
    for field in body.keys() & {"name", "status", "conclusion", "details_url", "external_id"}:
        setattr(check, field, body[field])
    for field in output.keys() & {"title", "summary", "text"}:
        setattr(check, field, output[field])
    # Annotations add up; they are never replaced.
    check.annotations += [
        Annotation(
            each["message"], each["annotation_level"], each["path"], each["start_line"], each.get("title", "")
        )
        for each in output.get("annotations", [])
    ]
    if "conclusion" in body:
        check.status, check.completed_at = "completed", call.github.clock.tick()
        call.github.webhooks.send_later(events.about_check(call.repo, "completed", check))
