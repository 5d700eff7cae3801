"""Why a verdict is what it is, and what to do about it. All return Markdown."""

from collections.abc import Callable

from bot.diagnosis.model import Failure, Hang, MovedVersion, Phase
from bot.render.markup import code, link, prose
from bot.render.phrases import GAPS, cite, commit, count, issue_link, label, span
from bot.verdict.model import (
    EXCUSES,
    NEEDS_ACTION,
    Case,
    Evidence,
    Judgement,
    KnownIssue,
    Reason,
    Verdict,
    Why,
)
from bot.verdict.rulings import (
    FLAKY_DAYS,
    FLAKY_RECOVERIES,
    FLAKY_STREAKS,
    WIDESPREAD_HOURS,
    lacks_a_secret,
    one_per_author,
)

VERSIONS_NAMED = 3
SILENT_SECONDS = 120

_PHASES: dict[Phase, str] = {
    "runner": "in the runner's own steps",
    "checkout": "while checking out",
    "setup": "while setting up",
    "login": "while logging in",
    "install": "while installing",
    "pull": "while pulling an image",
    "transfer": "while transferring files",
    "health": "in the machine's health check",
    "download": "while downloading",
}


def advice(judgement: Judgement) -> list[str]:
    """A rule's advice assumes nothing of the diff or of history, so it gives way when they say otherwise."""
    cause, verdict, ruling = judgement.cause, judgement.verdict, judgement.ruling
    if cause is None or verdict is Verdict.UNKNOWN:
        return []
    overruled = (
        verdict in (Verdict.FLAKY, Verdict.OUTSIDE_CHANGE)
        or (cause.blame == "infra" and verdict in (*NEEDS_ACTION, Verdict.KNOWN_ISSUE))
        or (judgement.repeated and cause.blame != "change")
        or (cause.category == "test" and verdict is not Verdict.NEEDS_FIX and cause.blame == "change")
    )
    said = [prose(cause.advice)] if cause.advice and not overruled else []
    if not said and verdict is Verdict.INFRASTRUCTURE:
        said = ["A re-run usually helps."]
    if (
        not said
        and verdict is Verdict.NEEDS_LOOK
        and not (judgement.repeated or judgement.withheld or ruling.reason)
    ):
        said = [] if cause.veto else ["Nothing shows whether this change caused it."]
    return [*said, link("More", cause.link)] if cause.link else said


def reasons(judgement: Judgement) -> list[str]:
    if judgement.recalled:
        return [prose(sentence, 1000) for sentence in judgement.recalled]
    case, failure = judgement.case, judgement.failure
    said = [_hang(case), *_for_the_verdict(judgement)]
    if failure and lacks_a_secret(failure, case):
        whose = "a fork" if case.gets_no_secrets == "fork" else "Dependabot"
        said.append(f"It wants a secret or a permission that runs from {whose} do not get: ask a maintainer.")
    if judgement.repeated:
        said.append("It failed again on a re-run, so another re-run is unlikely to help.")
    said += _withheld(judgement)
    if judgement.verdict in (*NEEDS_ACTION, Verdict.OUTSIDE_CHANGE) and case.base:
        said.append(
            moved_versions(
                case.moved, f"since this job passed on {code(case.base.branch)}", case.change is not None
            )
        )
    if runner := judgement.extras.bad_runner:
        said.append(f"Its runner, {code(runner)}, fails far more than its share of jobs.")
    if (tracked := judgement.extras.tracking_issue) and not judgement.issue:
        said.append(f"It is tracked in {issue_link(tracked)}.")
    if case.waiver:
        said.append(f"{code(case.waiver.login)} waived it: {code(case.waiver.reason, 300)}.")
    return [sentence for sentence in said if sentence]


def moved_versions(moved: tuple[MovedVersion, ...], since: str, knows_change: bool = False) -> str:
    steps = [
        f"{code(one.name, 80)} went from {code(one.before, 40)} to {code(one.after, 40)}" for one in moved
    ]
    if not steps:
        return ""
    more = f", and {len(steps) - VERSIONS_NAMED:,} more moved" if len(steps) > VERSIONS_NAMED else ""
    unpinned = f"; this change does not pin {'it' if len(steps) == 1 else 'them'}" * knows_change
    return f"{', '.join(steps[:VERSIONS_NAMED])}{more} {since}{unpinned}."


def recoveries(evidence: Evidence) -> str:
    times = count(len(evidence.recoveries), "time")
    return f"failed, then passed, {times} in {FLAKY_DAYS} days{cite(evidence.recoveries)}"


def elsewhere(evidence: Evidence) -> str:
    authors = one_per_author(evidence.nearby)
    whose = count(len(authors), "other author")
    return f"hit the pull requests of {whose} within {WIDESPREAD_HOURS} hours{cite(authors)}"


def _for_the_verdict(judgement: Judgement) -> list[str]:
    excuses = [excuse for excuse in EXCUSES if excuse in judgement.excuses]
    if None not in judgement.excuses:
        return [_excuse(excuse, judgement) for excuse in excuses]
    reason, failure, cause = judgement.ruling.reason, judgement.failure, judgement.cause
    said = [_reason(reason, failure, judgement)] if reason and failure else []
    if cause and cause.veto and not reason:
        said.append(f"This is worded like an outage, but {prose(cause.veto)}.")
    if excuses:
        others = count(sum(excuse is not None for excuse in judgement.excuses), "other failure")
        said.append(
            f"Not counted: {others} in this job ({', '.join(label(e).words.lower() for e in excuses)})."
        )
    return said


def _excuse(excuse: Verdict, judgement: Judgement) -> str:
    case, place = judgement.case, judgement.excuses.index(excuse)
    failure, base = case.diagnosis.failures[place], case.base
    evidence = case.evidence_for(failure)
    subject = "It" if place == judgement.place else code(failure.test or failure.text, 80)
    if excuse is Verdict.BROKEN_ON_BASE and base and base.fixed_in:
        fixed = f"{code(base.branch)} has been fixed since ({commit(base.fixed_in)})"
        return f"{fixed}: rebase to pick that up. A re-run would test the old merge commit."
    if excuse is Verdict.KNOWN_ISSUE:
        return f"{subject} is known issue {issue_link(case.issues[place])}."
    if excuse is Verdict.WIDESPREAD:
        return f"{subject} {elsewhere(evidence)}."
    if excuse is Verdict.FLAKY:
        return f"{subject} {_why_flaky(evidence)}. A re-run may pass."
    if excuse is Verdict.OUTSIDE_CHANGE and failure.phase:
        siblings = case.passed_in_siblings
        passed = f"in {count(siblings, 'sibling job')}" if siblings or not base else f"on {code(base.branch)}"
        said = f"{subject} failed {_PHASES[failure.phase]}, passed {passed}, and this change touches no"
        if lacks_a_secret(failure, case):
            return f"{said} workflow file."
        is_curable = judgement.rulings[place].may_rerun
        helps = "A re-run may pass." if is_curable else "Ask a maintainer to look at it."
        return f"{said} dependency or workflow file. {helps}"
    return ""


def _why_flaky(evidence: Evidence) -> str:
    if len(evidence.recoveries) >= FLAKY_RECOVERIES:
        return recoveries(evidence)
    if len(evidence.streaks) >= FLAKY_STREAKS:
        times = count(len(evidence.streaks), "time")
        return f"came and went on the default branch {times} in {FLAKY_DAYS} days{cite(evidence.streaks)}"
    if recovery := evidence.recovery_after_streak:
        on_default = f"came and went on the default branch{cite(evidence.streaks[-1:])}"
        return f"{on_default}, and later failed, then passed, on one commit{cite([recovery])}"
    return "is listed in `flaky_tests`"


def _reason(reason: Reason, failure: Failure, judgement: Judgement) -> str:
    case, subject, withheld = judgement.case, code(reason.subject), judgement.ruling.withheld
    looks = {
        Verdict.INFRASTRUCTURE: "It looks like infrastructure, but this",
        Verdict.FLAKY: "It has been flaky, but this",
        Verdict.KNOWN_ISSUE: "It looks like a known issue, but this",
    }.get(withheld or Verdict.UNKNOWN, "This")
    during = f"It failed {_PHASES[failure.phase]}" if failure.phase else "It failed"
    match reason.why:
        case Why.ADDS_SOURCE | Why.ADDS_NAME:
            return f"{looks} change adds {subject}."
        case Why.EDITS_FILE:
            return f"{looks} change edits {subject}, which the failure names."
        case Why.EDITS_INPUT:
            return f"{looks} change edits {subject}, which the step may depend on."
        case Why.EDITS_DATA:
            return f"{during}, but this change edits {subject}, which the step may read."
        case Why.MOVES_FILE:
            return f"{during}, but this change moves or removes {subject}."
        case Why.INPUT_UNREAD:
            return f"{looks} change edits {subject}, whose diff is too large to check for a new host."
        case Why.DIFF_UNREAD:
            return f"{during}, but the diff could not be read in full." if case.change or case.base else ""
        case Why.NOT_COMPARED:
            return (
                f"{during}, and this change touches none of its inputs, but no run shows that step passing."
            )
        case Why.BROKE_BASE:
            return "Others met it while base had it. Base has been fixed, so this change may bring it back."
        case Why.ISSUE_LAPSED:
            return _lapsed(case.issues[judgement.place])
        case Why.ONLY_IN_REPORT:
            would_be = label(withheld or Verdict.UNKNOWN).words.lower()
            return f"It would count as “{would_be}”, but only a test report shows it, which never excuses."
        case Why.SEEN_BY_OTHERS:
            others = case.evidence_for(failure).bystanders
            whose = count(len(others), "other author")
            return f"It may be flaky: it also hit {whose} whose changes did not touch its file{cite(others)}."
        case Why.UNTOUCHED:
            return (
                "The job passed on base and this change touches no dependency, script or workflow file, "
                "so something outside it may have changed."
            )
        case Why.IN_CODE:
            return "The job passed on base, and this reads like a bug in the code."
        case Why.VERSION_MOVED:
            return f"The failure points at {subject}, which is not what it was on base."


def _lapsed(issue: KnownIssue) -> str:
    return f"It was known issue {issue_link(issue)}, " + {
        "fixed_on_base": "which has been fixed since this job ran: rebase to pick that up.",
        "fixed_here": "which this pull request says that it fixes.",
        "unreadable": "which could not be read.",
    }.get(issue.state, "which is closed.")


def _withheld(judgement: Judgement) -> list[str]:
    case, withheld = judgement.case, judgement.withheld
    is_partial = withheld == "incomplete"
    return [
        "The job is listed in `never_flaky`." * (withheld == "never_flaky"),
        f"{code(case.called_real_by or '')} says that it is a real failure." * (withheld == "called_real"),
        "That cannot be said of the whole job: not all of its failures could be read." * is_partial,
        f"Only its annotations were read: {GAPS[case.gap]}." if case.gap and is_partial else "",
        "The log was cut, so a part of it was not read." * case.diagnosis.truncated,
        "The job is listed in `unstable_jobs`." * (judgement.verdict is Verdict.UNSTABLE),
    ]


def _hang(case: Case) -> str:
    hang, base = case.diagnosis.hang, case.base
    if hang is None:
        return ""
    usually = (
        f"; it takes {span(base.seconds)} on {code(base.branch)}"
        if base and base.state == "passed" and base.seconds
        else ""
    )
    return f"{describe_hang(hang)}{usually}."


def describe_hang(hang: Hang, quote: Callable[[str, int], str] = code) -> str:
    what, silent = hang.test or hang.command, hang.silent_seconds
    where = f" in {quote(what, 100)}" if what else ""
    if silent is None:
        return f"Time ran out{where}"
    if silent >= SILENT_SECONDS:
        return f"It hung{where}, silent for {span(silent)}"
    return f"It was still busy{where} when time ran out"
