"""From changed layers of a job to the values that their file is to hold."""

from copy import copy
from typing import Any

from webapp.formats.anchors import inside_anchor, path_to
from webapp.formats.bundle import DataPath, Layer
from webapp.formats.document import Document
from webapp.formats.nodes import Sequence
from webapp.model.job import Settings
from webapp.model.nested import value_at

_IN_USE = ("resources", "targets", "variables")
"""An anchor below these is also the setting of something else. Elsewhere it is there only for its aliases."""


def data_with(document: Document, edits: list[tuple[Layer, Settings | None]]) -> Any:
    wanted = document.data
    for layer, new in edits:
        wanted = _replaced(wanted, layer.path, new)
    # Tasks that a job has through an alias are changed at their anchor, or one edit would copy them all.
    for layer, new in edits:
        node, tasks = layer.field["tasks"].node, (new or {}).get("tasks", [])
        if not layer.path or not isinstance(node, Sequence) or tasks in ([], layer.settings["tasks"]):
            continue
        home = path_to(node.start, document.node)
        if value_at(wanted, home) == tasks:
            continue
        if home[0] in (layer.path[0], *_IN_USE) or isinstance(home[0], int):
            raise inside_anchor(document, node.start, layer.field.offset)
        wanted = _replaced(wanted, home, tasks)
    return wanted


def _replaced(data: Any, path: DataPath, value: Any) -> Any:
    if not path:
        return value
    changed = copy(data)
    changed[path[0]] = _replaced(value_at(data, path[:1]), path[1:], value)
    return changed
