"""Real processes, killed at the worst moments."""

import asyncio
import json
import signal
import sys
from contextlib import AsyncExitStack, asynccontextmanager

import psycopg
import pytest

from bot.render.comment import MARKER
from tests.support.needs import need
from tests.support.outputs import BUG, NO_GPU
from tests.support.postgres import Cluster, find_postgres
from tests.support.process import QUICK, Server, eventually, whyred
from tests.support.world import configure, failed_run, running_bot, summaries

pytestmark = [pytest.mark.slow, pytest.mark.both_databases]

TAKEOVER_SECONDS = 4


@pytest.fixture
async def start(github, tmp_path):
    async def start(database_url, *arguments, program=None, **env):
        env = (
            QUICK
            | github.env()
            | {"DATABASE_URL": database_url, "WHYRED_TAKEOVER_SECONDS": str(TAKEOVER_SECONDS)}
            | env
        )
        server = await stack.enter_async_context(Server(*arguments, env=env, cwd=tmp_path, program=program))
        if server.port:
            github.webhook_url = f"{server.url}/webhook"
        return server

    async with AsyncExitStack() as stack:
        yield start


@pytest.fixture
def recover(github, database_url):
    """The next server, until it has done what was left. Nothing kills it, so it needs no process."""

    async def recover():
        if database_url.startswith("postgres"):  # the takeover's own tests sit out the dead worker's silence
            with psycopg.connect(database_url) as connection:
                connection.execute(
                    "UPDATE procrastinate_workers SET last_heartbeat = now() - interval '1 hour'"
                )
        async with running_bot(github, database_url, whyred_takeover_seconds=TAKEOVER_SECONDS) as bot:
            await bot.settle()

    return recover


async def assert_one_right_comment(server, pr):
    await eventually(lambda: summaries(pr))
    await server.idle()
    (comment,) = summaries(pr)
    assert "**`test_parse_dates` fails**" in comment.body


MOMENTS = {
    "at the first call": lambda faults: faults.hang("GET", "/actions/runs/", times=None),
    "during the download": lambda faults: faults.stall_log(),
    "between posting and recording": lambda faults: faults.hang("POST", "/comments$"),
}


@pytest.mark.parametrize(
    ("moment", "how"),
    [*((moment, signal.SIGKILL) for moment in MOMENTS), ("between posting and recording", signal.SIGTERM)],
)
async def test_work_survives_a_signal(github, repo, database_url, start, recover, moment, how):
    server = await start(database_url)
    pr = await repo.open_pull()
    fault = MOMENTS[moment](github.faults)
    await failed_run(pr, BUG)
    await fault.reached()

    status = await server.stop(how)
    fault.release()

    assert status == (0 if how == signal.SIGTERM else -signal.SIGKILL)
    await recover()
    assert ["**`test_parse_dates` fails**" in comment.body for comment in summaries(pr)] == [True]


async def test_a_reply_is_not_posted_twice_after_a_crash(github, repo, database_url, start, recover):
    server = await start(database_url)
    pr = await repo.open_pull()
    fault = github.faults.hang("POST", "/comments$")
    await pr.say("@bot help")
    await fault.reached()

    await server.stop(signal.SIGKILL)
    await recover()

    assert len(pr.comments) == 2


@pytest.fixture
async def killed_during(github, repo, database_url, start, recover):
    """Kills the server once GitHub has carried out a write, but before its answer, and starts another."""

    @asynccontextmanager
    async def killed_during(config, method, path):
        server = await start(database_url)
        await configure(repo, config)
        await server.idle()
        fault = github.faults.hang(method, path)
        yield server
        await fault.reached()
        await server.stop(signal.SIGKILL)
        fault.release()
        await recover()

    return killed_during


async def test_a_crash_makes_no_second_tracking_issue(repo, killed_during):
    async with killed_during("issues: {enabled: true}", "POST", "/issues$"):
        await failed_run(repo, BUG)
        await failed_run(repo, BUG)

    assert [issue.state for issue in repo.issues.values()] == ["open"]


async def test_a_crash_makes_no_second_check(repo, killed_during):
    async with killed_during("check: {enabled: true}", "POST", "/check-runs$"):
        pr = await repo.open_pull()

    assert [check.status for check in pr.checks] == ["in_progress"]


async def test_a_crash_makes_no_second_rerun(repo, killed_during):
    async with killed_during("rerun: {by_authors: true, max_attempts: 5}", "POST", "/rerun"):
        pr = await repo.open_pull()
        run = await failed_run(pr, NO_GPU)
        await pr.say("@bot rerun excused")

    assert run.attempt == 2
    assert "Re-ran `test` on request" in pr.comments[-1].body + summaries(pr)[0].body


@pytest.mark.parametrize(
    ("command", "shown"),
    [("known #1", "Known issue"), ("real", "a real failure"), ("waive later", "waived it")],
)
async def test_what_a_maintainer_said_survives_a_crash_and_is_answered_once(
    repo, killed_during, command, shown
):
    await repo.open_issue()
    pr = await repo.open_pull()
    await pr.say(MARKER, user="whyred[bot]")
    async with killed_during("check: {enabled: true}", "POST", "/comments$") as server:
        await failed_run(pr, NO_GPU)
        await server.idle()
        await pr.say(f"@bot {command}", user="maintainer")

    assert len(pr.comments) == 3
    assert shown in summaries(pr)[0].body


async def test_after_downtime_missed_deliveries_are_fetched(github, repo, database_url, start):
    await (await start(database_url)).stop()
    pr = await repo.open_pull()
    await failed_run(pr, BUG)
    assert not any(delivery.ok for delivery in github.webhooks.deliveries)
    github.faults.delay("GET", "/hook/deliveries", 0.5)  # until the new port is known

    server = await start(database_url)

    await assert_one_right_comment(server, pr)
    written = next(record for record in server.records if record["event"] == "comment_written")
    assert written["delivery"] in {delivery.webhook.guid for delivery in github.webhooks.deliveries}
    for secret in (github.secret, "PRIVATE KEY", "ghs_", "sig="):
        assert secret not in "".join(server.lines)


async def test_processes_start_together_and_a_dead_workers_job_is_taken_over(github, repo, postgres, start):
    url = postgres.new_database(empty=True)
    web, first = await asyncio.gather(start(url, "serve", "--no-worker"), start(url, "worker"))
    pr = await repo.open_pull()
    fault = github.faults.stall_log()
    await failed_run(pr, BUG)
    await fault.reached()
    await asyncio.gather(start(url, "worker"), start(url, "worker"))

    await first.stop(signal.SIGKILL)

    await assert_one_right_comment(web, pr)


KILLER = """
import os
from bot.app import worker
from bot.__main__ import main

refresh = worker.TASKS["refresh"]
worker.TASKS["refresh"] = lambda repo, number: os._exit(9) if number == 1 else refresh(repo, number)
main()
"""


async def test_work_that_keeps_killing_the_process_is_set_aside(github, repo, database_url, start):
    async def start_killer():
        program = (sys.executable, "-c", KILLER)
        return await start(
            database_url, program=program, WHYRED_TAKEOVER_SECONDS="1", WHYRED_SWEEP_SECONDS="0.2"
        )

    server = await start_killer()
    killer = await repo.open_pull()
    await failed_run(killer, BUG)
    for _ in range(3):
        assert await server.process.wait() == 9
        server = await start_killer()
    await eventually(lambda: any(record["event"] == "set_aside" for record in server.records))

    await failed_run(killer, BUG)  # news does not bring it back
    innocent = await repo.open_pull()
    await failed_run(innocent, BUG)

    await assert_one_right_comment(server, innocent)
    assert not killer.comments


async def test_a_database_restart(github, repo, start):
    with Cluster(need(find_postgres(), "PostgreSQL's server programs")) as cluster:
        server = await start(cluster.new_database(), WHYRED_SWEEP_SECONDS="1")
        under_way, meanwhile = await repo.open_pull(), await repo.open_pull()
        fault = github.faults.hang("POST", "/comments$")
        await failed_run(under_way, BUG)
        await fault.reached()

        await asyncio.to_thread(cluster.stop)
        fault.release()
        await failed_run(meanwhile, BUG)
        assert github.webhooks.deliveries[-1].status == 503
        await asyncio.to_thread(cluster.start)

        await assert_one_right_comment(server, meanwhile)
        await assert_one_right_comment(server, under_way)


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
async def test_a_disk_that_takes_no_more_gives_5xx_and_loses_nothing(github, repo, start):
    import resource

    server = await start("sqlite:///whyred.db", WHYRED_SWEEP_SECONDS="0.5")
    pr = await repo.open_pull()
    before = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))

    await failed_run(pr, BUG)
    assert github.webhooks.deliveries[-1].status == 503

    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, before)
    await assert_one_right_comment(server, pr)


async def test_a_second_process_on_one_sqlite_file_is_refused(github, tmp_path, start):
    await start("sqlite:///whyred.db")

    for command, reason in (("serve", "another whyred process is using"), ("worker", "SQLite allows one")):
        status, _, error = await whyred(command, env=QUICK | github.env(), cwd=tmp_path)
        assert status == 2
        assert reason in error
        assert "PostgreSQL" in error


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"GH_SECRET": ""}, "GH_SECRET must be set"),
        ({"GH_PRIVATE_KEY": "nonsense"}, "GH_PRIVATE_KEY does not hold an RSA private key"),
        ({"DATABASE_URL": "mysql://db/app"}, "must start with sqlite:/// or postgresql://"),
    ],
)
async def test_the_server_does_not_start_with_unusable_settings(github, tmp_path, change, message):
    status, _, error = await whyred("serve", env=QUICK | github.env() | change, cwd=tmp_path)

    assert (status, error.count("\n")) == (2, 1)
    assert message in error


KILLED_WHILE_GROUPING = """
import os, signal
from bot.__main__ import main
from bot.store import causes

causes.put = lambda *arguments, **values: os.kill(os.getpid(), signal.SIGKILL)
main()
"""


async def test_a_crash_between_two_steps_of_grouping_loses_no_incident(
    repo, database_url, start, recover, tmp_path
):
    server = await start(database_url, program=(sys.executable, "-c", KILLED_WHILE_GROUPING))
    await repo.commit({"CODEOWNERS": "* @acme/all"})
    await failed_run(repo, BUG)
    await eventually(lambda: server.process.returncode == -signal.SIGKILL)

    await recover()

    _, out, err = await whyred("report", "acme", "--json", env={"DATABASE_URL": database_url}, cwd=tmp_path)
    found = [(one["kind"], one["jobs"], one["owners"]) for one in json.loads(out)["incidents"]]
    assert (found, err) == ([("broken_branch", 1, ["@acme/all"])], "")
