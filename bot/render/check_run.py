"""What the `whyred` check run says."""

from bot.render import phrases
from bot.render.entries import title_for
from bot.render.markup import clean, code, link, paragraphs
from bot.render.status import fitted_json, status_of
from bot.verdict.check import CheckResult
from bot.verdict.model import Judgement, Source, Verdict
from bot.verdict.summary import Summary

MAX_ANNOTATIONS = 50  # what GitHub takes in one request
JOBS_LISTED = 50


def check_output(result: CheckResult, summary: Summary, repo: str, pull: int | None) -> dict[str, object]:
    title, explanation = _verdict(result, summary)
    to_fix = [j for j in summary.shown if j.verdict is Verdict.NEEDS_FIX and result.conclusion]
    sources = {j.extras.source: j for j in to_fix if j.extras.source}
    return {
        "title": title,
        "summary": paragraphs(explanation, "\n".join(map(_line, summary.shown[:JOBS_LISTED]))),
        "text": f"```json\n{fitted_json(status_of(summary, repo, pull))}\n```",
        "annotations": [_annotation(*pair) for pair in sources.items()][:MAX_ANNOTATIONS],
    }


def _verdict(result: CheckResult, summary: Summary) -> tuple[str, str]:
    names = phrases.jobs(result.names, 10)
    match result.obstacle:
        case "failures":
            return (
                f"{phrases.count(len(result.names), 'job')} failed",
                f"No verdict in `check.accept` covers {names}.",
            )
        case "expected":
            return "Waiting for expected jobs", f"No job has reported for {names}."
        case "cancelled":
            return (
                "Not every job ran to its end",
                f"Re-run what was cancelled{f': {names}' if names else ''}.",
            )
        case "approval":
            return "CI was never approved", "Push again, and ask a maintainer to approve the run."
        case "unreadable":
            return (
                "Not every result could be read",
                f"The App lacks the permission to read {' and '.join(result.names)}.",
            )
        case "configuration":
            return "The configuration cannot be used", "Mend `.github/whyred.yml` on the default branch."
        case None if result.conclusion is None:
            return "Waiting for CI", "It ends when every job has."
        case None if result.conclusion == "neutral":
            return "No CI ran", "This commit started no job, and `check.expect` asks for none."
        case None if summary.judgements or summary.ignored:
            return (
                "Every failure is accepted",
                "Each is ignored, has a verdict in `check.accept`, or was waived.",
            )
        case None:
            return "Every job is green", "Nothing failed."


def _line(judgement: Judgement) -> str:
    case, label = judgement.case, phrases.label(judgement.verdict)
    waived = f"; waived by {code(case.waiver.login)}: {code(case.waiver.reason, 300)}" if case.waiver else ""
    return f"- {label.icon} {link(code(case.name), case.url)}: {label.words.lower()}{waived}"


def _annotation(source: Source, judgement: Judgement) -> dict[str, object]:
    failure = judgement.failure
    return {
        "path": source.path,
        "start_line": source.line or 1,
        "end_line": source.line or 1,
        "annotation_level": "failure",
        "title": clean(f"{judgement.case.name}: {title_for(judgement).text}", 250),
        "message": clean(failure.text if failure else "It failed.", 1000),
    }
