"""Every command: the parser, the permission check and the help text all go by this table."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from bot.app.commands.explain import explain
from bot.app.commands.refresh import refresh
from bot.app.commands.request import Request
from bot.app.commands.rerun import rerun
from bot.render import replies


@dataclass(frozen=True, slots=True)
class Command:
    handle: Callable[[Request], Awaitable[str | None]]  # returns the reply, if there is one
    does: str
    argument: str = ""
    needs_write_to: str | None = None  # completes "Only people with write permission can"


async def _help(request: Request) -> str:
    rows = {
        f"{verb} {command.argument}".strip(): command.does
        + ". Needs write permission" * bool(command.needs_write_to)
        for verb, command in COMMANDS.items()
    }
    return replies.help_text(rows, request.context.slug or "bot")


COMMANDS = {
    "explain": Command(
        explain, "Shows the evidence for the failed jobs, or for one: its name, a part of it, or URL", "[job]"
    ),
    "refresh": Command(refresh, "Rebuilds the summary from GitHub's current state"),
    "rerun": Command(rerun, "Re-runs the failed jobs, or one job", "[job]", needs_write_to="re-run jobs"),
    "help": Command(_help, "Shows this table"),
}
TAKES_ARGUMENT = {verb: bool(command.argument) for verb, command in COMMANDS.items()}
