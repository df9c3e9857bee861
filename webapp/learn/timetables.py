"""Jobs with triggers, and what happens around them, to ask about."""

import json
from collections.abc import Callable, Iterator
from itertools import accumulate
from random import Random

from msgspec import Struct

from webapp.engine.platforms import rules_for
from webapp.engine.schedule.words import in_words
from webapp.engine.wording import names
from webapp.formats.document import Document
from webapp.formats.exporting import slug
from webapp.formats.job_reader import read_job
from webapp.formats.snapshot import Member, Snapshot
from webapp.formats.source import Source, SourceFile
from webapp.formats.trigger_reader import Origin
from webapp.learn.sketch import Sketch
from webapp.learn.themes import Theme
from webapp.learn.world import MINUTE
from webapp.model.calendar import NEW_FILE, OVERWRITTEN_FILE, TABLE_COMMIT, Occurrence, Plan
from webapp.model.instants import DAY, WEEKDAYS, local, read_instant, time_of_day
from webapp.model.job import Settings
from webapp.model.times import span
from webapp.model.trigger import FILE_ARRIVAL, SCHEDULE, TABLE_UPDATE, Trigger

HOUR = 60 * MINUTE
MONDAY = read_instant("2027-01-11")
QUIET, INTERVAL = "wait_after_last_change_seconds", "min_time_between_triggers_seconds"
ZONES = {"America/New_York": -5, "America/Chicago": -6, "Europe/Berlin": 1, "Europe/Athens": 2, "Asia/Singapore": 8}
"""With their hours from UTC in the week of `MONDAY`."""


class Timetable(Struct, frozen=True):
    theme: Theme
    settings: Settings
    plan: Plan
    has_pipeline: bool = False

    def _job(self) -> Settings:
        load, build = f"load_{self.theme.sources[0]}", f"build_{self.theme.products[0]}"
        work: Settings = {"notebook_task": {"notebook_path": f"/Workspace/etl/{build}"}}
        work = {"pipeline_task": {"pipeline_id": build}} if self.has_pipeline else work
        tasks = [
            {"task_key": load, "notebook_task": {"notebook_path": f"/Workspace/etl/{load}"}},
            {"task_key": build, "depends_on": [{"task_key": load}], **work},
        ]
        return {"name": self.theme.name, **self.settings, "tasks": tasks}

    def sketch(self) -> Sketch:
        """Most candidates are thrown away, so this goes round the caches that hold people's own jobs."""
        job = read_job(Document("job", json.dumps(self._job())).root, origin=Origin("bundle"))
        return Sketch(job, self.plan, rules_for())

    def snapshot(self) -> Snapshot:
        key = slug(self.theme.name)
        text = json.dumps({"resources": {"jobs": {key: self._job()}}}, indent=2)
        return (Member(Source((SourceFile(f"{key}.json", text),), key)),)


Recipe = Callable[[Random, Theme, int], Timetable]
"""From a theme and a level."""


def morning(rng: Random) -> int:
    return MONDAY + rng.randrange(5) * DAY + rng.randint(6, 14) * HOUR


def on_files(theme: Theme, **waits: int) -> Settings:
    return {"trigger": {FILE_ARRIVAL: {"url": f"/Volumes/main/raw/{theme.sources[0]}/", **waits}}}


def on_tables(names: list[str], condition: str) -> Settings:
    return {"trigger": {TABLE_UPDATE: {"table_names": names, "condition": condition}}}


def on_cron(cron: str, zone: str = "UTC") -> Settings:
    return {SCHEDULE: {"quartz_cron_expression": cron, "timezone_id": zone}}


def tables_of(theme: Theme, count: int) -> list[str]:
    return [f"main.raw.{name}" for name in theme.sources[:count]]


def _spaced(rng: Random, gaps: list[int], kinds: list[str], names: list[str] | None = None) -> Plan:
    """Events so many minutes apart."""
    start = morning(rng)
    times = [start + MINUTE * minutes for minutes in accumulate(gaps)]
    events = tuple(map(Occurrence, times, kinds, names or [""] * len(times)))
    return Plan(start, times[-1] + 45 * MINUTE, events, duration=MINUTE)


def overwrites(rng: Random, theme: Theme, level: int) -> Timetable:
    kinds = rng.choices((NEW_FILE, OVERWRITTEN_FILE), k=rng.randint(3, 4 + level))
    # A file can be overwritten only once it is there.
    kinds[0] = NEW_FILE
    return Timetable(theme, on_files(theme), _spaced(rng, rng.choices((10, 15, 20), k=len(kinds)), kinds))


def bursts(rng: Random, theme: Theme, level: int) -> Timetable:
    quiet, count = rng.choice((10, 15, 20)), rng.randint(3, 4 + level)
    gaps = [5, *rng.choices((5, quiet - 3, quiet - 5, quiet + 10), k=count - 1)]
    return Timetable(theme, on_files(theme, **{QUIET: quiet * MINUTE}), _spaced(rng, gaps, [NEW_FILE] * count))


def cooldown(rng: Random, theme: Theme, level: int) -> Timetable:
    count = rng.randint(3, 4 + level)
    waits = {INTERVAL: rng.choice((20, 30)) * MINUTE} | ({QUIET: 5 * MINUTE} if level == 3 else {})
    return Timetable(
        theme, on_files(theme, **waits), _spaced(rng, rng.choices((8, 12, 17, 40), k=count), [NEW_FILE] * count)
    )


def commits(rng: Random, theme: Theme, level: int) -> Timetable:
    tables, count = tables_of(theme, 2 + (level == 3)), rng.randint(4, 5 + level)
    plan = _spaced(rng, rng.choices((10, 15, 20), k=count), [TABLE_COMMIT] * count, rng.choices(tables, k=count))
    return Timetable(theme, on_tables(tables, "ALL_UPDATED"), plan)


def weekly(rng: Random, theme: Theme, level: int) -> Timetable:
    cron = f"0 {rng.choice((0, 15, 30))} {rng.randint(9, 16)} ? * {rng.randint(2, 6)}"
    return Timetable(theme, on_cron(cron, rng.choice(list(ZONES))), Plan(MONDAY, MONDAY + 7 * DAY, duration=HOUR))


def crowded(rooms: tuple[int | None, ...], queues: tuple[bool | None, ...], *, pipeline: bool = False) -> Recipe:
    """A run outlasts the schedule. None leaves a setting unsaid."""

    def recipe(rng: Random, theme: Theme, level: int) -> Timetable:
        every, start, room, queue = rng.choice((10, 15, 20, 30)), morning(rng), rng.choice(rooms), rng.choice(queues)
        duration = every * rng.randint(1, 1 + (level > 1)) + rng.choice((3, 4, 7, 8))
        settings = on_cron(f"0 0/{every} * * * ?") | ({} if room is None else {"max_concurrent_runs": room})
        settings |= {} if queue is None else {"queue": {"enabled": queue}}
        plan = Plan(start, start + rng.randint(4, 7) * every * MINUTE, duration=duration * MINUTE)
        return Timetable(theme, settings, plan, pipeline)

    return recipe


def moment(instant: float, plan: Plan) -> str:
    day = f"{WEEKDAYS[local(instant).weekday()][:3]} " if plan.end - plan.start > DAY else ""
    return day + time_of_day(instant)


def events_in_words(plan: Plan) -> Iterator[str]:
    """All that the picture shows, so that a question stands without it."""
    times: dict[tuple[str, str], list[str]] = {}
    for event in plan.events:
        times.setdefault((event.kind, event.name), []).append(moment(event.at, plan))
    for (kind, name), each in times.items():
        what = {NEW_FILE: "A new file arrives", OVERWRITTEN_FILE: "A file is overwritten"}.get(kind)
        yield f"{what or f'`{name}` is updated'} at {names(each)}."


def settings_in_words(timetable: Timetable, trigger: Trigger) -> Iterator[str]:
    plan, settings = timetable.plan, timetable.settings
    if trigger.kind == FILE_ARRIVAL:
        waits = (
            ("Minimum time between triggers", trigger.min_time_between),
            ("Wait after last change", trigger.wait_after_last_change),
        )
        told = names(f"{name} set to {span(seconds)}" for name, seconds in waits if seconds)
        yield f"The job has a file arrival trigger, with {told or 'no waiting options'}. It has not fired before."
    elif trigger.kind == TABLE_UPDATE:
        tables = names(f"`{name}`" for name in trigger.watched)
        yield f"The job has a new table update trigger on {tables}, with `{trigger.condition}`."
    elif trigger.timezone != "UTC":
        hours = ZONES[trigger.timezone]
        yield f"The job's schedule is `{trigger.cron}`, in the time zone {trigger.timezone} (UTC{hours:+})."
        return
    else:
        every = in_words(trigger).partition(",")[0].lower()
        yield f"The job is due {every}, first at {moment(plan.start, plan)}."
        room, queue = settings.get("max_concurrent_runs"), settings.get("queue")
        yield f"`max_concurrent_runs` is {'not set' if room is None else room}."
        yield (
            f"Queueing is {'on' if queue['enabled'] else 'off'}."
            if queue
            else "It is deployed from a bundle, with no `queue` setting."
        )
        yield "One of its tasks is a pipeline task." if timetable.has_pipeline else "Its tasks are notebooks."
    yield f"A run takes {span(plan.duration or 0)}."
    yield from events_in_words(plan)
