"""Each runner's output gives the exact ids, messages, places and commands of expected.yml."""

import gzip
from pathlib import Path

import pytest
import yaml

from bot.diagnosis.frameworks.spec import TRIGGER_OF
from bot.diagnosis.pipeline import diagnose_file
from bot.paths import CONFIG_DIR
from bot.rules.book import rulebook
from tests.support.frameworks import read_tests

HERE = Path(__file__).parent
FIXTURES = HERE.parents[1] / "fixtures"
EXPECTED = yaml.safe_load((HERE / "expected.yml").read_bytes())
ALL_LOGS = sorted(f"{path.parent.name}/{path.stem}" for path in FIXTURES.glob("*/*.log"))
PYTORCH_LOG = HERE.parents[3] / "shared/logs/pytorch/macos-tests-one-line.log.gz"


def log(name):
    return (FIXTURES / f"{name}.log").read_text(encoding="utf-8")


def summary(result):
    return {
        state: [
            {key: getattr(test, key) for key in ("id", "message", "location", "reproduce")} for test in tests
        ]
        for state, tests in (("failed", result.failed), ("flaky", result.flaky))
        if tests
    }


@pytest.mark.parametrize("name", ALL_LOGS)
def test_the_tests_in_a_log(name):
    result = read_tests(log(name))

    assert summary(result) == EXPECTED.get(name, {})
    assert not result.more


@pytest.mark.parametrize("name", list(EXPECTED))
def test_context_quotes_the_log_by_its_line_numbers(name):
    lines = log(name).split("\n")
    result = read_tests(log(name))

    for test in result.failed + result.flaky:
        context = dict(test.context)
        assert len(context) <= 6
        assert context == {number: lines[number - 1] for number in context}
        assert test.line in context
        assert (
            test.message.split(" | ")[0] in " ".join(context[test.message_line].split())
            or "timed out" in test.message
        )


@pytest.mark.parametrize("name", list(EXPECTED))
def test_where_blocks_end_makes_no_difference(name):
    for size in range(12, 30):
        assert summary(read_tests(log(name), size)) == EXPECTED[name], f"{size} lines a block"


@pytest.mark.parametrize("prefix", ["#12 3.456 ", "@shop/cart:test: ", "tests-1  | "])
@pytest.mark.parametrize("name", ["logs/pytest", "logs/jest", "logs/go-test"])
def test_output_behind_a_prefix(name, prefix, tmp_path):
    lines = [line if line.startswith("##[") else prefix + line for line in log(name).splitlines()]
    (tmp_path / "job.log").write_text("\n".join(lines), encoding="utf-8")

    with (tmp_path / "job.log").open("rb") as file:
        (diagnosis,) = diagnose_file(file, rulebook())

    assert list(diagnosis.failed_tests) == [test["id"] for test in EXPECTED[name]["failed"]]


def test_every_runner_is_indexed_and_has_a_fixture():
    results = [read_tests(log(name)) for name in EXPECTED]
    seen = {test.tool for result in results for test in result.failed + result.flaky}

    assert {path.stem for path in (CONFIG_DIR / "tools").glob("*.yml")} == {"index", *TRIGGER_OF}
    assert seen == set(TRIGGER_OF) - {"retry-action"}


@pytest.mark.skipif(not PYTORCH_LOG.exists(), reason="needs the public logs")
def test_a_real_pytorch_job_has_seven_flaky_tests():
    with gzip.open(PYTORCH_LOG) as file:
        (diagnosis,) = diagnose_file(file, rulebook())

    assert (len(diagnosis.flaky_tests), diagnosis.failed_tests) == (7, ())
