from contextlib import closing

import pytest

from bot.store.database import Database
from tests.incidents.owner import Owner


@pytest.fixture
def acme(database_url):
    with closing(Database(database_url)) as database, database.engine.begin() as connection:
        yield Owner(connection)
