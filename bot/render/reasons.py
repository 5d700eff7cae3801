"""Why a verdict is what it is. What to do about it is the next action's to say. All return Markdown."""

import re

from bot.diagnosis.model import Failure, MovedVersion, Phase
from bot.logs.clean import shown
from bot.render.durations import describe_hang
from bot.render.markup import code, link, prose
from bot.render.phrases import GAPS, cite, commit, count, issue_link, label, span
from bot.render.suspects import first_suspect
from bot.render.track_record import odds, why_doubted
from bot.verdict.comparison import moved_under
from bot.verdict.edits import is_aside, is_lock
from bot.verdict.facts import Case, History, KnownIssue
from bot.verdict.model import (
    EXCUSES,
    NEEDS_ACTION,
    Comparison,
    Doubt,
    JudgedFailure,
    Judgement,
    Level,
    Link,
    Reach,
    Seen,
    Verdict,
)
from bot.verdict.releases import release_behind
from bot.verdict.witnesses import (
    FLAKY_DAYS,
    FLAKY_RECOVERIES,
    FLAKY_STREAKS,
    WIDESPREAD_HOURS,
    is_widespread,
    one_per_author,
)

VERSIONS_NAMED = 3

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_AND_RERUN = re.compile(r"(?i),? (?:and|then|or) re-?run (?:the job|it)(?=\.$)")
_SAYS_TO_RERUN = re.compile(r"(?i)(?:^|, |please )re-?run (?:the|this|it)\b|^a re-?run (?:may|usually|often)")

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
    cause, verdict = judgement.cause, judgement.verdict
    if cause is None or verdict is Verdict.UNKNOWN:
        return []
    overruled = (
        verdict in (Verdict.FLAKY, Verdict.OUTSIDE_CHANGE)
        or (cause.blame == "infra" and verdict in (*NEEDS_ACTION, Verdict.KNOWN_ISSUE))
        or (judgement.repeated and cause.blame != "change")
        or (cause.category == "test" and verdict is not Verdict.NEEDS_FIX and cause.blame == "change")
    )
    kept = followable(cause.advice, judgement)
    said = [prose(kept)] if kept and not overruled else []
    return [*said, link("More", cause.link)] if cause.link else said


def followable(rules_advice: str | None, judgement: Judgement) -> str | None:
    """Without its word on re-running, where the author cannot re-run or the next action is another."""
    helps = judgement.may_rerun or (judgement.verdict is Verdict.NEEDS_FIX and not judgement.repeated)
    if not rules_advice or (helps and judgement.extras.can_rerun and not judgement.case.in_merge_queue):
        return rules_advice
    sentences = (_AND_RERUN.sub("", sentence) for sentence in _SENTENCE_END.split(rules_advice))
    return " ".join(sentence for sentence in sentences if not _SAYS_TO_RERUN.search(sentence)) or None


def reasons(judgement: Judgement) -> list[str]:
    if judgement.recalled:
        return [prose(sentence, 1000) for sentence in judgement.recalled]
    case, failure = judgement.case, judgement.failure
    said = [_hang(case), *_for_the_verdict(judgement)]
    if failure and failure.needs_secret and case.gets_no_secrets:
        whose = "a fork" if case.gets_no_secrets == "fork" else "Dependabot"
        said.append(f"It wants a secret or a permission that runs from {whose} do not get.")
    if judgement.repeated:
        said.append("It failed again on a re-run.")
    said.append(odds(judgement))
    if judgement.is_of_earlier_attempt:
        said.append("This is what an earlier attempt found. The re-run stopped before it got as far.")
    said += _override(judgement)
    if judgement.verdict in (*NEEDS_ACTION, Verdict.OUTSIDE_CHANGE, Verdict.WIDESPREAD) and case.base:
        since = f"since this job passed on {code(case.base.branch)}"
        said.append(
            moved_versions(
                case.moved, since, bool(judgement.decisive and judgement.decisive.reach.unread is None)
            )
        )
    if case.on_bad_runner:
        said.append(f"Its runner, {code(case.runner or '')}, fails far more than its share of jobs.")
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


def recoveries(history: History) -> str:
    times = count(len(history.recoveries), "time")
    return f"failed, then passed, {times} in {FLAKY_DAYS} days{cite(history.recoveries)}"


def elsewhere(history: History) -> str:
    authors = one_per_author(history.nearby)
    whose = count(len(authors), "other author")
    return f"hit the pull requests of {whose} within {WIDESPREAD_HOURS} hours{cite(authors)}"


def _for_the_verdict(judgement: Judgement) -> list[str]:
    case, judged = judgement.case, judgement.decisive
    excused = {one.verdict: one for one in reversed(judgement.failures) if one.verdict in EXCUSES}
    if judged is None or None not in judgement.excuses:
        return [
            _excuse(excused[verdict], case, excused[verdict] is judged)
            for verdict in EXCUSES
            if verdict in excused
        ]
    suspect, is_blamed = first_suspect(judgement), judged.verdict is Verdict.NEEDS_FIX
    said = [_blame(judged, case, bool(suspect))] if is_blamed else _doubts(judged, case, bool(suspect))
    said.insert(0, suspect)
    if (issue := case.issue_of(judged.failure)) and issue.state != "open":
        said.append(_lapsed(issue))
    history = case.history_of(judged.failure)
    if judged.seen is Seen.NOWHERE and history.broke_default_at and is_widespread(history.nearby):
        said.append("Others met it while base had it, so this change may bring it back.")
    if excused:
        others = count(sum(excuse is not None for excuse in judgement.excuses), "other failure")
        labels = ", ".join(label(verdict).words.lower() for verdict in EXCUSES if verdict in excused)
        said.append(f"Not counted: {others} in this job ({labels}).")
    return said


def _excuse(judged: JudgedFailure, case: Case, is_shown: bool) -> str:
    failure, base = judged.failure, case.base
    subject = "It" if is_shown else code(failure.test or failure.text, 80)
    if judged.seen is Seen.ON_BASE and base and base.fixed_in:
        return f"{code(base.branch)} has been fixed since ({commit(base.fixed_in)})."
    if judged.confidence == "confirmed":
        witness = _witness(judged, case)
        return witness and f"{subject} {witness}."
    how = (
        f"failed {_PHASES[failure.phase]}"
        if failure.phase
        else "is intermittent"
        if failure.transient
        else ""
    )
    facts = " and ".join(
        filter(None, [how, "" if failure.transient and not judged.repeated else _passed(judged, case)])
    )
    return (
        f"{subject} is probably not this change's: it {facts}, and the change edits nothing that bears on it."
    )


def _witness(judged: JudgedFailure, case: Case) -> str:
    history, issue = case.history_of(judged.failure), case.issue_of(judged.failure)
    match judged.seen:
        case Seen.KNOWN_ISSUE if issue:
            return f"is known issue {issue_link(issue)}"
        case Seen.WIDESPREAD:
            return elsewhere(history)
        case Seen.OTHER_REPOSITORIES:
            return _in_other_repositories(judged.failure, case)
        case Seen.CALLED_FLAKY:
            return f"is a flake, says {code(case.who_called_flaky(judged.failure) or '')}"
        case Seen.LISTED:
            return "is listed in `flaky_tests`"
        case Seen.ONE_RUNNER:
            return f"has struck only on the runner {code(case.runner or '')}, where it {recoveries(history)}"
        case Seen.FLAKED:
            return _why_flaky(history)
    return ""


def _in_other_repositories(failure: Failure, case: Case) -> str:
    """They may be private, so it gives no name, count or link."""
    release = release_behind(failure, case)
    what = f"came with {code(release.name, 80)} {code(release.after, 40)}" if release else "is an outage"
    return f"{what}, which has hit other work of this repository's owner too"


def _why_flaky(history: History) -> str:
    if len(history.recoveries) >= FLAKY_RECOVERIES:
        return recoveries(history)
    if (recovery := history.recovery_after_streak) and len(history.streaks) < FLAKY_STREAKS:
        on_default = f"came and went on the default branch{cite(history.streaks[-1:])}"
        return f"{on_default}, and later failed, then passed, on one commit{cite([recovery])}"
    times = count(len(history.streaks), "time")
    return f"came and went on the default branch {times} in {FLAKY_DAYS} days{cite(history.streaks)}"


def _blame(judged: JudgedFailure, case: Case, has_suspect: bool) -> str:
    """A file that is no suspect would mislead, so none is named."""
    if judged.reach.link is Link.POLICY or (has_suspect and judged.confidence == "confirmed"):
        return ""
    probably, passed = "probably " * (judged.confidence == "likely"), _passed(judged, case)
    what = "" if has_suspect or passed else ", which edits what the step runs or reads"
    return f"It is {probably}this change's{what}" + (f": the job {passed}." if passed else ".")


def _doubts(judged: JudgedFailure, case: Case, has_suspect: bool) -> list[str]:
    """Why it is neither blamed nor excused, and what would settle it."""
    reach, failure = judged.reach, judged.failure
    said = [_doubt(judged, case)]
    if reach.unread is not None:
        said.append(
            f"The diff of {code(reach.unread)} is too large to read."
            if reach.unread and not is_aside(reach.unread)
            else "The diff could not be read in full."
        )
    if reach.level <= Level.INPUT and judged.doubt is Doubt.WITNESS:
        said.append(f"But this change {_reach(reach)}.")
    elif reach.level <= Level.INPUT and not (has_suspect or is_aside(reach.path) or is_lock(reach.path)):
        said.append(f"This change {_reach(reach)}.")
    if failure.only_in_report and (case.base and any(map(failure.is_same_as, case.base.failures))):
        said.append("Only a test report shows it, which never excuses.")
    if not (any(said) or has_suspect):
        said.append("Nothing shows whether this change caused it.")
    if failure.transient or judged.may_rerun:
        return [*said, "It may be chance." * (not judged.repeated)]
    is_uncompared = judged.comparison is Comparison.UNKNOWN and case.base and case.base.state == "unknown"
    return [
        *said,
        f"A run of this job on {code(case.base.branch)} would tell." if case.base and is_uncompared else "",
    ]


def _doubt(judged: JudgedFailure, case: Case) -> str:
    failure = judged.failure
    match judged.doubt:
        case Doubt.WITNESS if witness := _witness(judged, case):
            return f"It {witness}."
        case Doubt.VERSION_MOVED if moved := moved_under(failure, case, judged.reach):
            return f"It may come from {code(moved.name)}, which is not what it was on base."
        case Doubt.OFTEN_WRONG:
            return why_doubted(judged, case)
        case Doubt.SEEN_BY_OTHERS:
            others = case.history_of(failure).unrelated
            whose = count(len(others), "other author")
            return f"It may be flaky: it also hit {whose} whose changes did not touch its file{cite(others)}."
        case Doubt.LIKE_BASE if judged.reach.unread is None and not failure.only_in_report:
            return "Base has the same error, but in another place."
    return f"This is worded like an outage, but {prose(failure.veto)}." if failure.veto else ""


def _reach(reach: Reach) -> str:
    path, name = code(shown(reach.path)), code(shown(reach.name), 80)
    match reach.link:
        case Link.PLACE | Link.TRACE if reach.level is Level.LINE:
            return f"adds line {reach.line} of {path}, " + (
                "which the error points at" if reach.link is Link.PLACE else "which is in its stack trace"
            )
        case Link.PLACE:
            return f"edits {path}, which the failure names"
        case Link.TRACE:
            return f"edits {path}, which is in its stack trace"
        case Link.ADDS:
            return f"adds {name} to {path}"
        case Link.REMOVES:
            return f"removes {name} from {path}"
        case Link.INPUT:
            return f"edits {path}, which the step reads"
    return "edits code or data that the step may run"


def _passed(judged: JudgedFailure, case: Case) -> str:
    if green := case.last_green:
        return f"passed on an earlier commit ({commit(green.sha, green.url)})"
    if green := case.green_elsewhere:
        return f"passed on another pull request ({commit(green.sha, green.url)})"
    if case.base is None or judged.comparison is Comparison.UNKNOWN:
        return ""
    how = "passed" if case.base.state == "passed" else "does not fail so"
    return f"{how} on {code(case.base.branch)}"


def _lapsed(issue: KnownIssue) -> str:
    return f"It was known issue {issue_link(issue)}, " + {
        "fixed_on_base": "which has been fixed since this job ran.",
        "fixed_here": "which this pull request says that it fixes.",
        "unreadable": "which could not be read.",
    }.get(issue.state, "which is closed.")


def _override(judgement: Judgement) -> list[str]:
    case, override = judgement.case, judgement.override
    is_partial = override == "incomplete"
    return [
        "The job is listed in `never_flaky`." * (override == "never_flaky"),
        f"{code(case.called_real_by or '')} says that it is a real failure." * (override == "called_real"),
        "Nothing is excused while the configuration cannot be used." * (override == "lost_config"),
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
    return f"{describe_hang(hang, code)}{usually}."
