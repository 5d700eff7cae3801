"""One entry of the summary comment: a failure, and every job that has it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from bot.diagnosis.model import Cause, Failure, Line
from bot.render import phrases
from bot.render.markup import (
    NAME_WIDTH,
    code,
    excerpt,
    fold,
    link,
    paragraphs,
    prose,
    reproduce,
    without_workspace,
)
from bot.triage.model import Case, Judgement, Verdict

INLINE_JOBS = 6
INLINE_TESTS = 5
LONGEST_COMMAND = 400

_UNNAMED = {
    "test": "Tests fail",
    "build": "The build fails",
    "lint": "A lint check fails",
    "dependency": "Dependencies cannot be installed",
    "timeout": "Time ran out",
}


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
    ambiguous_names: frozenset[str]

    @property
    def first(self) -> Judgement:
        return self.judgements[0]

    @property
    def cause(self) -> Cause | None:
        """The job's cause, unless another of its failures decided the verdict."""
        diagnosis, failure = self.first.case.diagnosis, self.first.failure
        return diagnosis.cause if failure is None or failure is diagnosis.failures[0] else None

    @property
    def title(self) -> str:
        """Plain text, with code in backticks."""
        failure, cause = self.first.failure, self.cause
        if self.first.verdict is Verdict.UNKNOWN or failure is None:
            return "No cause found"
        if cause and cause.title and cause.rule and (failure.blame == "infra" or not failure.test):
            return cause.title
        if failure.test:
            return f"`{_short(failure.test).replace('`', chr(39))}` fails"
        return _UNNAMED.get(failure.category, "Unrecognised failure")

    def in_full(self, detail: Detail) -> str:
        judgement, case, cause = self.first, self.first.case, self.cause
        names = self._names(detail)
        facts = [f"**{prose(self.title, 200)}** in {phrases.some_of(names, INLINE_JOBS)}"]
        if any(j.case.in_merge_queue for j in self.judgements):
            facts.append("in the merge queue")
        if case.diagnosis.step and (cause or judgement.failure is None):
            facts.append(f"{'step' if case.run_id else 'stage'} {code(case.diagnosis.step, 80)}")
        if judgement.verdict is Verdict.UNKNOWN:
            facts.append(phrases.why_unknown(case))
        if case.base:
            differs = any(j.case.base and j.case.base.state != case.base.state for j in self.judgements)
            facts.append(f"{code(case.name)}: " * differs + phrases.base_result(case.base, judgement))
        rest = names[INLINE_JOBS:]
        return paragraphs(
            " · ".join(facts),
            excerpt(lines) if (lines := self._lines()) else None,
            self._other_failures(),
            " ".join([*self._advice(), *phrases.reasons(judgement)]),
            self._reproduce(),
            fold(phrases.count(len(rest), "more job"), phrases.some_of(rest, detail.most)) if rest else None,
        )

    def in_short(self, detail: Detail) -> str:
        names = phrases.some_of(self._names(detail), detail.most)
        return f"- {prose(self.title, detail.name_width + 10)} in {names}"

    def _names(self, detail: Detail) -> list[str]:
        def name(case: Case) -> str:
            qualified = case.name in self.ambiguous_names and case.workflow
            label = code(f"{case.workflow} / {case.name}" if qualified else case.name, detail.name_width)
            return link(label, case.url if detail.links else None)

        return [name(judgement.case) for judgement in self.judgements]

    def _lines(self) -> Sequence[Line]:
        diagnosis, failure = self.first.case.diagnosis, self.first.failure
        if self.cause is None and failure:
            return failure.context or [Line(0, failure.text)]
        return diagnosis.brief or ([Line(0, self.cause.text)] if self.cause else [])

    def _other_failures(self) -> str | None:
        """Tests and other kinds of error are named. More errors of the kind shown are only counted."""
        shown, quoted = self.first.failure, "\n".join(row.text for row in self._lines())
        others = [
            f for f in _that_count(self.first) if f is not shown and (f.test or f.text.strip() not in quoted)
        ]
        alike = [f for f in others if not f.test and shown and f.rule == shown.rule]
        named = [
            code(_short(f.test) if f.test else without_workspace(f.text), 100)
            for f in others
            if f not in alike
        ]
        at_least = ", at least" if self.first.case.diagnosis.more_failures else ""
        said = [
            f"Also failing: {phrases.some_of(list(dict.fromkeys(named)), INLINE_TESTS)}{at_least}."
            if named
            else "",
            f"The log has {phrases.count(len(alike), 'more error')} of this kind{at_least}." if alike else "",
        ]
        return " ".join(filter(None, said))

    def _advice(self) -> list[str]:
        cause, judgement = self.cause, self.first
        if cause is None or judgement.verdict is Verdict.UNKNOWN:
            return []
        # A rule's advice assumes nothing of history, so it gives way when history says otherwise.
        overruled = (
            judgement.verdict is Verdict.FLAKY
            or (judgement.repeated and cause.blame != "change")
            or (judgement.withheld == "never_flaky" and cause.blame == "infra")
            or (
                cause.category == "test" and judgement.verdict in (Verdict.BROKEN_ON_BASE, Verdict.WIDESPREAD)
            )
        )
        advice = [prose(cause.advice)] if cause.advice and not overruled else []
        if not advice and judgement.verdict is Verdict.INFRASTRUCTURE:
            advice = ["A re-run usually helps."]
        if (
            not advice
            and judgement.verdict is Verdict.NEEDS_LOOK
            and not (judgement.repeated or judgement.withheld)
        ):
            advice = ["These are the likeliest lines. Nothing shows whether a re-run would help."]
        return [*advice, link("More", cause.link)] if cause.link else advice

    def _reproduce(self) -> str | None:
        failure = self.first.failure
        if self.first.verdict not in (Verdict.NEEDS_FIX, Verdict.NEEDS_LOOK):
            return None
        of_the_job = self.first.case.diagnosis.reproduce if self.cause else None
        command = (failure.reproduce if failure else None) or of_the_job
        return reproduce(command, failure.test if failure else None, LONGEST_COMMAND)


def group(judgements: Sequence[Judgement]) -> list[Entry]:
    """Jobs with the same failures become one entry. Entries come in the order of their verdicts."""
    names = Counter(name for name, _ in {(j.case.name, j.case.workflow) for j in judgements})
    ambiguous = frozenset(name for name, workflows in names.items() if workflows > 1)
    groups: dict[object, list[Judgement]] = {}
    for judgement in sorted(judgements, key=lambda j: (j.case.workflow or "", j.case.name, j.case.key)):
        groups.setdefault(_identity(judgement), []).append(judgement)
    entries = [Entry(tuple(members), ambiguous) for members in groups.values()]
    return sorted(
        entries, key=lambda entry: (list(Verdict).index(entry.first.verdict), -len(entry.judgements))
    )


def _identity(judgement: Judgement) -> object:
    case = judgement.case
    if judgement.verdict is Verdict.UNKNOWN:
        return judgement.verdict, phrases.why_unknown(case), tuple(row.text for row in case.diagnosis.brief)
    failures = frozenset(failure.fingerprint or failure.text for failure in _that_count(judgement))
    return judgement.verdict, failures or case.name, judgement.withheld


def _that_count(judgement: Judgement) -> list[Failure]:
    failures = judgement.case.diagnosis.failures
    unexcused = [
        failure for failure, excuse in zip(failures, judgement.excuses, strict=False) if excuse is None
    ]
    return unexcused or list(failures)


def _short(test: str, width: int = 80) -> str:
    """A test's id without its file, which the excerpt shows. Of a long one, the end says most."""
    parts = re.split("::| > | › ", test, maxsplit=1)
    name = parts[-1] if "." in parts[0] and ("/" in parts[0] or "::" in test) else test
    return name if len(name) <= width else "…" + name[1 - width :]
