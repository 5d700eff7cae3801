"""The report's words and tables, which the terminal and the page share, and its JSON."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace

from bot.insights.failures import FailureClass
from bot.insights.report import Recurring, Report
from bot.insights.scorecard import Scorecard
from bot.render.incidents import incident_json, incidents_section
from bot.render.phrases import count
from bot.render.scorecard import scorecard_json, scorecard_sections
from bot.render.tables import Section, percent, row
from bot.render.titles import all_shards

CLASS_NAMES = {
    FailureClass.FLAKY: "Flaky",
    FailureClass.INFRASTRUCTURE: "Infrastructure",
    FailureClass.BROKEN_ON_BASE: "Broken on base",
    FailureClass.KNOWN_ISSUE: "Known issue",
    FailureClass.NEEDS_FIX: "Needed a fix",
    FailureClass.UNCLEAR: "Unclear",
}

NO_HISTORY = (
    "whyred records a job when it fails on a pull request or on the default branch, "
    "from two weeks before the App is installed. Try a longer period with --days. "
    "If jobs did fail, `whyred doctor` can tell why they did not arrive."
)


def as_json(report: Report) -> str:
    figures = asdict(replace(report, scorecard=Scorecard(), incidents=[]))
    figures["incidents"] = list(map(incident_json, report.incidents))
    return json.dumps(figures | scorecard_json(report.scorecard), default=str)


def period(report: Report) -> str:
    return f"{report.first_day} to {report.last_day} (UTC)"


def headlines(report: Report) -> list[tuple[str, str]]:
    """Each figure with what it counts."""
    failed, flaky = report.total_failed, len(report.flaky_tests)
    return [
        (f"{failed:,}", "failed job" if failed == 1 else "failed jobs"),
        _share_lost(report),
        (f"{report.minutes_lost:,.0f}", "runner minutes lost"),
        (f"{flaky:,}", "flaky test" if flaky == 1 else "flaky tests"),
    ]


def _share_lost(report: Report) -> tuple[str, str]:
    judged = report.judged_jobs
    if not judged:
        return "0", "judged on a pull request"
    among = "" if judged == report.total_failed else f"of the {judged:,} judged "
    return percent(report.judged_jobs_lost, judged), f"{among}not the change's fault"


def sections(report: Report) -> list[Section]:
    return [
        incidents_section(report.incidents),
        _default_branch(report),
        *scorecard_sections(report.scorecard),
        _job_rates(report),
        _flaky_tests(report),
        _known_issues(report),
        _recurring(
            "causes",
            "Recurring causes",
            "Known failures that hit more than one commit, and that no incident above accounts for.",
            [cause for cause in report.recurring_causes if 2 * cause.jobs_in_incidents <= cause.jobs],
        ),
        _minutes(report),
        _runners(report),
        _cures(report),
        _corrections(report),
        _recurring(
            "unknown",
            "Failures that no rule knows",
            "Each hit more than one commit. A rule in .github/whyred.yml would give it a name and advice.",
            report.unknown_failures,
        ),
    ]


def _default_branch(report: Report) -> Section:
    rows = []
    branches = {"": report.default_branch} if report.default_branch else report.default_branches
    for name, health in sorted(branches.items(), key=lambda item: -item[1].hours_red):
        repair = "-" if health.median_hours_to_repair is None else health.median_hours_to_repair
        figures = (health.runs, health.hours_red, percent(health.share_red, 1), health.repairs, repair)
        rows.append(row("Red" if health.is_red else "Green", *figures, detail=name))
    return Section(
        "branch",
        "The default branch",
        "It is red while the newest run of any workflow has failed. The time to repair is the median.",
        ("Now", "Runs", "Hours red", "Time red", "Repairs", "Hours to repair"),
        rows,
        "No run of it has ended.",
    )


def _job_rates(report: Report) -> Section:
    return Section(
        "rates",
        "Failure rates by job",
        "On the default branch, by each run's last attempt. A job counts as passed in a run that passed.",
        ("Job", "Runs", "Failed", "Rate"),
        [
            row(all_shards(r.job), r.runs, r.failed, percent(r.failed, r.runs), detail=r.workflow)
            for r in report.job_failure_rates
        ],
        "No job failed there.",
    )


def _known_issues(report: Report) -> Section:
    return Section(
        "known",
        "Known issues",
        "The failed jobs that each issue excused.",
        ("Issue", "Commits", "Jobs", "Last seen"),
        [
            row(f"{hit.repository}#{hit.issue}", hit.commits, hit.jobs, hit.last_seen, url=hit.url)
            for hit in report.known_issues
        ],
        "None excused a job.",
    )


def _corrections(report: Report) -> Section:
    return Section(
        "corrections",
        "Corrections",
        "Excuses that a maintainer withdrew with `real`, by the rule that gave them, or else by verdict.",
        ("Rule", "Withdrawn"),
        [row(correction.rule, correction.withdrawn) for correction in report.corrections],
        "No excuse was withdrawn.",
    )


def _flaky_tests(report: Report) -> Section:
    rows = [
        row(
            t.test,
            t.commits,
            t.passed_on_rerun,
            t.passed_on_retry,
            t.other_failures,
            t.last_seen,
            detail=t.repository,
            url=t.url,
        )
        for t in report.flaky_tests
    ]
    return Section(
        "flaky",
        "Flakiest tests",
        "Tests that failed, then passed on the same commit: on a re-run of the job, or on a retry inside it.",
        ("Test", "Commits", "On re-run", "On retry", "Other failures", "Last flake"),
        rows,
        "No test failed and then passed on the same commit.",
    )


def _recurring(id: str, title: str, about: str, causes: Sequence[Recurring]) -> Section:
    rows = [
        row(
            _plain(cause.title) or cause.text,
            *(cause.commits, cause.jobs, round(cause.minutes), cause.last_seen),
            detail=_message(cause),
            url=cause.url,
        )
        for cause in causes
    ]
    columns = ("Failure", "Commits", "Jobs", "Minutes", "Last seen")
    return Section(id, title, about, columns, rows, "None came back on a second commit.")


def _minutes(report: Report) -> Section:
    total = sum(report.minutes.values())
    rows = [
        row(label, jobs, round(report.minutes[kind]), percent(report.minutes[kind], total))
        for kind, label in CLASS_NAMES.items()
        if (jobs := report.failed_jobs[kind])
    ]
    return Section(
        "minutes",
        "Runner minutes",
        "How long the failed jobs ran. Flakes, infrastructure, a broken base and known issues count as lost.",
        ("Class", "Jobs", "Minutes", "Share"),
        rows,
        "No job failed.",
    )


def _runners(report: Report) -> Section:
    return Section(
        "runners",
        "Runners that fail more than their share",
        "A runner is a self-hosted machine or a hosted image, compared with the others in the same run. "
        f"This covers only the {count(report.runs_counted, 'run')} that whyred looked at, mostly red ones. "
        "A runner may also stand out because of the jobs that it is given.",
        ("Runner", "Jobs", "Failed", "Expected to fail"),
        [row(r.name, r.jobs, r.failed, f"{r.expected:,.1f}") for r in report.runners],
        "None stands out by more than chance would explain.",
    )


def _cures(report: Report) -> Section:
    rows = [
        row(
            _plain(cure.title) or cure.rule,
            *(cure.reruns, cure.passed, percent(cure.passed, cure.reruns)),
            detail=f"{cure.rule}, blame: {cure.blame}",
        )
        for cure in report.rerun_cures
    ]
    return Section(
        "cures",
        "Did a re-run help?",
        "For each rule, how often the job's next attempt passed.",
        ("Rule", "Re-runs", "Passed", "Cured"),
        rows,
        "No job that failed by a rule was re-run.",
    )


def _plain(title: str | None) -> str:
    return (title or "").replace("`", "")


def _message(cause: Recurring) -> str:
    """What the line adds to the title, which for a test it often repeats."""
    if not cause.title:
        return ""
    return cause.text.partition(f"{cause.title} - ")[2] or cause.text
