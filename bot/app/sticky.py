"""Finding and writing our comments. Anyone can copy the marker, so the author counts too."""

import time
from contextlib import suppress

import structlog

from bot.app.services import Scope
from bot.github.errors import NotFound
from bot.github.models import Comment
from bot.render.comment import MARKER
from bot.store import pulls

log = structlog.get_logger()


async def own_comments(scope: Scope, number: int, marker: str) -> list[Comment]:
    def is_ours(comment: Comment) -> bool:
        user = comment.user
        by_us = user is not None and user.login.lower() == scope.login.lower()
        return by_us and (comment.body or "").startswith(marker)

    return [comment for comment in await scope.api.comments(number) if is_ours(comment)]


async def find_summary(scope: Scope, number: int) -> Comment | None:
    """Always looked up, never remembered: a crash or a late write may have left one, or two."""
    found = await own_comments(scope, number, MARKER)
    if not found:
        return None
    for duplicate in [] if scope.settings.whyred_dry_run else found[1:]:
        with suppress(NotFound):
            await scope.api.delete_comment(duplicate.id)
    await scope.query(pulls.change, number, red=True)
    return found[0]


async def write_summary(scope: Scope, number: int, comment: Comment | None, body: str) -> None:
    if comment and (comment.body or "").replace("\r\n", "\n").strip() == body:
        return
    if scope.settings.whyred_dry_run:
        log.info("dry_run_comment", pull=number, body=body)
        return
    if comment:
        try:
            await scope.api.edit_comment(comment.id, body)
        except NotFound:  # deleted a moment ago
            comment = None
    comment = comment or await scope.api.post_comment(number, body)
    await scope.query(pulls.note_write, number, time.time())
    log.info("comment_written", pull=number, comment=comment.id)
    if scope.work and scope.work.asked_at:
        scope.services.metrics.time_to_comment.observe(time.time() - scope.work.asked_at)
