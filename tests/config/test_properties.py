"""Whatever a file holds, the loader answers with a configuration or with located problems."""

import json
from typing import get_args

import yaml
from hypothesis import example, given
from hypothesis import strategies as st

from bot.paths import CONFIG_DIR
from bot.rules.config import Examples, RepoConfig, RerunConfig, RuleConfig
from bot.rules.loader import ConfigError, check_config, load_config
from bot.rules.model import Category
from bot.rules.suggest import suggest_rule
from tests.support.examples import examples

seeded = examples(150)
EXAMPLE = (CONFIG_DIR / "whyred.example.yml").read_bytes()

keys = st.sampled_from(
    [key for model in (RepoConfig, RuleConfig, Examples, RerunConfig) for key in model.model_fields]
)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=12),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=4),
    max_leaves=12,
)
yaml_bits = st.sampled_from(
    [bytes([char]) for char in b"[]{}:-&*!|>'\"\\#%?,\n\t \0\xff"] + [b"<<: ", b"---\n"]
)


def assert_answered(data):
    problems = check_config(data)
    try:
        assert load_config(data).book().warnings == ()
    except ConfigError as error:
        assert error.problems and problems
    for problem in problems:
        assert 1 <= problem.line <= data.count(b"\n") + data.count(b"\r") + 1
        assert problem.message.isprintable()


@seeded
@given(st.binary(max_size=60))
def test_any_bytes(data):
    assert_answered(data)


@seeded
@given(
    st.lists(st.tuples(st.integers(0, len(EXAMPLE)), st.integers(0, 3), yaml_bits), min_size=1, max_size=3)
)
def test_slips_in_a_good_file(slips):
    data = EXAMPLE
    for position, dropped, inserted in slips:
        data = data[:position] + inserted + data[position + dropped :]
    assert_answered(data)


@seeded
@given(
    values
    | st.builds(
        lambda rule: {"rules": [{"id": "a", "match": "db down"} | rule]}, st.dictionaries(keys, values)
    )
)
def test_known_keys_with_any_values(data):
    assert_answered(json.dumps(data, indent=1).encode())


@seeded
@given(
    st.lists(st.text(st.characters(categories="LNPS"), min_size=1), max_size=4),
    st.sampled_from(["utf-8", "utf-16"]),
)
def test_names_survive_a_round_trip(names, encoding):
    data = yaml.safe_dump({"ignore_jobs": names}, allow_unicode=True).encode(encoding)

    assert load_config(data).ignore_jobs == tuple(names)


@seeded
@given(st.text(max_size=40), st.text(max_size=40), st.sampled_from(get_args(Category)))
@example("A\xa0", "", "test")
def test_a_suggested_rule_always_passes_its_check(before, after, category):
    if draft := suggest_rule(f"{before} the licence server said no {after}", category):
        assert check_config(draft.encode()) == ()
        assert load_config(draft.encode()).rules[0].category == category
    else:
        assert "\n" in before.lstrip()
