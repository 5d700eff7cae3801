"""The two signed cookies: one while signing in, and one for the session."""

from dataclasses import dataclass
from typing import Any

from aiohttp import web
from itsdangerous import BadData, URLSafeTimedSerializer

from bot.settings import Settings


@dataclass(frozen=True, slots=True)
class SignedCookie:
    purpose: str
    seconds: int
    settings: Settings

    def read(self, request: web.Request) -> Any:
        """None if it is missing, altered or too old."""
        try:
            return self._serializer.loads(request.cookies.get(self._name, ""), max_age=self.seconds)
        except (BadData, UnicodeError):
            return None

    def write(self, response: web.StreamResponse, value: object) -> None:
        self._set(response, self._serializer.dumps(value), self.seconds)

    def delete(self, response: web.StreamResponse) -> None:
        self._set(response, "", 0)

    def _set(self, response: web.StreamResponse, text: str, seconds: int) -> None:
        # Not Strict, or every link from GitHub would arrive signed out.
        response.set_cookie(
            self._name, text, max_age=seconds, httponly=True, samesite="Lax", secure=self.settings.is_https
        )

    @property
    def _name(self) -> str:
        # With this prefix, browsers let no other subdomain set it.
        return f"{'__Host-' if self.settings.is_https else ''}whyred_{self.purpose}"

    @property
    def _serializer(self) -> URLSafeTimedSerializer:
        # Every process has the client's secret, and replacing that signs everyone out.
        assert self.settings.gh_client_secret
        return URLSafeTimedSerializer(
            self.settings.gh_client_secret.get_secret_value(),
            salt=f"whyred {self.purpose}",
            signer_kwargs={"key_derivation": "hmac", "digest_method": "sha256"},
        )


def attempt_cookie(settings: Settings) -> SignedCookie:
    return SignedCookie("signin", 600, settings)  # GitHub's codes last ten minutes


def session_cookie(settings: Settings) -> SignedCookie:
    return SignedCookie("session", settings.whyred_session_minutes * 60, settings)
