"""Programs written against a release keep working, and what it stored still opens.

A failure here is a broken promise: mend the code, and leave the pinned files alone.
"""

import io
import json
import sqlite3
import time
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import aiohttp
import psycopg
import pytest
from pydantic import TypeAdapter
from sqlalchemy import select

from bot.diagnosis.baseline import Baseline
from bot.diagnosis.model import Diagnosis
from bot.diagnosis.pipeline import diagnose_file
from bot.queue.work import Work
from bot.rules.book import rulebook
from bot.store import tables
from bot.store.database import Database
from bot.store.schema import migrate, open_for_writing
from tests.compat import story, surface
from tests.compat.record import diagnose
from tests.support.process import whyred
from tests.support.world import running_bot

RELEASE = Path(__file__).parent / "0.1.0"
ROOT = Path(__file__).parents[2]


def pinned(name):
    return json.loads((RELEASE / name).read_bytes())


def holds(now, then):
    """Whether a JSON value has all that an older one had."""
    if isinstance(then, dict):
        return all(holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def test_no_name_is_gone():
    now = surface.interface(ROOT)

    gone = {kind: set(names) - set(now[kind]) for kind, names in pinned("interface.json").items()}

    assert not any(gone.values()), gone


def test_an_error_keeps_its_fingerprint():
    assert surface.error_fingerprints() == pinned("fingerprints.json")["errors"]


@pytest.mark.parametrize(("log", "fingerprints"), pinned("fingerprints.json")["logs"].items())
def test_a_logs_failures_keep_their_fingerprints(log, fingerprints):
    found = diagnose(log)

    assert {failure.fingerprint for failure in found.failures + found.recovered} >= set(fingerprints)


@pytest.mark.parametrize(("line", "fingerprint"), pinned("outages.json").items())
def test_a_line_that_has_gained_a_rule_keeps_its_fingerprint(line, fingerprint):
    log = f"{line}\n##[error]Process completed with exit code 1.\n"

    found = next(diagnose_file(io.BytesIO(log.encode()), rulebook()))

    assert found.failures[0].fingerprint == fingerprint


@pytest.mark.parametrize("stored", pinned("diagnoses.json"), ids=lambda stored: stored["step"])
def test_a_stored_diagnosis_opens_whole(stored):
    adapter = TypeAdapter(Diagnosis)

    assert holds(adapter.dump_python(adapter.validate_python(stored), mode="json"), stored)


def test_a_stored_baseline_still_knows_its_lines():
    stored = (RELEASE / "baseline.bin").read_bytes()
    baseline = Baseline.from_bytes(stored)

    assert "[INFO] BUILD FAILURE" in baseline
    assert "[INFO] BUILD SUCCESS" not in baseline
    with (surface.FIXTURES / "logs/maven.log").open("rb") as file:
        assert Baseline.from_log(file).to_bytes() == stored == baseline.to_bytes()


def test_the_first_migration_installs_the_same_queue_tables_whatever_is_installed(postgres, monkeypatch):
    monkeypatch.setattr("procrastinate.schema.SchemaManager.get_schema", lambda: "SELECT 'a later schema'")
    url = postgres.new_database(empty=True)

    with closing(Database(url)) as database:
        database.call(migrate, "0001")

    assert surface.procrastinate_schema(url) == pinned("procrastinate.json")


@pytest.fixture(params=["sqlite", "postgres"])
def old_database(request, tmp_path):
    """As the release left it, with history and waiting work."""
    rows = (RELEASE / f"{request.param}.sql").read_text()
    if request.param == "sqlite":
        with closing(sqlite3.connect(tmp_path / "whyred.db")) as database:
            database.executescript(rows)
        return f"sqlite:///{tmp_path}/whyred.db"
    url = request.getfixturevalue("postgres").new_database(empty=True)
    with closing(Database(url)) as database:
        database.call(migrate, "0001")
    with psycopg.connect(url) as connection:
        connection.execute(f"DELETE FROM alembic_version; {rows}")
    return url


def test_queued_work_opens_whole(tmp_path):
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript((RELEASE / "sqlite.sql").read_text())
        payloads = [payload for (payload,) in database.execute("SELECT payload FROM work")]

    assert len(payloads) == 9
    for payload in payloads:
        assert holds(json.loads(Work.loads(payload).dumps()), json.loads(payload))


async def test_waiting_work_is_done_with_the_history_that_the_release_learned(github, old_database):
    async def nobody_listens():
        pass

    since = timedelta(seconds=int(time.time() - pinned("report.json")["at"]))
    repo, unsure = await story.history(github, nobody_listens, since)
    flaky, checked = await story.waiting(repo, unsure, since)

    async with running_bot(github, old_database, whyred_retention_days=36_500) as bot:
        assert "failed, then passed, 2 times" in await bot.summary(flaky)
        assert "holiday feed" in await bot.summary(checked)
        assert any("| Command | Does |" in comment.body for comment in flaky.comments)
        assert [check.name for check in unsure.checks] == ["whyred configuration"]
        config = await bot.services.database.run(lambda c: c.scalar(select(tables.repositories.c.config)))
        assert b"nightly" in config
        async with aiohttp.ClientSession(bot.url) as session:
            routes = [session.get("/healthz"), session.get("/metrics"), session.post("/webhook")]
            assert [(await answer).status for answer in routes] == [200, 200, 401]


async def test_the_report_shows_the_releases_history_under_the_same_names(old_database, tmp_path):
    open_for_writing(old_database).close()
    then = pinned("report.json")["report"]

    _, printed, _ = await whyred(
        "report", "acme/app", "--json", "--days", "3650", env={"DATABASE_URL": old_database}, cwd=tmp_path
    )

    now = json.loads(printed)
    assert set(surface.fields(then)) <= set(surface.fields(now))
    assert holds(now["failed_jobs"], then["failed_jobs"])
    assert [(test["test"], test["commits"]) for test in now["flaky_tests"]] == [
        ("tests/test_app.py::test_delivery", 2)
    ]
