"""A commit's verdicts as data: for `whyred status --json`, the MCP server, the action and the check run."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace

from bot.diagnosis.model import Cause
from bot.render import phrases
from bot.render.entries import Entry, group, title_for
from bot.render.markup import clean, plain, safe_command
from bot.render.next_action import how
from bot.render.reasons import advice, followable, reasons
from bot.render.suspects import why
from bot.rules.model import Blame, Category
from bot.verdict.model import Confidence, Judgement, Verdict
from bot.verdict.next_action import Do, Who, next_action
from bot.verdict.summary import State, Summary

MAX_JSON_CHARS = 65_000  # what a check run takes; also safe in an environment variable
_UNTESTED_KEPT = 30
_NAME_CHARS = 150
_PATH_CHARS = 500


@dataclass(frozen=True, slots=True)
class CauseData:
    line: int
    text: str
    rule: str | None
    category: Category
    blame: Blame
    advice: str | None
    veto: str | None


@dataclass(frozen=True, slots=True)
class SuspectData:
    path: str
    line: int | None
    why: str


@dataclass(frozen=True, slots=True)
class JobStatus:
    name: str
    url: str
    verdict: Verdict
    confidence: Confidence | None
    title: str
    reasons: list[str]
    cause: CauseData | None
    failed_tests: list[str]
    reproduce: str | None
    log_url: str | None
    source_url: str | None
    blocks_merge: bool | None
    waived_by: str | None
    suspects: list[SuspectData] = field(default_factory=list)  # best first

    def without_details(self) -> "JobStatus":
        return replace(self, reasons=[], cause=None, failed_tests=[], reproduce=None, suspects=[])


@dataclass(frozen=True, slots=True)
class NextActionData:
    do: Do
    who: Who
    how: str


@dataclass(frozen=True, slots=True)
class CauseGroup:
    """The jobs that failed in one way."""

    title: str
    verdict: Verdict
    confidence: Confidence | None
    jobs: list[str]


@dataclass(frozen=True, slots=True)
class Progress:
    """The jobs of the workflow runs that have not ended. GitHub lists a job only once it can start."""

    ended: int
    total: int

    def __str__(self) -> str:
        return f"{self.ended:,} of {phrases.count(self.total, 'job')} ended"


@dataclass(frozen=True, slots=True)
class Status:
    repo: str
    pull: int | None
    sha: str
    state: State
    next_action: NextActionData
    causes: list[CauseGroup]
    jobs: list[JobStatus]
    notes: list[str]
    untested: list[str] = field(default_factory=list)  # what a failure kept from running, unless it is waived
    progress: Progress | None = None

    def as_json(self) -> str:
        return json.dumps(asdict(self))


def status_of(summary: Summary, repo: str, pull: int | None, notes: list[str] | None = None) -> Status:
    entries, action = group(summary.shown), next_action(summary)
    going = [run for run in summary.runs if not run.ended]
    progress = Progress(sum(run.jobs_ended for run in going), sum(run.jobs for run in going))
    return Status(
        repo,
        pull,
        summary.sha,
        summary.state,
        NextActionData(action.do, action.who, plain(how(action, summary))),
        causes=[_cause_group(entry) for entry in entries],
        jobs=[job_status(judgement) for entry in entries for judgement in entry.judgements],
        notes=[*_notes(summary), *(notes or ())],
        untested=list(dict.fromkeys(one.name for one in summary.blocking_untested)),
        progress=progress if summary.running and progress.total else None,
    )


def _cause_group(entry: Entry) -> CauseGroup:
    first, names = entry.first, [judgement.case.name for judgement in entry.judgements]
    return CauseGroup(title_for(first).text, first.verdict, first.confidence, names)


def fitted_json(status: Status) -> str:
    """A merge tool needs each job's verdict most, so all else goes first. The JSON is always whole."""
    status = replace(status, untested=[name[:_NAME_CHARS] for name in status.untested[:_UNTESTED_KEPT]])
    bare = [job.without_details() for job in status.jobs]
    barest = [replace(job, title="", url="", log_url=None, source_url=None) for job in bare]
    for jobs in (status.jobs, bare, barest):
        if len(text := _json(replace(status, jobs=jobs))) <= MAX_JSON_CHARS:
            return text
    status = replace(status, causes=[], notes=[*status.notes, "The causes did not fit."])
    text = _json(replace(status, jobs=barest))
    kept = len(barest)
    while len(text) > MAX_JSON_CHARS:
        kept = kept * 9 // 10
        text = _json(
            replace(status, jobs=barest[:kept], notes=[f"{len(barest) - kept} more jobs did not fit."])
        )
    return text


def _json(status: Status) -> str:
    return status.as_json().replace("`", "\\u0060")  # so that it cannot end its fence


def job_status(judgement: Judgement) -> JobStatus:
    case, failure, extras = judgement.case, judgement.failure, judgement.extras
    said = (
        [f"No cause was found: {phrases.why_unknown(case)}."] if judgement.verdict is Verdict.UNKNOWN else []
    )
    if case.base:
        compared = phrases.base_result(case.base, judgement)
        said.append(f"{compared[0].upper()}{compared[1:]}.")
    return JobStatus(
        name=case.name,
        url=case.url,
        verdict=judgement.verdict,
        confidence=judgement.confidence,
        title=title_for(judgement).text,
        reasons=[plain(sentence) for sentence in (*said, *advice(judgement), *reasons(judgement))],
        cause=_cause(judgement),
        failed_tests=list(case.diagnosis.failed_tests),
        reproduce=safe_command(judgement.reproduce, failure.test if failure else None),
        log_url=extras.log_url,
        source_url=extras.source.url if extras.source else None,
        blocks_merge=extras.blocks_merge,
        waived_by=case.waiver.login if case.waiver else None,
        suspects=[SuspectData(clean(one.path, _PATH_CHARS), one.line, why(one)) for one in extras.suspects],
    )


def _cause(judgement: Judgement) -> CauseData | None:
    """Of the failure that decided the verdict, which is the one to act on."""
    cause, failure = judgement.cause, judgement.failure
    if cause is None and failure:
        line = next((row.line for row in failure.context if row.text.strip() in failure.text), 0)
        cause = Cause(line, failure.text, failure.category, failure.blame, failure.rule, veto=failure.veto)
    if cause is None:
        return None
    said = followable(cause.advice, judgement)
    return CauseData(cause.line, cause.text, cause.rule, cause.category, cause.blame, said, cause.veto)


def _some(names: Sequence[str]) -> str:
    return phrases.some_of([name[:_NAME_CHARS] for name in names], 3)


def _notes(summary: Summary) -> list[str]:
    cancelled = sum(
        j.verdict is Verdict.LEFT_OUT and j.case.conclusion == "cancelled" for j in summary.judgements
    )
    cancelled += summary.abandoned
    broken = summary.broken_config
    allowed = [j.case.name for j in summary.shown if j.case.key in summary.allowed_to_fail]
    waived = [one.name for one in summary.untested if one.waived_by]
    notes = [
        f"Waiting for {_some(summary.waiting_for)}." * bool(summary.waiting_for),
        f"What normally runs has not started: {_some(summary.not_started)}." * bool(summary.not_started),
        f"Not tested, and waived: {_some(waived)}." * bool(waived),
        f"Allowed to fail by continue-on-error: {_some(allowed)}." * bool(allowed),
        "Other jobs are still running." * (summary.running and bool(summary.shown)),
        "CI is waiting for a maintainer's approval." * summary.awaiting_approval,
        "Nobody approved CI in time." * summary.approval_expired,
        f"{phrases.count(cancelled, 'job')} ended with no result." * bool(cancelled),
        f"{phrases.count(summary.ignored, 'job')} in ignore_jobs did not pass." * bool(summary.ignored),
        f"Not read, for lack of permission: {' and '.join(summary.unreadable)}." * bool(summary.unreadable),
        f"{broken.path} could not be used, so only the built-in rules were." if broken else "",
        f"Nothing is excused until it is mended: {broken.problems[0][1]}."
        if broken and broken.has_parents
        else "",
    ]
    return list(filter(None, notes))
