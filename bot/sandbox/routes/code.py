"""The repository, its collaborators, commits and files."""

from aiohttp import web

from bot.sandbox.errors import ApiError, found
from bot.sandbox.routes.call import Call, Routes, parse_time
from bot.sandbox.shapes import accounts, code
from bot.sandbox.state import Json

routes = Routes()

_LEGACY_ROLES = {"maintain": "write", "triage": "read"}


@routes("GET", "", "metadata")
def get_repository(call: Call) -> web.Response:
    parent = {"parent": accounts.repository(call.repo.parent)} if call.repo.parent else {}
    return web.json_response(accounts.repository(call.repo) | parent)


@routes("GET", "/collaborators/{login}/permission", "metadata")
def get_permission(call: Call) -> web.Response:
    call.require_login()
    login = call.part("login")
    role = call.repo.collaborators.get(login, "none" if call.repo.private else "read")
    user = {**accounts.user(call.github, login), "role_name": role}
    return web.json_response({"permission": _LEGACY_ROLES.get(role, role), "role_name": role, "user": user})


@routes("GET", "/commits", "contents")
def list_commits(call: Call) -> web.Response:
    commits = list(found(call.repo.resolve(call.query.get("sha", "HEAD"))).history())
    if "until" in call.query:
        until = parse_time(call.query["until"], "until")
        commits = [commit for commit in commits if commit.date <= until]
    if "since" in call.query:
        since = parse_time(call.query["since"], "since")
        commits = [commit for commit in commits if commit.date >= since]
    return call.page(commits, lambda commit: code.commit(call.repo, commit))


@routes("GET", "/compare/{range:.+}", "contents")
def compare(call: Call) -> web.Response:
    base, _, head = call.part("range").partition("...")
    repo = call.repo
    return web.json_response(code.comparison(repo, found(repo.resolve(base)), found(repo.resolve(head))))


@routes("GET", "/git/trees/{ref}", "contents")
def get_tree(call: Call) -> web.Response:
    return web.json_response(code.tree(call.repo, found(call.repo.resolve(call.part("ref")))))


@routes("GET", "/branches/{branch:.+}", "contents")
def get_branch(call: Call) -> web.Response:
    found(call.repo.branches.get(call.part("branch")))
    return web.json_response(code.branch(call.repo, call.part("branch")))


@routes("GET", "/rules/branches/{branch:.+}", "metadata")
def list_rules(call: Call) -> web.Response:
    names = call.repo.required_by_rules if call.part("branch") == call.repo.default_branch else []
    required = {
        "required_status_checks": [{"context": name} for name in names],
        "strict_required_status_checks_policy": False,
    }
    rules: list[Json] = [{"type": "deletion"}, {"type": "required_status_checks", "parameters": required}]
    rules = rules if names else []
    if call.repo.required_workflows and call.part("branch") == call.repo.default_branch:
        workflows = [{"path": path, "repository_id": call.repo.id} for path in call.repo.required_workflows]
        rules.append({"type": "workflows", "parameters": {"workflows": workflows}})
    return call.page(rules, lambda rule: rule)


@routes("GET", "/contents/{path:.*}", "contents")
def get_contents(call: Call) -> web.Response:
    ref, path = call.query.get("ref", "HEAD"), call.part("path").strip("/")
    commit = call.repo.resolve(ref)
    if not commit:
        raise ApiError(404, f"No commit found for the ref {ref}")
    if path in commit.files:
        if ".raw" in call.request.headers.get("Accept", ""):
            return web.Response(
                body=commit.files[path], content_type="application/vnd.github.raw", charset="utf-8"
            )
        return web.json_response(code.file(call.repo, commit, path))
    prefix = f"{path}/" if path else ""
    names = {each.removeprefix(prefix).partition("/")[0] for each in commit.files if each.startswith(prefix)}
    if not names:
        raise ApiError(404, "Not Found")
    return web.json_response(
        [code.directory_entry(call.repo, commit, prefix + name) for name in sorted(names)]
    )
