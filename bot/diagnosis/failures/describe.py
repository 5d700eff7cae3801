"""Describes one failure: its text, category and fingerprint. Its blame is its rule's, for now."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from bot.diagnosis.excerpt.details import command_offered, detail_lines
from bot.diagnosis.excerpt.message import detail, message_lines
from bot.diagnosis.excerpt.select import brief_of, text_of
from bot.diagnosis.failures.category import category_near, category_of_summary
from bot.diagnosis.fingerprint import fingerprint, fingerprints_of_line, is_telling
from bot.diagnosis.frameworks.model import FailedTest
from bot.diagnosis.model import Failure, Line
from bot.diagnosis.ranking.candidates import Candidate
from bot.diagnosis.ranking.tests import shows_its_error
from bot.logs.clean import is_safe_command, shown
from bot.rules.model import Category, Rule

_CONTEXT_LINES = 6
_VALUES = re.compile(
    r"\s*(?:E {2,}|\|[ |]*\^+ \S|[-+] |(?i:expected|received|actual|left|right|got|want|but|which is)\b)"
)
_PLACE = re.compile(r'File "([^"]+)", line|([^\s(\'"]{1,200}\.\w{1,6})(?::\d+|\(\d+[,)]|$)')


class Finding(NamedTuple):
    """A failure, with what in the log it rests on."""

    failure: Failure
    candidate: Candidate
    summary: Category | None = None  # what its tool's summary says has failed
    fault: Rule | None = None  # an outage or a fault of the machine near it, which may be the reason


def finding_of(candidate: Candidate) -> Finding:
    rule = candidate.rule
    if candidate.test:
        failure = failure_of_test(candidate.test, rule, candidate.category)
        return Finding(_with_errors_near(failure, candidate), candidate)
    text, summary = text_of(candidate), None
    if rule and (candidate.is_specific or rule.category != "other"):
        category = rule.category
    else:
        summary = category_of_summary(candidate)
        category = category_near(candidate, summary)
    telling = (candidate.is_specific or candidate.is_unknown_error) and is_telling(text, rule)
    details = list(_details(candidate, text)) if telling else []
    names = fingerprints_of_line(rule, text, details, candidate.has_infra_rule) if telling else ()
    failure = Failure(
        fingerprint=next(iter(names), None),
        older_fingerprints=names[1:],
        text=text,
        category=category,
        blame=rule.blame if rule else "unclear",
        rule=rule.id if rule else None,
        context=brief_of(candidate, _CONTEXT_LINES),
        reproduce=command_offered(candidate.lines) if category == "lint" else None,
    )
    return Finding(failure, candidate, summary)


def _with_errors_near(failure: Failure, candidate: Candidate) -> Failure:
    """Where the runner shows no error for a test, the lines around its name may."""
    if candidate.test and shows_its_error(candidate.test):
        return failure
    rows = (candidate.lines.rows[index] for index in detail_lines(candidate))
    lines = {
        line.line: line for line in (*failure.context, *(Line(row.line, shown(row.bare)) for row in rows))
    }
    return replace(failure, context=tuple(lines[number] for number in sorted(list(lines)[:_CONTEXT_LINES])))


def failure_of_test(test: FailedTest, rule: Rule | None = None, category: Category | None = None) -> Failure:
    context = tuple(Line(line, shown(text)) for line, text in test.context[:_CONTEXT_LINES])
    name, message = shown(test.id), shown(test.message).strip()
    values = [line.text for line in context if _VALUES.match(line.text) and message not in line.text]
    file = re.sub(r"(?::\d+)+$", "", test.location or "")
    return Failure(
        fingerprint=fingerprint(name, message, *values, file) if shows_its_error(test) or values else None,
        text=shown(f"{name}: {message}") if message else name,
        category=category or "test",
        blame=rule.blame if rule else "change",
        test=name,
        rule=rule.id if rule else None,
        context=context,
        reproduce=test.reproduce if test.reproduce and is_safe_command(test.reproduce, test.id) else None,
    )


def _details(candidate: Candidate, text: str) -> Iterator[str]:
    """What tells two errors with the same line apart: the file, and the values compared."""
    rows = candidate.lines.rows
    around = sorted(message_lines(candidate, 8), key=lambda index: abs(index - candidate.index))
    texts = [text, *(shown(rows[index].bare) for index in around[1:])]
    if place := next(filter(None, map(_PLACE.search, texts)), None):
        yield place[1] or place[2]
    yield from filter(_VALUES.match, texts[1:])
    if text.endswith(":") or candidate.category == "dependency":
        yield from (shown(rows[index].bare) for index in detail(rows, candidate.index, 4))
