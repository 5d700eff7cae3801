"""Programs written against a release keep working, and what it stored still opens."""

import base64
import json
import re
import sqlite3
import time
import zlib
from contextlib import closing
from functools import cache

import aiohttp
import jsonschema
import psycopg
import pytest
from pydantic import TypeAdapter
from sqlalchemy import Float, MetaData, select, update

from bot.app.local_pages import serve_locally
from bot.diagnosis.baseline import Baseline
from bot.diagnosis.model import Diagnosis
from bot.queue.work import Work
from bot.render.embedded import read_embedded
from bot.store import grouping, incidents, repositories, sessions, tables
from bot.store.database import Database
from bot.store.schema import migrate, open_for_writing
from tests.compat import shop_story, story, studio_story, surface
from tests.compat.pinned import FOLDER, RELEASES, holds, pinned
from tests.pages.reader import Reader
from tests.support.hooks import running_chat
from tests.support.process import eventually, whyred
from tests.support.world import running_bot, summaries

todays_interface = cache(lambda: surface.interface(FOLDER.parents[1]))
since_0_2_0 = pytest.mark.parametrize("release", list(RELEASES)[1:])
since_0_3_0 = pytest.mark.parametrize("release", list(RELEASES)[2:])


@pytest.fixture(params=RELEASES)
def release(request):
    return request.param


@pytest.fixture(params=["sqlite", "postgres"])
def old_database(request, release, tmp_path):
    """As the release left it a moment ago, with history and waiting work."""
    rows = (FOLDER / release / f"{request.param}.sql").read_text()
    if request.param == "sqlite":
        url = f"sqlite:///{tmp_path}/whyred.db"
        with closing(sqlite3.connect(tmp_path / "whyred.db")) as database:
            database.executescript(rows)
    else:
        url = request.getfixturevalue("postgres").new_database(empty=True)
        with closing(Database(url)) as database:
            database.call(migrate, RELEASES[release])
        with psycopg.connect(url) as connection:
            connection.execute(f"DELETE FROM alembic_version; {rows}")
    with closing(Database(url)) as database:
        database.call(move_times, time.time() - pinned(release, "report.json")["at"])
    return url


def move_times(connection, seconds):
    """Or the history would grow too old to count."""
    (stored := MetaData()).reflect(connection, only=lambda name, _: not name.startswith("procrastinate"))
    for table in stored.tables.values():
        for column in table.c:
            if isinstance(column.type, Float) and column.name != "seconds":
                connection.execute(update(table).where(column > 0).values({column: column + seconds}))
    if days := round(seconds / 86400) * ("failures" in stored.tables):
        failures, parts = stored.tables["failures"], stored.tables["incidents"]
        connection.execute(update(failures).values(day=failures.c.day + days))
        for part in connection.execute(select(parts)).all():
            its = update(parts).filter_by(repository_id=part.repository_id, id=part.id)
            connection.execute(its.values(days=[[day + days, *cost] for day, *cost in part.days]))


async def nobody_listens():
    pass


async def replay(github, release):
    """Brings GitHub to where it was when the release stopped."""
    repo, unsure = await story.history(github, nobody_listens)
    shop = await shop_story.history(github, nobody_listens) if release != "0.1.0" else None
    if release not in ("0.1.0", "0.2.0"):
        await studio_story.history(github, nobody_listens)
    flaky, checked = await story.waiting(repo, unsure)
    if shop:
        written = pinned(release, "shop.json")
        shop.tracking = await shop.repo.open_issue(**written["issue"], author=github.app.login)
        await shop.known.say(written["comment"], user=github.app.login)
        shop.archive = await shop_story.waiting(shop)
    return unsure, flaky, checked, shop


def test_every_record_is_tested():
    assert sorted(path.parent.name for path in FOLDER.glob("*/interface.json")) == sorted(RELEASES)


def test_no_name_is_gone(release):
    now = todays_interface()

    gone = {kind: set(names) - set(now[kind]) for kind, names in pinned(release, "interface.json").items()}

    assert not any(gone.values()), gone


def test_a_stored_diagnosis_opens_whole(release):
    adapter = TypeAdapter(Diagnosis)

    for stored in pinned(release, "diagnoses.json"):
        assert holds(adapter.dump_python(adapter.validate_python(stored), mode="json"), stored)


def test_a_stored_baseline_still_knows_its_lines(release):
    stored = (FOLDER / release / "baseline.bin").read_bytes()
    baseline = Baseline.from_bytes(stored)

    assert "[INFO] BUILD FAILURE" in baseline
    assert "[INFO] BUILD SUCCESS" not in baseline
    with (surface.FIXTURES / "logs/maven.log").open("rb") as file:
        assert Baseline.from_log(file).to_bytes() == stored == baseline.to_bytes()


def test_the_migrations_install_the_same_queue_tables_whatever_is_installed(release, postgres, monkeypatch):
    monkeypatch.setattr("procrastinate.schema.SchemaManager.get_schema", lambda: "SELECT 'a later schema'")
    url = postgres.new_database(empty=True)

    with closing(Database(url)) as database:
        database.call(migrate, RELEASES[release])

    assert surface.procrastinate_schema(url) == pinned(release, "procrastinate.json")


def test_queued_work_opens_whole(release):
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript((FOLDER / release / "sqlite.sql").read_text())
        payloads = [payload for (payload,) in database.execute("SELECT payload FROM work")]

    assert len(payloads) >= 9
    for payload in payloads:
        assert holds(json.loads(Work.loads(payload).dumps()), json.loads(payload))


async def test_waiting_work_is_done_with_the_history_that_the_release_learned(github, release, old_database):
    unsure, flaky, checked, _ = await replay(github, release)

    async with running_bot(github, old_database) as bot:
        assert "failed, then passed, 2 times" in await bot.summary(flaky)
        assert "holiday feed" in await bot.summary(checked)
        assert any("| Command | Does |" in comment.body for comment in flaky.comments)
        assert [check.name for check in unsure.checks] == ["whyred configuration"]
        config = select(tables.repositories.c.config).filter_by(full_name="acme/app")
        assert b"nightly" in await bot.services.database.run(lambda c: c.scalar(config))
        async with aiohttp.ClientSession(bot.url) as session:
            routes = [session.get("/healthz"), session.get("/metrics"), session.post("/webhook")]
            assert [(await answer).status for answer in routes] == [200, 200, 401]
        results = bot.services.metrics.tasks.collect()[0].samples
        assert {sample.labels["result"] for sample in results} == {"done"}


@since_0_2_0
async def test_marks_tracking_issues_and_backfills_go_on(github, release, old_database):
    *_, shop = await replay(github, release)

    async with running_bot(github, old_database) as bot:
        assert f"#{shop.issue.number}" in await bot.summary(shop.known)
        assert summaries(shop.known)[0].edits  # the release's own comment
        assert "`maintainer` says that it is a real failure" in await bot.summary(shop.real)
        assert any(comment.body.startswith("<!-- whyred:reply") for comment in shop.real.comments)
        check = max(shop.waived.checks, key=lambda check: check.id)
        assert (check.conclusion, "the release cannot wait" in check.summary) == ("success", True)

        assert list(shop.repo.issues.values()) == [shop.issue, shop.tracking]
        assert "failed 7 times in a row" in shop.tracking.body

        read = select(tables.jobs.c.name).filter_by(repository_id=shop.archive.id)
        assert await bot.services.database.run(lambda c: c.scalars(read).all()) == ["test"]

        comment = summaries(shop.known)[0].body
    # An older `whyred status` reads today's comments.
    packed = re.search(r"<!-- whyred:verdicts (\S+) -->\s*\Z", comment)[1]
    embedded = json.loads(zlib.decompress(base64.b64decode(packed)))
    jsonschema.validate(embedded, pinned(release, "embedded.json"))


@since_0_3_0
async def test_incidents_alerts_and_sessions_go_on(github, release, old_database, tmp_path):
    then = pinned(release, "studio.json")["sqlite" if old_database.startswith("sqlite") else "postgres"]
    now = await report_on("studio", old_database, tmp_path)
    assert set(surface.fields(then["report"])) <= set(surface.fields(now))
    (incident,), (dispute,) = now["incidents"], now["disputes"]
    assert all(incident[key] == then["report"]["incidents"][0][key] for key in ("id", "jobs", "owners"))
    assert (incident["owners"], dispute["why"]) == (["@studio/media"], "there are seats")

    await replay(github, release)
    repos = [github.repository(f"studio/{name}") for name in ("player", "editor")]
    async with (
        running_chat() as chat,
        running_bot(
            github, old_database, whyred_debounce_seconds=0.001, **studio_story.alerts_to(chat)
        ) as bot,
    ):
        read, ids = bot.services.database.run, [repo.id for repo in repos]
        assert (await read(incidents.get, ids, then["merged"], time.time())).id == incident["id"]
        assert (await read(sessions.member_of, then["session"], time.time())).login == "member"
        story.number_from(github, 9_000_000_001)
        for repo in repos:
            await story.whole_run(repo, commit=await repo.commit())

        (message,) = await eventually(lambda: chat.texts("studio"))
    assert message.startswith("Ended")


@since_0_2_0
def test_the_verdicts_in_the_releases_comment_are_read(release):
    (entry,) = read_embedded(pinned(release, "shop.json")["comment"]).entries

    assert entry[0] == "known_issue"


async def report_on(name, url, folder):
    open_for_writing(url).close()
    return json.loads((await whyred("report", name, "--json", env={"DATABASE_URL": url}, cwd=folder))[1])


async def test_the_report_shows_the_releases_history_under_the_same_names(release, old_database, tmp_path):
    then = pinned(release, "report.json")["report"]

    now = await report_on("acme/app", old_database, tmp_path)

    assert set(surface.fields(then)) <= set(surface.fields(now))
    assert holds(now["failed_jobs"], then["failed_jobs"])
    assert [(test["test"], test["commits"]) for test in now["flaky_tests"]] == [
        ("tests/test_app.py::test_delivery", 2)
    ]
    assert ("flake", "tests/test_app.py::test_delivery") in [(i["kind"], i["test"]) for i in now["incidents"]]


@since_0_2_0
async def test_the_report_shows_marks_runners_and_the_default_branch(release, old_database, tmp_path):
    then = pinned(release, "shop.json")["report"]

    now = await report_on("bazaar/shop", old_database, tmp_path)

    assert set(surface.fields(then)) <= set(surface.fields(now))
    # 0.2.0 guessed a verdict for the default branch's jobs, which now count as unclear.
    assert sum(now["failed_jobs"].values()) == sum(then["failed_jobs"].values())
    assert now["failed_jobs"]["known_issue"] == then["failed_jobs"]["known_issue"] > 0
    for section in ("corrections", "job_failure_rates", "runners", "rerun_cures"):
        assert then[section] and holds(now[section], then[section])


async def test_the_pages_show_its_history(old_database):
    with closing(open_for_writing(old_database)) as database:
        while database.call(grouping.step, database.call(repositories.named, "acme/app"), time.time()):
            pass
        async with serve_locally(database) as origin:
            pages = await Reader(origin).open_all("/ci/acme")

    assert any("/ci/acme/app/jobs/" in link for link in pages["/ci/acme/app/pulls/2"].links())
