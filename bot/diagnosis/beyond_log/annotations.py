"""What a job's annotations say. They alone explain lost runners, time-outs and cancellations."""

import re

from bot.diagnosis.categories import ENDED_FROM_OUTSIDE
from bot.diagnosis.fingerprint import fingerprints_of_line, is_telling
from bot.diagnosis.model import Annotation, Cancellation, Failure, JobFacts, Line, ReportedFailure
from bot.diagnosis.nature_data import is_listed, kind_of_rule
from bot.diagnosis.scan.labels import Labeller
from bot.logs.clean import clean, shown

_MAX_ANNOTATIONS = 200
_MAX_CHARS = 8_192
_ERRORS = ("failure", "error")
_WHOLE_JOB = (None, "", ".github")  # the path of an annotation that is about no file
_CANCELLATIONS: dict[Cancellation, re.Pattern[str]] = {
    "fail-fast": re.compile(r"The (?:strategy configuration|job) was cancell?ed because .{1,300} failed"),
    "superseded": re.compile(r"Cancell?ing since a higher priority waiting request"),
    "person": re.compile(r"The run was cancell?ed by "),
}


def cancellation_of(facts: JobFacts) -> Cancellation | None:
    return next(filter(None, map(_cancellation_in, facts.annotations)), None)


def _cancellation_in(annotation: Annotation) -> Cancellation | None:
    return next((kind for kind, said in _CANCELLATIONS.items() if said.match(annotation.message)), None)


def reports(facts: JobFacts, labeller: Labeller) -> list[ReportedFailure]:
    """The most telling first; of those, a real failure before an excusable one. Wrappers are left out."""
    errors = [one for one in facts.annotations if one.level in _ERRORS and not _cancellation_in(one)]
    found = filter(None, (_read(annotation, labeller) for annotation in errors[:_MAX_ANNOTATIONS]))
    return sorted(
        found, key=lambda one: (not one.failure.fingerprint, one.failure.blame == "infra", not one.rule)
    )


def _read(annotation: Annotation, labeller: Labeller) -> ReportedFailure | None:
    text = clean(annotation.message[:_MAX_CHARS].encode(errors="replace"))
    lines = [line for line in text.split(b"\n") if line.strip()]
    labels = labeller.labels_in(text)
    rule = labeller.best_rule(labels, labels)
    if not lines or (rule and rule.role in ("note", "format", "wrapper") and len(lines) == 1):
        return None
    if rule and rule.role not in ("cause", "summary", "gate"):
        rule = None
    matching = (line for line in lines if rule and rule.id in labeller.labels_in(line))
    message = shown(next(matching, lines[0]).decode()).strip()
    path = "" if annotation.path in _WHOLE_JOB else shown(annotation.path or "")
    place = f"{path}:{annotation.line}: " if path and annotation.line else f"{path}: " if path else ""
    context = [shown(place + lines[0].decode()), *(shown(line.decode()) for line in lines[1:6])]
    telling = is_telling(message, rule)
    details = (shown(annotation.title or ""), path, *context[1:]) if path else ()
    names = fingerprints_of_line(rule, message, details, is_outage=False) if telling else ()
    kind = kind_of_rule(rule) if rule else "deterministic" if path else "unknown"
    failure = Failure(
        fingerprint=next(iter(names), None),
        older_fingerprints=names[1:],
        text=shown(place + message),
        category=rule.category if rule else "other",
        blame=rule.blame if rule else "unclear",
        rule=rule.id if rule else None,
        context=tuple(Line(0, line) for line in context),
        phase="runner" if rule and is_listed(rule.id, "before_any_step", "machine") else None,
        transient=kind == "intermittent",
        deterministic=kind == "deterministic",
        in_code=bool(path),
        path=path or None,
        path_line=annotation.line if path else None,
    )
    return ReportedFailure(
        failure, rule, bool(path), ends_the_job=not path and failure.category in ENDED_FROM_OUTSIDE
    )
