"""Which of a job's places an edit belongs in: its base, or an override. This undoes `merging`, on plain values."""

from typing import Any

from webapp.engine.references import Path, renamed
from webapp.formats.merging import KEYED_LISTS
from webapp.formats.splicing import aligned
from webapp.model.errors import BadInputError
from webapp.model.job import Settings

Shares = dict[int, Any]
"""What each layer holds of one value, by the layer's position. A layer that does not hold it is left out."""

_UNSET = {
    "run_if": "ALL_SUCCESS",
    "disabled": False,
    "max_retries": 0,
    "min_retry_interval_millis": 0,
    "retry_on_timeout": False,
    "timeout_seconds": 0,
    "concurrency": 1,
    "disable_auto_optimization": False,
    "no_alert_for_canceled_runs": False,
    "no_alert_for_skipped_runs": False,
    "alert_on_last_attempt": False,
    "full_refresh": False,
}
"""An override cannot take a field away, but it can give these, which mean the same."""
_REFERRED_AS: dict[str, Path] = {"tasks": ("tasks",), "parameters": ("job", "parameters")}


def spread(layers: list[Settings | None], old: Settings, new: Settings) -> list[Settings | None]:
    """The layers, changed so that they merge to `new` where they merged to `old`."""
    shares = _mapping({n: layer for n, layer in enumerate(layers) if layer is not None}, old, new, top=True)
    if len(layers) > 1:
        _keep_edges_with_parents(layers[0] or {}, shares)
        # A value that an override hides is not in `new`, and may refer to what was renamed.
        shares = _with_renames(shares, old, new)
    return [shares.get(n) for n in range(len(layers))]


def comparable(settings: Settings) -> Any:
    """Without what layering cannot control: the order of keyed entries and of edges, and values that mean unset."""

    def plain(value: Any, name: str = "") -> Any:
        if isinstance(value, dict):
            members = ((key, plain(member, key)) for key, member in value.items())
            return {key: each for key, each in members if each not in (None, _UNSET.get(key), {}, [])}
        if isinstance(value, list):
            items = list(map(plain, value))
            return sorted(items, key=lambda edge: str(_key_of(edge, "task_key"))) if name == "depends_on" else items
        return value

    return plain(settings) | {
        name: sorted(map(plain, settings[name]), key=lambda entry: str(_key_of(entry, key)))
        for name, key in KEYED_LISTS.items()
        if settings.get(name) and isinstance(settings[name], list)
    }


def _value(shares: Shares, old: Any, new: Any, home: int, key: str = "") -> Shares:
    """`home` is the first layer that holds the value's parent."""
    holders = {n: share for n, share in shares.items() if share is not None}
    if old == new and shares:
        return shares
    if len(holders) > 1 and all(isinstance(each, dict) for each in (new, *holders.values())):
        return shares | _mapping(holders, old, new)
    if len(holders) > 1 and all(isinstance(each, list) for each in (new, *holders.values())):
        lists = _keyed(holders, old, new, key) if key else _joined(holders, old, new)
        return {n: share for n, share in (shares | lists).items() if share != [] or shares[n] == []}
    return shares | {max(holders, default=home): new}


def _mapping(shares: Shares, old: Settings, new: Settings, *, top: bool = False) -> Shares:
    changed: Shares = {n: {} for n in shares}
    for name in new | old:
        held = {n: share[name] for n, share in shares.items() if name in share}
        if name in new:
            key = KEYED_LISTS.get(name, "") if top else ""
            held = _value(held, old.get(name), new[name], min(shares, default=0), key)
        elif name in _UNSET and len(held) > 1:
            held[max(held)] = _UNSET[name]
        else:
            continue
        for n, member in held.items():
            changed.setdefault(n, {})[name] = member
    return changed


def _joined(shares: Shares, old: list[Any], new: list[Any]) -> Shares:
    owners = [n for n, share in shares.items() for _ in share]
    changed: Shares = {n: [] for n in shares}
    owner = min(shares)
    for position, item in zip(aligned(old, new), new, strict=True):
        owner = owner if position is None else owners[position]
        changed[owner].append(item)
    return changed


def _key_of(entry: Any, key: str) -> str | None:
    return str(entry.get(key)) if isinstance(entry, dict) else None


def _entries(settings: Settings, name: str) -> list[Any]:
    listed = settings.get(name)
    return listed if isinstance(listed, list) else []


def _fates(old: list[Any], new: list[Any], key: str) -> dict[str | None, str | None]:
    """Each old key's new key. One that has gone was renamed if a new key stands in its place, and is else left out."""
    before, after = ([_key_of(entry, key) for entry in entries] for entries in (old, new))
    kept = set(before) & set(after)
    fates = {name: name for name in kept}
    if len(before) == len(after):
        fates |= {was: now for was, now in zip(before, after, strict=True) if was not in kept and now not in kept}
    return fates


def _keyed(shares: Shares, old: list[Any], new: list[Any], key: str) -> Shares:
    fates = _fates(old, new, key)
    wanted = {_key_of(entry, key): entry for entry in new}
    held: dict[str | None, Shares] = {}
    for n, share in shares.items():
        for entry in share:
            held.setdefault(_key_of(entry, key), {})[n] = entry
    entries = {
        was: _value(held[was], entry, wanted[fates[was]], min(held[was]))
        for entry in old
        if (was := _key_of(entry, key)) in fates
    }
    changed: Shares = {
        n: [
            entries[was][n] if fates[was] == was else entries[was][n] | {key: fates[was]}
            for entry in share
            if (was := _key_of(entry, key)) in entries
        ]
        for n, share in shares.items()
    }
    base, known = changed[min(shares)], set(fates.values())
    positions = {_key_of(entry, key): n for n, entry in enumerate(base)}
    position = added = 0
    for name, entry in wanted.items():
        if name in positions:
            position = positions[name] + 1
        elif name not in known:
            base.insert(position + added, entry)
            added += 1
    return changed


def _keep_edges_with_parents(before: Settings, shares: Shares) -> None:
    """A new edge from a task that only the target has goes in the target, or it would break the others."""
    homes = {
        _key_of(task, "task_key"): n for n in sorted(shares, reverse=True) for task in _entries(shares[n], "tasks")
    }
    old = {_key_of(task, "task_key"): task for task in _entries(before, "tasks")}
    tasks = _entries(shares.get(0, {}), "tasks")
    kept = []
    for task in tasks:
        key = _key_of(task, "task_key")
        edges = _entries(task, "depends_on") if key is not None else []
        away = [edge for edge in edges if homes.get(_key_of(edge, "task_key"))]
        away = [edge for edge in away if edge not in _entries(old.get(key, {}), "depends_on")]
        if not away:
            kept.append(task)
            continue
        share = shares[max(homes[_key_of(edge, "task_key")] for edge in away)]
        overrides = {_key_of(entry, "task_key"): entry for entry in share["tasks"]}
        if key in old:
            staying = [edge for edge in edges if edge not in away]
            kept.append(_with_list(task, "depends_on", staying))
            task = overrides.get(key, {"task_key": key})
            task = task | {"depends_on": _entries(task, "depends_on") + away}
        share["tasks"] = list((overrides | {key: task}).values())
    if kept != tasks:
        shares[0]["tasks"] = kept


def _with_list(holder: Settings, name: str, items: list[Any]) -> Settings:
    if items == _entries(holder, name):
        return holder
    return holder | {name: items} if items else {key: value for key, value in holder.items() if key != name}


def following(override: Settings, target: str, old: Settings, new: Settings) -> Settings:
    """Another target's override, with what was renamed or deleted in the base, from `old` to `new`, in it too."""
    for name, key in KEYED_LISTS.items():
        before, after = _entries(old, name), _entries(new, name)
        fates, known = _fates(before, after, key), {_key_of(entry, key) for entry in before}
        own = {_key_of(entry, key) for entry in _entries(override, name)} - known
        for taken in own & {_key_of(entry, key) for entry in after}:
            raise BadInputError(
                f"The target “{target}” has its own “{taken}” under `{name}`, which this edit would merge with. "
                "Rename one of them."
            )
        moves = {was: fates.get(was) for was in known if was is not None and fates.get(was) != was}
        entries = _moved(_entries(override, name), key, moves)
        if name == "tasks":
            entries = [
                _with_list(task, "depends_on", _moved(_entries(task, "depends_on"), key, moves))
                if isinstance(task, dict)
                else task
                for task in entries
            ]
        override = _with_list(override, name, entries)
    followed: Settings = _with_renames(override, old, new)
    return followed


def _with_renames(value: Any, old: Settings, new: Settings) -> Any:
    for name, path in _REFERRED_AS.items():
        for was, now in _fates(_entries(old, name), _entries(new, name), KEYED_LISTS[name]).items():
            if was and now and was != now:
                value = with_references(value, (*path, was), (*path, now))
    return value


def _moved(entries: list[Any], key: str, moves: dict[str, str | None]) -> list[Any]:
    return [
        entry | {key: moves[was]} if was in moves else entry
        for entry in entries
        if (was := _key_of(entry, key) or "") not in moves or moves[was]
    ]


def with_references(value: Any, old: Path, new: Path) -> Any:
    """A copy in which each `{{...}}` that began with `old` begins with `new`."""
    if isinstance(value, dict):
        return {key: with_references(member, old, new) for key, member in value.items()}
    if isinstance(value, list):
        return [with_references(item, old, new) for item in value]
    return renamed(value, old, new) if isinstance(value, str) and "{{" in value else value
