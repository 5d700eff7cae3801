"""The text of a tracking issue. It holds no time that moves, so it is edited only when there is news."""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from bot.diagnosis.model import Failure, Line, MovedVersion
from bot.insights.incidents import Incident
from bot.insights.tracking import Breakage, Flake
from bot.render import addresses
from bot.render.incidents import KIND_NAMES
from bot.render.markup import clean, code, excerpt, link, paragraphs, reproduce
from bot.render.phrases import commit, count
from bot.render.reasons import moved_versions
from bot.render.suspects import what_it_does, with_diff
from bot.render.titles import all_shards, short_test
from bot.verdict.model import Suspect
from bot.verdict.witnesses import FLAKY_DAYS

SHOWN_IN_FULL = 5
LISTED = 100
RUNS_CITED = 5
SUSPECTS_NAMED = 3

_FOOTER = (
    "<sub>whyred edits this issue, and closes it when it is over. The issue alone excuses no failure.</sub>"
)


class IssueText(NamedTuple):
    title: str
    body: str


class Between(NamedTuple):
    """What changed from a job's last good run to its first bad one."""

    commits: int = 0
    looked_at: int = 0
    pulls: tuple[int, ...] = ()
    suspects: tuple[tuple[int, Suspect], ...] = ()  # by pull request, best first
    moved: tuple[MovedVersion, ...] = ()


class Site(NamedTuple):
    owner: str
    branch: str  # the default one
    pages_url: str | None = None


def issue_marker(key: str) -> str:
    return f"<!-- whyred:issue {key} -->"


def breakage_text(breakages: Sequence[Breakage], site: Site, between: Between, is_open: bool) -> IssueText:
    first = min(breakages, key=lambda breakage: breakage.failed[0].at)
    what = f"{_name(all_shards(first.job))} fails" if len(breakages) == 1 else f"{len(breakages)} jobs fail"
    return IssueText(
        f"{what} on {_name(site.branch)}",
        paragraphs(
            None if is_open else "✅ It passes again.",
            _range(first, between),
            _suspects(between.suspects),
            moved_versions(between.moved, "since it last passed"),
            *(
                paragraphs(_broken(breakage), _shown(breakage.failure))
                for breakage in breakages[:SHOWN_IN_FULL]
            ),
            "\n".join(f"- {_broken(breakage, 1)}" for breakage in breakages[SHOWN_IN_FULL:LISTED]),
            _incidents([breakage.incident for breakage in breakages], site),
            _FOOTER,
        ),
    )


def flake_text(flakes: Sequence[Flake], site: Site, is_open: bool) -> IssueText:
    failure = flakes[0].failure
    what = _name(short_test(failure.test) if failure.test else all_shards(flakes[0].job))
    return IssueText(
        f"{what} is flaky" if len(flakes) == 1 else f"{len(flakes)} flaky failures",
        paragraphs(
            None if is_open else f"✅ Not seen for {FLAKY_DAYS} days, in which its job has passed often.",
            *(
                paragraphs(_flaky(flake, site.branch), _shown(flake.failure))
                for flake in flakes[:SHOWN_IN_FULL]
            ),
            "\n".join(f"- {_flaky(flake, site.branch, 1)}" for flake in flakes[SHOWN_IN_FULL:LISTED]),
            _incidents([flake.incident for flake in flakes], site),
            _FOOTER,
        ),
    )


def _incidents(incidents: Sequence[Incident], site: Site) -> str:
    """They were read for this repository alone. Owners are code, so that an edit calls nobody."""
    lines = []
    for one in list({one.id: one for one in incidents}.values())[:SHOWN_IN_FULL]:
        page = site.pages_url and site.pages_url + addresses.incident(site.owner, one.id)
        cost = f"{count(one.jobs, 'job')} and {count(round(one.minutes), 'minute')}"
        cost += f", and it hit {count(one.pulls, 'pull request')}" * bool(one.pulls)
        owners = f" Owners: {', '.join(code(owner) for owner in one.owners)}." if one.owners else ""
        named = f"{link(KIND_NAMES[one.kind], page)}: {code(one.title.replace('`', ''), 160)}"
        lines.append(f"{named}. Its cost here is {cost}.{owners}")
    return paragraphs(*lines)


def _range(breakage: Breakage, between: Between) -> str:
    bad, good = breakage.failed[0], breakage.last_good
    since = f"It has failed since {datetime.fromtimestamp(bad.at, UTC):%Y-%m-%d %H:%M} UTC."
    if good and good.sha == bad.sha:
        return (
            f"{since} The same commit, {commit(good.sha, good.url)}, passed before, so no commit caused it."
        )
    if not (good and breakage.points_at_commits):
        why = "It may be flaky" if good else "No run of it is known to have passed"
        return f"{since} {why}, so no commit is named."
    first, last = commit(bad.sha, bad.url), commit(good.sha, good.url)
    said = f"{since} The first bad commit is {first}, and the last good one {last}."
    if not between.pulls:
        return said
    among = f", among the first {between.looked_at} of {between.commits} commits" * (
        between.commits > between.looked_at
    )
    pulls = dict.fromkeys([*(number for number, _ in between.suspects), *between.pulls])
    return f"{said} Merged between them{among}: {', '.join(f'#{number}' for number in pulls)}."


def _suspects(suspects: Sequence[tuple[int, Suspect]]) -> str | None:
    said = [f"#{number} {what_it_does(suspect)}." for number, suspect in suspects]
    if not said:
        return None
    return paragraphs(with_diff(f"The likeliest cause: {said[0]}", suspects[0][1]), *said[1:SUSPECTS_NAMED])


def _broken(breakage: Breakage, cited: int = RUNS_CITED) -> str:
    # A link names a run, as a commit's name would point at it.
    runs = ", ".join(_run(result.at, result.url) for result in breakage.failed[: -cited - 1 : -1])
    passing = f" It has passed {count(breakage.passes_since, 'time')} since." * bool(breakage.passes_since)
    passing += " It has since failed in another way." * breakage.is_replaced
    failed = f"failed {count(len(breakage.failed), 'time')} in a row"
    job = code(all_shards(breakage.job), 80)
    return f"**{job}** of {code(breakage.workflow, 60)} {failed} ({runs}).{passing}"


def _flaky(flake: Flake, branch: str, cited: int = RUNS_CITED) -> str:
    runs = ", ".join(_run(seen.at, seen.url) for seen in flake.sightings[:cited])
    seen = (
        f"failed and then passed {count(len(flake.sightings), 'time')} in {FLAKY_DAYS} days"
        + f" ({runs})" * bool(runs)
    )
    rate = f"{flake.failed_runs} of {count(flake.runs, 'run')} ({flake.failed_runs / (flake.runs or 1):.0%})"
    on_branch = f" On {code(branch, 60)} it hit {rate}." if flake.runs else ""
    what = code(flake.failure.test or flake.failure.text, 100)
    return f"**{what}** in {code(all_shards(flake.job), 80)} {seen}.{on_branch}"


def _shown(failure: Failure | None) -> str | None:
    if failure is None:
        return None
    return paragraphs(
        excerpt(failure.context or [Line(0, failure.text)]), reproduce(failure.reproduce, failure.test, 400)
    )


def _run(at: float, url: str) -> str:
    return link(f"{datetime.fromtimestamp(at, UTC):%b %d %H:%M}", url)


def _name(text: str) -> str:
    return f"`{clean(text, 100).replace('`', chr(39))}`"
