"""The server under load, on loopback, on SQLite and PostgreSQL. Every loop is bounded.

python -m benchmarks.server [--only webhooks|burst|fairness|growth|history|diff] [--database sqlite|postgres]
"""

import argparse
import asyncio
import os
import statistics
import sys
import tempfile
import time
import uuid
from contextlib import ExitStack, asynccontextmanager
from datetime import timedelta
from functools import partial
from pathlib import Path

import aiohttp

from benchmarks.server_history import DAYS, FAILURES, forget_last_pruning, multiply_history
from bot.sandbox import Sandbox, Step, runner_log
from tests.support.outputs import BUG, FLAKE, pytest_output
from tests.support.postgres import Cluster, find_postgres
from tests.support.process import QUICK, Server, eventually
from tests.support.quota import charged, requests_of
from tests.support.world import (
    calls,
    configure,
    fail,
    failed_run,
    green_run,
    heading,
    rerun_passes,
    succeed,
    summaries,
)

CONNECTIONS = 16
ROUNDS = 3
MANY_FILES = 2999  # with one more the diff may be incomplete, and much of it is then not looked at
BARE = (sys.executable, str(Path(__file__).with_name("server_bare.py")))


@asynccontextmanager
async def serving(cluster, **env):
    """The real process with its default waits, unless `env` changes them."""
    with tempfile.TemporaryDirectory() as scratch:
        async with Sandbox() as github:
            github.clock.step, github.rate_limit = timedelta(0), None
            url = cluster.new_database() if cluster else f"sqlite:///{scratch}/whyred.db"
            env = github.env() | {"HOST": "127.0.0.1", "PORT": "0", "DATABASE_URL": url} | env
            async with Server(env=env, cwd=scratch) as server:
                github.webhook_url = f"{server.url}/webhook"
                await server.idle()
                server.env = env
                yield github, server, Path(scratch)


async def busy_hour(github, pulls):
    """The held webhooks of some pull requests with 40 jobs each. Every third has two failed jobs."""
    github.webhooks.hold()
    repo, red = github.repository("acme/app"), []
    for number in range(pulls):
        pull = await repo.open_pull(author=f"author-{number}")
        run = await pull.start_run(jobs=[f"test {index}" for index in range(40)])
        if number % 3 == 0:
            red.append(pull)
            for name in ("test 0", "test 1"):
                await fail(run, name, pytest_output(**{f"test_{number}": "KeyError: 'id'"}))
        await run.finish()
        await pull.say("Looks good to me.")
    held, github.webhooks.held = github.webhooks.held, []
    await github.webhooks.release()
    return [github.webhooks.encode(webhook) for webhook in held], red


async def deliver(url, webhooks):
    """Sends them all, each under a new id. Returns the rate, and the slowest answer."""
    waiting, slowest = iter(webhooks), 0

    async def connection(session):
        nonlocal slowest
        for headers, body in waiting:
            began = time.perf_counter()
            headers = headers | {"X-GitHub-Delivery": str(uuid.uuid4())}
            async with session.post(url, data=body, headers=headers) as response:
                assert response.status == 202, response.status
            slowest = max(slowest, time.perf_counter() - began)

    began = time.perf_counter()
    async with aiohttp.ClientSession() as session:
        await asyncio.gather(*(connection(session) for _ in range(CONNECTIONS)))
    return len(webhooks) / (time.perf_counter() - began), slowest


async def webhooks(cluster):
    async with serving(cluster) as (github, server, scratch):
        rates, red = [], []
        async with Server(env=github.env(), cwd=scratch, program=BARE) as bare:
            for _ in range(ROUNDS):
                mix, failed = await busy_hour(github, 30)
                red += failed
                rates.append([(await deliver(f"{each.url}/webhook", mix))[0] for each in (bare, server)])
                await server.idle()
        theirs, ours = (statistics.median(column) for column in zip(*rates, strict=True))
        lost = sum(len(summaries(pull)) != 1 for pull in red)
        print(f"webhooks: {ours:.0f}/s against a bare handler's {theirs:.0f}/s: {ours / theirs:.2f}")
        print(f"  {ROUNDS} rounds of {len(mix)} events; red pull requests without their comment: {lost}")

        slowest, sent = await beside_a_big_log(github, server, scratch, mix)
        print(f"  slowest of {sent} answers while a 500 MB log was read: {slowest:.2f} s")
        print(f"  peak memory: {peak_megabytes(server)} MB")
        return ours / theirs >= 0.25 and not lost and slowest < 1


async def beside_a_big_log(github, server, scratch, mix):
    lines = "".join(f"[{n}/9999] Building CXX object src/part{n}.cpp.o\n" for n in range(10_000))
    head, _, tail = runner_log([Step("Build", "failure", output=f"{lines}MARK\n{BUG}")]).partition("MARK")
    filler = head[head.index("\n", len(head) // 2) + 1 : head.rindex("\n") + 1].encode()
    with (scratch / "big.log").open("wb") as file:
        file.write(head[: head.rindex("\n") + 1].encode())
        while file.tell() < 500_000_000:
            file.write(filler)
        file.write(tail.lstrip().encode())
    os.sync()  # GitHub's copy would not be competing for the server's disk
    pull = await github.repository("acme/app").open_pull()
    await (await pull.start_run()).finish_job("build", "failure", log=scratch / "big.log")
    slowest, sent = 0, 0
    while not summaries(pull) and sent < 500_000:
        batch = mix[sent % len(mix) :][:200]
        slowest, sent = max(slowest, (await deliver(github.webhook_url, batch))[1]), sent + len(batch)
    assert "test_parse_dates" in summaries(pull)[0].body
    return slowest, sent


async def burst(cluster):
    async with serving(cluster) as (github, server, _):
        repo = github.repository("acme/app")
        names = [f"test {number}" for number in range(300)]
        with github.webhooks.dropped():
            await (await repo.start_run(jobs=names)).finish()
        github.requests.clear()
        pull = await repo.open_pull()
        run = await pull.start_run(jobs=names)
        first_failure = time.time()
        for number, name in enumerate(names):
            if number % 15 == 0:
                await fail(run, name, pytest_output(**{f"test_{number}": "KeyError: 'id'"}))
            else:
                await succeed(run, name)
            await asyncio.sleep(10 / len(names))
        await run.finish()
        await server.idle()
        writes = [r for r in github.requests if "/comments" in r.path and r.method != "GET"]
        made = requests_of(github)
        logs = [call.path for call in calls(github, "/logs")]
        assert " 20 failures " in heading(summaries(pull)[0].body)
        print(
            f"burst over 10 s: {len(logs)} downloads of {len(set(logs))} logs, {len(made)} requests, "
            f"{len(charged(made))} that count, {len(writes)} comment writes, "
            f"the first after {writes[0].time - first_failure:.1f} s"
        )
        return len(logs) == len(set(logs)) == 20 and len(made) <= 100 and len(writes) <= 5


async def fairness(cluster):
    """One installation has 480 slow logs waiting when another asks for help, and then fails a job."""
    async with serving(cluster, **QUICK) as (github, server, _):
        github.faults.slow_log(0.5)
        busy = github.repository("acme/app")
        github.webhooks.hold()
        for _ in range(8):
            run = await (await busy.open_pull()).start_run()
            for number in range(60):
                await fail(run, f"test {number}", BUG)
        began = time.perf_counter()
        await github.webhooks.release()
        await eventually(lambda: len(github.downloads) > 20)
        newcomer, waits = await github.repository("other/app").open_pull(), []
        for ask in (lambda: newcomer.say("@bot help"), lambda: failed_run(newcomer, BUG)):
            await ask()
            logs, comments = len(github.downloads), len(newcomer.comments)
            await eventually(lambda comments=comments: len(newcomer.comments) > comments)
            waits.append(len(github.downloads) - logs)
        await eventually(lambda: len(github.downloads) > 480, 600)
        at_once = 480 * 0.5 / (time.perf_counter() - began)
        print(f"fairness: a newcomer waited {waits[0]} logs for a reply and {waits[1]} for a comment")
        print(f"  the busy installation read {at_once:.1f} logs at a time, of 4 slots")
        await server.idle(600)
        return max(waits) <= 20 and at_once > 3


async def growth(cluster, sizes=(100, 1000)):
    results = []
    for pulls in sizes:
        async with serving(cluster, **QUICK) as (github, server, _):
            repo = github.repository("acme/app")
            await green_run(repo)
            began, cpu = time.perf_counter(), await server.metric("process_cpu_seconds_total")
            for number in range(pulls):
                # One fingerprint throughout: the worst case for the history queries.
                run = await failed_run(await repo.open_pull(author=f"author-{number % 50}"), FLAKE)
                if number % 2:
                    await rerun_passes(run)
                if number % 20 == 19:
                    await server.idle(600)
            await eventually(
                lambda repo=repo: all(summaries(pull) for pull in list(repo.pulls.values())[::2])
            )
            seconds, cpu = time.perf_counter() - began, await server.metric("process_cpu_seconds_total") - cpu
            results.append((seconds, peak_megabytes(server)))
            made = requests_of(github)
            print(
                f"{pulls} failed pull requests: {seconds:.1f} s, {cpu:.1f} s of the server's CPU, "
                f"{results[-1][1]} MB, {len(made) / pulls:.1f} requests each, "
                f"{len(charged(made)) / pulls:.1f} that count"
            )
    time_ratio, memory_ratio = (large / small for small, large in zip(*results, strict=True))
    print(f"growth: ten times the work took {time_ratio:.1f} times the time, {memory_ratio:.2f} the memory")
    return time_ratio <= 12 and memory_ratio <= 1.2


async def until_idle(server):
    for _ in range(2000):  # seldom, as each look costs the server CPU
        if not await server.metric("whyred_queue_depth"):
            return
        await asyncio.sleep(0.5)
    raise TimeoutError("the server's work did not end")


async def slowest_answer_during(github, server, action):
    """Sends ten webhooks a second that must be stored, until the work that `action` asks for is done."""
    with github.webhooks.dropped():
        other = await github.repository("other/app").open_pull()
    github.webhooks.hold()
    await other.describe("Now with tests.")
    probe, github.webhooks.held = github.webhooks.encode(github.webhooks.held[0]), []
    await github.webhooks.release()

    async def work():
        await action()
        await until_idle(server)

    began, slowest, task = time.perf_counter(), 0, asyncio.create_task(work())
    while not task.done():
        slowest = max(slowest, (await deliver(f"{server.url}/webhook", [probe]))[1])
        await asyncio.sleep(0.1)
    await task
    return slowest, time.perf_counter() - began


async def history(cluster):
    """Each task that reads or deletes much, in a repository with a long past and 200 recurring flakes."""
    async with serving(cluster, **QUICK) as (github, server, _):
        repo = github.repository("acme/app")
        for batch in range(20):
            run = await repo.start_run(commit=await repo.commit())
            for number in range(10):
                await fail(
                    run,
                    f"test-{'abcdefghij'[number]}",
                    pytest_output(**{f"test_{batch}_{number}": "KeyError: 'id'"}),
                )
            await run.finish()
        await server.idle()
        await configure(repo, "issues: {enabled: true}")
        await server.idle()
        await server.stop()
        await asyncio.to_thread(multiply_history, server.env["DATABASE_URL"])
        await server.start()
        github.webhook_url = f"{server.url}/webhook"
        flake = pytest_output(test_0_0="KeyError: 'id'")

        async def red_pull():
            await failed_run(
                await repo.open_pull(files={".github/whyred.yml": "skip_drafts: true"}), flake, "test-a"
            )

        async def restart_to_prune():
            await server.stop()
            forget_last_pruning(server.env["DATABASE_URL"])
            server.env["WHYRED_RETENTION_DAYS"] = str(DAYS - 10)
            await server.start()
            github.webhook_url = f"{server.url}/webhook"

        results = {}
        results["a red run on main"] = await slowest_answer_during(
            github, server, lambda: failed_run(repo, flake, "test-a")
        )
        assert repo.issues
        results["a red pull request with a new configuration"] = await slowest_answer_during(
            github, server, red_pull
        )
        await restart_to_prune()
        results["pruning a sixth of them"] = await slowest_answer_during(
            github, server, lambda: asyncio.sleep(0.5)
        )
        results["an uninstallation"] = await slowest_answer_during(
            github, server, lambda: github.uninstall("acme")
        )
        print(f"history: with {FAILURES:,} stored failures, the slowest answer to a webhook was")
        for what, (slowest, seconds) in results.items():
            print(f"  {slowest:.2f} s during {what}, which took {seconds:.1f} s")
        return all(slowest < 1 for slowest, _ in results.values())


async def red_matrix(github, turn, files):
    """128 jobs fail, half in a test and half in a download. Returns the webhook of the run's end."""
    code = "".join(f"    total_{line} = price_of(item, {line}) * count\n" for line in range(20))
    changed = {f"src/part{n // 50}/unit{n}.py": f"def make_{turn}_{n}():\n{code}" for n in range(files)}
    github.webhooks.hold()
    pull = await github.repository("acme/app").open_pull(files=changed, author=f"author-{turn}")
    run = await pull.start_run()
    for number in range(64):
        output = pytest_output(**{f"test_{turn}_{number}": "KeyError: 'id'"})
        await fail(run, f"test {number}", output.replace("test_app.py", f"test_part{number}.py"))
        host = f"mirror{turn}-{number}.example.com"
        await fail(
            run,
            f"build {number}",
            f"curl: (6) Could not resolve host: {host}",
            f"curl -fO https://{host}/sdk.tgz",
        )
    await run.finish()
    held, github.webhooks.held = github.webhooks.held, []
    await github.webhooks.release()
    return pull, held[-1]


async def diff(cluster):
    """Only each run's end is heard of, so that every pull request has the same number of refreshes."""
    async with serving(cluster, **QUICK) as (github, server, _):
        _, end = await red_matrix(github, 0, MANY_FILES)
        slowest, _ = await slowest_answer_during(github, server, partial(github.webhooks.send, end))
        costs = {30: [], MANY_FILES: []}
        for turn, files in enumerate([*costs] * ROUNDS, 1):
            pull, end = await red_matrix(github, turn, files)
            cpu = await server.metric("process_cpu_seconds_total")
            await github.webhooks.send(end)
            await until_idle(server)
            costs[files].append(await server.metric("process_cpu_seconds_total") - cpu)
            assert "still to read" not in summaries(pull)[0].body
        small, large = map(statistics.median, costs.values())
        print(
            f"diff: 128 red jobs took {large:.1f} s of CPU with {MANY_FILES:,} files, {small:.1f} s with 30"
        )
        print(f"  ratio: {large / small:.2f}; slowest answer to a webhook: {slowest:.2f} s")
        return large / small <= 1.5 and slowest < 1


def peak_megabytes(server):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) // 1024


def main():
    parts = {part.__name__: part for part in (webhooks, burst, fairness, growth, history, diff)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--database", choices=["sqlite", "postgres"])
    options = parser.parse_args()
    missed = []
    for database in [options.database] if options.database else ["sqlite", "postgres"]:
        print(f"== {database}")
        with ExitStack() as stack:
            cluster = (
                stack.enter_context(Cluster(find_postgres(), durable=True))
                if database == "postgres"
                else None
            )
            for name in [options.only] if options.only else parts:
                if not asyncio.run(parts[name](cluster)):
                    missed.append(f"{name} on {database}")
    sys.exit(f"Targets missed: {', '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    main()
