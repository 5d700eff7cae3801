"""One entry of the summary comment: a failure, and every job that has it."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from bot.diagnosis.model import Failure, Line
from bot.render import phrases
from bot.render.markup import (
    NAME_WIDTH,
    code,
    code_html,
    excerpt,
    fold,
    link,
    paragraphs,
    prose,
    prose_html,
    reproduce,
)
from bot.render.reasons import advice, reasons
from bot.render.suspects import first_suspect, place_of, with_diff
from bot.render.titles import Title, short_error, short_test, title_of
from bot.verdict.model import EXCUSES, NEEDS_ACTION, Judgement, Verdict

INLINE_JOBS = 6
INLINE_TESTS = 5
LONGEST_COMMAND = 400

# Tools print warnings as `file:line: text` too, so a line that no rule knows is named only if it says more.
_SAYS_ERROR = re.compile(r"(?i)error|fail|fatal|exception|panic|assert|cannot|could not|unable to")


@dataclass(frozen=True, slots=True)
class Detail:
    """How much to show. A comment that would be too long is made again with less."""

    excerpts: int  # entries shown in full
    links: bool = True
    name_width: int = NAME_WIDTH
    most: int = 10_000  # entries for each verdict, and jobs for each entry


@dataclass(frozen=True, slots=True)
class Entry:
    judgements: tuple[Judgement, ...]
    names: tuple[str, ...]  # of its jobs, with the workflow where two have one name

    @property
    def first(self) -> Judgement:
        return self.judgements[0]

    def title_html(self, width: int) -> str:
        title = title_for(self.first)
        return (code_html if title.is_line else prose_html)(title.text, width)

    def in_full(self, detail: Detail, short: Mapping[str, str]) -> str:
        judgement = self.first
        names = self._names(detail, short)
        rest = names[INLINE_JOBS:]
        test = judgement.failure.test if judgement.failure else None
        # A list of jobs fills a phone's screen, so it follows the failure.
        where = names[0] if len(names) == 1 else phrases.count(len(names), "job")
        jobs = [f"In {phrases.some_of(names, INLINE_JOBS)}"] * (len(names) > 1)
        facts, suspect = " · ".join([*jobs, *self._facts()]), first_suspect(judgement)
        return paragraphs(
            f"**{self._title(200)}** in {where}" + f" · {facts}" * bool(facts and not jobs),
            excerpt(lines) if (lines := self.lines()) else None,
            with_diff(suspect, judgement.extras.suspects[0]) if suspect else None,
            self._other_failures(),
            " ".join(said for said in (*advice(judgement), *reasons(judgement)) if said != suspect),
            facts if jobs else None,
            reproduce(judgement.reproduce, test, LONGEST_COMMAND)
            if judgement.verdict in NEEDS_ACTION
            else None,
            fold(phrases.count(len(rest), "more job"), phrases.some_of(rest, detail.most)) if rest else None,
        )

    def in_short(self, detail: Detail, short: Mapping[str, str]) -> str:
        names = phrases.some_of(self._names(detail, short), detail.most)
        links = places(self.first) if detail.links else []
        links += [f"suspect: {place_of(one)}" for one in self.first.extras.suspects[:1] if detail.links]
        return " · ".join([f"- {self._title(detail.name_width + 10)} in {names}", *links])

    def _title(self, width: int) -> str:
        title = title_for(self.first)
        return (code if title.is_line else prose)(title.text, width)

    def _facts(self) -> list[str]:
        judgement, case = self.first, self.first.case
        facts = ["in the merge queue"] * any(j.case.in_merge_queue for j in self.judgements)
        facts += places(judgement)
        if judgement.verdict is Verdict.UNKNOWN:
            facts.append(phrases.why_unknown(case))
        if case.base:
            differs = any(j.case.base and j.case.base.state != case.base.state for j in self.judgements)
            facts.append(f"{code(case.name)}: " * differs + phrases.base_result(case.base, judgement))
        return facts

    def _names(self, detail: Detail, short: Mapping[str, str]) -> list[str]:
        return [
            link(code(short[name], detail.name_width), judgement.case.url if detail.links else None)
            for name, judgement in zip(self.names, self.judgements, strict=True)
        ]

    def lines(self) -> Sequence[Line]:
        failure, cause = self.first.failure, self.first.cause
        if cause is None and failure:
            return failure.context or [Line(0, failure.text)]
        return self.first.case.diagnosis.brief or ([Line(0, cause.text)] if cause else [])

    def _other_failures(self) -> str | None:
        """Tests and other kinds of error are named. More errors of the kind shown are only counted."""
        shown, quoted = self.first.failure, "\n".join(row.text for row in self.lines())
        diagnosis = self.first.case.diagnosis
        others = [
            f for f in _that_count(self.first) if f is not shown and (f.test or f.text.strip() not in quoted)
        ]
        alike = [f for f in others if shown and not (f.test or shown.test) and f.rule == shown.rule]
        named = [
            code(short_test(f.test) if f.test else short_error(f.text), 100)
            for f in others
            if f not in alike and (f.test or f.rule or _SAYS_ERROR.search(short_error(f.text)))
        ]
        count = max(len(alike), diagnosis.errors_alike if self.first.cause else 0)
        kind = " of this kind" if shown and shown.rule else ""
        at_least = ", at least" if diagnosis.more_failures else ""
        said = [
            f"Also failing: {phrases.some_of(list(dict.fromkeys(named)), INLINE_TESTS)}{at_least}."
            if named
            else "",
            f"The log has {phrases.count(count, 'more error')}{kind}{at_least}." if count else "",
        ]
        return " ".join(filter(None, said))


def title_for(judgement: Judgement) -> Title:
    failure, hang = judgement.failure, judgement.case.diagnosis.hang
    if judgement.verdict is Verdict.UNKNOWN or failure is None:
        return Title("Failed in another CI system" if judgement.case.gap == "status" else "No cause found")
    if hang and hang.test and failure.category == "timeout":
        return Title(f"`{short_test(hang.test).replace('`', chr(39))}` did not finish")
    return title_of(failure, judgement.cause)


def places(judgement: Judgement) -> list[str]:
    """The step, linked to its line in the log, the source line, and the job's page."""
    case, source = judgement.case, judgement.extras.source
    step = case.diagnosis.step if judgement.cause or judgement.failure is None else None
    where = f"{'step' if case.run_id else 'stage'} {code(step, 80)}" if step else None
    said = [link(where or "log", judgement.extras.log_url)] if where or judgement.extras.log_url else []
    suspected = [(one.path, line) for one in judgement.extras.suspects[:1] for line in (one.line, None)]
    if source and (source.path, source.line) not in suspected:
        place = link(code(f"{source.path}:{source.line}" if source.line else source.path), source.url)
        said.append(place + ", which this change touches" * source.is_changed)
    return said + [link("history", judgement.extras.page_url)] * bool(judgement.extras.page_url)


def group(judgements: Sequence[Judgement]) -> list[Entry]:
    """Jobs with the same failures become one entry. Entries come in the order of their verdicts."""
    workflows = Counter(name for name, _ in {(j.case.name, j.case.workflow) for j in judgements})

    def name(judgement: Judgement) -> str:
        case = judgement.case
        return f"{case.workflow} / {case.name}" if workflows[case.name] > 1 and case.workflow else case.name

    groups: dict[object, list[Judgement]] = {}
    for judgement in sorted(judgements, key=lambda j: (j.case.workflow or "", j.case.name, j.case.key)):
        groups.setdefault(_identity(judgement), []).append(judgement)
    entries = [Entry(tuple(members), tuple(map(name, members))) for members in groups.values()]
    return sorted(
        entries, key=lambda entry: (list(Verdict).index(entry.first.verdict), -len(entry.judgements))
    )


def _identity(judgement: Judgement) -> object:
    case = judgement.case
    if judgement.verdict is Verdict.UNKNOWN:
        said = case.url if case.gap == "status" else tuple(row.text for row in case.diagnosis.brief)
        return judgement.verdict, phrases.why_unknown(case), said, case.waiver
    failures = frozenset(failure.fingerprint or failure.text for failure in _that_count(judgement))
    hung_in = case.diagnosis.hang and case.diagnosis.hang.test
    return (
        judgement.verdict,
        judgement.confidence,
        failures or case.name,
        judgement.override,
        case.waiver,
        hung_in,
    )


def _that_count(judgement: Judgement) -> list[Failure]:
    unexcused = [one.failure for one in judgement.failures if one.verdict not in EXCUSES]
    return unexcused or list(judgement.case.diagnosis.failures)
