"""A calendar as it goes under some set of beliefs, and the twists that give mistaken ones."""

from collections.abc import Callable
from dataclasses import replace as revise
from functools import cached_property
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from webapp.engine.platforms import rules_for
from webapp.engine.rules import Rules
from webapp.engine.schedule.calendar import calendar_of
from webapp.formats.plans import plan_from_text
from webapp.formats.snapshot import Snapshot, linked
from webapp.model.calendar import Calendar, Plan
from webapp.model.job import Job
from webapp.model.trigger import Trigger


class Sketch(Struct, frozen=True, dict=True):
    job: Job
    plan: Plan
    rules: Rules

    @cached_property
    def calendar(self) -> Calendar:
        return calendar_of(self.job, self.plan, self.rules)

    @property
    def starts(self) -> list[float]:
        return sorted(run.start for run in self.calendar.runs if run.start is not None)

    def other_readings(self) -> list["Sketch"]:
        """With all Assumed rules read the other way, then each in turn."""
        assumed = self.rules.assumed(calendars=True)
        return [replace(self, rules=rules_for(self.job.platform, each)) for each in (assumed, *zip(assumed))]


CalendarTwist = Callable[[Sketch], Sketch]


def calendar_in(snapshot: Snapshot, plan: str) -> Calendar | None:
    """That of a question or an experiment; None if it has no plan."""
    return calendar_of(linked(snapshot), plan_from_text("A plan", plan)) if plan else None


def policy(**values: Any) -> CalendarTwist:
    return lambda true: replace(true, rules=revise(true.rules, scheduling=revise(true.rules.scheduling, **values)))


def setting(**values: Any) -> CalendarTwist:
    return lambda true: replace(true, job=replace(true.job, triggering=replace(true.job.triggering, **values)))


def _each_trigger(change: Callable[[Trigger], Trigger]) -> CalendarTwist:
    return lambda true: setting(triggers=tuple(map(change, true.job.triggering.triggers)))(true)


def _a_day_later(trigger: Trigger) -> Trigger:
    *fields, weekday = trigger.cron.split() or [""]
    return replace(trigger, cron=" ".join([*fields, str(int(weekday) % 7 + 1)])) if weekday.isdigit() else trigger


monday_is_one = _each_trigger(_a_day_later)
always_utc = _each_trigger(lambda trigger: replace(trigger, timezone="UTC"))
interval_as_quiet = _each_trigger(
    lambda trigger: replace(
        trigger,
        min_time_between=0,
        wait_after_last_change=max(trigger.min_time_between, trigger.wait_after_last_change),
    )
)


def with_room(believed: Callable[[int], int]) -> CalendarTwist:
    return lambda true: setting(max_concurrent_runs=believed(true.job.triggering.max_concurrent_runs))(true)


def queue_where(said: bool, enabled: bool) -> CalendarTwist:
    """Queueing is so, in jobs that say whether to queue, or else in those that do not."""
    return lambda true: setting(queue=enabled)(true) if said != bool(true.job.triggering.queue_default) else true
