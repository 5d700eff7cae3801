"""One pull request for each thing that can happen after a failure, for the server and for a replay."""

from datetime import UTC, datetime, timedelta

from bot.sandbox.state import Clock
from tests.support.outputs import BUG, BUGGY, pytest_output
from tests.support.world import failed_run, green_run, rerun_passes

OUTCOMES = [
    ("needs_fix", "passed_on_rerun"),
    ("needs_fix", "fixed_by_change"),
    ("needs_fix", "unknown"),
    ("needs_fix", "merged_and_passed"),
    ("needs_fix", "broke_base"),
    ("broken_on_base", "fixed_by_base"),
]


class PastClock(Clock):
    """For the sandbox: it begins some time ago, and each reading takes a second."""

    def __init__(self, ago):
        self.now = datetime.now(UTC).replace(microsecond=0) - ago

    def tick(self):
        self.now += timedelta(seconds=1)
        return self.now


async def every_outcome(repo, settle):
    async def red_pull(output, files, **details):
        pull = await repo.open_pull(files=files, **details)
        run = await failed_run(pull, output)
        await settle()
        return pull, run

    def fails(name):
        return pytest_output(**{f"test_{name}": f"KeyError: '{name}'"})

    await green_run(repo)
    _, run = await red_pull(fails("cured"), {"src/a.py": "A = 1\n"}, fork=True)
    await rerun_passes(run)

    pull, _ = await red_pull(BUG, BUGGY)
    await pull.push({"tests/test_dates.py": "assert True\n"})
    await green_run(pull)
    await settle()
    await pull.merge()

    pull, _ = await red_pull(fails("unrelated"), {"src/b.py": "B = 1\n"})
    await pull.push({"README.md": "Hello\n"})
    await green_run(pull)
    await settle()
    await pull.close()

    pull, _ = await red_pull(fails("merged"), {"src/c.py": "C = 1\n"})
    await pull.merge()
    await green_run(repo)

    pull, _ = await red_pull(fails("broken"), {"src/d.py": "D = 1\n"})
    await pull.merge()
    await settle()
    await failed_run(repo, fails("broken"))

    pull, _ = await red_pull(fails("broken"), {"src/e.py": "E = 1\n"})
    await repo.commit({"src/d.py": None})
    await green_run(repo)
    await pull.push(rebase=True)
    await green_run(pull)
    await settle()
