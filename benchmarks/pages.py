"""Times each page of a real `whyred web`, with 200,000 stored failures.

python -m benchmarks.pages [--failures N] [--database URL]

A database that has the history already is used as it is, so make it on the same day.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from urllib.parse import urlsplit

from sqlalchemy import func, insert, select

from benchmarks import history
from bot.render import addresses
from bot.store import incidents, repositories, tables
from bot.store.schema import open_for_writing

MAX_MILLISECONDS = 300
ROUNDS = 7
WIDE_JOBS, WIDE_RUNS = 200, 30
SEARCHES = {
    "a test's name": "test_flaky7",
    "a word that half the failures have": "AssertionError",
    "a line with another path": "/ci/src/queue.py:77: TimeoutError: the queue flaky12 was not drained",
    "a line that is only similar": "AssertionError: assert 'invoice' == 'expected value'",
    "a line that nobody has seen": "terminate called after throwing an instance of 'std::bad_alloc'",
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--failures", type=int, default=history.FAILURES)
    parser.add_argument("--database")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        url = options.database or f"sqlite:///{folder}/whyred.db"
        with closing(open_for_writing(url)) as database:
            if not database.call(repositories.of_owner, history.OWNER):
                history.fill(database, options.failures, now=time.time())
            database.call(add_what_only_pages_read)
            pages = database.call(heaviest_pages, time.time())
        slowest = measure(url, pages)
    sys.exit(f"A page took more than {MAX_MILLISECONDS} ms" if slowest > MAX_MILLISECONDS else 0)


def add_what_only_pages_read(connection):
    """Sightings, the verdicts of open pull requests, and a wide matrix in the second repository."""
    if connection.execute(select(tables.assessments).limit(1)).first():
        return
    names = ("repository_id", "job_key", "fingerprint", "failed_job", "recovered", "at")
    seen = select(*(tables.failures.c[name] for name in names))
    connection.execute(insert(tables.sightings).from_select(names, seen.filter_by(place=0)))
    verdict = {"url": "", "verdict": "flaky", "confidence": "confirmed", "reasons": ["It has flaked."] * 3}
    verdicts = [verdict | {"key": name, "name": name, "title": f"`{name}` fails"} for name in history.JOBS]
    for pull in connection.execute(select(tables.pull_states).filter_by(is_open=True)).all():
        head = {"repository_id": pull.repository_id, "pull": pull.number, "sha": pull.head_sha}
        connection.execute(
            insert(tables.assessments).values(**head, at=pull.at, facts=b"", verdicts=verdicts)
        )
    newest = select(tables.branch_runs).filter_by(repository_id=2).order_by(tables.branch_runs.c.at.desc())
    for place, run in enumerate(connection.execute(newest.limit(WIDE_RUNS)).all()):
        wide = {"repository_id": 2, "run_id": 10**9 + place, "workflow_id": 2, "at": run.at}
        listed = {"workflow": "Matrix", "conclusion": "failure", "listed": True}
        connection.execute(insert(tables.branch_runs).values(run._asdict() | wide | listed))
        jobs = [
            wide
            | {"job_key": f"wide-{place}-{n}", "job": f"wheel (target {n})", "passed": (n + place) % 97 > 0}
            for n in range(WIDE_JOBS)
        ]
        connection.execute(insert(tables.branch_jobs), jobs)


def heaviest_pages(connection, now):
    """Of each kind of page, the one with the most failures behind it."""
    owner, failures = history.OWNER, tables.failures.c
    busiest, wide = (f"{owner}/{name}" for name in history.NAMES[:2])

    def commonest(column):
        counted = select(column).where(failures.repository_id == 1, column.is_not(None)).group_by(column)
        return connection.scalar(counted.order_by(func.count().desc()).limit(1))

    every = incidents.since(connection, range(1, len(history.NAMES) + 1), 0, now)
    test, pull = commonest(failures.test), commonest(failures.pull)
    key = connection.scalar(select(failures.job_key).filter_by(repository_id=1, test=test).limit(1))
    print(f"{connection.scalar(select(func.count(failures.at))):,} failures in {len(every):,} incidents")
    return {
        "The owner": addresses.owner(owner),
        "Its incidents of 90 days": addresses.incidents(owner, days=90),
        "The busiest repository": addresses.repository(busiest),
        "Its oldest commits": addresses.repository(busiest) + "?page=44",
        f"A matrix of {WIDE_JOBS} jobs, unfolded": addresses.repository(wide) + "?jobs=all",
        "The largest incident": addresses.incident(owner, max(every, key=lambda one: one.jobs).id),
        "The flakiest test": addresses.test(busiest, test),
        "A job": addresses.job(busiest, key),
        "A pull request": addresses.pull(busiest, pull),
        **{f"A search for {what}": addresses.search(owner, text) for what, text in SEARCHES.items()},
    }


def measure(url, pages):
    command = [Path(sys.executable).with_name("whyred"), "web"]
    environment = os.environ | {"DATABASE_URL": url}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            host = urlsplit(server.stdout.readline()).netloc
            return max(time_page(host, name, path) for name, path in pages.items())
        finally:
            server.terminate()


def time_page(host, name, path):
    times = []
    for _ in range(ROUNDS):
        began = time.perf_counter()
        with closing(HTTPConnection(host)) as connection:
            connection.request("GET", path)
            answer = connection.getresponse()
            size = len(answer.read())
        if answer.status != 200:
            sys.exit(f"{path} answered {answer.status}")
        times.append(1000 * (time.perf_counter() - began))
    print(f"{name}: {median(times):.0f} ms (from {min(times):.0f} to {max(times):.0f}), {size / 1000:.0f} kB")
    return median(times)


if __name__ == "__main__":
    main()
