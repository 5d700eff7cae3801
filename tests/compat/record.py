"""Pins a release. Run it in a checkout of that release, with this folder copied into it:

python -m tests.compat.record tests/compat/VERSION
"""

import asyncio
import json
import re
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from pydantic import TypeAdapter
from sqlalchemy import select

from bot.app.maintenance import CHORES
from bot.app.worker import MAX_CRASHES, TASKS, perform
from bot.diagnosis.baseline import Baseline
from bot.diagnosis.model import Diagnosis
from bot.queue.work import Work
from bot.render.embedded import AppVerdicts
from bot.sandbox import Sandbox
from bot.store import repositories, sessions, tables
from tests.compat import shop_story, story, studio_story, surface
from tests.compat.surface import diagnose
from tests.support.hooks import running_chat
from tests.support.postgres import Cluster, find_postgres
from tests.support.process import eventually, whyred
from tests.support.world import running_bot, summaries

STORED = ("logs/pytest-reruns.log", "logs/gcc.log", "logs/npm-conflict.log")
OUTAGES = Path(__file__).parents[1] / "diagnosis/outages.txt"


def save(path, data):
    path.write_text(json.dumps(data, indent=1, ensure_ascii=False) + "\n")


async def fill(url):
    """Returns what the release wrote on GitHub, and its reports."""
    async with Sandbox(web_url="https://github.example") as github, running_chat() as chat:
        alerts = studio_story.alerts_to(chat)
        async with running_bot(github, url, whyred_debounce_seconds=0.01, **alerts) as bot:
            repo, unsure = await story.history(github, bot.settle)
            shop = await shop_story.history(github, bot.settle)
            studio = await studio_story.history(github, bot.settle)
            await eventually(lambda: "numpy" in "".join(chat.texts("studio")))
            await bot.settle()
            kept = await bot.services.database.run(ids_that_people_hold, studio.player)
        async with running_bot(github, url, worker=False) as bot:
            await story.waiting(repo, unsure)
            await shop_story.waiting(shop)
            await leave_work_that_no_webhook_asks_for(bot.services, shop.repo)
            empty = [table.name for table in tables.metadata.sorted_tables if not await bot.rows(table)]
    assert set(empty) <= {"work"}, f"extend the story: it leaves {empty} empty"
    (issue,) = [issue for issue in shop.repo.issues.values() if issue.author == github.app.login]
    return {
        "issue": {"title": issue.title, "body": issue.body},
        "comment": summaries(shop.known)[0].body,
        "reports": {name: await report(name, url) for name in ("acme/app", "bazaar/shop")},
        "studio": kept | {"report": await report("studio", url)},
    }


def ids_that_people_hold(connection, repo):
    """A signed-in member's, and that of an incident which became part of another."""
    member = sessions.Member(1, "member", frozenset({(repo.installation.id, repo.id)}))
    merged = select(tables.incident_aliases.c.id).join(tables.repositories)
    return {
        "session": sessions.begin(connection, member, time.time() + 3600),
        "merged": connection.scalar(merged.where(tables.repositories.c.full_name.startswith("studio/"))),
    }


async def report(name, url):
    return json.loads((await whyred("report", name, "--json", env={"DATABASE_URL": url}, cwd="."))[1])


async def leave_work_that_no_webhook_asks_for(services, shop):
    def plan(scheduler):
        repo = repositories.get(scheduler.connection, shop.id)
        scheduler.track_issues(repo)
        scheduler.update_incidents(repo)
        scheduler.send_alerts("studio")
        for task in ("add_repository", "check_visibility", "refresh_open_pulls", "use_new_permissions"):
            scheduler.enqueue(repo, task, "")
        scheduler.enqueue(repo, "record_checks", shop.head.sha, sha=shop.head.sha)
        for name in CHORES:
            scheduler.chore(name)

    await services.transaction(plan)
    await perform(
        services,
        Work("refresh", f"refresh:{shop.id}:99", {"repository": shop.id, "number": 99}, crashes=MAX_CRASHES),
    )


def outages():
    """A line's fingerprint must outlive a new rule for it, and a change to its rule."""
    lines = OUTAGES.read_text(encoding="utf-8").splitlines()
    found = {line: surface.fingerprint_of_line(line) for line in lines if not line.startswith("$")}
    return {line: fingerprint for line, fingerprint in found.items() if fingerprint}


def main(folder):
    logs = sorted(f"{path.parent.name}/{path.name}" for path in surface.FIXTURES.glob("*/*.log"))
    failures = {name: (*diagnose(name).failures, *diagnose(name).recovered) for name in logs}
    in_logs = {
        name: sorted({f.fingerprint for f in found if f.fingerprint}) for name, found in failures.items()
    }
    save(folder / "fingerprints.json", {"errors": surface.error_fingerprints(), "logs": in_logs})
    save(folder / "outages.json", outages())
    save(folder / "embedded.json", AppVerdicts.model_json_schema())
    adapter = TypeAdapter(Diagnosis)
    save(folder / "diagnoses.json", [adapter.dump_python(diagnose(name), mode="json") for name in STORED])
    with (surface.FIXTURES / "logs/maven.log").open("rb") as file:
        (folder / "baseline.bin").write_bytes(Baseline.from_log(file).to_bytes())

    with tempfile.TemporaryDirectory() as scratch:
        written = asyncio.run(fill(f"sqlite:///{scratch}/whyred.db"))
        with closing(sqlite3.connect(f"{scratch}/whyred.db")) as database:
            (folder / "sqlite.sql").write_text("\n".join(database.iterdump()) + "\n")
            waiting = {
                json.loads(payload)["task"] for (payload,) in database.execute("SELECT payload FROM work")
            }
            assert waiting == {*TASKS, *CHORES, "send_alerts"}, f"extend the story: only {waiting} wait"
    with Cluster(find_postgres()) as cluster:
        on_postgres = asyncio.run(fill(url := cluster.new_database()))
        options = ["--data-only", "--column-inserts", "--exclude-table=procrastinate_events*"]
        dump = subprocess.check_output(["pg_dump", *options, url], text=True)
        rows = re.findall(r"(?m)^(?:INSERT|SELECT pg_catalog.setval)(?:[^';]|'[^']*')*;", dump)
        (folder / "postgres.sql").write_text("\n".join(rows) + "\n")
        save(folder / "procrastinate.json", surface.procrastinate_schema(url))
    save(folder / "studio.json", {"sqlite": written.pop("studio"), "postgres": on_postgres["studio"]})
    reports = written.pop("reports")
    save(folder / "report.json", {"at": time.time(), "report": reports["acme/app"]})
    save(folder / "shop.json", written | {"report": reports["bazaar/shop"]})
    save(folder / "interface.json", surface.interface(Path.cwd()))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
