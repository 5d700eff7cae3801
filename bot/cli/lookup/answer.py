"""The status of what was asked about, with what its reader should know of its limits."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from bot.app.context import Services
from bot.app.retry import with_retries
from bot.app.standalone.judge import Target, judge_target
from bot.app.standalone.tokens import FINE_GRAINED, token_notes
from bot.cli.lookup.question import NotLocated, Question
from bot.cli.lookup.resolve import resolve
from bot.github.errors import GitHubError, Refused
from bot.render.status import Status, status_of
from bot.verdict.summary import Summary

NO_HISTORY = "There is no history, as the App has not judged these jobs: a flaky test may be blamed on you."
UNTRUSTED_APP = (
    "The comment by {0} was not used. If that App is whyred, put `app: {0}` in .github/whyred.yml."
)
NO_CI = "No CI has run on {}: wait for it with --wait, or check that a workflow runs on this branch."


@dataclass(frozen=True)
class Answer:
    summary: Summary
    status: Status


async def answer(
    services: Services, question: Question, on_read: Callable[[str], None] | None = None
) -> Answer:
    target = await with_retries(services, partial(resolve, services, question))
    target = replace(target, context=replace(target.context, on_read=on_read))
    judged = await with_retries(services, partial(judge_target, target))
    notes = [
        _about_the_checkout(question, target),
        NO_HISTORY * judged.lacks_history,
        UNTRUSTED_APP.format(judged.untrusted_app) if judged.untrusted_app else "",
        *token_notes(question.settings, judged.summary),
        NO_CI.format(target.sha[:7]) * (judged.summary.state == "none"),
    ]
    pull = target.pull.number if target.pull else None
    return Answer(
        judged.summary,
        status_of(judged.summary, target.context.repo.full_name, pull, list(filter(None, notes))),
    )


def what_to_do(error: GitHubError | NotLocated) -> str:
    if isinstance(error, Refused) and error.status == 401:
        return f"{error}. Renew GH_TOKEN, or run `gh auth login`."
    if isinstance(error, Refused) and "by personal access token" in error.message:
        return f"{error}. It needs to read Actions, Contents and Pull requests. {FINE_GRAINED}"
    if isinstance(error, Refused):
        return f"{error}. Check the address, and that the token can read the repository's Actions."
    return str(error)


def _about_the_checkout(question: Question, target: Target) -> str:
    checkout, address = question.checkout, question.address
    is_its_branch = not (address.pull or address.ref) or (
        target.pull and target.pull.head.ref == checkout.branch
    )
    if not is_its_branch or checkout.sha in ("", target.sha):
        return ""
    how = "is behind" if checkout.is_behind(target.sha) else "is not pushed"
    return f"Your local commit {checkout.sha[:7]} {how}: these results are for {target.sha[:7]}."
