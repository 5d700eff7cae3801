"""A failure's title, and short forms of long names. All are plain text."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from bot.diagnosis.model import Cause, Diagnosis, Failure

TITLE_WIDTH = 120

_WORKSPACE = re.compile(
    r"(?:file://)?(?:/home/runner/work|/Users/runner/work|/__w|\b[A-Z]:\\a)[/\\]([\w.-]+)[/\\]\1[/\\](?=\S)"
)
_LONG_FOLDERS = re.compile(r"(?<![^\s'\"(])(?!\w+://)[\w.@:/\\-]{30,300}[/\\](?=[\w.-]+\.\w+\b)")
_BLANK_SHARD = re.compile(
    r"(?i)(?:, | [/-] | )?(?:\b(?:shard|chunk|partition|split|slice) #|#/\d{1,3})(?!\w)"
)
_WORD = re.compile(r"[^\s,/()_-]+[\s,/()_-]*|[\s,/()_-]+")


class Title(NamedTuple):
    text: str  # with code in backticks, unless it is a line
    is_line: bool = False  # of the log, since nothing knows the failure


def title_of(failure: Failure, cause: Cause | None) -> Title:
    """`cause` is the job's, if this failure is its cause."""
    if cause and cause.title and (failure.blame == "infra" or not failure.test):
        return Title(cause.title)
    if failure.test:
        return Title(f"`{short_test(failure.test).replace('`', chr(39))}` fails")
    line = " ".join(without_workspace(failure.text).split())
    line = short_error(line) if len(line) > TITLE_WIDTH else line
    return Title(line if len(line) <= TITLE_WIDTH else line[: TITLE_WIDTH - 1] + "…", is_line=True)


def title_of_job(diagnosis: Diagnosis) -> str | None:
    return title_of(diagnosis.failures[0], diagnosis.cause).text if diagnosis.failures else None


def without_workspace(text: str) -> str:
    """Paths as the author knows them, from the repository's root."""
    return _WORKSPACE.sub("", text)


def short_error(text: str) -> str:
    """Without the folders of a long path, which would leave no room for the message."""
    return _LONG_FOLDERS.sub("…/", without_workspace(text))


def short_test(test: str, width: int = 80) -> str:
    """A test's id without its file, which the excerpt shows. Of a long one, the end says most."""
    parts = re.split("::| > | › ", test, maxsplit=1)
    name = parts[-1] if "." in parts[0] and ("/" in parts[0] or "::" in test) else test
    return name if len(name) <= width else "…" + name[1 - width :]


def all_shards(name: str) -> str:
    """History knows a job by its name with `#` for the shard, which would mean nothing to a reader."""
    if (rest := _BLANK_SHARD.sub("", name)) == name:
        return name
    return re.sub(r" ?[(\[]\s*[)\]]|(?<=[(\[]), ", "", rest).strip(" ,/-") or "all shards"


def short_names(names: Iterable[str], width: int) -> dict[str, str]:
    """A long name loses the words that most of the others have too, so that what tells it apart stays."""
    words = {name: _WORD.findall(name[:1000]) for name in names}
    shared = Counter(word for name, its in words.items() if len(name) > width for word in set(its))
    return {
        name: _shortened(its, shared, width) if len(name) > width else name for name, its in words.items()
    }


def _shortened(words: list[str], shared: Counter[str], width: int) -> str:
    kept = list(words)
    # Of equally common words the first goes last, as it usually names the job.
    for place in sorted(
        range(len(words)), key=lambda at: (-shared[words[at]], at == 0, abs(at - len(words) / 2))
    ):
        kept[place] = "…"
        if len(short := re.sub("…+", "…", "".join(kept))) <= width and short != "…":
            return short
    return "…" + "".join(words)[1 - width :]
