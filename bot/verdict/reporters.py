"""Whether a test reporter's check only repeats failures that the jobs' logs name."""

import re
from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from bot.diagnosis.model import Annotation

_LAST_PART = re.compile(r"(.*)(?:::| [>›] |[.#](?=\w+$))(.+)")
_PARAMETERS = re.compile(r"(?<=\w)\[.*\]$")
_FILE = re.compile(r"([\w./-]+)\.(?:py|[cm]?[jt]sx?|rb|php|exs|go|rs|java|kt|cs|dart)(?=::| [>›] |$)")
_WORDING = re.compile(r"^(?:All|\d+ out of) \d+ runs (?:failed|with error): | (?:failed|with error)$")


def only_repeats(reported: Sequence[Annotation], failed_tests: Iterable[str]) -> bool:
    """Each test that the reporter names must be another of `failed_tests`. In doubt, it is not."""
    left = sorted(set(failed_tests))
    for title, path in dict.fromkeys((note.title or note.message, note.path or "") for note in reported):
        same = next((test for test in left if _is_same(test, title, path)), None)
        if same is None:
            return False
        left.remove(same)
    return bool(reported)


def _is_same(test: str, title: str, path: str) -> bool:
    """Reporters put a test's class or file before its name or after it, and may leave out its start."""
    scope, name = _split(test)
    if name not in title:
        return False
    around = re.split(rf"(?<!\w){re.escape(name)}(?![\w\[])", _WORDING.sub("", title))
    if len(around) == 1:
        return False
    file, own = _FILE.match(scope), _words(scope)
    is_its_file = file is not None and _end_alike(PurePosixPath(file[0]).parts, PurePosixPath(path).parts)
    if file and not is_its_file and PurePosixPath(file[0]).name == PurePosixPath(path).name:
        return False
    if said := [words for words in map(_words, around) if words]:
        return not own or all(_end_alike(own, words) for words in said)
    return not own or is_its_file


def _split(test: str) -> tuple[str, str]:
    """Into its file, class or suite, and its name. Parameters belong to the name, whatever they hold."""
    bare = _PARAMETERS.sub("", test)
    parts = _LAST_PART.fullmatch(bare)
    return (parts[1], parts[2] + test[len(bare) :]) if parts else ("", test)


def _words(scope: str) -> list[str]:
    return re.findall(r"\w+", _FILE.sub(r"\1", scope))


def _end_alike(one: Sequence[str], other: Sequence[str]) -> bool:
    shared = min(len(one), len(other))
    return shared > 0 and one[-shared:] == other[-shared:]
