"""Finds commands in a comment: at the start of a line, outside quotes and code."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches

from markdown_it import MarkdownIt
from markdown_it.token import Token

UNKNOWN_VERB = "?"
MAX_COMMANDS = 3
MAX_ARGUMENT = 300
MAX_COMMENT = 65_536

_ADDRESSED = re.compile(r"^[ \t\ufeff]*@[\w-]", re.M)
_COMMAND = re.compile(r"@([\w-]+)(?:\[bot\])?[,:]?\s+(?:please\s+)?([a-z-]+)[.!?:,]*(?:\s+(.*))?", re.I)
_QUOTING_TAG = re.compile(r"<(/?)(?:blockquote|pre|code)\b", re.I)
# Job names hold * _ [ and <, so of the inline rules only code spans and line ends stay on.
_MARKDOWN = MarkdownIt("commonmark").disable(["emphasis", "link", "image", "autolink", "html_inline"])


@dataclass(frozen=True, slots=True)
class ParsedCommand:
    to: str  # in lower case
    verb: str
    argument: str = ""


def may_hold_a_command(body: str) -> bool:
    return _ADDRESSED.search(body) is not None


def find_commands(body: str, takes_argument: Mapping[str, bool]) -> list[ParsedCommand]:
    commands = (
        _command(line, takes_argument) for line in _spoken_lines(body[:MAX_COMMENT].removeprefix("\ufeff"))
    )
    found = dict.fromkeys(command for command in commands if command)
    return sorted(found, key=lambda command: command.verb == UNKNOWN_VERB)[:MAX_COMMANDS]


def _command(line: str, takes_argument: Mapping[str, bool]) -> ParsedCommand | None:
    found = _COMMAND.fullmatch(line.strip())
    if found is None:
        return None
    to, word, argument = found[1].lower(), found[2].lower().replace("-", ""), (found[3] or "").strip()
    if word not in takes_argument:
        return ParsedCommand(
            to, "help" if get_close_matches(word, takes_argument, cutoff=0.8) else UNKNOWN_VERB
        )
    if (both := f"{word} {argument.lower().rstrip('.!')}") in takes_argument:
        return ParsedCommand(to, both)
    argument = "" if argument.lower().rstrip(".!") == "please" else argument
    if len(argument) > 1 and argument[0] + argument[-1] in ('""', "''", "``", "“”", "<>"):
        argument = argument[1:-1].strip()
    return ParsedCommand(to, word, argument[:MAX_ARGUMENT] if takes_argument[word] else "")


def _spoken_lines(body: str) -> Iterator[str]:
    quoted = 0
    tokens = _MARKDOWN.parse(body)
    for before, token in zip([None, *tokens], tokens, strict=False):
        if token.type == "html_block":
            quoted = _depth(quoted, token.content)
        elif before and before.type == "paragraph_open" and before.level == 0:
            for line in "".join(map(_source, token.children or ())).split("\n"):
                if not quoted:
                    yield line
                quoted = _depth(quoted, re.sub("`[^`]*`", "", line))


def _depth(quoted: int, html: str) -> int:
    return max(quoted + sum(-1 if closing else 1 for closing in _QUOTING_TAG.findall(html)), 0)


def _source(token: Token) -> str:
    if token.type in ("softbreak", "hardbreak"):
        return "\n"
    return f"`{token.content}`" if token.type == "code_inline" else token.content
