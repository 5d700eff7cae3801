"""What a job's annotations say. They alone explain lost runners, time-outs and cancellations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from bot.diagnosis.fingerprint import fingerprint, is_generic
from bot.diagnosis.model import Annotation, Cancellation, Failure, JobFacts, Line
from bot.diagnosis.sieve import Sieve
from bot.logs.clean import clean, shown
from bot.rules.model import Rule

_MAX_ANNOTATIONS = 200
_MAX_CHARS = 8_192
_CANCELLATIONS: dict[Cancellation, re.Pattern[str]] = {
    "fail-fast": re.compile(r"The (?:strategy configuration|job) was cancell?ed because .{1,300} failed"),
    "superseded": re.compile(r"Cancell?ing since a higher priority waiting request"),
    "person": re.compile(r"The run was cancell?ed by "),
}


@dataclass(frozen=True, slots=True)
class Annotated:
    failure: Failure
    rule: Rule | None

    @property
    def is_wrapper(self) -> bool:
        return self.rule is not None and self.rule.role == "wrapper"

    @property
    def ended_the_job(self) -> bool:
        """GitHub's own word on why the job stopped, which no line of the log can give."""
        return self.rule is not None and not self.is_wrapper and self.rule.category in ("runner", "timeout")


def cancellation_of(facts: JobFacts) -> Cancellation | None:
    kinds = (
        kind for kind, said in _CANCELLATIONS.items() for one in facts.annotations if said.match(one.message)
    )
    return next(kinds, None)


def annotated_failures(facts: JobFacts, sieve: Sieve) -> list[Annotated]:
    """The most telling first; of those, a real failure before an excusable one."""
    return sorted(
        _read(facts.annotations[:_MAX_ANNOTATIONS], sieve),
        key=lambda one: (
            one.is_wrapper,
            one.failure.fingerprint is None,
            one.failure.blame == "infra",
            not one.rule,
        ),
    )


def _read(annotations: tuple[Annotation, ...], sieve: Sieve) -> Iterator[Annotated]:
    for annotation in annotations:
        text = clean(annotation.message[:_MAX_CHARS].encode(errors="replace"))
        lines = [line for line in text.split(b"\n") if line.strip()]
        if not lines or annotation.level not in ("failure", "error"):
            continue
        if any(said.match(annotation.message) for said in _CANCELLATIONS.values()):
            continue
        labels = sieve.labels_in(text)
        rule = sieve.best_rule(labels, labels)
        if rule and rule.role in ("note", "format"):
            continue
        matching = (line for line in lines if rule and rule.id in sieve.labels_in(line))
        message = shown(next(matching, lines[0]).decode()).strip()
        path = shown(annotation.path) if annotation.path and annotation.path != ".github" else ""
        place = f"{path}:{annotation.line}: " if path and annotation.line else f"{path}: " if path else ""
        context = [shown(place + lines[0].decode()), *(shown(line.decode()) for line in lines[1:6])]
        telling = rule.role == "cause" if rule else not is_generic(message)
        details = (shown(annotation.title or ""), path, *context[1:]) if path else ()
        failure = Failure(
            fingerprint=fingerprint(rule.id if rule else "", message, *details) if telling else None,
            text=shown(place + message),
            category=rule.category if rule else "other",
            blame=rule.blame if rule else "unclear",
            rule=rule.id if rule else None,
            context=tuple(Line(0, line) for line in context),
        )
        yield Annotated(failure, rule)
