"""The project's source files that a line of output names."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bot.diagnosis.runners.messages import NOT_OURS, relative_path
from bot.logs.clean import shown

_MAX_CHARS = 1_000
# A list, as `example.com:443` and `self.total(1)` look like places too.
_EXTENSIONS = (
    "py[ix]?|ipynb|[cm]?[jt]sx?|vue|svelte|astro|s?css|less|html?|rs|go|java|kts?|scala|groovy|gradle|clj[sc]?"
    "|c|cc|[ch](?:pp|xx)|hh?|cuh?|hip|mm?|swift|[cf]s|vb|(?:cs|fs|vb|vcx)proj|razor|xaml|rb|erb|rake|phpt?|exs?|erl"
    "|hs|mli?|dart|lua|p[lm]|R|jl|zig|nim|nix|sol|gd|f90|(?:ba)?sh|ps1|sql|proto|tf|cmake|bzl|tex|mdx?|rst"
    "|ya?ml|toml|json|xml|feature"
)
_PATH = (
    r"(?<![\w./\\@+~$-])(?:file://|[A-Za-z]:(?=[/\\]))?(?:[\w./\\@+~$-]|(?<=/)[\[(][\w.\[\]-]+[\])]){0,300}"
    rf"(?:[\w\]]\.(?:{_EXTENSIONS})|CMakeLists\.txt|Dockerfile)(?![\w/\\-]|\.\w)"
)
_LINE = r"""(?::\[?|: ?\(|\(|"?,? (?:on |at )?line |:line |: line )([1-9]\d{0,6})(?!\d)"""
_NOT_IN_THE_CHECKOUT = (
    r"^//|/_(?:temp|actions|tool)/|^/tmp/|^/opt/(?!app)|/\.(?:rustup|nuget|gradle|m2|cache|pub-cache)/"
    r"|/Program Files|^Files/|^/(?:Applications|Library|nix)/|/AppData/|\*\*\*"
)
_JVM_LIBRARY = (
    r"\s*at (?:\S+/)?(?:javax?|jdk|sun|kotlinx?|scala|junit|io\.kotest|com\.google\.common"
    r"|org\.(?:junit|opentest4j|assertj|hamcrest|mockito|testng|gradle|scalatest|springframework|apache\.maven))\."
)


class Place(NamedTuple):
    path: str
    line: int | None


def project_path(printed: str) -> str | None:
    """Without the checkout's folder. None for a dependency's file, a temporary one or a URL."""
    path = relative_path(printed).removeprefix("/github/workspace/")
    is_foreign = NOT_OURS.search(path) or re.search(_NOT_IN_THE_CHECKOUT, path)
    return path if path and not is_foreign and shown(path) == path else None


def places_in(text: str) -> Iterator[Place]:
    """From left to right. A file that has no line number after it is among them."""
    if re.match(_JVM_LIBRARY, text):
        return
    for found in re.finditer(f"({_PATH})(?:{_LINE})?", text[:_MAX_CHARS]):
        is_a_module_of_node = text.endswith(("node:", "ext:"), 0, found.start())
        if not is_a_module_of_node and (path := project_path(found[1])):
            yield Place(path, int(found[2]) if found[2] else None)


def place_in_trace(lines: Sequence[str], test_file: str = "") -> Place | None:
    """The deepest frame in the test's own file, or else in the project. `test_file` may be a class's name."""
    frames = [place for line in lines if re.search(r"\d", line) for place in places_in(line) if place.line]
    if frames and frames[0].path.endswith(".py"):  # which prints the deepest last
        frames.reverse()
    names = set(re.findall(r"\w+(?:\.(?:test|spec))?", test_file.replace("\\", "/").rpartition("/")[2]))
    own = (frame for frame in frames if frame.path.rpartition("/")[2].rpartition(".")[0] in names)
    return next(own, next(iter(frames), None))
