"""Incidents, from webhooks to the report and the tracking issue."""

import json
import time
from datetime import timedelta

import pytest

from bot.store import incidents, repositories
from tests.support.outputs import BUG, pytest_output
from tests.support.process import whyred
from tests.support.world import calls, configure, failed_run, green_run

OUTAGE = "npm error network request to https://packages.example.org/react failed, reason: socket hang up"
INSTALLED = "Successfully installed numpy-{} pytest-8.3.4"
NO_FLOAT = "AttributeError: module 'numpy' has no attribute 'float_'"


async def incidents_of(bot):
    def read(connection):
        ids = [repo.id for repo in repositories.of_owner(connection, "acme")]
        return incidents.since(connection, ids, 0, time.time())

    await bot.settle()
    return await bot.services.database.run(read)


@pytest.mark.both_databases
async def test_a_broken_branch_has_suspects_and_owners_and_the_report_lists_it(
    bot, repo, database_url, tmp_path
):
    await repo.commit({"CODEOWNERS": "* @acme/all\n/tests/ @acme/qa\n", "docs/CODEOWNERS": "* @unread\n"})
    await green_run(repo)
    culprit = await repo.open_pull()
    bad = await culprit.merge()
    await failed_run(repo, BUG)
    await failed_run(repo, BUG, commit=await repo.commit())
    await failed_run(await repo.open_pull(), BUG)
    (incident,) = await incidents_of(bot)
    assert [suspect.name for suspect in incident.suspects] == [
        f"acme/app#{culprit.number}",
        f"acme/app@{bad.sha[:7]}",
    ]
    assert incident.is_live

    _, out, _ = await whyred("report", "acme", "--json", env={"DATABASE_URL": database_url}, cwd=tmp_path)

    (listed,) = json.loads(out)["incidents"]
    expected = {"kind": "broken_branch", "repositories": ["acme/app"], "ended": None, "jobs": 3, "pulls": 1}
    assert listed == listed | expected | {"owners": ["@acme/qa"], "id": incident.id}


async def test_owners_are_read_once_and_again_when_a_push_changes_them(bot, github, repo):
    def reads():
        return sum("CODEOWNERS" in request.path for request in calls(github, ""))

    await repo.commit({".github/CODEOWNERS": "* @all\n/.github/workflows/ @acme/infra\n"})
    await failed_run(await repo.open_pull(), OUTAGE, command="npm ci")
    assert (await incidents_of(bot), reads()) == ([], 0)

    for _ in range(2):
        await failed_run(
            await repo.open_pull(files={".github/CODEOWNERS": "* @me"}), OUTAGE, command="npm ci"
        )
        (outage,) = await incidents_of(bot)
    assert (outage.owners, reads()) == (("@acme/infra",), 1)

    await repo.commit({".github/CODEOWNERS": "* @acme/platform\n"})
    await green_run(repo)
    (outage,) = await incidents_of(bot)
    assert (outage.owners, outage.is_open) == (("@acme/platform",), False)


async def test_a_release_that_breaks_two_branches_is_one_incident_and_an_issue_tells_of_its_own_repository(
    bot, github, repo
):
    await configure(repo, "issues: {enabled: true}")
    secret = github.repository("acme/secret", private=True)
    await secret.commit({"CODEOWNERS": "* @acme/hidden\n"})
    for where, test in ((secret, "test_plan"), (repo, "test_fit")):
        await green_run(where, output=INSTALLED.format("1.26.4"))
        for _ in range(2):
            await failed_run(where, f"{INSTALLED.format('2.0.0')}\n{pytest_output(**{test: NO_FLOAT})}")
        await bot.settle()

    (numpy,), (issue,) = await incidents_of(bot), repo.issues.values()

    assert (numpy.title, numpy.jobs, numpy.owners) == ("`numpy` 2.0.0 breaks jobs", 4, ("@acme/hidden",))
    assert "Dependency: `numpy 2.0.0 breaks jobs`. Its cost here is 2 jobs" in issue.body
    assert not any(word in issue.body for word in ("secret", "hidden", "test_plan"))


async def test_an_old_failure_is_no_news(bot, repo):
    await failed_run(repo, BUG, ago=timedelta(days=3))

    assert [(one.is_open, one.is_live) for one in await incidents_of(bot)] == [(True, False)]


async def test_a_backfill_finds_incidents_that_are_no_news(bot, github, repo):
    with github.webhooks.dropped():
        await failed_run(repo, BUG, ago=timedelta(hours=1))
    await repo.commit()
    await repo.open_pull()

    assert [(one.kind, one.is_live) for one in await incidents_of(bot)] == [("broken_branch", False)]


async def test_a_fix_ends_a_breakage_of_weeks_ago(bot, repo):
    await failed_run(repo, BUG, ago=timedelta(days=20))
    await bot.settle()

    await green_run(repo)

    assert [one.is_open for one in await incidents_of(bot)] == [False]
