"""Which of a run's jobs are shards of one job."""

import pytest

from bot.verdict.shards import shards_among, without_shard

SERIES = ["test (1, 3)", "test (2, 3)", "test (3, 3)"]


@pytest.mark.parametrize(
    ("name", "run", "shards"),
    [
        ("test (2, 3)", [*SERIES, "lint"], SERIES),
        ("test (0, 2)", ["test (0, 2)", "test (1, 2)"], ["test (0, 2)", "test (1, 2)"]),
        ("e2e 1/4", ["e2e 3/4"], ["e2e 3/4"]),
        ("test (3, 11)", ["test (3, 11)", "test (8, 11)"], ["test (3, 11)"]),
        ("test (3, 11)", ["test (8, 11)"], []),
        ("test (3, 11, 1/2)", ["test (3, 11, 2/2)", "test (8, 11, 1/2)"], ["test (3, 11, 2/2)"]),
    ],
)
def test_two_numbers_in_a_list_are_a_shard_only_in_a_whole_series(name, run, shards):
    assert shards_among(name, run) == set(shards)


def test_the_key_of_stored_history_stays():
    assert without_shard("test (default, 2, 5, linux)") == "test (default, #/5, linux)"
