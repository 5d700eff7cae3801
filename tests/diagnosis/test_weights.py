"""The points only order lines. Whatever they are, they excuse nothing."""

import pytest

from bot.diagnosis.weights import Feature, LineKind, weights
from bot.rules.book import rulebook
from bot.rules.model import Rule
from tests.support.joblogs import diagnose, failing, output_of, work

OUTAGE = "curl: (56) Recv failure: Connection reset by peer"
TALLY = "=== 1 failed, 3 passed in 0.31s ==="


def test_the_file_weighs_each_kind_and_feature_and_has_words_for_it():
    assert set(weights()) == {*LineKind, *Feature}
    assert all(weights()[kind].won for kind in LineKind)
    assert all(weights()[feature].lost for feature in Feature)


@pytest.mark.parametrize(
    "output",
    [
        [TALLY, *work(300), OUTAGE],
        ["a.c:1:1: error: unknown type name 't'", OUTAGE],
        [OUTAGE, "error: the widget is bent"],
        [OUTAGE, *work(100)],
    ],
    ids=range(4),
)
def test_an_outage_that_wins_on_points_alone_excuses_nothing(output, monkeypatch):
    for name in Feature:
        monkeypatch.setitem(
            weights(), name, weights()[name]._replace(points=-9 * (name == "distance_in_code"))
        )

    found = diagnose(failing(output))

    assert (found.cause.text, found.cause.blame, found.failures[0].blame) == (OUTAGE, "unclear", "unclear")
    assert not found.failures[0].transient


def test_a_distant_count_of_failed_tests_outweighs_an_outage():
    assert diagnose(failing([TALLY, *work(300), OUTAGE])).cause.text == TALLY


def test_a_repositorys_rule_outweighs_a_failed_test_before_it():
    book = rulebook((Rule("licence", "No licence", "config", "change", contains=("licence expired",)),))
    assert (
        diagnose(failing([*output_of("pytest-no-traceback"), "licence expired"]), book).cause.rule
        == "licence"
    )
