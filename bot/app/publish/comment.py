"""Finding and writing our comments. Anyone can copy the marker, so the author counts too."""

import hashlib
import time
from contextlib import suppress
from typing import NamedTuple

import structlog

from bot.app.context import RepoContext
from bot.app.publish.writer import Writer
from bot.github.errors import NotFound
from bot.github.models import Comment, Pull
from bot.render.comment import MARKER
from bot.store import pulls
from bot.store.pulls import LastWrite

log = structlog.get_logger()


class Posted(NamedTuple):
    id: int
    digest: str  # of its text


async def own_comments(context: RepoContext, number: int, marker: str) -> list[Comment]:
    comments = await context.api.comments(number)
    return [c for c in comments if context.is_us(c.user) and (c.body or "").startswith(marker)]


async def find_summary(context: RepoContext, pull: Pull) -> Posted | None:
    """It is looked up unless the pull request shows that nothing has happened since our last write."""
    # Only the server's refreshes of a pull request take turns, and share one record.
    if context.work and (watched := await context.query(pulls.get, pull.number)):
        if pull.comments == 0 and not watched.written_at:
            return None
        last, changed = watched.last_write, pull.updated_at
        if last and changed and pull.comments == last.comments and changed.timestamp() <= last.at:
            return Posted(last.id, last.digest)
    # A crash or a late write may have left one, or two.
    found = await own_comments(context, pull.number, MARKER)
    if not found:
        return None
    for duplicate in found[1:]:
        with suppress(NotFound):
            await Writer(context).delete_comment(duplicate.id)
    await context.query(pulls.change, pull.number, red=True, last_write=None)
    return Posted(found[0].id, digest_of(found[0].body))


def digest_of(body: str | None) -> str:
    return hashlib.sha256((body or "").replace("\r\n", "\n").strip().encode(errors="replace")).hexdigest()


async def write_summary(context: RepoContext, pull: Pull, comment: Posted | None, body: str) -> None:
    if comment and comment.digest == digest_of(body):
        return
    writer, number = Writer(context), pull.number
    if comment:  # an edit may land though its answer never comes
        await context.query(pulls.change, number, last_write=None)
    try:
        written = await (
            writer.edit_comment(comment.id, body) if comment else writer.post_comment(number, body)
        )
    except NotFound:  # deleted a moment ago
        written = await writer.post_comment(number, body)
    if not written:
        return
    count = (pull.comments or 0) + (comment is None)
    last = (
        LastWrite(written.id, digest_of(body), written.updated_at.timestamp(), count)
        if written.updated_at
        else None
    )
    await context.query(pulls.note_write, number, time.time(), last)
    log.info("comment_written", pull=number)
    if context.work and context.work.asked_at:
        context.services.metrics.time_to_comment.observe(time.time() - context.work.asked_at)
