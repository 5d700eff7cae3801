"""Which issue a failure is tied to, and whether that still excuses it."""

import re
from dataclasses import dataclass, field

from bot.app.gather.attempts import Attempt
from bot.app.gather.head import Head
from bot.github.errors import Refused, Unavailable
from bot.github.models import Issue
from bot.verdict.facts import KnownIssue


@dataclass(frozen=True)
class KnownIssues:
    """Lives for one assessment. Only an issue's state counts: anyone may have written its text or labels."""

    head: Head
    _issues: dict[int, Issue | None] = field(default_factory=dict)

    async def state_of(self, number: int, attempt: Attempt) -> KnownIssue:
        if number not in self._issues:
            try:
                self._issues[number] = await self.head.context.api.issue(number)
            except (Refused, Unavailable):
                self._issues[number] = None
        issue = self._issues[number]
        if issue is None or issue.pull_request is not None:
            return KnownIssue(number, state="unreadable")
        if self._claims_to_fix(number):
            return KnownIssue(number, issue.html_url, "fixed_here")
        if issue.state == "open":
            return KnownIssue(number, issue.html_url)
        is_on_base = await self._was_fixed_since(issue, attempt)
        return KnownIssue(number, issue.html_url, "fixed_on_base" if is_on_base else "closed")

    def _claims_to_fix(self, number: int) -> bool:
        pull, name = self.head.pull, re.escape(self.head.context.repo.full_name)
        issue = rf"(?:#|GH-|{name}#|\S{{0,200}}/{name}/issues/){number}\b"
        claim = rf"(?i)\b(?:fix(?:e[sd]|ing)?|clos(?:e[sd]?|ing)|resolv(?:e[sd]?|ing))\b:?\s{{0,9}}\[?{issue}"
        return pull is not None and re.search(claim, f"{pull.title}\n{pull.body or ''}") is not None

    async def _was_fixed_since(self, issue: Issue, attempt: Attempt) -> bool:
        """Whether it was completed, and the base branch has moved on, since the base that the job tested."""
        if issue.closed_at is None or issue.state_reason not in (None, "completed"):
            return False
        try:
            tested = await self.head.base.base_time(attempt)
            tips = await self.head.context.api.commits(self.head.base.branch, None, limit=1)
        except (Refused, Unavailable):
            return False
        dates = [tip.commit.committer.date for tip in tips if tip.commit.committer]
        return issue.closed_at > tested and any(date and date > tested for date in dates)
