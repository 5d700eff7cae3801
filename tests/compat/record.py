"""Pins a release. Run it in a checkout of that release, with this folder copied into it:

python -m tests.compat.record tests/compat/VERSION
"""

import asyncio
import json
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from pydantic import TypeAdapter

from bot.diagnosis.baseline import Baseline
from bot.diagnosis.model import Diagnosis
from bot.diagnosis.pipeline import diagnose_file
from bot.rules.book import rulebook
from bot.sandbox import Sandbox
from tests.compat import story, surface
from tests.support.postgres import Cluster, find_postgres
from tests.support.process import whyred
from tests.support.world import running_bot

STORED = ("logs/pytest-reruns.log", "logs/gcc.log", "logs/npm-conflict.log")


def save(path, data):
    path.write_text(json.dumps(data, indent=1, ensure_ascii=False) + "\n")


def diagnose(name):
    with (surface.FIXTURES / name).open("rb") as file:
        return next(diagnose_file(file, rulebook()))


async def fill(url):
    """Returns the report, as the release prints it."""
    async with Sandbox(web_url="https://github.example") as github:
        async with running_bot(github, url) as bot:
            repo, unsure = await story.history(github, bot.settle)
        async with running_bot(github, url, worker=False):
            await story.waiting(repo, unsure)
    return json.loads((await whyred("report", "acme/app", "--json", env={"DATABASE_URL": url}, cwd="."))[1])


def main(folder):
    logs = sorted(f"{path.parent.name}/{path.name}" for path in surface.FIXTURES.glob("*/*.log"))
    failures = {name: (*diagnose(name).failures, *diagnose(name).recovered) for name in logs}
    in_logs = {
        name: sorted({f.fingerprint for f in found if f.fingerprint}) for name, found in failures.items()
    }
    save(folder / "fingerprints.json", {"errors": surface.error_fingerprints(), "logs": in_logs})
    adapter = TypeAdapter(Diagnosis)
    save(folder / "diagnoses.json", [adapter.dump_python(diagnose(name), mode="json") for name in STORED])
    with (surface.FIXTURES / "logs/maven.log").open("rb") as file:
        (folder / "baseline.bin").write_bytes(Baseline.from_log(file).to_bytes())

    with tempfile.TemporaryDirectory() as scratch:
        report = asyncio.run(fill(f"sqlite:///{scratch}/whyred.db"))
        with closing(sqlite3.connect(f"{scratch}/whyred.db")) as database:
            (folder / "sqlite.sql").write_text("\n".join(database.iterdump()) + "\n")
    with Cluster(find_postgres()) as cluster:
        asyncio.run(fill(url := cluster.new_database()))
        options = ["--data-only", "--column-inserts", "--exclude-table=procrastinate_events*"]
        dump = subprocess.check_output(["pg_dump", *options, url], text=True)
        rows = [line for line in dump.splitlines() if line.startswith(("INSERT", "SELECT pg_catalog.setval"))]
        (folder / "postgres.sql").write_text("\n".join(rows) + "\n")
        save(folder / "procrastinate.json", surface.procrastinate_schema(url))
    save(folder / "report.json", {"at": time.time(), "report": report})
    save(folder / "interface.json", surface.interface(Path.cwd()))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
