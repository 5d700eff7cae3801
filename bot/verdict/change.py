"""A pull request's diff, and whether it touches what a failure depends on."""

import mimetypes
import re
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase, translate
from functools import cache, cached_property
from itertools import filterfalse
from posixpath import basename, dirname, splitext

from bot.diagnosis.model import Failure
from bot.paths import read_shipped_yaml

_WORD = re.compile(r"[\w@.+/\\-]+")
_NAME = re.compile(r"[a-z0-9]+(?:[._-][a-z0-9]+)*")
_HOST = re.compile(r"(?<![\w.-])(?:[a-z0-9-]+\.)+[a-z][a-z0-9]+(?![\w-])")
_IP_ADDRESS = re.compile(r"(?<![\w.])\d{1,3}(?:\.\d{1,3}){3}(?![\w.])")
_PORT = re.compile(r"\bport[= ](?!443\b)(\d{3,5})\b")
_IMAGE = re.compile(r"(?<![\w.:/-])[a-z][\w./-]*:\w[\w.-]*")
THIRD_PARTY = re.compile(
    r"(?:^|/)(?:(?:site|dist)-packages|node_modules|hostedtoolcache|\.cargo|pkg/mod|gems)/"
)
# A pointer to a submodule or into Git LFS, or the project's own version, which installers read from its code.
_IS_READ_BY_INSTALLERS = re.compile(r"(?m)Subproject commit |\boid sha256:|^\+ *(?:__version__|VERSION) *=")
_PROGRAMS = (".py", ".js", ".mjs", ".ts", ".rb", ".pl", ".R")  # which import the files beside them
_LIMITS_NETWORK = re.compile(
    r"--net(?:work)?[= ]none|network(?:_mode)?: \W?none"
    r"|(?:--max-time|--connect-timeout|--(?:default-)?timeout)[= ]\d\b|timeout\w* ?[=:] ?0?\.\d+"
    r"|\bhttps?_proxy\b|egress-policy: block|block-network|unshare (?:-n|--net)|\biptables\b|resolv\.conf"
)
# A plain word is a name only where it is quoted, or introduced as one.
_NAMED = re.compile(
    r"""["'`‘“]([\w@./-]+)|([\w-]+)(?=[=<>~!]=|@|:\d|/)|/([\w-]+)"""
    r"|\b(?:requirement|package|for|module|image|crate|gem|named"
    r"|formula|artifact|download|install|fetch)s?:? (\w[\w-]*)|([\w-]+)(?:: (?:command )?not found"
    r"| \(no such)"
)
_ORDINARY = re.compile(
    r"the|and|for|from|with|this|that|errors?|failed|failure|https?|www|com|api|bin|usr|lib|tmp|var|opt|home"
    r"|runner|work|src|get|not|found|exit|code|versions?|latest|download|files?|packages?|install|simple|url"
    r"|releases|library|manifests|index|json|data|all|any|more|details|information|help|logs?"
    r"|\d+(?:\.\d)?|..?"
)


@dataclass(frozen=True, slots=True)
class ChangedFile:
    path: str
    status: str
    patch: str | None  # None if it is binary or too large
    previous_path: str | None = None

    def lines(self, *signs: str) -> str:
        return "\n".join(line for line in (self.patch or "").split("\n") if line.startswith(signs)).lower()

    @property
    def is_cut(self) -> bool:
        kind = mimetypes.guess_type(self.path)[0] or ""
        is_media = kind.startswith(("image/", "font/", "audio/", "video/", "application/pdf"))
        return self.patch is None and self.status not in ("removed", "renamed") and not is_media


@dataclass(frozen=True)
class Change:
    files: tuple[ChangedFile, ...] = ()
    all_listed: bool = False

    @property
    def is_whole(self) -> bool:
        return self.all_listed and not any(file.is_cut for file in self.files)

    @cached_property
    def paths(self) -> tuple[str, ...]:
        return tuple(path for file in self.files for path in (file.path, file.previous_path) if path)

    @cached_property
    def workflow_file(self) -> str | None:
        return next(filter(_inputs("workflows").match, self.paths), None)

    @cached_property
    def dependency_file(self) -> str | None:
        read = (file.path for file in self.files if _IS_READ_BY_INSTALLERS.search(file.patch or ""))
        return next(filter(_inputs("dependencies").match, self.paths), None) or next(read, None)

    @cached_property
    def data_file(self) -> str | None:
        """One that is not known to be source code or prose."""
        others = filterfalse(_inputs("sources").match, self.paths)
        return next(filterfalse(_inputs("prose").match, others), None)

    @cached_property
    def script_file(self) -> str | None:
        return next(filter(_inputs("scripts").match, self.paths), None)

    @cached_property
    def edits_code(self) -> bool:
        return not all(map(_inputs("prose").match, self.paths))

    @cached_property
    def moved_file(self) -> str | None:
        return next(
            (f.previous_path or f.path for f in self.files if f.status in ("removed", "renamed")), None
        )

    @cached_property
    def unread_input(self) -> str | None:
        return next((f.path for f in self.files if f.is_cut and _inputs("dependencies").match(f.path)), None)

    @cached_property
    def gpu_variable(self) -> str | None:
        """One that an added line uses to choose which GPUs a process sees."""
        found = re.search(r"\b[a-z]+_visible_devices\b", self._added_text)
        return found[0].upper() if found else None

    @cached_property
    def network_setting(self) -> str | None:
        """One that the change brings in, and that can make a sound network look broken."""
        found = dict.fromkeys(_LIMITS_NETWORK.findall(self._added_text))
        return next((str(setting) for setting in found if setting not in self._former_text), None)

    def file_among(self, words: tuple[str, ...], *, or_folder: bool) -> str | None:
        """A changed file that one of a command's words names."""
        globs = [word for word in words if "*" in word]
        named = {*words, *map(basename, words)}
        places = (dirname(word) if word.endswith(_PROGRAMS) else word for word in words if "/" in word)
        folders = tuple(f"/{place}/" for place in places if or_folder)
        for path in self.paths:
            if basename(path) in named or any(fnmatchcase(f"/{path}", f"*/{glob}") for glob in globs):
                return path
            if any(folder in f"/{path}" for folder in folders):
                return path
        return None

    def file_named_by(self, failure: Failure) -> str | None:
        """A changed file that the failure points at, or that holds its test."""
        for word in _WORD.findall(f"{failure.path or ''} {failure.with_context}"):
            word = word.replace("\\", "/").removeprefix("./").rstrip(".")
            for path in () if THIRD_PARTY.search(word) else self._by_name.get(basename(word), ()):
                if f"/{path}".endswith(f"/{word}") or word.endswith(f"/{path}"):
                    return path
        if odd := next((path for path in self._odd_paths if path in failure.with_context), None):
            return odd
        # Many runners name a test by its class or module, which is its file's name.
        scopes = re.findall(r"[\w-]+", failure.test or "") if "/" not in (failure.test or "") else []
        stems = {scope for scope in scopes if re.search("(?i)test|spec|IT$", scope)} - {"test", "tests"}
        return (
            next((path for path in self.paths if splitext(basename(path))[0] in stems), None)
            if stems
            else None
        )

    def name_added(self, text: str) -> str | None:
        """A host, package, image or path in a failure's text that an added line holds."""
        return next((name for name in _names_in(text.lower()) if _spelt(name) in self._added), None)

    def source_added(self, text: str) -> str | None:
        """A host, port or image in the text that the change brings in, which its files did not have."""
        text = text.lower()
        hosts = _HOST.findall(text)
        # A host may be put together from parts, such as a region.
        parts = (part for host in hosts for part in host.split(".") if re.search(r"-.*\d", part))
        others = (name for pattern in (_IMAGE, _IP_ADDRESS, _PORT) for name in pattern.findall(text))
        for name in dict.fromkeys([*hosts, *others, *parts]):
            whole = re.compile(
                rf"(?<![\w.-]){re.escape(re.sub('^docker.io/(?:library/)?', '', name))}(?![\w-])"
            )
            if whole.search(self._added_text) and not whole.search(self._former_text):
                return str(name)
        return None

    def asks_for(self, package: str) -> bool:
        """Whether the change may be why a package's version moved."""
        return self.unread_input is not None or _spelt(basename(package.lower())) in self._in_inputs

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name: dict[str, list[str]] = {}
        for path in self.paths:
            by_name.setdefault(basename(path), []).append(path)
        return by_name

    @cached_property
    def _odd_paths(self) -> list[str]:
        """Those that are not one word, such as a name with a space or a colon."""
        return [path for path in self.paths if not _WORD.fullmatch(path)]

    @cached_property
    def _added_text(self) -> str:
        return "\n".join(file.lines("+") for file in self.files)

    @cached_property
    def _former_text(self) -> str:
        return "\n".join(file.lines("-", " ") for file in self.files)

    @cached_property
    def _added(self) -> set[str]:
        return _spellings(self._added_text)

    @cached_property
    def _in_inputs(self) -> set[str]:
        inputs = (
            f
            for f in self.files
            if _inputs("dependencies").match(f.path) or _inputs("workflows").match(f.path)
        )
        return _spellings("\n".join(file.lines("+", "-", " ") for file in inputs))


def _names_in(text: str) -> Iterator[str]:
    compound = (name for name in _NAME.findall(text) if not name.isalnum())
    named = (name for found in _NAMED.findall(text) for name in _NAME.findall("".join(found)))
    return (name for name in (*compound, *named) if not _ORDINARY.fullmatch(name))


def _spelt(name: str) -> str:
    return re.sub(r"^v(?=\d)", "", name).replace("_", "-")


def _spellings(text: str) -> set[str]:
    """Each name, and each part of a dotted one: `import yaml.parser` holds `yaml`."""
    names = set(_NAME.findall(text))
    return {_spelt(part) for name in names for part in (name, *name.split("."))}


@cache
def _inputs(kind: str) -> re.Pattern[str]:
    globs = read_shipped_yaml("inputs.yml")[kind]
    return re.compile(
        "|".join(translate(prefix + glob) for glob in globs for prefix in ("", "*/")), re.IGNORECASE
    )
