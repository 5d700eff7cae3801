import json
import socket

import pytest
from gidgethub.sansio import Event

from bot.sandbox.webhooks import is_loopback


def events(inbox):
    return [(headers["X-GitHub-Event"], json.loads(body).get("action")) for headers, body in inbox]


@pytest.mark.parametrize("form_encoded", [False, True])
async def test_gidgethub_accepts_a_delivery(github, repo, inbox, form_encoded):
    github.webhooks.form_encoded = form_encoded
    await (await repo.open_pull()).say("naïve & 100% + more")
    headers, body = inbox[-1]
    assert body.startswith(b"payload=") == form_encoded
    event = Event.from_http(headers, body, secret=github.env()["GH_SECRET"])
    assert event.data["comment"]["body"] == "naïve & 100% + more"
    assert event.data["installation"]["id"] == repo.installation.id


async def test_a_run_sends_what_github_would(repo, inbox):
    run = await repo.start_run(jobs=["test"])
    await run.finish()
    assert events(inbox) == [
        ("workflow_run", "requested"),
        ("check_run", "created"),
        ("workflow_job", "queued"),
        ("workflow_run", "in_progress"),
        ("workflow_job", "in_progress"),
        ("check_run", "completed"),
        ("workflow_job", "completed"),
        ("workflow_run", "completed"),
    ]


async def test_events_need_a_subscription_a_permission_and_a_live_installation(github, repo, inbox):
    github.app.events.remove("push")
    del repo.installation.permissions["issues"]
    pr = await repo.open_pull()
    await pr.say("Hello")
    await github.suspend("acme")
    await pr.close()
    assert events(inbox) == [("pull_request", "opened"), ("installation", "suspend")]


async def test_the_apps_own_comment_comes_back_as_a_webhook(github, repo, api, inbox):
    await repo.open_pull()
    await api("POST issues/1/comments", {"body": "Hello"})
    await github.webhooks.settle()
    sender = github.webhooks.last("issue_comment", "created").payload["sender"]
    assert (sender["login"], sender["type"]) == ("whyred[bot]", "Bot")


async def test_a_forks_check_run_names_no_branch_or_pull_request(github, repo, inbox):
    await (await repo.open_pull(fork=True)).report_check("Jenkins", "failure")
    check = github.webhooks.last("check_run").payload["check_run"]
    assert (check["pull_requests"], check["check_suite"]["head_branch"]) == ([], None)


async def test_webhooks_can_be_dropped_reordered_and_repeated(github, repo, inbox):
    with github.webhooks.dropped():
        pr = await repo.open_pull()
    github.webhooks.hold()
    await pr.close()
    await pr.reopen()
    assert inbox == []
    await github.webhooks.release(reverse=True)
    await github.webhooks.repeat(github.webhooks.last("pull_request"))
    assert [action for _, action in events(inbox)] == ["reopened", "closed", "closed"]
    guids = [headers["X-GitHub-Delivery"] for headers, _ in inbox]
    assert guids[0] != guids[1] == guids[2]


async def test_failed_deliveries_are_listed_and_redelivered(github, repo, api, inbox):
    await repo.commit()
    working = github.webhook_url
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        github.webhook_url = f"http://127.0.0.1:{not_listening.getsockname()[1]}"
        for _ in range(3):
            await repo.commit()
    github.webhook_url = working

    token = github.auth.app_jwt()
    first = await api("GET /app/hook/deliveries?status=failure&per_page=2", token=token)
    second = await api(f"GET {first.links['next']['url']}", token=token)
    failed = first.json + second.json
    assert [(each["id"], each["status_code"]) for each in failed] == [(4, 502), (3, 502), (2, 502)]

    assert (await api("POST /app/hook/deliveries/4/attempts", token=token)).status == 202
    await github.webhooks.settle()
    newest = (await api("GET /app/hook/deliveries", token=token)).json[0]
    assert (newest["guid"], newest["redelivery"], newest["status_code"]) == (failed[0]["guid"], True, 202)


def test_only_loopback_addresses_count_as_local():
    assert is_loopback("http://127.0.0.1:8080/webhook")
    assert not is_loopback("https://localhost.example.com/webhook")
