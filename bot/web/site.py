"""What the handlers of one server share."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from aiohttp import web

from bot.github.oauth import OAuthClient
from bot.settings import Settings
from bot.store.database import Database


@dataclass(frozen=True, slots=True)
class Site:
    database: Database
    settings: Settings | None  # None on loopback, where nobody signs in and everything is shown
    oauth: OAuthClient | None = None
    clock: Callable[[], float] = time.time


SITE = web.AppKey("site", Site)


def site_of(request: web.Request) -> Site:
    return request.app[SITE]
