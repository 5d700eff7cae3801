from datetime import UTC, datetime

import pytest

from bot.insights.alerts import (
    WEEK,
    Told,
    after_merges,
    already_there,
    flakes_of_the_week,
    news_of,
    next_digest,
)
from bot.insights.incidents import IncidentKind
from tests.support.incidents import NOW, incident

HOLD = 600
RED, GREEN, SETTLED = incident(), incident(ended=NOW), incident(ended=NOW, is_settled=True)
FLAKE = incident(kind=IncidentKind.FLAKE)


def events(*looks, told=None):
    """Each look is the minute, and the incident as it is then."""
    said, told = [], told or {}
    for minute, seen in looks:
        news = news_of([seen], told, NOW + 60 * minute, HOLD)
        said += [(minute, notice.event) for notice in news.notices]
        told = news.told_once_delivered
    return said


def test_one_message_when_it_opens_and_one_when_its_end_has_lasted():
    looks = enumerate([RED, RED, *[GREEN] * 20, SETTLED])

    assert events(*looks) == [(0, "opened"), (12, "ended")]
    assert news_of([GREEN], {"a1": Told("open")}, NOW, HOLD).look_again == [NOW + HOLD]


def test_an_opening_waits_a_while_for_its_owners():
    first = news_of([RED], {}, NOW, HOLD, unready={"a1"})

    assert (first.notices, first.look_again) == ([], [NOW + HOLD])
    assert news_of([RED], first.told, NOW + HOLD, HOLD, unready={"a1"}).notices == [("opened", RED)]


def test_a_settled_end_does_not_wait():
    assert events((0, RED), (1, SETTLED)) == [(0, "opened"), (1, "ended")]


def test_a_flapping_branch_makes_one_message():
    assert events(*((5 * n, (RED, GREEN)[n % 2]) for n in range(40))) == [(0, "opened")]


def test_an_end_that_was_told_is_taken_back_once():
    slowly = [(20 * n, (RED, GREEN, GREEN)[n % 3]) for n in range(30)]

    assert [event for _, event in events(*slowly, (700, SETTLED))] == ["opened", "ended", "returned", "ended"]


def test_one_that_was_over_before_it_was_told_makes_one_message():
    assert events((0, GREEN), (10, GREEN), (20, SETTLED)) == [(10, "came_and_went")]


def test_what_is_not_delivered_stays_news():
    first = news_of([RED], {}, NOW, HOLD)

    assert news_of([RED], first.told, NOW + 60, HOLD).notices == first.notices != []


@pytest.mark.parametrize(
    "seen",
    [
        FLAKE,
        incident(is_live=False),
        incident(last_at=NOW - 2 * WEEK),
        incident(began=NOW - 2 * WEEK, ended=NOW - WEEK, is_settled=True),
    ],
)
def test_flakes_and_old_history_are_no_news(seen):
    assert events((0, seen), (60, seen)) == []


def test_what_was_there_before_the_hook_is_news_only_if_it_fails_again():
    old = already_there([RED])

    assert events((0, RED), (1, SETTLED), told=old) == []
    assert events((0, RED), (1, incident(last_at=NOW)), told=old) == [(1, "opened")]


def test_one_that_turns_out_to_be_a_flake_is_closed():
    assert events((0, RED), (1, FLAKE), (11, FLAKE), (30, FLAKE)) == [(0, "opened"), (11, "ended")]


def test_a_merged_incident_is_not_told_again():
    told = after_merges({"b2": Told("open"), "a1": Told("untold")}, {"b2": "a1"})

    assert events((0, RED), (1, SETTLED), told=told) == [(1, "ended")]


def test_the_digest_has_the_weeks_flakes_on_monday_morning():
    stale = incident(kind=IncidentKind.FLAKE, last_at=NOW - 2 * WEEK)
    monday = next_digest(NOW)

    assert f"{datetime.fromtimestamp(monday, UTC):%a %H:%M}" == "Mon 08:00"
    assert (0 < monday - NOW < WEEK, next_digest(monday)) == (True, monday + WEEK)
    assert flakes_of_the_week([RED, FLAKE, stale], NOW) == [FLAKE]
