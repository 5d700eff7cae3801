"""Commands that are given a file with `extends`."""

import json
import subprocess

import pytest

from tests.support.process import whyred
from tests.support.world import configure, failed_run

SHARED = (
    "rules: [{id: jam, contains: the widget jammed, blame: infra}, {id: gate, contains: the gate is shut}]"
)
OWN = "extends: .github\ndisable: [gate]\nrules: [{id: belt, contains: the belt snapped}]"


@pytest.fixture
async def run(github, repo, tmp_path):
    await configure(github.repository("acme/.github", private=True), SHARED)

    async def run(text, *arguments, **env):
        (tmp_path / "whyred.yml").write_text(text)
        usual = {"GH_API_URL": github.api_url, "GH_TOKEN": github.personal_token(), "GH_REPO": "acme/app"}
        return await whyred(*arguments, env=usual | {"XDG_CACHE_HOME": str(tmp_path)} | env, cwd=tmp_path)

    return run


async def test_list_says_where_each_rule_came_from(run, tmp_path):
    for command in ("git init -q", "git remote add origin http://127.0.0.1/acme/app.git"):
        subprocess.run(command.split(), cwd=tmp_path, check=True)

    _, out, _ = await run(OWN, "rules", "list", "--config", "whyred.yml", "--json", GH_REPO=None)
    _, text, _ = await run(OWN, "rules", "list", "--config", "whyred.yml")

    rules = [json.loads(line) for line in out.splitlines()]
    assert [rule["origin"] for rule in rules[:3]] == ["repository", "acme/.github", "built-in"]
    assert "jam (from acme/.github)" in text


async def test_check_follows_extends(run):
    assert await run(OWN, "rules", "check", "whyred.yml") == (0, "whyred.yml: no problems\n", "")

    status, out, _ = await run("\nextends: acme/nowhere", "rules", "check", "whyred.yml", GH_REPO=None)

    assert status == 1
    assert out.startswith("whyred.yml:2: extends: acme/nowhere has no .github/whyred.yml")


@pytest.mark.parametrize(
    ("env", "why"), [({"GH_REPO": None}, "owner is not known"), ({"GH_TOKEN": "expired"}, "Bad credentials")]
)
async def test_a_parent_that_cannot_be_asked_for_is_named(run, env, why):
    status, checked, _ = await run(OWN, "rules", "check", "whyred.yml", **env)
    _, listed, warning = await run(OWN, "rules", "list", "--config", "whyred.yml", **env)

    assert (status, "no problems" in checked, "belt (yours)" in listed) == (0, False, True)
    for text in (checked, warning):
        assert "its parent .github was not loaded" in text
        assert why in text


async def test_replay_and_status_apply_inherited_rules(run, repo):
    pull = await repo.open_pull(files={"README.md": "Hello"})
    await failed_run(pull, "the widget jammed")

    _, replayed, _ = await run(OWN, "replay", "acme", "--config", "whyred.yml", "--json")
    status, _, error = await run("extends: nowhere", "replay", "acme/app", "--config", "whyred.yml")
    await configure(repo, "extends: nowhere")
    _, broken, _ = await run("", "status", pull.number, "--json")
    await configure(repo, OWN)
    _, mended, _ = await run("", "status", pull.number, "--json")

    assert (status, "acme/nowhere has no" in error, "acme/nowhere has no" in broken) == (2, True, True)
    verdicts = [json.loads(out)["jobs"][0]["verdict"] for out in (replayed, broken, mended)]
    assert verdicts == ["infrastructure", "needs_look", "infrastructure"]


@pytest.mark.parametrize(("parent", "said"), [("ci", "Infrastructure, 1 job"), (".github", "has no access")])
async def test_the_action_inherits_what_its_token_can_read(run, github, repo, parent, said):
    await configure(github.repository("acme/ci"), SHARED)
    await configure(repo, f"extends: {parent}")
    pull = await repo.open_pull(files={"README.md": "Hello"})
    await failed_run(pull, "the widget jammed")

    await run(
        "", "comment", "--pr", pull.number, GH_TOKEN=github.workflow_token(repo), GITHUB_REPOSITORY="acme/app"
    )

    assert said in pull.comments[0].body
