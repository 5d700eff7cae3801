"""The sentences that the summary comment and `explain` share. All return Markdown."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.render.markup import code, link
from bot.triage.model import EXCUSES, BaseResult, Case, Evidence, Gap, Judgement, Sighting, Verdict
from bot.triage.verdicts import FLAKY_DAYS, WIDESPREAD_HOURS, other_authors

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
        case Verdict.WIDESPREAD:
            return Label("🌐", "Widespread")
        case Verdict.INFRASTRUCTURE:
            return Label("🔁", "Infrastructure")
        case Verdict.FLAKY:
            return Label("🎲", "Flaky")
        case Verdict.UNSTABLE:
            return Label("🧪", "Marked unstable")
        case Verdict.LEFT_OUT:
            return Label("⚪", "Left out")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some_of(items: Sequence[str], most: int) -> str:
    return ", ".join(items[:most]) + (f" and {len(items) - most:,} more" if len(items) > most else "")


def commit(sha: str | None, url: str | None = None) -> str:
    return link(code((sha or "")[:7]), url)


def span(seconds: float) -> str:
    minutes = max(round(seconds / 60), 1)
    if minutes < 90:
        return f"{minutes} min"
    return f"{round(minutes / 60)} h" if minutes < 48 * 60 else f"{round(minutes / 1440)} days"


def base_result(base: BaseResult, judgement: Judgement) -> str:
    branch, where = code(base.branch), commit(base.sha, base.url)
    if base.state == "unknown":
        return f"not compared with {branch}: {base.why_unknown}"
    if base.state == "passed":
        lead = judgement.case.at - (base.at or judgement.case.at)
        return f"passed on {branch}{f' {span(lead)} earlier' if lead > 0 else ''} ({where})"
    failure = judgement.failure
    if failure is None or failure.fingerprint is None or not base.fingerprints:
        return f"also fails on {branch} ({where}), but the two failures could not be compared"
    if failure.fingerprint in base.fingerprints:
        return f"fails the same way on {branch} ({where})"
    return f"the job also fails on {branch} ({where}), but this failure is new"


def why_unknown(case: Case) -> str:
    if case.gap:
        return GAPS[case.gap]
    if case.conclusion == "cancelled":
        return "the job was cancelled, and nothing says why"
    return "the log shows that the job failed, but not why"


def reasons(judgement: Judgement) -> list[str]:
    """Why the verdict is what it is, and what to do about it."""
    case, verdict = judgement.case, judgement.verdict
    said = [sentence for excuse in EXCUSES if (sentence := _evidence_for(excuse, judgement))]
    if verdict in (Verdict.NEEDS_FIX, Verdict.NEEDS_LOOK) and None in judgement.excuses:
        said = []
        if kinds := [label(excuse).words.lower() for excuse in EXCUSES if excuse in judgement.excuses]:
            excused = sum(excuse is not None for excuse in judgement.excuses)
            said.append(f"Not counted: {count(excused, 'other failure')} in this job ({', '.join(kinds)}).")
    if judgement.repeated:
        said.append("It failed again on a re-run, so another re-run is unlikely to help.")
    if judgement.withheld == "never_flaky":
        said.append("The job is listed in `never_flaky`.")
    if judgement.withheld == "incomplete":
        said.append("That cannot be said of the whole job: not all of its failures could be read.")
    if case.gap and judgement.withheld == "incomplete":
        said.append(f"Only its annotations were read: {GAPS[case.gap]}.")
    if case.diagnosis.truncated:
        said.append("The log was cut, so a part of it was not read.")
    if verdict is Verdict.UNSTABLE:
        said.append("The job is listed in `unstable_jobs`.")
    return said


def recoveries(evidence: Evidence) -> str:
    times = count(len(evidence.recoveries), "time")
    return f"failed, then passed, {times} in {FLAKY_DAYS} days{_cite(evidence.recoveries)}"


def elsewhere(evidence: Evidence) -> str:
    authors = other_authors(evidence)
    whose = count(len(authors), "other author")
    return f"hit the pull requests of {whose} within {WIDESPREAD_HOURS} hours{_cite(authors)}"


def _evidence_for(excuse: Verdict, judgement: Judgement) -> str | None:
    if excuse not in judgement.excuses:
        return None
    case = judgement.case
    failure = case.diagnosis.failures[judgement.excuses.index(excuse)]
    evidence = case.evidence.get(failure.fingerprint or "", Evidence())
    subject = "It" if failure is judgement.failure else code(failure.test or failure.text, 80)
    if excuse is Verdict.BROKEN_ON_BASE and case.base and case.base.fixed_in:
        fixed = f"{code(case.base.branch)} has been fixed since ({commit(case.base.fixed_in)})"
        return f"{fixed}: rebase to pick that up."
    if excuse is Verdict.WIDESPREAD:
        return f"{subject} {elsewhere(evidence)}."
    if excuse is Verdict.FLAKY:
        learned = len(evidence.recoveries) > 1
        why = recoveries(evidence) if learned else "is listed in `flaky_tests`"
        return f"{subject} {why}. A re-run may pass."
    return None


def _cite(sightings: Sequence[Sighting]) -> str:
    # Links go to jobs: a link to a pull request would leave a note on it.
    cited = ", ".join(commit(seen.sha, seen.url) for seen in sightings[:CITED])
    return f" ({cited})" if cited else ""
