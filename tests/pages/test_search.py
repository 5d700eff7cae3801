from dataclasses import replace

import pytest

from bot.diagnosis.model import Failure
from bot.insights.search import Query
from bot.store import grouping, jobs, occurrences, repositories
from bot.store.repositories import Repo
from bot.store.schema import open_for_writing
from tests.report.history import APP, NOW, failed, job

pytestmark = pytest.mark.both_databases

OTHER = Repo(2, 1, "acme/other", "main")
REFUSED = "Error: connect ECONNREFUSED 127.0.0.1:5432 at /home/runner/work/app/app/src/db/pool.js:41:7"
NO_MODULE = "ModuleNotFoundError: No module named 'yaml'"
TRACEBACK = f'Traceback (most recent call last): File "/x/setup.py", line 3, in <module> {NO_MODULE}'
KILLED, STOPPED = "The worker ended with exit code 137", "The worker ended with exit code 143"


def longest():
    """A name and lines as long as they come, in letters of four bytes that do not compress."""
    test, text, line = ("".join(chr(0x20000 + n * step) for n in range(500)) for step in (37, 41, 43))
    found = failed("g", line).diagnosis
    failure = Failure("fingerprint", text, "test", "change", test)
    return job("g", "failure", replace(found, failures=(failure,)))


@pytest.fixture
def search(database_url):
    database = open_for_writing(database_url)
    stored = [
        *((APP, failed(f"a{n}", REFUSED.replace("41", f"4{n}"), days_ago=n)) for n in range(3)),
        (APP, failed("b", NO_MODULE)),
        (APP, failed("c", KILLED, days_ago=5)),
        *((APP, failed(f"d{n}", STOPPED, days_ago=n)) for n in range(3)),
        (APP, failed("e", "assert 1 == 2", test="tests/test_cart.py::test_total_with_coupon")),
        (APP, failed("f", "Größe überschritten: 数据库连接失败\0")),
        (APP, longest()),
        (OTHER, failed("h", "the vault is sealed")),
    ]

    def fill(connection):
        for repo, record in stored:
            repositories.remember(connection, repo, NOW)
            jobs.save(connection, repo.id, replace(record, key=record.origin.sha))
        while grouping.step(connection, APP, NOW):
            pass

    database.call(fill)
    yield lambda text: database.call(occurrences.search, [APP.id], Query.of(text), 30, NOW)
    database.close()


def said(found):
    return [(one.job_key, match.times, match.is_exact) for match, one in found.matches]


def test_what_is_found(search):
    pasted = "2031-01-02T03:04:05Z \x1b[31mError: connect ECONNREFUSED 10.0.0.7:6543 at C:\\ci\\pool.js:9:1"
    expected = {
        pasted: [("a0", 3, True)],
        "econnrefused": [("a0", 3, True)],
        "Error: connect ECONNREFUSED 127.0.0.1:80 at /srv/client.js:1:1": [("a0", 3, False)],
        "E   ModuleNotFoundError: No module named 'numpy'": [("b", 1, False)],
        TRACEBACK: [("b", 1, False)],
        "exit code 137": [("c", 4, True)],
        "total_with": [("e", 1, True)],
        "tests/test_cart.py": [("e", 1, True)],
        "GRÖSSE": [("f", 1, True)],
        "连接失败\0\ud800": [("f", 1, True)],
        **{
            nothing: []
            for nothing in ("", "'\"\\", "%", "t_t_l", "vault", "Error: the disk quota is exceeded")
        },
    }

    assert {text: said(search(text)) for text in expected} == expected


def test_a_storm_of_newer_failures_does_not_hide_the_very_error(search, monkeypatch):
    monkeypatch.setattr(occurrences, "MOST_HITS", 2)

    found = search("exit code 137")

    assert (said(found), found.has_all_exact) == ([("c", 3, True)], False)
