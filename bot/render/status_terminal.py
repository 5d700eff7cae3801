"""`whyred status` for a person. It is built from `Text`, so that nothing in a log is read as markup."""

from collections.abc import Iterator

from rich.text import Text

from bot.logs.clean import printable
from bot.render import phrases
from bot.render.comment import headline
from bot.render.entries import Entry, group
from bot.render.markup import clean, plain
from bot.render.status import Status, job_status
from bot.render.titles import without_workspace
from bot.verdict.model import NEEDS_ACTION
from bot.verdict.summary import Summary

SHOWN_IN_FULL = 10
LISTED = 6


def status_text(summary: Summary, status: Status) -> Text:
    if status.state == "none":
        return Text(" ".join(status.notes))
    where = f"{status.repo}{f'#{status.pull}' if status.pull else ''} at {status.sha[:7]}"
    lines = [Text.assemble((plain(headline(summary)), "bold"), "  ", (where, "dim"))]
    if status.progress:
        lines.append(Text(f"Still running: {status.progress}."))
    if status.untested:
        lines += [Text(), Text("Not tested:", "bold yellow")]
        lines += [Text(f"  {clean(name, 200)}") for name in status.untested[:SHOWN_IN_FULL]]
        if (more := len(status.untested) - SHOWN_IN_FULL) > 0:
            lines.append(Text(f"  and {more:,} more"))
    for place, entry in enumerate(group(summary.shown)):
        lines += [Text(), *_entry(entry, summary, in_full=place < SHOWN_IN_FULL)]
    if notes := [Text(printable(note), "yellow") for note in status.notes]:
        lines += [Text(), *notes]
    if status.state != "green" or status.next_action.do != "nothing":
        lines += [Text(), Text.assemble(("Next: ", "bold"), printable(status.next_action.how))]
    return Text("\n").join(lines)


def _entry(entry: Entry, summary: Summary, *, in_full: bool) -> Iterator[Text]:
    job, source = job_status(entry.first), entry.first.extras.source
    icon, label = phrases.label_of(entry.first)
    must_act = job.verdict in NEEDS_ACTION
    yield Text.assemble(
        (f"{icon} {label}: ", "bold red" if must_act else "bold yellow"), (clean(job.title, 200), "bold")
    )
    yield _field("Jobs", phrases.some_of(entry.names, LISTED))
    yield _field("Why", " ".join(job.reasons))
    if blocking := [j.case.name for j in entry.judgements if summary.blocks_merge(j)]:
        names = phrases.some_of(blocking, LISTED)
        yield _field("Merge", f"Blocked by {names}" + ("" if must_act else ", although it is excused"))
    if in_full:
        fields = {
            "Tests": phrases.some_of(job.failed_tests, LISTED) if len(job.failed_tests) > 1 else None,
            "Source": source and (f"{source.path}:{source.line}" if source.line else source.path),
            "Reproduce": must_act and job.reproduce,
            "Log": job.log_url or job.url,
        }
        yield from (_field(name, value) for name, value in fields.items() if value)
    for row in entry.lines() if in_full and must_act else ():
        yield Text.assemble(("  │ ", "dim"), clean(without_workspace(row.text), 300))


def _field(name: str, value: str) -> Text:
    return Text.assemble((f"  {name:<10}", "dim"), clean(value, 2000))
