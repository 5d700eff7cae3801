"""A repository as a plain token sees it."""

import time
from collections.abc import Callable, Mapping

from bot.app.context import RepoContext, Services
from bot.github.client import Client, PlainToken
from bot.github.models import Repository
from bot.github.repository import RepositoryApi
from bot.settings import SettingsError
from bot.store import repositories
from bot.store.repositories import Repo


def plain_client(
    services: Services,
    watch: Callable[[Mapping[str, str]], None] = lambda headers: None,
    before_call: Callable[[], None] | None = None,
) -> Client:
    """`watch` sees the headers of each answer."""
    if (token := services.settings.gh_token) is None:
        raise SettingsError("GH_TOKEN or GITHUB_TOKEN must be set")
    return Client(
        services.session,
        services.settings.gh_api_url,
        PlainToken(token.get_secret_value()),
        etags=services.etags,
        before_call=before_call,
        on_response=lambda status, headers: watch(headers),
    )


async def context_for(services: Services, found: Repository, login: str = "") -> RepoContext:
    repo = Repo(found.id, 0, found.full_name, found.default_branch or "main")
    await services.database.run(repositories.remember, repo, time.time())
    return RepoContext(services, repo, RepositoryApi(plain_client(services), repo.full_name), login)
