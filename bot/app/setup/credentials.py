"""The new App's credentials, and their place in the `.env` file."""

import base64
import codecs
import os
import re
import tempfile
from collections.abc import Mapping
from pathlib import Path

from pydantic import SecretStr

from bot.github.models import App

_ASSIGNMENT = re.compile(r"\s*(?:export\s+)?(\w+)\s*=")
_NEEDS_NO_QUOTES = re.compile(r"[\w+/=:.~%\[\]-]*")


class NewApp(App):
    pem: SecretStr
    webhook_secret: SecretStr

    def variables(self, public_url: str) -> dict[str, str]:
        return {
            "GH_APP_ID": str(self.id),
            # On one line and with no quotes, it reads the same in honcho, Docker and a host's web form.
            "GH_PRIVATE_KEY": base64.b64encode(self.pem.get_secret_value().encode()).decode(),
            "GH_SECRET": self.webhook_secret.get_secret_value(),
            "WHYRED_PUBLIC_URL": public_url,
        }


def as_lines(variables: Mapping[str, str]) -> list[str]:
    return [f"{name}={_quoted(value)}" for name, value in variables.items()]


def save(path: Path, variables: Mapping[str, str]) -> None:
    """Replaces the file in one step with one that only its owner can read. Its other lines stay."""
    path = path.resolve()
    if path.exists() and not path.is_file():
        raise OSError("it is not a regular file")
    data = path.read_bytes() if path.exists() else b""
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data.decode("utf-16" if is_utf16 else "utf-8-sig")
    kept = [line for line in re.split(r"\r?\n", text.rstrip("\r\n")) if _name_set_by(line) not in variables]
    lines = (kept if any(kept) else []) + as_lines(variables)

    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=f"{path.name}.")  # mode 600 from the start
    try:
        with open(descriptor, "w", encoding="utf-8", newline="\r\n" if "\r\n" in text else "\n") as file:
            file.writelines(f"{line}\n" for line in lines)
            file.flush()
            os.fsync(descriptor)
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)


def _name_set_by(line: str) -> str | None:
    assignment = _ASSIGNMENT.match(line)
    return assignment[1].upper() if assignment else None


def _quoted(value: str) -> str:
    if _NEEDS_NO_QUOTES.fullmatch(value):
        return value
    return '"' + value.replace("\\", "\\\\").replace('"', '\\"') + '"'
