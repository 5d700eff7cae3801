"""GitHub's error responses."""

from collections.abc import Mapping
from typing import Any, TypeVar

from aiohttp import web

T = TypeVar("T")


class ApiError(Exception):
    def __init__(
        self, status: int, message: str, *, headers: Mapping[str, str] | None = None, **extra: Any
    ) -> None:
        super().__init__(message)
        self.status = status
        self.headers = headers
        self.body = {
            "message": message,
            **extra,
            "documentation_url": "https://docs.github.com/rest",
            "status": str(status),
        }

    def response(self) -> web.Response:
        return web.json_response(self.body, status=self.status, headers=self.headers)


def invalid(resource: str, field: str, message: str) -> ApiError:
    problem = {"resource": resource, "code": "custom", "field": field, "message": message}
    return ApiError(422, "Validation Failed", errors=[problem])


def found(record: T | None) -> T:
    if record is None:
        raise ApiError(404, "Not Found")
    return record
