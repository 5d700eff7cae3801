import pytest

from tests.support.outputs import BUG, NO_GPU
from tests.support.world import calls, configure, failed_run, green_run, heading

PATH = ".github/whyred.yml"
STAGING = "psql: could not connect to staging-db:5432"
RULE = """\
rules:
  - id: falcon-db-down
    title: The falcon database was unreachable
    contains: could not connect to staging-db
    blame: infra
    advice: Ask the falcon team.
"""


def check_of(pr, name):
    return [check for check in pr.checks if check.name == name][-1]


@pytest.mark.both_databases
async def test_a_push_to_the_parent_takes_effect_and_explain_names_it(bot, github, repo, pr):
    shared = github.repository("acme/ci")
    await shared.commit({"teams/web.yml": "extends: .github"})
    await configure(github.repository("acme/.github"), "ignore_jobs: [docs]")
    await configure(repo, "extends: ci:teams/web.yml\nignore_jobs: [lint]")
    for job in ("docs", "lint"):
        await failed_run(pr, BUG, job=job, workflow=job)
    assert await bot.is_silent_on(pr)

    await shared.commit({"teams/web.yml": f"extends: .github\n{RULE}".encode("utf-16")})
    await failed_run(pr, STAGING)

    assert "The falcon database" in await bot.summary(pr)
    assert "rule `falcon-db-down` from `acme/ci:teams/web.yml`" in await bot.reply_to(pr, "@bot explain")


async def test_explain_does_not_name_the_repository_that_stands_in_for_a_missing_file(bot, github, repo):
    await configure(github.repository("acme/.github", private=True), RULE)
    await failed_run(pr := await repo.open_pull(), STAGING)

    reply = await bot.reply_to(pr, "@bot explain")

    assert "rule `falcon-db-down` from the owner's configuration" in reply
    assert "acme/.github" not in reply


async def test_a_file_without_extends_costs_one_call(bot, github, repo):
    await configure(repo, RULE)
    await bot.settle()
    github.requests.clear()

    await configure(repo, "silent: false")
    await bot.settle()

    assert [request.route for request in github.requests] == ["/contents/{path:.*}"]


@pytest.mark.parametrize(
    ("parent", "said"),
    [
        ("nowhere", "acme/nowhere has no .github/whyred.yml"),
        ("loop", "in acme/loop: this is a loop: acme/app → acme/loop → acme/app"),
        ("other/ci", "other/ci has another owner"),
    ],
)
@pytest.mark.both_databases
async def test_a_parent_that_cannot_be_used_is_named_and_nothing_is_excused(bot, github, repo, parent, said):
    await configure(github.repository("acme/loop"), "extends: app")
    await configure(github.repository("other/ci"), RULE)
    await configure(repo, f"extends: {parent}\ncheck: {{enabled: true, accept: infrastructure}}")
    pr = await repo.open_pull(files={"README.md": "Hello"})

    await failed_run(pr, NO_GPU)

    comment = await bot.summary(pr)
    assert heading(comment) == "### ⚠️ 1 failure needs a look"
    assert f"Line 1: extends: {said}" in comment
    await green_run(pr)
    await bot.settle()
    assert check_of(pr, "whyred").conclusion == "failure"
    assert said in check_of(pr, "whyred").summary


async def test_a_chain_is_bounded(bot, github, repo, pr):
    await repo.commit(
        {f"{n}.yml": f"extends: app:{n + 1}.yml" for n in range(9)} | {PATH: "extends: app:0.yml"}
    )

    await failed_run(pr, BUG)

    assert "a file can have 4 parents" in await bot.summary(pr)
    assert max(call.path for call in calls(github, "/contents/{path:.*}")).endswith("/3.yml")


@pytest.mark.parametrize("private", [False, True])
async def test_a_private_parents_words_show_only_in_a_private_repository(bot, github, private):
    repo, shared = (
        github.repository("acme/web", private=private),
        github.repository("acme/falcon", private=True),
    )
    await configure(shared, RULE + "check: {enabled: true, accept: infrastructure, expect: falcon-audit}")
    await configure(repo, "extends: falcon")
    pr = await repo.open_pull(files={"README.md": "Hello"})
    await failed_run(pr, STAGING)

    said = [await bot.summary(pr), await bot.reply_to(pr, "@bot explain"), check_of(pr, "whyred").summary]
    await configure(shared, "falcon: 1")
    await bot.reply_to(pr, "@bot refresh")

    assert "Infrastructure, 1 job" in said[0]
    assert "has a mistake" in await bot.summary(pr)
    assert ["falcon" in text for text in (*said, await bot.summary(pr))] == [private] * 4


@pytest.mark.both_databases
@pytest.mark.parametrize("private", [False, True])
async def test_a_proposal_is_tried_on_every_repository_that_inherits_it(bot, github, logs, private):
    shared = github.repository("acme/.github", private=private)
    await configure(shared, "skip_drafts: true")
    files = {
        "child": "extends: .github",
        "bare": None,
        "apart": "silent: false",
        "secret": "extends: .github",
    }
    for name, text in files.items():
        repo = github.repository(f"acme/{name}", private=name == "secret")
        await repo.commit({PATH: text} if text else {})
        await failed_run(await repo.open_pull(), f"{STAGING} of {name}")
    await bot.settle()

    proposal = await shared.open_pull(files={PATH: RULE})
    await bot.settle()

    (check,) = proposal.checks
    tried = 3 if private else 2
    assert check.title == f"Valid; {tried} verdicts of {tried} recent failures would change"
    assert [f"`acme/{name}`, " in check.summary for name in files] == [True, True, False, False]
    assert "secret" not in check.summary
    assert ("1 failure in private repositories: **" in check.summary) is private
    assert ("private" in check.summary) is private
    logged = [
        (one["repository"], one["changed"]) for one in logs if one["event"] == "shared_configuration_tried"
    ]
    assert logged == [("acme/secret", 1)]


async def test_a_proposal_that_breaks_a_child_fails(bot, github, repo):
    shared = github.repository("acme/ci")
    await configure(shared, RULE)
    await configure(repo, "extends: ci")
    await configure(github.repository("acme/secret", private=True), "extends: ci")
    await bot.settle()

    proposal = await shared.open_pull(files={PATH: None})
    await bot.settle()

    (check,) = proposal.checks
    assert check.conclusion == "failure"
    assert "`acme/app`: extends: acme/ci has no" in check.summary
    assert "secret" not in check.summary


async def test_a_proposed_extends_is_followed(bot, github, repo):
    await configure(github.repository("acme/ci"), RULE)
    good = await repo.open_pull(files={PATH: "extends: ci\ndisable: [falcon-db-down]"})
    bad = await repo.open_pull(files={PATH: "silent: false\nextends: cj"})
    await bot.settle()

    assert [check.conclusion for check in good.checks] == ["success"]
    assert [annotation.line for annotation in bad.checks[0].annotations] == [2]
