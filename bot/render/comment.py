"""The one summary comment of a pull request."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from bot.render import phrases
from bot.render.entries import Detail, Entry, group
from bot.render.markup import code, code_html, fold, link, paragraphs, prose, prose_html
from bot.render.phrases import count, some_of
from bot.triage.model import Verdict
from bot.triage.summary import BrokenConfig, JobLink, Rerun, Summary

MARKER = "<!-- whyred:summary -->"
MAX_BYTES = 60_000  # GitHub names 65,536 characters

# Excerpts go before job names do.
_DETAILS = (
    Detail(excerpts=10),
    Detail(excerpts=5, links=False),
    Detail(excerpts=1, links=False),
    Detail(excerpts=0, links=False),
    Detail(excerpts=0, links=False, name_width=60),
    Detail(excerpts=1, links=False, name_width=60, most=200),
    Detail(excerpts=1, links=False, name_width=60, most=30),
    Detail(excerpts=0, links=False, name_width=40, most=3),
)


def summary_comment(summary: Summary, slug: str | None) -> str:
    """`slug` is the name that commands are addressed to, or None where there are no commands."""
    entries = group(summary.shown)
    if not entries:
        return f"{MARKER}\n" + paragraphs(_one_line(summary), _broken_config(summary.broken_config))
    for detail in _DETAILS:
        body = f"{MARKER}\n" + paragraphs(
            _heading(entries, summary.unread),
            *_sections(entries, detail),
            _asides(summary),
            _in_passing_jobs(summary),
            _broken_config(summary.broken_config),
            _footer(summary, slug),
        )
        if len(body.encode()) <= MAX_BYTES:
            break
    return body


def paused_comment() -> str:
    return f"{MARKER}\n⏸️ Not following CI here, because of `ignore_labels` or `skip_drafts`."


def _heading(entries: Sequence[Entry], unread: int) -> str:
    failures = Counter(entry.first.verdict for entry in entries)
    jobs = Counter(judgement.verdict for entry in entries for judgement in entry.judgements)
    parts = []
    for verdict, wanted in ((Verdict.NEEDS_FIX, "a fix"), (Verdict.NEEDS_LOOK, "a look")):
        if jobs.pop(verdict, 0):
            parts.append(
                f"{count(failures[verdict], 'failure')} need{'s' * (failures[verdict] == 1)} {wanted}"
            )
    if unknown := jobs.pop(Verdict.UNKNOWN, 0):
        parts.append(f"{'could' if parts else 'Could'} not tell why {count(unknown, 'job')} failed")
    icon = phrases.label(entries[0].first.verdict).icon if parts else "🟡"
    if unread and not parts:
        icon, parts = "⏳", [f"Still reading {count(unread, 'failed job')}"]
    if jobs:
        parts += [] if parts else ["Nothing found for you to fix"]
        parts.append(f"{count(jobs.total(), 'job')} failed for other reasons")
    return f"### {icon} {' · '.join(parts)}"


def _sections(entries: Sequence[Entry], detail: Detail) -> list[str]:
    sections: list[str] = []
    by_verdict = {
        verdict: list(same) for verdict, same in groupby(entries, lambda entry: entry.first.verdict)
    }
    room = detail.excerpts
    for verdict, same in by_verdict.items():
        # Each kind of verdict keeps one full entry, however many came before it.
        full = max(room, min(detail.excerpts, 1))
        room -= len(same)
        short = [entry.in_short(detail) for entry in same[full : detail.most]]
        if len(same) > detail.most:
            short.append(f"- and {count(len(same) - detail.most, 'more failure')}")
        body = paragraphs(*(entry.in_full(detail) for entry in same[:full]), "\n".join(short))
        asks_for_action = verdict in (Verdict.NEEDS_FIX, Verdict.NEEDS_LOOK, Verdict.UNKNOWN)
        sections.append(body if asks_for_action and not sections else fold(_fold_title(same), body))
    return sections


def _fold_title(entries: Sequence[Entry]) -> str:
    first = entries[0].first
    icon, label = phrases.label(first.verdict)
    if first.verdict is Verdict.BROKEN_ON_BASE and first.case.base:
        label = f"Also broken on {code_html(first.case.base.branch, 60)}"
    jobs = sum(len(entry.judgements) for entry in entries)
    where = f" ({code_html(first.case.name, 40)})" if jobs == 1 else ""
    titles = [prose_html(title, 100) for title in dict.fromkeys(entry.title for entry in entries)]
    fixed = all(entry.first.case.base and entry.first.case.base.fixed_in for entry in entries)
    hint = " · fixed there since, so rebase" if fixed and first.verdict is Verdict.BROKEN_ON_BASE else ""
    return f"{icon} <b>{label}, {count(jobs, 'job')}:</b> {some_of(titles, 2)}{where}{hint}"


def _one_line(summary: Summary) -> str:
    sha = phrases.commit(summary.sha)
    if summary.unread:
        state = f"⏳ Reading the logs of {count(summary.unread, 'failed job')} on {sha}."
    elif summary.rerunning:
        state = f"⏳ Waiting for a re-run on {sha}."
    elif summary.running:
        state = f"⏳ No failures so far on {sha}; jobs are still running."
    elif summary.awaiting_approval:
        state = f"⏳ CI on {sha} is waiting for approval."
    elif summary.approval_expired:
        state = f"⏳ Nobody approved CI on {sha} in time. Push again, and ask a maintainer to approve it."
    elif not summary.has_results:
        state = f"⏳ No CI results for {sha} yet."
    elif summary.judgements or summary.abandoned or summary.ignored:
        state = f"⚪ No failures to report on {sha}, but not every job passed."
    elif summary.unreadable:
        state = f"✅ Every job that whyred can see passed on {sha}."
    else:
        state = f"✅ Every job is green on {sha}."
    return " ".join(filter(None, [state, _asides(summary)]))


def _asides(summary: Summary) -> str:
    left_out = [j.case for j in summary.judgements if j.verdict is Verdict.LEFT_OUT]
    cancelled = sum(case.conclusion == "cancelled" for case in left_out)
    gates = len(left_out) - cancelled
    hidden = [
        (cancelled, count(cancelled, "cancelled job")),
        (summary.abandoned, f"{count(summary.abandoned, 'run')} that ended with no result"),
        (gates, f"{count(gates, 'job')} that only reported other jobs' failures"),
        (summary.ignored, f"{count(summary.ignored, 'job')} in `ignore_jobs`"),
    ]
    # A refused request was answered in a reply, and a re-run not made is old news once all has passed.
    reruns = [
        r for r in summary.reruns if r.state in ("asked", "started") or (summary.shown and not r.command)
    ]
    said = [_rerun(rerun) for rerun in reruns[-5:]]
    if summary.rerunning:
        said.append(f"Running again after a failure: {_links(summary.rerunning)}.")
    if summary.passed_on_rerun:
        said.append(f"Passed only on a re-run: {_links(summary.passed_on_rerun)}.")
    if listed := [words for number, words in hidden if number]:
        said.append(f"Not shown: {', '.join(listed)}.")
    if summary.unreadable:
        said.append(f"Not read, for lack of permission: {' and '.join(summary.unreadable)}.")
    return " ".join(dict.fromkeys(said))


def _rerun(rerun: Rerun) -> str:
    jobs = some_of([code(name, 60) for name in rerun.jobs], 3)
    if rerun.state == "no_permission":
        return "No automatic re-run: the App lacks the Actions write permission."
    if rerun.state == "over_budget":
        return "No automatic re-run: this repository's hourly budget is spent."
    if rerun.state == "refused":
        return f"GitHub refused to re-run {jobs}."
    return (
        f"Re-ran {jobs} {'on request' if rerun.command else 'automatically'} (attempt {rerun.attempt + 1})."
    )


def _links(jobs: Sequence[JobLink]) -> str:
    return some_of([link(code(job.name, 80), job.url) for job in jobs], 5)


def _in_passing_jobs(summary: Summary) -> str | None:
    found: dict[str, list[JobLink]] = {}
    for job, diagnosis in summary.passing:
        for test in diagnosis.flaky_tests:
            found.setdefault(f"{code(test, 100)} passed on a retry", []).append(job)
        for title in {note.title or note.rule for note in diagnosis.notes}:
            found.setdefault(prose(title, 100), []).append(job)
    if not found:
        return None
    items = [
        f"- {what}: {some_of([code(job.name, 40) for job in found[what]], 2)}" for what in sorted(found)[:10]
    ]
    return fold(f"🔎 <b>Seen in jobs that passed:</b> {count(len(found), 'finding')}", "\n".join(items))


def _broken_config(broken: BrokenConfig | None) -> str | None:
    if broken is None:
        return None
    problems = [
        f"> - {f'Line {line}: ' if line else ''}{prose(message, 300)}"
        for line, message in broken.problems[:5]
    ]
    trouble = "could not be read" if broken.unreadable else "has a mistake"
    return "\n".join([f"> ⚙️ {code(broken.path)} {trouble}, so only the built-in rules were used.", *problems])


def _footer(summary: Summary, slug: str | None) -> str:
    warnings = sorted({warning for j in summary.judgements for warning in j.case.diagnosis.warnings})
    parts = [
        f"Commit {phrases.commit(summary.sha)}",
        summary.unread and f"{count(summary.unread, 'more failed job')} still to read",
        summary.running and "other jobs are still running",
        summary.awaiting_approval and "some jobs are waiting for approval",
        summary.approval_expired and "some jobs were never approved",
        *(prose(warning, 200) for warning in warnings[:3]),
        slug and f"{code(f'@{slug} explain')} shows the evidence",
    ]
    return f"<sub>{' · '.join(part for part in parts if isinstance(part, str))}</sub>"
