import io

import pytest
from rich.console import Console

from bot.render.report_html import report_as_html
from bot.render.report_terminal import report_for_terminal
from tests.hosting.browser import PHONE, open_page, scrolls_sideways
from tests.report.history import failed, report_of

MARKUP = '</a></th><img src="missing.png"><script>document.title = "ran"</script> {{ 7 * 7 }} [/bold]'


@pytest.fixture
async def page():
    async with open_page() as page:
        yield page


async def show(page, tmp_path, report, top=10):
    path = tmp_path / "report.html"
    path.write_text(report_as_html(report, top), encoding="utf-8")
    await page.goto(path.as_uri())


@pytest.mark.slow
async def test_the_page_draws_its_figures_and_loads_nothing(page, tmp_path):
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    flakes = [failed(sha, test="test_net", verdict="flaky", rerun_passed=True) for sha in "abc"]

    await show(page, tmp_path, report_of(*flakes, failed("d", days_ago=9, verdict="needs_fix")))

    assert await page.locator(".headlines b").all_inner_texts() == ["4", "75%", "30", "1"]
    assert await page.locator("#flaky td").all_inner_texts() == ["3", "3", "0", "0", "2030-03-15"]
    flaky, real = [await page.locator(f"rect.{kind}").bounding_box() for kind in ("flaky", "needs_fix")]
    assert flaky["height"] == pytest.approx(3 * real["height"], rel=0.01)
    assert flaky["y"] + flaky["height"] == pytest.approx(real["y"] + real["height"], abs=0.5)
    assert flaky["x"] > real["x"]
    assert (requests, complaints) == ([page.url], [])

    background = "getComputedStyle(document.body).backgroundColor"
    light = await page.evaluate(background)
    await page.emulate_media(color_scheme="dark")
    assert await page.evaluate(background) != light


@pytest.mark.slow
async def test_names_stay_text_and_fit_a_phone(page, tmp_path):
    jobs = [
        failed(sha, MARKUP, test=test, rerun_passed=True, url="javascript:void(0)")
        for sha in "ab"
        for test in (MARKUP, "long" * 500, "lone \ud800 surrogate", None)
    ]
    jobs += [
        failed(sha, f"{MARKUP} again", test=test, url="data:,") for sha in "cd" for test in ("other", None)
    ]
    await page.set_viewport_size(PHONE)

    await show(page, tmp_path, report_of(*jobs, runs=[{MARKUP: (1, 1), "sound": (9, 0)}] * 5))

    for section in ("incidents", "flaky", "causes", "runners", "unknown"):
        assert MARKUP in await page.locator(f"#{section}").inner_text()
    assert await page.locator("img, script, a").count() == 0
    assert not await scrolls_sideways(page)


@pytest.mark.slow
async def test_an_empty_history_says_what_to_try(page, tmp_path):
    await show(page, tmp_path, report_of())

    text = await page.locator("main").inner_text()
    assert "No failures are recorded" in text
    assert "whyred doctor" in text
    assert await page.locator("svg, table").count() == 0


def test_the_terminal_shows_markup_and_escapes_as_text_and_says_what_it_left_out():
    names = ["[/bold] :smile: \x1b[2J\x1b]0;title\x07", "b", "c"]
    report = report_of(*(failed("a", test=name, rerun_passed=True) for name in names))
    console = Console(file=io.StringIO(), width=120, force_terminal=False)

    console.print(report_for_terminal(report, top=1))

    printed = console.file.getvalue()
    assert "[/bold] :smile:" in printed
    assert "\x1b" not in printed
    assert "and 2 more" in printed
