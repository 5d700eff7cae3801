from collections import Counter
from typing import get_args

import pytest
import yaml

from bot.diagnosis.scan.labels import Labeller, Wording
from bot.logs.clean import clean, strip_prefixes
from bot.paths import CONFIG_DIR, read_shipped_yaml
from bot.rules.book import rulebook
from bot.rules.model import Blame, Category, Role
from bot.rules.packs import builtin_rules


def fires(rule, text):
    labeller, cleaned = Labeller(rulebook(), None), clean(text.encode())
    labels = labeller.labels_in(cleaned + b"\n" + strip_prefixes(cleaned))
    return rule in labeller.rules_among(labels, labels)


@pytest.mark.parametrize("rule", builtin_rules(), ids=lambda rule: rule.id)
def test_each_rule_is_complete_and_true_to_its_examples(rule):
    assert rule.title and rule.advice and rule.examples_match
    assert rule.category in get_args(Category)
    assert rule.blame in get_args(Blame)
    assert rule.role in get_args(Role)
    assert [text for text in rule.examples_match if not fires(rule, text)] == []
    assert [text for text in rule.examples_no_match if fires(rule, text)] == []


def test_ids_are_unique():
    assert [name for name, count in Counter(rule.id for rule in builtin_rules()).items() if count > 1] == []


def test_no_rule_excuses_code_or_a_generic_line():
    excusing = [rule for rule in builtin_rules() if rule.blame == "infra"]
    assert excusing
    assert [rule.id for rule in excusing if rule.category in ("test", "build", "lint")] == []
    assert [rule.id for rule in excusing if rule.role not in ("cause", "note")] == []


@pytest.mark.parametrize("kind", Wording)
def test_wording_is_true_to_its_examples(kind):
    examples = read_shipped_yaml("wording.yml")[kind.name.lower()]["examples"]
    labeller = Labeller(rulebook(), None)
    assert examples
    assert [text for text in examples if kind not in labeller.labels_in(text.encode())] == []


def test_shipped_data_means_the_same_in_a_repositorys_yaml():
    """People copy it into their configuration, which is YAML 1.1: there a bare `on` or `no` is a boolean."""
    for path in CONFIG_DIR.rglob("*.yml"):
        assert read_shipped_yaml(str(path.relative_to(CONFIG_DIR))) == yaml.load(
            path.read_bytes(), yaml.CSafeLoader
        ), path
