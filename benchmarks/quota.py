"""Counts the calls to the sandbox that GitHub would charge to the quota, and all requests.

python -m benchmarks.quota [--against OTHER_WHYRED] [--only WORD] [--list]

OTHER_WHYRED is the command of another installation, such as a release. `--list` shows each request.
"""

import argparse
import asyncio
import sqlite3
import sys
import tempfile
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from bot.sandbox import Sandbox
from tests.support.outputs import pytest_output
from tests.support.process import QUICK, Server
from tests.support.quota import charged, requests_of
from tests.support.world import configure, fail, green_run, succeed, summaries

THIS = (sys.executable, "-m", "bot")
FILES = {
    "src/app.py": "total = 0\n",
    "tests/test_app.py": "pass\n" * 50,
    ".github/workflows/ci.yml": "on: push\n",
}
SECONDS_BETWEEN_STEPS = 300
POLLS = 20


@dataclass(frozen=True)
class Story:
    config: str | None = None
    fork: bool = False
    passes: bool = False
    is_first: bool = False  # of a new installation and a new process
    fails_early: bool = False  # so that the comment is written, and edited when the run ends
    is_busy: bool = False  # 60 other runs come between base's and its own, and one more before each refresh


STORIES = {
    "No failed job": Story(passes=True),
    "One failed job": Story(),
    "with a configuration file": Story(config="skip_drafts: true"),
    "from a fork": Story(fork=True),
    "in a busy repository": Story(is_busy=True),
    "with cold caches": Story(is_first=True),
    "while another job runs on": Story(fails_early=True),
    "with the check on": Story(config="check: {enabled: true}"),
}
TARGETS = {"One failed job": 10, "One failed job: a refresh": 1}


class Stage:
    def __init__(self, github, server, database):
        self.github, self.server, self.database = github, server, database
        self.repo = github.repository("acme/app")

    @asynccontextmanager
    async def step(self):
        """What happens inside is heard of at once, and some minutes after the last step."""
        with closing(sqlite3.connect(self.database, timeout=30)) as connection, connection:
            for _, name, *_ in connection.execute("PRAGMA table_info(repositories)").fetchall():
                if name in ("config_read_at", "config_search_at"):
                    connection.execute(
                        f"UPDATE repositories SET {name} = {name} - ?", [SECONDS_BETWEEN_STEPS]
                    )
        self.github.webhooks.hold()
        yield
        await self.github.webhooks.release()
        await self.server.idle()
        await self.github.webhooks.settle()
        await self.server.idle()

    async def pull_request(self, story, name):
        async with self.step():
            pull = await self.repo.open_pull(
                author=name, fork=story.fork, files={"src/app.py": f"{name} = 1\n"}
            )
            run = await pull.start_run(jobs=["test", "lint"])
        async with self.step():
            if not story.passes:
                await fail(run, "test", pytest_output(**{f"test_{name}": f"KeyError: '{name}'"}))
            if not story.fails_early:
                await run.finish()
        if story.fails_early:
            async with self.step():
                await run.finish()
        assert [f"test_{name}" in comment.body for comment in summaries(pull)] == [True] * (not story.passes)
        return pull

    async def other_runs(self, count):
        with self.github.webhooks.dropped():
            for _ in range(count):
                await green_run(await self.repo.open_pull())


async def life_and_refresh(story, program):
    """The requests for a pull request, and then for a refresh of it that finds nothing new."""
    with tempfile.TemporaryDirectory() as scratch:
        async with Sandbox() as github:
            database, repo = Path(scratch, "whyred.db"), github.repository("acme/app")
            await repo.commit(FILES)
            if story.config:
                await configure(repo, story.config)
            await green_run(repo)
            env = QUICK | github.env() | {"DATABASE_URL": f"sqlite:///{database}"}
            env["WHYRED_DEBOUNCE_SECONDS"] = "0.4"  # long enough to merge the work of one step
            async with Server(env=env, cwd=scratch, program=program) as server:
                github.webhook_url = f"{server.url}/webhook"
                stage = Stage(github, server, database)
                await stage.other_runs(60 * story.is_busy)
                if not story.is_first:
                    await stage.pull_request(story, "first")
                github.requests.clear()
                pull = await stage.pull_request(story, "second")
                life = requests_of(github)
                if story.passes:
                    return {"": life}
                await stage.other_runs(story.is_busy)
                github.requests.clear()
                async with stage.step():
                    await github.webhooks.send(replace(github.webhooks.last("pull_request"), guid="again"))
                assert len(summaries(pull)) == 1
                return {"": life, ": a refresh": requests_of(github)}


async def waiting(program):
    """`status --wait` follows four jobs, of which the first fails. One ends before every fifth look."""
    with tempfile.TemporaryDirectory() as scratch:
        async with Sandbox() as github:
            repo, names = github.repository("acme/app"), ["test", "lint", "docs", "build"]
            await repo.commit(FILES)
            await green_run(repo)
            pull = await repo.open_pull(files={"src/app.py": "total = 1\n"})
            run = await pull.start_run(jobs=names)
            env = {"GH_API_URL": github.api_url, "GH_TOKEN": github.personal_token()}
            env |= {"XDG_CACHE_HOME": scratch, "HOME": scratch, "WHYRED_RETRY_SECONDS": "0.0002"}
            hold_a_look = partial(github.faults.hang, "GET", "/acme/app$")
            look = hold_a_look()
            process = await asyncio.create_subprocess_exec(
                *program,
                *("status", str(pull.number), "--repo", "acme/app", "--wait"),
                env=env,
                cwd=scratch,
                stdout=asyncio.subprocess.PIPE,
                stderr=asyncio.subprocess.DEVNULL,
            )
            for number in range(1, POLLS):
                await look.reached()
                if number == 5:
                    await fail(run, "test", pytest_output(test_total="KeyError: 'total'"))
                elif number % 5 == 0:
                    await succeed(run, names[number // 5 - 1])
                held, look = look, hold_a_look()
                held.release()
            await look.reached()
            await run.finish()
            look.release()
            assert b"test_total" in (await process.communicate())[0]
            return {"": requests_of(github)}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--against", metavar="OTHER_WHYRED", help="compare with this command")
    parser.add_argument("--only", metavar="WORD", default="", help="the rows whose name holds it")
    parser.add_argument("--list", action="store_true")
    options = parser.parse_args()
    programs = [THIS, *([(options.against,)] if options.against else [])]
    measures = {name: partial(life_and_refresh, story) for name, story in STORIES.items()}
    measures[f"status --wait, {POLLS} looks"] = waiting

    async def of_each(measure):
        return await asyncio.gather(*map(measure, programs))

    print(f"{'Calls that count (all requests)':42}{'this':>12}{'other' * bool(options.against):>12}")
    missed = []
    for name in [name for name in measures if options.only in name]:
        results = asyncio.run(of_each(measures[name]))
        for part, ours in results[0].items():
            cells = (f"{len(charged(its[part]))} ({len(its[part])})" for its in results)
            print(f"{name + part:42}" + "".join(f"{cell:>12}" for cell in cells))
            for request in ours if options.list else ():
                print(f"    {request.status} {request.method} {request.path} {request.query or ''}")
            missed += [name + part] * (len(charged(ours)) > TARGETS.get(name + part, len(ours)))
    sys.exit(f"Targets missed: {', '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    main()
