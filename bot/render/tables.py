"""The tables of the report and of a replay, which the terminal and the page share."""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import quote

from bot.render.markup import clean

TEXT_WIDTH = 240


@dataclass(frozen=True, slots=True)
class Row:
    """Its text is safe to print, and its URL safe to follow."""

    name: str
    figures: tuple[str, ...]
    detail: str = ""
    url: str | None = None
    detail_url: str | None = None


@dataclass(frozen=True, slots=True)
class Section:
    id: str
    title: str
    about: str
    columns: tuple[str, ...]
    rows: Sequence[Row]
    if_empty: str


def row(name: str, *figures: object, detail: str = "", url: str = "", detail_url: str | None = None) -> Row:
    return Row(
        clean(name, TEXT_WIDTH).strip(),
        tuple(f"{figure:,}" if isinstance(figure, int) else str(figure) for figure in figures),
        clean(detail, TEXT_WIDTH).strip(),
        safe_url(url),
        safe_url(detail_url),
    )


def safe_url(url: str | None) -> str | None:
    is_web = url and url.startswith(("https://", "http://"))
    return quote(url, safe=":/?#=&%+,;", errors="replace") if url and is_web else None


def percent(part: float, whole: float) -> str:
    return f"{part / whole:.0%}" if whole else "0%"
