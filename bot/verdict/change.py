"""A diff, indexed so that each failure's questions take the same time however many files it has."""

import mimetypes
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from posixpath import basename, normpath

from bot.verdict.inputs import inputs, kind_of_file, pattern

NAME = re.compile(r"[a-z0-9]+(?:[._-]+[a-z0-9]+)*")
THIRD_PARTY = re.compile(
    r"(?:^|/)(?:(?:site|dist)-packages|node_modules|hostedtoolcache|\.cargo|pkg/mod|gems)/"
)
_HUNK = re.compile(r"@@ -(\d+)(,0)?\S* \+(\d+)(,0)?")


@dataclass(frozen=True, slots=True)
class ChangedFile:
    path: str
    status: str
    patch: str | None  # None if it is binary or too large
    previous_path: str | None = None

    @property
    def is_cut(self) -> bool:
        is_text = self.patch is None and self.status not in ("removed", "renamed")
        kind = (mimetypes.guess_type(self.path)[0] or "") if is_text else ""
        return is_text and not kind.startswith(("image/", "font/", "audio/", "video/", "application/pdf"))

    def rows(self) -> Iterator[tuple[int, int, str]]:
        """Each line of the patch with its sign, after its numbers in base's file and in the head's."""
        old = new = 1
        for text in (self.patch or "").split("\n"):
            if hunk := _HUNK.match(text):
                # A side with no lines is numbered by the line before it.
                old, new = int(hunk[1]) + bool(hunk[2]), int(hunk[3]) + bool(hunk[4])
            elif not text.startswith("\\"):
                yield old, new, text
                old, new = old + (text[:1] != "+"), new + (text[:1] != "-")

    def adds(self, line: int | None) -> bool:
        return any(new == line and text[:1] == "+" for _, new, text in self.rows())

    def line_in_head(self, line: int) -> int:
        """Where a line of base's file is now, or the line that took its place."""
        shift = removed = 0
        for old, new, text in self.rows():
            if old > line or (old == line and text[:1] != "+"):
                return line + shift + (removed if old == line and text[:1] == "-" else 0)
            shift = new - old + (text[:1] == "+") - (text[:1] == "-")
            removed = removed + 1 if text[:1] == "-" else 0
        return line + shift


class Files:
    """The changed files of one kind."""

    def __init__(self, kind: str, files: list[ChangedFile]) -> None:
        self.kind, self.files = kind, files
        self.cut = next((file for file in files if file.is_cut), None)
        self.moved = next((file for file in files if file.status in ("removed", "renamed")), None)
        self._found: dict[tuple[str, str], dict[str, ChangedFile]] = {}

    def with_sign(self, sign: str, wanted: re.Pattern[str] = NAME) -> dict[str, ChangedFile]:
        """What a pattern finds in the added, removed or unchanged lines, with the first file that has it."""
        if (key := (sign, wanted.pattern)) not in self._found:
            found: dict[str, ChangedFile] = {}
            for file in reversed(self.files):
                text = "\n".join(line for line in (file.patch or "").split("\n") if line[:1] == sign)
                names = set(wanted.findall(text.lower()))
                parts = (part for name in names for part in name.split(".") if wanted is NAME)
                found |= dict.fromkeys(map(spelt, {*names, *parts}), file)
            self._found[key] = found
        return self._found[key]

    def only_with(
        self, sign: str, wanted: re.Pattern[str], names: list[str] | None
    ) -> list[tuple[str, ChangedFile]]:
        """Those of the names, or of all finds, that the change brings in (+) or takes away (-)."""
        found, *others = (self.with_sign(one, wanted) for one in ("+- " if sign == "+" else "-+"))
        chosen = sorted(found) if names is None else filter(found.__contains__, names)
        return [(name, found[name]) for name in chosen if not any(name in other for other in others)]


@dataclass(frozen=True)
class Change:
    files: tuple[ChangedFile, ...] = ()
    all_listed: bool = False

    @cached_property
    def by_kind(self) -> list[Files]:
        grouped = defaultdict(list)
        for file in self.files:
            kinds = {kind_of_file(path) for path in (file.path, file.previous_path) if path}
            for kind in kinds | (
                {"pins"} if pattern("read_by_installers").search(file.patch or "") else set()
            ):
                grouped[kind].append(file)
        return [Files(kind, files) for kind, files in sorted(grouped.items())]

    def file_at(self, printed: str) -> ChangedFile | None:
        """A tool prints paths from its own folder, or from the root of a container."""
        printed = normpath(printed.replace("\\", "/"))
        for path, file in () if THIRD_PARTY.search(printed) else self._by_name.get(basename(printed), ()):
            if f"/{path}".endswith("/" + printed.lstrip("./")) or f"/{printed}".endswith(f"/{path}"):
                return file
        return None

    def asks_for(self, package: str) -> bool:
        """Whether the change may be why a package's version moved."""
        groups = [
            files
            for files in self.by_kind
            if files.kind in ("workflow", "action", "pins", *inputs()["tools"])
        ]
        name = spelt(basename(package).partition("@")[0] or package)
        return any(files.cut or any(name in files.with_sign(sign) for sign in "+- ") for files in groups)

    @cached_property
    def edits(self) -> frozenset[tuple[str, str]]:
        """Each line that it adds or removes, with its file. Prose and mere punctuation are left out."""
        files = (
            file for group in self.by_kind if group.kind not in ("prose", "docs") for file in group.files
        )
        rows = ((file.path, text) for file in files for _, _, text in file.rows() if text[:1] in ("+", "-"))
        return frozenset(row for row in rows if NAME.search(row[1].lower()))

    @cached_property
    def by_stem(self) -> dict[str, ChangedFile]:
        return {PurePosixPath(file.path).stem: file for file in self.files}

    @cached_property
    def _by_name(self) -> dict[str, list[tuple[str, ChangedFile]]]:
        by_name = defaultdict(list)
        for file in self.files:
            for path in filter(None, (file.path, file.previous_path)):
                by_name[basename(path)].append((path, file))
        return by_name


def spelt(name: str) -> str:
    return name.lower().replace("_", "-")
