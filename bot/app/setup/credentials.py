"""The new App's credentials, and their place in the `.env` file."""

import base64
import os
import re
import tempfile
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlsplit

from dotenv import dotenv_values, set_key, unset_key
from pydantic import SecretStr

from bot.github.models import App
from bot.logs.encoding import encoding_of

_NEEDS_NO_QUOTES = re.compile(r"[\w+/=:.~%\[\]-]*")


class NewApp(App):
    pem: SecretStr
    webhook_secret: SecretStr
    client_id: str
    client_secret: SecretStr

    def variables(self, public_url: str) -> dict[str, str]:
        return {
            "GH_APP_ID": str(self.id),
            # On one line and with no quotes, it reads the same in honcho, Docker and a host's web form.
            "GH_PRIVATE_KEY": base64.b64encode(self.pem.get_secret_value().encode()).decode(),
            "GH_SECRET": self.webhook_secret.get_secret_value(),
            "GH_CLIENT_ID": self.client_id,
            "GH_CLIENT_SECRET": self.client_secret.get_secret_value(),
            "WHYRED_PUBLIC_URL": public_url,
            # The pages need a host of their own.
            **({"WHYRED_WEB": "off"} if urlsplit(public_url).path else {}),
        }


def as_lines(variables: Mapping[str, str]) -> list[str]:
    return [f"{name}={_quoted(value)}" for name, value in variables.items()]


def save(path: Path, variables: Mapping[str, str]) -> None:
    """Replaces the file in one step with one that only its owner can read. Its other lines stay."""
    path = path.resolve()
    if path.exists() and not path.is_file():
        raise OSError("it is not a regular file")
    data = path.read_bytes() if path.exists() else b""
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f"{path.name}.")  # mode 600 from the start
    try:
        with open(descriptor, "wb") as file:
            file.write(data.decode(encoding_of(data)).encode())
        for name in dotenv_values(draft):
            if name.upper() in variables:  # settings are read in any letter case
                unset_key(draft, name)
        for name, value in variables.items():
            set_key(draft, name, _quoted(value), quote_mode="never")
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)


def _quoted(value: str) -> str:
    if _NEEDS_NO_QUOTES.fullmatch(value):
        return value
    return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'
