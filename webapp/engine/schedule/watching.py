"""A trigger that watches for changes: files, tables, models, or the ends of other jobs."""

from functools import partial

from msgspec.structs import replace

from webapp.engine.schedule.places import DUE, Places, Request
from webapp.engine.wording import counted, names
from webapp.model import calendar as events
from webapp.model.calendar import CalendarRun, Effect, Occurrence, Wait, Why
from webapp.model.scenario import Start
from webapp.model.times import span
from webapp.model.trigger import FILE_ARRIVAL, JOB_COMPLETION, MODEL, TABLE_UPDATE, Trigger

WATCHED_BY = {
    **dict.fromkeys((events.NEW_FILE, events.OVERWRITTEN_FILE), FILE_ARRIVAL),
    **dict.fromkeys((events.MODEL_CREATED, events.MODEL_VERSION, events.MODEL_ALIAS), MODEL),
    events.TABLE_COMMIT: TABLE_UPDATE,
    events.JOB_ENDED: JOB_COMPLETION,
}
MODEL_EVENTS = {
    "MODEL_CREATED": events.MODEL_CREATED,
    "MODEL_VERSION_READY": events.MODEL_VERSION,
    "MODEL_ALIAS_SET": events.MODEL_ALIAS,
}
_ABOUT = {
    FILE_ARRIVAL: ("file-arrival", "new file", "file_arrival"),
    TABLE_UPDATE: ("table-update", "table commit", "table"),
    MODEL: ("model-update", "model update", "model"),
    JOB_COMPLETION: ("job-completion", "upstream run", "job_completion"),
}
"""Each kind's rule, its word for a change, and its `job.trigger.type`."""


class Watcher:
    def __init__(self, trigger: Trigger, places: Places, effects: dict[int, Effect]) -> None:
        """`effects` is by position among the plan's events, and is shared with the job's other triggers."""
        self.trigger, self.paused = trigger, trigger.paused
        self._places, self._effects, self._policies = places, effects, places.policies
        self._rule, self._noun, self._type = _ABOUT[trigger.kind]
        self._changes: dict[int, Occurrence] = {}
        """Those that no run has answered yet."""
        self._rests: list[str] = []
        self._fired: float | None = None
        self._last_run = 0
        self._version = 0
        self._wait: Wait | None = None
        self._waits: list[Wait] = []
        places.on_end.append(self._run_ended)

    def see(self, position: int, event: Occurrence) -> None:
        trigger = self.trigger
        if trigger.kind in (TABLE_UPDATE, JOB_COMPLETION):
            same = (name for name in trigger.watched if event.name.lower() in ("", name.lower()))
            event = replace(event, name=next(same, event.name))
        if why := self._ignored(event):
            self._say(position, why)
        elif self.paused and not self._policies.remembers_while_paused:
            self._say(position, Why("The trigger was paused, so this started nothing.", ("pause", "paused-changes")))
        else:
            self._changes[position] = event
            self._reconsider()

    def _ignored(self, event: Occurrence) -> Why | None:
        trigger, policies, rules = self.trigger, self._policies, (self._rule,)
        if event.kind == events.OVERWRITTEN_FILE and not policies.overwrites_fire:
            return Why("Only a new file fires the trigger, and this one replaced a file of the same name.", rules)
        if trigger.kind == FILE_ARRIVAL:
            folder = trigger.url.rstrip("/") + "/"
            is_outside = (event.name.startswith("/") or "://" in event.name) and not event.name.startswith(folder)
            return Why(f"{event.name} is not in {folder} or a folder below it.", rules) if is_outside else None
        if trigger.kind == MODEL:
            is_other = event.name and trigger.aliases and event.name not in trigger.aliases
            if is_other or event.kind != MODEL_EVENTS[trigger.condition]:
                aliases = f", for {names(trigger.aliases, 'or')}" if trigger.aliases else ""
                return Why(f"The trigger fires only on {trigger.condition}{aliases}.", rules)
        elif event.name not in trigger.watched:
            return Why(f"The trigger does not watch {event.name}.", rules)
        elif trigger.kind == JOB_COMPLETION and event.result not in policies.if_status[trigger.condition]:
            for position in [position for position, each in self._changes.items() if each.name == event.name]:
                self._rests.append("completion-kept")
                if not policies.completion_is_kept:
                    self._say(position, Why("A later run of that job undid it.", (*rules, "completion-kept")))
                    del self._changes[position]
            return Why(f"Job {event.name} ended {event.result}, and `if_status` is {trigger.condition}.", rules)
        return None

    def pause(self, paused: bool) -> None:
        if paused == self.paused:
            return
        self.paused = paused
        if paused and not self._policies.remembers_while_paused:
            self._give_up(Why("The trigger was paused before this led to a run.", ("pause", "paused-changes")))
        self._reconsider()

    def close(self) -> None:
        """The plan is over."""
        why = self._wait.why if self._wait else Why("The trigger is paused.", ("pause", "paused-changes"))
        self._waits += [self._wait] if self._wait else []
        self._wait = None
        self._give_up(replace(why, text=f"No run came of this within the period. {why.text}"))

    def _give_up(self, why: Why) -> None:
        for position in self._changes:
            self._say(position, why)
        self._settle(None)

    def _say(self, position: int, why: Why, run: int | None = None) -> None:
        if position not in self._effects or self._effects[position].run is None:
            self._effects[position] = Effect(self._places.plan.events[position], run, why)

    def _settle(self, run: int | None) -> None:
        self._begin_wait(None)
        self._places.waits += [replace(wait, run=run) for wait in self._waits]
        self._changes, self._waits, self._rests = {}, [], []
        self._version += 1

    def _begin_wait(self, wait: Wait | None) -> None:
        """It takes over from the wait so far, or prolongs it."""
        now, last = self._places.now, self._wait
        if last and wait and last.kind == wait.kind:
            wait = replace(wait, start=last.start)
        elif last and last.start < now:
            self._waits.append(replace(last, end=now))
        self._wait = wait

    def _run_ended(self, _: CalendarRun) -> None:
        if self._wait and self._wait.kind == "busy":
            self._reconsider()

    def _reconsider(self, version: int | None = None) -> None:
        """With a version it is a timer, which any change since has made stale."""
        places = self._places
        if version not in (None, self._version) or not self._changes or places.now >= places.plan.end:
            return
        self._version += 1
        wait = None if self.paused else self._holding()
        self._begin_wait(wait)
        if wait:
            self._rests += wait.why.rules
        if wait and wait.end is not None:
            places.at(wait.end, DUE, partial(self._reconsider, self._version))
        elif not wait and not self.paused:
            # Changes at one instant are all seen before the trigger fires.
            places.at(places.now + self._policies.look_delay, DUE, partial(self._fire, self._version))

    def _holding(self) -> Wait | None:
        trigger, places, policies, now = self.trigger, self._places, self._policies, self._places.now
        changes = list(self._changes.values())
        if trigger.kind == JOB_COMPLETION or (trigger.condition == "ALL_UPDATED" and policies.waits_for_all_tables):
            seen = {change.name for change in changes}
            if missing := [name for name in trigger.watched if name not in seen]:
                return Wait("others", now, None, Why(f"It waits for {names(missing)} too.", (self._rule,)))
        if policies.holds_while_busy and len(places.active) >= places.ceiling > 0:
            return Wait("busy", now, None, Why("It waits for a run to end.", ("change-while-running",)))
        if trigger.min_time_between and self._fired is not None:
            self._rests.append("interval-from")
            since = self._fired if policies.interval_from_firing else places.runs[self._last_run - 1].end
            rules = ("min-time-between", "interval-from")
            if since is None:
                return Wait("busy", now, None, Why("The interval begins when the last run ends.", rules))
            if (until := since + trigger.min_time_between) > now:
                text = f"It fires at most once in {span(trigger.min_time_between)}, so not before {places.told(until)}."
                return Wait("interval", now, until, Why(text, rules))
        latest = changes[-1 if policies.changes_restart_quiet else 0].at
        if (until := latest + trigger.wait_after_last_change) > now:
            text = f"It waits for {span(trigger.wait_after_last_change)} of quiet, until {places.told(until)}."
            return Wait("quiet", now, until, Why(text, ("wait-after-last-change",)))
        return None

    def _fire(self, version: int) -> None:
        trigger, places, changes = self.trigger, self._places, list(self._changes.values())
        if version != self._version or places.now >= places.plan.end:
            return
        told, last = places.told, changes[-1].at
        text = f"{counted(len(changes), self._noun)} fired the trigger"
        text += f", the last at {told(last)}." if len(changes) > 1 else f" at {told(last)}."
        if places.now > last and self._waits:
            text = text.replace("fired the trigger", "came")
            match self._waits[-1].kind:
                case "quiet":
                    text += f" After {span(trigger.wait_after_last_change)} of quiet"
                case "interval":
                    text += f" When the {span(trigger.min_time_between)} between triggers had passed,"
                case _:
                    text += " When the wait was over,"
            text += f" the trigger fired at {told(places.now)}."
        rules = [self._rule, *self._rests]
        rules += ["both-waits"] * ({"min-time-between", "wait-after-last-change"} <= set(rules))
        rules += ["change-while-running"] * (len(places.active) >= places.ceiling > 0)
        tables = {change.name: change.at for change in changes} if trigger.kind == TABLE_UPDATE else {}
        start = Start(self._type, trigger_time=int(places.now), location=trigger.url, tables=tables)
        why = Why(text, tuple(dict.fromkeys(rules)), ("look-delay",))
        self._fired = places.now
        self._last_run = number = places.request(Request(trigger.kind, why, start, trigger.parameters))
        others = f", together with {counted(len(changes) - 1, 'other change')}" if len(changes) > 1 else ""
        for position in self._changes:
            self._say(
                position, replace(why, text=f"It led to run {number}, due at {told(places.now)}{others}."), number
            )
        self._settle(number)
