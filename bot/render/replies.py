"""Answers to commands."""

from collections.abc import Mapping, Sequence

from bot.render.comment import MAX_BYTES
from bot.render.markup import code, paragraphs, prose
from bot.render.phrases import count, some_of

CHOICES = 30

RERUN_NOT_PERMITTED = "The App cannot re-run jobs: it lacks the Actions write permission."
RERUN_CLOSED = "This pull request is closed, so nothing was re-run."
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


def rerun_too_early(workflow: str | None) -> str:
    return f"{code(workflow or 'The workflow')} is still running, and GitHub re-runs jobs only after that."


def rerun_elsewhere(name: str) -> str:
    return f"{code(name)} belongs to another CI system; re-run it there."


def rerun_refused(reason: str) -> str:
    return f"GitHub refused the re-run: {prose(reason, 200)}"
