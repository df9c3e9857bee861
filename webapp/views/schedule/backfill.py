"""What the backfill's form holds: the plan's own, or the week before the calendar."""

import re

from msgspec import Struct

from webapp.engine.references import FIXED
from webapp.model.calendar import Backfill
from webapp.model.instants import DAY, local
from webapp.model.trigger import UNITS
from webapp.views.schedule.tab import Tab

_REFERENCES = tuple(f"{{{{{name}}}}}" for name in FIXED if name.startswith("backfill."))


class BackfillForm(Struct, frozen=True):
    start: str
    end: str
    interval: int
    unit: str
    parameter: str
    reference: str
    references: list[str]
    has_date_parameter: bool


def _typed(moment: int) -> str:
    return f"{local(moment):%Y-%m-%d %H:%M}".removesuffix(" 00:00")


def backfill_form(tab: Tab) -> BackfillForm:
    today = tab.plan.start // DAY * DAY
    dated = [name for name in tab.job.parameters if re.search("date|day|time", name, re.IGNORECASE)]
    asked = tab.plan.backfill or Backfill(today - 7 * DAY, today - DAY, DAY, next(iter(dated or tab.job.parameters)))
    unit = next((unit for unit in reversed(UNITS) if asked.interval % UNITS[unit] == 0), "MINUTES")
    return BackfillForm(
        _typed(asked.start),
        _typed(asked.end),
        asked.interval // UNITS[unit],
        unit,
        asked.parameter,
        asked.value,
        list(dict.fromkeys((*_REFERENCES, asked.value))),
        bool(dated),
    )
