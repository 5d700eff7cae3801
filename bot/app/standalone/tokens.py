"""What kind of token whyred was given, and whose it is."""

from contextlib import suppress

from bot.github.client import Client
from bot.github.errors import Refused
from bot.github.models import User
from bot.settings import Settings
from bot.verdict.summary import Summary

WORKFLOW_LOGIN = "github-actions[bot]"
FINE_GRAINED = (
    "A fine-grained token cannot read checks. Use a classic token with the scope `repo`, "
    "the one from `gh auth login`, or a workflow's or an App's."
)


async def login_of(client: Client, settings: Settings) -> str:
    """Who comments written with this token appear to be from."""
    if not _token(settings).startswith("ghs_"):
        with suppress(Refused):
            return (await client.one(User, "/user")).login
    # An installation's token has no user, and only GraphQL says which App it is.
    url = f"{client.base_url.removesuffix('/v3')}/graphql"
    with suppress(Refused, KeyError, TypeError):  # its errors come with a 200
        answer = await client.post(url, data={"query": "query { viewer { login } }"})
        return f"{answer['data']['viewer']['login'].removesuffix('[bot]')}[bot]"
    return WORKFLOW_LOGIN


def token_notes(settings: Settings, summary: Summary) -> list[str]:
    is_fine_grained = _token(settings).startswith("github_pat_")
    return [FINE_GRAINED] if is_fine_grained and "check runs" in summary.unreadable else []


def _token(settings: Settings) -> str:
    return settings.gh_token.get_secret_value() if settings.gh_token else ""
