"""`ci_status` stays small, whatever failed."""

import pytest

from bot.cli.mcp.fit import MAX_ANSWER_CHARS, chars_sent, fitted_status
from bot.render.status import status_of
from bot.verdict.summary import Summary
from tests.support.cases import case, failure, judge_all


def status(causes, jobs_each, name="test", tests=1):
    failed_tests = tuple(f"tests/test_{name}.py::test_{n}" for n in range(tests))
    cases = [
        case(
            failure(f"f{cause}", text=f"{name} {cause}"),
            name=f"{name} ({cause}, {job})",
            diagnosis={"failed_tests": failed_tests},
        )
        for cause in range(causes)
        for job in range(jobs_each)
    ]
    return status_of(Summary("a" * 40, tuple(judge_all(cases))), "acme/app", 1)


def test_a_small_answer_is_whole():
    whole = status(2, 2)

    assert (fitted_status(whole).jobs, fitted_status(whole).left_out) == (whole.jobs, None)


def test_busy_jobs_keep_their_causes_and_names():
    fitted = fitted_status(status(30, 1, tests=200))

    assert [len(cause.jobs) for cause in fitted.causes] == [1] * 30
    assert f"jobs holds {len(fitted.jobs)} of 30" in fitted.left_out
    assert fitted.jobs[0].cause


@pytest.mark.parametrize(("causes", "jobs_each"), [(1, 1), (1, 256), (256, 1), (12, 12)])
@pytest.mark.parametrize("name", ["test", '\\"' * 200])
def test_any_answer_fits_and_counts_what_it_lacks(causes, jobs_each, name):
    fitted = fitted_status(status(causes, jobs_each, name, tests=500))

    assert chars_sent(fitted) < MAX_ANSWER_CHARS
    unnamed = causes * jobs_each - sum(len(cause.jobs) for cause in fitted.causes)
    assert fitted.causes
    assert (f"{unnamed} job name" in fitted.left_out) == bool(unnamed)
