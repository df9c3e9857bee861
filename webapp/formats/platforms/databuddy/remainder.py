"""What is left of a workflow's JSON once its settings are taken out, and putting the two together again."""

from collections.abc import Iterable
from typing import Any

from webapp.formats.document import Field, folded
from webapp.formats.platforms.imported import filled
from webapp.model.job import Settings


def _without_nulls(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: _without_nulls(value) for key, value in data.items() if value is not None}
    return list(map(_without_nulls, data)) if isinstance(data, list) else data


def rest(field: Field, *used: str) -> Settings:
    """A reply spells out every empty field, and those are left behind."""
    meant = {folded(key): key for key in used}
    for key in field.members:
        if key not in used and folded(key) in meant:
            raise field.key_error(key, f"`{key}` would be ignored. Did you mean `{meant[folded(key)]}`?")
    return filled(**{key: _without_nulls(field[key].data()) for key in field.members if key not in used})


def rest_of_entries(entries: Iterable[Field], key: str, *used: str) -> list[Settings]:
    """The entries that hold more than `used`, each still with the `key` that tells it from the others."""
    return [{key: entry[key].text()} | more for entry in entries if (more := rest(entry, key, *used))]


def mapping(value: Any) -> Settings:
    """What was kept can be edited as text, and so may be of any shape."""
    return value if isinstance(value, dict) else {}


def mappings(value: Any) -> list[Settings]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def rejoined(entries: list[Settings], kept: Any, key: str) -> list[Settings]:
    """Each entry with what `rest_of_entries` kept of it."""
    by_key = {str(each.get(key)): each for each in mappings(kept)}
    return [by_key.get(entry[key], {}) | entry for entry in entries]
