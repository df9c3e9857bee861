"""Text to nodes."""

import json
import re
from collections.abc import Iterator
from typing import Any

import yaml

from webapp.formats.nodes import Alias, Mapping, Node, Scalar, Sequence, SyntaxFaultError, is_merge, merged_by, unquoted
from webapp.formats.slips import CURLY_ADVICE, CURLY_QUOTES, json_hint, refuse_odd_spaces, yaml_hint

MAX_DEPTH = 64
MAX_VALUES = 1_000_000
"""With every alias counted as what it stands for."""

CHARACTERS_PER_VALUE = 64
"""Long text counts for more, or its aliases could stand for gigabytes."""
_TOO_DEEP = f"Values are nested deeper than the limit of {MAX_DEPTH}."

_JSON_TOKEN = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[\[\]{}]|[^\s,:\[\]{}"]+')
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")


class _Builder:
    """Assembles nodes from a stream of openings, values and closings."""

    def __init__(self) -> None:
        self.roots: list[Node] = []
        self.values = 0
        self.height = 0
        """How many levels the collection that was closed last has, through aliases too."""
        self._heights = [0]
        self._open: list[Sequence | Mapping] = []
        self._children: list[list[Node]] = [self.roots]

    def add(self, node: Node, weight: int = 1, height: int = 0) -> None:
        if height:
            if len(self._open) + height > MAX_DEPTH:
                raise SyntaxFaultError(_TOO_DEEP, node.start)
            self._heights[-1] = max(self._heights[-1], height)
        self.values += weight
        if self.values > MAX_VALUES:
            raise SyntaxFaultError(
                f"The file holds more than the limit of {MAX_VALUES:,} values, counting aliases in full.", node.start
            )
        self._children[-1].append(node)

    def open(self, node: Sequence | Mapping) -> None:
        self.add(node, height=1)
        self._heights.append(0)
        self._open.append(node)
        self._children.append([])

    def close(self, end: int) -> Sequence | Mapping:
        node, children = self._open.pop(), self._children.pop()
        self.height = self._heights.pop() + 1
        self._heights[-1] = max(self._heights[-1], self.height)
        node.end = end if node.flow else children[-1].end
        if isinstance(node, Sequence):
            node.items = children
        else:
            _pair_up(node, children)
        return node


def _pair_up(mapping: Mapping, children: list[Node]) -> None:
    own: set[str] = set()
    for key, value in zip(children[::2], children[1::2], strict=True):
        if not isinstance(key, Scalar):
            raise SyntaxFaultError(
                "A key must be plain text. If this is a {{...}} reference, put it in quotes.", key.start
            )
        if key.text.startswith(CURLY_QUOTES) and key.end - key.start == len(key.text):
            raise SyntaxFaultError(CURLY_ADVICE, key.start)
        mapping.pairs.append((key, value))
        if is_merge(key):
            for source in merged_by(value):
                if not isinstance(source, Mapping):
                    raise SyntaxFaultError("Only a mapping can be merged with <<.", key.start)
                for name, member in source.members.items():
                    mapping.members.setdefault(name, member)
        elif key.text in own:
            raise SyntaxFaultError(f"The key “{key.text}” appears twice in one mapping.", key.start)
        else:
            own.add(key.text)
            mapping.members[key.text] = value


def parse_json(text: str) -> tuple[Node, int]:
    """JSON gets its own pass because YAML parsers refuse some of it, such as escaped emoji."""
    builder = _Builder()
    try:
        json.loads(text, parse_int=str)
    except json.JSONDecodeError as error:
        cause = json_hint(text, error.pos) or f"{error.msg.removesuffix(' at')}."
        raise SyntaxFaultError(f"This is not valid JSON. {cause}", error.pos) from None
    except RecursionError:
        raise SyntaxFaultError(_TOO_DEEP, 0) from None
    for token in _JSON_TOKEN.finditer(text):
        word, (start, end) = token[0], token.span()
        if word[0] == '"':
            value = json.loads(word) if "\\" in word else word[1:-1]
            if "\\u" in word and _LONE_SURROGATE.search(value):
                raise SyntaxFaultError("This string holds half of an escaped character.", start)
            builder.add(Scalar(start, end, value, value))
        elif word in "{[":
            builder.open(Mapping(start, end, True) if word == "{" else Sequence(start, end, True))
        elif word in "}]":
            builder.close(end)
        elif len(word) > 100 or (value := json.loads(word)) != value or value in (float("inf"), -float("inf")):
            raise SyntaxFaultError(f"{word[:20]} is not a number that JSON can hold.", start)
        else:
            builder.add(Scalar(start, end, word, value))
    return builder.roots[0], builder.values


def parse_yaml(text: str) -> tuple[Node, int]:
    """The root, and how many values it stands for."""
    builder = _Builder()
    anchors: dict[str, tuple[Scalar | Sequence | Mapping, int, int]] = {}
    opened: list[tuple[str | None, int]] = []
    try:
        events: Iterator[Any] = yaml.parse(text, Loader=yaml.CSafeLoader)
        for event in events:
            start, end = event.start_mark.index, event.end_mark.index
            if isinstance(event, yaml.ScalarEvent):
                if event.style in ("|", ">"):
                    end = start + len(text[start:end].rstrip())
                plain = not event.style and event.tag != "tag:yaml.org,2002:str"
                scalar = Scalar(start, end, event.value, unquoted(event.value) if plain else event.value)
                if plain and not event.value.isascii():
                    refuse_odd_spaces(text, start, end)
                weight = 1 + len(event.value) // CHARACTERS_PER_VALUE
                builder.add(scalar, weight)
                if event.anchor:
                    anchors[event.anchor] = (scalar, weight, 0)
            elif isinstance(event, yaml.CollectionStartEvent):
                kind = Mapping if isinstance(event, yaml.MappingStartEvent) else Sequence
                opened.append((event.anchor, builder.values))
                builder.open(kind(start, end, bool(event.flow_style)))
            elif isinstance(event, yaml.CollectionEndEvent):
                node, (anchor, values_before) = builder.close(end), opened.pop()
                if anchor:
                    anchors[anchor] = (node, builder.values - values_before, builder.height)
            elif isinstance(event, yaml.AliasEvent):
                if event.anchor not in anchors:
                    raise SyntaxFaultError(f"The alias *{event.anchor} has no finished anchor above it.", start)
                target, weight, height = anchors[event.anchor]
                builder.add(Alias(start, end, target), weight, height)
    except yaml.MarkedYAMLError as error:
        offset = error.problem_mark.index if error.problem_mark else 0
        # Some builds of libyaml look ahead, and meet a limit of their own first.
        if "nesting depth" in str(error.problem):
            raise SyntaxFaultError(_TOO_DEEP, offset) from None
        refuse_odd_spaces(text, error.context_mark.index if error.context_mark else offset, offset + 2)
        raise SyntaxFaultError(f"This is not valid YAML: {error.problem}.{yaml_hint(text, offset)}", offset) from None
    except yaml.reader.ReaderError as error:
        offset = len(text.encode()[: error.position].decode(errors="ignore"))
        raise SyntaxFaultError(f"This is not valid YAML: {error.reason}.", offset) from None
    documents = [root for root in builder.roots if not (isinstance(root, Scalar) and root.value is None)]
    if len(documents) > 1:
        raise SyntaxFaultError("A second YAML document starts here; a file may hold only one.", documents[1].start)
    return documents[0] if documents else Scalar(0, 0, "", None), builder.values
