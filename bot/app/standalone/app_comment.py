"""Finds the verdicts that whyred's App has left in its comment."""

from typing import NamedTuple

from bot.app.context import RepoContext
from bot.app.repo_config import read_config
from bot.app.standalone.tokens import WORKFLOW_LOGIN
from bot.render.comment import MARKER
from bot.render.embedded import AppVerdicts, read_embedded


class AppComment(NamedTuple):
    verdicts: AppVerdicts | None = None
    untrusted_app: str | None = None  # it wrote verdicts, but is not known to be whyred
    slug: str | None = None  # of the App whose verdicts they are


async def find_app_comment(context: RepoContext, number: int, sha: str) -> AppComment:
    """Other Apps repeat what people tell them, and a pull request's own workflow can post as Actions."""
    untrusted = None
    for comment in await context.api.comments(number):
        user, body = comment.user, comment.body or ""
        if user is None or user.type != "Bot" or user.login == WORKFLOW_LOGIN or not body.startswith(MARKER):
            continue
        if (found := read_embedded(body)) and found.sha == sha:
            slug, named = user.login.lower().removesuffix("[bot]"), (await read_config(context)).config.app
            if slug == named.lower() if named else "whyred" in slug:
                return AppComment(found, slug=slug)
            untrusted = slug
    return AppComment(untrusted_app=untrusted)
