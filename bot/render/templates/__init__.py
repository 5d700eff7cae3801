"""The HTML of the pages, the report, a replay and the setup. Every value is escaped."""

import re
from datetime import UTC, datetime
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined, pass_context
from jinja2.runtime import Context
from markupsafe import Markup, escape

from bot.insights.incidents import DAY
from bot.insights.overview import Fortnight
from bot.render import addresses
from bot.render.incidents import KIND_NAMES
from bot.render.phrases import count, label, span
from bot.render.tables import percent, safe_url
from bot.render.titles import short_names, without_workspace

# Control characters, marks that reorder text, and halves of characters, which no encoding takes.
_INVISIBLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_CODE_SPAN = re.compile(r"`([^`]+)`")


def render_page(template: str, /, **values: object) -> str:
    return _INVISIBLE.sub(" ", _PAGES.get_template(template).render(values))


def asset(*names: str) -> str:
    """Style sheets or scripts, joined."""
    return "\n".join(files(__name__).joinpath(name).read_text("utf-8") for name in names)


def _with_code(text: str) -> Markup:
    """A title or advice, whose only markup is code in backticks."""
    return Markup(_CODE_SPAN.sub(r"<code>\1</code>", str(escape(text))))


def _moment(at: float) -> str:
    when = datetime.fromtimestamp(at, UTC)
    return f"{when.day} {when:%b %Y, %H:%M} UTC"


@pass_context
def _ago(context: Context, at: float) -> Markup:
    """A page that is not refreshed has no `now`, and gives the time itself."""
    now = context.get("now")
    said = _moment(at) if now is None else "just now" if now - at < 60 else f"{span(now - at)} ago"
    when = datetime.fromtimestamp(at, UTC).isoformat(timespec="seconds")
    return Markup('<time datetime="{}" title="{}">{}</time>').format(when, _moment(at), said)


_PAGES = Environment(
    loader=PackageLoader("bot.render"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_PAGES.globals |= {
    "KIND_NAMES": KIND_NAMES,
    "addresses": addresses,
    "fortnight": Fortnight.of,
    "label": label,
    "percent": percent,
    "short_names": short_names,
}
_PAGES.filters |= {
    "ago": _ago,
    "as_date": lambda day: datetime.fromtimestamp(day * DAY, UTC),
    "counted": count,
    "figure": lambda number: f"{number:,.0f}",
    "moment": _moment,
    "span": span,
    "web_url": safe_url,
    "with_code": _with_code,
    "without_owner": lambda full_name: full_name.partition("/")[2],
    "without_workspace": without_workspace,
}
