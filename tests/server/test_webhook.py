import hmac
import json

import aiohttp
import pytest

from bot.app.webhooks.handlers import ROUTES
from bot.sandbox.events import EVENT_PERMISSIONS
from bot.store import tables
from tests.support.outputs import BUG
from tests.support.world import configure, failed_run


@pytest.fixture
async def post(bot, github):
    async def send(body, event="workflow_job", **changes):
        headers = {
            "content-type": "application/json",
            "x-github-event": event,
            "x-github-delivery": "1",
            "x-hub-signature-256": "sha256=" + hmac.new(github.secret.encode(), body, "sha256").hexdigest(),
        } | {name.replace("_", "-"): value for name, value in changes.items()}
        sent = {name: value for name, value in headers.items() if value is not None}
        async with session.post(
            f"{bot.url}/webhook", data=aiohttp.BytesPayload(body), headers=sent
        ) as response:
            return response.status

    async with aiohttp.ClientSession() as session:
        yield send


async def test_only_a_right_sha256_signature_is_taken(github, post):
    sha1 = "sha1=" + hmac.new(github.secret.encode(), b"{}", "sha1").hexdigest()

    assert await post(b"{}", "ping") == 202
    for signature in (None, "", "sha256=" + "0" * 64, "sha256=é", sha1):
        assert await post(b"{}", "ping", x_hub_signature_256=signature, x_hub_signature=sha1) == 401


async def test_malformed_bodies_are_refused_and_store_nothing(bot, post):
    wrong_shape = json.dumps({"action": "completed", "workflow_job": {"id": 2**70}}).encode()
    for body in (b"", b"{", b"[]", b"null", b"\xff\xfe", b"[" * 100_000, wrong_shape):
        assert await post(body) == 400
    assert await post(b"{}", None) == 400
    assert await post(b"{}", content_type="text/plain") == 400
    assert await post(b"{}", content_type="application/json; charset=nonsense") == 400
    assert await post(b"other=1", content_type="application/x-www-form-urlencoded") == 400
    assert await post(b'{"action": []}') == 202
    assert await bot.rows(tables.deliveries) == 0


@pytest.mark.filterwarnings("ignore::ResourceWarning")
@pytest.mark.slow
async def test_bodies_up_to_githubs_limit_are_taken_and_larger_ones_refused(post):
    assert await post(json.dumps({"zen": "z" * 5_000_000}).encode(), "ping") == 202
    assert await post(b" " * (26 * 1024 * 1024)) == 413


async def test_a_null_job_is_ignored(github, pr, post):
    await failed_run(pr, BUG)
    payload = github.webhooks.last("workflow_job").payload | {"workflow_job": None}

    assert await post(json.dumps(payload).encode()) == 202


async def test_form_encoded_webhooks_work(bot, github, pr):
    github.webhooks.form_encoded = True

    await failed_run(pr, BUG)

    assert "test_parse_dates" in await bot.summary(pr)


@pytest.mark.both_databases
async def test_health_and_metrics(bot, pr):
    await failed_run(pr, BUG)
    await bot.settle()

    async with aiohttp.ClientSession(bot.url) as session:
        health, metrics, setup = [await session.get(path) for path in ("/healthz", "/metrics", "/setup")]
        lines = (await metrics.text()).splitlines()

    assert (health.status, setup.status) == (200, 404)
    assert {"whyred_queue_depth 0.0", "whyred_queue_age_seconds 0.0"} <= set(lines)
    assert 'whyred_verdicts_total{verdict="needs_fix"} 1.0' in lines
    assert "whyred_time_to_comment_seconds_count 0.0" not in lines
    assert any(line.startswith("whyred_api_quota_remaining{") for line in lines)


async def test_the_manifest_asks_for_exactly_what_the_code_uses(bot, github, repo):
    await configure(repo, "issues: {enabled: true}")
    await failed_run(repo, BUG)
    await failed_run(repo, BUG)
    pr = await repo.open_pull(files={".github/whyred.yml": "skip_drafts: true"})
    await failed_run(pr, BUG)
    await bot.reply_to(pr, "@bot rerun", "maintainer")

    handled = {event for event, _ in ROUTES} - {
        "installation",
        "installation_repositories",
        "github_app_authorization",
    }  # always sent
    used = github.permissions_used | {(EVENT_PERMISSIONS[event], "read") for event in handled}

    assert set(github.app.events) == handled
    assert github.app.permissions == dict(sorted(used))  # "write" sorts after "read", and wins


@pytest.mark.both_databases
async def test_an_installation_that_has_not_accepted_the_new_permissions_goes_on(bot, repo):
    del repo.installation.permissions["statuses"]
    repo.installation.permissions["issues"] = "read"
    await configure(repo, "issues: {enabled: true}")
    await failed_run(repo, BUG)
    await failed_run(repo, BUG)
    pr = await repo.open_pull()
    await failed_run(pr, BUG)

    assert "Also broken on" in await bot.summary(pr)
    assert "**History**" in await bot.reply_to(pr, "@bot explain")
