"""Changing a document's text to hold new values, while comments, order and spacing stay."""

import re
from difflib import SequenceMatcher
from typing import Any

from webapp.engine.references import BUNDLE_VARIABLE
from webapp.formats.anchors import Sharing
from webapp.formats.document import Document
from webapp.formats.nodes import TEXT_KEYS, Alias, Mapping, Node, Scalar, Sequence, is_merge
from webapp.formats.writing import as_json, block_yaml, flow_yaml
from webapp.model.errors import BadInputError

Span = tuple[int, int]
Piece = tuple[int | None, str]
"""An entry's text, with its position in the old collection if it had one."""

_LINE_END = re.compile(r"[^\r\n]*")
_DASH = re.compile(r"(?:\s|#[^\r\n]*|[&!]\S*)*+-")
"""The dash of a list's next entry, past any comments, anchor and tag."""
_WORD = re.compile(r"\S+")


def rewritten(document: Document, wanted: Any) -> Document:
    """The document with its text changed to hold `wanted`, which is checked by reading it back."""
    # A block scalar takes in the blank lines and comments that an edit brings next to it; a second pass mends that.
    for _ in range(2):
        splicer, root = _Splicer(document), document.node
        changed = splicer.in_place(root, document.data, wanted, flow=False) or ""
        text = document.mark + document.text[: root.start] + changed + document.text[splicer.end_of(root) :]
        try:
            document = Document(document.name, text, document)
        except BadInputError:
            break
        if document.data == wanted:
            return document
    raise BadInputError(
        f"This edit cannot be placed in {document.name} without changing something else. "
        "Change it in the file, or download the job as JSON and open that."
    )


def inside_variable(what: str) -> BadInputError:
    return BadInputError(
        f"{what} comes from a bundle variable, which others may use too, so this edit cannot be placed. "
        "Change the variable in its file."
    )


def _identity(item: Any) -> str:
    """What makes a list's entry the same entry after an edit."""
    if isinstance(item, dict) and (name := item.get("task_key", item.get("name"))) is not None:
        return repr((name, item.get("outcome")))
    return repr(item)


def aligned(old: list[Any], new: list[Any]) -> list[int | None]:
    """For each new entry, the position of the old entry that it continues."""
    before, after = list(map(_identity, old)), list(map(_identity, new))
    if before == after:
        return list(range(len(new)))
    positions: list[int | None] = []
    matcher = SequenceMatcher(None, before, after, autojunk=False)
    for _, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        positions += [n if (n := old_start + offset) < old_end else None for offset in range(new_end - new_start)]
    return positions


def _reworded(written: str, old: str, new: str) -> str | None:
    """A block scalar with its lines kept, if only words change, as when a reference follows a rename."""
    header, newline, body = written.partition("\n")
    words = _WORD.findall(new)
    if _WORD.sub("x", old) != _WORD.sub("x", new) or len(_WORD.findall(body)) != len(words):
        return None
    following = iter(words)
    return header + newline + _WORD.sub(lambda _: next(following), body) if "".join(words).isprintable() else None


class _Splicer:
    def __init__(self, document: Document) -> None:
        self._sharing = Sharing(document, TEXT_KEYS)
        self._text = text = document.text
        self._json = document.is_json
        self._compact = self._json and '": ' not in text[:1000] and "\n" not in text.strip()
        first_newline = re.search(r"\r\n?|\n", text)
        self._newline = first_newline[0] if first_newline else "\n"
        first_list = re.search(r"^( *)tasks:.*\n(?:\s*#.*\n)*\s*?^( *)- ", text, re.MULTILINE)
        self._indent_lists = not first_list or first_list[1] != first_list[2]
        first_indent = re.search(r"^[ \t]+(?=\S)", text, re.MULTILINE)
        self._json_indent = first_indent[0] if first_indent else "  "

    def end_of(self, node: Node) -> int:
        """A block collection owns the rest of its last line, comment included."""
        return self._line_end(node.end) if isinstance(node, Mapping | Sequence) and not node.flow else node.end

    def in_place(self, node: Node, old: Any, new: Any, *, flow: bool) -> str | None:
        """New text for the node's own span; None if its whole entry must be written afresh."""
        if (old == new and not self._sharing.is_disturbed(node)) or (
            isinstance(node, Alias) and self._sharing.stands_for(node, new)
        ):
            return self._text[node.start : self.end_of(node)]
        if isinstance(node, Alias) and old == new:
            raise self._sharing.refusal(node)
        if isinstance(new, dict) and isinstance(old, str) and BUNDLE_VARIABLE.fullmatch(old):
            raise inside_variable(f"What {old} holds")
        if isinstance(node, Mapping) and isinstance(new, dict) and node.pairs and new and not self._is_bare(node, new):
            self._sharing.change(node, new)
            return self._mapping(node, old, new)
        if isinstance(node, Sequence) and isinstance(new, list) and node.items and new:
            self._sharing.change(node, new)
            return self._sequence(node, old, new)
        self._sharing.drop(node)
        if isinstance(node, Scalar) and node.end > node.start and not isinstance(new, dict | list):
            return self._scalar(node, new, flow)
        return None

    def _is_bare(self, node: Mapping, new: dict[str, Any]) -> bool:
        """In `[task_key: a]` the mapping has no braces, and so no room for another key."""
        return node.flow and node.start == node.pairs[0][0].start and len(new) > 1

    def _scalar(self, node: Scalar, new: Any, flow: bool) -> str:
        written = self._text[node.start : node.end]
        if isinstance(new, str):
            if written[0] == '"' or (written[0] == "'" and new.isprintable()):
                return self._quoted(new, written[0])
            if written[0] in "|>" and (reworded := _reworded(written, node.text, new)):
                return reworded
        return self._inline(new) if flow else self._block([new], 0)[2:]

    def _mapping(self, node: Mapping, old: dict[str, Any], new: dict[str, Any]) -> str:
        spans = [(key.start, value.end if node.flow else self._line_end(value.end)) for key, value in node.pairs]
        own = {key.text: position for position, (key, _) in enumerate(node.pairs) if not is_merge(key)}
        inherited = self._inherited(node, old, new)
        added: dict[int, list[Piece]] = {}
        position = next((n for n, (key, _) in enumerate(node.pairs) if is_merge(key)), -1)
        for key, value in new.items():
            if key in own:
                position = own[key]
            elif not inherited or key not in inherited or inherited[key] != value:
                added.setdefault(position, []).append((None, self._fresh({key: value}, node, spans)))
        if old == new and added:
            raise self._sharing.refusal(next(value for key, value in node.pairs if is_merge(key)))
        pieces = added.get(-1, [])
        for position, (written, member) in enumerate(node.pairs):
            key, span = written.text, spans[position]
            if is_merge(written) and old == new and not inherited and self._sharing.is_disturbed(member):
                raise self._sharing.refusal(member)
            if is_merge(written) and inherited:
                pieces.append((position, self._text[slice(*span)]))
            elif key in new and not is_merge(written):
                text = self._entry(span, member, old[key], new[key], node.flow)
                pieces.append((position, text or self._afresh({key: new[key]}, node, spans, span, member)))
            else:
                self._sharing.drop(member)
            pieces += added.get(position, [])
        return self._joined(node, spans, pieces)

    def _inherited(self, node: Mapping, old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
        """What the mapping gets through `<<`. Empty if that must go: a merged key cannot be taken away."""
        supplied: dict[str, Any] = {}
        for key, value in node.pairs:
            if is_merge(key):
                if (more := self._sharing.inherited(value)) is None:
                    return {}
                if not self._sharing.is_disturbed(value):
                    # Whether a value counts as text depends on where it is merged.
                    more |= {name: old[name] for name in more if not any(own.text == name for own, _ in node.pairs)}
                supplied = more | supplied
        return supplied if supplied.keys() <= new.keys() else {}

    def _sequence(self, node: Sequence, old: list[Any], new: list[Any]) -> str:
        spans: list[Span] = []
        for item in node.items:
            dash = None if node.flow else _DASH.match(self._text, spans[-1][1] if spans else node.start)
            spans.append((dash.end() - 1, self._line_end(item.end)) if dash else (item.start, item.end))
        positions = aligned(old, new)
        for removed in set(range(len(old))).difference(positions):
            self._sharing.drop(node.items[removed])
        pieces: list[Piece] = []
        for position, value in zip(positions, new, strict=True):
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

    def _afresh(self, one_entry: dict[str, Any], node: Mapping, spans: list[Span], span: Span, member: Node) -> str:
        """An entry written anew, with the comment that followed its old value."""
        first, newline, rest = self._fresh(one_entry, node, spans).partition(self._newline)
        return first + self._text[self.end_of(member) : span[1]].rstrip() + newline + rest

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
            separator = "," + (
                self._newline + self._margin(last) if self._starts_line(last) else " " * (not self._compact)
            )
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
        return as_json(value, None, compact=self._compact) if self._json else flow_yaml(value)

    def _quoted(self, text: str, quote: str) -> str:
        if quote == "'":
            return "'" + text.replace("'", "''") + "'"
        return as_json(text) if text.isprintable() else self._inline(text)

    def _line_end(self, offset: int) -> int:
        found = _LINE_END.match(self._text, offset)
        return found.end() if found else offset

    def _column(self, offset: int) -> int:
        return offset - self._text.rfind(self._newline[-1], 0, offset) - 1

    def _margin(self, offset: int) -> str:
        return self._text[offset - self._column(offset) : offset]

    def _starts_line(self, offset: int) -> bool:
        return not self._margin(offset).strip()
