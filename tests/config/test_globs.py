import pytest

from bot.rules.globs import matches_any


@pytest.mark.parametrize(
    ("name", "pattern", "matches"),
    [
        ("Nightly build", "nightly*", True),
        ("not nightly", "nightly*", False),
        ("lint-docs", "lint", False),
        ("test (3.11)", "test (3.1?)", True),
        ("test (3x11)", "test (3.11)", False),
        ("t.py::test[a-b]", "*::test[a-b]", True),
        ("t.py::testa", "*::test[a-b]", False),
        ("ÜBER", "über", True),
        ("two\nlines", "two*", True),
        ("a" * 5000, "*a" * 200 + "b", False),
    ],
    ids=range(10),
)
def test_only_star_and_question_mark_are_special(name, pattern, matches):
    assert matches_any(name, ["other", pattern]) is matches


def test_no_patterns_match_nothing():
    assert not matches_any("lint", ())
