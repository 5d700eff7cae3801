"""Ends the action before it installs anything, when a run has passed and there is no comment to update.

It runs on the standard library alone. It answers only where a refresh would write nothing, and
leaves to the refresh whatever it is not sure of.
"""

import json
import os
import re
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from bot.app.standalone.reserve import RESERVE, Reserve

MARKER = "<!-- whyred:summary -->"
PAGE_SIZE = 100
PAGES = 3
TIMEOUT_SECONDS = 15

_FINE = ("success", "skipped", "neutral", None)  # None: it has not ended
_CODE_EVENTS = ("pull_request", "push")

Json = dict[str, Any]


class NeedsRefresh(Exception):
    """Its text is the reason."""


class Api:
    def __init__(self, url: str, token: str) -> None:
        self._url, self._token, self._reserve = url, token, Reserve()

    def all(self, path: str, key: str | None = None, **query: str) -> list[Json]:
        items: list[Json] = []
        for page in range(1, PAGES + 1):
            if not self._reserve.has_more_than(RESERVE):
                raise NeedsRefresh("the API's quota is low")
            request = Request(f"{self._url}{path}?{urlencode(query | {'per_page': PAGE_SIZE, 'page': page})}")
            request.add_header("User-Agent", "whyred")
            request.add_header("X-GitHub-Api-Version", "2022-11-28")
            request.add_unredirected_header("Authorization", f"Bearer {self._token}")
            with urlopen(request, timeout=TIMEOUT_SECONDS) as response:
                self._reserve.watch(response.headers)
                answer = json.load(response)
                items += answer[key] if key else answer
                if 'rel="next"' not in response.headers.get("link", ""):
                    return items
        raise NeedsRefresh("a list is too long to read here")


def quiet_status(event: Json, api: Api) -> Json:
    """The JSON of `whyred status`, for a run that leaves nothing to say."""
    run, repository = event["workflow_run"], event["repository"]
    _require(run["conclusion"] == "success", "the run did not pass")
    _require(run["run_attempt"] == 1, "a re-run that passes may show a flake")
    _require(run["event"] in (*_CODE_EVENTS, "pull_request_target", "schedule"), "of the run's event")
    status = {"repo": repository["full_name"], "pull": None, "sha": run["head_sha"]}
    if not (pulls := _open_pulls(run, repository, api)):
        jobs = api.all(f"/actions/runs/{run['id']}/jobs", "jobs")
        _require(all(job["conclusion"] in _FINE for job in jobs), "a job was allowed to fail")
        return status | _state([], None)
    for pull in pulls:
        _require(pull["head"]["sha"] == run["head_sha"], "the pull request has a newer commit")
        comments = api.all(f"/issues/{pull['number']}/comments")
        _require(not any((one["body"] or "").startswith(MARKER) for one in comments), "there is a comment")
    return status | {"pull": pulls[0]["number"]} | _state_of_commit(run, api)


def _open_pulls(run: Json, repository: Json, api: Api) -> list[Json]:
    source, branch = run["head_repository"], run["head_branch"]
    linked = {one["number"] for one in run["pull_requests"] if one["base"]["repo"]["id"] == repository["id"]}
    if not linked and (source["id"], branch) == (repository["id"], repository["default_branch"]):
        return []
    pulls = api.all("/pulls", state="open", head=f"{source['owner']['login']}:{branch}")
    _require(linked <= {pull["number"] for pull in pulls}, "a pull request was not listed")
    # As the merge queue's branches do, and those in `pull_request_refs`.
    may_name_one = run["event"] == "push" and not linked and re.search(r"\d", branch)
    _require(not may_name_one, "the branch's name may hold a pull request's number")
    return pulls


def _state_of_commit(run: Json, api: Api) -> Json:
    """Another workflow's failure may have no comment yet: a concurrency group drops runs that wait."""
    sha = run["head_sha"]
    listed = api.all("/actions/runs", "workflow_runs", head_sha=sha)
    runs = [run, *(one for one in listed if one["id"] != run["id"])]  # the list can lag
    _require(all(one["conclusion"] in _FINE for one in runs), "another run did not pass")
    _require(all(one["run_attempt"] == 1 for one in listed), "a run was started again")
    events = {one["event"] for one in runs}
    _require(events <= {*_CODE_EVENTS, "pull_request_target", "dynamic"}, "of another run's event")
    ran = [one for one in runs if one["event"] in _CODE_EVENTS and one["conclusion"] != "skipped"]
    _require(not all(may_be_bookkeeping(one["name"]) for one in ran), "CI may not have started")
    checks = api.all(f"/commits/{sha}/check-runs", "check_runs")
    _require(all(check["conclusion"] in _FINE for check in checks), "a check did not pass")
    statuses = api.all(f"/commits/{sha}/status", "statuses")
    _require(all(one["state"] in ("success", "pending") for one in statuses), "a status did not pass")

    going = {one["check_suite_id"]: one["name"] for one in runs if one["status"] != "completed"}
    pending = [check for check in checks if check["status"] != "completed"]
    busy = {check["check_suite"]["id"] for check in pending}
    names = [check["name"] for check in pending] + [name for id, name in going.items() if id not in busy]
    names += [one["context"] for one in statuses if one["state"] == "pending"]
    ended = [check["status"] == "completed" for check in checks if check["check_suite"]["id"] in going]
    return _state(names, {"ended": sum(ended), "total": len(ended)} if ended else None)


def _state(waiting_for: list[str], progress: Json | None) -> Json:
    do, how = ("wait", "Wait for CI to end.") if waiting_for else ("nothing", "Nothing is left to do.")
    names = ", ".join(name[:150] for name in waiting_for[:3]) + " and more" * (len(waiting_for) > 3)
    return {
        "state": "running" if waiting_for else "green",
        "next_action": {"do": do, "who": "nobody", "how": how},
        "causes": [],
        "jobs": [],
        "notes": [f"Waiting for {names}."] if waiting_for else [],
        "untested": [],
        "progress": progress,
    }


def may_be_bookkeeping(name: str) -> bool:
    """True for all that `verdict.housekeeping` calls so, which needs YAML and RE2 to tell."""
    table = (Path(__file__).parents[3] / "config/housekeeping.yml").read_text(encoding="utf-8")
    patterns = re.findall(r"^  - '(.+)'$", table.split("\nbookkeeping:\n")[1].partition("\n\n")[0], re.M)
    words = re.sub(r"[_-]", " ", name.partition(" (")[0].lower())
    return any(re.search(pattern, words, re.ASCII) for pattern in patterns)


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise NeedsRefresh(otherwise)


def main() -> None:
    env = os.environ
    try:
        event = json.loads(Path(env["GITHUB_EVENT_PATH"]).read_bytes())
        _require("workflow_run" in event, "no run has ended")
        api = Api(f"{env['GH_API_URL']}/repos/{env['GITHUB_REPOSITORY']}", env["GH_TOKEN"])
        status = quiet_status(event, api)
    except NeedsRefresh as reason:
        print(f"whyred takes a closer look, because {reason}.")
        return
    except (OSError, HTTPException, ValueError, LookupError, TypeError) as error:
        print(f"whyred takes a closer look, because it could not tell ({type(error).__name__}).")
        return
    said = "The run passed and there is no comment to update, so whyred installed nothing."
    print(said)
    with open(env["GITHUB_STEP_SUMMARY"], "a", encoding="utf-8") as summary:
        print(said, file=summary)
    with open(env["GITHUB_OUTPUT"], "a", encoding="utf-8") as outputs:
        # The JSON is one line, so no job's name can add an output.
        print(f"state={status['state']}\njson={json.dumps(status)}", file=outputs)


if __name__ == "__main__":
    main()
