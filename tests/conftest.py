import os

import pytest
import structlog
from hypothesis import HealthCheck, settings

from bot.sandbox import Sandbox
from tests.support.needs import need
from tests.support.postgres import Cluster, find_postgres

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

_OUR_VARIABLES = ("GH_", "GITHUB_", "WHYRED_", "DATABASE_URL", "HOST", "PORT")


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch):
    """A contributor's own credentials and proxy must not reach a test."""
    for name in list(os.environ):
        is_proxy = name.lower() in ("http_proxy", "all_proxy")
        if is_proxy or (name.startswith(_OUR_VARIABLES) and name != "WHYRED_TEST_ALL"):
            monkeypatch.delenv(name)
    yield
    structlog.reset_defaults()


@pytest.fixture
async def github():
    async with Sandbox() as sandbox:
        yield sandbox


@pytest.fixture
def repo(github):
    return github.repository("acme/app")


@pytest.fixture(scope="session")
def postgres():
    with Cluster(need(find_postgres(), "PostgreSQL's server programs")) as cluster:
        yield cluster


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request, tmp_path):
    """An empty database. A test that asks for it runs once on each back end."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/whyred.db"
    return request.getfixturevalue("postgres").new_database()
