"""The nodes of a text that differs from a parsed one only in a few entries of one long list, as after an edit.

Those entries are parsed alone, and what follows them is moved along. In any doubt, the caller parses the whole text.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable

from webapp.formats.nodes import Alias, Mapping, Node, Scalar, Sequence, SyntaxFaultError, is_merge
from webapp.formats.parsing import parse_json, parse_yaml

LONG_LIST = 32

_DASH = re.compile(r" *- +")
_DOCUMENT_MARKER = re.compile(r"^(---|\.\.\.|%)", re.MULTILINE)


class _DoubtError(Exception):
    pass


def reparsed(old: str, root: Node, new: str, *, is_json: bool) -> Node | None:
    first = _shared_length(old, new, lambda text, count: text[:count])
    last = len(old) - _shared_length(old[first:], new[first:], lambda text, count: text[len(text) - count :])
    try:
        entries, after = _long_list(root, first, len(old))
        starts = [item.start for item in entries.items]
        low, high = max(bisect_right(starts, first) - 2, 0), bisect_left(starts, last) + 1
        read = _json_entries if is_json else _yaml_entries
        start, end, items = read(old, new, entries, low, high, after)
        if not start <= first <= last <= end or not items:
            return None
        return _Mover(start, len(new) - len(old), entries, slice(low, high), items).moved(root)
    except (_DoubtError, SyntaxFaultError):
        return None


def _shared_length(one: str, other: str, part: Callable[[str, int], str]) -> int:
    counts = range(min(len(one), len(other)) + 1)
    return bisect_left(counts, True, key=lambda count: part(one, count) != part(other, count)) - 1


def _long_list(node: Node, offset: int, after: int) -> tuple[Sequence, int]:
    """The outermost one that `offset` may be in, and where the next entry after it starts."""
    if isinstance(node, Sequence) and len(node.items) >= LONG_LIST:
        return node, after
    entries: list[tuple[Node, Node]] = []
    if isinstance(node, Mapping):
        entries += node.pairs
    elif isinstance(node, Sequence):
        entries += zip(node.items, node.items, strict=True)
    count = bisect_right(entries, offset, key=lambda entry: entry[0].start)
    if not count:
        raise _DoubtError
    return _long_list(entries[count - 1][1], offset, entries[count][0].start if count < len(entries) else after)


def _json_entries(old: str, new: str, entries: Sequence, low: int, high: int, _: int) -> tuple[int, int, list[Node]]:
    has_more = high < len(entries.items)
    start, end = entries.items[low].start, entries.items[high].start if has_more else entries.end - 1
    # A null stands in for the entries that follow, so that the comma before them is checked too.
    node = parse_json(f"[{new[start : end + len(new) - len(old)]}{'null' * has_more}]")[0]
    if not isinstance(node, Sequence):
        raise _DoubtError
    return start, end, [_shifted(item, start - 1) for item in (node.items[:-1] if has_more else node.items)]


def _yaml_entries(
    old: str, new: str, entries: Sequence, low: int, high: int, after: int
) -> tuple[int, int, list[Node]]:
    """Whole lines, from one entry's dash to the line of whatever comes next."""

    def margin(offset: int) -> str:
        return old[old.rfind("\n", 0, offset) + 1 : offset]

    has_more = high < len(entries.items)
    opening, after = entries.items[low].start, entries.items[high].start if has_more else after
    dash, closing = margin(opening), "" if after == len(old) else margin(after)
    start, end = opening - len(dash), after - len(closing)
    text = new[start : end + len(new) - len(old)]
    is_whole_lines = after == len(old) or text.endswith("\n")
    ends_clearly = _DASH.fullmatch(closing) if has_more else not closing.strip(" ")
    if entries.flow or not (_DASH.fullmatch(dash) and text.startswith(dash) and is_whole_lines and ends_clearly):
        raise _DoubtError
    node = parse_yaml(text)[0]
    if not isinstance(node, Sequence) or _DOCUMENT_MARKER.search(text):
        raise _DoubtError
    return start, end, [_shifted(item, start) for item in node.items]


def _shifted(node: Node, by: int) -> Node:
    if type(node) is Scalar:
        return Scalar(node.start + by, node.end + by, node.text, node.value)
    if isinstance(node, Sequence):
        return Sequence(node.start + by, node.end + by, node.flow, [_shifted(item, by) for item in node.items])
    if not isinstance(node, Mapping):
        raise _DoubtError
    pairs = [
        (Scalar(key.start + by, key.end + by, key.text, key.value), _shifted(each, by)) for key, each in node.pairs
    ]
    return _mapping(node.start + by, node.end + by, node.flow, pairs)


def _mapping(start: int, end: int, flow: bool, pairs: list[tuple[Scalar, Node]]) -> Mapping:
    members = {key.text: value for key, value in pairs}
    if "<<" in members and any(is_merge(key) for key, _ in pairs):
        raise _DoubtError
    return Mapping(start, end, flow, pairs, members)


class _Mover:
    def __init__(self, start: int, by: int, entries: Sequence, gone: slice, items: list[Node]) -> None:
        self._start, self._by, self._entries, self._gone, self._items = start, by, entries, gone, items

    def moved(self, node: Node) -> Node:
        if node.end <= self._start:
            return node
        if node.start > self._entries.start:
            return _shifted(node, self._by)
        if isinstance(node, Scalar | Alias):
            raise _DoubtError
        if isinstance(node, Mapping):
            pairs = [(self._key(key), self.moved(value)) for key, value in node.pairs]
            return _mapping(node.start, self._end(node, pairs[-1][1]), node.flow, pairs)
        if node is self._entries:
            following = [_shifted(item, self._by) for item in node.items[self._gone.stop :]]
            items = node.items[: self._gone.start] + self._items + following
        else:
            items = list(map(self.moved, node.items))
        return Sequence(node.start, self._end(node, items[-1]), node.flow, items)

    def _key(self, key: Scalar) -> Scalar:
        by = self._by if key.start > self._start else 0
        return Scalar(key.start + by, key.end + by, key.text, key.value)

    def _end(self, node: Mapping | Sequence, last: Node) -> int:
        return node.end + self._by if node.flow else last.end
