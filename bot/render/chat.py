"""Untrusted text in a chat message or an e-mail.

Each service has its own markup, and Discord reads even plain text as Markdown. No escape works in all of
them, so the characters that any of them acts on give way to ones that look alike.
"""

import re
import unicodedata

from bot.render.markup import clean

_LOOK_ALIKES = {
    "<": "\u2039",
    ">": "\u203a",
    "@": "\uff20",
    "*": "\u2217",
    "`": "'",
    "~": "\u223c",
    "|": "\u00a6",
    "_": "\u02cd",
    "&": "\uff06",
    ":": "\u2236",
    ".": "\u2024",
    "]": "] ",
    "{": "{ ",
}
_ACTIVE = re.compile(
    r"""[<>*`~|]
    | @(?![0-9a-f]{7}\b) | (?<!\w)@         # but for a commit, as in acme/app@1a2b3c4
    | (?<![a-z0-9])_ | _(?![a-z0-9])        # inside a word it marks nothing
    | &(?=\#?\w+;)
    | :(?=//) | (?<![\w:]):(?=[\w+-]+:)     # an address, or an emoji
    | (?<=www)\.
    | \](?=[(\[:])
    | \{(?=\{)                              # a template, in Teams
    """,
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
_HANDLE = re.compile(
    r"@(?!everyone|here|channel|group|all\b)[a-z0-9][a-z0-9-]*(/[a-z0-9]+([._-][a-z0-9]+)*)?", re.I | re.A
)


def inert(text: str, width: int) -> str:
    """One line, which must not begin a message's line, where more characters are markup."""
    visible = "".join(char for char in clean(text, width) if unicodedata.category(char) != "Cf")
    return _ACTIVE.sub(lambda found: _LOOK_ALIKES[found[0]], " ".join(visible.split()))


def handle(text: str, *, names_ping: bool) -> str:
    """An entry of CODEOWNERS. It stays as it is where only a whole room can be pinged by name."""
    return text if not names_ping and len(text) <= 80 and _HANDLE.fullmatch(text) else inert(text, 80)


def as_markdown(message: str) -> str:
    """Its only addresses are our own, and the rest needs no escapes, which some services show."""
    return re.sub(r"\n+", "\n\n", re.sub(r"https?://[^\s,]+", r"[\g<0>](\g<0>)", message))


def address(url: str | None, site: str) -> str | None:
    """Only one on that site: another CI system's check may link anywhere."""
    return url if url and re.fullmatch(rf"{re.escape(site)}/[\w./-]{{1,150}}", url, re.ASCII) else None
