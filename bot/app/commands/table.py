"""Every command: the parser, the permission check and the help text all go by this table."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from bot.app.commands.explain import explain
from bot.app.commands.marks import flaky, known, real, waive
from bot.app.commands.refresh import refresh
from bot.app.commands.request import Request
from bot.app.commands.rerun import instead_of_rerun, rerun, rerun_excused
from bot.app.commands.wrong import wrong
from bot.render import replies


@dataclass(frozen=True, slots=True)
class Command:
    handle: Callable[[Request], Awaitable[str | None]]  # returns the reply, if there is one
    does: str
    argument: str = ""
    needs_write_to: str | None = None  # completes "Only people with write permission can"
    instead: Callable[[Request], Awaitable[str]] | None = None  # what the others can do


async def _help(request: Request) -> str:
    rows = {
        f"{verb} {command.argument}".strip(): command.does
        + ". Needs write permission" * bool(command.needs_write_to)
        for verb, command in COMMANDS.items()
    }
    return replies.help_text(rows, request.context.slug or "bot")


COMMANDS = {
    "explain": Command(
        explain, "Shows the evidence for the failed jobs, or for one job or test", "[job or test]"
    ),
    "refresh": Command(refresh, "Rebuilds the summary from GitHub's current state"),
    "rerun": Command(
        rerun,
        "Re-runs the failed jobs, or one job",
        "[job]",
        needs_write_to="re-run jobs",
        instead=instead_of_rerun,
    ),
    "rerun excused": Command(
        rerun_excused, "Re-runs the jobs that a re-run could cure. The author may, if allowed"
    ),
    "known": Command(
        known, "Ties a failure to an open issue", "#N [job]", needs_write_to="mark a failure as known"
    ),
    "real": Command(real, "Withdraws an excuse", "[job]", needs_write_to="withdraw an excuse"),
    "flaky": Command(flaky, "Says that a failure is a flake", "[job]", needs_write_to="call a failure flaky"),
    "wrong": Command(wrong, "Disputes a verdict. It is recorded, and changes nothing", "[job] [why]"),
    "waive": Command(
        waive,
        "Lets the `whyred` check pass with the failures shown",
        "REASON",
        needs_write_to="waive failures",
    ),
    "help": Command(_help, "Shows this table"),
}
TAKES_ARGUMENT = {verb: bool(command.argument) for verb, command in COMMANDS.items()}
