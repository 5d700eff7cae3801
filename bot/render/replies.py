"""Answers to commands."""

from collections.abc import Mapping, Sequence

from bot.diagnosis.model import Failure
from bot.render import phrases
from bot.render.markup import code, paragraphs, prose
from bot.render.phrases import count, some_of
from bot.verdict.summary import NotRerun, Rerun, Summary

CHOICES = 30
MAX_BYTES = 60_000  # of any comment; GitHub names 65,536 characters

RERUN_NOT_PERMITTED = "The App cannot re-run jobs: it lacks the Actions write permission."
RERUN_CLOSED = "This pull request is closed, so nothing was re-run."
RERUN_TESTS_OLD_MERGE = (
    "The base branch has been fixed, but a re-run tests the old merge commit: rebase instead."
)
RERUN_EXCUSED_NOT_ALLOWED = (
    "Only people with write permission can re-run jobs, and the author if `rerun.by_authors` is set. "
    "Ask a maintainer."
)
KNOWN_USAGE = "Name the issue, as in `known #123`, and after it the job if several have failed."
KNOWN_NEEDS_A_CAUSE = (
    "No failure of that job can be tied to an issue: it has no cause, or the configuration decides it."
)
KNOWN_NOT_FOR_CODE_ERRORS = "A compile or lint error cannot be a known issue."
NO_EXCUSE_TO_WITHDRAW = "No such job has an excuse to withdraw."
WAIVE_USAGE = "Give a reason, as in `waive the mirror is down`. It is recorded with your name."
WAIVE_NEEDS_THE_CHECK = (
    "Nothing was waived: the `whyred` check is off in this repository, and a waiver changes no other check."
)
NOTHING_FAILED = "No job has failed on this pull request's newest commit."


def reply_marker(key: str) -> str:
    return f"<!-- whyred:reply {key} -->"


def help_text(commands: Mapping[str, str], slug: str) -> str:
    rows = [f"| {code(f'@{slug} {usage}')} | {effect} |" for usage, effect in commands.items()]
    table = "\n".join(["| Command | Does |", "|---|---|", *rows])
    return paragraphs(
        table, "Start a line with the command. `@bot` works too. Rules go in `.github/whyred.yml`."
    )


def choices(wanted: str, names: Sequence[str], *, several_fit: bool) -> str:
    if not names:
        return "No jobs have run on this pull request's newest commit."
    listed = [f"- {code(name)}" for name in names[:CHOICES]]
    if len(names) > CHOICES:
        listed.append(f"- and {len(names) - CHOICES:,} more")
    lead = (
        f"Several jobs fit {code(wanted)}:"
        if several_fit
        else f"No job fits {code(wanted)}. The choices are:"
    )
    return paragraphs(lead, "\n".join(listed))


def offer(names: Sequence[str], slug: str) -> str | None:
    listed = some_of([code(name, 80) for name in names], 10)
    return f"{code(f'@{slug} explain JOB')} also reads a job that passed: {listed}." if names else None


def explanations(sections: Sequence[tuple[str, str]], others: Sequence[str], slug: str) -> str:
    """`sections` are (job name, Markdown). Those that do not fit are named with `others`."""
    shown: list[str] = []
    left = list(others)
    room = MAX_BYTES - 5000
    for name, section in sections:
        if shown and len(section.encode()) > room:
            left.append(name)
        else:
            shown.append(section)
            room -= len(section.encode())
    if left:
        named = some_of([code(name, 80) for name in left], 10)
        shown.append(f"{count(len(left), 'more job')}: {named}. Ask with {code(f'@{slug} explain JOB')}.")
    return paragraphs(*shown)


def still_running(name: str) -> str:
    return f"{code(name)} has not ended, and GitHub serves a log only after that."


def skipped(name: str) -> str:
    return f"{code(name)} was skipped, so it has no log."


def instead_of_rerun(slug: str, *, by_authors: bool) -> str:
    if not by_authors:
        return "Ask a maintainer."
    return f"The author may comment {code(f'@{slug} rerun excused')} for the jobs that a re-run could cure."


def rerun_too_early(workflow: str | None) -> str:
    return f"{code(workflow or 'The workflow')} is still running, and GitHub re-runs jobs only after that."


def rerun_elsewhere(name: str) -> str:
    return f"{code(name)} belongs to another CI system; re-run it there."


def rerun_refused(reason: str) -> str:
    return f"GitHub refused the re-run: {prose(reason, 200)}"


def rerun_made(rerun: Rerun) -> str:
    jobs = phrases.jobs(rerun.jobs)
    if rerun.state == "no_permission":
        return "No automatic re-run: the App lacks the Actions write permission."
    if rerun.state == "over_budget":
        return f"No {'' if rerun.command else 'automatic '}re-run: this repository's hourly budget is spent."
    if rerun.state == "refused":
        return f"GitHub refused to re-run {jobs}."
    return (
        f"Re-ran {jobs} {'on request' if rerun.command else 'automatically'} (attempt {rerun.attempt + 1})."
    )


def not_rerun(left: NotRerun) -> str:
    why = {
        "running": "GitHub re-runs jobs only once their run has ended",
        "one_at_a_time": "GitHub takes one job at each attempt, and each counts towards `rerun.max_attempts`",
        "max_attempts": "the run has reached `rerun.max_attempts`",
        "stopped": "the run was cancelled",
        "in_queue": "a run in the merge queue is never re-run",
    }[left.why]
    return f"Not re-run: {phrases.jobs(left.jobs)}, because {why}."


def reran_excused(asked: Sequence[Rerun], left: Sequence[NotRerun], summary: Summary) -> str:
    said = [*map(rerun_made, asked), *map(not_rerun, left)] or [
        "No failed job here is one that a re-run could cure."
    ]
    is_stale = any(j.case.base and j.case.base.fixed_in for j in summary.shown)
    return " ".join([*said[:10], RERUN_TESTS_OLD_MERGE] if is_stale else said[:10])


def no_open_issue(number: int) -> str:
    return f"{code(f'#{number}')} is not an open issue of this repository."


def which_failure(wanted: str, names: Sequence[str]) -> str:
    if not names:
        return f"No failed job fits {code(wanted)}." if wanted else NOTHING_FAILED
    return f"These jobs failed in different ways, so name one: {phrases.jobs(names, CHOICES)}."


def marked_known(failure: Failure, number: int) -> str:
    where = (
        "in every pull request, until that closes"
        if failure.fingerprint
        else "on this commit only, as it is too generic to recognise elsewhere"
    )
    return f"{code(failure.test or failure.text)} is now known issue {code(f'#{number}')}, {where}."


def marked_real(names: Sequence[str]) -> str:
    return f"The excuse of {phrases.jobs(names)} is withdrawn on this pull request."


def waived(names: Sequence[str], not_run: Sequence[str], sha: str, login: str, reason: str) -> str:
    parts = [f"the failures of {phrases.jobs(names, 10)}"] if names else []
    parts += [f"what did not run ({phrases.jobs(not_run, 10)})"] if not_run else []
    failures = f"{' and '.join(parts)} on {phrases.commit(sha)}"
    return f"{code(login)} waived {failures}: {code(reason, 300)}."
