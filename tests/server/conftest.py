import pytest
from structlog.testing import capture_logs

from tests.support import openapi
from tests.support.outputs import BUGGY
from tests.support.world import running_bot


@pytest.fixture
def logs():
    """What the server logged. A test that provokes a crash takes that record out."""
    with capture_logs() as records:
        yield records
    assert not [record for record in records if record["event"] in ("task_failed", "diagnosis_failed")]


@pytest.fixture
async def bot(request, github, database_url, logs, monkeypatch):
    """The server. `@pytest.mark.settings(name=value)` changes its settings."""
    marker = request.node.get_closest_marker("settings")
    settings = marker.kwargs if marker else {}
    if request.node.get_closest_marker("pull_requests_only") and "whyred_sweep_seconds" not in settings:
        monkeypatch.setattr("bot.app.scheduler.Scheduler.chore", lambda *_, **__: None)
        monkeypatch.setattr("bot.app.scheduler.Scheduler.update_incidents", lambda *_: None)
    async with running_bot(github, database_url, **settings) as running:
        await running.settle()
        github.requests.clear()
        yield running
    if openapi.is_installed():
        for made in {(r.method, r.route, *r.query): r for r in github.requests}.values():
            openapi.check_request(made)


@pytest.fixture
async def pr(bot, github, repo):
    opened = await repo.open_pull(files=BUGGY)
    await bot.settle()
    github.requests.clear()
    return opened
