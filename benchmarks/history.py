"""Four weeks of a busy owner's failures, for the benchmarks of the report and the pages.

It writes what the server stores of each job. The product itself then makes the failures and incidents.
"""

import io
import random
from collections import defaultdict
from dataclasses import asdict

from pydantic import TypeAdapter
from sqlalchemy import Text, bindparam, cast, insert

from bot.diagnosis.model import Diagnosis, JobFacts
from bot.diagnosis.pipeline import diagnose_job
from bot.rules.config import RepoConfig
from bot.store import grouping, repositories, tables
from bot.store.repositories import Repo

OWNER = "acme"
FAILURES = 200_000
DAYS = 28
NAMES = ("app", "api", "audio", "billing", "cli", "data", "docs", "infra", "mobile", "sdk", "search", "web")
SHARES = (6, 3, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1)
JOBS = ("lint", "build", "test (3.11)", "test (3.12)", "test (3.13)", "e2e")
# Out of 100 failed pushes, each of which fails three jobs, or one for a flake or a bad runner.
KINDS = {"own": 38, "flake": 45, "outage": 6, "broken": 7, "release": 2, "runner": 2}
FLAKY_TESTS = 40  # in each repository
RUN_SECONDS = 1800  # between runs of a default branch
RED_RUNS = 4  # of each day's, in each repository
BATCH = 5000

_TEST = """\
=================================== FAILURES ===================================
______________________________ test_SUBJECT ______________________________
tests/test_SUBJECT.py:41: in test_SUBJECT
    check(result)
E   {error}
=========================== short test summary info ============================
FAILED tests/test_SUBJECT.py::test_SUBJECT - {error}
========================= 1 failed, 120 passed in 52.1s ========================="""
OUTPUTS = {
    "own": _TEST.format(error="AssertionError: assert 'SUBJECT' == 'expected value'"),
    "flake": _TEST.format(error="TimeoutError: the queue SUBJECT was not drained"),
    "broken": _TEST.format(error="KeyError: 'no column named SUBJECT'"),
    "release": _TEST.format(error="AttributeError: module 'numpy' has no attribute 'float_'"),
    "outage": "npm error network request to https://npm.acme.example/SUBJECT failed: socket hang up",
    "runner": "RuntimeError: No HIP GPUs are available",
}
VERDICTS = {
    "own": "needs_fix",
    "flake": "flaky",
    "broken": "broken_on_base",
    "release": "widespread",
    "outage": "infrastructure",
    "runner": "infrastructure",
}
OUTCOMES = {"own": "fixed_by_change", "broken": "fixed_by_base", "release": None}


def fill(database, failures=FAILURES, *, now):
    """Returns the repositories, the busiest first. A failure is one failed job."""
    repos = write_jobs(database, failures, now)
    while database.call(grouping.step, repos[0], now):
        pass
    return repos


def write_jobs(database, failures, now):
    repos = [Repo(id, 1, f"{OWNER}/{name}", "main") for id, name in enumerate(NAMES, 1)]
    history = _History(database, now)
    for repo in repos:
        database.call(repositories.remember, repo, now)
        history.default_branch(repo, most_red=failures // 100 // len(repos))
    while history.count < failures:
        history.push(history.chance.choices(repos, SHARES)[0], room=failures - history.count)
    history.flush()
    return repos


def template(output):
    log = f"##[group]Run ./ci.sh\n##[endgroup]\n{output}\n##[error]Process completed with exit code 1.\n"
    found = diagnose_job(io.BytesIO(log.encode()), RepoConfig().book())
    return found, TypeAdapter(Diagnosis).dump_json(found).decode()


class _History:
    def __init__(self, database, now):
        self.database, self.start = database, now - DAYS * 86400
        self.chance, self.count, self.runs = random.Random(20), 0, 0
        self.rows, self.pulls = defaultdict(list), set()
        self.templates = {kind: template(output) for kind, output in OUTPUTS.items()}

    def default_branch(self, repo, most_red):
        """It is broken once a day, and in one repository it still is."""
        a_day = 86400 // RUN_SECONDS
        for number in range(DAYS * a_day):
            at, day, place = self.start + number * RUN_SECONDS, *divmod(number, a_day)
            is_red = place >= a_day - RED_RUNS and (DAYS - day) * RED_RUNS <= most_red
            is_red &= day < DAYS - 1 or repo.id == 1
            run, url = self._run(repo)
            ours = {"repository_id": repo.id, "run_id": run, "workflow_id": 1, "at": at}
            is_listed = is_red or place < 3
            result = {
                "conclusion": "failure" if is_red else "success",
                "ended_at": at + 600,
                "listed": is_listed,
            }
            self.rows[tables.branch_runs].append(
                ours | result | {"workflow": "CI", "sha": _sha(run), "url": url}
            )
            for name in JOBS if is_listed else ():
                key, failed = f"{run}-{JOBS.index(name)}", is_red and name == JOBS[2]
                listed = {"job_key": key, "job": name, "name": name, "passed": not failed}
                self.rows[tables.branch_jobs].append(ours | listed)
                if failed:
                    self._job(repo, "broken", f"day{day}", (run, url), name, at + 590, None)

    def push(self, repo, room):
        chance, (run, url) = self.chance, self._run(repo)
        kind, day = chance.choices(list(KINDS), list(KINDS.values()))[0], chance.randrange(DAYS - 1)
        into_day, subject = chance.uniform(0, 86400), f"case{run}"
        if kind == "flake":
            subject = f"flaky{int(FLAKY_TESTS * chance.random() ** 2)}"
        elif kind == "broken":
            into_day, subject = 86400 - chance.uniform(0, (RED_RUNS - 1) * RUN_SECONDS), f"day{day}"
        elif kind == "outage":
            day, into_day = day // 2 * 2, 40000 + into_day / 24
        elif kind in ("release", "runner"):
            day = day // 9 * 9
        at = self.start + day * 86400 + into_day
        pull = 1 + day * 300 + chance.randrange(300)
        for name in chance.sample(JOBS[2:], min(room, 1 if kind in ("flake", "runner") else 3)):
            self._job(repo, kind, subject, (run, url), name, at, pull)
        counts = {"ubuntu-latest": [5, 0 if kind == "runner" else 2], "gpu-1": [1, int(kind == "runner")]}
        ours = {"repository_id": repo.id, "at": at}
        self.rows[tables.runner_counts].append(ours | {"run_id": run, "counts": counts})
        if (repo.id, pull) not in self.pulls:
            self.pulls.add((repo.id, pull))
            state = {
                "number": pull,
                "title": f"Change {subject}",
                "author": f"a{pull % 53}",
                "head_sha": _sha(run),
            }
            is_open = day >= DAYS - 3 and pull % 10 == 0
            self.rows[tables.pull_states].append(ours | state | {"is_open": is_open, "red_sha": _sha(run)})
        if len(self.rows[tables.jobs]) >= BATCH:
            self.flush()

    def flush(self):
        def write(connection):
            for table, rows in self.rows.items():
                # The diagnosis is JSON already.
                text = bindparam("text", type_=Text)
                is_postgres = connection.dialect.name == "postgresql"
                as_is = {"diagnosis": cast(text, tables.jobs.c.diagnosis.type) if is_postgres else text}
                connection.execute(
                    insert(table).values(as_is) if table is tables.jobs else insert(table), rows
                )

        self.database.call(write)
        self.rows.clear()

    def _run(self, repo):
        self.runs += 1
        return self.runs, f"https://github.com/{repo.full_name}/actions/runs/{self.runs}"

    def _job(self, repo, kind, subject, run, name, at, pull):
        self.count += 1
        (found, text), (run_id, url) = self.templates[kind], run
        failure, is_cured = found.failures[0], kind not in OUTCOMES and self.chance.random() < 0.8
        fingerprint = failure.fingerprint if kind == "runner" else f"{kind}-{subject}"
        shared = {
            "repository_id": repo.id,
            "key": f"{run_id}-{JOBS.index(name)}",
            "name": name,
            "url": f"{url}/job/{self.count}",
            "sha": _sha(run_id),
            "pull": pull,
            "from_fork": False,
            "at": at,
            "workflow_id": 1,
            "verdict": VERDICTS[kind] if pull else None,
        }
        self.rows[tables.jobs].append(
            shared
            | {
                "job_id": self.count,
                "conclusion": "failure",
                "author": f"a{(pull or 0) % 53}",
                "base": "main",
                "seconds": self.chance.uniform(60, 1200),
                "rules_digest": "",
                "facts": asdict(JobFacts(name, "failure")),
                "text": text.replace(failure.fingerprint, fingerprint).replace("SUBJECT", subject),
                "tries": 1,
                "read_at": at,
                "rerun_passed": is_cured or None,
                "rerun_at": at + 900 if is_cured else None,
                "runner": "gpu-1" if kind == "runner" else None,
                "moved": [["numpy", "1.26.4", "2.0.0"]] if kind == "release" else [],
            }
        )
        if pull:
            # One verdict in fifty proves wrong.
            outcome = "passed_on_rerun" if is_cured or self.count % 50 == 0 else OUTCOMES.get(kind)
            judged = {"confidence": "confirmed", "rule": failure.rule or failure.category, "title": subject}
            ended = {"outcome": outcome, "outcome_url": url, "outcome_at": outcome and at + 900}
            self.rows[tables.outcomes].append(shared | judged | ended | {"started_at": at - 600})


def _sha(run_id):
    return f"{run_id * 0x9E3779B97F4A7C15F39CC0605CEDC8341082276B % 16**40:040x}"
