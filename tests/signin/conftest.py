import pytest
from structlog.testing import capture_logs

from tests.support.visitors import Visitor, bot_with_pages


@pytest.fixture
def logs():
    with capture_logs() as records:
        yield records
    assert not [record for record in records if record["event"] in ("task_failed", "page_failed")]


@pytest.fixture
async def bot(request, github, database_url, logs):
    """The server, with signing in turned on."""
    marker = request.node.get_closest_marker("settings")
    async with bot_with_pages(github, database_url, **(marker.kwargs if marker else {})) as running:
        yield running


@pytest.fixture
def visitor(bot):
    return Visitor(bot.url)


@pytest.fixture
async def vault(bot, github):
    """A private repository that the server knows, and that `maintainer` can read."""
    repo = github.repository("acme/vault", private=True)
    await repo.commit()
    return repo
