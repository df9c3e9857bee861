"""What a reader should know about a calendar as a whole."""

from collections.abc import Iterator
from itertools import chain

from msgspec.structs import replace

from webapp.engine.rules import Rules
from webapp.engine.schedule.cron import crons_of
from webapp.engine.schedule.places import Places
from webapp.engine.schedule.times import clock_changes
from webapp.engine.schedule.words import queueing_in_words
from webapp.engine.wording import names
from webapp.model.calendar import Note, Why
from webapp.model.instants import day_of, local, time_of_day
from webapp.model.job import Job
from webapp.model.times import span
from webapp.model.trigger import CONTINUOUS, FILE_ARRIVAL, MODEL, PERIODIC, SCHEDULE, TABLE_UPDATE, Trigger

_MOST_TABLES_WITHOUT_FILE_EVENTS = 10


def notes_on(job: Job, places: Places, rules: Rules) -> Iterator[Note]:
    """Each is worded for the usual reading of its rules, so another reading speaks for itself."""
    for note in _notes(job, places):
        others = (rules.by_id[rule] for rule in note.why.rules if rule in places.plan.scenario.other_readings)
        text = " ".join(f"{rule.title}: {rule.other_reading}" for rule in others)
        yield replace(note, why=replace(note.why, text=text)) if text else note


def _notes(job: Job, places: Places) -> Iterator[Note]:
    triggering = job.triggering
    yield from places.notes
    conditions = (task.when for key, task in job.tasks.items() if task.when and not job.parents[key])
    if not triggering.triggers and any(when.streams for when in conditions):
        yield _note("With no schedule, data in the root's streams starts runs. The calendar omits those.", "triggered")
    elif not triggering.triggers:
        yield _note(places.policies.word("The job has no trigger, so runs start only by hand."), "manual-run")
    yield from dict.fromkeys(chain.from_iterable(_on_trigger(each, job, places) for each in triggering.triggers))
    if triggering.max_concurrent_runs_by:
        by = triggering.max_concurrent_runs_by
        yield _note(f"{by} makes `max_concurrent_runs` {triggering.max_concurrent_runs}.", "bundle-presets")
    if places.ceiling < triggering.max_concurrent_runs:
        text = f"`max_concurrent_runs` is {triggering.max_concurrent_runs}, but {places.limit.text}."
        yield _note(text, *places.limit.rules)
    if triggering.queue_default and any("queueing" in run.why.rules for run in places.runs):
        rule = "queue-origin" if triggering.queue_default == "api" else "queue-default"
        yield _note(queueing_in_words(triggering), rule)
    if any(behaviour.guesses for behaviour in places.behaviours.known.values()):
        text = "Some runs rest on a value that only a real run could know. A replay says which."
        yield Note(Why(text, ()))


def _note(text: str, *rules: str) -> Note:
    return Note(Why(text, rules))


def _on_trigger(trigger: Trigger, job: Job, places: Places) -> Iterator[Note]:
    word = places.policies.word
    if trigger.paused_by:
        yield _note(f"{trigger.paused_by} pauses the trigger, unless it says `UNPAUSED` itself.", "bundle-presets")
    elif trigger.paused:
        yield _note(f"The {word('trigger')} is {word('paused')}, so it starts no runs until it is resumed.", "pause")
    if trigger.has_sql_condition:
        yield _note("The trigger's `sql_condition` is taken to hold each time. If it does not, no run starts.", "gate")
    if trigger.kind == TABLE_UPDATE and len(trigger.watched) > _MOST_TABLES_WITHOUT_FILE_EVENTS:
        yield _note(f"Watching more than {_MOST_TABLES_WITHOUT_FILE_EVENTS} tables needs file events.", "trigger-needs")
    if trigger.kind == PERIODIC:
        yield _note(word("The scheduler picks the first time, so the real runs may all be shifted."), "periodic-first")
    elif trigger.kind in (FILE_ARRIVAL, TABLE_UPDATE, MODEL):
        yield _note("Changes are seen at once here. A real run may start about a minute later.", "look-delay")
    elif trigger.kind == CONTINUOUS:
        if any(task.kind == "pipeline_task" for task in job.tasks.values()):
            yield _note("The job's pipeline runs continuously too, whatever its own mode.", "continuous-pipeline")
        if retried := [key for key, task in job.tasks.items() if task.worker.max_retries]:
            yield _note(f"A continuous job has no retry policy, so that of {names(retried)} is unused.", "continuous")
    elif trigger.kind == SCHEDULE:
        for at, shift in clock_changes(trigger.timezone, places.plan.start, places.plan.end):
            yield _on_clock_change(trigger, at, shift, places.policies.repeated_time_fires_twice)


def _on_clock_change(trigger: Trigger, at: int, shift: int, twice: bool) -> Note:
    zone = trigger.timezone
    ahead = int((local(at, zone).replace(tzinfo=None) - local(at).replace(tzinfo=None)).total_seconds())
    first = at + ahead - max(shift, 0)
    hours = f"from {time_of_day(first)} until {time_of_day(first + abs(shift))}"
    text = f"On {day_of(at, zone)} the clocks in {zone} go {'forward' if shift > 0 else 'back'} {span(abs(shift))}."
    if not {local(first).hour, local(first + abs(shift) - 1).hour} & set(crons_of(trigger)[0].hours):
        return Note(Why(f"{text} The schedule follows them, so its runs move in UTC.", ("clock-change",)), at)
    if shift > 0:
        text += f" Times {hours} do not exist, so a run that is due then is left out."
    else:
        text += f" Times {hours} come twice, and a run that is due then starts "
        text += "both times." if twice else "only the second time."
    return Note(Why(text, ("clock-change", "clock-change-times")), at)
