"""A busy repository's stored past, for the server benchmark."""

import time
from contextlib import closing

from sqlalchemy import delete, insert, select

from bot.store import grouping, tables
from bot.store.database import Database

FAILURES = 200_000
BRANCH_RUNS = 5000
DAYS = 59
BATCH = 5000


def multiply_history(url):
    """Copies the stored jobs, which the server itself has read, over many commits and days."""
    with closing(Database(url)) as database:
        database.call(_multiply)
        for repo in database.call(grouping.with_work):
            while database.call(grouping.step, repo, time.time()):
                pass


def forget_last_pruning(url):
    with closing(Database(url)) as database:
        database.call(lambda connection: connection.execute(delete(tables.chores).filter_by(name="prune")))


def _multiply(connection):
    def rows(table):
        return [dict(row) for row in connection.execute(select(table)).mappings()]

    jobs, run, now = rows(tables.jobs), rows(tables.branch_runs)[0], time.time()
    seen = {row["job_key"]: row for row in rows(tables.sightings)}
    of_run = {"repository_id": run["repository_id"], "workflow_id": run["workflow_id"]}
    for start in range(0, FAILURES, BATCH):
        new = {table: [] for table in (tables.jobs, tables.sightings, tables.branch_runs, tables.branch_jobs)}
        for number in range(start, start + BATCH):
            job, at = jobs[number % len(jobs)], now - 3600 - DAYS * 86400 * number / FAILURES
            key, sha, passed = f"past-{number}", f"{number // 3:040x}", number % 7 < 3
            on_branch = number % (FAILURES // BRANCH_RUNS + 1) == 0
            origin = {
                "sha": sha,
                "pull": None if on_branch else 1000 + number // 9,
                "author": f"a{number % 53}",
            }
            new[tables.jobs].append(
                job | origin | {"key": key, "at": at, "rerun_passed": passed, "is_indexed": None}
            )
            new[tables.sightings].append(seen[job["key"]] | {"job_key": key, "at": at, "recovered": passed})
            if on_branch:
                new[tables.branch_runs].append(run | {"run_id": number, "sha": sha, "at": at, "ended_at": at})
                result = of_run | {"run_id": number, "at": at}
                new[tables.branch_jobs] += [
                    result | {"job_key": key, "job": job["name"], "passed": False},
                    *(
                        result | {"job_key": name, "job": name, "passed": True}
                        for name in {other["name"] for other in jobs} - {job["name"]}
                    ),
                ]
        for table, values in new.items():
            connection.execute(insert(table), values)
