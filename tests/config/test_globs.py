from fnmatch import fnmatchcase

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.rules import globs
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


@given(st.text("abA*?\n", max_size=6), st.lists(st.text("abA*?", min_size=1, max_size=5), max_size=4))
def test_a_list_matches_as_its_globs_do_one_by_one(name, patterns):
    assert matches_any(name, patterns) == any(fnmatchcase(name.lower(), glob.lower()) for glob in patterns)


def test_the_work_for_a_name_does_not_grow_with_the_list(monkeypatch):
    steps = []
    accepts = globs._Globs._accepts
    monkeypatch.setattr(
        globs._Globs, "_accepts", lambda self, char: steps.append(char) or accepts(self, char)
    )

    assert not matches_any("a" * 300, [f"{'*a?' * 80}{number}" for number in range(500)])
    assert len(steps) == 300
