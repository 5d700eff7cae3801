"""The check run on a pull request that changes the configuration, or a file that other repositories inherit.

The proposed file is only ever tried out here. Nothing made with it is stored or reaches a comment.
"""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Any

import structlog

from bot.app.config_files import ConfigReader
from bot.app.context import RepoContext
from bot.app.gather.head import fetch_pull
from bot.app.publish.check_run import own_checks
from bot.app.publish.writer import Writer
from bot.app.tasks.config_trial import try_on_each, try_on_own
from bot.github.errors import Refused
from bot.render.config_check import Trial, mistakes_output, trial_output
from bot.rules.layers import Layer, check_chain
from bot.rules.loader import Problem, check_config
from bot.rules.reference import CONFIG_PATHS, Place
from bot.store import repositories
from bot.store.repositories import Repo

CHECK_NAME = "whyred configuration"

log = structlog.get_logger()


async def check_proposed_config(context: RepoContext, number: int) -> None:
    changed: dict[str, bool] = {}  # each path, and whether it is still there
    async for file in context.api.changed_files(number):
        if file.status == "renamed" and file.previous_filename:
            changed.setdefault(file.previous_filename, False)
        changed[file.filename] = file.status != "removed"
    inherited = await context.services.database.read(repositories.inheritors, context.repo)
    heirs = [repo for repo, paths in inherited.items() if not paths.isdisjoint(changed)]
    if not heirs and not any(map(changed.get, CONFIG_PATHS)):
        return
    sha = (await fetch_pull(context, number)).head.sha
    if await own_checks(context, sha, CHECK_NAME):
        return
    watched = [*CONFIG_PATHS, *sorted({path for repo in heirs for path in inherited[repo]})]
    proposal = {path: changed[path] for path in watched if path in changed}
    conclusion, output = await _review(context, proposal, sha, heirs)
    fields = {"name": CHECK_NAME, "head_sha": sha, "conclusion": conclusion, "output": output}
    await Writer(context).create_check_run(fields | {"status": "completed"})


async def _review(
    context: RepoContext, proposal: Mapping[str, bool], sha: str, heirs: Sequence[Repo]
) -> tuple[str, dict[str, Any]]:
    name, layers = context.api.full_name, []
    for path in filter(proposal.get, proposal):
        try:
            data = await context.api.file(path, sha)
        except Refused as refusal:
            if refusal.lacks_permission:
                raise
            return "failure", mistakes_output(path, [Problem(1, refusal.message)])
        if data is None:
            return "failure", mistakes_output(path, [Problem(1, "this is not a regular file")])
        layers.append(Layer(name, path, data))
    contents = dict.fromkeys(proposal) | {layer.path: layer.data for layer in layers}
    reader = ConfigReader(context.api.client, {Place.of(name, path): contents[path] for path in contents})
    own = None
    async with context.services.lock("proposed configuration"):  # anyone can propose one, so one at a time
        for layer in layers:
            file = await reader.with_parents(name, layer)
            if problems := await (
                asyncio.to_thread(check_chain, file.chain)
                if file.chain
                else asyncio.to_thread(check_config, file.data)
            ):
                return "failure", mistakes_output(layer.path, problems)
            own = own or (file if layer.path in CONFIG_PATHS else None)
    trials = [await try_on_own(context, own)] if own else []
    others = [repo for repo in heirs if not own or repo.id != context.repo.id]
    public, private = await _try_on_others(context, reader, others)
    breaks_another = any(trial.mistake for trial in private)
    is_sound = not breaks_another and not any(trial.mistake for trial in public)
    # Whoever reads this repository need not be a reader of those, so they are at most counted.
    counted = private if private and (await reader.describe(name)).private else []
    output = trial_output([*trials, *public], counted, name, breaks_another=breaks_another)
    return "success" if is_sound else "failure", output


async def _try_on_others(
    context: RepoContext, reader: ConfigReader, repos: Sequence[Repo]
) -> tuple[list[Trial], list[Trial]]:
    """The trials in public repositories, and those in private ones, which only the operator's log names."""
    private = [repo for repo in repos if await _may_be_private(reader, repo)]
    # Apart, so that not even the number of failures replayed in public ones depends on the private ones.
    in_public = await try_on_each(context, reader, [repo for repo in repos if repo not in private])
    in_private = await try_on_each(context, reader, private)
    for trial in in_private:
        found = {"replayed": len(trial.replayed), "changed": trial.changed, "mistake": trial.mistake}
        log.info("shared_configuration_tried", repository=trial.repo, **found)
    return in_public, in_private


async def _may_be_private(reader: ConfigReader, repo: Repo) -> bool:
    try:
        return await reader.is_private(repo.full_name)
    except Refused:
        return True
