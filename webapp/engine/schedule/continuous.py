"""The trigger that keeps one run going."""

from functools import partial

from msgspec.structs import replace

from webapp.engine.schedule.places import DUE, Places, Request
from webapp.engine.wording import counted
from webapp.model.calendar import CalendarRun, Wait, Why
from webapp.model.scenario import Start
from webapp.model.states import SUCCESS, SUCCESS_WITH_FAILURES
from webapp.model.times import span
from webapp.model.trigger import CONTINUOUS, Trigger


class Continuous:
    def __init__(self, trigger: Trigger, places: Places) -> None:
        self.trigger, self.paused = trigger, trigger.paused
        self._places = places
        self._failures = 0
        self._version = 0
        self._backoff: Wait | None = None
        places.on_end.append(self._ended)
        self._after(0, Why("A continuous job starts a run whenever it has none.", ("continuous",)))

    def pause(self, paused: bool) -> None:
        if paused != self.paused:
            self.paused = paused
            self.interrupt()
            self._after(0, Why("The trigger was resumed, and the job had no run.", ("continuous", "pause")))

    def interrupt(self, run: int | None = None) -> None:
        """Call off the next run, and end any back-off now."""
        self._version += 1
        if self._backoff:
            self._places.waits.append(replace(self._backoff, end=self._places.now, run=run))
        self._backoff = None

    def close(self) -> None:
        self._places.waits += [self._backoff] if self._backoff else []

    def _ended(self, run: CalendarRun) -> None:
        places, policies = self._places, self._places.policies
        if self.paused or places.now >= places.plan.end:
            return
        self._failures = 0 if run.result in (SUCCESS, SUCCESS_WITH_FAILURES) else self._failures + 1
        if self._failures < policies.failures_before_backoff:
            text = f"Run {run.number} had ended {span(policies.restart_gap)} before, and the job is continuous."
            self._after(policies.restart_gap, Why(text, ("continuous", "restart-gap")))
            return
        doublings = min(self._failures - policies.failures_before_backoff, 32)
        delay = min(policies.first_backoff * 2**doublings, policies.longest_backoff)
        text = f"After {counted(self._failures, 'failed run')}{' in a row' * (self._failures > 1)}"
        why = Why(f"{text} the job backed off for {span(delay)}.", ("backoff", "backoff-delays"))
        self._backoff = Wait("backoff", places.now, places.now + delay, why)
        self._after(delay, why)

    def _after(self, delay: float, why: Why) -> None:
        if not self.paused and self._places.now + delay < self._places.plan.end:
            self._places.at(self._places.now + delay, DUE, partial(self._start, self._version, why))

    def _start(self, version: int, why: Why) -> None:
        places = self._places
        if version == self._version and not places.active:
            start = Start("continuous", trigger_time=int(places.now))
            self.interrupt(places.request(Request(CONTINUOUS, why, start, self.trigger.parameters)))
