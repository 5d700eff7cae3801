"""Untrusted text inside a comment. Nothing made here can mention, link or leave its place.

GitHub acts on `@name`, `#1` and URLs everywhere but in code, so names and log text always go in code.
"""

import html
import re
from collections.abc import Iterable, Sequence
from urllib.parse import quote

from markdown_it import MarkdownIt

from bot.diagnosis.model import Line
from bot.logs.clean import is_safe_command
from bot.logs.redact import redact
from bot.render.titles import without_workspace

NAME_WIDTH = 150
PROSE_WIDTH = 600
LINE_WIDTH = 300
GAP = "⋮"

# Control characters, and the marks that reorder text or break lines.
_INVISIBLE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_ACTIVE_WORD = re.compile(r"[@#]\w|://|www\.|\bGH-\d|\b[0-9a-f]{7,40}\b", re.I)
_PUNCTUATION = re.compile(r"([\\`*\[\]<>&~|$!#]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9]))")
_STARTS_A_BLOCK = re.compile(r"^(\d*)([-+=.)])")
_CODE_SPAN = re.compile(r"`([^`]+)`")


def clean(text: str, width: int) -> str:
    text = _INVISIBLE.sub(" ", redact(text))
    return text if len(text) <= width else text[: width - 1] + "…"


def code(text: str, width: int = NAME_WIDTH) -> str:
    text = clean(text, width).strip() or "?"
    ticks = "`" * (_longest_backticks(text) + 1)
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"


def reproduce(command: str | None, test: str | None, width: int) -> str | None:
    return f"Reproduce: {code(safe, width)}" if (safe := safe_command(command, test, width)) else None


def safe_command(command: str | None, test: str | None, width: int = 1000) -> str | None:
    """Nothing, unless the command is shown exactly. An older release may have stored one that is not safe."""
    return (
        command if command and clean(command, width) == command and is_safe_command(command, test) else None
    )


def link(label: str, url: str | None) -> str:
    """`label` is Markdown already."""
    if not url or not url.startswith(("https://", "http://")):
        return label
    return f"[{label}]({quote(url[:500], safe=':/?#=&%+,;', errors='replace')})"


def prose(text: str, width: int = PROSE_WIDTH) -> str:
    """A rule's title or advice. Its code spans are kept; all other markup is shown as typed."""
    parts = (
        code(part, width) if is_code else _PUNCTUATION.sub(r"\\\1", part)
        for part, is_code in _parts(text, width)
    )
    return _STARTS_A_BLOCK.sub(r"\1\\\2", "".join(parts))


def prose_html(text: str, width: int = PROSE_WIDTH) -> str:
    """`prose` for places where Markdown is not read, such as a fold's summary."""
    return "".join(
        code_html(part, width) if is_code else html.escape(part) for part, is_code in _parts(text, width)
    )


def code_html(text: str, width: int = NAME_WIDTH) -> str:
    return f"<code>{html.escape(clean(text, width).strip() or '?')}</code>"


def fence(lines: Iterable[str], language: str = "text", width: int = LINE_WIDTH) -> str:
    body = "\n".join(clean(line, width).rstrip() for line in lines)
    ticks = "`" * max(3, _longest_backticks(body) + 1)
    return f"{ticks}{language}\n{body}\n{ticks}"


def excerpt(lines: Sequence[Line], *, numbered: bool = False, cause: int | None = None) -> str:
    shown = []
    indent = min((len(row.text) - len(row.text.lstrip(" ")) for row in lines if row.text.strip()), default=0)
    digits = len(str(max((row.line for row in lines), default=0)))
    for before, row in zip([None, *lines], lines, strict=False):
        # One missing line is a blank or a heading, and a mark would take as much room.
        if before and before.line and row.line - before.line not in (1, 2):
            shown.append(GAP)
        margin = f"{'>' if row.line == cause else ' '} {row.line or '':>{digits}} | " if numbered else ""
        shown.append(margin + without_workspace(row.text[indent:]))
    return fence(shown)


def fold(summary_html: str, body: str, *, is_open: bool = False) -> str:
    return f"<details{' open' if is_open else ''}>\n<summary>{summary_html}</summary>\n\n{body}\n\n</details>"


def paragraphs(*blocks: str | None) -> str:
    return "\n\n".join(block for block in blocks if block)


def plain(markdown: str) -> str:
    """One of our own sentences, as it reads."""
    (line,) = MarkdownIt().parseInline(markdown)
    return "".join(token.content for token in line.children or ())


def _parts(text: str, width: int) -> list[tuple[str, bool]]:
    """(text, is code) pieces. Words that GitHub would act on become code."""
    parts: list[tuple[str, bool]] = []
    for index, piece in enumerate(_CODE_SPAN.split(clean(" ".join(text.split()), width).strip())):
        for word in [piece] if index % 2 else filter(None, re.split("( )", piece)):
            is_code = bool(index % 2 or _ACTIVE_WORD.search(word))
            if parts and parts[-1][1] == is_code:  # touching code spans would pair their backticks wrongly
                word = parts.pop()[0] + word
            parts.append((word, is_code))
    return parts


def _longest_backticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
