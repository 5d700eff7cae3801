"""The comment on a narrow screen: the failure comes first."""

from dataclasses import replace

import pytest

from bot.diagnosis.model import MovedVersion
from bot.render.comment import summary_comment
from bot.render.titles import all_shards
from bot.verdict.facts import History
from bot.verdict.model import Extras, Verdict
from bot.verdict.shards import without_shard
from bot.verdict.summary import Summary
from tests.support.cases import GREEN_BASE, case, failure, judge_all, sightings
from tests.support.markdown import assert_inert

BUGS = [case(failure(), name=f"leg {number}", base=GREEN_BASE) for number in range(8)]
OUTAGE = case(failure("f2", "infra", "network"), name="deps")
UNCLEAR = case(failure("f3", "unclear"), name="odd")


def comment_on(*cases):
    judgements = (replace(one, extras=Extras(blocks_merge=True)) for one in judge_all(cases))
    return summary_comment(Summary("0" * 40, tuple(judgements)), None)


def test_the_failure_comes_before_any_list_of_jobs():
    comment = comment_on(*BUGS)

    assert comment.index("```text") < comment.index("`leg 0`") < comment.index("Blocks the merge")


@pytest.mark.parametrize(
    ("others", "sentence"),
    [
        ([OUTAGE], "The other failed job is probably not yours."),
        ([OUTAGE, replace(OUTAGE, name="more")], "The other 2 failed jobs are probably not yours."),
        ([OUTAGE, UNCLEAR], "Of the other 2 failed jobs, 1 is probably not yours."),
    ],
)
def test_one_sentence_counts_the_jobs_that_are_not_the_authors(others, sentence):
    assert sentence in comment_on(*BUGS, *others)


def test_nothing_is_counted_where_no_job_is_excused():
    assert "not yours" not in comment_on(*BUGS, UNCLEAR)


def test_a_widespread_failure_keeps_its_moved_version():
    history = {"f1": History(nearby=sightings("ann", "bob", "cat"))}
    common = case(failure(), base=GREEN_BASE, history=history, moved=(MovedVersion("numpy", "2.2", "2.3"),))

    assert judge_all([common])[0].verdict is Verdict.WIDESPREAD
    assert "`numpy` went from `2.2` to `2.3`" in comment_on(common)


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("test (default, 2, 3)", "test (default)"),
        ("test (1/3, linux)", "test (linux)"),
        ("test (default, 1, 3, gpu)", "test (default, gpu)"),
        ("e2e (1/4)", "e2e"),
        ("unit shard 2", "unit"),
        ("C# / build ()", "C# / build ()"),
    ],
)
def test_a_job_of_all_shards_is_named_without_a_placeholder(name, shown):
    assert all_shards(without_shard(name)) == shown


def test_five_hundred_different_failures_fit_with_every_name():
    names = [f"shard {number:03} on linux" for number in range(500)]
    jobs = [
        case(
            failure(f"f{number}", test=f"tests/test_app.py::test_{number}", text="KeyError: 'id'"),
            name=name,
            url=f"https://github.com/acme/app/actions/runs/12345678901/job/{34567890000 + number}",
        )
        for number, name in enumerate(names)
    ]

    comment = comment_on(*jobs)

    assert "500 failures need a look" in comment
    assert len(comment) < 65_536
    assert all(name in comment for name in names)
    assert_inert(comment, "https://github.com/acme/app")
