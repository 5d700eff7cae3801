import gzip
import json

import pytest
from typer.testing import CliRunner

from bot.cli import rules_report
from bot.cli.rules import app
from bot.paths import CONFIG_DIR
from bot.rules.packs import builtin_rules

CONFIG = """\
rules:
  - id: seat-refused
    title: "No [bold]seat[/bold] \\e[31mwas free"
    contains: refused the seat request
    category: runner
    blame: infra
  - id: never-seen
    contains: the moon is full
"""
STEP = "##[group]Run ./build\n./build\nshell: /usr/bin/bash -e {0}\n##[endgroup]\n"
FAILED = f"{STEP}error: the server refused the seat request\n##[error]Process completed with exit code 1.\n"
PASSED = (
    f"{STEP}the server refused the seat request\nbuilt\nPost job cleanup.\nCleaning up orphan processes\n"
)


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "whyred.yml").write_text(CONFIG)
    (tmp_path / "logs/old").mkdir(parents=True)
    (tmp_path / "logs/failed.log").write_text(FAILED)
    (tmp_path / "logs/old/passed.log.gz").write_bytes(gzip.compress(PASSED.encode()))
    (tmp_path / "logs/empty.log").write_bytes(b"")
    (tmp_path / "logs/.hidden").write_text(FAILED)
    return tmp_path


def test_list_shows_own_rules_first_and_as_plain_text():
    lines = run("list", "--config", "whyred.yml").stdout.splitlines()

    assert " ".join(lines[1].split()) == "seat-refused runner infra No [bold]seat[/bold] [31mwas free (yours)"
    assert len(lines) == 3 + len(builtin_rules())


def test_list_as_json():
    listed = [json.loads(line) for line in run("list", "--json").stdout.splitlines()]

    assert [(rule["id"], rule["origin"]) for rule in listed] == [
        (rule.id, "built-in") for rule in builtin_rules()
    ]


@pytest.mark.parametrize("name", ["whyred.yml", "whyred.yaml"])
def test_check_finds_the_default_file(project, name):
    (project / ".github").mkdir()
    (project / ".github" / name).write_text(CONFIG)

    result = run("check")

    assert result.exit_code == 0
    assert result.stdout.endswith(f"{name}: no problems\n")


def test_check_exits_with_1_on_problems(project):
    (project / "bad.yml").write_text("\nskip_draft: true\n")

    result = run("check", "bad.yml", "whyred.yml")

    assert result.exit_code == 1
    assert result.stdout.splitlines() == [
        'bad.yml:2: unknown key "skip_draft"; did you mean "skip_drafts"?',
        "whyred.yml: no problems",
    ]


@pytest.mark.parametrize("pack", sorted((CONFIG_DIR / "rules").glob("*.yml")), ids=lambda pack: pack.stem)
def test_check_accepts_each_built_in_pack(pack):
    assert run("check", pack).stdout == f"{pack}: no problems\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["check"], "there is no .github/whyred.yml"),
        (["check", "missing.yml"], "cannot read missing.yml"),
        (["check", "logs"], "cannot read logs"),
        (["list", "--config", "logs/failed.log"], "logs/failed.log:"),
        (["test", "missing"], "missing: no such file or folder"),
        (["test", "logs/empty.log"], "no log could be read"),
    ],
)
def test_unusable_input_exits_with_2(arguments, message):
    result = run(*arguments)

    assert result.exit_code == 2
    assert message in result.stderr


def test_trial_reports_matches_changes_and_a_rule_that_fires_in_passing_logs():
    result = run("test", "logs", "--config", "whyred.yml", "--json")
    trial = json.loads(result.stdout)

    assert (result.exit_code, trial["jobs"], trial["passed_jobs"]) == (0, 2, 1)
    hits = {
        rule["id"]: [(hit["outcome"], hit["line"], hit["is_cause"]) for hit in rule["hits"]]
        for rule in trial["rules"]
    }
    assert hits["seat-refused"] == [("failed", 5, True), ("passed", 5, False)]
    assert hits["never-seen"] == []
    (change,) = trial["changes"]
    assert (change["before"]["rule"], change["after"]["rule"], change["after"]["blame"]) == (
        None,
        "seat-refused",
        "infra",
    )
    (warning,) = trial["warnings"]
    assert warning.startswith("Rule seat-refused also fires in 1 of 1 passing jobs")
    assert [one["source"][-9:] for one in trial["skipped"]] == ["empty.log"]


def test_trial_in_words():
    output = run("test", "logs", "--config", "whyred.yml").stdout

    assert "failed.log:5 [cause] error: the server refused the seat request" in output
    assert "never-seen matched nothing." in output
    assert "after:  seat-refused, runner, infra; line 5" in output
    assert "Warning: Rule seat-refused also fires" in output


def test_a_long_trial_shows_progress_apart_from_its_result(monkeypatch):
    monkeypatch.setattr(rules_report, "_SECONDS_BETWEEN_REPORTS", 0)

    result = run("test", "logs", "--json")

    assert "Read 2 of 3 files" in result.stderr
    assert json.loads(result.stdout)["changes"] == []


def test_schema_prints_the_shipped_file():
    assert run("schema").stdout == (CONFIG_DIR / "whyred.schema.json").read_text(encoding="utf-8")
