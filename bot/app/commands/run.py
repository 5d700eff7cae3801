"""Runs one command: throttles it, acknowledges it, and replies once."""

import time
from contextlib import suppress

from bot.app.commands.request import Request
from bot.app.commands.table import COMMANDS, Command
from bot.app.context import RepoContext
from bot.app.gather.head import fetch_pull
from bot.app.publish.comment import own_comments
from bot.app.publish.writer import Writer
from bot.github.errors import Refused
from bot.render import replies
from bot.store import commands


async def run_command(
    context: RepoContext,
    number: int,
    comment_id: int,
    index: int,
    login: str,
    to: str,
    verb: str,
    argument: str,
    said_at: float | None = None,
) -> None:
    # Other bots answer to `@bot` too, so only our own name makes an unknown verb ours.
    if to not in ((context.slug or "").lower(), "bot" if verb in COMMANDS else None):
        return
    verb = verb if verb in COMMANDS else "help"
    key, command, writer = f"{comment_id}-{index}", COMMANDS[verb], Writer(context)
    # Others must not be able to use up a maintainer's turns, or keep a dispute from being counted.
    throttle = f"{verb} {login}" if command.needs_write_to or verb == "wrong" else verb
    state = await context.query(commands.begin, number, key, throttle, time.time())
    if state == "done":
        return
    request = Request(context, await fetch_pull(context, number), comment_id, login, argument, said_at)
    with suppress(Refused):  # the answer matters more than the acknowledgement
        await writer.react(comment_id, "confused" if state == "throttled" else "eyes")
    if state == "throttled":
        return
    marker = replies.reply_marker(key)
    answered = state == "resumed" and await own_comments(context, number, marker)
    if not answered and (reply := await _answer(command, request)):
        await writer.post_comment(number, f"{marker}\n{reply}")
    await context.query(commands.finish, key)


async def _answer(command: Command, request: Request) -> str | None:
    if command.needs_write_to and not await request.context.api.can_write(request.login):
        instead = f" {await command.instead(request)}" if command.instead else ""
        return f"Only people with write permission can {command.needs_write_to}.{instead}"
    return await command.handle(request)
