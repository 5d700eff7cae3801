"""Times `whyred report` as a whole process, and an update of the incidents, over 200,000 stored failures.

python -m benchmarks.report [--failures N] [--database URL]

A database that has the history already is used as it is.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path
from statistics import median

from sqlalchemy import select

from benchmarks import history
from bot.store import grouping, jobs, repositories, tables
from bot.store.schema import open_for_writing

MAX_SECONDS = 3
ROUNDS = 3
UPDATES = 20


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--failures", type=int, default=history.FAILURES)
    parser.add_argument("--database")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        url = options.database or f"sqlite:///{folder}/whyred.db"
        with closing(open_for_writing(url)) as database:
            if not (repos := database.call(repositories.of_owner, history.OWNER)):
                repos = history.write_jobs(database, options.failures, time.time())
            print(f"Making the incidents, as after an upgrade: {catch_up(database, repos[0]):.0f} s")
            updates = [
                update_after(database, repos[0], key) for key in database.call(newest_jobs, repos[0].id)
            ]
            print(
                f"An update after one failure: median {median(updates):.2f} s, at most {max(updates):.2f} s"
            )
        print(describe(report(url, history.OWNER, "--json")[0]))
        page = ("--html", f"{folder}/report.html")
        forms = [
            (history.OWNER,),
            (history.OWNER, "--json"),
            (history.OWNER, *page),
            (f"{history.OWNER}/app",),
        ]
        slowest = max(measure(url, form) for form in forms)
    sys.exit(f"The report took more than {MAX_SECONDS} s" if slowest > MAX_SECONDS else 0)


def catch_up(database, repo):
    began = time.perf_counter()
    database.call(grouping.look_for_ends, repo, time.time())
    while database.call(grouping.step, repo, time.time()):
        pass
    return time.perf_counter() - began


def newest_jobs(connection, repository_id):
    keys = select(tables.jobs.c.key).filter_by(repository_id=repository_id)
    return list(connection.scalars(keys.order_by(tables.jobs.c.at.desc()).limit(UPDATES)))


def update_after(database, repo, key):
    database.call(jobs.change, repo.id, [key])
    return catch_up(database, repo)


def report(url, *arguments):
    """Its output, and its seconds on the clock and of CPU."""
    command = [Path(sys.executable).with_name("whyred"), "report", *arguments]
    began, before = time.perf_counter(), os.times()
    ran = subprocess.run(command, env=os.environ | {"DATABASE_URL": url}, capture_output=True, check=True)
    return ran.stdout, time.perf_counter() - began, sum(os.times()[2:4]) - sum(before[2:4])


def measure(url, arguments):
    _, walls, cpus = zip(*(report(url, *arguments) for _ in range(ROUNDS)), strict=True)
    print(f"whyred report {' '.join(arguments[:2])}: {median(walls):.2f} s ({median(cpus):.2f} s of CPU)")
    return median(walls)


def describe(output):
    found = json.loads(output)
    kinds = Counter(incident["kind"] for incident in found["incidents"])
    return f"{sum(found['failed_jobs'].values()):,} failed jobs; incidents: {dict(kinds)}"


if __name__ == "__main__":
    main()
