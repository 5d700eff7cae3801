"""The project's source files that a line of output names."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from bot.diagnosis.model import Place
from bot.logs.clean import shown

_MAX_CHARS = 1_000
# A list, as `example.com:443` and `self.total(1)` look like places too.
_EXTENSIONS = (
    "py[ix]?|ipynb|[cm]?[jt]sx?|vue|svelte|astro|s?css|less|html?|rs|go|java|kts?|scala|groovy|gradle|clj[sc]?"
    "|c|cc|[ch](?:pp|xx)|hh?|cuh?|hip|mm?|swift|[cf]s|vb|(?:cs|fs|vb|vcx)proj|razor|xaml|rb|erb|rake|phpt?|exs?|erl"
    "|hs|mli?|dart|lua|p[lm]|R|jl|zig|nim|nix|sol|gd|f90|(?:ba)?sh|ps1|sql|proto|tf|cmake|bzl|tex|mdx?|rst"
    "|ya?ml|toml|json|xml|feature"
)
_END = rf"(?:\.(?:{_EXTENSIONS})|CMakeLists\.txt|Dockerfile)(?![\w/\\-]|\.\w)"
_LINE = r"""(?::\[?|: ?\(|\(|"?,? (?:on |at )?line |:line |: line )([1-9]\d{0,6})(?!\d)"""
# Read backwards from the extension, which is far quicker to find. `app/[id]/page.tsx` is one path.
_BACKWARDS = r"(?:[\w./\\@+~$-]+|[\])][\w.\[\]-]{1,60}[\[(](?=/))*+(?:(?<=[/\\]):[A-Za-z](?!\w)|:elif)?"
_WORKSPACE = re.compile(r"^(?:file://)?(?:.*?[/\\](?:_?work|__w|a)[/\\]([^/\\]+)[/\\]\1[/\\]|\./)?")
NOT_OURS = re.compile(
    r"(?:site|dist)-packages|node_modules|^node:|^ext:|^internal/|^<|hostedtoolcache|[/\\]lib[/\\]python\d"
    r"|^/usr/(?:local/)?(?:lib|share|include|go)/|/rustc/|\.cargo/|/gems/|/vendor/|/pkg/mod/"
    r"|/src/(?:testing|runtime|reflect)/|^/_/src/|^/var/folders/|^/tmp/(?:tmp|torchinductor)"
)
_NOT_IN_THE_CHECKOUT = (
    r"^//|/_(?:temp|actions|tool)/|^/tmp/|^/opt/(?!app)|/\.(?:rustup|nuget|gradle|m2|cache|pub-cache)/"
    r"|/Program Files|^Files/|^/(?:Applications|Library|nix)/|/AppData/|\*\*\*"
)
_JVM_LIBRARY = (
    r"\s*at (?:\S+/)?(?:javax?|jdk|sun|kotlinx?|scala|junit|io\.kotest|com\.google\.common"
    r"|org\.(?:junit|opentest4j|assertj|hamcrest|mockito|testng|gradle|scalatest|springframework|apache\.maven))\."
)


def relative_path(path: str) -> str:
    return _WORKSPACE.sub("", path[:500]).replace("\\", "/")


@lru_cache(maxsize=256)
def project_path(printed: str) -> str | None:
    """Without the checkout's folder. None for a dependency's file, a temporary one or a URL."""
    path = relative_path(printed).removeprefix("/github/workspace/")
    # Only Node's own modules are under `internal/`; Go projects keep their code there.
    is_foreign = NOT_OURS.search(
        path if path.endswith(".js") else path.removeprefix("internal/")
    ) or re.search(_NOT_IN_THE_CHECKOUT, path)
    return path if path and not is_foreign and shown(path) == path else None


def places_in(text: str) -> Iterator[Place]:
    """From left to right. A file that has no line number after it is among them."""
    if re.match(_JVM_LIBRARY, text):
        return
    text = text[:_MAX_CHARS]
    for end in re.finditer(f"({_END})(?:{_LINE})?", text):
        before = re.match(_BACKWARDS, text[: end.start()][::-1])
        start = end.start() - (before.end() if before else 0)
        printed = text[start : end.end(1)]
        is_built_in = text.endswith(("node:", "ext:"), 0, start)
        has_name = not printed.rpartition("/")[2].startswith(end[1]) or end[1][0] != "."
        if has_name and not is_built_in and (path := project_path(printed)):
            yield Place(path, int(end[2]) if end[2] else None)


def first_place_in(text: str) -> Place | None:
    """That has a line number."""
    return next((place for place in places_in(text) if place.line), None)


def place_in_trace(lines: Sequence[str], test_file: str = "") -> Place | None:
    """The deepest frame in the test's own file, or else in the project. `test_file` may be a class's name."""
    frames = list(filter(None, map(first_place_in, lines)))
    if frames and frames[0].path.endswith(".py"):  # which prints the deepest last
        frames.reverse()
    names = set(re.findall(r"\w+(?:\.(?:test|spec))?", test_file.replace("\\", "/").rpartition("/")[2]))
    own = (frame for frame in frames if frame.path.rpartition("/")[2].rpartition(".")[0] in names)
    return next(own, next(iter(frames), None))
