"""The long form of one job: the reply to `explain`, and `whyred explain --markdown`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from bot.diagnosis.frameworks.reproduce import command_of_job
from bot.diagnosis.model import Diagnosis, Line, MovedVersion
from bot.render import phrases
from bot.render.durations import describe_hang
from bot.render.entries import places
from bot.render.markup import code, excerpt, fence, fold, link, paragraphs, prose, reproduce
from bot.render.reasons import elsewhere, followable, moved_versions, reasons, recoveries
from bot.rules.reference import OWNER_ORIGIN, PRIVATE_ORIGIN
from bot.rules.suggest import suggest_rule
from bot.verdict.facts import Gap
from bot.verdict.model import Judgement, Verdict

LISTED = 10

Origins = Mapping[str, str]  # from a rule's id to the repository whose file has it

_OUTCOMES = {
    "failed": ("❌", "failed"),
    "cancelled": ("⚪", "was cancelled"),
    "passed": ("✅", "passed"),
    "unknown": ("❔", "shows no result"),
}
_BLAMES = {
    "infra": "a re-run may well pass",
    "change": "code or configuration must change",
    "unclear": "the log does not show whose fault it is",
}
_CANCELLATIONS = {
    "fail-fast": "It was cancelled because another job of its matrix failed.",
    "superseded": "It was cancelled in favour of a newer run.",
    "person": "Someone cancelled it.",
}


def diagnosis_markdown(
    diagnosis: Diagnosis,
    url: str | None = None,
    gap: Gap | None = None,
    moved: tuple[MovedVersion, ...] = (),
    origins: Origins | None = None,
) -> str:
    icon, outcome = _OUTCOMES[diagnosis.outcome]
    name = link(code(diagnosis.job), url) if diagnosis.job else "The job"
    return paragraphs(
        f"### {icon} {name} {outcome}",
        _finding(diagnosis, origins),
        f"{describe_hang(diagnosis.hang, code)}." if diagnosis.hang else None,
        moved_versions(moved, "since the passing log"),
        "The log was cut, so a part of it was not read." if diagnosis.truncated else None,
        f"There was no log to read: {phrases.GAPS[gap]}." if gap else None,
        _appendix(diagnosis)
        or ("Its log shows no known problem." if diagnosis.outcome == "passed" and not gap else None),
    )


def judgement_markdown(judgement: Judgement, origins: Origins | None = None) -> str:
    case = judgement.case
    icon, label = phrases.label_of(judgement)
    unknown = judgement.verdict is Verdict.UNKNOWN
    return paragraphs(
        f"### {icon} {link(code(case.name), case.url)}: {label.lower()}",
        f"No cause was found: {phrases.why_unknown(case)}." if unknown else None,
        _finding(case.diagnosis, origins, judgement),
        " · ".join(places(judgement)) if judgement.extras.log_url or judgement.extras.source else None,
        " ".join(reasons(judgement)),
        _history(judgement),
        _appendix(case.diagnosis),
    )


def failed_test_markdown(judgement: Judgement, place: int, other_jobs: Sequence[str]) -> str:
    """One failed test of a job, which need not be the failure that decided the job's verdict."""
    diagnosis = judgement.case.diagnosis
    failure, judged = diagnosis.failures[place], judgement.failures[place : place + 1]
    verdict, confidence = (judged[0].verdict, judged[0].confidence) if judged else (judgement.verdict, None)
    issues = {0: judgement.case.issues[place]} if place in judgement.case.issues else {}
    case = replace(
        judgement.case, diagnosis=replace(diagnosis, failures=(failure,), cause=None), issues=issues
    )
    its_own = Judgement(case, verdict, confidence, judged, judgement.override)
    icon, label = phrases.label_of(its_own)
    also = f", and in {phrases.jobs(other_jobs, 5)}" if other_jobs else ""
    return paragraphs(
        f"### {icon} {code(failure.test or '', 200)}: {label.lower()}",
        f"In {link(code(case.name), case.url)}{also}.",
        excerpt(failure.context or [Line(0, failure.text)], numbered=True),
        " ".join(reasons(its_own)),
        _history(its_own),
        reproduce(failure.reproduce, failure.test, 1000),
    )


def _finding(diagnosis: Diagnosis, origins: Origins | None, judgement: Judgement | None = None) -> str:
    cause = diagnosis.cause
    if cause is None:
        said = excerpt(diagnosis.excerpt) if diagnosis.excerpt else ""
        return _CANCELLATIONS.get(diagnosis.cancellation or "", said)
    advice = followable(cause.advice, judgement) if judgement else cause.advice
    facts = [
        f"**{prose(cause.title, 200)}**" if cause.title else None,
        f"step {code(diagnosis.step)}" if diagnosis.step else None,
        _rule(cause.rule, origins or {}) if cause.rule else "no rule matched",
        f"{cause.category}: {_BLAMES[cause.blame]}",
    ]
    return paragraphs(
        " · ".join(filter(None, facts)),
        excerpt(diagnosis.excerpt, numbered=True, cause=cause.line)
        if diagnosis.excerpt
        else fence([cause.text]),
        " ".join(filter(None, [prose(advice or ""), cause.link and link("More", cause.link)])),
        f"Its rule blames infrastructure, but {prose(cause.veto)}." if cause.veto else None,
        f"Chosen because: {prose('; '.join(cause.signals))}." if cause.signals else None,
    )


def _rule(rule: str, origins: Origins) -> str:
    origin = origins.get(rule)
    return f"rule {code(rule)}" + (
        f" from {origin if origin in (OWNER_ORIGIN, PRIVATE_ORIGIN) else code(origin)}" if origin else ""
    )


def _history(judgement: Judgement) -> str | None:
    case, failure = judgement.case, judgement.failure
    if judgement.verdict is Verdict.LEFT_OUT:
        return None
    items = [f"Base: {phrases.base_result(case.base, judgement)}"] if case.base else []
    if failure and failure.fingerprint:
        history = case.history_of(failure)
        items.append(f"On other authors' commits: {recoveries(history)}")
        items.append(f"At the time: {elsewhere(history)}")
    elif failure:
        items.append("The failure is too generic to look up, so history cannot excuse it")
    return "\n".join(["**History**", *(f"- {item}." for item in items)]) if items else None


def _appendix(diagnosis: Diagnosis) -> str:
    failed = [code(test) for test in diagnosis.failed_tests]
    flaky = [code(test) for test in diagnosis.flaky_tests]
    notes = [
        f"- {_where(note.line)}{prose(note.title or note.rule, 150)} ({code(note.rule)}): {code(note.text)}"
        + (f". {prose(note.advice, 300)}" if note.advice else "")
        for note in diagnosis.notes[:LISTED]
    ]
    losers = [
        f"- {_where(loser.line)}{code(loser.text)}: {prose(loser.why_lost, 200)}"
        for loser in diagnosis.runners_up[:LISTED]
    ]
    return paragraphs(
        f"Failed tests: {phrases.some_of(failed, LISTED)}" if failed else None,
        f"Passed on a retry: {phrases.some_of(flaky, LISTED)}" if flaky else None,
        reproduce(
            command_of_job(diagnosis), diagnosis.failures[0].test if diagnosis.failures else None, 1000
        ),
        "\n".join(["**Seen, but it did not fail the job**", *notes]) if notes else None,
        *(prose(warning, 200) for warning in diagnosis.warnings[:3]),
        fold("Other candidates, and why each lost", "\n".join(losers)) if losers else None,
        _suggested_rule(diagnosis),
    )


def _suggested_rule(diagnosis: Diagnosis) -> str | None:
    cause = diagnosis.cause
    if cause is None or diagnosis.sure or diagnosis.wrapper_only:
        return None
    rule = suggest_rule(cause.text, cause.category)
    how = "Add this to `.github/whyred.yml`, then set its title, blame and advice."
    return rule and fold("Teach whyred this failure", paragraphs(how, fence(rule.splitlines(), "yaml", 1000)))


def _where(line: int) -> str:
    return f"Line {line}: " if line else ""
