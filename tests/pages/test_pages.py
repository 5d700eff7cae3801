"""The pages of what the real server has stored."""

import pytest

from bot.render import addresses
from tests.support.outputs import BUG, BUG_ERROR, BUGGY, FLAKE, FLAKE_ERROR, pytest_output
from tests.support.world import fail, failed_run, green_run, rerun_passes, succeed

OWNER, REPO = "/ci/acme", "/ci/acme/app"
ODD = "../<b>ü/%2F?a=1#\"'`\u202e"


@pytest.mark.both_databases
async def test_the_grid_says_only_what_is_known_and_a_red_cell_opens_its_cause(bot, github, repo, reader):
    await repo.commit()
    await bot.settle()  # while the past is being read, even green runs are listed
    await green_run(repo)
    await bot.settle()
    await repo.commit(message="Parse leap days\n\nAnd more.")
    run = await repo.start_run(jobs=["lint"])
    await fail(run, "test", BUG)
    await fail(run, "e2e", FLAKE)
    await run.finish_job("deploy", "skipped")
    await run.finish()
    await run.rerun("e2e")
    await run.finish()
    await repo.report_check("jenkins", "failure", summary="error: the linker failed")
    await bot.settle()
    await repo.commit()
    await (await repo.start_run(jobs=["lint"])).finish("cancelled")
    await repo.commit()
    await green_run(repo, job="lint")
    await bot.settle()
    github.requests.clear()

    page = await reader.open(REPO)

    assert page.grid() == [
        ["CI", "e2e", "lint", "test", "jenkins"],
        ["✓", "·", "✓", "·", "·"],
        ["– run cancelled", "·"],
        ["✕", "↻", "✓", "✕", "✕"],
        ["✓ run passed", "·"],
    ]
    assert "Parse leap days" in page.text("grid") and "And more" not in page.text("grid")
    _, flaky, red, check = (a.get("href") for a in page.part("grid").findall(".//tbody/tr[3]/td/a"))
    assert BUG_ERROR in (await reader.open(red)).text("evidence")
    assert FLAKE_ERROR in (await reader.open(flaky)).text("evidence")
    assert "the linker failed" in (await reader.open(check)).text("evidence")
    assert not github.requests


@pytest.mark.both_databases
async def test_a_pull_request_is_red_until_it_passes_or_is_closed(bot, repo, reader):
    async def red():
        await bot.settle()
        return [item.get("id") for item in (await reader.open(REPO)).part("pulls").iter("li")]

    pr = await repo.open_pull(files=BUGGY, title="Parse leap days")
    run = await failed_run(pr, BUG)
    assert await red() == ["pull-1"]
    assert "Needs a fix test_parse_dates fails in test" in (await reader.open(REPO)).text("pulls")

    await pr.close()
    assert await red() == []
    await pr.reopen()
    assert await red() == ["pull-1"]
    await rerun_passes(run)
    assert await red() == []

    job = await reader.open((await reader.open(f"{REPO}/pulls/1")).link("test"))
    assert "Then the same commit passed, so the verdict was wrong." in job.text("verdict")
    assert "This change adds tests/test_dates.py:41" in job.text("verdict")
    assert (await reader.open(REPO)).rows("flaky")[0][:3] == [
        "tests/test_dates.py::test_parse_dates",
        "1",
        "0",
    ]


@pytest.mark.both_databases
async def test_the_owners_page_says_what_is_broken_what_it_costs_and_who_owns_it(bot, repo, reader):
    await repo.commit({".github/CODEOWNERS": "* @acme/dates\n"})
    await green_run(repo)
    broken = await repo.commit(BUGGY)
    run = await repo.start_run()
    await fail(run, "test", BUG, seconds=600)
    await run.finish()
    await bot.settle()

    page = await reader.open(OWNER)

    assert "main is broken: test_parse_dates fails" in page.text("now")
    assert "@acme/dates" in page.text("now") and broken.sha[:7] in page.text("now")
    assert page.rows("incidents")[0][1:5] == ["@acme/dates", "10", "1", "0"]
    assert page.rows("owners") == [["@acme/dates", "10", "1", "1"]]
    assert page.rows("branches")[0][:3] == ["app", "✕ Red", "✕ ✓"]
    assert "too early to say" in page.text("trend")
    incident = await reader.open(page.link("is broken", "now"))
    assert BUG_ERROR in incident.text("evidence")
    test = await reader.open(incident.link("test_parse_dates", "about"))
    assert test.link("is broken") == page.link("is broken", "now")
    assert len((await reader.open(page.link("@acme/dates", "owners"))).rows("incidents")) == 1
    assert not (await reader.open(addresses.incidents("acme", owned_by="nobody"))).rows("incidents")


@pytest.mark.both_databases
async def test_odd_names_stay_text_and_every_link_leads_somewhere(bot, repo, reader):
    test = "test_path[../a/%2F?ü=<i>#]"
    output = pytest_output(**{test: "KeyError: '<img src=x>\0'", f"test_%_{'长' * 950}": "KeyError: 1"})
    pr = await repo.open_pull(title=ODD)
    await rerun_passes(await failed_run(pr, output, ODD), ODD)
    await repo.commit(message=ODD)
    run = await repo.start_run(ODD)
    await succeed(run, "long " * 500, runner=ODD)
    await fail(run, ODD, "error: </samp><script>alert(1)</script>", runner=ODD)
    await run.finish()
    await bot.settle()

    seen = await reader.open_all(OWNER)

    for page in seen.values():
        assert not {one.tag for one in page.part("main").iter()} & {"script", "img", "style"}
        assert "\u202e" not in page.text() and not page.root.findall(".//*[@style]")
        assert all(link.startswith(("/ci/", "http://", "https://", "?")) for link in page.links())
    assert test in seen[addresses.test("acme/app", f"tests/test_app.py::{test}")].text()
    assert sum("/tests/" in path for path in seen) == 2
    assert ODD[:-1] in seen[f"{REPO}/pulls/1"].text()
    missing = ["/jobs/%00", "/jobs/..%2F..", "/jobs/%ff", "/tests/?name=%00", "/tests/", "/pulls/" + "9" * 30]
    for path in (*(REPO + path for path in missing), f"{OWNER}/-/incidents/%00", f"{OWNER}/%00"):
        assert await reader.status(path) == 404, path
    for query in ("%00", "%ed%a0%80", "a/" * 3000, "-"):
        assert await reader.status(f"{OWNER}/-/search?q={query}") == 200
    assert await reader.status(f"{OWNER}/-/incidents?repository=%00&owned_by=%00") == 200
    assert [await reader.status(f"{REPO}?page={page}") for page in ("0", "x", "101", "2")] == [400] * 3 + [
        200
    ]


async def test_a_repository_with_no_history_is_not_called_green(bot, repo, reader):
    await repo.open_pull()
    await bot.settle()

    owner, its = await reader.open("/ci/ACME/"), await reader.open(f"{REPO}/")

    assert "Nothing is known yet" in owner.text("now")
    assert "No run of it has ended" in its.text("branch")
    assert "Green" not in owner.text() + its.text()


async def test_the_styles_and_the_script_are_sent_once(reader):
    for name, kind in (("css", "text/css"), ("js", "text/javascript")):
        first = await reader.get(f"/ci/-/pages.{name}")
        again = await reader.get(f"/ci/-/pages.{name}", **{"If-None-Match": first.headers["ETag"]})

        assert (first.status, first.content_type, again.status) == (200, kind, 304)


@pytest.mark.both_databases
async def test_an_outage_is_over_in_a_repository_that_has_not_run_since(bot, github, repo, reader):
    outage = "npm error network request to https://npm.acme.example/left-pad failed: socket hang up"
    for one in (repo, github.repository("acme/other")):
        run = await failed_run(await one.open_pull(), outage, command="npm ci")
    await bot.settle()
    assert "Outage of npm.acme.example" in (await reader.open(REPO)).text("now")

    await rerun_passes(run)
    await bot.settle()

    page = await reader.open(REPO)
    assert page.part("now") is None and "Over" in page.text("incidents")
    found = await reader.open(addresses.search("acme", "socket hang up"))
    assert found.link("Outage of npm.acme.example") == page.link("Outage")
