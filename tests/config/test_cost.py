"""Any file is accepted or refused after little work. These tests count the work; none is timed."""

import json
from collections import Counter

import pytest
import re2

from bot.rules import loader, patterns, problems
from bot.rules.loader import ConfigError, check_config, load_config


@pytest.fixture
def work(monkeypatch):
    """Counts the calls to RE2 and difflib. The clock stands still, unless a test gives calls a price."""
    calls = Counter()

    def count(owner, name):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given, **more: calls.update([name]) or real(*given, **more))

    for owner, name in (
        (re2, "compile"),
        (re2.Set, "Add"),
        (re2.Set, "Match"),
        (problems, "get_close_matches"),
    ):
        count(owner, name)
    calls.seconds_each = 0
    for module in (loader, patterns):
        monkeypatch.setattr(module, "thread_time", lambda: calls.total() * calls.seconds_each)
    patterns.program_of.cache_clear()
    return calls


def aliased(pattern):
    """About 1 KB that holds the pattern 480 times."""
    first = f"rules:\n- &r {{id: a, match: [&p '{pattern}'{', *p' * 19}]}}\n"
    return (first + "".join(f"- {{<<: *r, id: r{number}}}\n" for number in range(23))).encode()


def with_rules(count, each, **keys):
    rules = [
        {"id": f"r{rule}", "match": [rf"db {rule}-{number} is \w+" for number in range(each)], **keys}
        for rule in range(count)
    ]
    return json.dumps({"rules": rules}).encode()


@pytest.mark.parametrize(
    "data",
    [
        aliased("(?i)" + r"\PL" * 165),
        aliased("(?si:[" + r"\pL" * 150 + "])"),
        json.dumps({"pull_request_refs": [f"(?i)({n})" + r"\PL" * 160 for n in range(20)]}).encode(),
    ],
    ids=range(3),
)
def test_classes_that_are_slow_to_fold_are_refused_before_any_is_compiled(data, work):
    with pytest.raises(ConfigError, match=r"more Unicode classes .* than the limit of 1000"):
        load_config(data)

    assert check_config(data) and not work


def test_a_few_such_classes_are_fine():
    assert check_config(rb"rules: [{id: a, match: '(?i)\pL+ is \p{Greek}'}]") == ()


def test_a_pattern_that_is_too_large_is_compiled_once(work):
    assert "too large" in check_config(aliased(r"\PL" * 165))[0].message
    assert work == {"compile": 1}


def test_each_pattern_is_compiled_a_fixed_number_of_times(work):
    data = with_rules(25, 20, examples={"no_match": [f"all is well {number}" for number in range(4)]})

    assert check_config(data) == ()
    assert work["compile"] + work["Add"] <= 3 * 500 and work["Match"] <= (1 + 4) * 500
    config = load_config(data)
    work.clear()
    assert len(config.book().own) == 25 and work == {"Add": 500}


@pytest.mark.parametrize(
    "data",
    [
        with_rules(25, 20),
        with_rules(3, 20),
        with_rules(1, 5, examples={"no_match": list("abcdefghij" * 2 + "klmnopqrstu")}),
    ],
    ids=["while compiling", "while testing breadth", "while trying examples"],
)
def test_work_stops_when_the_time_is_up(data, work):
    work.seconds_each = patterns.MAX_CHECK_SECONDS / 100

    (problem,) = check_config(data)

    assert 'take too long to compile and try; time ran out at "db ' in problem.message
    assert work.total() <= 103


@pytest.mark.parametrize(
    "keys",
    [{f"ignore_job{number}": None for number in range(500)}, {"disable": list(map(str, range(500)))}],
    ids=["keys", "ids"],
)
def test_spellings_are_looked_up_only_for_the_mistakes_shown(keys, work):
    assert len(check_config(json.dumps(keys, indent=0).encode())) == work["get_close_matches"] == 50


@pytest.mark.parametrize("pattern", [r"\Aerror", r"error\z", "(?-m)^error"])
def test_a_pattern_that_is_anchored_to_the_text_is_still_too_broad(pattern):
    (problem,) = check_config(json.dumps({"rules": [{"id": "a", "match": pattern}]}).encode())

    assert "too broad" in problem.message
