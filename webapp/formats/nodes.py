"""A parsed YAML or JSON text in which every value knows its span."""

import re
from collections.abc import Container
from typing import Any

from msgspec import Struct

_WORDS = {"true": True, "True": True, "TRUE": True, "false": False, "False": False, "FALSE": False}
_NULLS = ("", "~", "null", "Null", "NULL")
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,29})(\.[0-9]{1,30})?")
_EXPONENT = re.compile(r"-?[1-9]\.[0-9]{1,17}e[-+][0-9]{2}")
"""How PyYAML writes a very large or very small number."""


# Nodes never form a cycle, and a large job has so many that collecting them costs more than parsing.
class Scalar(Struct, gc=False):
    start: int
    end: int
    text: str
    value: Any


class Sequence(Struct, gc=False):
    start: int
    end: int
    flow: bool
    items: list["Node"] = []


class Mapping(Struct, gc=False):
    start: int
    end: int
    flow: bool
    pairs: list[tuple[Scalar, "Node"]] = []
    """As written, `<<` included."""
    members: dict[str, "Node"] = {}
    """With merges applied."""


class Alias(Struct, gc=False):
    start: int
    end: int
    target: Scalar | Sequence | Mapping


class Placed(Alias):
    """A node of another document, in a tree that was put together from several."""

    document: Any


TEXT_KEYS = frozenset(
    {"task_key", "outcome", "left", "right", "inputs", "name", "default", "description"}
    | {"parameters", "base_parameters", "named_parameters", "job_parameters"}
)
"""The Jobs API wants strings here, however YAML would read them."""

Node = Scalar | Sequence | Mapping | Alias


class SyntaxFaultError(Exception):
    def __init__(self, message: str, offset: int) -> None:
        super().__init__(message)
        self.offset = offset


def unquoted(text: str) -> Any:
    """What unquoted YAML text means. It stays text unless its spelling would survive, so `no` and `010` do."""
    if text in _WORDS:
        return _WORDS[text]
    if text in _NULLS:
        return None
    if text[0] not in "-0123456789":
        return text
    if found := _NUMBER.fullmatch(text):
        number = float(text) if found[2] else int(text)
        return number if str(number) == text else text
    return float(text) if _EXPONENT.fullmatch(text) else text


def is_merge(key: Scalar) -> bool:
    """In quotes, as it always is in JSON, `<<` is a key like any other."""
    return key.text == "<<" and key.end - key.start == 2


def merged_by(value: Node) -> list[Scalar | Sequence | Mapping]:
    """What a merge key's value names, the one that wins first."""
    merged = resolved(value)
    return list(map(resolved, merged.items)) if isinstance(merged, Sequence) else [merged]


def resolved(node: Node) -> Scalar | Sequence | Mapping:
    return node.target if isinstance(node, Alias) else node


def data_of(node: Node, text_keys: Container[str] = (), as_text: bool = False) -> Any:
    """Plain values. Scalars at or directly below a key in `text_keys` keep their text."""
    node = resolved(node)
    if isinstance(node, Scalar):
        return node.text if as_text and node.value is not None else node.value
    if isinstance(node, Sequence):
        return [data_of(item, text_keys, as_text and isinstance(resolved(item), Scalar)) for item in node.items]
    data = {}
    for key, member in node.members.items():
        # Most members are scalars, and a call for each would double the time.
        if type(member) is Scalar:
            data[key] = member.text if member.value is not None and (as_text or key in text_keys) else member.value
        else:
            data[key] = data_of(member, text_keys, key in text_keys or (as_text and type(resolved(member)) is Scalar))
    # Unquoted, True is YAML's boolean, which a bundle sends as "true".
    if "outcome" in data and "outcome" in text_keys and isinstance(flag := data_of(node.members["outcome"]), bool):
        data["outcome"] = str(flag).lower()
    return data
