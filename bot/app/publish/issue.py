"""Writes a tracking issue. It is recorded before it is asked for, and found again by its marker."""

import hashlib
import time
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime

import structlog

from bot.app.context import RepoContext
from bot.app.publish.writer import Writer
from bot.github.errors import NotFound, Refused
from bot.insights.tracking import Tracked
from bot.render.tracking import IssueText, issue_marker
from bot.store import tracking

CLOCK_SLACK = 3600

log = structlog.get_logger()


async def write_issue(
    context: RepoContext, issue: Tracked, text: IssueText, is_open: bool, labels: Sequence[str]
) -> None:
    fields: dict[str, object] = {"title": text.title, "body": f"{issue_marker(issue.key)}\n{text.body}"}
    digest = hashlib.sha256(ascii((fields, is_open)).encode()).hexdigest()
    try:
        if issue.number is None:
            number = await _create(context, issue, fields | {"labels": list(labels)})
            written = replace(issue, number=number) if number else None
        elif digest != issue.digest:
            written = await _update(context, issue, issue.number, fields, is_open)
        else:
            return
    except Refused as refusal:
        log.warning("tracking_issue_refused", repository=context.repo.full_name, reason=str(refusal))
        context.services.metrics.tasks.labels("track_issues", "refused").inc()
        if issue.number is None:
            await context.query(tracking.forget, issue.key)
        elif isinstance(refusal, NotFound):  # deleted, which is no request for another
            await context.query(tracking.save, replace(issue, is_open=False, digest=digest, at=time.time()))
        return
    if written:
        await context.query(tracking.save, replace(written, digest=digest))


async def _create(context: RepoContext, issue: Tracked, fields: dict[str, object]) -> int | None:
    was_asked_for = any(stored.key == issue.key for stored in await context.query(tracking.every))
    if was_asked_for:
        since = datetime.fromtimestamp(issue.opened_at - CLOCK_SLACK, UTC)
        async for found in context.api.issues_changed_since(since):
            if context.is_us(found.user) and (found.body or "").startswith(issue_marker(issue.key)):
                return found.number
    await context.query(tracking.save, issue)
    if (number := await Writer(context).create_issue(fields)) is None:  # a dry run
        await context.query(tracking.forget, issue.key)
    return number


async def _update(
    context: RepoContext, issue: Tracked, number: int, fields: dict[str, object], is_open: bool
) -> Tracked | None:
    live = await context.api.issue(number)
    if live.state != "open" and (issue.is_open or live.state_reason in ("not_planned", "duplicate")):
        # A person closed it. Only a later failure reopens it, and nothing does if they set it aside.
        return replace(
            issue, is_open=False, at=max(time.time(), live.closed_at.timestamp() if live.closed_at else 0)
        )
    state = {"state": "open"} if is_open else {"state": "closed", "state_reason": "completed"}
    is_written = await Writer(context).edit_issue(number, fields | state)
    return replace(issue, is_open=is_open) if is_written else None
