"""Suspects in the comment, the check and a tracking issue."""

import json
import re

from tests.support.outputs import BUG
from tests.support.world import configure, failed_run, green_run

DATES = "def parse(text):\n    return Date(text{})\n"
INSTALLED = "Successfully installed tzdata-{} pytest-8.3.4"


async def test_the_first_suspect_is_shown_linked_and_annotated(bot, repo):
    await configure(repo, "check: {enabled: true}")
    await repo.commit(files={"shop/dates.py": DATES.format("")})
    await green_run(repo)
    files = {"README.md": "Dates\n", "shop/dates.py": DATES.format("[1:]"), "shop/tax.py": "RATE = 2\n"}
    pr = await repo.open_pull(files=files)
    await failed_run(pr, BUG)

    comment, check = await bot.summary(pr), pr.checks[-1]

    assert re.search(r"This change edits \[`shop/dates.py:2`\]\(\S+/blob/\w{40}/shop/dates.py#L2\)", comment)
    assert "```diff\n  def parse(text):\n-     return Date(text)\n+     return Date(text[1:])\n```" in comment
    assert comment.count("This change edits") == 1
    assert [(note.path, note.line) for note in check.annotations] == [("shop/dates.py", 2)]
    (job,) = json.loads(re.search(r"(?s)```json\n(.*?)\n```", check.text)[1])["jobs"]
    why = "This change edits shop/dates.py:2, the file that the failing test is named after."
    assert job["suspects"] == [{"path": "shop/dates.py", "line": 2, "why": why}]


async def test_a_tracking_issue_ranks_the_pull_requests_and_names_what_moved(bot, repo):
    await configure(repo, "issues: {enabled: true}")
    await green_run(repo, "test (default, 1/3)", output=INSTALLED.format("2025.1"))
    harmless = await repo.open_pull(files={"shop/tax.py": "RATE = 2\n"})
    await harmless.merge()
    culprit = await repo.open_pull(files={"shop/dates.py": DATES.format("[1:]")})
    await culprit.merge()
    for _ in range(2):
        await failed_run(repo, f"{INSTALLED.format('2025.2')}\n{BUG}", "test (default, 1/3)")
        await bot.settle()
        await repo.commit()

    (issue,) = repo.issues.values()

    assert issue.title == "`test (default)` fails on `main`"
    assert f"Merged between them: #{culprit.number}, #{harmless.number}." in issue.body
    assert f"The likeliest cause: #{culprit.number} edits `shop/dates.py:1`" in issue.body
    assert "`tzdata` went from `2025.1` to `2025.2` since it last passed." in issue.body
