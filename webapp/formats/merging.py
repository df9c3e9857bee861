"""Laying a target's overrides over a job, as the Databricks CLI does.

Mappings merge, a later value wins, null changes nothing, and lists are joined. Three lists merge by key.
"""

from collections.abc import Callable
from functools import reduce

from webapp.engine.references import BUNDLE_VARIABLE
from webapp.formats.document import Field
from webapp.formats.nodes import Mapping, Node, Scalar, Sequence

KEYED_LISTS = {"tasks": "task_key", "job_clusters": "job_cluster_key", "parameters": "name"}
"""Of the job itself. A task's own `parameters` are joined like any list."""


def merged(layers: list[Field], expand: Callable[[Field], Field]) -> Field:
    """`expand` gives a variable's value, for where a mapping or a list is laid over one."""
    return reduce(lambda under, over: _Merger(expand).merge(under, over, top=True), layers)


class _Merger:
    def __init__(self, expand: Callable[[Field], Field]) -> None:
        self._expand = expand

    def merge(self, under: Field, over: Field, key: str = "", *, top: bool = False) -> Field:
        if not under or not over:
            return over or under
        if type(under.node) is not type(over.node):
            under, over = (self._expand(each) if _is_variable(each) else each for each in (under, over))
        if under.is_mapping and over.is_mapping:
            members: dict[str, Node] = {name: member.placed for name, member in under.fields().items()}
            for name, member in over.fields().items():
                own_key = KEYED_LISTS.get(name, "") if top else ""
                members[name] = (self.merge(under[name], member, own_key) if name in members else member).placed
            return under.holding(Mapping(under.offset, under.offset, False, members=members))
        if under.is_list and over.is_list:
            items = self._by_key(under.items(), over.items(), key) if key else under.items() + over.items()
            return under.holding(Sequence(under.offset, under.offset, False, [item.placed for item in items]))
        if type(under.node) is type(over.node) or _is_variable(under) or _is_variable(over):
            return over
        raise over.error(
            f"{over.name} cannot be merged with the value in {under.document.place(under.offset)}: "
            "they must both be mappings, lists or single values."
        )

    def _by_key(self, items: list[Field], overrides: list[Field], key: str) -> list[Field]:
        """A key that one list holds twice stays twice, to be named as a duplicate rather than merged unseen."""
        positions = {item[key].text(""): n for n, item in enumerate(items) if item.is_mapping}
        for override in overrides:
            position = positions.pop(override[key].text(""), None) if override.is_mapping else None
            if position is None:
                items.append(override)
            else:
                items[position] = self.merge(items[position], override)
        return items


def _is_variable(field: Field) -> bool:
    return isinstance(field.node, Scalar) and bool(BUNDLE_VARIABLE.fullmatch(field.node.text))
