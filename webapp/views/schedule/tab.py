"""What the Schedule templates read. Each part is worked out only if a template asks for it."""

import time
from collections import Counter
from functools import cached_property
from typing import Any
from urllib.parse import quote

from webapp.diagram.axis import HOUR, MINUTE, Axis
from webapp.diagram.lanes import Key, Lanes, key_of, lanes_of, runs_within
from webapp.engine.platforms import rules_for
from webapp.engine.references import FIXED, REFERENCE, Path, path_of, written
from webapp.engine.rules import Rules
from webapp.engine.schedule.calendar import calendar_of
from webapp.engine.started import start_value
from webapp.engine.wording import counted
from webapp.formats.plans import plan_from_text
from webapp.model.calendar import Calendar, CalendarRun, Effect, Mishap, Note, Plan, Wait
from webapp.model.errors import BadInputError
from webapp.model.instants import DAY
from webapp.model.scenario import Start
from webapp.views.bench import Bench
from webapp.views.schedule.event_tools import tools_for
from webapp.views.schedule.first_plan import LENGTHS, first_plan

ROWS = 25
"""Of the table, at a time."""

_SNAPS = (5, 10, 30, MINUTE, 5 * MINUTE, 15 * MINUTE, HOUR, 6 * HOUR, DAY)
_MARK_ROOM = 3
_REFERENCES_RULE = "references"
"""Only a table that has it gives `{{job.*}}` a meaning."""
_SHOWN_REFERENCES = (
    *("job.trigger.type", "job.trigger.time.iso_datetime", "job.trigger.file_arrival", "job.trigger.table_update"),
    *("job.start_time.iso_datetime", "backfill."),
)


class Tab:
    def __init__(self, bench: Bench) -> None:
        self._bench, self._view, self.job = bench, bench.view, bench.job
        self.triggering = bench.job.triggering
        self.pick = bench.view.pick
        self.tools, self.more_tools = tools_for(self.triggering, bench.rules.scheduling)
        self._own_plan = plan_from_text("The plan in this address", bench.view.plan) if bench.view.plan else None

    @cached_property
    def fault(self) -> str:
        """Why there is no calendar."""
        if self._bench.link_fault or self.triggering.problems:
            return self._bench.link_fault or self.triggering.problems[0].fault.text
        try:
            self.calendar  # noqa: B018
        except BadInputError as error:
            return str(error)
        return ""

    @cached_property
    def plan(self) -> Plan:
        return self._own_plan or first_plan(self.job, time.time())

    @cached_property
    def rules(self) -> Rules:
        """With the plan's readings of those that are Assumed."""
        return rules_for(self.job.platform, self.plan.scenario.other_readings)

    @cached_property
    def calendar(self) -> Calendar:
        return calendar_of(self.job, self.plan)

    @cached_property
    def axis(self) -> Axis:
        plan, view = self.plan, self._view
        start, end = max(view.since or 0, plan.start), min(view.until or plan.end, plan.end)
        zone = "UTC" if view.utc else self.triggering.timezone
        return Axis(start, end, zone) if start < end else Axis(plan.start, plan.end, zone)

    @cached_property
    def lanes(self) -> Lanes:
        return lanes_of(self.calendar, self.axis, mark_room=_MARK_ROOM)

    @property
    def snap(self) -> int:
        """To what a click on the axis is rounded."""
        return next((snap for snap in _SNAPS if self.axis.length / snap <= 200), DAY)

    @property
    def lengths(self) -> tuple[int | None, int | None]:
        """The next step of the zoom in, and out. A day may be an hour long or short."""
        length = self.axis.length
        shorter = (each for each in reversed(LENGTHS) if each < 0.9 * length)
        return next(shorter, None), next((each for each in LENGTHS if each > 1.1 * length), None)

    @property
    def length(self) -> int:
        """The step of the zoom that is shown, if it is near one."""
        return next((each for each in LENGTHS if abs(each / self.axis.length - 1) < 0.1), int(self.axis.length))

    @property
    def zoom_steps(self) -> list[tuple[int, str]]:
        return [(length, self.length_words(length)) for length in sorted({*LENGTHS, self.length})]

    @staticmethod
    def length_words(seconds: int) -> str:
        units = ((7 * DAY, "week"), (DAY, "day"), (HOUR, "hour"), (MINUTE, "minute"), (1, "second"))
        return next(counted(seconds // size, unit) for size, unit in units if seconds % size == 0)

    @property
    def period(self) -> str:
        axis = self.axis
        first, last = axis.day(axis.start), axis.day(axis.end - 1)
        days = first if first == last else f"{first.partition(' ')[2]} to {last.partition(' ')[2]}"
        return f"{days} {axis.local(axis.end - 1).year}"

    def field_time(self, moment: float) -> str:
        return f"{self.axis.local(moment):%Y-%m-%d} {self.axis.time(moment)}"

    @cached_property
    def runs(self) -> list[CalendarRun]:
        return runs_within(self.calendar, self.axis)

    @property
    def totals(self) -> list[tuple[int, Key]]:
        results = Counter(run.result for run in self.runs)
        return [(count, key_of(result, self.job.platform)) for result, count in results.most_common()]

    @property
    def queued(self) -> int:
        return sum(run.queued is not None for run in self.runs)

    @property
    def notes(self) -> list[Note]:
        return [note for note in self.calendar.notes if note.at is None or self.axis.start <= note.at < self.axis.end]

    @property
    def first_row(self) -> int:
        return min(self._view.row, max(len(self.runs) - 1, 0) // ROWS * ROWS)

    def _picked(self, what: str, among: tuple[Any, ...], first: int = 0) -> Any:
        kind, _, number = self.pick.partition("-")
        found = kind == what and number.isascii() and number.isdecimal() and len(number) < 9
        return among[int(number) - first] if found and 0 <= int(number) - first < len(among) else None

    @cached_property
    def run(self) -> CalendarRun | None:
        return None if self.fault else self._picked("run", self.calendar.runs, 1)

    @cached_property
    def wait(self) -> Wait | None:
        return None if self.fault else self._picked("wait", self.calendar.waits)

    @cached_property
    def effect(self) -> Effect | None:
        return None if self.fault else self._picked("event", self.calendar.effects)

    def mishap_of(self, number: int) -> Mishap:
        named = (each for each in reversed(self.plan.mishaps) if each.run <= number <= max(each.run, each.through))
        return next(named, Mishap(number))

    def causes_of(self, run: CalendarRun) -> list[tuple[int, Effect]]:
        return [(n, effect) for n, effect in enumerate(self.calendar.effects) if effect.run == run.number]

    def waits_of(self, run: CalendarRun) -> list[tuple[int, Wait]]:
        return [(n, wait) for n, wait in enumerate(self.calendar.waits) if wait.run == run.number]

    def _value(self, start: Start, path: Path) -> str | None:
        return start_value(start, path, padded=self.rules.scheduling.pads_time_parts)

    def values_of(self, run: CalendarRun) -> dict[str, str]:
        """The references that what started it gives a value."""
        if _REFERENCES_RULE not in self.rules.by_id or not (start := run.scenario and run.scenario.start):
            return {}
        paths = [path_of(name) for name in FIXED if name.startswith(_SHOWN_REFERENCES)]
        paths += [
            ("job", "trigger", "table_update", table, "commit_timestamp", "iso_datetime") for table in start.tables
        ]
        values = {written(*path): self._value(start, path) for path in paths}
        return {name: value for name, value in values.items() if value is not None}

    def slice_of(self, run: CalendarRun) -> str:
        """What a backfill gave its parameter."""
        if not (self.plan.backfill and run.scenario and run.scenario.start and run.source == "backfill"):
            return ""
        start, value = run.scenario.start, self.plan.backfill.value
        return REFERENCE.sub(lambda found: self._value(start, path_of(found[1])) or found[0], value)

    def url(self, **changes: Any) -> str:
        return self._bench.url(**changes)

    @cached_property
    def _unpicked(self) -> str:
        url = self.url(pick="")
        return url + ("&" if "?" in url else "?")

    def link(self, pick: str) -> str:
        """Quicker than `url`, for the hundreds of things on a calendar."""
        return f"{self._unpicked}pick={quote(pick)}"

    def showing(self, start: float, end: float) -> dict[str, int | None]:
        return {"since": int(start), "until": int(end), "row": 0}

    @cached_property
    def can_replay(self) -> bool:
        """A replay of a graph whose root is suspended shows no run."""
        roots = (task for key, task in self.job.tasks.items() if not self.job.parents[key])
        return not (self.triggering.overlap and any(task.disabled for task in roots))

    def replay_url(self, run: CalendarRun) -> str:
        return self._bench.url("replay", scenario=run.scenario)
