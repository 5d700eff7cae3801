import os
import shutil

import pytest
from hypothesis import settings

from bot.sandbox import Sandbox
from bot.store.database import Database
from bot.store.schema import open_for_writing
from tests.support import fixed_costs
from tests.support.examples import examples
from tests.support.needs import need, runs_all
from tests.support.postgres import Cluster, find_postgres
from tests.support.process import WATCHED, logging_restored

settings.register_profile("seeded", examples(100))
settings.load_profile("seeded")

fixed_costs.pay_once()

_OUR_VARIABLES = ("GH_", "GITHUB_", "WHYRED_", "DATABASE_URL", "HOST", "PORT")


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch):
    """A contributor's own credentials and proxy must not reach a test."""
    for name in list(os.environ):
        is_proxy = name.lower() in ("http_proxy", "all_proxy")
        if is_proxy or (name.startswith(_OUR_VARIABLES) and name != "WHYRED_TEST_ALL"):
            monkeypatch.delenv(name)
    with logging_restored():
        yield


def uses_postgres(test):
    parameters = test.callspec.params.values() if hasattr(test, "callspec") else ()
    return "postgres" in (*test.fixturenames, *parameters)


@pytest.fixture(autouse=True)
def cheap_database(request, monkeypatch, migrated_sqlite):
    """Only the tests of the store, the queue and the process need its threads, and its migrations."""
    if not request.node.get_closest_marker("both_databases") and not uses_postgres(request.node):
        monkeypatch.setattr("bot.store.database.ThreadPoolExecutor", fixed_costs.NoThreads)
        monkeypatch.setattr(Database, "own", fixed_costs.own_a_copy_of(migrated_sqlite))


@pytest.fixture
async def github():
    async with Sandbox() as sandbox:
        WATCHED.add(sandbox)
        yield sandbox


@pytest.fixture
def repo(github):
    return github.repository("acme/app")


@pytest.fixture(scope="session")
def postgres():
    with Cluster(need(find_postgres(), "PostgreSQL's server programs")) as cluster:
        yield cluster


@pytest.fixture(scope="session")
def migrated_sqlite(tmp_path_factory):
    path = tmp_path_factory.mktemp("template") / "whyred.db"
    open_for_writing(f"sqlite:///{path}").close()
    return path


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("both_databases") and "database_url" in metafunc.fixturenames:
        metafunc.parametrize("database_url", ["sqlite", "postgres"], indirect=True)


@pytest.fixture
def database_url(request, tmp_path, migrated_sqlite):
    """A database with no rows: SQLite, and then PostgreSQL for a test marked `both_databases`."""
    if getattr(request, "param", "sqlite") == "sqlite":
        yield f"sqlite:///{shutil.copy(migrated_sqlite, tmp_path)}"
        return
    cluster = request.getfixturevalue("postgres")
    yield (url := cluster.new_database())
    cluster.drop(url)


def pytest_collection_modifyitems(config, items):
    """PostgreSQL and the slow tests of real processes run with WHYRED_TEST_ALL=1, as in CI."""

    def is_extra(item):
        return uses_postgres(item) or item.get_closest_marker("slow")

    if not runs_all():
        config.hook.pytest_deselected(items=[item for item in items if is_extra(item)])
        items[:] = [item for item in items if not is_extra(item)]
