import asyncio
import time

import aiohttp
import pytest

LOG = b"line\n" * 100


@pytest.fixture
async def log_path(repo):
    job = await (await repo.start_run()).finish_job("test", "failure", log=LOG)
    return f"actions/jobs/{job.id}/logs"


async def test_a_fault_strikes_only_its_route_and_only_so_often(github, api):
    fault = github.faults.fail("GET", "/pulls$", 503, times=2)
    for line in ("GET commits", "GET pulls", "GET pulls", "GET pulls"):
        await api(line)
    assert [request.status for request in github.requests] == [200, 503, 503, 200]
    assert fault.hits == 2


async def test_rate_limits_differ_in_their_headers(github, api):
    github.faults.primary_limit("*", "", reset_in=60)
    github.faults.secondary_limit("*", "", retry_after=7, status=429)
    github.faults.secondary_limit("*", "")
    primary, told, untold = [await api("GET pulls") for _ in range(3)]
    assert (primary.status, primary.headers["x-ratelimit-remaining"]) == (403, "0")
    assert int(primary.headers["x-ratelimit-reset"]) > time.time()
    assert (told.status, told.headers["retry-after"]) == (429, "7")
    assert "retry-after" not in untold.headers
    assert untold.headers["x-ratelimit-remaining"] != "0"


@pytest.mark.parametrize("apply", [True, False])
async def test_a_write_can_land_although_the_connection_drops(github, repo, api, apply):
    pr = await repo.open_pull()
    github.faults.disconnect("POST", "/comments", apply=apply)
    with pytest.raises(aiohttp.ServerDisconnectedError):
        await api("POST issues/1/comments", {"body": "Hello"})
    assert len(pr.comments) == apply


@pytest.mark.parametrize(("kind", "arguments", "written"), [("hang", (), 1), ("delay", (60,), 0)])
async def test_a_request_waits_until_released(github, repo, api, kind, arguments, written):
    pr = await repo.open_pull()
    fault = getattr(github.faults, kind)("POST", "/comments", *arguments)
    posting = asyncio.create_task(api("POST issues/1/comments", {"body": "Hello"}))
    await fault.reached()
    assert (len(pr.comments), github.requests[-1].status) == (written, None)
    fault.release()
    assert (await posting).status == 201


async def test_a_log_can_be_late_or_expired(github, api, log_path):
    github.faults.missing_log(times=2)
    assert [(await api(f"GET {log_path}", follow=True)).status for _ in range(3)] == [404, 404, 200]
    github.faults.expired_log()
    assert (await api(f"GET {log_path}")).status == 410


@pytest.mark.parametrize("after", [0, 10, 10_000])
async def test_a_download_can_be_cut(github, api, log_path, after):
    github.faults.cut_log(after=after)
    with pytest.raises(aiohttp.ClientPayloadError):
        await api(f"GET {log_path}", follow=True)
    assert (await api(f"GET {log_path}", follow=True)).content == LOG


async def test_a_download_can_stall(github, api, session, log_path):
    fault = github.faults.stall_log(after=10)
    async with session.get((await api(f"GET {log_path}")).headers["Location"]) as response:
        await fault.reached()
        assert await response.content.readany() == LOG[:10]
        fault.release()
        assert await response.content.read() == LOG[10:]
