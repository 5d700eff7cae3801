"""The sandbox says only what GitHub's own description allows."""

import aiohttp
import pytest

from bot.sandbox import RecordedRequest, Sandbox, Step
from bot.sandbox.routes import ROUTES
from tests.support.openapi import check_request, check_response, check_webhook

ANNOTATION = {"path": "a.py", "start_line": 1, "end_line": 1, "annotation_level": "failure", "message": "No"}


@pytest.fixture
async def github():
    async with Sandbox() as github:
        github.webhooks.hold()
        yield github


async def failed_run(pr):
    run = await pr.start_run(jobs=["test", "lint"])
    await run.finish_job("test", "failure", log="No", annotations=["No"], steps=[Step("Test", "failure")])
    await run.finish_job("deploy", "skipped")
    await run.finish()
    return run


async def test_every_route_answers_as_described(github):
    repo = github.repository("acme/app")
    repo.lists_foreign_pulls = True
    repo.workflow("CI").calls.append(".github/workflows/test.yml")
    await repo.commit({".github/whyred.yml": "skip_drafts: true"})
    await (await repo.open_pull(fork=True)).merge()
    pr = await repo.open_pull(labels=["bug"], files={"a.py": "pass\n"})
    run, other = await failed_run(pr), await failed_run(pr)
    job, sha = run.job("test"), pr.head.sha
    comment = await pr.say("Hello")
    issue, artifact = await repo.open_issue(), run.upload("junit", {"a.xml": "<testsuite/>"})
    repo.required_by_rules, repo.required_by_protection = ["test"], ["lint"]
    repo.required_workflows = [".github/workflows/ci.yml"]
    own_check = await pr.report_check("config", None, app=github.app.slug)
    await pr.report_check("Jenkins", "failure", summary="No")
    await pr.report_status("ci/circleci", "failure", "No")
    # The sandbox answers its own webhook with 404, which makes a failed delivery.
    github.webhook_url = f"{github.origin}/webhook"
    await github.webhooks.repeat(github.webhooks.held[0])
    github.manifests["code"] = {"hook_attributes": {"url": github.webhook_url}}

    output = {"title": "No", "summary": "No", "annotations": [ANNOTATION]}
    in_repository = [
        ("GET", "", None),
        ("GET", "/collaborators/maintainer/permission", None),
        ("GET", "/commits?sha=main&until=2100-01-01T00:00:00Z", None),
        ("GET", f"/compare/main...{sha}", None),
        ("GET", "/contents/.github/whyred.yml?ref=main", None),
        ("GET", "/contents/.github", None),
        ("GET", "/pulls?state=all&sort=updated&direction=desc", None),
        ("GET", f"/git/trees/{sha}?recursive=1", None),
        ("GET", "/branches/main", None),
        ("GET", "/rules/branches/main", None),
        ("POST", "/issues", {"title": "No", "body": "No", "labels": ["bug"]}),
        ("PATCH", f"/issues/{issue.number}", {"state": "closed", "state_reason": "completed"}),
        ("GET", f"/issues/{issue.number}", None),
        ("GET", "/issues?state=all&since=2000-01-01T00:00:00Z", None),
        ("GET", "/actions/artifacts?name=junit", None),
        ("GET", f"/actions/artifacts/{artifact.id}/zip", None),
        ("GET", "/pulls/1", None),
        ("GET", "/pulls/2", None),
        ("GET", "/pulls/2/files", None),
        ("GET", f"/commits/{sha}/pulls", None),
        ("GET", f"/commits/{sha}/check-runs?filter=all", None),
        ("GET", f"/commits/{sha}/check-suites", None),
        ("GET", f"/commits/{sha}/status", None),
        ("GET", f"/check-runs/{job.id}", None),
        ("GET", f"/check-runs/{job.id}/annotations", None),
        ("POST", "/check-runs", {"name": "a", "head_sha": sha, "conclusion": "failure", "output": output}),
        ("PATCH", f"/check-runs/{own_check.id}", {"status": "completed", "conclusion": "success"}),
        ("POST", f"/actions/jobs/{other.job('test').id}/rerun", None),
        ("POST", f"/actions/runs/{run.id}/rerun-failed-jobs", None),
        ("GET", "/actions/workflows", None),
        ("GET", "/actions/workflows/ci.yml", None),
        ("GET", f"/actions/workflows/{run.workflow.id}/runs?event=pull_request", None),
        ("GET", f"/actions/runs?head_sha={sha}", None),
        ("GET", f"/actions/runs/{run.id}", None),
        ("GET", f"/actions/runs/{run.id}/artifacts", None),
        ("GET", f"/actions/runs/{run.id}/jobs?filter=all", None),
        ("GET", f"/actions/runs/{run.id}/attempts/1/jobs", None),
        ("GET", f"/actions/jobs/{job.id}", None),
        ("GET", f"/actions/jobs/{job.id}/logs", None),
        ("POST", "/issues/2/comments", {"body": "Hello"}),
        ("GET", "/issues/2/comments?per_page=100", None),
        ("POST", f"/issues/comments/{comment.id}/reactions", {"content": "eyes"}),
        ("GET", f"/issues/comments/{comment.id}/reactions", None),
        ("GET", f"/issues/comments/{comment.id}", None),
        ("PATCH", f"/issues/comments/{comment.id}", {"body": "Goodbye"}),
        ("DELETE", f"/issues/comments/{comment.id}", None),
    ]
    as_app = [
        ("GET", "/app"),
        ("GET", "/app/installations"),
        ("GET", "/repos/acme/app/installation"),
        ("POST", f"/app/installations/{repo.installation.id}/access_tokens"),
        ("GET", "/app/hook/config"),
        ("GET", "/app/hook/deliveries?status=failure"),
        ("POST", "/app-manifests/code/conversions"),
    ]
    visited = set()

    async def visit(token, method, path, body=None):
        headers = {"Authorization": f"Bearer {token}"}
        position = len(github.requests)
        async with aiohttp.request(
            method, github.api_url + path, json=body, headers=headers, allow_redirects=False
        ) as response:
            answer = await response.json(content_type=None)
        assert response.status < 400, (path, answer)
        request = github.requests[position]
        check_request(request)
        check_response(request, response.status, answer)
        visited.add((request.method, request.route))

    token = github.auth.installation_token(repo.installation)
    for method, path, body in in_repository:
        await visit(token, method, f"/repos/acme/app{path}", body)
    for method, path in as_app:
        await visit(github.auth.app_jwt(), method, path)
    github.organizations.add("acme")
    for path in ("/user", "/orgs/acme/repos", "/users/acme/repos"):
        await visit(github.personal_token(), "GET", path)
    await visit(token, "GET", "/installation/repositories")
    for path in ("/user/installations", f"/user/installations/{repo.installation.id}/repositories"):
        await visit(github.auth.user_token("maintainer"), "GET", path)
    await visit(github.auth.app_jwt(), "POST", "/app/hook/deliveries/1/attempts")
    assert visited == {(route.method, route.path) for route in ROUTES}


async def test_every_webhook_is_as_described(github):
    repo = github.repository("acme/app")
    await github.install("acme")
    await repo.commit({"a.py": "pass\n"})
    pr = await repo.open_pull(draft=True, labels=["bug"])
    await pr.push()
    await pr.label("ci")
    await pr.unlabel("ci")
    await pr.set_draft(False)
    await pr.set_draft(True)
    await (await failed_run(pr)).rerun_failed()
    await pr.report_check("Jenkins", "failure", summary="No")
    await pr.report_status("ci/circleci", "failure", "No")
    comment = await pr.say("Hello", user="whyred[bot]")
    await pr.edit_comment(comment, "Goodbye")
    await pr.delete_comment(comment)
    await pr.describe("Fixes a bug")
    await pr.ask_again(await pr.report_check("whyred", "failure", app=github.app.slug))
    await repo.close_issue(issue := await repo.open_issue())
    await repo.reopen_issue(issue)
    await repo.delete_issue(issue)
    await pr.rerun_all_checks()
    await pr.close()
    await pr.reopen()
    await pr.lock()

    forked = await repo.open_pull(fork=True)
    await forked.say("Hello")
    for conclusion in ("startup_failure", "action_required"):
        await (await forked.start_run()).finish(conclusion)
    await (await forked.enqueue(jobs=["test"])).finish("cancelled")
    await forked.merge()

    await repo.rename("new")
    await repo.set_private(True)
    await repo.set_private(False)
    await repo.transfer("other")
    await github.revoke_authorization("maintainer")
    await repo.archive()
    await repo.set_covered(False)
    await repo.set_covered(True)
    await repo.delete()
    await github.accept_permissions("acme", actions="read")
    await github.suspend("acme")
    await github.unsuspend("acme")
    await github.uninstall("acme")

    for webhook in github.webhooks.held:
        check_webhook(webhook.event, webhook.payload)
    sent = {webhook.event for webhook in github.webhooks.held}
    assert sent == {
        *github.app.events,
        "installation",
        "installation_repositories",
        "github_app_authorization",
    }


def request(method, path, query=None, body=None):
    return RecordedRequest(method, path, query or {}, {}, body, 0)


@pytest.mark.parametrize(
    ("wrong", "complaint"),
    [
        (request("GET", "/repos/a/b/actions/job/1"), "no route"),
        (request("GET", "/repos/a/b/pulls/None"), "no route"),
        (request("PUT", "/repos/a/b/issues/comments/1"), "no route"),
        (request("GET", "/repositories/1/pulls", {"sha": "x"}), "unknown query parameter 'sha'"),
        (request("GET", "/repos/a/b/pulls", {"state": "merged"}), "'merged' is not one of"),
        (request("POST", "/repos/a/b/issues/1/comments"), "not of type 'object'"),
        (request("POST", "/repos/a/b/issues/1/comments", body={"text": "x"}), "'body' is a required"),
        (request("POST", "/repos/a/b/issues/1/comments", body={"body": "x", "bdoy": 1}), "unknown fields"),
        (request("GET", "/repos/a/b/pulls", body={"state": "all"}), "takes no body"),
    ],
)
def test_the_check_refuses_a_wrong_request(wrong, complaint):
    with pytest.raises(AssertionError, match=complaint):
        check_request(wrong)


def test_the_checks_refuse_wrong_responses_and_webhooks():
    with pytest.raises(AssertionError, match="required property"):
        check_response(request("GET", "/repos/a/b/actions/jobs/1"), 200, {"id": 1})
    with pytest.raises(AssertionError, match="required property"):
        check_webhook("workflow_job", {"action": "completed"})
