"""Asks GitHub which pull request, commit or run a question is about."""

import re
from contextlib import suppress

from bot.app.context import RepoContext, Services
from bot.app.standalone.context import context_for, plain_client
from bot.app.standalone.judge import Target
from bot.app.tasks.locate import pulls_of_run
from bot.cli.lookup.question import NotLocated, Question
from bot.github.errors import NotFound, Refused
from bot.github.models import Repository
from bot.github.repository import RepositoryApi

_RUN_IDS_FROM = 10_000_000


async def resolve(services: Services, question: Question) -> Target:
    address = question.address
    try:
        found = await _describe(services, address.repo)
    except NotFound:
        raise NotLocated(
            f"{address.repo} was not found: check its name, and that the token can read it"
        ) from None
    context = await context_for(services, found)
    parent = await context_for(services, found.parent) if found.parent and question.may_be_a_fork else None
    homes = [parent, context] if parent else [context]
    if address.check and (check := await context.api.check_run(address.check)):
        return await _of_ref(homes, check.head_sha)
    if address.run:
        return await _of_run(context, address.run)
    if address.pull:
        return await _of_number(homes, address.pull)
    if address.ref or not question.checkout.branch:
        return await _of_ref(homes, address.ref or context.repo.default_branch)
    return await _of_checkout(services, homes, question)


async def _describe(services: Services, name: str) -> Repository:
    return await RepositoryApi(plain_client(services), name).describe()


async def _of_number(homes: list[RepoContext], number: int) -> Target:
    for context in homes:
        with suppress(NotFound):
            return await (_of_run if number >= _RUN_IDS_FROM else _of_pull)(context, number)
    with suppress(NotLocated):  # a commit's short name may be all digits
        if len(str(number)) >= 7:
            return await _of_ref(homes, str(number))
    raise NotLocated(
        f"{homes[0].repo.full_name} has no pull request {number}: check the number, or give --repo"
    )


async def _of_pull(context: RepoContext, number: int) -> Target:
    pull = await context.api.pull(number)
    return Target(context, pull.head.sha, pull)


async def _of_run(context: RepoContext, run_id: int) -> Target:
    run = await context.api.run(run_id)
    for number in await pulls_of_run(context, run):
        pull = await context.api.pull(number)
        if pull.head.sha == run.head_sha or run.in_merge_queue:  # or its diff is not the run's
            return Target(context, pull.head.sha, pull, run)
    return Target(context, run.head_sha, run=run)


async def _of_ref(homes: list[RepoContext], ref: str) -> Target:
    context = homes[-1]
    if target := await _pull_from(homes, context.repo.owner, ref):
        return target
    if (sha := await _tip(context, ref)) is None:
        raise NotLocated(f"{context.repo.full_name} has no branch or commit {ref!r}: check it, or push it")
    for home in homes if ref != context.repo.default_branch else ():
        # A fork's commit leads to no pull request, but its runs do.
        for run in [run for run in await home.api.runs_of_commit(sha) if run.event == "pull_request"][:1]:
            if pull := (await _of_run(home, run.id)).pull:
                return Target(home, sha, pull)
    return Target(context, sha)


async def _of_checkout(services: Services, homes: list[RepoContext], question: Question) -> Target:
    checkout, home = question.checkout, homes[-1]
    branches = [(remote.repo, checkout.branch) for remote in checkout.pushed_to]
    if checkout.tracked:
        remote, ref = checkout.tracked
        if number := re.fullmatch(r"refs/pull/(\d+)/(?:head|merge)", ref):  # as `gh pr checkout` leaves it
            return await _of_number(homes, int(number[1]))
        if (name := ref.removeprefix("refs/heads/")) != home.repo.default_branch:
            branches.append((remote.repo, name))
    branches = list(dict.fromkeys(branches)) or [(home.repo.full_name, checkout.branch)]
    for repo, branch in branches:
        if target := await _pull_from(homes, repo.partition("/")[0], branch):
            return target
    # With --repo, the answer must be about that repository.
    for repo, branch in branches if question.from_remote else [(home.repo.full_name, checkout.branch)]:
        with suppress(NotFound):
            context = await context_for(services, await _describe(services, repo))
            if sha := await _tip(context, branch):
                return Target(context, sha)
    raise NotLocated(f"the branch {checkout.branch!r} is not on GitHub, so it has no CI: push it first")


async def _pull_from(homes: list[RepoContext], owner: str, branch: str) -> Target | None:
    for context in homes:
        # A pull request from a repository's own default branch is not what someone on that branch means.
        if (owner.lower(), branch) != (context.repo.owner.lower(), context.repo.default_branch):
            for pull in await context.api.open_pulls_from(owner, branch):
                return await _of_pull(context, pull.number)
    return None


async def _tip(context: RepoContext, ref: str) -> str | None:
    try:
        return next((commit.sha for commit in await context.api.commits(ref, None, limit=1)), None)
    except Refused as refusal:
        if refusal.status in (404, 409, 422):  # 409: the repository is empty
            return None
        raise
