"""A second repository's story, with all that 0.2.0 added: marks, the check, tracking issues and backfills."""

from datetime import timedelta
from types import SimpleNamespace

from bot.sandbox import Step, runner_log
from tests.compat.story import FLAKE, UNKNOWN, finish, number_from, whole_run

CONFIG = "check: {enabled: true}\nissues: {enabled: true}\nrerun: {by_authors: true}\n"
INSTALLED = "Successfully installed numpy-2.2.1 pytest-8.3.4"
OUTAGE = "error: RPC failed; curl 56 GnuTLS recv error (-54): Error in the pull function.\nfatal: early EOF"


def failing(test):
    return f"{INSTALLED}\n{FLAKE.replace('test_delivery', test)}"


async def history(github, settle):
    """Returns the repository, and the pull requests and issues by their part in the story."""

    async def red_pull(author, output, command=None, user="maintainer"):
        pull = await repo.open_pull(author=author)
        await settle()
        number_from(github, 7_000_000_001 + pull.number * 1000)
        run = await whole_run(pull, output)
        await settle()
        if command:
            number_from(github, 7_000_000_501 + pull.number * 1000)
            await pull.say(command, user=user)
            await settle()
        return pull, run

    number_from(github, 7_000_000_001)
    repo = github.repository("bazaar/shop")
    await repo.commit({".github/whyred.yml": CONFIG})
    await github.accept_permissions("bazaar", **repo.installation.permissions)
    await settle()
    number_from(github, 7_000_000_101)
    base = await repo.start_run()
    steps = [Step("Run tests", run="./ci.sh", output=INSTALLED)]
    await base.finish_job("test", "success", log=runner_log(steps), steps=steps)
    await base.finish()
    await whole_run(repo, job="soak", workflow="Nightly")
    issue = await repo.open_issue()
    known, _ = await red_pull("first", failing("test_refund"), f"@bot known #{issue.number}")
    waived, _ = await red_pull("second", failing("test_total"), "@bot waive the release cannot wait")
    real, _ = await red_pull("third", OUTAGE, "@bot real")
    _, run = await red_pull("fourth", OUTAGE, "@bot rerun excused", user="fourth")
    if run.status == "completed":  # no server heard the command
        await run.rerun_failed()
    await finish(run)
    await run.finish()
    await red_pull("fifth", UNKNOWN)
    await red_pull("sixth", UNKNOWN)
    for night in range(6):
        number_from(github, 7_000_100_001 + night * 1000)
        await _one_bad_runner(repo)
        await settle()
    return SimpleNamespace(repo=repo, issue=issue, known=known, waived=waived, real=real)


async def _one_bad_runner(repo):
    run = await repo.start_run("Nightly", commit=await repo.commit())
    for name in ("soak", "load", "fuzz", "leaks"):
        is_red = name == "soak"
        steps = [Step("Run tests", "failure" if is_red else "success", output=failing("test_soak") * is_red)]
        await run.finish_job(
            name, steps[0].conclusion, log=runner_log(steps), steps=steps, runner=name, labels=["self-hosted"]
        )
    await run.finish()


async def waiting(shop):
    """Leaves the work that 0.2.0's webhooks ask for. Returns a repository whose past is still to be read."""
    repo, github = shop.repo, shop.repo.github
    number_from(github, 7_000_200_001)
    await whole_run(repo, failing("test_soak"), "soak", workflow="Nightly", commit=await repo.commit())
    await repo.report_check("Jenkins", "failure", summary=UNKNOWN)
    number_from(github, 7_000_201_001)
    await shop.real.say(f"@bot known #{shop.issue.number}", user="maintainer")

    number_from(github, 7_000_300_001)
    archive = github.repository("bazaar/archive")
    with github.webhooks.dropped():
        await whole_run(archive, FLAKE, ago=timedelta(days=2))
    await archive.commit()
    return archive
