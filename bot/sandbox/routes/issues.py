"""Issues."""

from aiohttp import web

from bot.sandbox import changes
from bot.sandbox.errors import ApiError, found, invalid
from bot.sandbox.records import Issue, PullState
from bot.sandbox.routes.call import Call, Routes, parse_time
from bot.sandbox.shapes import pulls

routes = Routes()

_LIMITS = {"title": 256, "body": 65_536}


def _validate(call: Call) -> None:
    if not call.repo.has_issues:
        raise ApiError(410, "Issues has been disabled in this repository.")
    for field, most in _LIMITS.items():
        if len(call.body.get(field) or "") > most:
            raise invalid("Issue", field, f"{field} is too long (maximum is {most} characters)")


@routes("GET", "/issues", "issues")
def list_issues(call: Call) -> web.Response:
    every: list[Issue | PullState] = [*call.repo.issues.values(), *call.repo.pulls.values()]
    chosen = [issue for issue in every if call.query.get("state", "open") in ("all", issue.state)]
    if "since" in call.query:
        chosen = [issue for issue in chosen if issue.updated_at >= parse_time(call.query["since"], "since")]
    return call.page(sorted(chosen, key=lambda issue: -issue.number), pulls.issue)


@routes("GET", "/issues/{id}", "issues")
def get_issue(call: Call) -> web.Response:
    if pull := call.repo.pulls.get(call.number()):
        return web.json_response(pulls.issue(pull))
    _validate(call)
    if call.number() in call.repo.deleted_issues:
        raise ApiError(410, "This issue was deleted")
    return web.json_response(pulls.issue(found(call.repo.issues.get(call.number()))))


@routes("POST", "/issues", "issues")
def create_issue(call: Call) -> web.Response:
    _validate(call)
    body = call.body
    issue, webhook = changes.add_issue(
        call.repo, body["title"], body.get("body"), call.caller.login, body.get("labels", [])
    )
    call.github.webhooks.send_later(webhook)
    return web.json_response(pulls.issue(issue), status=201)


@routes("PATCH", "/issues/{id}", "issues")
def update_issue(call: Call) -> web.Response:
    _validate(call)
    issue, body = found(call.repo.issues.get(call.number())), call.body
    for field in body.keys() & {"title", "body", "labels"}:
        setattr(issue, field, body[field])
    issue.edits, issue.updated_at = issue.edits + 1, call.github.clock.tick()
    call.github.webhooks.send_later(
        changes.set_issue_state(
            issue, body.get("state", issue.state), body.get("state_reason"), call.caller.login
        )
    )
    return web.json_response(pulls.issue(issue))
