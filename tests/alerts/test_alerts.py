import json
import signal

import aiohttp
import pytest
from sqlalchemy import select, update
from structlog.testing import capture_logs

from bot.app.doctor.alerts import check_alerts
from bot.store import tables
from tests.support.hooks import SECRET, running_chat
from tests.support.outputs import BUG, FLAKE
from tests.support.process import QUICK, Server, eventually, whyred
from tests.support.world import failed_run, green_run, rerun_passes, running_bot


@pytest.fixture
async def chat():
    async with running_chat() as running:
        yield running


@pytest.fixture
def serving(github, database_url, chat):
    def serving(rooms, **settings):
        hooks = json.dumps({scope: chat.url(room) for scope, room in rooms.items()})
        settings["whyred_debounce_seconds"] = 0.01  # the gaps between messages go by the clock
        return running_bot(github, database_url, whyred_alerts=hooks, **settings)

    return serving


async def break_main(repo, output=BUG):
    await green_run(repo)
    commit = await repo.commit({"src/dates.py": "broken = True\n"})
    await failed_run(repo, output)
    return commit


async def mend_main(repo, passes=3):
    for number in range(passes):
        await repo.commit({"src/dates.py": f"broken = {number}\n"})
        await green_run(repo)


async def metrics(bot):
    async with aiohttp.ClientSession() as session, session.get(f"{bot.url}/metrics") as response:
        return await response.text()


@pytest.mark.both_databases
async def test_each_hook_hears_once_of_a_break_and_once_of_its_end(github, repo, chat, serving):
    await repo.commit({".github/CODEOWNERS": "* @acme/shop\n"})
    rooms = {"ACME": "all", "acme/App": "app", "acme/audio": "audio", "other": "other"}
    async with serving(rooms, whyred_web="public", whyred_public_url="http://127.0.0.1") as bot:
        await green_run(github.repository("acme/audio"))
        commit = await break_main(repo)
        await bot.settle()
        await repo.commit()
        await failed_run(repo, BUG)
        await bot.settle()
        while_red = await metrics(bot)

        await mend_main(repo)
        await bot.settle()
        while_green = await metrics(bot)

    opened, ended = chat.texts("all")
    for part in ("test_parse_dates", commit.sha[:7], "@acme/shop", "http://127.0.0.1/ci/acme/-/incidents/"):
        assert part in opened
    assert ended.startswith("Ended: broken branch in acme/app")
    assert [len(chat.texts(room)) for room in ("app", "audio", "other")] == [2, 0, 0]
    for text, number in ((while_red, 1), (while_green, 0)):
        assert f'whyred_open_incidents{{kind="broken_branch"}} {number}.0' in text
        assert f"whyred_red_branches {number}.0" in text
        assert "acme" not in text


async def test_an_outage_is_one_message_and_a_repositorys_hook_hears_only_its_part(github, chat, serving):
    outage = "npm error network request to https://packages.example.org/react failed, reason: socket hang up"
    async with serving({"acme": "all", "acme/r0": "one"}) as bot:
        for number in range(3):
            await failed_run(github.repository(f"acme/r{number}"), outage, command="npm ci")
        await bot.settle()

    (to_all,), (to_one,) = chat.texts("all"), chat.texts("one")
    assert to_all.startswith("New: outage in acme/r0")
    assert to_one.startswith("New: outage in acme/r0\n")
    assert "Cost so far: 1 job," in to_one


@pytest.mark.both_databases
async def test_a_dead_hook_is_shown_holds_up_no_other_and_catches_up(repo, chat, serving):
    chat.dead.add("all")
    with capture_logs() as logs:
        async with serving({"acme": "all", "acme/app": "app"}) as bot:
            await break_main(repo)
            await eventually(lambda: chat.refused["all"] >= 2)
            await bot.settle()
            dead, _ = check_alerts(bot.services.settings)
            shown = await metrics(bot)
            stored = await bot.services.database.run(lambda c: c.execute(select(tables.alert_hooks)).all())

            chat.dead.clear()
            await eventually(lambda: chat.texts("all"))
            await bot.settle()
            mended = check_alerts(bot.services.settings)

    assert (len(chat.texts("all")), len(chat.texts("app"))) == (1, 1)
    assert (dead.level, dead.message.endswith("it answered 404.")) == ("warning", True)
    assert "whyred_failing_hooks 1.0" in shown
    assert {record["hook"] for record in logs if record["event"] == "alert_failed"} == {"acme"}
    assert [finding.level for finding in mended] == ["ok", "ok"]
    assert SECRET not in str((logs, dead, shown, stored, bot.services.settings, bot.services.hooks))


async def test_turning_alerts_on_tells_of_nothing_old(repo, chat, serving):
    async with serving({}) as bot:
        await break_main(repo)
        await bot.settle()

    async with serving({"acme": "all"}) as bot:
        await bot.settle()
        await mend_main(repo)
        await bot.settle()

    assert chat.texts("all") == []


async def test_a_flake_waits_for_the_digest(repo, chat, serving):
    async with serving({"acme": "all"}) as bot:
        for author in ("one", "two"):
            run = await failed_run(await repo.open_pull(author=author, files={f"{author}.md": "Hi"}), FLAKE)
            await bot.settle()
            await rerun_passes(run)
        await bot.settle()
        assert chat.texts("all") == []

        a_week_on = update(tables.alert_hooks).values(digest_at=0, due_at=0)
        await bot.services.database.run(lambda connection: connection.execute(a_week_on))
        await eventually(lambda: chat.texts("all"))
        await bot.settle()

    (digest,) = chat.texts("all")
    assert digest.startswith("Weekly digest for acme: 1 flake\n")


@pytest.mark.slow
@pytest.mark.both_databases
async def test_a_message_survives_a_kill_while_it_is_sent(github, repo, chat, database_url, tmp_path):
    env = QUICK | github.env() | {"DATABASE_URL": database_url, "WHYRED_TAKEOVER_SECONDS": "4"}
    env["WHYRED_ALERTS"] = json.dumps({"acme": chat.url("all"), "acme/app": chat.url("dead")})
    chat.answers.clear()
    chat.dead.add("dead")
    async with Server(env=env, cwd=tmp_path) as first:
        github.webhook_url = f"{first.url}/webhook"
        await break_main(repo)
        await eventually(lambda: chat.waiting)
        await first.stop(signal.SIGKILL)
    chat.answers.set()

    async with Server(env=env, cwd=tmp_path) as second:
        await eventually(lambda: chat.texts("all") and "alert_failed" in "".join(second.lines))
        await second.idle()
        _, doctor, _ = await whyred("doctor", env=env, cwd=tmp_path)

    assert len(chat.texts("all")) == 1
    assert "it answered 404" in " ".join(doctor.split())
    assert SECRET not in "".join([*first.lines, *second.lines, doctor])
    assert not any(SECRET.encode() in file.read_bytes() for file in tmp_path.glob("*.db*"))
