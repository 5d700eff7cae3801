"""Makes the README's pictures from the demos, with Chromium.

.venv/bin/python scripts/pictures.py
"""

import shutil
import subprocess
import sys
from pathlib import Path

import cmarkgfm
from cmarkgfm.cmark import Options
from playwright.sync_api import Browser, sync_playwright

DOCS = Path(__file__).parents[1] / "docs"
DEMO = [sys.executable, "-m", "bot", "demo"]
STYLE = """
body { margin: 0; padding: 8px; font: 14px/1.5 sans-serif; color: #1f2328; }
main { border: 1px solid #d1d9e0; border-radius: 6px; }
header { padding: 8px 16px; background: #f6f8fa; border-bottom: 1px solid #d1d9e0; color: #59636e; }
article { padding: 0 16px; }
a { color: #0969da; text-decoration: none; }
code { font-family: monospace; font-size: 12px; padding: 2px 5px; border-radius: 6px; background: #eff1f3; }
pre { padding: 14px; border-radius: 6px; background: #f6f8fa; overflow: auto; }
pre code { padding: 0; background: none; }
details { margin: 10px 0; }
"""


def draw_comment(browser: Browser) -> None:
    """As GitHub's own Markdown library parses it."""
    comment = subprocess.check_output(DEMO, encoding="utf-8").split("━━ ")[2].partition("\n")[2]
    html = cmarkgfm.github_flavored_markdown_to_html(comment, options=Options.CMARK_OPT_UNSAFE)
    page = browser.new_page(viewport={"width": 880, "height": 100}, device_scale_factor=1.5)
    header = "<header><b>whyred</b> bot commented</header>"
    page.set_content(f"<style>{STYLE}</style><main>{header}<article>{html}</article></main>")
    page.screenshot(path=DOCS / "comment.png", full_page=True)


def draw_owners_page(browser: Browser) -> None:
    with subprocess.Popen([*DEMO, "--web"], stdout=subprocess.PIPE, text=True) as demo:
        try:
            page = browser.new_page(viewport={"width": 1200, "height": 1540})
            page.goto(demo.stdout.readline().split()[-1])
            page.screenshot(path=DOCS / "owner.png")
        finally:
            demo.terminate()


with sync_playwright() as playwright:
    quiet = ["--disable-background-networking", "--disable-component-update"]
    chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
    draw_comment(chromium)
    draw_owners_page(chromium)
