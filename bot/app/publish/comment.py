"""Finding and writing our comments. Anyone can copy the marker, so the author counts too."""

import time
from contextlib import suppress

import structlog

from bot.app.context import RepoContext
from bot.app.publish.writer import Writer
from bot.github.errors import NotFound
from bot.github.models import Comment
from bot.render.comment import MARKER
from bot.store import pulls

log = structlog.get_logger()


async def own_comments(context: RepoContext, number: int, marker: str) -> list[Comment]:
    comments = await context.api.comments(number)
    return [c for c in comments if context.is_us(c.user) and (c.body or "").startswith(marker)]


async def find_summary(context: RepoContext, number: int) -> Comment | None:
    """Always looked up, never remembered: a crash or a late write may have left one, or two."""
    found = await own_comments(context, number, MARKER)
    if not found:
        return None
    for duplicate in found[1:]:
        with suppress(NotFound):
            await Writer(context).delete_comment(duplicate.id)
    await context.query(pulls.change, number, red=True)
    return found[0]


async def write_summary(context: RepoContext, number: int, comment: Comment | None, body: str) -> None:
    if comment and (comment.body or "").replace("\r\n", "\n").strip() == body:
        return
    writer = Writer(context)
    try:
        written = await (
            writer.edit_comment(comment.id, body) if comment else writer.post_comment(number, body)
        )
    except NotFound:  # deleted a moment ago
        written = await writer.post_comment(number, body)
    if not written:
        return
    await context.query(pulls.note_write, number, time.time())
    log.info("comment_written", pull=number)
    if context.work and context.work.asked_at:
        context.services.metrics.time_to_comment.observe(time.time() - context.work.asked_at)
