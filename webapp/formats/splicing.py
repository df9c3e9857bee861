"""Changing a document's text to hold new values, while comments, order and spacing stay."""

import re
from collections.abc import Container
from difflib import SequenceMatcher
from typing import Any

from webapp.formats.document import Document
from webapp.formats.nodes import Mapping, Node, Scalar, Sequence, data_of
from webapp.formats.writing import as_json, block_yaml, flow_yaml

Span = tuple[int, int]
Piece = tuple[int | None, str]
"""An entry's text, with its position in the old collection if it had one."""

_LINE_END = re.compile(r"[^\r\n]*")
_DASH = re.compile(r"(?:^|(?<=- )) *(-)(?=\s)", re.MULTILINE)


def rewrite(document: Document, wanted: Any, text_keys: Container[str]) -> str:
    """The caller reads the result back to check it: text inside an anchor is changed for all its aliases."""
    splicer = _Splicer(document)
    root = document.node
    changed = splicer.in_place(root, data_of(root, text_keys), wanted, flow=False)
    return document.text[: root.start] + (changed or "") + document.text[splicer.end_of(root) :]


def _identity(item: Any) -> str:
    """What makes a list's entry the same entry after an edit."""
    if isinstance(item, dict) and (name := item.get("task_key", item.get("name"))) is not None:
        return repr((name, item.get("outcome")))
    return repr(item)


def _aligned(old: list[Any], new: list[Any]) -> list[int | None]:
    """For each new entry, the position of the old entry that it continues."""
    positions: list[int | None] = []
    matcher = SequenceMatcher(None, list(map(_identity, old)), list(map(_identity, new)), autojunk=False)
    for _, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        positions += [n if (n := old_start + offset) < old_end else None for offset in range(new_end - new_start)]
    return positions


class _Splicer:
    def __init__(self, document: Document) -> None:
        self._text = text = document.text
        self._json = document.is_json
        self._newline = "\r\n" if "\r\n" in text else "\n"
        first_list = re.search(r"^( *)tasks:.*\n(?:\s*#.*\n)*\s*?^( *)- ", text, re.MULTILINE)
        self._indent_lists = not first_list or first_list[1] != first_list[2]
        first_indent = re.search(r"^[ \t]+(?=\S)", text, re.MULTILINE)
        self._json_indent = first_indent[0] if first_indent else "  "

    def end_of(self, node: Node) -> int:
        """A block collection owns the rest of its last line, comment included."""
        return self._line_end(node.end) if isinstance(node, Mapping | Sequence) and not node.flow else node.end

    def in_place(self, node: Node, old: Any, new: Any, *, flow: bool) -> str | None:
        """New text for the node's own span; None if its whole entry must be written afresh."""
        if old == new:
            return self._text[node.start : self.end_of(node)]
        if isinstance(node, Mapping) and isinstance(new, dict) and node.pairs and new:
            return self._mapping(node, old, new)
        if isinstance(node, Sequence) and isinstance(new, list) and node.items and new:
            return self._sequence(node, old, new)
        if isinstance(node, Scalar) and node.text and not isinstance(new, dict | list):
            quote = self._text[node.start]
            if isinstance(new, str) and (quote == '"' or (quote == "'" and new.isprintable())):
                return self._quoted(new, quote)
            return self._inline(new) if flow else self._block([new], 0)[2:]
        return None

    def _mapping(self, node: Mapping, old: dict[str, Any], new: dict[str, Any]) -> str:
        spans = [(key.start, value.end if node.flow else self._line_end(value.end)) for key, value in node.pairs]
        own = {key.text: position for position, (key, _) in enumerate(node.pairs)}
        added: dict[int, list[Piece]] = {}
        position = -1
        for key, value in new.items():
            if key in own:
                position = own[key]
            elif key not in old or old[key] != value:
                added.setdefault(position, []).append((None, self._fresh({key: value}, node, spans)))
        pieces = added.get(-1, [])
        for position, (written, member) in enumerate(node.pairs):
            key = written.text
            if key == "<<":
                pieces.append((position, self._text[slice(*spans[position])]))
            elif key in new:
                text = self._entry(spans[position], member, old[key], new[key], node.flow)
                pieces.append((position, text or self._fresh({key: new[key]}, node, spans)))
            pieces += added.get(position, [])
        return self._joined(node, spans, pieces)

    def _sequence(self, node: Sequence, old: list[Any], new: list[Any]) -> str:
        spans: list[Span] = []
        for item in node.items:
            dash = (
                None
                if node.flow
                else _DASH.search(self._text, spans[-1][1] if spans else node.start - self._column(node.start))
            )
            spans.append((dash.start(1), self._line_end(item.end)) if dash else (item.start, item.end))
        pieces: list[Piece] = []
        for position, value in zip(_aligned(old, new), new, strict=True):
            text = (
                None
                if position is None
                else self._entry(spans[position], node.items[position], old[position], value, node.flow)
            )
            pieces.append((position, text or self._fresh([value], node, spans)))
        return self._joined(node, spans, pieces)

    def _entry(self, span: Span, node: Node, old: Any, new: Any, flow: bool) -> str | None:
        text = self.in_place(node, old, new, flow=flow)
        return (
            None if text is None else self._text[span[0] : node.start] + text + self._text[self.end_of(node) : span[1]]
        )

    def _fresh(self, one_entry: dict[str, Any] | list[Any], node: Mapping | Sequence, spans: list[Span]) -> str:
        """A new entry, laid out like its siblings."""
        if not node.flow:
            return self._block(one_entry, self._column(spans[0][0]))
        if not self._json or not self._starts_line(spans[-1][0]):
            return self._inline(one_entry)[1:-1]
        if isinstance(one_entry, list) and "\n" not in self._text[slice(*spans[-1])]:
            return self._inline(one_entry[0])
        lines = as_json(one_entry, self._json_indent).split("\n")[1:-1]
        return (self._newline + self._margin(spans[-1][0])).join(line.removeprefix(self._json_indent) for line in lines)

    def _joined(self, node: Mapping | Sequence, spans: list[Span], pieces: list[Piece]) -> str:
        text, last = self._text, spans[-1][0]
        if not node.flow:
            separator = self._newline + " " * self._column(spans[0][0])
        else:
            separator = "," + (self._newline + self._margin(last) if self._starts_line(last) else " ")
        parts = [text[node.start : spans[0][0]]]
        reached = 0
        for count, (position, piece) in enumerate(pieces):
            gap = separator
            if position:
                gaps = [text[spans[n - 1][1] : spans[n][0]] for n in range(reached + 1, position + 1)]
                # Comments above a removed entry may speak of what follows it too, so they stay.
                gap = "".join(each.rstrip() for each in gaps[:-1] if "#" in each and not node.flow) + gaps[-1]
                reached = position
            parts += [gap if count else "" if node.flow else gap.lstrip(), piece]
        return "".join(parts) + text[spans[-1][1] : self.end_of(node)]

    def _block(self, value: Any, column: int) -> str:
        return (
            block_yaml(value, indent_lists=self._indent_lists).rstrip("\n").replace("\n", self._newline + " " * column)
        )

    def _inline(self, value: Any) -> str:
        return as_json(value, None) if self._json else flow_yaml(value)

    def _quoted(self, text: str, quote: str) -> str:
        if quote == "'":
            return "'" + text.replace("'", "''") + "'"
        return as_json(text) if text.isprintable() else self._inline(text)

    def _line_end(self, offset: int) -> int:
        found = _LINE_END.match(self._text, offset)
        return found.end() if found else offset

    def _column(self, offset: int) -> int:
        return offset - self._text.rfind("\n", 0, offset) - 1

    def _margin(self, offset: int) -> str:
        return self._text[offset - self._column(offset) : offset]

    def _starts_line(self, offset: int) -> bool:
        return not self._margin(offset).strip()
