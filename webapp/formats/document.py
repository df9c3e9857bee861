"""A source file, and typed access to its fields with errors that name the line."""

import json
import re
from bisect import bisect_right
from collections.abc import Collection, Container
from functools import cached_property, lru_cache
from typing import Any

from webapp.formats.nodes import TEXT_KEYS, Alias, Mapping, Node, Placed, Scalar, Sequence, SyntaxFaultError, data_of
from webapp.formats.parsing import parse_json, parse_yaml
from webapp.formats.reparsing import reparsed
from webapp.formats.slips import ODD_SPACE, ODD_SPACE_ADVICE, unfenced
from webapp.model.errors import BadInputError, Fault, suggestion
from webapp.model.times import LONGEST, tidy

MAX_FILE_BYTES = 8 * 1024 * 1024

_LOOKS_LIKE_JSON = re.compile(r'\s*(/[/*]|(\[\s*)?\{\s*(["}]|/[/*]))')
_TEMPLATE = re.compile(r"\{\{-?\s*(\.\w|template\s|if\s|range\s)|\{%")
_PLAIN_KEY = re.compile(r"[a-z0-9_]*")


def folded(key: str) -> str:
    """The same for `task_key`, `Task_Key`, `taskKey` and `task-key`."""
    return re.sub(r"[\W_]", "", key).lower()


@lru_cache(maxsize=256)
def _odd_keys(keys: tuple[str, ...]) -> dict[str, str]:
    return {folded(key): key for key in keys if not _PLAIN_KEY.fullmatch(key)}


def decode(content: bytes, name: str) -> str:
    if len(content) > MAX_FILE_BYTES:
        raise BadInputError(f"{name} is larger than the limit of {MAX_FILE_BYTES // 2**20} MB.")
    try:
        return content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise BadInputError(f"{name}, line {line}: This is not UTF-8 or UTF-16 text. Save the file as UTF-8.") from None


class Document:
    def __init__(self, name: str, text: str, earlier: "Document | None" = None) -> None:
        """`earlier` is the same file before an edit of ours, which saves parsing what has not changed."""
        self.name = name
        self.mark = "\ufeff" * text.startswith("\ufeff")
        """The byte-order mark, if there is one. Spans are counted without it."""
        self.text = unfenced(text.removeprefix(self.mark))
        self.is_json = bool(_LOOKS_LIKE_JSON.match(self.text))
        if earlier and (node := reparsed(earlier.text, earlier.node, self.text, is_json=earlier.is_json)):
            self.node: Node = node
            self.size: int = earlier.size
            return
        try:
            self.node, self.size = parse_json(self.text) if self.is_json else parse_yaml(self.text)
        except SyntaxFaultError as fault:
            if template := _TEMPLATE.search(self.text):
                message = f"This is a template that has not been rendered: it still holds {template[0]}…"
                raise Field(self, None, "", template.start()).error(message) from None
            raise Field(self, None, "", fault.offset).error(str(fault)) from None

    @property
    def root(self) -> "Field":
        return Field(self, self.node, "The file", 0)

    @cached_property
    def data(self) -> Any:
        """Its plain values, which jobs share and so must not change."""
        return data_of(self.node, TEXT_KEYS)

    @cached_property
    def _line_ends(self) -> list[int]:
        return [found.end() for found in re.finditer(r"\r\n?|\n", self.text)]

    def line(self, offset: int) -> int:
        return bisect_right(self._line_ends, offset) + 1

    def place(self, offset: int) -> str:
        return f"{self.name}, line {self.line(offset)}"


class Field:
    """A value that may be absent. Null counts as absent."""

    __slots__ = ("_odd_keys", "_written", "document", "name", "node", "offset")

    def __init__(self, document: Document, node: Node | None, name: str, offset: int) -> None:
        self.document: Document = node.document if type(node) is Placed else document
        self.name = name
        self._written = node
        self._odd_keys: dict[str, str] | None = None
        self.offset = offset if node is None else node.start
        value = node.target if isinstance(node, Alias) else node
        self.node = None if type(value) is Scalar and value.value is None else value

    def __bool__(self) -> bool:
        return self.node is not None

    def __getitem__(self, key: str) -> "Field":
        """A key that is there in another case or spelling is refused, since it would silently count as absent."""
        members = self.members
        node = members.get(key)
        if node is None and members:
            if self._odd_keys is None:
                self._odd_keys = _odd_keys(tuple(members))
            if self._odd_keys and (written := self._odd_keys.get(folded(key))):
                raise self.key_error(written, f"`{written}` would be ignored. Did you mean `{key}`?")
        return Field(self.document, node, f"`{key}`", self.offset)

    def holding(self, node: Node) -> "Field":
        """The same field with another value."""
        return Field(self.document, node, self.name, self.offset)

    @property
    def placed(self) -> Placed:
        """Its value, as a node that remembers its document."""
        return Placed(self.offset, self.offset, self.node or Scalar(self.offset, self.offset, "", None), self.document)

    @property
    def lines(self) -> tuple[int, int]:
        """The first and the last that its text is on."""
        end = self._written.end - 1 if self._written else 0
        return self.document.line(self.offset), self.document.line(max(self.offset, end))

    def fault(self, message: str, task: str | None = None, *, is_outcome: bool = False) -> Fault:
        advice = f" {ODD_SPACE_ADVICE}" if ODD_SPACE.search(message) else ""
        return Fault(message + advice, self.document.name, self.document.line(self.offset), task, is_outcome)

    def say(self, message: str) -> str:
        return str(self.fault(message))

    def key_error(self, key: str, message: str) -> BadInputError:
        """An error on the line of one of this mapping's keys, which its value may start below."""
        pairs = self.node.pairs if isinstance(self.node, Mapping) else []
        if isinstance(self.node, Mapping) and not pairs and key in self.node.members:
            return self.holding(self.node.members[key]).error(message)
        offset = next((written.start for written, _ in pairs if written.text == key), self.offset)
        return Field(self.document, None, key, offset).error(message)

    def error(self, message: str) -> BadInputError:
        fault = self.fault(message)
        return BadInputError(str(fault), [fault])

    def _must_be(self, wanted: str) -> BadInputError:
        found = (
            f"“{self.node.text[:60]}”" if isinstance(self.node, Scalar) else "a list" if self.is_list else "a mapping"
        )
        return self.error(f"{self.name} must be {wanted}, not {found}." if self else f"{self.name} is missing.")

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.node, Mapping)

    @property
    def is_list(self) -> bool:
        return isinstance(self.node, Sequence)

    @property
    def members(self) -> dict[str, Node]:
        if isinstance(self.node, Mapping):
            return self.node.members
        if self.node is None:
            return {}
        raise self._must_be("a mapping of keys to values")

    def fields(self) -> dict[str, "Field"]:
        return {key: self[key] for key in self.members}

    def allow(self, keys: Collection[str]) -> None:
        for key in self.members:
            if key not in keys:
                raise self.key_error(key, f"Unknown key “{key}”.{suggestion(key, keys)}")

    def items(self) -> list["Field"]:
        if isinstance(self.node, Sequence):
            return [Field(self.document, item, f"Each entry of {self.name}", self.offset) for item in self.node.items]
        if self.node is None:
            return []
        raise self._must_be("a list")

    def text(self, default: str | None = None) -> str:
        """The value as it was spelt. Without a default it is required."""
        if isinstance(self.node, Scalar):
            return self.node.text
        if self.node is None and default is not None:
            return default
        raise self._must_be("text")

    def one_of(self, choices: Collection[str], default: str | None = None) -> str:
        text = self.text(default)
        if text not in choices:
            raise self.error(f"{self.name} cannot be “{text}”.{suggestion(text, choices)}")
        return text

    def flag(self) -> bool:
        spelt = self.node.text.lower() if isinstance(self.node, Scalar) else None
        if self.node is not None and spelt not in ("true", "false", "yes", "no", "on", "off"):
            raise self._must_be("true or false")
        return spelt in ("true", "yes", "on")

    def number(self, low: float = 0, high: float = LONGEST, *, whole: bool = False) -> float:
        wanted = f"a {'whole ' * whole}number from {low:,} to {high:,}"
        try:
            number = float(self.node.text if isinstance(self.node, Scalar) else "")
        except ValueError:
            raise self._must_be(wanted) from None
        if not low <= number <= high or (whole and not number.is_integer()):
            raise self._must_be(wanted)
        return tidy(number)

    def data(self, text_keys: Container[str] = ()) -> Any:
        return None if self.node is None else data_of(self.node, text_keys)
