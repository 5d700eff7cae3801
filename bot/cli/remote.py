"""`whyred explain URL`: a job, run or pull request on GitHub."""

import asyncio
import logging
import re
import sys
from functools import partial

from pydantic import SecretStr

from bot.app.config_files import ConfigReader
from bot.app.gather.attempts import Attempt, check_histories, job_histories
from bot.app.gather.cache import in_parallel
from bot.app.gather.fetch import FetchedJob, JobFetcher
from bot.app.gather.runs import belongs_to, list_commit
from bot.app.logging import configure_logging
from bot.app.repo_config import LoadedConfig, parse
from bot.cli.lookup.hosts import default_site, for_site, is_configured, is_same_host, token_for
from bot.cli.lookup.urls import Address, parse_url
from bot.diagnosis.baseline import Baseline
from bot.github.client import Client, PlainToken, open_session
from bot.github.errors import GitHubError, Refused
from bot.github.repository import RepositoryApi
from bot.logs.clean import printable
from bot.render.phrases import GAPS
from bot.rules.book import RuleBook
from bot.settings import Settings, SettingsError, load_settings

_NO_LOG = {"expired": GAPS["expired"], "crashed": GAPS["crashed"], "unreachable": "the download failed"}


class RemoteError(Exception):
    pass


def diagnose_url(url: str, book: RuleBook | None, baseline: Baseline | None) -> list[FetchedJob]:
    """One job, or the red jobs of a run or pull request; all of them when none is red.

    With no `book`, the repository's own rules apply.
    """
    configure_logging("text", logging.WARNING)
    try:
        settings = load_settings()
        site = default_site(settings)
        if not is_configured(settings, site) and is_same_host(re.sub(r"[\[\]]", "", url), site):
            settings = for_site(settings, site)
        address = _parse(url, settings)
        token = token_for(settings)
        settings = settings.model_copy(update={"gh_token": SecretStr(token) if token else None})
        return asyncio.run(_diagnose(settings, address, book, baseline))
    except Refused as refusal:
        raise RemoteError(f"{refusal}. {_token_hint(settings)}") from None
    except (GitHubError, SettingsError) as error:
        raise RemoteError(str(error)) from None


def _parse(url: str, settings: Settings) -> Address:
    # Requests only ever go to GH_API_URL or GH_HOST, so no URL can draw the token elsewhere.
    if not is_configured(settings, re.sub(r"(?i)(?<=//)www\.|[\[\]]", "", url)):
        raise RemoteError(
            f"this is not an address on {settings.web_url}. For GitHub Enterprise Server, set GH_API_URL; "
            "for any other log, download it and give the file"
        )
    if (address := parse_url(url)) and (address.pull or address.run or address.check):
        return address
    raise RemoteError("this is not the URL of a job, a run or a pull request")


async def _own_rules(api: RepositoryApi) -> LoadedConfig:
    try:
        file = await ConfigReader(api.client).read(api.full_name)
    except Refused:
        print("whyred: the repository's rules cannot be read, so only built-in ones apply", file=sys.stderr)
        return parse(None, b"")
    if (loaded := parse(file.path, file.data, file.chain)).broken:
        why = f": {printable(loaded.broken.problems[0][1])}" if file.chain else ""
        print(f"whyred: {file.path} has a mistake, so only built-in rules apply{why}", file=sys.stderr)
    return loaded


async def _diagnose(
    settings: Settings, target: Address, book: RuleBook | None, baseline: Baseline | None
) -> list[FetchedJob]:
    async def given_baseline() -> Baseline | None:
        return baseline

    token = settings.gh_token.get_secret_value() if settings.gh_token else None
    async with open_session(settings.whyred_timeout_seconds) as session:
        api = RepositoryApi(Client(session, settings.gh_api_url, PlainToken(token)), target.repo)
        ended = [a for a in await _attempts(api, target) if a.ended and a.conclusion != "skipped"]
        if not ended:
            raise RemoteError("no job there has ended, so there is no log to read")
        rules = parse(None, b"") if book else await _own_rules(api)
        fetcher = JobFetcher(api, book or rules.book, settings.max_log_bytes, rules.config.test_reports)
        chosen = [attempt for attempt in ended if attempt.is_red] or ended
        jobs = await in_parallel([partial(fetcher.read, attempt, given_baseline) for attempt in chosen])
    if all(fetched.gap and not fetched.diagnosis.cause for fetched in jobs):
        raise RemoteError(_NO_LOG.get(jobs[0].gap or "") or f"GitHub gave no log. {_token_hint(settings)}")
    return list(jobs)


async def _attempts(api: RepositoryApi, target: Address) -> list[Attempt]:
    if target.pull:
        pull = await api.pull(target.pull)
        belongs = belongs_to(pull.base.repo.id, pull.number)
        histories = (await list_commit(api, pull.head.sha, belongs, None, lambda run: True, {})).jobs
    elif target.check and (check := await api.check_run(target.check)).is_third_party(None):
        histories = check_histories([check])
    elif job_id := target.job or target.check:
        job = await api.job(job_id)
        histories = job_histories(await api.run(job.run_id), [job])
    else:
        run = await api.run(target.run or 0)
        last = target.attempt or run.run_attempt
        histories = job_histories(
            run, [j for j in await api.jobs_of_all_attempts(run.id) if j.run_attempt <= last]
        )
    return [history.latest for history in histories]


def _token_hint(settings: Settings) -> str:
    if settings.gh_token:
        return "Check the URL, and that the token can read the repository's Actions."
    return "GitHub serves logs only with a token: set GH_TOKEN."
