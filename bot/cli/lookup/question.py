"""What was asked about, as far as that can be told without GitHub."""

import os
import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from bot.cli.lookup.checkout import Checkout, read_checkout
from bot.cli.lookup.hosts import default_site, for_site, is_same_host, may_be_github
from bot.cli.lookup.urls import Address, is_url, parse_url
from bot.cli.names import parse_repository
from bot.settings import PUBLIC_API, Settings, SettingsError, load_settings_in_checkout


class NotLocated(Exception):
    """The message says, in one line, what to do."""


@dataclass(frozen=True)
class Question:
    settings: Settings  # with the host's API and token
    address: Address  # with nothing but a repository, the checkout's branch is meant
    checkout: Checkout = field(default_factory=Checkout)
    from_remote: bool = False  # the repository came from the checkout, so its other remotes count too

    @property
    def may_be_a_fork(self) -> bool:
        """Nobody chose the repository, so its parent may be meant."""
        return self.from_remote and self.checkout.default is None


def parse_question(wanted: str | None, repo: str | None, folder: Path | None = None) -> Question:
    settings, wanted = load_settings_in_checkout(), (wanted or "").strip()
    if is_url(wanted):
        if (address := parse_url(wanted)) is None:
            raise NotLocated("give the URL of a pull request, a commit, a branch, a run or a job")
        return Question(for_site(settings, address.site), address)
    checkout = read_checkout(folder)
    number = wanted.removeprefix("#")
    pull = int(number) if number.isascii() and number.isdigit() and len(number) < 19 else None
    if repo := repo or os.environ.get("GH_REPO"):
        named = _named(settings, repo.strip())
        question = Question(for_site(settings, named.site), Address(named.site, named.repo))
    elif checkout is None:
        raise NotLocated("this is not a git checkout: run it in one, or give a URL, or a number with --repo")
    else:
        question = _of_remotes(settings, checkout)
    if not wanted and checkout and not checkout.branch:
        raise NotLocated("HEAD is detached: switch to a branch, or give a pull request's number or a commit")
    address = question.address._replace(pull=pull, ref=None if pull else wanted or None)
    return replace(question, address=address, checkout=checkout or Checkout())


def _named(settings: Settings, repo: str) -> Address:
    has_host = re.fullmatch(r"\w[\w.:-]*/[^/]+/[^/]+/?", repo)
    named = parse_url(f"https://{repo}" if has_host else repo)
    named = named or Address(default_site(settings), parse_repository(repo) or "")
    if not named.repo:
        raise NotLocated(f"{repo!r} is not a repository: give OWNER/REPO or HOST/OWNER/REPO")
    return named


def _of_remotes(settings: Settings, checkout: Checkout) -> Question:
    remotes = (
        [checkout.default] if checkout.default else [r for r in checkout.remotes if may_be_github(r.site)]
    )
    problem: Exception = NotLocated(
        "this checkout has no remote on GitHub: add one with `git remote add`, or give --repo OWNER/REPO"
    )
    for remote in sorted(remotes, key=lambda remote: not is_same_host(remote.site, default_site(settings))):
        # Whoever sets GH_API_URL has said which API to ask, whatever the remote calls its host.
        site = remote.site if settings.gh_api_url == PUBLIC_API else settings.web_url
        try:
            return Question(for_site(settings, site), Address(site, remote.repo), from_remote=True)
        except SettingsError as error:
            problem = error if isinstance(problem, NotLocated) else problem
    raise problem
