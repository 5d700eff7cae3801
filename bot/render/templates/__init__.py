"""The HTML pages: the report and the setup. Every value is escaped."""

from jinja2 import Environment, PackageLoader, StrictUndefined

_PAGES = Environment(
    loader=PackageLoader("bot.render"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render_page(template: str, /, **values: object) -> str:
    return _PAGES.get_template(template).render(values)
