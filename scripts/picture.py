"""Makes docs/comment.png: the demo's comment, parsed by GitHub's Markdown library and drawn by Chromium.

.venv/bin/python scripts/picture.py
"""

import shutil
import subprocess
import sys
from pathlib import Path

import cmarkgfm
from cmarkgfm.cmark import Options
from playwright.sync_api import sync_playwright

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

demo = subprocess.run([sys.executable, "-m", "bot", "demo"], capture_output=True, check=True).stdout.decode()
comment = demo.split("━━ ")[2].partition("\n")[2]
html = cmarkgfm.github_flavored_markdown_to_html(comment, options=Options.CMARK_OPT_UNSAFE)
with sync_playwright() as playwright:
    quiet = ["--disable-background-networking", "--disable-component-update"]
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
    page = browser.new_page(viewport={"width": 880, "height": 100}, device_scale_factor=1.5)
    header = "<header><b>whyred</b> bot commented</header>"
    page.set_content(f"<style>{STYLE}</style><main>{header}<article>{html}</article></main>")
    page.screenshot(path=Path(__file__).parents[1] / "docs/comment.png", full_page=True)
