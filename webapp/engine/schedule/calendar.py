"""The calendar's entry point."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from msgspec.structs import replace

from webapp.engine.features import Feature
from webapp.engine.platforms import rules_for
from webapp.engine.rules import Rules
from webapp.engine.scenario_check import check_scenario
from webapp.engine.schedule.continuous import Continuous
from webapp.engine.schedule.notes import notes_on
from webapp.engine.schedule.overlaps import Overlaps
from webapp.engine.schedule.places import DUE, EVENT, MAX_RUNS, TOO_MANY, Places, Request
from webapp.engine.schedule.times import clock_changes, due_times
from webapp.engine.schedule.watching import WATCHED_BY, Watcher
from webapp.engine.scheduling import Scheduling
from webapp.engine.wording import counted
from webapp.model.calendar import (
    MANUAL_RUN,
    PAUSE,
    RESUME,
    Backfill,
    Calendar,
    CalendarRun,
    Effect,
    Note,
    Plan,
    Wait,
    Why,
)
from webapp.model.errors import BadInputError, suggestion
from webapp.model.instants import DAY, iso, local, time_of_day
from webapp.model.job import Job
from webapp.model.scenario import Start
from webapp.model.states import FAILED, SUCCESS
from webapp.model.trigger import CONTINUOUS, KINDS, PERIODIC, SCHEDULE, Trigger

MAX_DAYS = 3660
MAX_EVENTS = 1000


def calendar_of(job: Job, plan: Plan, rules: Rules | None = None) -> Calendar:
    """The runs that come due within the plan.

    It raises `BadInputError` for a trigger with a problem, a plan that does not fit the job, a backfill that the
    platform would refuse, or more than `MAX_RUNS` runs. `rules` is as for `simulate`.
    """
    rules = rules or rules_for(job.platform, plan.scenario.other_readings)
    _check(job, plan, rules)
    places = (Overlaps if job.triggering.overlap else Places)(job, plan, rules)
    triggers = _Triggers(job, places)
    for position, event in enumerate(plan.events):
        places.at(event.at, EVENT, partial(triggers.see, position))
    if backfill := plan.backfill:
        for request in list(_backfill_runs(job, plan, backfill, rules)):
            places.at(request.start.trigger_time or 0, DUE, partial(places.request, request))
    places.play()
    triggers.close()
    return Calendar(
        plan,
        places.zone,
        tuple(places.runs),
        tuple(sorted(places.waits, key=lambda wait: wait.start)),
        tuple(triggers.effects[position] for position in range(len(plan.events))),
        tuple(notes_on(job, places, rules)),
        places.ceiling,
        job.platform,
    )


def can_happen(event_kind: str, policies: Scheduling) -> bool:
    return event_kind not in WATCHED_BY or WATCHED_BY[event_kind] in policies.kinds


def check_has_calendars(rules: Rules) -> None:
    if Feature.CALENDARS not in rules.features:
        raise BadInputError(f"Dagplay does not simulate schedules on {rules.label}, only single runs.")


def _check(job: Job, plan: Plan, rules: Rules) -> None:
    check_has_calendars(rules)
    if plan.backfill and not rules.scheduling.most_backfill_runs:
        raise BadInputError(f"Dagplay simulates no backfill on {rules.label}.")
    for event in plan.events:
        if not can_happen(event.kind, rules.scheduling):
            raise BadInputError(f"Dagplay simulates no trigger on {rules.label} that “{event.kind}” could fire.")
    if faults := [problem.fault for problem in job.triggering.problems]:
        raise BadInputError("\n".join(map(str, faults)), faults)
    if plan.end <= plan.start:
        raise BadInputError(f"The period must end after it starts, and {iso(plan.end)} is not after {iso(plan.start)}.")
    if plan.end - plan.start > MAX_DAYS * DAY:
        raise BadInputError(f"The period is longer than the limit of {MAX_DAYS:,} days.")
    if max(len(plan.events), len(plan.mishaps)) > MAX_EVENTS:
        raise BadInputError(f"A plan may have up to {MAX_EVENTS:,} events, and as many mishaps.")
    if plan.scenario.repairs:
        raise BadInputError("A plan's scenario applies to every run, so it cannot have repairs.")
    check_scenario(plan.scenario, [job], rules)
    for mishap in plan.mishaps:
        if mishap.task and mishap.task not in job.tasks:
            raise BadInputError(f"“{mishap.task}” is not a task of this job.{suggestion(mishap.task, job.tasks)}")


def _backfill_runs(job: Job, plan: Plan, backfill: Backfill, rules: Rules) -> Iterator[Request]:
    policies, at = rules.scheduling, plan.start if backfill.at is None else backfill.at
    if backfill.parameter not in job.parameters:
        hint = suggestion(backfill.parameter, job.parameters) if job.parameters else " The job has none."
        raise BadInputError(f"A backfill sets a job parameter, and “{backfill.parameter}” is not one.{hint}")
    if backfill.end < backfill.start or backfill.interval < 1:
        raise BadInputError("A backfill needs an interval, and a range that does not end before it starts.")
    if not plan.start <= at < plan.end:
        raise BadInputError(f"The backfill is launched at {iso(at)}, which is outside the period.")
    slices = range(backfill.start, backfill.end + policies.backfill_includes_end, backfill.interval)
    if len(slices) > policies.most_backfill_runs:
        raise BadInputError(
            f"This backfill would make {len(slices):,} runs, and {rules.label} refuses more than "
            f"{policies.most_backfill_runs}. Choose a longer interval or a shorter range."
        )
    for number, instant in enumerate(slices, 1):
        text = f"Backfill run {number} of {len(slices)}, for {local(instant):%Y-%m-%d %H:%M} UTC."
        why = Why(text, ("backfill", *["backfill-end"] * (instant == backfill.end)))
        start = Start("one_time", trigger_time=at, backfill=instant)
        yield Request("backfill", why, start, {backfill.parameter: backfill.value})


class _Timer:
    """A trigger that goes by the clock."""

    def __init__(self, trigger: Trigger, places: Places) -> None:
        self.trigger, self.paused, self._places = trigger, trigger.paused, places
        plan = places.plan
        times = list(islice(due_times(trigger, places.policies, plan.start, plan.end), MAX_RUNS + 1))
        if len(times) > MAX_RUNS:
            raise BadInputError(TOO_MANY)
        self._changes = list(clock_changes(trigger.timezone, plan.start - DAY, plan.end))
        self._restarts = trigger.kind == PERIODIC and places.policies.resuming_restarts_interval
        self._resumed: float | None = None
        for time, crowded in times:
            places.at(time, DUE, partial(self._due, time, crowded))

    def pause(self, paused: bool) -> None:
        if self._restarts and self.paused and not paused:
            self._resumed = self._places.now
            self._count_from(int(self._resumed))
        self.paused = paused

    def _count_from(self, time: int) -> None:
        if (time := time + self.trigger.every) < self._places.plan.end:
            self._places.at(time, DUE, partial(self._due, time, False, self._resumed))

    def close(self) -> None:
        """Nothing is left pending."""

    def _due(self, time: int, crowded: bool, resumed: float | None = None) -> None:
        if self.paused or resumed != self._resumed:
            return
        trigger, rules = self.trigger, ["schedule", *["least-gap", "too-soon"] * crowded]
        text = f"The schedule was due at {time_of_day(time, trigger.timezone)} ({trigger.timezone})."
        if resumed is not None:
            self._count_from(time)
            text, rules = (
                f"The interval was up, counted from the resuming at {self._places.told(resumed)}.",
                ["periodic"],
            )
        elif trigger.kind == PERIODIC:
            text = "The interval was up." if self._restarts else "The periodic trigger was due."
            rules = ["periodic", "periodic-first"]
        elif any(0 <= time - at < -shift for at, shift in self._changes):
            text += " The clocks had gone back, and this was the second time that they read so."
            rules += ["clock-change", "clock-change-times"]
        start = Start("periodic", trigger_time=time - time % 60 if trigger.kind == SCHEDULE else time)
        self._places.request(Request(trigger.kind, Why(text, tuple(rules)), start, trigger.parameters))


class _Triggers:
    """Hands each event to the triggers that it concerns."""

    def __init__(self, job: Job, places: Places) -> None:
        self.effects: dict[int, Effect] = {}
        self._places = places
        self._all = list(map(self._begin, job.triggering.triggers))
        is_paused = bool(self._all) and all(each.paused for each in self._all)
        self._paused_since: float | None = places.plan.start if is_paused else None
        self._word = places.policies.word
        self._failures, self._most_failures = 0, job.triggering.failures_before_pause
        self._paused_by: Why | None = None
        if self._most_failures and self._all:
            places.on_end.append(self._count_failures)

    def _count_failures(self, run: CalendarRun) -> None:
        self._failures = 0 if run.result == SUCCESS else self._failures + (run.result == FAILED)
        if self._failures >= self._most_failures and self._paused_since is None:
            self._pause(True)
            failures = counted(self._failures, "failed run") + " in a row" * (self._failures > 1)
            text = f"After {failures}, the {self._word('trigger')} was {self._word('paused')} automatically."
            self._paused_by = Why(text, ("auto-suspend",))
            self._places.notes.append(Note(self._paused_by, self._places.now))

    def _begin(self, trigger: Trigger) -> _Timer | Continuous | Watcher:
        if trigger.kind in (SCHEDULE, PERIODIC):
            return _Timer(trigger, self._places)
        if trigger.kind == CONTINUOUS:
            return Continuous(trigger, self._places)
        return Watcher(trigger, self._places, self.effects)

    def see(self, position: int) -> None:
        plan = self._places.plan
        event, run = plan.events[position], None
        if not plan.start <= event.at < plan.end:
            why = Why("This is outside the period shown, so it plays no part.", ("manual-run",))
        elif event.kind == MANUAL_RUN:
            run, why = self._run_now()
        elif event.kind in (PAUSE, RESUME):
            why = self._pause(event.kind == PAUSE)
        else:
            kind = WATCHED_BY[event.kind]
            watchers = [each for each in self._all if isinstance(each, Watcher) and each.trigger.kind == kind]
            for watcher in watchers:
                watcher.see(position, event)
            if watchers:
                return
            why = Why(f"The job has no {KINDS[kind].lower()} trigger, so this started nothing.", ("manual-run",))
        self.effects[position] = Effect(event, run, why)

    def _run_now(self) -> tuple[int | None, Why]:
        places = self._places
        continuous = [each for each in self._all if isinstance(each, Continuous) and not each.paused]
        if continuous and places.active:
            return None, Why("A continuous job has one run at a time, and one was going.", ("continuous",))
        why = Why("It was started by hand.", ("manual-run",))
        number = places.request(Request("manual", why, Start("one_time", trigger_time=int(places.now))))
        for each in continuous:
            each.interrupt(number)
        return number, replace(why, text=f"It led to run {number}.")

    def _pause(self, paused: bool) -> Why:
        subject = f"The {self._word('trigger')}"
        if not self._all:
            return Why(self._word("The job has no trigger to pause or resume."), ("pause",))
        if all(each.paused == paused for each in self._all):
            return Why(f"{subject} is {'already' if paused else 'not'} {self._word('paused')}.", ("pause",))
        self._failures *= paused
        for each in self._all:
            each.pause(paused)
        self._end_pause(self._places.now)
        if paused:
            self._paused_since = self._places.now
            return Why(f"{subject} starts no more runs. Those that are going carry on.", ("pause",))
        return Why(f"{subject} starts runs again. Times that passed meanwhile are not made up.", ("pause",))

    def _end_pause(self, end: float | None) -> None:
        if self._paused_since is not None:
            text = f"The {self._word('trigger')} is {self._word('paused')}, so it starts no runs."
            why = self._paused_by or Why(text, ("pause",))
            self._places.waits.append(Wait("paused", self._paused_since, end, why))
        self._paused_since = self._paused_by = None

    def close(self) -> None:
        self._end_pause(None)
        for each in self._all:
            each.close()
