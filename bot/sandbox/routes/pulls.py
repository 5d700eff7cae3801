"""Pull requests."""

from aiohttp import web

from bot.sandbox.errors import ApiError, found
from bot.sandbox.routes.call import Call, Routes
from bot.sandbox.shapes import pulls
from bot.sandbox.state import Json

routes = Routes()


def _for_version(call: Call, pull: Json) -> Json:
    if call.request.headers.get("X-GitHub-Api-Version") == "2026-03-10":
        del pull["merge_commit_sha"], pull["assignee"]
    return pull


@routes("GET", "/pulls", "pull_requests")
def list_pulls(call: Call) -> web.Response:
    head, state = call.query.get("head", ""), call.query.get("state", "open")
    # Without "owner:" the filter is silently ignored.
    candidates = call.repo.pulls_by_head.get(head, []) if ":" in head else call.repo.pulls.values()
    chosen = [
        pull
        for pull in candidates
        if state in ("all", pull.state) and call.query.get("base") in (None, pull.base)
    ]
    sort = call.query.get("sort", "created")
    if sort == "updated":
        chosen.sort(key=lambda pull: pull.updated_at)
    if call.query.get("direction", "desc" if sort == "created" else "asc") == "desc":
        chosen.reverse()
    return call.page(chosen, lambda pull: _for_version(call, pulls.listed_pull(pull)))


@routes("GET", "/pulls/{id}", "pull_requests")
def get_pull(call: Call) -> web.Response:
    return web.json_response(_for_version(call, pulls.pull(found(call.repo.pulls.get(call.number())))))


@routes("GET", "/pulls/{id}/files", "pull_requests")
def list_files(call: Call) -> web.Response:
    pull = found(call.repo.pulls.get(call.number()))
    return call.page(pulls.changed_files(pull)[:3000], lambda file: file)


@routes("GET", "/commits/{ref}/pulls", "pull_requests")
def list_pulls_of_commit(call: Call) -> web.Response:
    commit = call.repo.resolve(call.part("ref"))
    if not commit:
        raise ApiError(422, f"No commit found for SHA: {call.part('ref')}")
    # A fork's pull request is found only once it is merged.
    chosen = [
        pull
        for pull in call.repo.pulls_by_sha.get(commit.sha, [])
        if pull.merge_commit or (pull.state == "open" and pull.head_repo is call.repo)
    ]
    return call.page(chosen, lambda pull: _for_version(call, pulls.listed_pull(pull)))
