"""What the `whyred` check run says."""

from bot.render import phrases
from bot.render.comment import broken_config_note
from bot.render.entries import title_for
from bot.render.markup import clean, code, link, paragraphs
from bot.render.next_action import next_line
from bot.render.status import fitted_json, status_of
from bot.render.suspects import why
from bot.render.untested import untested_section
from bot.verdict.check import CheckResult
from bot.verdict.model import Judgement, SourceLink, Suspect, Verdict
from bot.verdict.summary import Summary

MAX_ANNOTATIONS = 50  # what GitHub takes in one request
JOBS_LISTED = 50


def check_output(
    result: CheckResult, summary: Summary, repo: str, pull: int | None, *, is_shared: bool = False
) -> dict[str, object]:
    """`is_shared` says that the commit is the head of other pull requests too."""
    shared = f"Several pull requests have this commit and share its check. This is the result of #{pull}."
    lines = "\n".join(_line(j, summary) for j in summary.shown[:JOBS_LISTED])
    title, explanation = _verdict(result, summary)
    next_step = next_line(summary) if result.conclusion == "failure" else None
    to_fix = [j for j in summary.shown if j.verdict is Verdict.NEEDS_FIX and result.conclusion]
    places = {(place.path, place.line): (place, j) for j in to_fix if (place := _place_of(j))}
    return {
        "title": title,
        "summary": paragraphs(explanation, shared * is_shared, untested_section(summary), lines, next_step),
        "text": f"```json\n{fitted_json(status_of(summary, repo, pull))}\n```",
        "annotations": [_annotation(*pair) for pair in places.values()][:MAX_ANNOTATIONS],
    }


def _verdict(result: CheckResult, summary: Summary) -> tuple[str, str]:
    names = phrases.jobs(result.names, 10)
    match result.obstacle:
        case "failures":
            return (
                f"{phrases.count(len(result.names), 'job')} failed",
                f"No verdict in `check.accept` covers {names}.",
            )
        case "untested":
            return (
                "The change was not fully tested",
                "It passes once that work has run, or a maintainer has waived it.",
            )
        case "running" if result.names:
            return (
                "Waiting for CI",
                f"Not ended when whyred last looked: {names}. List in `ignore_jobs` what never ends.",
            )
        case "running" if summary.awaiting_approval:
            return "Waiting for CI", "A maintainer must approve it."
        case "running":
            return "Waiting for CI", "The logs of the failed jobs are being read."
        case "not_started":
            return (
                "Waiting for CI to start",
                f"What normally runs has not started: {names}. A conflict or `[skip ci]` keeps it from "
                "starting. If it need not run, ask a maintainer to waive it.",
            )
        case "expected":
            return "Waiting for expected jobs", f"No job has reported for {names}."
        case "cancelled":
            return (
                "Not every job ran to its end",
                f"Cancelled: {names}." if names else "A run ended with no result.",
            )
        case "approval":
            return "CI was never approved", "Push again, and ask a maintainer to approve the run."
        case "unreadable":
            return (
                "Not every result could be read",
                f"The App lacks the permission to read {' and '.join(result.names)}.",
            )
        case "configuration":
            broken = summary.broken_config  # with green CI, no comment names the parent
            return "The configuration cannot be used", paragraphs(
                "Mend `.github/whyred.yml` on the default branch.",
                broken_config_note(broken) if broken and broken.has_parents else None,
            )
        case None if result.conclusion is None:
            return "Waiting for CI to start", "Nothing that tests this commit has reported yet."
        case None if result.conclusion == "neutral":
            return (
                "No CI ran",
                "Nothing tested this commit, and nothing is expected to. This does not block the merge.",
            )
        case None if summary.judgements or summary.ignored:
            return (
                "Every failure is accepted",
                "Each is ignored, is allowed to fail, has a verdict in `check.accept`, or was waived.",
            )
        case None:
            return "Every job is green", "Nothing failed."


def _line(judgement: Judgement, summary: Summary) -> str:
    case, label = judgement.case, phrases.label_of(judgement)
    waived = f"; waived by {code(case.waiver.login)}: {code(case.waiver.reason, 300)}" if case.waiver else ""
    allowed = "; allowed to fail" * (case.key in summary.allowed_to_fail)
    return f"- {label.icon} {link(code(case.name), case.url)}: {label.words.lower()}{allowed}{waived}"


def _place_of(judgement: Judgement) -> Suspect | SourceLink | None:
    """The first suspect whose file the head has, or else the error's own place."""
    return next((one for one in judgement.extras.suspects if not one.is_removed), judgement.extras.source)


def _annotation(source: Suspect | SourceLink, judgement: Judgement) -> dict[str, object]:
    failure = judgement.failure
    reason = f"\n\n{why(source)}" if isinstance(source, Suspect) else ""
    return {
        "path": source.path,
        "start_line": source.line or 1,
        "end_line": source.line or 1,
        "annotation_level": "failure",
        "title": clean(f"{judgement.case.name}: {title_for(judgement).text}", 250),
        "message": clean(failure.text if failure else "It failed.", 1000) + reason,
    }
