"""What `whyred explain` finds in each source: a file, a folder, standard input or a URL."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from bot.diagnosis.model import Diagnosis, MovedVersion
from bot.diagnosis.pipeline import diagnose_log
from bot.logs.blocks import JobLog
from bot.logs.clean import printable, shown
from bot.logs.errors import NotALog, UnreadableLog
from bot.logs.formats import joined_logs, logs_and_reports
from bot.rules.book import RuleBook, rulebook

if TYPE_CHECKING:
    from bot.cli.passing import PassingLog
    from bot.diagnosis.junit.model import JUnitReport

_SKIPPED_NAMED = 3


class Explanation(NamedTuple):
    source: str
    diagnosis: Diagnosis
    moved: tuple[MovedVersion, ...] = ()
    report: "JUnitReport | None" = None  # if it is about a test report, and not a log
    is_repeated: bool = False  # a log's answer has all that it says


class Reader:
    """A source that cannot be read is reported, and does not stop the others."""

    def __init__(self, book: RuleBook | None, passing: "PassingLog | None") -> None:
        """With no `book`, a URL gets its repository's rules and a file the built-in ones."""
        self._given_book, self._book = book, book or rulebook()
        self._passing = passing
        self._baseline = passing.baseline if passing else None
        self.all_read = True
        self.failed_url: str | None = None

    def answers(self, source: str) -> Iterator[Explanation]:
        try:
            if source.lower().startswith(("http://", "https://")):
                yield from self._of_url(source)
            elif source != "-" and os.path.isdir(source):
                yield from self._of_folder(source)
            else:
                with nullcontext(sys.stdin.buffer) if source == "-" else open(source, "rb") as file:
                    yield from self._of_logs(source, logs_and_reports(file))
        except (OSError, UnreadableLog) as error:
            self._complain(source, error)

    def _of_url(self, url: str) -> list[Explanation]:
        from bot.cli.remote import RemoteError, diagnose_url

        try:
            jobs = diagnose_url(url, self._given_book, self._baseline)
        except RemoteError as error:
            raise UnreadableLog(error) from error
        if any(job.diagnosis.outcome == "failed" for job in jobs):
            self.failed_url = url
        moved = self._passing.moved if self._passing else lambda *_: ()
        return [Explanation(url, job.diagnosis, moved(job.diagnosis, job.versions or {})) for job in jobs]

    def _of_folder(self, folder: str) -> Iterator[Explanation]:
        from bot.cli.folders import list_folder

        inputs, skipped = list_folder(folder)
        found = len(inputs)
        for source, paths in inputs.items():
            try:
                with open(paths[0], "rb") as file:
                    steps = (Path(path).open("rb") for path in paths)  # noqa: SIM115
                    logs = (
                        logs_and_reports(file) if len(paths) == 1 else joined_logs(steps, Path(source).name)
                    )
                    yield from self._of_logs(source, logs)
            except NotALog:
                skipped.append(source)
                found -= 1
            except (OSError, UnreadableLog) as error:
                self._complain(source, error)
        if skipped:
            more = f" and {len(skipped) - _SKIPPED_NAMED} more" * (len(skipped) > _SKIPPED_NAMED)
            _say(f"skipped what is no log or test report: {', '.join(skipped[:_SKIPPED_NAMED])}{more}")
        if not found:
            raise NotALog("the folder holds no log or test report")

    def _of_logs(self, source: str, logs: Iterable[JobLog]) -> Iterator[Explanation]:
        for log in logs:
            if not log.is_report:
                found = diagnose_log(log, self._book, self._baseline)
                yield Explanation(source, found, self._passing.moved_in(log, found) if self._passing else ())
                continue
            from bot.diagnosis.beyond_log.reports import diagnose_report
            from bot.diagnosis.junit.reader import read_report

            try:
                report = read_report(log.file)
            except UnreadableLog as error:
                self._complain(f"{log.name} in {source}" if log.name else source, error)
            else:
                found = diagnose_report(report, self._book, log.name and shown(log.name))
                yield Explanation(source, found, report=report)

    def _complain(self, source: str, error: Exception) -> None:
        _say(f"cannot read {source}: {reason_of(error)}")
        self.all_read = False


def with_reports_in_their_job(answers: Iterator[Explanation], book: RuleBook) -> Iterator[Explanation]:
    """Reports that come with one job's log are that job's. With several, nothing says whose they are."""
    held: list[Explanation] = []
    jobs = 0
    for answer in answers:
        held.append(answer)
        if (jobs := jobs + (answer.report is None)) > 1:
            break
    if jobs == 1 and len(held) > 1:
        from bot.diagnosis.beyond_log.reports import with_test_report
        from bot.diagnosis.junit.model import joined

        (job,) = (answer for answer in held if answer.report is None)
        found = with_test_report(job.diagnosis, joined(one.report for one in held if one.report), book)
        has_all = found.outcome == "failed" and not found.gate
        held = [
            job._replace(diagnosis=found)
            if one is job
            else one._replace(is_repeated=has_all or one.diagnosis.outcome == "passed")
            for one in held
        ]
    yield from held
    yield from answers


def reason_of(error: Exception) -> object:
    return getattr(error, "strerror", None) or error


def _say(message: str) -> None:
    print(printable(f"whyred: {message}"), file=sys.stderr)
