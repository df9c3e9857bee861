"""What the references to a run's trigger and times stand for."""

import json

from webapp.engine.references import Path
from webapp.model.instants import local
from webapp.model.scenario import Start

PADDED = ("month", "day", "hour", "minute", "second")


def start_value(start: Start, path: Path, *, padded: bool = False) -> str | None:
    """None if `start` does not say."""
    match path:
        case ("job", "trigger", "type"):
            return start.trigger or None
        case ("job", "trigger", "file_arrival", "location"):
            return start.location or None
        case ("job", "trigger", "table_update", "updated_tables"):
            return json.dumps(list(start.tables), separators=(",", ":")) if start.tables else None
        case ("job", "trigger", "table_update", *table, "commit_timestamp", part):
            return _part(start.tables.get(".".join(table)), part, padded)
        case ("job", "trigger", "time", part):
            return _part(start.trigger_time, part, padded)
        case ("job", "start_time", part):
            return _part(start.time, part, padded)
        case ("backfill", part):
            return _part(start.backfill, part, padded)
    return None


def _part(instant: int | None, part: str, padded: bool) -> str | None:
    if instant is None:
        return None
    moment = local(instant)
    if part in PADDED:
        return str(getattr(moment, part)).zfill(2 * padded)
    return {
        "iso_date": moment.date().isoformat(),
        "iso_datetime": moment.replace(tzinfo=None).isoformat(),
        "iso_weekday": str(moment.isoweekday()),
        "is_weekday": str(moment.isoweekday() <= 5).lower(),
        "year": str(moment.year),
        "timestamp_ms": str(instant * 1000),
    }.get(part)
