"""`whyred explain URL`: a job, run or pull request on GitHub."""

import asyncio
import logging
import re
from functools import partial
from urllib.parse import urlsplit

from bot.app.ci.attempts import Attempt, check_histories, job_histories
from bot.app.ci.cache import in_parallel
from bot.app.ci.fetch import JobFetcher
from bot.app.ci.runs import belongs_to, list_commit
from bot.app.logging import configure_logging
from bot.diagnosis.baseline import Baseline
from bot.diagnosis.model import Diagnosis
from bot.github.client import Client, PlainToken, open_session
from bot.github.errors import GitHubError, Refused
from bot.github.repository import RepositoryApi
from bot.render.phrases import GAPS
from bot.rules.book import RuleBook
from bot.settings import Settings, SettingsError, load_settings

_PATH = re.compile(
    r"/(?P<repo>[\w.-]+/[\w.-]+)/(?:"
    r"actions/runs/(?P<run>\d+)(?:/attempts/(?P<attempt>\d+))?(?:/jobs?/(?P<job>\d+))?"
    r"|runs/(?P<check>\d+)|pull/(?P<pull>\d+))(?:/.*)?"
)
_NO_LOG = {"expired": GAPS["expired"], "crashed": GAPS["crashed"], "unreachable": "the download failed"}


class RemoteError(Exception):
    pass


def diagnose_url(url: str, book: RuleBook, baseline: Baseline | None) -> list[Diagnosis]:
    """One job, or the red jobs of a run or pull request; all of them when none is red."""
    configure_logging("text", logging.WARNING)
    try:
        settings = load_settings()
        return asyncio.run(_diagnose(settings, _parse(url, settings), book, baseline))
    except Refused as refusal:
        raise RemoteError(f"{refusal}. {_token_hint(settings)}") from None
    except (GitHubError, SettingsError) as error:
        raise RemoteError(str(error)) from None


def _parse(url: str, settings: Settings) -> re.Match[str]:
    try:
        parts = urlsplit(url)
    except ValueError:
        raise RemoteError("this is not a URL") from None
    # Requests only ever go to GH_API_URL, so no URL can draw the token elsewhere.
    if parts.netloc.lower().removeprefix("www.") != urlsplit(settings.web_url).netloc.lower():
        raise RemoteError(
            f"this is not an address on {settings.web_url}. For GitHub Enterprise Server, set GH_API_URL; "
            "for any other log, download it and give the file"
        )
    if found := _PATH.fullmatch(parts.path):
        return found
    raise RemoteError("this is not the URL of a job, a run or a pull request")


async def _diagnose(
    settings: Settings, target: re.Match[str], book: RuleBook, baseline: Baseline | None
) -> list[Diagnosis]:
    async def given_baseline() -> Baseline | None:
        return baseline

    token = settings.gh_token.get_secret_value() if settings.gh_token else None
    async with open_session(settings.whyred_timeout_seconds) as session:
        api = RepositoryApi(Client(session, settings.gh_api_url, PlainToken(token)), target["repo"])
        ended = [a for a in await _attempts(api, target) if a.ended and a.conclusion != "skipped"]
        if not ended:
            raise RemoteError("no job there has ended, so there is no log to read")
        fetcher = JobFetcher(api, book, settings.max_log_bytes)
        chosen = [attempt for attempt in ended if attempt.is_red] or ended
        jobs = await in_parallel([partial(fetcher.read, attempt, given_baseline) for attempt in chosen])
    if all(fetched.gap and not fetched.diagnosis.cause for fetched in jobs):
        raise RemoteError(_NO_LOG.get(jobs[0].gap or "") or f"GitHub gave no log. {_token_hint(settings)}")
    return [fetched.diagnosis for fetched in jobs]


async def _attempts(api: RepositoryApi, target: re.Match[str]) -> list[Attempt]:
    if target["pull"]:
        pull = await api.pull(int(target["pull"]))
        belongs = belongs_to(pull.base.repo.id, pull.number)
        histories = (await list_commit(api, pull.head.sha, belongs, None, lambda run: True, {})).jobs
    elif target["check"] and (check := await api.check_run(int(target["check"]))).is_third_party(None):
        histories = check_histories([check])
    elif job_id := target["job"] or target["check"]:
        job = await api.job(int(job_id))
        histories = job_histories(await api.run(job.run_id), [job])
    else:
        run = await api.run(int(target["run"]))
        last = int(target["attempt"] or run.run_attempt)
        histories = job_histories(
            run, [j for j in await api.jobs_of_all_attempts(run.id) if j.run_attempt <= last]
        )
    return [history.latest for history in histories]


def _token_hint(settings: Settings) -> str:
    if settings.gh_token:
        return "Check the URL, and that the token can read the repository's Actions."
    return "GitHub serves logs only with a token: set GH_TOKEN."
