"""What YAML's aliases and merge keys stand for once the text of their anchors has been edited."""

from bisect import bisect_left
from collections.abc import Container, Iterator
from typing import Any

from webapp.formats.document import Document
from webapp.formats.nodes import Alias, Mapping, Node, Sequence, data_of, merged_by, resolved
from webapp.model.errors import BadInputError


def _aliases_in(node: Node) -> Iterator[Alias]:
    if isinstance(node, Alias):
        yield node
    elif isinstance(node, Mapping):
        for _, value in node.pairs:
            yield from _aliases_in(value)
    elif isinstance(node, Sequence):
        for item in node.items:
            yield from _aliases_in(item)


def path_to(offset: int, node: Node) -> tuple[str | int, ...]:
    """The steps to the list that is written at `offset`, through no alias."""
    steps: list[tuple[str | int, Node]] = []
    if isinstance(node, Mapping):
        steps = [(key.text, value) for key, value in node.pairs]
    elif isinstance(node, Sequence):
        steps = list(enumerate(node.items))
    for step, inner in steps:
        if inner.start <= offset < inner.end:
            return (step,) if inner.start == offset and isinstance(inner, Sequence) else (step, *path_to(offset, inner))
    return ()


def inside_anchor(document: Document, anchor: int, use: int) -> BadInputError:
    return BadInputError(
        f"This edit cannot be placed: it is inside a YAML anchor ({document.place(anchor)}) "
        f"that line {document.line(use)} shares. Change it in the file, for both or for one."
    )


class Sharing:
    """An anchor comes before its aliases, so a splicer that works from the top has reported its fate in time."""

    def __init__(self, document: Document, text_keys: Container[str]) -> None:
        self._document = document
        self._aliases = list(_aliases_in(document.node)) if "&" in document.text else []
        self._text_keys = text_keys
        self._changed: dict[int, Any] = {}
        self._dropped: list[Node] = []

    def change(self, node: Node, value: Any) -> None:
        self._changed[id(node)] = value

    def drop(self, node: Node) -> None:
        """The node's text is gone, with every anchor in it."""
        self._dropped.append(node)

    def _is_gone(self, target: Node) -> bool:
        return any(node.start <= target.start and target.end <= node.end for node in self._dropped)

    def is_disturbed(self, node: Node) -> bool:
        """Whether the node's text, left as it is, may have come to mean something else."""
        if not self._aliases:
            return False
        first, last = (bisect_left(self._aliases, at, key=lambda alias: alias.start) for at in (node.start, node.end))
        return any(
            id(alias.target) in self._changed or self._is_gone(alias.target) for alias in self._aliases[first:last]
        )

    def refusal(self, use: Node) -> BadInputError:
        """For an edit that would change what `use` stands for."""
        anchor = next((alias.target for alias in _aliases_in(use) if self.is_disturbed(alias)), use)
        return inside_anchor(self._document, anchor.start, use.start)

    def stands_for(self, alias: Alias, value: Any) -> bool:
        target = resolved(alias)
        return id(target) in self._changed and self._changed[id(target)] == value and not self._is_gone(target)

    def inherited(self, merge: Node) -> dict[str, Any] | None:
        """What a merge key now supplies; None if its text can no longer stand."""
        if not isinstance(merge, Alias) and self.is_disturbed(merge):
            return None
        supplied: dict[str, Any] = {}
        for source in merged_by(merge):
            if self._is_gone(source):
                return None
            supplied = self._changed.get(id(source), data_of(source, self._text_keys)) | supplied
        return supplied
