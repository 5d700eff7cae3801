"""What a command's handler is given."""

from dataclasses import dataclass

from bot.app.context import RepoContext
from bot.github.models import Pull


@dataclass(frozen=True, slots=True)
class Request:
    context: RepoContext
    pull: Pull
    comment_id: int
    login: str
    argument: str
    said_at: float | None = None  # by GitHub's clock

    @property
    def url(self) -> str:
        """Of the comment that holds the command."""
        return f"{self.pull.base.repo.html_url}/pull/{self.pull.number}#issuecomment-{self.comment_id}"
