"""How near a change comes to a failure."""

import re
from collections.abc import Iterator

from bot.diagnosis.model import Failure
from bot.diagnosis.nature_data import is_listed
from bot.verdict.change import NAME, Change, Files, spelt
from bot.verdict.facts import Case, Facts
from bot.verdict.inputs import inputs, pattern
from bot.verdict.model import Level, Link, Reach
from bot.verdict.step import Step

LINE, FILE, INPUT, POSSIBLE, UNKNOWN, UNLIKELY, NONE = Level
# A large patch of these kinds is taken not to choose the server that a tool fetches from.
_NAMES_NO_SOURCE = ("code", "asset", "data", "prose", "docs", "fixture")


def reach_of(failure: Failure, case: Case, facts: Facts) -> Reach:
    """The nearest. Where the job passed on an earlier commit, only what was pushed since counts."""
    whole = _nearest(reaches(failure, case, facts.change))
    pushed = facts.pushed_since.get(case.last_green.sha) if case.last_green else None
    since = _nearest(reaches(failure, case, pushed))
    # Base may have moved under the change, so only chance can clear what the whole diff may have done.
    if since.level is NONE and not (failure.transient and whole.level >= POSSIBLE):
        since = since._replace(level=UNLIKELY)
    return since if since.level >= whole.level and since.unread is whole.unread is None else whole


def _nearest(found: list[Reach]) -> Reach:
    return found[0]._replace(unread=next((one.path for one in found if one.level is UNKNOWN), None))


def reaches(failure: Failure, case: Case, change: Change | None) -> list[Reach]:
    """Each way in which the change may have led to the failure, nearest first. There is at least one."""
    if change is None:
        return [Reach(UNKNOWN, Link.UNREAD)]
    step = Step(failure, case)
    found = [*_by_place(failure, change), *(one for files in change.by_kind for one in _by_kind(step, files))]
    for word in step.files_named():
        if file := change.file_at(word):
            is_near = word in step.words and not step.is_located
            found.append(Reach(INPUT if is_near else POSSIBLE, Link.INPUT, file.path))
    if is_listed(failure.rule, "policy"):
        found.append(Reach(LINE, Link.POLICY))
    if not change.all_listed:
        found.append(Reach(UNKNOWN, Link.UNREAD))
    if not change.files and failure.phase is None:  # then it is not the diff that was tested
        found.append(Reach(POSSIBLE, Link.CODE))
    return sorted(found, key=lambda reach: reach.level) or [Reach(NONE, Link.NOTHING)]


def _by_place(failure: Failure, change: Change) -> Iterator[Reach]:
    """The error's own place, its stack trace, the files that it names, and its test's file."""
    for path, line in [(failure.path or "", failure.path_line), *failure.trace]:
        if file := change.file_at(path):
            level = LINE if file.adds(line) and not failure.transient else FILE
            yield Reach(level, Link.PLACE if path == failure.path else Link.TRACE, file.path, line)
    words = ("".join(found).rstrip(".") for found in pattern("path").findall(failure.with_context))
    # Many frameworks name a test by its class or module, which is its file's name.
    scopes = [] if "/" in (failure.test or "/") else pattern("test_scope").findall(failure.test or "")
    named = (*map(change.file_at, words), *map(change.by_stem.get, scopes))
    yield from (Reach(FILE, Link.PLACE, file.path) for file in named if file)


def _by_kind(step: Step, files: Files) -> Iterator[Reach]:
    own = next(filter(step.is_in, files.files), None) if files.kind == "workflow" else None
    role = "workflow" if own else "other_workflow" if files.kind == "workflow" else step.role_of(files.kind)
    if (
        files.moved
        and step.situation == "setup"
        and role in ("code", "searched")
        and files.kind not in ("prose", "docs")
    ):
        yield Reach(UNLIKELY, Link.MOVED, files.moved.previous_path or files.moved.path)
    if (level := step.level_of(role)) is None:
        return
    if level is not NONE:
        link = Link.INPUT if role in ("workflow", "manifest") else Link.CODE
        yield Reach(level, link, (own or files.files[0]).path)
    if level is not UNLIKELY or role == "data":
        yield from _by_content(step, files)


def _by_content(step: Step, files: Files) -> Iterator[Reach]:
    """What the error names, or a setting that bears on it, which the change brings in or takes away."""
    wanted = [*_names_in_error(step), *_settings_for(step.failure)]
    for level, sign, searched, names in wanted:
        for name, file in files.only_with(sign, searched, names):
            rows = ((new, text) for _, new, text in file.rows() if text[:1] == sign and name in spelt(text))
            line, text = next(rows, (None, name))
            written = text[spelt(text).find(name) :][: len(name)]
            yield Reach(level, Link.ADDS if sign == "+" else Link.REMOVES, file.path, line, written)
    if wanted and files.cut and (step.situation != "outage" or files.kind not in _NAMES_NO_SOURCE):
        yield Reach(UNKNOWN, Link.UNREAD, files.cut.path)


# The reach of a find, the sign of the lines to search, a pattern, and the names among its finds that count.
_Search = tuple[Level, str, re.Pattern[str], list[str] | None]


def _names_in_error(step: Step) -> Iterator[_Search]:
    failure = step.failure
    around = [row.text for row in step.case.diagnosis.brief] if failure.phase else []
    said = "\n".join([failure.with_context, *around]).lower()
    missing = "\n".join(filter(pattern("missing").search, said.split("\n")))
    if missing and failure.phase not in ("transfer", "login"):
        found = pattern("name").findall(missing) or pattern("name").findall("" if step.is_located else said)
        # Of a path, only a package at its start or the file at its end can be what is missing.
        names = _telling(NAME.findall(re.sub(r"/\S*/", " ", " ".join(map(" ".join, found)))))
        # What a change adds elsewhere cannot be missing from a file that it leaves alone.
        signs = "" if not names else "-" if step.is_located else "+-"
        yield from ((FILE if failure.transient else LINE, sign, NAME, names) for sign in signs)
    if failure.category == "network":
        yield FILE, "+", NAME, _telling(pattern("address").findall(said))
    elif step.situation == "setup":
        yield UNLIKELY, "+", NAME, _telling([name for name in NAME.findall(said) if not name.isalnum()])


def _settings_for(failure: Failure) -> Iterator[_Search]:
    for setting in inputs()["settings"]:
        if failure.category in setting.get("categories", ()) or failure.rule in setting.get("rules", ()):
            sign, searched = ("+", setting["added"]) if "added" in setting else ("-", setting["removed"])
            yield Level[setting["reach"].upper()], sign, re.compile(searched, re.IGNORECASE), None


def _telling(names: list[str]) -> list[str]:
    return list(dict.fromkeys(spelt(name) for name in names if not pattern("ordinary").fullmatch(name)))
