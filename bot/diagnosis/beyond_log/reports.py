"""What a JUnit report adds to a job's diagnosis. It names tests, and never excuses a failure."""

import re
from dataclasses import replace

from bot.diagnosis.beyond_log.merge import led_by, with_failures
from bot.diagnosis.categories import MACHINE
from bot.diagnosis.failures.collect import MAX_FAILURES, MAX_FLAKY_TESTS
from bot.diagnosis.junit.ids import paired
from bot.diagnosis.junit.model import JUnitReport, ReportedTest
from bot.diagnosis.model import Diagnosis, Failure, Kind, ReportedFailure
from bot.diagnosis.nature_data import kind_of_rule, says
from bot.diagnosis.scan.labels import Labeller, Wording
from bot.rules.book import RuleBook

_OUTSIDE_THE_TEST = ("dependency", "network", "runner", *MACHINE)
_COUNT = re.compile(r"(?i)(\d{1,9}) (?:tests? )?(?:fail|error)|(?:fail(?:ures|ed)?|errors)[:= ] *(\d{1,9})")
_ONLY_A_REPORT = "only a test report shows this error"
_TESTS_FAILED_TOO = "the test report has failures, which a re-run may not mend"
_UNNAMED = "The report tells of more failures than it names here."


def diagnose_report(report: JUnitReport, book: RuleBook, name: str | None = None) -> Diagnosis:
    """Of a report that has no log."""
    is_clean = report.cases and not (report.failed or report.more)
    found = with_test_report(Diagnosis("passed" if is_clean else "unknown", name), report, book)
    return replace(found, warnings=(_UNNAMED,) if report.more else ())


def with_test_report(found: Diagnosis, report: JUnitReport, book: RuleBook) -> Diagnosis:
    """A job that passed or was cancelled stays so, and gains only the tests that passed on a retry."""
    failed = _without_parents(report.failed)
    in_log = paired([*found.failed_tests, *found.flaky_tests], [*failed, *report.flaky])
    new = [test for test in failed if test.id not in in_log]
    retried = [test for test in report.flaky if test.id not in in_log]
    if found.outcome == "passed":  # so the later pass was a retry
        retried += [test for test in new if test.passed_later]
    elif found.outcome != "cancelled" and not found.gate:
        found = _with_places(found, {in_log[test.id]: test.failure for test in failed if test.id in in_log})
        found = _with_failed(found, new, book) if new else found
        found = replace(found, more_failures=found.more_failures or report.more)
    return _with_retried(found, [test for test in retried if test.id not in found.failed_tests])


def _without_parents(tests: tuple[ReportedTest, ...]) -> list[ReportedTest]:
    """Go lists a test as failed when one of its subtests did."""
    parents = {(test.classname, test.name.rpartition("/")[0]) for test in tests if "/" in test.name}
    return [test for test in tests if test.message or (test.classname, test.name) not in parents]


def _with_places(found: Diagnosis, reported: dict[str, Failure]) -> Diagnosis:
    def placed(failure: Failure) -> Failure:
        same = reported.get(failure.test or "")
        return replace(failure, path=same.path, path_line=same.path_line) if same else failure

    return replace(found, failures=tuple(one if one.path else placed(one) for one in found.failures))


def _with_failed(found: Diagnosis, tests: list[ReportedTest], book: RuleBook) -> Diagnosis:
    labeller = Labeller(book, found.job)
    first, *others = (_with_rule(test, labeller) for test in tests[: MAX_FAILURES + 1])
    names = tuple(dict.fromkeys([*found.failed_tests, *(test.id for test in tests)]))
    kept = [one for one in found.failures if not _only_says_that_tests_failed(one, len(names), book)]
    if found.wrapper_only:
        kept = [one for one in kept if one is not found.failures[0]]
    rest = [other.failure for other in others]
    found = replace(found, failed_tests=names, more_failures=found.more_failures or len(tests) > MAX_FAILURES)
    cause = found.cause
    is_explained = cause and (found.sure or cause.category == "timeout" or len(kept) >= MAX_FAILURES)
    if not (cause and is_explained and kept and kept[0] is found.failures[0]):
        led = led_by(first, found, [*kept, *rest], "the test report names it")
        return replace(led, sure=True, runners_up=())
    if cause.blame == "infra":
        cause = replace(cause, blame="unclear", veto=_TESTS_FAILED_TOO, advice=None)
    return with_failures(replace(found, cause=cause), [*kept, first.failure, *rest])


def _with_rule(test: ReportedTest, labeller: Labeller) -> ReportedFailure:
    """A repository's rule, or one for something outside the test, that matches the test's own error."""
    kind: Kind = "intermittent" if says(test.message, "intermittent_test") else "deterministic"
    test = test._replace(failure=replace(test.failure, only_in_report=True, in_code=True).of_kind(kind))
    labels = labeller.labels_in(test.message.encode(errors="replace"))
    rule = labeller.best_rule(labels, labels)
    is_outside = rule and rule.role == "cause" and rule.category in _OUTSIDE_THE_TEST
    if not rule or not (labeller.is_own(rule) or (is_outside and Wording.ASSERTION not in labels)):
        return ReportedFailure(test.failure)
    failure = replace(test.failure, rule=rule.id, category=rule.category, blame=rule.blame)
    failure = failure.of_kind(kind_of_rule(rule))
    if rule.blame == "infra":
        failure = replace(failure, blame="unclear", veto=_ONLY_A_REPORT)
    return ReportedFailure(failure, rule)


def _only_says_that_tests_failed(failure: Failure, named: int, book: RuleBook) -> bool:
    """A wrapper, or a tally of no more tests than are now named."""
    rule = next((rule for rule in book.builtin if rule.id == failure.rule), None)
    if rule is None or failure.test:
        return False
    counted = sum(int(before or after) for before, after in _COUNT.findall(failure.text))
    return rule.role == "wrapper" or (rule.role == "summary" and rule.category == "test" and counted <= named)


def _with_retried(found: Diagnosis, tests: list[ReportedTest]) -> Diagnosis:
    by_id = {test.id: test.failure for test in tests}
    return replace(
        found,
        flaky_tests=(*found.flaky_tests, *by_id)[:MAX_FLAKY_TESTS],
        recovered=(*found.recovered, *by_id.values())[:MAX_FAILURES],
    )
