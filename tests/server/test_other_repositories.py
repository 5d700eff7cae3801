"""An outage or a release that the owner's other repositories have met."""

from datetime import timedelta

import pytest

from tests.support.outputs import pytest_output
from tests.support.world import LOOK, NOT_YOURS, PROBABLY_YOURS, failed_run, green_run, heading

INSTALLED = "Successfully installed arrays-{} pytest-8.3.4"
REMOVED = "AttributeError: module 'arrays' has no attribute 'float_'"
TIMED_OUT = "requests.exceptions.ReadTimeout: HTTPSConnectionPool(host='{}', port=443): Read timed out."
MODELS_DOWN = TIMED_OUT.format("models.example.org")


async def meet(github, name, error, author, *, version="2.3.0", on_base="2.2.1", ago=timedelta(), **details):
    """A pull request in a repository of its own, whose own test fails so."""
    repo = github.repository(name)
    await green_run(repo, output=INSTALLED.format(on_base), ago=ago)
    pull = await repo.open_pull(author=author, **details)
    failed = pytest_output(**{f"test_{repo.name}": error})
    await failed_run(pull, f"{INSTALLED.format(version)}\n{failed}", ago=ago)
    return pull


@pytest.mark.both_databases
@pytest.mark.parametrize(
    ("error", "verdict", "reason"),
    [
        (REMOVED, "Widespread", "It came with `arrays` `2.3.0`, which has hit other work"),
        (MODELS_DOWN, "Infrastructure", "It is an outage, which has hit other work"),
    ],
    ids=["release", "outage"],
)
async def test_the_third_repository_to_meet_it_clears_all_three(bot, github, error, verdict, reason):
    first = await meet(github, "acme/audio", error, "author1")
    second = await meet(github, "acme/vision", error, "author2")
    assert [heading(await bot.summary(pull)) for pull in (first, second)] == [LOOK, LOOK]

    third = await meet(github, "acme/text", error, "author3")

    for pull in (first, second, third):
        comment = await bot.summary(pull)
        assert heading(comment) == NOT_YOURS
        assert verdict in comment and reason in comment
        others = {"audio", "vision", "text"} - {pull.repo.name}
        assert not [name for name in others if f"acme/{name}" in comment or f"test_{name}" in comment]


async def test_default_branches_are_witnesses(bot, github):
    pull = await meet(github, "acme/audio", REMOVED, "author1")
    assert heading(await bot.summary(pull)) == LOOK

    for name in ("acme/vision", "acme/text"):
        await failed_run(
            github.repository(name), f"{INSTALLED.format('2.3.0')}\n{pytest_output(test_a=REMOVED)}"
        )

    assert heading(await bot.summary(pull)) == NOT_YOURS


@pytest.mark.slow
async def test_none_of_these_is_a_second_witness_of_a_release(bot, github):
    await meet(github, "acme/witness", REMOVED, "author1")
    await meet(github, "acme/that-witness-again", REMOVED, "author1")
    await meet(github, "acme/this-author", REMOVED, "author")
    await meet(github, "rival/another-owner", REMOVED, "author2")
    await meet(github, "acme/fork", REMOVED, "author3", fork=True)
    await meet(github, "acme/another-version", REMOVED, "author4", version="2.2.9")
    mistake = await meet(github, "acme/had-it-on-base", REMOVED, "author5", on_base="2.3.0")
    edit = await meet(
        github, "acme/edits-its-file", REMOVED, "author6", files={"tests/test_app.py": "pass\n"}
    )
    await bot.settle()

    assert heading(await bot.summary(await meet(github, "acme/text", REMOVED, "author"))) == LOOK
    # These two have witnesses enough, which do not speak for them.
    assert [heading(await bot.summary(pull)) for pull in (mistake, edit)] == [PROBABLY_YOURS, LOOK]


async def test_another_host_or_an_earlier_outage_is_no_second_witness(bot, github):
    await meet(github, "acme/witness", MODELS_DOWN, "author1")
    await meet(github, "acme/another-host", TIMED_OUT.format("data.example.org"), "author2")
    await meet(github, "acme/earlier", MODELS_DOWN, "author3", ago=timedelta(hours=3))
    await bot.settle()

    assert heading(await bot.summary(await meet(github, "acme/text", MODELS_DOWN, "author"))) == LOOK
