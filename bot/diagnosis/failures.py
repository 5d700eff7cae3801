"""Lists the separate things that failed in a job, each with its blame and fingerprint."""

import re
from collections.abc import Iterable, Iterator

from bot.diagnosis.candidates import Candidate, Kind
from bot.diagnosis.excerpt import brief_of, text_of
from bot.diagnosis.fingerprint import fingerprint, is_generic
from bot.diagnosis.ledger import FailedTest
from bot.diagnosis.model import Failure, Line
from bot.diagnosis.sieve import Sieve, Wording
from bot.diagnosis.signals import Signal
from bot.diagnosis.testcases import rule_for_test
from bot.diagnosis.thought import thought
from bot.diagnosis.topics import category_near
from bot.logs.clean import shown
from bot.rules.model import Rule

MAX_FAILURES = 50
_CONTEXT_LINES = 6

_VALUES = re.compile(
    r"\s*(?:E {2,}|\|[ |]*\^+ \S|[-+] |(?i:expected|received|actual|left|right|got|want|but|which is)\b)"
)
_DIAGNOSTIC = re.compile(r"[\w./\\:@+-]{1,300}\.\w+:\d+:\d+:? ")
_PLACE = re.compile(r'File "([^"]+)", line|([^\s(\'"]{1,200}\.\w{1,6})(?::\d+|\(\d+[,)]|$)')


def failure_of_test(test: FailedTest, rule: Rule | None) -> Failure:
    context = tuple(Line(line, shown(text)) for line, text in test.context[:_CONTEXT_LINES])
    name, message = shown(test.id), shown(test.message or "").strip()
    values = [line.text for line in context if _VALUES.match(line.text) and message not in line.text]
    return Failure(
        fingerprint=fingerprint(name, message, *values, _file(test.location)) if message or values else None,
        text=shown(f"{name}: {message}") if message else name,
        category=rule.category if rule else "test",
        blame=rule.blame if rule else "change",
        test=name,
        rule=rule.id if rule else None,
        context=context,
        reproduce=shown(test.reproduce) if test.reproduce else None,
    )


def _file(location: str | None) -> str:
    return re.sub(r"(?::\d+)+$", "", location or "")


def failure_of(candidate: Candidate, sieve: Sieve) -> Failure:
    if candidate.test:
        return failure_of_test(candidate.test, candidate.rule)
    rule, text = candidate.rule, text_of(candidate)
    knows_topic = rule and (candidate.is_specific or rule.category != "other")
    category = rule.category if rule and knows_topic else category_near(candidate, sieve)
    blame = (
        rule.blame if rule else "change" if category == "lint" and candidate.kind is Kind.ERROR else "unclear"
    )
    if blame == "infra" and candidate.is_dismissed:
        blame = "unclear"
    telling = candidate.is_specific or (candidate.kind is Kind.ERROR and not is_generic(text))
    is_gate = rule is not None and rule.role == "gate"
    return Failure(
        fingerprint=fingerprint(rule.id if rule else "", text, *_details(candidate, text))
        if telling and not is_gate
        else None,
        text=text,
        category=category,
        blame=blame,
        rule=rule.id if rule else None,
        context=brief_of(candidate, _CONTEXT_LINES),
    )


def _details(candidate: Candidate, text: str) -> Iterator[str]:
    """What tells two errors with the same line apart: the file, and the values compared."""
    if candidate.rule and candidate.rule.blame == "infra":
        return
    rows = candidate.reading.rows
    around = sorted(thought(candidate, 8), key=lambda index: abs(index - candidate.index))
    texts = [text, *(shown(rows[index].bare) for index in around[1:])]
    if place := next(filter(None, map(_PLACE.search, texts)), None):
        yield place[1] or place[2]
    yield from filter(_VALUES.match, texts[1:])
    if text.endswith(":"):
        yield from texts[1:3]


def failures_in(ranked: list[Candidate], sieve: Sieve) -> Iterator[Failure]:
    """Of one step, best first: its cause, its failed tests, and other errors that stand by themselves."""
    best, reading = ranked[0], ranked[0].reading
    yield failure_of(best, sieve)
    tests = reading.trace.tests.failed
    for test in tests:
        if test is not best.test:
            yield failure_of_test(test, rule_for_test(test, reading, sieve))
    told = set(thought(best, 30))
    for other in ranked[1:]:
        if (other.rule and other.is_specific and not other.test and _stands_alone(other, other.rule, best)) or (other.kind is Kind.ERROR and _is_another_error(other, best, told)):
            yield failure_of(other, sieve)


def _stands_alone(other: Candidate, rule: Rule, best: Candidate) -> bool:
    if rule.category in ("build", "lint"):
        return True
    if other.is_dismissed or rule.role == "gate":
        return False
    if rule.category == "test" or best.rule is None:
        return True
    # One outage or full disk is told in several ways; two missing commands are two failures.
    same_story = (rule.category, rule.blame) == (best.rule.category, best.rule.blame)
    return not same_story or (rule is best.rule and rule.category in ("config", "dependency"))


def _is_another_error(other: Candidate, best: Candidate, told: set[int]) -> bool:
    """Whether a line that no rule knows is more than the cause's detail, fallout or noise."""
    row = other.row
    if other.is_dismissed or other.signals.get(Signal.BASELINE) or row.line > other.reading.step.end_line:
        return False
    if best.is_excusable and Wording.FALLOUT in row.labels:
        return False
    tests = other.reading.trace.tests
    if any(_last_name(test) in row.bare for test in (*tests.failed, *tests.flaky)):
        return False
    if _DIAGNOSTIC.match(row.bare):
        return True
    if best.rule and best.rule.category in ("build", "lint"):
        return False
    follows = other.index > best.index and (other.index not in told or best.kind is Kind.ERROR)
    return follows and not row.bare.startswith((" ", "\t", "Caused by")) and not is_generic(row.bare)


def _last_name(test: FailedTest) -> str:
    return re.split(r"::|[.#/]| [>›] ", test.id)[-1] or test.id


def distinct(failures: Iterable[Failure]) -> tuple[tuple[Failure, ...], bool]:
    """The first of each, and whether there were more than can be kept."""
    kept: dict[tuple[str | None, str | None], Failure] = {}
    for count, failure in enumerate(failures):
        kept.setdefault((failure.test, failure.fingerprint or failure.text), failure)
        if len(kept) > MAX_FAILURES or count > 10 * MAX_FAILURES:
            return tuple(kept.values())[:MAX_FAILURES], True
    return tuple(kept.values()), False
