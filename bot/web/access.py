"""Who may see which repositories. Handlers get theirs from `visible`, and read the store by those ids."""

import re
import time
from dataclasses import dataclass

from aiohttp import web

from bot.settings import Settings
from bot.store import sessions, visibility
from bot.store.repositories import Repo
from bot.store.sessions import Member
from bot.store.visibility import Listed
from bot.web.cookies import session_cookie
from bot.web.site import site_of

# GitHub is asked at every sweep. After this long with no answer, a repository may have turned private.
PUBLIC_FOR_SWEEPS, PUBLIC_FOR_SECONDS = 3, 900

_OWNER = re.compile(r"[\w.-]{1,100}", re.ASCII)


@dataclass(frozen=True, slots=True)
class Viewer:
    settings: Settings | None  # None on loopback
    member: Member | None = None

    @property
    def login(self) -> str | None:
        return self.member.login if self.member else None

    @property
    def can_sign_in(self) -> bool:
        return self.settings is not None and self.settings.has_oauth_client and self.member is None

    def may_see(self, listed: Listed, now: float) -> bool:
        settings, repo = self.settings, listed.repo
        if settings is None:
            return True
        if not settings.allows(repo.owner):
            return False
        if self.member and (repo.installation, repo.id) in self.member.repositories:
            return True
        lasts = max(PUBLIC_FOR_SWEEPS * settings.whyred_sweep_seconds, PUBLIC_FOR_SECONDS)
        return settings.web_mode == "public" and bool(listed.is_public) and now - listed.confirmed_at < lasts


VIEWER = web.RequestKey("viewer", Viewer)


async def identify(request: web.Request) -> Viewer:
    site = site_of(request)
    if site.settings and site.oauth and (session_id := session_cookie(site.settings).read(request)):
        return Viewer(site.settings, await site.database.read(sessions.member_of, session_id, time.time()))
    return Viewer(site.settings)


async def visible(request: web.Request, owner: str, name: str | None = None) -> list[Repo]:
    """The owner's repositories that this request may see, by name; with `name`, that one alone.

    If there are none, it raises the 404 of an address that does not exist.
    """
    found = await _visible(request, owner) if _OWNER.fullmatch(owner) else []
    if name is not None:  # a name that was used again means its latest bearer
        found = [repo for repo in found if repo.full_name.lower() == f"{owner}/{name}".lower()][:1]
    if not found:
        raise web.HTTPNotFound
    return sorted(found, key=lambda repo: repo.full_name.lower())


async def visible_owners(request: web.Request) -> list[str]:
    return sorted({repo.owner for repo in await _visible(request, None)}, key=str.lower)


async def _visible(request: web.Request, owner: str | None) -> list[Repo]:
    viewer, now = request[VIEWER], time.time()
    listed = await site_of(request).database.read(visibility.listed, owner)
    return [each.repo for each in listed if viewer.may_see(each, now)]
