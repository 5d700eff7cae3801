"""A replay as a short summary, as JSON, and as a page with each comment beside what happened next."""

import json
import re
from collections import defaultdict
from datetime import UTC, datetime
from typing import NamedTuple

from markdown_it import MarkdownIt
from rich.console import Group, RenderableType
from rich.text import Text

from bot.insights.outcomes import JudgedJob
from bot.insights.replay import HeadKey, Replay
from bot.insights.scorecard import grade_of, scorecard_of
from bot.render.incidents import incident_json, incidents_section
from bot.render.markup import clean
from bot.render.phrases import count, label
from bot.render.report_terminal import section_for_terminal
from bot.render.scorecard import by_verdict, job_json, scorecard_json, scorecard_sections, what_happened
from bot.render.tables import Row, Section, percent, row
from bot.render.templates import render_page
from bot.verdict.facts import Gap
from bot.verdict.model import Verdict

CAUSES_SHOWN = 5
ROWS_ON_THE_PAGE = 50
NOTHING_FAILED = "No job of GitHub Actions failed on a pull request in this period."

# A comment is built to keep the text of logs inert under these very rules, which are GitHub's.
_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_FOR_PROGRAMS = re.compile(r"<!-- whyred:verdicts \S+ -->\s*\Z")
_WHY_UNREAD: dict[Gap, str] = {
    "expired": "expired",
    "forbidden": "not open to this token",
    "unreachable": "the download failed",
    "crashed": "whyred failed on it",
}


class _Commit(NamedTuple):
    title: str
    comment: str  # HTML
    jobs: list[Row]  # its figures are the verdict and its grade
    is_wrong: bool


def replay_as_json(replay: Replay) -> str:
    return json.dumps(
        {
            "repo": replay.name,
            "days": replay.days,
            "complete": replay.goes_on_at is None and not replay.unread_repositories,
            "jobs": list(map(job_json, replay.jobs)),
            **scorecard_json(scorecard_of(replay.jobs)),
            "incidents": list(map(incident_json, replay.incidents)),
            "not_the_authors": len(replay.not_the_authors),
            "minutes_lost": replay.minutes_lost,
            "costliest_causes": [cause._asdict() for cause in replay.costliest_causes],
            "notes": notes(replay),
        }
    )


def replay_for_terminal(replay: Replay) -> RenderableType:
    title = Text.assemble((clean(replay.name, 150), "bold"), f"  {_period(replay)}")
    said = [Text(note, "yellow") for note in notes(replay)]
    if not (replay.jobs or replay.incidents):
        return Group(title, *said, *[Text(NOTHING_FAILED)] * (replay.goes_on_at is None))
    figures = Text(" · ").join(Text.assemble((n, "bold"), f" {what}") for n, what in _headlines(replay))
    return Group(
        title,
        figures,
        *said,
        *section_for_terminal(incidents_section(replay.incidents), CAUSES_SHOWN),
        *section_for_terminal(by_verdict(scorecard_of(replay.jobs)), len(Verdict)),
        *section_for_terminal(_causes(replay, CAUSES_SHOWN), CAUSES_SHOWN),
    )


def replay_as_html(replay: Replay) -> str:
    by_commit = defaultdict[HeadKey, list[JudgedJob]](list)
    for job in sorted(replay.jobs, key=lambda job: -job.at):
        by_commit[job.repository, job.pull, job.sha].append(job)
    commits = [_commit(key, jobs, replay.comments.get(key, "")) for key, jobs in by_commit.items()]
    return render_page(
        "replay.html",
        name=replay.name,
        period=_period(replay),
        notes=notes(replay) + [NOTHING_FAILED] * (not replay.jobs and replay.goes_on_at is None),
        headlines=_headlines(replay),
        sections=[
            incidents_section(replay.incidents),
            *scorecard_sections(scorecard_of(replay.jobs)),
            _causes(replay, ROWS_ON_THE_PAGE),
        ],
        incidents=replay.incidents,
        top=ROWS_ON_THE_PAGE,
        commits=sorted(commits, key=lambda commit: not commit.is_wrong),
    )


def notes(replay: Replay) -> list[str]:
    """What it could not read."""
    said = []
    if replay.goes_on_at:
        when = f"{datetime.fromtimestamp(replay.goes_on_at, UTC):%H:%M} UTC"
        said.append(
            f"This is only a part: it stopped to leave a reserve of the token's API quota. "
            f"Run the same command after {when}, and it goes on from its cache."
        )
    for gap, logs in replay.unread_logs.most_common():
        said.append(f"{count(logs, 'log')} could not be read ({_WHY_UNREAD.get(gap, 'GitHub gave none')}).")
    if replay.unread_diffs:
        said.append(f"The diff of {count(len(replay.unread_diffs), 'commit')} could not be read.")
    if replay.runs_without_a_pull:
        said.append(f"Left out: {count(replay.runs_without_a_pull, 'failed run')} with no pull request.")
    said += [f"{name} could not be read: {why}." for name, why in replay.unread_repositories.items()]
    said += [f"The configuration of {name} is broken, so none was used." for name in replay.broken_configs]
    return [clean(note, 400) for note in said]


def _period(replay: Replay) -> str:
    return f"the last {count(replay.days, 'day')}, as whyred would have judged them"


def _headlines(replay: Replay) -> list[tuple[str, str]]:
    failed, lost = len(replay.jobs), len(replay.not_the_authors)
    grades = [grade_of(job) for job in replay.jobs]
    right, graded = grades.count("right"), len(grades) - grades.count("unknown")
    return [
        (f"{failed:,}", f"failed job{'s' * (failed != 1)} on pull requests"),
        (f"{lost:,} ({percent(lost, failed)})", "not their authors'"),
        (f"{replay.minutes_lost:,.0f}", "runner minutes lost"),
        (f"{right:,} of {graded:,}", "graded verdicts right"),
    ]


def _causes(replay: Replay, most: int) -> Section:
    rows = [
        row(c.title.replace("`", ""), c.jobs, c.pulls, round(c.minutes), detail=c.repository, url=c.url)
        for c in replay.costliest_causes[:most]
    ]
    about = "Failures that were not their authors': by the outcome, or by the verdict where none is known."
    columns = ("Cause", "Jobs", "Pull requests", "Minutes")
    return Section("causes", "Costliest causes", about, columns, rows, "None is known.")


def _commit(key: HeadKey, jobs: list[JudgedJob], comment: str) -> _Commit:
    repository, pull, sha = key
    rows = [
        row(
            job.name,
            *(label(job.verdict).words, grade_of(job)),
            detail=f"Then {what_happened(job)}.",
            url=job.url,
            detail_url=job.outcome_url,
        )
        for job in reversed(jobs)
    ]
    title = f"{repository}#{pull} at {sha[:7]}, {datetime.fromtimestamp(jobs[0].at, UTC):%Y-%m-%d %H:%M} UTC"
    comment = _FOR_PROGRAMS.sub("", comment)
    shown = _MARKDOWN.render(comment.encode(errors="replace").decode())
    return _Commit(title, shown, rows, any(grade_of(job) == "wrong" for job in jobs))
