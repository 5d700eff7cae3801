"""The words that the summary comment and the replies share. All return Markdown."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.render.durations import span as span
from bot.render.markup import code, link
from bot.render.titles import short_names
from bot.verdict.facts import BaseResult, Case, Gap, KnownIssue, Sighting
from bot.verdict.model import Judgement, Seen, Verdict

CITED = 3

GAPS: dict[Gap, str] = {
    "not_yet": "GitHub has not served the log yet; it will be asked again",
    "unreachable": "the log could not be downloaded; it will be tried again",
    "missing": "GitHub gave no log",
    "expired": "the log has expired",
    "forbidden": "the App may not read the log (it needs the Actions permission)",
    "crashed": "whyred failed while reading the log",
    "not_read": "the job was cancelled",
    "status": "its CI system reports only a status, so follow the link",
}


class Label(NamedTuple):
    icon: str
    words: str


def label(verdict: Verdict) -> Label:
    """A `match`, so that a verdict that is missing here fails the type check."""
    match verdict:
        case Verdict.NEEDS_FIX:
            return Label("❌", "Needs a fix")
        case Verdict.NEEDS_LOOK:
            return Label("⚠️", "Needs a look")
        case Verdict.UNKNOWN:
            return Label("❔", "Could not tell")
        case Verdict.BROKEN_ON_BASE:
            return Label("🌳", "Also broken on base")
        case Verdict.KNOWN_ISSUE:
            return Label("📌", "Known issue")
        case Verdict.WIDESPREAD:
            return Label("🌐", "Widespread")
        case Verdict.INFRASTRUCTURE:
            return Label("🔁", "Infrastructure")
        case Verdict.FLAKY:
            return Label("🎲", "Flaky")
        case Verdict.OUTSIDE_CHANGE:
            return Label("🚧", "Outside this change")
        case Verdict.UNSTABLE:
            return Label("🧪", "Marked unstable")
        case Verdict.LEFT_OUT:
            return Label("⚪", "Left out")


def label_of(judgement: Judgement) -> Label:
    icon, words = label(judgement.verdict)
    return Label(icon, f"Probably {words.lower()}" if judgement.confidence == "likely" else words)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some_of(items: Sequence[str], most: int) -> str:
    return ", ".join(items[:most]) + (f" and {len(items) - most:,} more" if len(items) > most else "")


def commit(sha: str | None, url: str | None = None) -> str:
    return link(code((sha or "")[:7]), url)


def base_result(base: BaseResult, judgement: Judgement) -> str:
    branch, where = code(base.branch), commit(base.sha, base.url)
    if base.state == "unknown":
        return f"not compared with {branch}: {base.why_unknown}"
    if base.state == "passed":
        lead = judgement.case.at - (base.at or judgement.case.at)
        return f"passed on {branch}{f' {span(lead)} earlier' if lead > 0 else ''} ({where})"
    failure = judgement.failure
    if failure is None or failure.fingerprint is None or not any(one.fingerprint for one in base.failures):
        return f"also fails on {branch} ({where}), but the two failures could not be compared"
    if judgement.decisive and judgement.decisive.seen is Seen.ON_BASE:
        return f"fails the same way on {branch} ({where})"
    if any(map(failure.is_same_as, base.failures)):
        return f"fails much like this on {branch} ({where})"
    return f"the job also fails on {branch} ({where}), but this failure is new"


def why_unknown(case: Case) -> str:
    if case.gap:
        return GAPS[case.gap]
    if case.conclusion == "cancelled":
        return "the job was cancelled, and nothing says why"
    return "the log shows that the job failed, but not why"


def cite(sightings: Sequence[Sighting]) -> str:
    # Links go to jobs: a link to a pull request would leave a note on it.
    cited = ", ".join(commit(seen.sha, seen.url) for seen in sightings[:CITED])
    return f" ({cited})" if cited else ""


def issue_link(issue: KnownIssue) -> str:
    return link(code(f"#{issue.number}"), issue.url)


def jobs(names: Sequence[str], most: int = 3) -> str:
    short = short_names(names, 60)
    return some_of([code(short[name], 60) for name in names], most)
