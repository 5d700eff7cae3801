"""A repository as a plain token sees it."""

import time

from bot.app.context import RepoContext, Services
from bot.github.client import Client, PlainToken
from bot.github.models import Repository
from bot.github.repository import RepositoryApi
from bot.settings import SettingsError
from bot.store import repositories
from bot.store.repositories import Repo


def plain_client(services: Services) -> Client:
    if (token := services.settings.gh_token) is None:
        raise SettingsError("GH_TOKEN or GITHUB_TOKEN must be set")
    return Client(services.session, services.settings.gh_api_url, PlainToken(token.get_secret_value()))


async def context_for(services: Services, found: Repository, login: str = "") -> RepoContext:
    repo = Repo(found.id, 0, found.full_name, found.default_branch or "main")
    await services.database.run(repositories.remember, repo, time.time())
    return RepoContext(services, repo, RepositoryApi(plain_client(services), repo.full_name), login)
