"""The App's permissions and events against `app.yml`, and what each installation has granted of them."""

from collections.abc import Iterator, Mapping, Sequence

from pydantic import Field

from bot.app.doctor.findings import Finding, Level
from bot.app.setup.manifest import installation_page, shipped_manifest
from bot.github.models import App, Model, User
from bot.render.phrases import some_of
from bot.settings import Settings

_LEVELS = {"read": 1, "write": 2, "admin": 3}
# All else works with these lesser levels.
_OPTIONAL = {
    ("actions", "read"): "may only read actions, so re-runs are off",
    ("checks", "read"): "may only read checks, so its own checks are off",
    ("issues", "read"): "may only read issues, so tracking issues are off",
    ("statuses", None): "may not read statuses, so it misses them and calls nothing green",
}
_OPTIONAL_EVENTS = {"status", "issues", "check_suite", "repository"}
_PAGE = "under Permissions & events in the App's settings"


class Installation(Model):
    account: User | None = None
    html_url: str = ""
    permissions: dict[str, str] = Field(default_factory=dict)
    events: tuple[str, ...] = ()
    suspended_at: str | None = None

    @property
    def owner(self) -> str:
        return (self.account or User()).login


def check_access(app: App) -> Iterator[Finding]:
    lacking, unheard = _lacking(app.permissions), _unheard(app.events)
    for name, wanted in lacking.items():
        fix = f"Grant {name}: {wanted} {_PAGE}; each installation must then accept it."
        if _is_optional(name, app.permissions):
            message = f"The App {_OPTIONAL[name, app.permissions.get(name)]}."
            yield Finding("warning", "permissions", message, fix)
        else:
            yield Finding("problem", "permissions", f"The App lacks {name}: {wanted}.", fix)
    if unheard:
        message = f"The App is not subscribed to {', '.join(unheard)}."
        yield Finding(
            "warning" if set(unheard) <= _OPTIONAL_EVENTS else "problem",
            "events",
            message,
            f"Subscribe {_PAGE}.",
        )
    if not (lacking or unheard):
        yield Finding("ok", "permissions", "The App has every permission and event that whyred uses.")


def check_installations(found: Sequence[Installation], app: App, settings: Settings) -> Iterator[Finding]:
    if not found:
        fix = f"Install it at {installation_page(app.html_url)}"
        yield Finding("problem", "installations", "The App is not installed anywhere.", fix)
    served = [each for each in found if settings.allows(each.owner) and not each.suspended_at]
    if served:
        owners = some_of([each.owner for each in served], 10)
        yield Finding("ok", "installations", f"Installed for {owners}.")
    # Shutting one owner out may be meant. Shutting all out is not.
    level: Level = "warning" if served else "problem"
    for each in found:
        if not settings.allows(each.owner):
            message = f"{each.owner} has installed the App, but is not in WHYRED_ALLOWED_OWNERS."
            yield Finding(level, "installations", message, "Add it there, or its events stay ignored.")
        elif each.suspended_at:
            message = f"The installation for {each.owner} is suspended."
            yield Finding(level, "installations", message, f"Unsuspend it at {each.html_url}")
        else:
            yield from _check_accepted(each, app)


def _check_accepted(installation: Installation, app: App) -> Iterator[Finding]:
    granted = installation.permissions
    # What the App itself lacks has been reported already.
    pending = [name for name in _lacking(granted) if _level(granted, name) < _level(app.permissions, name)]
    unheard = [event for event in _unheard(installation.events) if event in app.events]
    if pending or unheard:
        is_minor = set(unheard) <= _OPTIONAL_EVENTS and all(_is_optional(name, granted) for name in pending)
        wanted = [f"{name}: {app.permissions[name]}" for name in pending] + unheard
        yield Finding(
            "warning" if is_minor else "problem",
            "installations",
            f"{installation.owner} has not accepted the App's new permissions ({', '.join(wanted)}).",
            f"An owner of {installation.owner} can accept them at {installation.html_url}",
        )


def _lacking(granted: Mapping[str, str]) -> dict[str, str]:
    wanted: dict[str, str] = shipped_manifest()["default_permissions"]
    return {name: level for name, level in wanted.items() if _level(granted, name) < _LEVELS[level]}


def _unheard(events: Sequence[str]) -> list[str]:
    return [event for event in shipped_manifest()["default_events"] if event not in events]


def _is_optional(name: str, granted: Mapping[str, str]) -> bool:
    return (name, granted.get(name)) in _OPTIONAL


def _level(permissions: Mapping[str, str], name: str) -> int:
    return _LEVELS.get(permissions.get(name, ""), 0)
