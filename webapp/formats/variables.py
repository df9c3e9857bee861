"""Putting the values of a bundle's variables in place of their `${...}`."""

import re

from msgspec import Struct
from msgspec.structs import replace

from webapp.formats.bundle import ROOT_NAMES, Bundle
from webapp.formats.document import Field
from webapp.formats.nodes import Mapping, Node, Scalar, Sequence, resolved
from webapp.formats.parsing import CHARACTERS_PER_VALUE, MAX_DEPTH, MAX_VALUES
from webapp.model.errors import BadInputError

_REFERENCE = re.compile(r"\$\{([a-zA-Z][\w-]*+(?:\.[\w-]++|\[[0-9]{1,9}\])++)\}")
_STEP = re.compile(r"[\w-]+")
_LONG_FORM = {"default", "lookup", "type", "description"}
_TARGET = (["bundle", "target"], ["bundle", "environment"])
_DECIDING = frozenset(("task_key", "left", "right", "inputs"))
"""Text that a simulation turns on. Numbers and flags are noticed by the job's reader."""


class ExpansionError(BadInputError):
    """With how many values were expanded in vain, which count towards a bundle's limit."""

    def __init__(self, message: str, size: int) -> None:
        super().__init__(message)
        self.size = size


class _Value(Struct, frozen=True):
    field: Field
    size: int
    height: int
    unknown: dict[str, bool]


class Expansion:
    """The variables of one target, as one job uses them."""

    def __init__(self, bundle: Bundle, target: str) -> None:
        self._bundle = bundle
        self._target = target
        self._values: dict[tuple[str, ...], _Value] = {}
        self._chain: list[tuple[str, ...]] = []
        self._deepest = 0
        self._unknown: dict[str, bool] = {}
        """The references that the current value is left with, and whether the files ought to have given each."""
        self.size = 0
        """How many values the variables have stood for."""
        self.unresolved: dict[str, Field] = {}
        """The references that are worth a note, each with its first use."""

    def expand(self, field: Field, depth: int = 0) -> Field:
        if field.node is None or not (self._chain or "${" in field.document.text):
            return field
        node = self._node(field, field.node, "", depth)
        return field if node is field.node else field.holding(node)

    def _node(self, within: Field, written: Node, key: str, depth: int) -> Node:
        """The same node, if nothing in it changes."""
        node = resolved(written)
        if self._chain:
            self._count(within, 1 + (len(node.text) // CHARACTERS_PER_VALUE if isinstance(node, Scalar) else 0), depth)
        if isinstance(node, Scalar):
            return self._text(within.holding(node), node, key, depth) if "${" in node.text else written
        if isinstance(node, Sequence):
            items = [self._node(within, item, key, depth + 1) for item in node.items]
            same = all(new is old for new, old in zip(items, node.items, strict=True))
            return written if same else replace(node, items=items)
        changed = {
            name: new
            for name, member in node.members.items()
            if (new := self._node(within, member, name, depth + 1)) is not member
        }
        return replace(node, members=node.members | changed) if changed else written

    def _count(self, use: Field, size: int, depth: int) -> None:
        self.size += size
        self._deepest = max(self._deepest, depth)
        if self.size > MAX_VALUES:
            raise use.error(f"The variables stand for more than the limit of {MAX_VALUES:,} values.")
        if depth > MAX_DEPTH:
            raise use.error(f"Variables and their values are nested deeper than the limit of {MAX_DEPTH}.")

    def _text(self, use: Field, node: Scalar, key: str, depth: int) -> Node:
        def inside_text(found: re.Match[str]) -> str:
            value = self._meant(found, use, key, depth)
            if value is not None and not isinstance(value.node, Scalar):
                raise use.error(f"{found[0]} is a mapping or a list, so it cannot be part of a text.")
            return found[0] if value is None else value.text()

        if whole := _REFERENCE.fullmatch(node.text):
            value = self._meant(whole, use, key, depth)
            if value is None:
                return node
            return replace(value.node, start=node.start) if isinstance(value.node, Scalar) else value.placed
        text = _REFERENCE.sub(inside_text, node.text)
        return replace(node, text=text, value=text)

    def _meant(self, reference: re.Match[str], use: Field, key: str, depth: int) -> Field | None:
        steps = _STEP.findall(reference[1])
        if steps[0] == "variables" and steps[2:3] in (["value"], ["default"]):
            steps = ["var", steps[1], *steps[3:]]
        given, expected = self._given(steps, use)
        # One member of a complex variable may use another, so only what is asked for is expanded.
        rest = steps[2:]
        while given and rest and not isinstance(given.node, Scalar):
            given = _member(given, rest.pop(0))
        value = self._value(tuple(steps[: len(steps) - len(rest)]), given, use, depth) if given else None
        found = value.field if value else None
        for step in rest:
            found = _member(found, step) if found else None
        for text, is_missing in (value.unknown if value and found else {reference[0]: expected}).items():
            self._unknown[text] = is_missing
            if not self._chain and (is_missing or key in _DECIDING):
                self.unresolved.setdefault(text, use)
        return found or None

    def _value(self, name: tuple[str, ...], given: Field, use: Field, depth: int) -> _Value:
        if name in self._chain:
            circle = " → ".join(".".join(each) for each in (*self._chain[self._chain.index(name) :], name))
            raise use.error(f"These variables refer to each other in a circle: {circle}.")
        if name in self._values:
            value = self._values[name]
            self._count(use, value.size + len(value.unknown), depth + value.height)
            return value
        size, deepest, unknown = self.size, self._deepest, self._unknown
        self._deepest, self._unknown = depth, {}
        self._chain.append(name)
        field = self.expand(given, depth + 1)
        self._chain.pop()
        self._values[name] = _Value(field, self.size - size, self._deepest - depth, self._unknown)
        self._deepest, self._unknown = max(deepest, self._deepest), unknown
        return self._values[name]

    def _given(self, steps: list[str], use: Field) -> tuple[Field | None, bool]:
        """What the files give for a reference's first two steps, and whether it is for them to give."""
        bundle = self._bundle
        if steps in _TARGET:
            is_only = not bundle.targets and bundle.parts[0].document.name in ROOT_NAMES
            if name := self._target or "default" * is_only:
                return use.holding(Scalar(use.offset, use.offset, name, name)), True
        if steps in (*_TARGET, ["bundle", "name"]):
            return bundle.about(steps[1], self._target), bool(bundle.targets) and steps in _TARGET
        if steps[0] != "var":
            return None, False
        given, looked_up = None, False
        for holder in dict.fromkeys(("", self._target)):
            for part in bundle.variables.get(steps[1], ()):
                if not (entry := part.variables.get(holder, {}).get(steps[1])):
                    continue
                if holder and not _is_long_form(entry):
                    given, looked_up = entry, False
                # `value` is in the output of `databricks bundle validate`.
                elif entry.is_mapping and (entry["value"] or entry["default"] or entry["lookup"]):
                    given, looked_up = entry["value"] or entry["default"], bool(entry["lookup"])
        return given, not looked_up


def _is_long_form(entry: Field) -> bool:
    """In a target, any other mapping is the value of a complex variable."""
    keys = entry.node.members.keys() if isinstance(entry.node, Mapping) else set[str]()
    return keys <= _LONG_FORM and not keys.isdisjoint(("default", "lookup"))


def _member(field: Field, step: str) -> Field | None:
    if isinstance(field.node, Sequence) and step.isdecimal() and len(step) < 10 and int(step) < len(field.node.items):
        return field.holding(field.node.items[int(step)])
    return field[step] if field.is_mapping and step in field.members else None
