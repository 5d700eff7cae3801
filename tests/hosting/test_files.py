"""The Procfile, the image's parts that need no engine, and the table of settings."""

import asyncio
import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.specifiers import SpecifierSet

from bot.settings import Settings
from tests.support.outputs import BUG
from tests.support.process import QUICK, eventually
from tests.support.world import failed_run, running_bot, summaries

ROOT = Path(__file__).parents[2]
DOCKERFILE = (ROOT / "Dockerfile").read_text()


@pytest.mark.slow
async def test_honcho_runs_the_procfile_as_it_is(github, repo, tmp_path, unused_tcp_port):
    shutil.copy(ROOT / "Procfile", tmp_path)
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    env = os.environ | QUICK | github.env() | path | {"PORT": str(unused_tcp_port), "PYTHONUNBUFFERED": "1"}
    honcho = await asyncio.create_subprocess_exec(
        "honcho", "start", env=env, cwd=tmp_path, stdout=subprocess.PIPE
    )
    try:
        while b'"started"' not in (line := await asyncio.wait_for(honcho.stdout.readline(), 120)):
            assert line, "honcho ended"
        github.webhook_url = f"http://127.0.0.1:{unused_tcp_port}/webhook"
        pr = await repo.open_pull()
        await failed_run(pr, BUG)
        (comment,) = await eventually(lambda: summaries(pr))
    finally:
        honcho.terminate()
        await honcho.communicate()

    assert "test_parse_dates" in comment.body
    assert (tmp_path / "whyred.db").exists()


async def test_the_images_health_check_tells_a_server_from_another_page(github, tmp_path):
    _, *arguments = json.loads(re.search(r"^HEALTHCHECK .*?(\[.*)", DOCKERFILE, re.M)[1])

    async def check(url):
        process = await asyncio.create_subprocess_exec(
            sys.executable, *arguments, env={"PORT": url.split(":")[2]}
        )
        return await process.wait()

    async with running_bot(github, f"sqlite:///{tmp_path}/whyred.db") as bot:
        assert (await check(bot.url), await check(github.origin)) == (0, 1)


def test_the_image_is_built_from_all_that_the_wheel_needs():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    needed = {"pyproject.toml", "constraints.txt", project["project"]["readme"]}
    needed |= set(project["tool"]["setuptools"]["package-dir"].values())

    copied = {name for line in re.findall(r"^COPY ([^-].*) \S+$", DOCKERFILE, re.M) for name in line.split()}
    let_in = set(re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(), re.M))

    assert copied == let_in == needed
    assert [name for name in needed if not (ROOT / name).exists()] == []


def test_a_buildpack_gets_a_python_and_extras_that_the_project_has():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = re.search(r"^\.\[(.*)\]$", (ROOT / "requirements.txt").read_text(), re.M)[1].split(",")
    installed = [each for extra in extras for each in project["optional-dependencies"][extra]]

    assert (ROOT / ".python-version").read_text().strip() in SpecifierSet(project["requires-python"])
    assert any(each.startswith("psycopg") for each in installed), "such hosts keep no SQLite file"


def test_the_docs_list_every_setting_with_its_default():
    section = (
        (ROOT / "docs/setup.md").read_text(encoding="utf-8").partition("## Settings")[2].split("\n## ")[0]
    )
    listed = dict(re.findall(r"^\| `(\w+)` \| *`?(.*?)`? *\|", section, re.M))

    def as_typed(default):
        return "" if default is None else str(default).lower()

    defaults = {name.upper(): as_typed(field.default) for name, field in Settings.model_fields.items()}
    assert listed == defaults | {"WHYRED_ENV_FILE": ".env"}
