"""The scorecard's words, tables and JSON, for the report and for a replay."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from bot.insights.outcomes import JudgedJob, Outcome
from bot.insights.scorecard import Score, Scorecard
from bot.render.phrases import count, label
from bot.render.tables import Section, percent, row
from bot.verdict.model import Verdict

LIMITS = (
    "An outcome is evidence, not proof: a change can add a race that passes on a re-run, "
    "and a flake can pass after a push that comes near it. "
    "Failures that nobody re-ran, fixed or merged stay unknown, and may differ from the rest."
)

_HAPPENED = {
    Outcome.PASSED_ON_RERUN: "the same commit passed",
    Outcome.FIXED_BY_BASE: "it passed after nothing but base came in",
    Outcome.MERGED_AND_PASSED: "it was merged red, and base passed",
    Outcome.FIXED_BY_CHANGE: "it passed after a push that reaches the failure",
    Outcome.BROKE_BASE: "it was merged red, and base then failed so",
    Outcome.UNKNOWN: "nothing showed whose it was",
}


def what_happened(job: JudgedJob) -> str:
    return _HAPPENED.get(job.outcome) or f"a maintainer called it {job.correction}"


def job_json(job: JudgedJob) -> dict[str, Any]:
    names = ("pull", "sha", "name", "url", "verdict", "confidence", "rule", "outcome", "outcome_url")
    return {name: getattr(job, name) for name in names} | ({"repo": job.repository} if job.repository else {})


def scorecard_json(card: Scorecard) -> dict[str, Any]:
    def scores(by_name: Mapping[str, Score]) -> dict[str, Any]:
        return {name: asdict(score) for name, score in by_name.items()}

    return {
        "scorecard": scores(card.by_verdict),
        "scorecard_by_confidence": scores(card.by_confidence),
        "scorecard_by_rule": scores(card.by_rule),
        "could_not_say": card.could_not_say,
        "wrong_verdicts": list(map(job_json, card.wrong)),
        "disputes": list(map(asdict, card.disputes)),
    }


def scorecard_sections(card: Scorecard) -> list[Section]:
    """A table with no rows is left out, but for the first."""
    rest = (
        _scores("confidence", "By confidence", "Of the verdicts that blame or excuse.", card.by_confidence),
        _scores(
            "rule",
            "By rule",
            "The most often wrong first. A failure with no rule goes by its category.",
            card.by_rule,
        ),
        wrong_verdicts(card),
        _disputes(card),
    )
    return [by_verdict(card), *(section for section in rest if section.rows)]


def by_verdict(card: Scorecard) -> Section:
    unsure = f"{card.could_not_say:,} of {count(card.judged, 'failure')}"
    share = percent(card.could_not_say, card.judged)
    about = f"Each verdict, graded by what happened next. whyred could not say for {unsure} ({share})."
    named = {label(Verdict(name)).words: score for name, score in card.by_verdict.items()}
    return _scores("verdict", "Scorecard", f"{about} {LIMITS}", named)


def wrong_verdicts(card: Scorecard) -> Section:
    rows = [
        row(
            f"{job.repository}#{job.pull} {job.name}: {job.title}".replace("`", "").removesuffix(": "),
            label(job.verdict).words,
            job.confidence,
            detail=f"Then {what_happened(job)}.",
            url=job.url,
            detail_url=job.outcome_url,
        )
        for job in card.wrong
    ]
    about = "Newest first. Each links to the failure, and to what happened next."
    return Section("wrong", "Wrong verdicts", about, ("Job", "Verdict", "Confidence"), rows, "None is known.")


def _scores(by: str, title: str, about: str, scores: Mapping[str, Score]) -> Section:
    rows = [row(name, score.right, score.wrong, score.unknown) for name, score in scores.items()]
    columns = (by.capitalize(), "Right", "Wrong", "Unknown")
    return Section(f"by-{by}", title, about, columns, rows, "No failure of a pull request was judged.")


def _disputes(card: Scorecard) -> Section:
    rows = [
        row(
            f"{one.repository}#{one.pull} {one.name}",
            label(Verdict(one.verdict)).words,
            detail=f"{one.login}: {one.why}".removesuffix(": "),
            url=one.url,
        )
        for one in card.disputes
    ]
    about = f"{count(len(rows), 'dispute')} by `@bot wrong`. Anyone may say that, so it grades nothing."
    return Section("disputes", "Disputed verdicts", about, ("Job", "Verdict"), rows, "")
