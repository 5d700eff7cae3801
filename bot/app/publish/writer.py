"""The one way to write to a repository, and so the one place that a dry run or `silent` stops."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import structlog

from bot.app.context import RepoContext
from bot.app.repo_config import read_config
from bot.github.models import Comment
from bot.store import repositories

log = structlog.get_logger()


async def writes_nothing(context: RepoContext) -> bool:
    if context.settings.whyred_dry_run:
        return True
    await read_config(context)
    return await context.query(repositories.is_silent)


@dataclass(frozen=True, slots=True)
class Writer:
    context: RepoContext

    async def post_comment(self, number: int, body: str) -> Comment | None:
        posted = await self._send("comment", "POST", f"issues/{number}/comments", {"body": body})
        return Comment.model_validate(posted) if posted else None

    async def edit_comment(self, comment_id: int, body: str) -> Comment | None:
        edited = await self._send("comment", "PATCH", f"issues/comments/{comment_id}", {"body": body})
        return Comment.model_validate(edited) if edited else None

    async def delete_comment(self, comment_id: int) -> None:
        await self._send("deletion", "DELETE", f"issues/comments/{comment_id}", {})

    async def react(self, comment_id: int, reaction: str) -> None:
        await self._send("reaction", "POST", f"issues/comments/{comment_id}/reactions", {"content": reaction})

    async def rerun_job(self, job_id: int) -> None:
        await self._send("rerun", "POST", f"actions/jobs/{job_id}/rerun", {})

    async def rerun_failed_jobs(self, run_id: int) -> None:
        await self._send("rerun", "POST", f"actions/runs/{run_id}/rerun-failed-jobs", {})

    async def create_check_run(self, fields: Mapping[str, Any]) -> None:
        await self._send("check", "POST", "check-runs", fields)

    async def update_check_run(self, check_run_id: int, fields: Mapping[str, Any]) -> None:
        await self._send("check", "PATCH", f"check-runs/{check_run_id}", fields)

    async def create_issue(self, fields: Mapping[str, Any]) -> int | None:
        created = await self._send("issue", "POST", "issues", fields)
        return int(created["number"]) if created else None

    async def edit_issue(self, number: int, fields: Mapping[str, Any]) -> bool:
        return await self._send("issue", "PATCH", f"issues/{number}", fields) is not None

    async def _send(self, what: str, method: str, path: str, fields: Mapping[str, Any]) -> Any:
        """GitHub's answer, or None if nothing is written."""
        if self.context.settings.whyred_dry_run:
            log.info(f"dry_run_{what}", path=path, **fields)
        if await writes_nothing(self.context):
            return None
        client, url = self.context.api.client, f"{self.context.api.root}/{path}"
        if method == "DELETE":
            return await client.delete(url)
        return await (client.post if method == "POST" else client.patch)(url, data=fields)
