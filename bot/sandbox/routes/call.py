"""What a route is, and what its handler is given."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from math import ceil
from typing import TypeVar
from urllib.parse import urlencode

from aiohttp import web

from bot.sandbox.auth import Caller
from bot.sandbox.backend import Backend
from bot.sandbox.errors import ApiError, found, invalid
from bot.sandbox.records import RepoState
from bot.sandbox.state import Json, RecordedRequest

T = TypeVar("T")
# Handlers never wait, so each request sees and leaves a consistent state.
Handler = Callable[["Call"], web.Response]


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    # With a permission, the path is inside a repository. GET needs it to read, the others to write.
    permission: str | None
    handler: Handler


class Routes(list[Route]):
    def __call__(self, method: str, path: str, permission: str | None = None) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            self.append(Route(method, path, permission, handler))
            return handler

        return register


@dataclass
class Call:
    github: Backend
    request: web.Request
    record: RecordedRequest
    caller: Caller
    _repo: RepoState | None

    @property
    def repo(self) -> RepoState:
        return found(self._repo)

    @property
    def query(self) -> dict[str, str]:
        return self.record.query

    @property
    def body(self) -> Json:
        return self.record.body if isinstance(self.record.body, dict) else {}

    def part(self, name: str) -> str:
        return self.request.match_info[name]

    def number(self, name: str = "id") -> int:
        return int(found(self.part(name) if self.part(name).isdecimal() else None))

    def page_size(self) -> int:
        return min(100, self.positive("per_page", 30))

    def positive(self, name: str, default: int) -> int:
        text = self.query.get(name, "")
        return (int(text) if text.isdecimal() else 0) or default

    def page(
        self, records: Sequence[T], shape: Callable[[T], Json], key: str | None = None, **fields: object
    ) -> web.Response:
        """One page: a bare list, or with `key` an object that also has the total."""
        size, number = self.page_size(), self.positive("page", 1)
        shown = [shape(record) for record in records[(number - 1) * size : number * size]]
        last = ceil(len(records) / size)
        pages = {"next": number + 1, "last": last} if number < last else {}
        if number > 1:
            pages = {"prev": number - 1, **pages, "first": 1}
        link = ", ".join(self.link(relation, page=str(page)) for relation, page in pages.items())
        body = {"total_count": len(records), key: shown, **fields} if key else shown
        return web.json_response(body, headers={"Link": link} if link else None)

    def link(self, relation: str, **changes: str) -> str:
        query = self.query | changes
        if self._repo:
            return f'<{self.url_by_id(self._repo, self.record.path, query)}>; rel="{relation}"'
        return f'<{self.github.api_url}{self.record.path}?{urlencode(query)}>; rel="{relation}"'

    @staticmethod
    def url_by_id(repo: RepoState, path: str, query: Mapping[str, str]) -> str:
        inside = path.split("/")[4 if path.startswith("/repos/") else 3 :]
        url = "/".join([repo.github.api_url, "repositories", str(repo.id), *inside])
        return f"{url}?{urlencode(query)}" if query else url

    def require_login(self) -> None:
        if not self.caller.login:
            raise ApiError(401, "Requires authentication")


def parse_time(text: str, field: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        raise invalid("Query", field, f"{text!r} is not an ISO 8601 time") from None
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
