"""Who is calling, what they may do, and how much of their quota is left."""

import functools
import secrets
import time
from dataclasses import dataclass, field

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from bot.sandbox.errors import ApiError
from bot.sandbox.records import RepoState, Site
from bot.sandbox.state import ACTIONS_SLUG, Installation

HOUR = 3600
_MAX_JWT_SECONDS = 600


@functools.cache
def _key() -> rsa.RSAPrivateKey:
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


def private_key_pem() -> str:
    return (
        _key()
        .private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.TraditionalOpenSSL,
            serialization.NoEncryption(),
        )
        .decode()
    )


@dataclass
class Quota:
    used: int = 0
    reset: int = field(default_factory=lambda: int(time.time()) + HOUR)

    def headers(self, limit: int) -> dict[str, str]:
        return {
            "x-ratelimit-limit": str(limit),
            "x-ratelimit-remaining": str(max(0, limit - self.used)),
            "x-ratelimit-used": str(self.used),
            "x-ratelimit-reset": str(self.reset),
            "x-ratelimit-resource": "core",
        }


@dataclass
class Caller:
    """The App itself, one of its installations, a workflow, a person, or nobody."""

    login: str = ""
    is_app: bool = False
    installation: Installation | None = None
    # Set for a workflow's token.
    repository: RepoState | None = None
    # None for people, whose role in the repository decides.
    permissions: dict[str, str] | None = None
    expires: float = float("inf")
    is_fine_grained: bool = False
    # A person who signed in to the App.
    through_app: bool = False


class Auth:
    def __init__(self, github: Site) -> None:
        self.token_seconds: float = HOUR
        self._github = github
        self._tokens: dict[str, Caller] = {}
        self._quotas: dict[int | str, Quota] = {}

    def app_jwt(self) -> str:
        now = int(time.time())
        return jwt.encode(
            {"iss": str(self._github.app.id), "iat": now - 60, "exp": now + 540}, _key(), "RS256"
        )

    def installation_token(self, installation: Installation) -> str:
        app = self._github.app
        token = f"ghs_{app.id}_" + ".".join(secrets.token_urlsafe(size) for size in (30, 160, 190))
        self._tokens[token] = Caller(
            app.login,
            installation=installation,
            permissions=dict(installation.permissions),
            expires=time.time() + self.token_seconds,
        )
        return token

    def workflow_token(self, repo: RepoState, permissions: dict[str, str]) -> str:
        token = f"ghs_{secrets.token_hex(18)}"
        self._tokens[token] = Caller(f"{ACTIONS_SLUG}[bot]", repository=repo, permissions=permissions)
        return token

    def personal_token(self, login: str, fine_grained: bool = False) -> str:
        token = f"{'github_pat' if fine_grained else 'ghp'}_{secrets.token_hex(18)}"
        self._tokens[token] = Caller(login, is_fine_grained=fine_grained)
        return token

    def user_token(self, login: str) -> str:
        token = f"ghu_{secrets.token_hex(18)}"
        self._tokens[token] = Caller(login, through_app=True, expires=time.time() + 8 * HOUR)
        return token

    def revoke_user_tokens(self, login: str) -> None:
        for caller in self._tokens.values():
            if caller.through_app and caller.login == login:
                caller.expires = 0

    def expire_tokens(self) -> None:
        for caller in self._tokens.values():
            if caller.installation:
                caller.expires = 0

    def identify(self, authorization: str | None) -> Caller:
        if authorization is None:
            return Caller()
        scheme, _, token = authorization.partition(" ")
        if scheme.lower() == "bearer" and token.startswith("eyJ"):
            self._check_jwt(token)
            return Caller(self._github.app.login, is_app=True)
        caller = self._tokens.get(token)
        if scheme.lower() not in ("bearer", "token") or not caller or caller.expires <= time.time():
            raise ApiError(401, "Bad credentials")
        if installation := caller.installation:
            if self._github.installations.get(installation.owner) is not installation:
                raise ApiError(401, "Bad credentials")
            if installation.suspended:
                raise ApiError(403, "This installation has been suspended")
            # A token loses what is withdrawn, and never gains what is accepted after it was made.
            had = caller.permissions or {}
            caller.permissions = {
                name: min(level, had[name]) for name, level in installation.permissions.items() if name in had
            }
        return caller

    def authorize(self, caller: Caller, repo: RepoState, permission: str, level: str) -> None:
        if caller.is_app:
            raise ApiError(401, "Bad credentials")
        if not self._can_see(caller, repo):
            raise ApiError(404, "Not Found")
        if caller.is_fine_grained and permission == "checks":
            raise ApiError(403, "Resource not accessible by personal access token")
        if caller.installation:
            self._github.permissions_used.add((permission, level))
        if caller.permissions is not None:
            if level == "read" and (permission == "metadata" or caller.repository not in (None, repo)):
                return
            if caller.permissions.get(permission) not in (level, "write") or caller.repository not in (
                None,
                repo,
            ):
                accepted = {"x-accepted-github-permissions": f"{permission}={level}"}
                raise ApiError(403, "Resource not accessible by integration", headers=accepted)
        elif level == "write":
            self._authorize_person(caller.login, repo, permission)

    def quota(self, caller: Caller) -> Quota:
        key = caller.installation.id if caller.installation else caller.login
        if key not in self._quotas or self._quotas[key].reset <= time.time():
            self._quotas[key] = Quota()
        return self._quotas[key]

    def _can_see(self, caller: Caller, repo: RepoState) -> bool:
        if caller.installation:
            return repo.id in caller.installation.repositories
        return not repo.private or caller.repository is repo or caller.login in repo.collaborators

    def _authorize_person(self, login: str, repo: RepoState, permission: str) -> None:
        if not login:
            raise ApiError(401, "Requires authentication")
        if permission == "checks":
            raise ApiError(403, "You must authenticate via a GitHub App.")
        if permission == "actions" and repo.collaborators.get(login) not in ("write", "maintain", "admin"):
            raise ApiError(403, "Must have admin rights to Repository.")

    def _check_jwt(self, token: str) -> None:
        try:
            claims = jwt.decode(
                token, _key().public_key(), ["RS256"], options={"verify_exp": False, "verify_iat": False}
            )
        except jwt.InvalidTokenError:
            raise ApiError(401, "A JSON web token could not be decoded") from None
        issued, expires, now = claims.get("iat"), claims.get("exp"), time.time()
        if str(claims.get("iss")) != str(self._github.app.id):
            raise ApiError(404, "Integration not found")
        if not isinstance(issued, int) or issued > now:
            raise ApiError(
                401,
                "'Issued at' claim ('iat') must be an Integer representing the time "
                "that the assertion was issued",
            )
        if not isinstance(expires, int) or expires <= now:
            raise ApiError(
                401,
                "'Expiration time' claim ('exp') must be a numeric value representing the future time "
                "at which the assertion expires",
            )
        if expires > now + _MAX_JWT_SECONDS:
            raise ApiError(401, "'Expiration time' claim ('exp') is too far in the future")
