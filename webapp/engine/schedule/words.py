"""A trigger in plain words."""

from collections.abc import Sequence
from itertools import pairwise, product

from webapp.engine.schedule.cron import DAY_NAMES, Cron, crons_of
from webapp.engine.wording import names
from webapp.model import trigger as kinds
from webapp.model.errors import BadInputError
from webapp.model.instants import MONTHS
from webapp.model.times import span
from webapp.model.trigger import Trigger, Triggering

_MODEL_CHANGES = {
    "MODEL_CREATED": "a model is created",
    "MODEL_VERSION_READY": "a model version is ready",
    "MODEL_ALIAS_SET": "an alias is set",
}
_ENDINGS = {"SUCCESS": "succeeded", "FAILED": "failed", "DONE": "ended"}
_QUEUE_DEFAULTS = {
    "": "as the job says",
    "bundle": "the default for a job in a bundle",
    "api": "the default of Jobs API 2.2 (through 2.0 or 2.1 it would be off)",
    "old-api": "the default of Jobs API 2.0 and 2.1, whose format this job is in",
    "saved": "since these settings came from a workspace and have no queue",
    "platform": "which is the default",
}


def in_words(trigger: Trigger | None) -> str:
    """Such as “At 02:00 every day (UTC)”, with no full stop and no word of pausing."""
    if trigger is None:
        return "Only when it is started by hand"
    match trigger.kind:
        case kinds.SCHEDULE:
            try:
                crons = crons_of(trigger)
            except BadInputError:
                return "On a schedule that cannot be read"
            text = f"{_times(crons[0])} {', and '.join(map(_days, crons))} ({trigger.timezone})"
            return text[0].upper() + text[1:]
        case kinds.PERIODIC:
            return f"Every {_amount(trigger.interval, trigger.unit.lower().removesuffix('s'))}"
        case kinds.FILE_ARRIVAL:
            text = f"When a new file arrives in {trigger.url}"
        case kinds.TABLE_UPDATE if trigger.condition == "ALL_UPDATED" and len(trigger.watched) > 1:
            text = f"When all of {names(trigger.watched)} have been updated"
        case kinds.TABLE_UPDATE:
            text = f"When {names(trigger.watched, 'or')} is updated"
        case kinds.MODEL:
            aliases = f" ({names(trigger.aliases, 'or')})" if trigger.aliases else ""
            change = _MODEL_CHANGES.get(trigger.condition, "a model changes")
            text = f"When {change}{aliases} in {names(trigger.watched) or 'the metastore'}"
        case kinds.JOB_COMPLETION:
            jobs = "job {} has" if len(trigger.watched) == 1 else "jobs {} have all"
            text = f"When {jobs.format(names(trigger.watched))} {_ENDINGS.get(trigger.condition, 'ended')}"
        case _:
            return "Continuously: a new run whenever the last has ended"
    if trigger.min_time_between:
        text += f", at most once in {span(trigger.min_time_between)}"
    if trigger.wait_after_last_change:
        text += f", after {span(trigger.wait_after_last_change)} of quiet"
    return text


def queueing_in_words(triggering: Triggering) -> str:
    return f"Queueing is {'on' if triggering.queue else 'off'}, {_QUEUE_DEFAULTS[triggering.queue_default]}."


def _amount(number: int, unit: str) -> str:
    return unit if number == 1 else f"{number} {unit}s"


def _ranges(values: Sequence[int], labels: Sequence[str] = ()) -> str:
    runs: list[list[str]] = []
    for value in values:
        if value - 1 not in values:
            runs.append([])
        runs[-1].append(labels[value - 1] if labels else str(value))
    return names(part for run in runs for part in ([f"{run[0]} to {run[-1]}"] if len(run) > 2 else run))


def _every(values: Sequence[int], size: int, unit: str) -> str:
    """Empty unless they start at 0 and are evenly spaced, the step over the top included."""
    gaps = {after - before for before, after in pairwise((*values, size))}
    return f"every {_amount(gaps.pop(), unit)}" if len(gaps) == 1 and len(values) > 1 and not values[0] else ""


def _times(cron: Cron) -> str:
    if len(cron.hours) * len(cron.minutes) * len(cron.seconds) <= 4:
        times = product(cron.hours, cron.minutes, cron.seconds)
        return "at " + names(f"{h:02}:{m:02}" + f":{s:02}" * bool(s) for h, m, s in times)
    if cron.seconds == cron.minutes == (0,) and (hourly := _every(cron.hours, 24, "hour")):
        return f"{hourly}, on the hour,"
    parts: list[str] = []
    for values, size, unit in ((cron.seconds, 60, "second"), (cron.minutes, 60, "minute"), (cron.hours, 24, "hour")):
        if (unit == "second" and values == (0,)) or (len(values) == size and parts and "every" in parts[-1]):
            continue
        named = f"{unit}{'s' * (len(values) > 1)} {_ranges(values)}"
        every = _every(values, size, unit)
        parts.append(f"of {every or named}" if parts else every or f"at {named}")
    return " ".join(parts) + ","


def _days(cron: Cron) -> str:
    months = _ranges(cron.months, MONTHS) if len(cron.months) < len(MONTHS) else ""
    years = f" in {_ranges(cron.years)}" if cron.years else ""
    if len(cron.days) == 31 or len(cron.weekdays) == 7:
        return "every day" + f" in {months}" * bool(months) + years
    if cron.weekdays and not cron.nth:
        return f"on {_ranges(cron.weekdays, DAY_NAMES)}" + f" in {months}" * bool(months) + years
    if cron.nth:
        day = f"the {('first', 'second', 'third', 'fourth', 'fifth', 'last')[cron.nth - (cron.nth > 0)]} "
        day += DAY_NAMES[cron.weekdays[0] - 1]
    elif cron.before_last is None:
        day = f"day{'s' * (len(cron.days) > 1)} {_ranges(cron.days)}"
    else:
        day = f"the day {cron.before_last} before the last" if cron.before_last else "the last day"
    if cron.nearest_weekday:
        day = "the last weekday" if cron.before_last == 0 else f"the weekday nearest to {day}"
    return f"on {day} of {months or 'every month'}{years}"
