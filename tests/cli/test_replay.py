"""`whyred replay`, on a GitHub where no App has ever run."""

import json
from datetime import timedelta

import pytest

from bot.app.repo_config import parse
from bot.app.standalone.replay import Replayer
from bot.cli.replay_run import open_for_replay
from bot.render.replay import notes, replay_as_html, replay_as_json
from bot.settings import Settings
from tests.support.futures import OUTCOMES, every_outcome
from tests.support.outputs import BUG, BUGGY, FLAKE, pytest_output
from tests.support.process import whyred
from tests.support.world import fail, failed_run, green_run, rerun_fails, rerun_passes

CODE = {"src/colours.py": "RED = 1\n"}


async def nothing():
    pass


@pytest.fixture
def replay(github):
    async def run(name="acme/app", days=30, cache=None, **options):
        settings = Settings(
            gh_api_url=github.api_url, gh_token=github.personal_token(), whyred_retry_seconds=0.01
        )
        async with open_for_replay(settings, cache) as services:
            return await Replayer(services, name, days, **options).run()

    return run


def verdicts(found):
    return [job.verdict for job in found.jobs]


async def flakes(repo, times, **details):
    for number in range(times):
        pull = await repo.open_pull(author=f"author-{number}", files={f"src/part{number}.py": "A = 1\n"})
        await rerun_passes(await failed_run(pull, FLAKE, **details))


async def test_the_command_grades_the_past_and_writes_nothing(github, repo, tmp_path):
    await every_outcome(repo, nothing)
    env = {"GH_API_URL": github.api_url, "GH_TOKEN": github.personal_token(), "XDG_CACHE_HOME": str(tmp_path)}

    status, out, err = await whyred(
        "replay", "acme/app", "--json", "--html", "out.html", env=env, cwd=tmp_path
    )
    downloads = len(github.downloads)
    _, text, _ = await whyred("replay", "acme/app", env=env, cwd=tmp_path)

    found = json.loads(out)
    assert (status, found["repo"], found["days"], found["complete"]) == (0, "acme/app", 30, True)
    assert [(job["verdict"], job["outcome"]) for job in found["jobs"]] == OUTCOMES
    assert found["scorecard"]["needs_fix"] == {"right": 2, "wrong": 2, "unknown": 1}
    assert "acme/app: day 30 of 30" in err
    assert "6 failed jobs on pull requests · 3 (50%) not their authors'" in text
    page = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert "1 failure needs a fix</h3>" in page
    assert ("no history" in page, "whyred:verdicts" in page) == (False, False)
    assert "Then it was merged red, and base then failed so." in page
    assert ({request.method for request in github.requests}, len(github.downloads)) == ({"GET"}, downloads)


async def test_later_events_change_no_verdict(repo, replay):
    issue = await repo.open_issue()
    rules = parse(None, f"rules: [{{id: jam, contains: the widget jammed, issue: {issue.number}}}]".encode())
    await green_run(repo)
    slow_base = await repo.start_run(jobs=["test"])
    pulls = [await repo.open_pull(author=f"first-{n}", files=f) for n, f in enumerate((CODE, BUGGY, CODE))]
    runs = [await failed_run(*one) for one in zip(pulls, (FLAKE, BUG, "the widget jammed"), strict=True)]
    before = await replay(rules=rules, with_comments=True)

    await fail(slow_base, "test", FLAKE)
    await slow_base.finish()
    await rerun_passes(runs[0])
    await flakes(repo, 4)
    await repo.close_issue(issue)
    await pulls[1].push({"tests/test_dates.py": None, "src/parse.c": None, "README.md": "Hello\n"})
    await green_run(pulls[1])
    await pulls[1].merge()
    await failed_run(repo, BUG)
    await pulls[2].close()
    after = await replay(rules=rules, with_comments=True)

    assert verdicts(before) == verdicts(after)[:3] == ["needs_fix", "needs_fix", "known_issue"]
    assert before.comments.items() < after.comments.items()


async def test_a_commit_that_base_now_holds_keeps_its_diff(repo, replay):
    await green_run(repo)
    pull = await repo.open_pull(files=BUGGY)
    await failed_run(pull, BUG)
    repo.branches["main"] = pull.head

    assert [(job.verdict, job.confidence) for job in (await replay()).jobs] == [("needs_fix", "confirmed")]


async def test_each_attempt_is_judged_and_earlier_flakes_are_learned_but_not_counted(repo, replay):
    await green_run(repo, ago=timedelta(days=40))
    await flakes(repo, 2, ago=timedelta(days=9))
    await rerun_fails(await failed_run(await repo.open_pull(files=CODE), FLAKE), FLAKE)

    assert verdicts(await replay(days=7)) == ["flaky", "needs_fix"]


async def test_a_red_merge_into_another_branch_is_graded_there(repo, replay):
    await repo.commit(branch="release")
    pull = await repo.open_pull(base="release", files=BUGGY)
    await failed_run(pull, BUG)
    await pull.merge()
    await failed_run(repo, BUG, branch="release")

    assert [job.outcome for job in (await replay()).jobs] == ["broke_base"]


async def test_the_merge_queue_is_judged_and_a_replaced_run_costs_one_call(github, repo, replay):
    pull = await repo.open_pull(files=BUGGY)
    replaced = await pull.start_run(jobs=["test"])
    await pull.push()
    await green_run(pull)
    await replaced.finish("cancelled")
    await fail(queued := await pull.enqueue(), "test", BUG)
    await queued.finish()

    (job,) = (await replay()).jobs

    assert (job.sha, job.verdict, job.outcome) == (pull.head.sha, "needs_fix", "unknown")
    assert not [request for request in github.requests if str(replaced.job("test").id) in request.path]


async def test_more_runs_than_a_page_are_all_listed(repo, replay):
    await failed_run(await repo.open_pull(files=BUGGY), BUG)
    for _ in range(105):
        await green_run(repo)

    assert verdicts(await replay()) == ["needs_fix"]


async def test_a_branch_name_that_is_used_again_is_told_apart(repo, replay):
    for _ in range(2):
        pull = await repo.open_pull(branch="patch-1", fork=True, files=BUGGY)
        await failed_run(pull, BUG)
        await pull.close()

    assert [job.pull for job in (await replay()).jobs] == [1, 2]


async def test_it_leaves_a_reserve_and_goes_on_from_its_cache(github, repo, replay, tmp_path):
    await green_run(repo)
    await flakes(repo, 8)
    github.rate_limit = 30

    part = await replay(cache=tmp_path)
    used, github.rate_limit = len(github.requests), None
    whole = await replay(cache=tmp_path)

    assert (used <= 24, 0 < len(part.jobs) < 8, "only a part" in notes(part)[0]) == (True, True, True)
    assert len({request.path for request in github.downloads}) == len(github.downloads)
    assert (len(whole.jobs), whole) == (8, await replay())


async def test_it_says_what_it_could_not_read_and_outlasts_a_hiccup(github, repo, replay):
    await failed_run(await repo.open_pull(files=BUGGY), BUG)
    await failed_run(repo, BUG, branch="nobodys")
    github.faults.expired_log()
    github.faults.fail("GET", "/jobs", 502, times=2)

    found = await replay()

    assert verdicts(found) == ["could_not_tell"]
    assert notes(found) == [
        "1 log could not be read (expired).",
        "Left out: 1 failed run with no pull request.",
    ]


async def test_an_owner_has_all_their_repositories_replayed(github, repo, replay):
    for each in (repo, github.repository("acme/tools"), github.repository("other/app")):
        await failed_run(await each.open_pull(files=BUGGY), BUG)

    assert [job.repository for job in (await replay("acme")).jobs] == ["acme/app", "acme/tools"]


async def test_the_text_of_logs_and_names_stays_text_on_the_page(repo, replay):
    markup = "``` </details><img src=x> <script>1</script>"
    await failed_run(
        await repo.open_pull(files=CODE), pytest_output(test_a=f"KeyError: {markup}"), job=markup
    )

    page = replay_as_html(await replay(with_comments=True))

    assert ("&lt;script&gt;" in page, "<script" in page, "<img" in page) == (True, False, False)


async def test_an_owners_replay_has_incidents_across_its_repositories(github, repo, replay):
    outage = "npm error network request to https://packages.example.org/react failed, reason: socket hang up"
    await repo.commit({"CODEOWNERS": "* @acme/infra"})
    for where in (repo, github.repository("acme/web")):
        await failed_run(await where.open_pull(), outage, command="npm ci")

    (found,) = json.loads(replay_as_json(await replay("acme")))["incidents"]

    assert (found["kind"], found["repositories"]) == ("outage", ["acme/app", "acme/web"])
    assert (found["jobs"], found["pulls"], found["owners"], found["ended"]) == (2, 2, ["@acme/infra"], None)
