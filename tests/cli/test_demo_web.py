"""`whyred demo --web`, read as the organisation's CI lead would read it on a Monday."""

import asyncio
import html
import re
import sys

import aiohttp
import pytest

from tests.support.process import whyred


def words(page, section):
    (body,) = re.findall(rf'(?s)<section[^>]* id="{section}">(.*?)</section>', page)
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", body)).split())


async def read(session, path):
    async with session.get(path, raise_for_status=True) as answer:
        return await answer.text()


@pytest.mark.slow
async def test_the_first_page_answers_mondays_questions_and_each_of_its_links_opens(tmp_path):
    pipes = {"stdout": asyncio.subprocess.PIPE, "stderr": asyncio.subprocess.PIPE}
    demo = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "bot", "demo", "--web", cwd=tmp_path, **pipes
    )
    try:
        origin, path = re.search(r"(http://[\d.:]+)(\S+)", (await demo.stdout.readline()).decode()).groups()
        async with aiohttp.ClientSession(origin) as session:
            page = await read(session, path)
            linked = [
                await read(session, html.unescape(link)) for link in set(re.findall(r'href="(/[^"#]*)', page))
            ]
    finally:
        demo.terminate()
        _, said = await demo.communicate()

    now, cost = words(page, "now"), words(page, "incidents")
    assert "12 repositories" in page and len(linked) > 12 + 7
    assert "test_total_includes_tax" in now and "acme/billing#2" in now
    assert "numpy 1.26.4 → 2.0.0" in now and "audio, vision, pipelines, search" in now
    assert "gpu-1" in now and "packages.acme.example" not in now
    assert cost.count("Outage of") == 1 and cost.count("is flaky") == 2
    assert "@acme/payments" in words(page, "owners")
    assert "Is it getting better? No." in words(page, "trend")
    assert all(line.startswith("Playing") for line in said.decode().splitlines())
    assert (demo.returncode, list(tmp_path.iterdir())) == (0, [])


async def test_it_takes_no_log(tmp_path):
    status, _, error = await whyred("demo", "--web", "--log", "build.log", env={}, cwd=tmp_path)

    assert (status, "logs of its own" in error) == (2, True)
