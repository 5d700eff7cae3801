"""Chromium, for the tests of the setup pages and the report."""

import shutil
from contextlib import asynccontextmanager

from playwright.async_api import async_playwright

from tests.support.needs import need

PHONE = {"width": 360, "height": 740}


@asynccontextmanager
async def open_page(**options):
    chromium = need(shutil.which("chromium"), "chromium on PATH")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(
            executable_path=chromium, args=["--disable-quic", "--no-proxy-server"], timeout=120_000
        )
        try:
            context = await browser.new_context(**options)
            context.set_default_timeout(60_000)
            yield await context.new_page()
        finally:
            await browser.close()


async def scrolls_sideways(page):
    return await page.evaluate("document.documentElement.scrollWidth > innerWidth")
