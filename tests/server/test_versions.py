"""What changed since the job last passed on base."""

import pytest

from tests.support.outputs import BUG
from tests.support.world import LOOK, PROBABLY_YOURS, YOURS, fail, failed_run, green_run, heading

pytestmark = pytest.mark.pull_requests_only

INSTALLED = "Successfully installed numpy-{} pytest-8.3.4"
INSIDE = (
    "Traceback (most recent call last):\n"
    '  File "/opt/venv/lib/python3.12/site-packages/numpy/__init__.py", line 414, in __getattr__\n'
    "AttributeError: module 'numpy' has no attribute 'float_'"
)
MOVED = "`numpy` went from `2.2.1` to `2.3.0` since this job passed on `main`; this change does not pin it."


@pytest.mark.parametrize(
    ("output", "files", "expected", "is_named"),
    [
        (INSIDE, {}, LOOK, True),
        (BUG, {}, PROBABLY_YOURS, True),
        (INSIDE, {"requirements.txt": "numpy>=2.3\n"}, YOURS, False),
    ],
    ids=["the failure lies in it", "only a lead", "the change asked for it"],
)
async def test_a_moved_version_is_a_lead_and_never_an_excuse(bot, repo, output, files, expected, is_named):
    await green_run(repo, output=INSTALLED.format("2.2.1"))
    pr = await repo.open_pull(files=files)
    await failed_run(pr, f"{INSTALLED.format('2.3.0')}\n{output}")

    comment = await bot.summary(pr)

    assert (heading(comment), MOVED in comment) == (expected, is_named)


async def test_the_green_log_is_read_once(bot, github, repo):
    await green_run(repo, output=INSTALLED.format("2.2.1"))
    for _ in range(2):
        run = await (await repo.open_pull()).start_run()
        await fail(run, "test", f"{INSTALLED.format('2.3.0')}\n{BUG}")
        await bot.settle()
        await run.finish()
    await bot.settle()

    assert len(github.downloads) == 3
