import pytest
from playwright.async_api import expect

from tests.hosting.browser import PHONE, open_page, scrolls_sideways
from tests.support.outputs import BUG, BUG_ERROR, FLAKE
from tests.support.world import fail, failed_run, green_run, rerun_passes

pytestmark = pytest.mark.slow

SLOWLY = {"timeout": 60_000}


@pytest.fixture
async def page(reader):
    """It fails on any complaint, such as the content security policy's, and on a request to another host."""
    complaints, requests = [], []
    async with open_page(base_url=reader.origin) as page:
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on("request", lambda request: requests.append(request.url))
        await page.clock.install()
        yield page
    assert not [said for said in complaints if not said.startswith("Failed to load resource")]
    assert all(url.startswith(reader.origin) for url in requests)


@pytest.fixture
async def broken(bot, repo):
    """A flake, and then a commit that breaks a wide matrix."""
    await rerun_passes(await failed_run(await repo.open_pull(title="long" * 60), FLAKE))
    await green_run(repo)
    await repo.commit(message="Parse leap days")
    run = await repo.start_run(jobs=[f"wheel ({n}, {'manylinux_' * 9})" for n in range(60)])
    await fail(run, "test", BUG)
    await run.finish()
    await bot.settle()


async def test_the_keyboard_leads_from_the_owner_to_a_cause_and_a_search(page, broken):
    async def tab_to(selector):
        for _ in range(60):
            await page.keyboard.press("Tab")
            if await page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
        pytest.fail(f"{selector} cannot be reached")

    await page.goto("/ci/acme")
    for selector, address in (("#branches th a", "**/acme/app"), ("td.failed a", "**/jobs/*")):
        await tab_to(selector)
        await page.keyboard.press("Enter")
        await page.wait_for_url(address)
    await expect(page.locator(".log .cause")).to_contain_text(BUG_ERROR)

    await tab_to("[type=search]")
    await page.keyboard.type(BUG_ERROR.replace("2024", "1999") + "\n")
    await expect(page.locator("#matches")).to_contain_text("test_parse_dates", **SLOWLY)


async def test_every_page_fits_a_phone_and_can_be_read_in_the_dark(page, broken):
    await page.set_viewport_size(PHONE)
    await page.goto("/ci/acme/app")
    links = ("#now .title", "#flaky a", "td.failed a")
    paths = [await page.locator(selector).first.get_attribute("href") for selector in links]
    paths += ["/ci/acme", "/ci/acme/-/incidents", "/ci/acme/-/search?q=assert", "/ci/acme/app/pulls/1"]

    for path in (*paths, "/ci/acme/app?jobs=all"):
        await page.goto(path)
        assert not await scrolls_sideways(page), path
        for scheme in ("light", "dark"):
            await page.emulate_media(color_scheme=scheme)
            assert await page.evaluate(HARD_TO_READ) == [], (path, scheme)
    assert await page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(15, 18, 22)"


async def test_a_refresh_brings_news_and_keeps_the_readers_place(page, broken, bot, repo):
    await page.goto("/ci/acme/app?jobs=all")
    await page.fill("[type=search]", "half a tho")
    cell = page.locator("td.failed:not(.run) a")
    await cell.focus()
    await page.evaluate("document.getElementById('grid').scrollLeft = 200")

    await repo.commit(message="Mend leap days")
    await green_run(repo)
    await bot.settle()
    await page.clock.run_for(30_000)

    await expect(page.locator("#grid .subject").first).to_have_text("Mend leap days", **SLOWLY)
    await expect(cell).to_be_focused()
    assert await page.evaluate("document.getElementById('grid').scrollLeft") == 200
    assert await page.input_value("[type=search]") == "half a tho"
    refreshed = await page.locator("#branch").text_content()
    await page.reload()
    assert await page.locator("#branch").text_content() == refreshed

    await cell.click()
    await page.click("summary")
    await repo.commit()
    await failed_run(repo, BUG)
    await bot.settle()
    await page.clock.run_for(30_000)

    await expect(page.locator("#history tbody tr")).to_have_count(1, **SLOWLY)
    await expect(page.locator("details")).to_have_attribute("open", "")


async def test_a_page_says_when_it_is_stale_and_goes_when_it_may_not_be_seen(page, broken, bot, repo):
    await page.goto("/ci/acme/app")
    await page.route("**/app", lambda route: route.abort())
    await page.clock.run_for(30_000)
    await expect(page.locator("#trouble")).to_contain_text("out of date", **SLOWLY)

    await page.unroute("**/app")
    await repo.set_covered(False)
    await bot.settle()
    await page.clock.run_for(30_000)

    await expect(page.locator("h1")).to_have_text("Nothing to show", **SLOWLY)


# The texts whose contrast is below WCAG's 4.5 to 1.
HARD_TO_READ = """() => {
  const parts = (colour) => colour.match(/[\\d.]+/g).map(Number);
  const linear = (part) => (part <= 10 ? part / 3294 : ((part / 255 + 0.055) / 1.055) ** 2.4);
  const light = ([r, g, b]) => 0.2126 * linear(r) + 0.7152 * linear(g) + 0.0722 * linear(b) + 0.05;
  const behind = (element) => {
    const colour = parts(getComputedStyle(element).backgroundColor);
    return colour[3] === 0 ? behind(element.parentElement) : colour;
  };
  const hasText = (one) => [...one.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
  return [...document.body.querySelectorAll("*")].filter(hasText).filter((one) => {
    const ratio = light(parts(getComputedStyle(one).color)) / light(behind(one));
    return Math.max(ratio, 1 / ratio) < 4.5;
  }).map((one) => one.outerHTML);
}"""
