"""The places in a change that most likely caused a failure. They decide no verdict."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import filterfalse
from posixpath import basename, commonprefix, splitext

from bot.diagnosis.model import Failure, Place
from bot.diagnosis.places import places_in
from bot.verdict.change import Change, spelt
from bot.verdict.edits import MOST_FILES, WORD, Edit, Edits, Patch, Row, suspect_pattern
from bot.verdict.facts import Case, Facts
from bot.verdict.inputs import inputs, pattern
from bot.verdict.model import Clue, Judgement, Level, Link, Suspect, Verdict
from bot.verdict.reach import reaches
from bot.verdict.step import Step

MOST_SUSPECTS = 3
FAILURES_TRACED = 5  # of one job
NEAR_LINES = 3
TEST_LINES = 20  # above a failed assertion, which are taken to be its test
SHORT_WORD = 4

_WITH_SUSPECTS = (Verdict.NEEDS_FIX, Verdict.NEEDS_LOOK)


def suspects_for(judgements: Sequence[Judgement], facts: Facts) -> list[tuple[Suspect, ...]]:
    """For each job, best first. Where it passed on an earlier commit, only what was pushed since counts."""

    @cache
    def edits_since(green: str | None) -> Edits:
        whole, pushed = facts.change or Change(), facts.pushed_since.get(green or "")
        if pushed is None or not whole.all_listed:
            return Edits(pushed or whole)
        # A merge from base brings in other people's files.
        own = {file.path for file in whole.files}
        return Edits(Change(tuple(file for file in pushed.files if file.path in own), pushed.all_listed))

    def of(judgement: Judgement) -> tuple[Suspect, ...]:
        case, judged = judgement.case, judgement.failures[judgement.place :]
        failures = [one.failure for one in judged if one.verdict is judgement.verdict]
        if judgement.verdict not in _WITH_SUSPECTS or not failures:
            return ()
        edits = edits_since(case.last_green.sha if case.last_green else None)
        return _ranked(failures, case, edits, is_blamed=judgement.verdict is Verdict.NEEDS_FIX)

    return list(map(of, judgements))


def rank_changes(failure: Failure, case: Case, changes: Mapping[int, Change]) -> list[tuple[int, Suspect]]:
    """Those of several pull requests that have a suspect, each with its best, and the best first."""
    found = {number: _ranked([failure], case, Edits(one), is_blamed=True) for number, one in changes.items()}
    # That a change edits one file says nothing about which change it was.
    firsts = [(number, its[0]) for number, its in found.items() if its and its[0].clue is not Clue.ONLY_FILE]
    return sorted(firsts, key=lambda pair: pair[1].clue)


def _ranked(failures: Sequence[Failure], case: Case, edits: Edits, is_blamed: bool) -> tuple[Suspect, ...]:
    """The failure that is shown comes first. Without a verdict against the change, weak clues are guesses."""
    best: dict[str, Suspect] = {}
    for failure in failures[:FAILURES_TRACED]:
        found = _Search(failure, case, edits).suspects()
        found = (one for one in found if is_blamed or _stands_alone(one.clue, failure))
        for suspect in sorted(found, key=lambda one: one.clue):
            best.setdefault(suspect.path, suspect)
    # What holds of the whole step gives way to what any failure points at.
    pointed = [suspect for suspect in best.values() if suspect.clue < Clue.SCRIPT]
    # A mere file gives way to a line that another error of the same check lies on.
    if pointed and pointed[0].clue is Clue.FILE and pointed[0].line is None:
        pointed.sort(key=lambda suspect: suspect.clue is not Clue.LINE)
    return tuple(pointed or best.values())[:MOST_SUSPECTS]


def _stands_alone(clue: Clue, failure: Failure) -> bool:
    """What may be chance passes through edited files too, so there the error must name what was edited."""
    if failure.transient:
        return clue <= Clue.REMOVES or clue is Clue.ADDS_SYMBOL
    return clue <= Clue.TRACE_FILE


def _suspect(clue: Clue, patch: Patch, row: Row | None, name: str = "") -> Suspect:
    line, diff = (patch.line_of(row), patch.around(row)) if row else (None, ())
    return Suspect(patch.path, line, clue, name, diff, is_removed=patch.file.status == "removed")


class _Search:
    """Each clue to one failure in one change."""

    def __init__(self, failure: Failure, case: Case, edits: Edits) -> None:
        self.failure, self.case, self.edits, self.step = failure, case, edits, Step(failure, case)
        brief = case.diagnosis.brief if failure in case.diagnosis.failures[:1] else ()
        self.lines = list(dict.fromkeys([failure.text, *(row.text for row in (*failure.context, *brief))]))
        self.said = "\n".join(self.lines)
        self.words = list(dict.fromkeys(WORD.findall(self.said)))
        self.message = failure.text.removeprefix(failure.test or "")
        self.places = [*([Place(failure.path, failure.path_line)] if failure.path else []), *failure.trace]
        self.reaches = reaches(failure, case, edits.change)
        self.is_policy = any(reach.link is Link.POLICY for reach in self.reaches)

    def suspects(self) -> Iterator[Suspect]:
        yield from self._places()
        if self.is_policy:  # it is about what the change lacks
            return
        yield from self._uncovered()
        yield from self._stale_lock()
        yield from self._gone_files()
        yield from self._reached_names()
        yield from self._symbols()
        yield from self._packages()
        yield from self._functions()
        yield from self._tested_file()
        yield from self._named_files()
        yield from self._step_inputs()
        if (only := self.edits.only_file) and self.reaches[0].level <= Level.POSSIBLE:
            yield _suspect(Clue.ONLY_FILE, only, only.only_edit())

    def _places(self) -> Iterator[Suspect]:
        failure = self.failure
        printed = [place for text in self.lines for place in places_in(text) if place.line]
        for place in dict.fromkeys([*self.places, *printed]):
            is_own, is_frame = place == (failure.path, failure.path_line), place in failure.trace
            patch = self.edits.at(place.path)
            if patch is None or patch.file.status == "removed" or (patch.is_prose and not is_own):
                continue
            yield from self._at(patch, place.line, is_own, is_frame)

    def _at(self, patch: Patch, line: int | None, is_own: bool, is_frame: bool) -> Iterator[Suspect]:
        test, near = self.failure.test, patch.nearest(line) if line else patch.only_edit()
        if row := patch.added(line):
            yield _suspect(Clue.TRACE_LINE if is_frame and not is_own else Clue.LINE, patch, row)
        elif line and near and self._is_in_function(patch, near, line):
            yield _suspect(
                Clue.TEST_FILE if patch.is_test and test else Clue.FUNCTION, patch, near, near.function
            )
        elif test and patch.is_test:
            if near and (self.edits.only_tests or 0 <= (line or 0) - near.line <= TEST_LINES):
                yield _suspect(Clue.TEST_FILE, patch, near)
        elif is_own or is_frame:
            yield _suspect(
                Clue.FILE if is_own and not test else Clue.TRACE_FILE, patch, self._row_for(patch, line)
            )

    def _is_in_function(self, patch: Patch, edit: Row, line: int) -> bool:
        shown = patch.by_line.get(line)
        is_same = shown.function == edit.function if shown else edit.function in self.words
        return bool(edit.function) and is_same and not self.failure.in_compiler

    def _row_for(self, patch: Patch, line: int | None = None) -> Row | None:
        """An edit by the error's line, the one that has a word of the error, or the file's only one."""
        if line and (near := patch.nearest(line)) and abs(near.line - line) <= NEAR_LINES:
            return near
        words = set(WORD.findall(self.message)) - {*WORD.findall(f"{patch.path} {self.failure.path}")}
        for word in sorted(words, key=lambda word: (-len(word), word)):
            if len(word) > SHORT_WORD and not pattern("ordinary").fullmatch(word):
                rows = [row for row in patch.edits if word in row.text and word in WORD.findall(row.text)]
                if 0 < len(rows) <= 2:  # an edited line is there twice
                    return rows[0]
        return patch.only_edit()

    def _manifests(self) -> list[Patch]:
        kinds = (
            self.edits.of_kind(tool) for tool in sorted(self.step.tools) if tool not in ("git", "docker")
        )
        return [patch for patches in kinds if len(patches) <= MOST_FILES for patch in patches]

    def _stale_lock(self) -> Iterator[Suspect]:
        if not suspect_pattern("stale_lock").search(f"{self.failure.rule} {self.failure.text}"):
            return
        named = [patch for patch in self._files_in(self.said) if patch.kind in inputs()["tools"]]
        for patch in [one for one in named if not one.is_lock] or self._manifests():
            pins = [row for row in patch.edits if suspect_pattern("dependency").search(row.text)]
            told = [row for row in pins if set(WORD.findall(row.text)[:1]) <= set(self.words)]
            # Where the lock file was renewed too, nothing tells which of the dependencies it lacks.
            if not told:
                yield from (_suspect(Clue.LOCK_FILE, lock, None) for lock in named if lock.is_lock)
            if pins:
                yield _suspect(Clue.LOCK, patch, (told or pins)[0])

    def _gone_files(self) -> Iterator[Suspect]:
        for text in filter(pattern("missing").search, map(_spaced, self.lines)):
            for word in re.findall(r"[\w@.-]*[./\\][\w@./\\-]*\w|(?<=['\"`])[\w-]+(?=['\"`])", text):
                path = word.replace("\\", "/")
                if patch := self.edits.gone(path) or self.edits.gone(path.replace(".", "/")):
                    yield _suspect(Clue.GONE, patch, None, patch.file.previous_path or "")

    def _reached_names(self) -> Iterator[Suspect]:
        """Packages, hosts and settings. A manifest says more than the code that uses what it lists."""
        found = [
            one for one in self.reaches if one.link in (Link.ADDS, Link.REMOVES) and one.level <= Level.FILE
        ]
        for reach in sorted(found, key=lambda one: self.edits.patches[one.path].kind not in self.step.tools):
            patch, sign = self.edits.patches[reach.path], "+" if reach.link is Link.ADDS else "-"
            rows = (r for r in patch.edits if r.sign == sign and spelt(reach.name) in spelt(r.text))
            # Data may hold a host or a setting, but no package or symbol comes from it.
            is_data = patch.kind in ("data", "fixture") and sign == "+" and not self.failure.transient
            is_idle = is_data or patch.is_aside or patch.is_lock or patch.path.endswith(".md")
            if not (is_idle or self._is_fragment(reach.name)) and (row := next(rows, None)):
                yield _suspect(Clue.ADDS if sign == "+" else Clue.REMOVES, patch, row, reach.name)

    def _is_fragment(self, name: str) -> bool:
        """Whether the error has it only as a folder in the middle of a path."""
        said, name = spelt(self.said), re.escape(spelt(name))
        is_folder = re.search(rf"[\w.][/\\]{name}[/\\]\w", said)
        return bool(is_folder) and not re.search(rf"(?<![\w/\\-]){name}(?![\w-])", said)

    def _symbols(self) -> Iterator[Suspect]:
        """Names in the error that no two programmers would choose by chance."""
        is_missing = pattern("missing").search(_spaced(self.message))
        # In a path, only a file's own name may be the change's, and only where the error lies in no file.
        message = re.sub(r"\S*[/\\]" + r"\S*" * self.step.is_located, " ", self.message)
        commands = map("".join, suspect_pattern("missing_command").findall(self.message))
        symbols = filter(suspect_pattern("symbol").fullmatch, WORD.findall(message))
        for word in dict.fromkeys([*commands, *filterfalse(suspect_pattern("helper").fullmatch, symbols)]):
            lost = self.edits.with_word("-", word) if is_missing else []
            for patch, row in sorted(lost or self.edits.with_word("+", word), key=partial(_by_use, word)):
                is_foreign = patch.kind == "workflow" and not self.step.is_in(patch.file)
                if patch.kind not in ("data", "fixture") and not is_foreign:
                    yield _suspect(Clue.DROPS_SYMBOL if lost else Clue.ADDS_SYMBOL, patch, row, word)

    def _packages(self) -> Iterator[Suspect]:
        """Other people's code in which the failure lies, and whose version the change sets."""
        for name in dict.fromkeys([*self.failure.packages, *suspect_pattern("package").findall(self.said)]):
            if not suspect_pattern("test_framework").fullmatch(name):
                yield from (_suspect(Clue.PACKAGE, *edit, name) for edit in self.edits.pinning(name))

    def _functions(self) -> Iterator[Suspect]:
        """Those that the failing test calls, as far as its output shows, or is named after."""
        called = re.findall(r"(\w{3,})\(", self.said) if self.failure.test else []
        tested = re.findall(r"\b[Tt]est_?(\w{3,})", self.failure.test or "")[-1:]
        for name in dict.fromkeys([*called, *tested, *(name[0].lower() + name[1:] for name in tested)]):
            for patch, row in self.edits.of_function(name):
                if not (patch.is_test or suspect_pattern("helper").fullmatch(name)):
                    yield _suspect(Clue.CALLED, patch, row, name)

    def _tested_file(self) -> Iterator[Suspect]:
        failure = self.failure
        paths = [path for path in (failure.path, *(frame.path for frame in failure.trace)) if path]
        scopes = [
            *map(basename, paths),
            *re.findall(r"[\w-]+(?:\.(?:test|spec)\b|::tests\b)?", failure.test or ""),
        ]
        for scope in dict.fromkeys(scopes if failure.test else ()):
            name = suspect_pattern("tested").fullmatch(scope) or suspect_pattern("tested").fullmatch(
                splitext(scope)[0]
            )
            patches = self.edits.with_stem(next(filter(None, name.groups()))) if name else []
            language = splitext(paths[0])[1][:2] if paths else ""
            for patch in sorted(patches, key=lambda one: -len(commonprefix([one.path, *paths[:1]]))):
                if len(patches) == 1 or splitext(patch.path)[1].startswith(language):
                    yield _suspect(Clue.TESTED, patch, self._row_for(patch))

    def _named_files(self) -> Iterator[Suspect]:
        """A long list of files, such as a script prints of what changed, accuses none of them."""
        named = self._files_in(self.failure.text)
        if not named and self.failure.category in ("lint", "build", "test"):
            named = [patch for patch in self._files_in(self.said) if patch.kind == "code"]
        placed = {self.edits.at(place.path) for place in self.places}
        for patch in named if len(named) <= MOST_FILES else ():
            is_checked = self.failure.category == "lint" or not (patch.is_aside or patch.is_lock)
            if is_checked and patch not in placed and patch.file.status != "removed":
                name = re.escape(basename(patch.path))
                line = re.search(rf"{name}\W+(?:line )?(\d{{1,7}})\b", self.said, re.IGNORECASE)
                number = int(line[1]) if line else None
                added = patch.added(number)
                yield _suspect(
                    Clue.LINE if added else Clue.NAMED, patch, added or self._row_for(patch, number)
                )

    def _uncovered(self) -> Iterator[Suspect]:
        """A coverage table lists the lines that no test ran."""
        for row in self.case.diagnosis.excerpt if "coverage" in self.failure.text.lower() else ():
            found = suspect_pattern("uncovered").match(row.text)
            if found and (patch := self.edits.at(found[1])):
                lines = map(int, re.findall(r"\d{1,7}", found[2]))
                if added := next(filter(None, map(patch.added, lines)), None):
                    yield _suspect(Clue.UNCOVERED, patch, added)

    def _files_in(self, text: str) -> list[Patch]:
        words = ("".join(found).rstrip(".") for found in pattern("path").findall(text))
        return list(dict.fromkeys(filter(None, map(self.edits.at, words))))

    def _step_inputs(self) -> Iterator[Suspect]:
        """Only for a failure that has no place of its own, which would say more."""
        if self.step.is_located:
            return
        is_image_build = "docker" in self.step.tools and any("build" in word for word in self.step.words)
        recipes = self.edits.of_kind("docker") if is_image_build else []
        recipes = [one for one in recipes[:MOST_FILES] if suspect_pattern("image_recipe").search(one.path)]
        for patch in (*filter(None, map(self.edits.at, self.step.words)), *recipes):
            if (patch.kind == "script" or patch in recipes) and patch.file.status != "removed":
                yield _suspect(Clue.SCRIPT, patch, self._row_for(patch))
        # A new step that compiles or tests the project most often fails for what it finds there.
        for edit in self.edits.adding((self.case.diagnosis.step or "").removeprefix("Run ")):
            if self.step.is_in(edit.patch.file) and not self.failure.in_code:
                yield _suspect(Clue.STEP, *edit)
        if self.failure.category == "dependency" or self.failure.phase == "install":
            for patch in self._manifests():
                if row := self._row_for(patch):
                    yield _suspect(Clue.MANIFEST, patch, row)


def _by_use(word: str, edit: Edit) -> tuple[bool, bool]:
    """Where a name is defined comes before where it is used, and tests come last."""
    return edit.patch.is_test, word not in (edit.row.function, *edit.row.text.split()[:1])


def _spaced(text: str) -> str:
    """With an exception's name as words: `NoSuchFileException` says that something is missing."""
    return re.sub(r"\b\w+(?:Exception|Error)\b", lambda name: re.sub("(?=[A-Z])", " ", name[0]), text)
