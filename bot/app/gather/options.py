"""What a pull request's author can do about a failure: their permission, and the state of each run."""

from bot.app.gather.head import Head
from bot.github.errors import Refused, Unavailable
from bot.render import addresses
from bot.rules.globs import matches_any
from bot.verdict.summary import Options, RunState


async def options_of(head: Head) -> Options:
    config, listed = head.rules.config, head.listed
    matters = listed.jobless or any(job.latest.is_red for job in listed.jobs)
    page = addresses.pull(head.context.repo.full_name, head.pull.number) if head.pull else None
    return Options(
        can_write=not matters or await author_can_write(head),
        app=head.context.slug,
        repo=head.context.api.full_name,
        base=head.base.branch,
        rerun=config.rerun,
        check=config.check,
        knows_flakes=head.context.knows_flakes,
        page_url=page and on_the_pages(head, page),
    )


def on_the_pages(head: Head, path: str) -> str | None:
    """Only the App's database is what the pages show."""
    pages = head.context.settings.pages_url
    return pages + path if pages and head.context.slug else None


async def author_can_write(head: Head) -> bool:
    """Whoever pushed a branch here can. A token that may not ask is most often the fork's author's own."""
    pull, context = head.pull, head.context
    if pull is None or not pull.from_fork:
        return True
    try:
        return await context.api.can_write(pull.author)
    except (Refused, Unavailable):
        return False


def run_states(head: Head) -> tuple[RunState, ...]:
    states = []
    for run in head.listed.runs:
        jobs = [job.latest for job in head.listed.jobs if job.latest.run is run]
        red = [job for job in jobs if job.is_red]
        states.append(
            RunState(
                run.id,
                run.run_attempt,
                run.ended,
                run.in_merge_queue,
                red=frozenset(job.key for job in red),
                has_never_flaky=any(matches_any(job.name, head.rules.config.never_flaky) for job in red),
                jobs=len(jobs),
                jobs_ended=sum(job.ended for job in jobs),
            )
        )
    return tuple(states)
