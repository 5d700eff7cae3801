import gzip
import json
import os
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from bot.cli.main import app
from tests.support.joblogs import FIXTURES, failing, job, step, work

RUSTC = str(FIXTURES / "rustc.log")


def explain(*arguments):
    return CliRunner().invoke(app, ["explain", *map(str, arguments)])


def written(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def test_json_is_one_object_per_job_with_the_documented_keys():
    result = explain("--json", RUSTC, FIXTURES / "pytest.log")
    first, second = map(json.loads, result.stdout.splitlines())
    assert result.exit_code == 0
    assert " ".join(first) == (
        "source job outcome step truncated title cause excerpt reproduce failed_tests flaky_tests notes"
        " hang moved_versions"
    )
    assert " ".join(first["cause"]) == "line text rule category blame advice veto"
    assert (first["source"], first["cause"]["rule"]) == (RUSTC, "rust-compile-error")
    assert "tests/test_shop.py::test_discount" in second["failed_tests"]


def test_standard_input_may_be_a_compressed_pipe():
    packed = gzip.compress((FIXTURES / "rustc.log").read_bytes())
    command = [sys.executable, "-m", "bot", "explain", "--json", "-"]
    done = subprocess.run(command, input=packed, capture_output=True, check=True)
    assert json.loads(done.stdout)["cause"]["rule"] == "rust-compile-error"


@pytest.mark.parametrize(("options", "libraries"), [(["--json"], set()), ([], {"rich"})])
def test_a_plain_call_imports_no_heavy_library_and_prints_the_same(tmp_path, options, libraries):
    hung = job(
        step("make test", "=== RUN   TestCart", "##[error]The action 'Test' has timed out after 5 minutes.")
    )
    arguments = [RUSTC, str(FIXTURES / "pytest.log"), str(written(tmp_path / "hung.log", hung)), *options]
    program = (
        "import sys; had = {*sys.modules}; import bot.__main__ as m; m.main(); print(*{*sys.modules} - had)"
    )
    done = subprocess.run(
        [sys.executable, "-c", program, "explain", *arguments], capture_output=True, check=True, text=True
    )
    printed, _, modules = done.stdout.rstrip().rpartition("\n")
    imported = {name.partition(".")[0] for name in modules.split()} - sys.stdlib_module_names
    assert imported == {"bot", "whyred_config", "re2", "yaml12", *libraries}
    assert "TestCart" in printed and printed + "\n" == explain(*arguments).stdout


def test_a_bad_source_does_not_lose_the_others(tmp_path):
    result = explain("--json", tmp_path / "absent.log", written(tmp_path / "empty.log", ""), tmp_path, RUSTC)
    assert result.exit_code == 2
    assert json.loads(result.stdout)["source"] == RUSTC
    assert "absent.log: No such file" in result.stderr and "empty.log: it is empty" in result.stderr


def test_the_terminal_shows_the_cause_and_why_others_lost(tmp_path):
    output = ["curl: (28) Connection timed out", *work(50), "error: [bold]bent[/bold] \x1b]0;title\x07widget"]
    text = explain(written(tmp_path / "job.log", failing(output))).stdout
    assert "Cause     error: [bold]bent[/bold] widget" in text
    assert "Lost because an unrelated error follows it." in text
    assert "\x1b" not in text


def test_a_terminal_with_few_characters_still_gets_the_answer():
    command = [sys.executable, "-m", "bot", "explain", FIXTURES / "gcc.log"]
    done = subprocess.run(
        command, env=os.environ | {"PYTHONIOENCODING": "ascii"}, capture_output=True, check=True
    )
    assert rb"\u2018checkout\u2019 was not declared" in done.stdout


def test_markdown():
    assert "```" in explain("--markdown", RUSTC).stdout


def test_config_and_baseline(tmp_path):
    log = written(tmp_path / "job.log", failing(["the widget is bent", "error: the cache is cold"]))
    config = written(tmp_path / "whyred.yml", "rules:\n- {id: bent, title: Bent, contains: widget is bent}\n")
    passing = written(tmp_path / "passing.log", job(step("./ci.sh", "error: the cache is cold")))
    assert json.loads(explain("--json", "--config", config, log).stdout)["cause"]["rule"] == "bent"
    assert (
        json.loads(explain("--json", "--baseline", passing, log).stdout)["cause"]["text"]
        == "the widget is bent"
    )


@pytest.mark.parametrize(
    ("option", "text", "message"),
    [
        ("--config", "rulez: []", "rules"),
        ("--baseline", "", "it is empty"),
        ("--config", None, "No such file"),
    ],
)
def test_an_unusable_option_is_refused(tmp_path, option, text, message):
    path = tmp_path / "file" if text is None else written(tmp_path / "file", text)
    result = explain(option, path, RUSTC)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_one_output_format_at_a_time():
    assert explain("--json", "--markdown", RUSTC).exit_code == 2
