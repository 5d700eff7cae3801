import pytest
from structlog.testing import capture_logs

from bot.app.local_pages import serve_locally
from tests.pages.reader import Reader
from tests.support.world import running_bot


@pytest.fixture
async def bot(request, github, database_url):
    marker = request.node.get_closest_marker("settings")
    with capture_logs() as logs:
        async with running_bot(github, database_url, **(marker.kwargs if marker else {})) as running:
            await running.settle()
            yield running
    assert not [record for record in logs if record["event"] in ("task_failed", "page_failed")]


@pytest.fixture
async def reader(bot):
    async with serve_locally(bot.services.database) as origin:
        yield Reader(origin)
