"""Describes one failure: its category, blame and fingerprint."""

import re
from collections.abc import Iterator

from bot.diagnosis.excerpt.message import detail, message_lines
from bot.diagnosis.excerpt.select import brief_of, text_of
from bot.diagnosis.failures.category import category_near, category_of_summary
from bot.diagnosis.fingerprint import fingerprint, is_telling
from bot.diagnosis.model import Failure, Line
from bot.diagnosis.outage import is_about_own_service
from bot.diagnosis.ranking.candidates import Candidate, LineKind
from bot.diagnosis.ranking.tests import shows_its_error
from bot.diagnosis.runners import FailedTest
from bot.diagnosis.scan.labels import Labeller
from bot.logs.clean import is_safe_command, shown
from bot.rules.model import Blame, Category, Rule

_CONTEXT_LINES = 6
_TELLING = (LineKind.OWN_RULE, LineKind.RULE, LineKind.DIAGNOSTIC, LineKind.ERROR)

_VALUES = re.compile(
    r"\s*(?:E {2,}|\|[ |]*\^+ \S|[-+] |(?i:expected|received|actual|left|right|got|want|but|which is)\b)"
)
_PLACE = re.compile(r'File "([^"]+)", line|([^\s(\'"]{1,200}\.\w{1,6})(?::\d+|\(\d+[,)]|$)')


def failure_of_test(test: FailedTest, rule: Rule | None) -> Failure:
    context = tuple(Line(line, shown(text)) for line, text in test.context[:_CONTEXT_LINES])
    name, message = shown(test.id), shown(test.message or "").strip()
    values = [line.text for line in context if _VALUES.match(line.text) and message not in line.text]
    telling = shows_its_error(test) or values
    return Failure(
        fingerprint=fingerprint(name, message, *values, _file(test.location)) if telling else None,
        text=shown(f"{name}: {message}") if message else name,
        category=rule.category if rule else "test",
        blame=rule.blame if rule else "change",
        test=name,
        rule=rule.id if rule else None,
        context=context,
        reproduce=test.reproduce if test.reproduce and is_safe_command(test.reproduce, test.id) else None,
    )


def _file(location: str | None) -> str:
    return re.sub(r"(?::\d+)+$", "", location or "")


def failure_of(candidate: Candidate, labeller: Labeller) -> Failure:
    if candidate.test:
        return failure_of_test(candidate.test, candidate.rule)
    rule, text = candidate.rule, text_of(candidate)
    if rule and (candidate.is_specific or rule.category != "other"):
        category = rule.category
    else:
        category = category_near(candidate, labeller)
    telling = candidate.kind in _TELLING and is_telling(text, rule)
    return Failure(
        fingerprint=fingerprint(rule.id if rule else "", text, *_details(candidate, text))
        if telling
        else None,
        text=text,
        category=category,
        blame=_blame(candidate, category, labeller),
        rule=rule.id if rule else None,
        context=brief_of(candidate, _CONTEXT_LINES),
    )


def _blame(candidate: Candidate, category: Category, labeller: Labeller) -> Blame:
    if candidate.rule is None:
        does_not_compile = category == "build" == category_of_summary(candidate, labeller)
        return (
            "change" if does_not_compile or (category == "lint" and candidate.is_unknown_error) else "unclear"
        )
    if candidate.has_infra_rule and (candidate.is_dismissed or _may_be_the_jobs_own(candidate)):
        return "unclear"
    return candidate.rule.blame


def _may_be_the_jobs_own(candidate: Candidate) -> bool:
    is_builtin_outage = candidate.kind is LineKind.RULE and candidate.category == "network"
    return is_builtin_outage and is_about_own_service(candidate.reading, candidate.index)


def _details(candidate: Candidate, text: str) -> Iterator[str]:
    """What tells two errors with the same line apart: the file, and the values compared."""
    if candidate.has_infra_rule:
        return
    rows = candidate.reading.rows
    around = sorted(message_lines(candidate, 8), key=lambda index: abs(index - candidate.index))
    texts = [text, *(shown(rows[index].bare) for index in around[1:])]
    if place := next(filter(None, map(_PLACE.search, texts)), None):
        yield place[1] or place[2]
    yield from filter(_VALUES.match, texts[1:])
    if text.endswith(":") or candidate.category == "dependency":
        yield from (shown(rows[index].bare) for index in detail(rows, candidate.index, 4))
