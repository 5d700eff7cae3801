"""Untrusted YAML bytes -> plain data that remembers its lines.

The data is built from the parser's events, so no tag is ever constructed and every limit holds while reading.
Scalars stay text: `contains: 502` and a label named `no` mean what they say, and the model converts the rest.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import yaml

from bot.logs.encoding import encoding_of
from bot.rules.problems import ConfigError, Problem, quoted

MAX_CONFIG_BYTES = 128 * 1024
MAX_DEPTH = 10
MAX_VALUES = 20_000
_MAX_EXPANDED_CHARS = 4 * MAX_CONFIG_BYTES
_NULLS = ("", "~", "null", "Null", "NULL")
_MERGE_KEY = "<<"
_NO_BREAK_SPACE = re.compile(r"(?m)^[ -]*(?:\w+:)?\xa0")  # as pasted from a web page

Location = Sequence[str | int]


@dataclass(slots=True)
class Node:
    line: int
    value: object = None
    children: dict[str | int, "Node"] = field(default_factory=dict)

    def line_of(self, location: Location) -> int:
        """The line of the value at `location`, or of the nearest thing that holds it."""
        if location and location[0] in self.children:
            return self.children[location[0]].line_of(location[1:])
        return self.line


def read_document(data: bytes) -> Node:
    if len(data) > MAX_CONFIG_BYTES:
        raise _refusal(1, f"the file is larger than the limit of {MAX_CONFIG_BYTES // 1024} KB")
    text = _decode(data)
    try:
        return _Builder(yaml.parse(text, yaml.SafeLoader)).document()
    except yaml.MarkedYAMLError as error:
        if misplaced := _NO_BREAK_SPACE.search(text):
            line = text.count("\n", 0, misplaced.start()) + 1
            raise _refusal(line, "not valid YAML: replace the no-break space with a plain one") from None
        raise _syntax_error(error, last_line=text.rstrip().count("\n") + 1) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        message = f"not valid YAML: it holds the control character {error.character:#04x}"
        raise _refusal(line, message) from None
    except ConfigError:
        raise
    except (ValueError, OverflowError):  # PyYAML passes on chr()'s error for an escape such as \UFFFFFFFF
        raise _refusal(1, "not valid YAML: an escape or a number is out of range") from None


def _decode(data: bytes) -> str:
    encoding = encoding_of(data).removesuffix("-sig")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise _refusal(line, f"this is not {encoding.upper()} text; save the file as UTF-8") from None
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _refusal(line: int, message: str) -> ConfigError:
    return ConfigError([Problem(line, message)])


def _syntax_error(error: yaml.MarkedYAMLError, last_line: int) -> ConfigError:
    problem, context = error.problem or "", error.context or ""
    # An open quote or bracket is noticed far below the place to mend.
    left_open = re.search("quoted scalar|flow sequence|flow mapping|simple key", context)
    mark = error.context_mark if left_open and "escape" not in problem else error.problem_mark
    message = f"not valid YAML: {problem}"
    if "escape" in problem:
        message += "; put a pattern in single quotes"
    elif "'\\t'" in problem:
        message += "; indent with spaces, not tabs"
    elif "alias" in context or "cannot start any token" in problem:
        message += "; put quotes around text that starts with a symbol"
    elif "mapping values are not allowed" in problem:
        message += '; check the indentation, and put quotes around text that holds ": "'
    elif left_open:
        message += f" ({context})"
    return _refusal(min(mark.line + 1, last_line) if mark else 1, message)


class _Builder:
    def __init__(self, events: Iterator[yaml.Event]) -> None:
        self._events = events
        self._anchors: dict[str, tuple[Node, int, int]] = {}  # with the values and characters it expands to
        self._values = 0
        self._chars = 0

    def document(self) -> Node:
        root = Node(1)
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                node = self._node(next(self._events), depth=0)
                if node.value is not None and root.value is not None:
                    raise _refusal(_line(event), "a second YAML document starts here; remove the ---")
                root = root if node.value is None else node
        return root

    def _node(self, event: yaml.Event, depth: int) -> Node:
        line = _line(event)
        if depth > MAX_DEPTH:
            raise _refusal(line, f"values are nested more than {MAX_DEPTH} deep")
        if isinstance(event, yaml.AliasEvent):
            return self._alias(str(event.anchor), line)
        if (tag := getattr(event, "tag", None)) and tag != "tag:yaml.org,2002:str":
            raise _refusal(line, f"the YAML tag {quoted(tag)} is not allowed; put quotes around text")
        values, chars = self._values, self._chars
        self._spend(1, len(getattr(event, "value", "")), line)
        if isinstance(event, yaml.ScalarEvent):
            node = _scalar(event)
        elif isinstance(event, yaml.SequenceStartEvent):
            node = self._sequence(line, depth + 1)
        else:
            node = self._mapping(line, depth + 1)
        if anchor := getattr(event, "anchor", None):
            self._anchors[anchor] = (node, self._values - values, self._chars - chars)
        return node

    def _alias(self, name: str, line: int) -> Node:
        if name not in self._anchors:
            hint = "put quotes around text that starts with *"
            raise _refusal(line, f"the alias {quoted('*' + name)} has no anchor before it; {hint}")
        node, values, chars = self._anchors[name]
        self._spend(values, chars, line)
        return Node(line, node.value, node.children)

    def _spend(self, values: int, chars: int, line: int) -> None:
        self._values += values
        self._chars += chars
        if self._values > MAX_VALUES:
            raise _refusal(line, f"the file holds more than {MAX_VALUES:,} values once aliases are expanded")
        if self._chars > _MAX_EXPANDED_CHARS:
            raise _refusal(line, f"aliases expand the file to more than {_MAX_EXPANDED_CHARS // 1024} KB")

    def _items(self, depth: int) -> Iterator[Node]:
        while not isinstance(event := next(self._events), yaml.CollectionEndEvent):
            yield self._node(event, depth)

    def _sequence(self, line: int, depth: int) -> Node:
        items = [item for item in self._items(depth) if item.value is not None]
        return Node(line, [item.value for item in items], dict(enumerate(items)))

    def _mapping(self, line: int, depth: int) -> Node:
        own: dict[str | int, Node] = {}
        items = self._items(depth)
        for key in items:
            if not isinstance(key.value, str):
                raise _refusal(key.line, "a key must be plain text")
            name, item = key.value.lower(), next(items)
            if name in own:
                raise _refusal(key.line, f"the key {quoted(name)} is already set on line {own[name].line}")
            own[name] = Node(key.line, item.value, item.children)
        children = _merged(own.pop(_MERGE_KEY)) | own if _MERGE_KEY in own else own
        return Node(line, {name: child.value for name, child in children.items()}, children)


def _merged(merge: Node) -> dict[str | int, Node]:
    sources = list(merge.children.values()) if isinstance(merge.value, list) else [merge]
    if not all(isinstance(source.value, dict) for source in sources):
        raise _refusal(merge.line, f"{_MERGE_KEY} needs a mapping or a list of mappings")
    return {name: child for source in reversed(sources) for name, child in source.children.items()}


def _scalar(event: yaml.ScalarEvent) -> Node:
    if event.style is None and event.value in _NULLS:
        return Node(_line(event))
    # JSON, which is also YAML, escapes an emoji as two surrogates.
    return Node(_line(event), event.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace"))


def _line(event: yaml.Event) -> int:
    return int(event.start_mark.line) + 1 if event.start_mark else 1
