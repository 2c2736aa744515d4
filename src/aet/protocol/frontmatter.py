"""YAML front matter, read as people mean it.

Every scalar stays text (YAML would make `010` a number and `no` a boolean), keys ignore case, and each value keeps
its place in the file, for messages and for editing one value without disturbing the rest.
"""

import re
from typing import Any, NamedTuple

import yaml

from aet.errors import Refusal
from aet.findings import Problem
from aet.messages import documents as msg
from aet.messages.files import TOO_LARGE

MAX_CHARACTERS = 256 * 1024
MAX_DEPTH = 40
MAX_VALUES = 50_000

Key = tuple[str | int, ...]

_OPENING = re.compile(r"\ufeff?\s*(?:<!--(?>.*?-->)\s*)*---[ \t]*(?:\r\n?|\n)", re.S)
_CLOSING = re.compile(r"(?<=[\r\n])(?:---|\.\.\.)[ \t]*(?:\r\n?|\n|\Z)")
_ODD_SPACE = re.compile(r"^[ -]*(?:\w+:)?[\u00a0\u3000\u200b]", re.M)
_CONFLICT = re.compile(r"^<{7} ", re.M)


class Document(NamedTuple):
    path: str
    text: str
    data: dict[str, Any]
    body: str
    offset: int
    nodes: dict[Key, yaml.Node]

    def line(self, *key: str | int) -> int:
        """The line of a value, or of its nearest parent if it is absent."""
        while key and key not in self.nodes:
            key = key[:-1]
        return line_at(self.text, self.offset + (self.nodes[key].start_mark.index if key in self.nodes else 0))

    def with_value(self, key: Key, value: str) -> str:
        """The file's text with one scalar set to the YAML source `value`, added if it is absent."""
        if key in self.nodes:
            node = self.nodes[key]
            start, end = self.offset + node.start_mark.index, self.offset + node.end_mark.index
            return self.text[:start] + (value if start < end else f" {value}") + self.text[end:]
        parent = self.nodes[key[:-1]]
        assert isinstance(parent, yaml.MappingNode)
        first = parent.value[0][0].start_mark
        newline = "\r\n" if "\r\n" in self.text else "\n"
        separator = ", " if parent.flow_style else newline + " " * first.column
        start = self.offset + first.index
        return f"{self.text[:start]}{key[-1]}: {value}{separator}{self.text[start:]}"


def line_at(text: str, index: int) -> int:
    return text.count("\n", 0, index) + 1


def refuse_conflicts(path: str, text: str) -> None:
    if (conflict := _CONFLICT.search(text)) and "\n>>>>>>> " in text[conflict.end() :]:
        raise Refusal(msg.CONFLICT.error(path, line_at(text, conflict.start())))


def parse(path: str, text: str) -> Document:
    refuse_conflicts(path, text)
    opening = _OPENING.match(text)
    closing = opening and _CLOSING.search(text, opening.end())
    if not opening or not closing:
        raise Refusal(msg.NO_FRONT_MATTER.error(path, 1))
    source = text[opening.end() : closing.start()]
    if len(source) > MAX_CHARACTERS:
        raise Refusal(TOO_LARGE.error(path, limit=msg.FRONT_MATTER_LIMIT(size=MAX_CHARACTERS // 1024)))
    first_line = line_at(text, opening.end())
    if odd := _ODD_SPACE.search(source):
        line = first_line + source.count("\n", 0, odd.end())
        raise Refusal(msg.ODD_SPACE.error(path, line, code=f"U+{ord(odd[0][-1]):04X}"))
    try:
        reader = _Reader(source, path, first_line)
        node = reader.get_single_node()
        data = {} if node is None else reader.plain(node, ())
    except (yaml.YAMLError, ValueError, OverflowError) as error:  # PyYAML lets a bad \U escape through
        raise _explain(error, path, source, first_line) from None
    if not isinstance(data, dict):
        raise Refusal(msg.NOT_A_MAPPING.error(path, first_line))
    return Document(path, text, data, text[closing.end() :], opening.end(), reader.nodes)


def _explain(error: Exception, path: str, source: str, first_line: int) -> Refusal:
    mark = getattr(error, "problem_mark", None)
    # An unclosed quote or bracket is noticed at the end of the text, far from where it opened.
    if mark and mark.index >= len(source.rstrip()):
        mark = getattr(error, "context_mark", None) or mark
    index = mark.index if mark else getattr(error, "position", 0)
    cause = getattr(error, "problem", None) or getattr(error, "reason", error)
    is_pattern = "alias" in f"{getattr(error, 'context', '')} {cause}"
    problem = msg.UNQUOTED_PATTERN if is_pattern else msg.BROKEN_YAML
    return Refusal(problem.error(path, first_line + source.count("\n", 0, index), cause=cause))


class _Reader(yaml.SafeLoader):
    def __init__(self, source: str, path: str, first_line: int) -> None:
        super().__init__(source)
        self.path = path
        self.first_line = first_line
        self.depth = 0
        self.nodes: dict[Key, yaml.Node] = {}

    def compose_node(self, parent: Any, index: Any) -> Any:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise self._refusal(msg.TOO_DEEP, self.get_mark(), limit=MAX_DEPTH)
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node

    def plain(self, node: yaml.Node, key: Key) -> Any:
        """Aliases are expanded here, so the limits count what they expand to."""
        self.nodes[key] = node
        if len(key) > MAX_DEPTH:
            raise self._refusal(msg.TOO_DEEP, node.start_mark, limit=MAX_DEPTH)
        if len(self.nodes) > MAX_VALUES:
            raise self._refusal(msg.TOO_MANY_VALUES, node.start_mark, limit=MAX_VALUES)
        if node.tag.startswith("!"):
            raise self._refusal(msg.UNQUOTED_PATTERN, node.start_mark)
        if isinstance(node, yaml.SequenceNode):
            return [self.plain(item, (*key, index)) for index, item in enumerate(node.value)]
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, key)
        return None if node.tag.endswith(":null") else node.value

    def _mapping(self, node: yaml.MappingNode, key: Key) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for name_node, value in node.value:
            if not isinstance(name_node, yaml.ScalarNode):
                raise self._refusal(msg.UNQUOTED_PATTERN, name_node.start_mark)
            name = name_node.value.lower()
            if name in mapping:
                raise self._refusal(msg.DUPLICATE_KEY, name_node.start_mark, key=name)
            mapping[name] = self.plain(value, (*key, name))
        merged = mapping.pop("<<", [])
        for source in merged if isinstance(merged, list) else [merged]:
            if not isinstance(source, dict):
                raise self._refusal(msg.NOT_A_MAPPING, node.start_mark)
            mapping = source | mapping
        return mapping

    def _refusal(self, problem: Problem, mark: Any, **values: object) -> Refusal:
        return Refusal(problem.error(self.path, self.first_line + mark.line, **values))
