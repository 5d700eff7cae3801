"""Settings, from the environment or a `.env` file."""

import base64
import binascii
import os
from functools import cache
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from pydantic import AliasChoices, Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from bot.logs.encoding import encoding_of

PUBLIC_API = "https://api.github.com"

WebMode = Literal["off", "signin", "public"]


class SettingsError(Exception):
    pass


class Settings(BaseSettings):
    model_config = SettingsConfigDict(extra="ignore", env_ignore_empty=True, frozen=True)

    gh_app_id: int | None = Field(None, gt=0)
    gh_private_key: SecretStr | None = None
    gh_private_key_path: Path | None = None
    gh_secret: SecretStr | None = None
    gh_client_id: str | None = None
    gh_client_secret: SecretStr | None = None
    gh_api_url: str = Field(PUBLIC_API, validation_alias=AliasChoices("gh_api_url", "github_api_url"))
    gh_token: SecretStr | None = Field(None, validation_alias=AliasChoices("gh_token", "github_token"))
    host: str = "0.0.0.0"
    port: int = Field(8080, ge=0, le=65535)
    database_url: str = Field("sqlite:///whyred.db", repr=False)

    whyred_public_url: str | None = None
    whyred_web: WebMode | None = None
    whyred_session_minutes: int = Field(60, ge=1, le=480)
    whyred_alerts: SecretStr | None = None  # JSON, which bot/app/alert_hooks.py reads
    whyred_allowed_owners: str = ""
    whyred_dry_run: bool = False
    whyred_log_format: Literal["json", "text"] = "json"
    whyred_concurrency: int = Field(8, ge=1, le=64)
    whyred_worker_port: int | None = Field(None, ge=0, le=65535)
    whyred_reruns_per_hour: int = Field(10, ge=0)
    whyred_retention_days: int = Field(90, ge=14)
    whyred_max_log_mb: int = Field(1000, ge=1)
    whyred_debounce_seconds: float = Field(2, ge=0)
    whyred_retry_seconds: float = Field(2, gt=0)
    whyred_timeout_seconds: float = Field(30, gt=0)
    whyred_write_gap_seconds: float = Field(1, ge=0)
    whyred_sweep_seconds: float = Field(300, gt=0)
    whyred_no_ci_seconds: float = Field(120, ge=0)
    whyred_takeover_seconds: float = Field(30, gt=0)

    @field_validator("gh_api_url", "whyred_public_url")
    @classmethod
    def _is_a_web_address(cls, url: str | None) -> str | None:
        if url is not None and not url.startswith(("https://", "http://")):
            raise ValueError("must start with https://")
        return url and url.rstrip("/")

    @field_validator("whyred_web", mode="before")
    @classmethod
    def _in_any_case(cls, mode: object) -> object:
        return mode.strip().lower() if isinstance(mode, str) else mode

    @property
    def missing_credentials(self) -> list[str]:
        given = {
            "GH_APP_ID": self.gh_app_id,
            "GH_PRIVATE_KEY (or GH_PRIVATE_KEY_PATH)": self.gh_private_key or self.gh_private_key_path,
            "GH_SECRET": self.gh_secret,
        }
        return [name for name, value in given.items() if not value]

    @property
    def has_no_credentials(self) -> bool:
        return not (self.gh_app_id or self.gh_private_key or self.gh_private_key_path or self.gh_secret)

    @property
    def max_log_bytes(self) -> int:
        return self.whyred_max_log_mb * 1_000_000

    @property
    def web_url(self) -> str:
        """The site that the API belongs to."""
        if self.gh_api_url.endswith("/api/v3"):
            return self.gh_api_url.removesuffix("/api/v3")
        return self.gh_api_url.replace("://api.", "://", 1)

    @property
    def has_oauth_client(self) -> bool:
        return bool(self.gh_client_id and self.gh_client_secret)

    @property
    def web_mode(self) -> WebMode:
        return self.whyred_web or ("signin" if self.has_oauth_client else "off")

    @property
    def pages_url(self) -> str | None:
        """What starts a link to a page. None if they are off, or if we do not know our own address."""
        return None if self.web_mode == "off" else self.whyred_public_url

    @property
    def is_https(self) -> bool:
        return (self.whyred_public_url or "").startswith("https://")

    def check_pages(self) -> None:
        """Raises if the pages are on and cannot work."""
        if self.web_mode == "off":
            return
        client = {"GH_CLIENT_ID": self.gh_client_id, "GH_CLIENT_SECRET": self.gh_client_secret}
        missing = [name for name, value in client.items() if not value]
        # `public` can do without signing in, but half a client is a mistake.
        if len(missing) == 1 or (missing and self.web_mode == "signin"):
            raise SettingsError(
                f"WHYRED_WEB={self.web_mode} needs {' and '.join(missing)}, from the App's settings page"
            )
        if path := urlsplit(self.whyred_public_url or "").path:
            raise SettingsError(
                f"the pages cannot be served below {path}; "
                "give WHYRED_PUBLIC_URL a host of its own, or set WHYRED_WEB=off"
            )

    def allows(self, owner: str) -> bool:
        allowed = self.whyred_allowed_owners.lower().replace(",", " ").split()
        return not allowed or owner.lower() in allowed

    def private_key(self) -> str:
        """The App's key as PEM text, however it was given."""
        if self.gh_private_key:
            source, text = "GH_PRIVATE_KEY", self.gh_private_key.get_secret_value()
        elif self.gh_private_key_path:
            source, text = "GH_PRIVATE_KEY_PATH", _read(self.gh_private_key_path.expanduser())
        else:
            raise SettingsError("GH_PRIVATE_KEY (or GH_PRIVATE_KEY_PATH) is not set")
        try:
            if "-----BEGIN" not in text:
                text = base64.b64decode(text).decode()
            pem = text.strip("\"' \r\n").replace("\\r", "").replace("\\n", "\n").replace("\r", "")
            pem = pem.rstrip() + "\n"
            if _is_rsa_key(pem):
                return pem
        except (binascii.Error, ValueError, TypeError, UnsupportedAlgorithm):
            pass
        raise SettingsError(f"{source} does not hold an RSA private key; use the .pem file of the App")


@cache  # checking a key takes 50 ms
def _is_rsa_key(pem: str) -> bool:
    return isinstance(load_pem_private_key(pem.encode(), password=None), RSAPrivateKey)


def env_file() -> Path:
    return Path(os.environ.get("WHYRED_ENV_FILE") or ".env")


def load_settings_in_checkout() -> Settings:
    """A project's own `.env` and variables are not ours, and must not be able to send the token elsewhere."""
    path = Path(os.environ.get("WHYRED_ENV_FILE") or os.devnull)
    return load_settings(path, port=0, host="", database_url="", gh_app_id=None)


def load_settings(path: Path | None = None, /, **overrides: Any) -> Settings:
    path = path or env_file()
    try:
        encoding = encoding_of(path.read_bytes()) if path.is_file() else None
        return Settings(_env_file=path, _env_file_encoding=encoding, **overrides)
    except (OSError, UnicodeError) as error:
        raise SettingsError(f"cannot read {path}: {error}") from None
    except ValidationError as error:
        # Only the names and reasons: the values may be secret.
        problems = (f"{str(problem['loc'][0]).upper()}: {problem['msg']}" for problem in error.errors())
        raise SettingsError("; ".join(problems)) from None


def _read(path: Path) -> str:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise SettingsError(f"GH_PRIVATE_KEY_PATH: cannot read {path}: {error.strerror}") from None
    return data.decode(encoding_of(data), errors="replace")
