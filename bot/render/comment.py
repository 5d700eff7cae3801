"""The one summary comment of a pull request."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from bot.render import phrases
from bot.render.embedded import embed
from bot.render.entries import Detail, Entry, group
from bot.render.markup import code, code_html, fold, link, paragraphs, prose
from bot.render.next_action import next_line
from bot.render.phrases import count, some_of
from bot.render.replies import MAX_BYTES, not_rerun, rerun_made
from bot.render.titles import short_names
from bot.render.untested import untested_section
from bot.verdict.model import EXCUSES, NEEDS_ACTION, Verdict
from bot.verdict.summary import BrokenConfig, JobLink, Summary

MARKER = "<!-- whyred:summary -->"
NOT_TESTED = "🟡 Nothing to fix so far, but your change was not fully tested"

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
        return f"{MARKER}\n" + paragraphs(
            _one_line(summary),
            untested_section(summary),
            next_line(summary),
            broken_config_note(summary.broken_config),
            embed(summary, entries, with_reasons=False) if slug and summary.untested else None,
        )
    shown_open = int(entries[0].first.verdict in NEEDS_ACTION)
    for detail in _DETAILS:
        sections = _sections(entries, detail)
        body = f"{MARKER}\n" + paragraphs(
            f"### {_heading(entries, summary)}",
            *sections[:shown_open],
            _not_yours(entries, summary),
            *sections[shown_open:],
            _merge(summary),
            untested_section(summary),
            next_line(summary),
            _footnotes(summary),
            _in_passing_jobs(summary),
            broken_config_note(summary.broken_config),
            _footer(summary, slug),
            embed(summary, entries, with_reasons=detail.links) if slug and detail.most > 200 else None,
        )
        if len(body.encode()) <= MAX_BYTES:
            break
    return body


def headline(summary: Summary) -> str:
    return _heading(entries, summary) if (entries := group(summary.shown)) else _one_line(summary)


def paused_comment() -> str:
    return f"{MARKER}\n⏸️ Not following CI here, because of `ignore_labels` or `skip_drafts`."


def _heading(entries: Sequence[Entry], summary: Summary) -> str:
    """One answer, about the most urgent verdict. The folds below count the rest."""
    verdict = entries[0].first.verdict
    same = [entry for entry in entries if entry.first.verdict is verdict]
    probably = "probably " * all(entry.first.confidence == "likely" for entry in same)
    icon, needs = (
        phrases.label(verdict).icon,
        f"{count(len(same), 'failure')} {probably}need{'s' * (len(same) == 1)}",
    )
    if verdict is not Verdict.NEEDS_FIX and summary.still_broken:
        return f"❌ This branch is still broken: {count(len(summary.still_broken), 'job')} failed as before"
    if verdict in (Verdict.NEEDS_FIX, Verdict.NEEDS_LOOK):
        return f"{icon} {needs} {'a fix' if verdict is Verdict.NEEDS_FIX else 'a look'}"
    if verdict is Verdict.UNKNOWN:
        jobs = sum(len(entry.judgements) for entry in same)
        return f"{icon} Could not tell why {count(jobs, 'job')} failed"
    if summary.stopped_short:
        return "⚠️ Not all of CI was read"
    if summary.unread:
        return f"⏳ Still reading {count(summary.unread, 'failed job')}"
    return NOT_TESTED if summary.blocking_untested else "🟡 Nothing found for you to fix"


def _not_yours(entries: Sequence[Entry], summary: Summary) -> str | None:
    """Of the jobs that are folded away below a failure that needs the author."""
    first = entries[0].first.verdict
    others = [judgement for judgement in summary.shown if judgement.verdict is not first]
    excused = [judgement for judgement in others if judgement.verdict in EXCUSES]
    if first not in NEEDS_ACTION or not excused or summary.still_broken or summary.stopped_short:
        return None
    jobs = "failed job" if len(others) == 1 else count(len(others), "failed job")
    subject = f"The other {jobs}" if excused == others else f"Of the other {jobs}, {len(excused):,}"
    probably = "probably " * any(judgement.confidence == "likely" for judgement in excused)
    return f"{subject} {'is' if len(excused) == 1 else 'are'} {probably}not yours."


def _merge(summary: Summary) -> str | None:
    blocking = list(dict.fromkeys(j.case.name for j in summary.shown if j.extras.blocks_merge))
    optional = list(dict.fromkeys(j.case.name for j in summary.shown if j.extras.blocks_merge is False))
    said = [f"Blocks the merge: {phrases.jobs(blocking, 5)}."] if blocking else []
    return " ".join([*said, f"Not required for the merge: {phrases.jobs(optional)}."] if optional else said)


def _sections(entries: Sequence[Entry], detail: Detail) -> list[str]:
    sections: list[str] = []
    by_verdict = {
        verdict: list(same) for verdict, same in groupby(entries, lambda entry: entry.first.verdict)
    }
    room, names = detail.excerpts, [name for entry in entries for name in entry.names]
    in_text, in_title = short_names(names, detail.name_width), short_names(names, 40)
    for verdict, same in by_verdict.items():
        # Each kind of verdict keeps one full entry, however many came before it.
        full = max(room, min(detail.excerpts, 1))
        room -= len(same)
        short = [entry.in_short(detail, in_text) for entry in same[full : detail.most]]
        if len(same) > detail.most:
            short.append(f"- and {count(len(same) - detail.most, 'more failure')}")
        body = paragraphs(*(entry.in_full(detail, in_text) for entry in same[:full]), "\n".join(short))
        sections.append(
            body if verdict in NEEDS_ACTION and not sections else fold(_fold_title(same, in_title), body)
        )
    return sections


def _fold_title(entries: Sequence[Entry], short: Mapping[str, str]) -> str:
    first = entries[0].first
    icon, label = phrases.label(first.verdict)
    if first.verdict is Verdict.BROKEN_ON_BASE and first.case.base:
        label = f"Also broken on {code_html(first.case.base.branch, 60)}"
    jobs = sum(len(entry.judgements) for entry in entries)
    where = f" ({code_html(short[entries[0].names[0]], 40)})" if jobs == 1 else ""
    titles = list(dict.fromkeys(entry.title_html(100) for entry in entries))
    fixed = all(entry.first.case.base and entry.first.case.base.fixed_in for entry in entries)
    hint = " · fixed there since, so rebase" if fixed and first.verdict is Verdict.BROKEN_ON_BASE else ""
    return f"{icon} <b>{label}, {count(jobs, 'job')}:</b> {some_of(titles, 2)}{where}{hint}"


def _one_line(summary: Summary) -> str:
    sha = phrases.commit(summary.sha)
    if summary.stopped_short:
        state = f"⚠️ Not all of CI on {sha} was read."
    elif summary.unread:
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
    elif summary.blocking_untested:
        state = f"⚪ No failures to report on {sha}, but your change was not fully tested."
    elif summary.judgements or summary.abandoned or summary.ignored:
        state = f"⚪ No failures to report on {sha}, but not every job passed."
    elif summary.unreadable:
        state = f"✅ Every job that whyred can see passed on {sha}."
    else:
        state = f"✅ Every job is green on {sha}."
    return " ".join(filter(None, [state, _footnotes(summary)]))


def _footnotes(summary: Summary) -> str:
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
        r
        for r in summary.reruns
        if r.state in ("asked", "started") or (summary.shown and (r.by_author or not r.command))
    ]
    said = [
        *map(rerun_made, reruns[-5:]),
        *(not_rerun(left) for left in summary.not_rerun[:5] if left.why != "running"),
    ]
    if summary.stopped_short:
        left = f", with {count(summary.unread, 'failed job')} unread," if summary.unread else ""
        said.append(f"whyred stopped{left} to leave API calls for this repository's other workflows.")
    if allowed := [j.case.name for j in summary.shown if j.case.key in summary.allowed_to_fail]:
        said.append(f"Allowed to fail by `continue-on-error`: {phrases.jobs(allowed)}.")
    if summary.not_started:
        said.append(f"Not started: {phrases.jobs(summary.not_started, 5)}.")
    if summary.rerunning:
        said.append(f"Running again after a failure: {_links(summary.rerunning)}.")
    if summary.passed_on_rerun:
        said.append(f"Passed only on a re-run: {_links(summary.passed_on_rerun)}.")
    if listed := [words for number, words in hidden if number]:
        said.append(f"Not shown: {', '.join(listed)}.")
    if summary.unreadable:
        said.append(f"Not read, for lack of permission: {' and '.join(summary.unreadable)}.")
    return " ".join(dict.fromkeys(said))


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


def broken_config_note(broken: BrokenConfig | None) -> str | None:
    if broken is None:
        return None
    problems = [
        f"> - {f'Line {line}: ' if line else ''}{prose(message, 300)}"
        for line, message in broken.problems[:5]
    ]
    trouble = "could not be read" if broken.unreadable else "has a mistake"
    effect = "only the built-in rules were used" + ", and nothing is excused" * broken.has_parents
    return "\n".join([f"> ⚙️ {code(broken.path)} {trouble}, so {effect}.", *problems])


def _footer(summary: Summary, slug: str | None) -> str:
    warnings = sorted({warning for j in summary.judgements for warning in j.case.diagnosis.warnings})
    parts = [
        f"Commit {phrases.commit(summary.sha)}",
        summary.unread
        and not summary.stopped_short
        and f"{count(summary.unread, 'more failed job')} still to read",
        summary.running and "other jobs are still running",
        summary.awaiting_approval and "some jobs are waiting for approval",
        summary.approval_expired and "some jobs were never approved",
        *(prose(warning, 200) for warning in warnings[:3]),
        summary.options.page_url and link("all failures of this pull request", summary.options.page_url),
        slug and f"{code(f'@{slug} explain')} shows the evidence",
        not (slug or summary.options.knows_flakes) and "made with no history, so it knows no flakes",
    ]
    return f"<sub>{' · '.join(part for part in parts if isinstance(part, str))}</sub>"
