"""Reading and writing plans. Their instants are written as dates, and their lengths as seconds or like `10m`."""

from typing import Any

import msgspec

from webapp.formats.document import Document, Field
from webapp.formats.scenarios import instant_in, read_scenario, scenario_data
from webapp.model.calendar import EVENT_KINDS, UPSTREAM_RESULTS, Backfill, Mishap, Occurrence, Plan
from webapp.model.errors import BadInputError
from webapp.model.instants import iso
from webapp.model.times import read_seconds

_INSTANTS = {"start": "from", "end": "to", "at": "at"}


def plan_from_text(name: str, text: str, start: int | None = None, end: int | None = None) -> Plan:
    """`start` and `end` take the place of the text's own `from` and `to`."""
    field = Document(name, text).root
    field.allow(("from", "to", "events", "duration", "mishaps", "backfill", "scenario"))
    return Plan(
        instant_in(field["from"]) if start is None else start,
        instant_in(field["to"]) if end is None else end,
        tuple(map(_event, field["events"].items())),
        _length(field["duration"]) if field["duration"] else None,
        tuple(map(_mishap, field["mishaps"].items())),
        _backfill(field["backfill"]) if field["backfill"] else None,
        read_scenario(field["scenario"]),
    )


def plan_text(plan: Plan) -> str:
    """One line of JSON, for an address or a file."""
    data = _dated(msgspec.to_builtins(plan))
    data |= {"events": list(map(_dated, data["events"]))} if plan.events else {}
    data |= {"backfill": _dated(data["backfill"])} if plan.backfill else {}
    data.pop("scenario", None)
    data |= {"scenario": scenario} if (scenario := scenario_data(plan.scenario)) else {}
    return msgspec.json.encode(data).decode()


def _dated(data: dict[str, Any]) -> dict[str, Any]:
    return {_INSTANTS.get(key, key): iso(value) if key in _INSTANTS else value for key, value in data.items()}


def _length(field: Field) -> float:
    text = field.text()
    try:
        return read_seconds(text)
    except BadInputError as error:
        raise field.error(str(error)) from None


def _event(field: Field) -> Occurrence:
    field.allow(Occurrence.__struct_fields__)
    return Occurrence(
        instant_in(field["at"]),
        field["kind"].one_of(EVENT_KINDS),
        field["name"].text(""),
        field["result"].one_of(UPSTREAM_RESULTS, "SUCCESS"),
    )


def _mishap(field: Field) -> Mishap:
    field.allow(Mishap.__struct_fields__)
    run = int(field["run"].number(1, whole=True))
    return Mishap(
        run,
        int(field["through"].number(run, whole=True)) if field["through"] else 0,
        _length(field["duration"]) if field["duration"] else None,
        field["do"].one_of(("succeed", "fail", "hang"), "succeed"),
        field["task"].text(""),
    )


def _backfill(field: Field) -> Backfill:
    field.allow(("from", "to", "interval", "parameter", "value", "at"))
    interval = _length(field["interval"])
    if interval < 1 or interval != int(interval):
        raise field["interval"].error("`interval` must be a whole number of seconds, and at least 1.")
    return Backfill(
        instant_in(field["from"]),
        instant_in(field["to"]),
        int(interval),
        field["parameter"].text(),
        field["value"].text("{{backfill.iso_date}}"),
        instant_in(field["at"]) if field["at"] else None,
    )
