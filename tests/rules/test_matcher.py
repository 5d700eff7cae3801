from dataclasses import replace

import pytest

from bot.diagnosis.scan.labels import wording_patterns
from bot.rules.book import rulebook
from bot.rules.matcher import PatternSet, labelled_patterns
from bot.rules.model import Rule
from bot.rules.packs import builtin_rules
from bot.rules.prefilter import PrefilteredSet
from tests.support.joblogs import FIXTURES, diagnose, failing, job, output_of, step

LINE = "psql: could not connect to staging-db: Connection refused"
STAGING = Rule("staging", "Staging is down", "network", "infra", contains=("connect to staging-db",))


def test_a_repositorys_rule_outranks_a_built_in_one_on_its_line():
    assert diagnose(failing(LINE)).cause.rule == "connection-refused"
    cause = diagnose(failing(LINE), rulebook((STAGING,))).cause
    assert (cause.rule, cause.blame, cause.title) == ("staging", "infra", "Staging is down")


def test_it_never_hides_a_real_failure_beside_it():
    for tool in ("pytest", "gcc", "ruff"):
        found = diagnose(failing([*output_of(tool), LINE]), rulebook((STAGING,)))
        assert found.cause.blame == "change"


def test_it_can_explain_a_tests_own_error():
    found = diagnose(failing(f"FAILED tests/test_a.py::test_b - OSError: {LINE}"), rulebook((STAGING,)))
    assert [(one.test, one.rule, one.blame) for one in found.failures] == [
        ("tests/test_a.py::test_b", "staging", "infra")
    ]


def test_a_veto_counts_only_in_the_same_step():
    book = rulebook((replace(STAGING, unless=("bad password",)),))
    assert diagnose(failing(["bad password", LINE]), book).cause.rule != "staging"
    assert diagnose(job(step("a", "bad password"), step("b", LINE, 1)), book).cause.rule == "staging"


def test_job_globs_ignore_case():
    book = rulebook((replace(STAGING, jobs=("integration*",)),))
    rules = [diagnose(failing(LINE), book, name=name).cause.rule for name in ("Integration [pg]", "unit")]
    assert rules == ["staging", "connection-refused"]


def test_a_built_in_rule_can_be_disabled_or_replaced():
    assert diagnose(failing(LINE), rulebook(disable=("connection-refused",))).cause.rule is None
    own = Rule("connection-refused", "Ours", contains=("something else",))
    assert diagnose(failing(LINE), rulebook((own,))).cause.rule is None


def test_a_rule_that_does_not_compile_is_named_and_the_rest_go_on():
    found = diagnose(failing(LINE), rulebook((Rule("broken", "Broken", match=("(?<=a)b",)), STAGING)))
    assert found.cause.rule == "staging"
    assert "broken" in found.warnings[0]


def test_the_digest_follows_the_rules():
    books = [
        rulebook(),
        rulebook((STAGING,)),
        rulebook((replace(STAGING, blame="change"),)),
        rulebook((), ("crashed",)),
    ]
    assert len({book.digest for book in books}) == 4


def test_the_prefilter_changes_no_answer():
    patterns = [*labelled_patterns(builtin_rules()), *wording_patterns()]
    plain, fast = PatternSet(patterns, 2**26), PrefilteredSet(patterns, 2**26)
    lines = {line for path in FIXTURES.glob("*.log") for line in output_of(path.stem)}
    lines |= {text for rule in builtin_rules() for text in rule.examples_match + rule.examples_no_match}
    texts = [line.encode() for line in lines]
    assert fast.labels_in_each(texts) == plain.labels_in_each(texts)


@pytest.mark.parametrize(
    ("pattern", "hit", "miss"),
    [
        (r"a long phrase of words ends here", "a long phrase of words ends here", "a long phrase of words"),
        (r"fifteen letterss? end", "fifteen letters end", "fifteen letterss"),
        (r"\bcat sat", "a cat sat", "bobcat sat"),
        (r"^\S+: gone for good", "tool: gone for good", "a tool: gone for good"),
        (r"^[a-z]+[.F]* \[\d+%\]", "cart..F [50%]", "Cart..F [50%]"),
    ],
)
def test_a_hint_neither_loses_a_match_nor_makes_one(pattern, hit, miss):
    found = PrefilteredSet([("it", pattern)], 2**20).labels_in_each([hit.encode(), miss.encode()])
    assert found == [{"it"}, set()]
