"""One moment of one trace, as the Replay templates read it. Each part is worked out only if a template asks."""

from functools import cached_property, lru_cache
from typing import Any

from markupsafe import Markup

from webapp.diagram.looks import Frames, Look
from webapp.diagram.palette import STATE_STYLES
from webapp.diagram.picture import Picture
from webapp.diagram.reel import reel_of
from webapp.diagram.timeline import Timeline, timeline_of
from webapp.engine.features import Feature
from webapp.engine.history import History
from webapp.engine.platforms import rules_for
from webapp.engine.result import task_results
from webapp.engine.selection import chosen_tasks, disabled_tasks
from webapp.engine.simulate import simulate
from webapp.engine.wording import Sentence, narrate
from webapp.formats.scenarios import scenario_text
from webapp.formats.snapshot import Snapshot, linked
from webapp.model.errors import BadInputError
from webapp.model.job import Job
from webapp.model.scenario import UNSCRIPTED, Scope, Script
from webapp.model.states import BLOCKED, RUNNING, SWITCHED_OFF
from webapp.views.bench import Bench, stored_scenario
from webapp.views.chips import Chip, chips_of, struck_tasks
from webapp.views.view import NOTHING_INJECTED

MOST_WORDED_STEPS = 3000
"""Longer traces get each step's sentence with its drawer, and not in advance."""
EVENT_WINDOW = 200
LIST_WINDOW = 100


@lru_cache(maxsize=8)
def history_of(passes: tuple[Snapshot, ...], scenario: str) -> History:
    job, *repaired_as = map(linked, passes)
    return History(simulate(job, stored_scenario(scenario), repaired_as))


class Playback:
    def __init__(self, bench: Bench) -> None:
        self.view = view = bench.view
        if bench.run:
            record = bench.run.record
            self.passes, self.scenario, self.history = (
                record.passes,
                stored_scenario(record.scenario),
                History(record.trace),
            )
        elif bench.link_fault:
            raise BadInputError(bench.link_fault)
        else:
            self.passes, self.scenario = (bench.snapshot,), view.scenario
            self.history = history_of(self.passes, scenario_text(view.scenario))
        self.origin = self.history.trace.origin
        if self.origin:
            # Nothing was injected into a real run; its scenario is only where a what-if starts.
            self.scenario = NOTHING_INJECTED
        self.events, self.last = self.history.events, self.history.last
        self.step = self.last if view.step is None else max(0, min(view.step, self.last))
        self.event = self.events[self.step]
        between = (
            view.t is not None and self.step < self.last and self.event.time <= view.t < self.events[self.step + 1].time
        )
        self.time = view.t if view.t and between else self.event.time
        # Passes whose job is the same share a number, so that stepping between them redraws nothing.
        self.edition = self.passes.index(self.passes[min(self.event.repair, len(self.passes) - 1)])
        self.outermost: Job = linked(self.passes[self.edition])
        inner = self.outermost.inside(view.inside)
        self.scope, self.job = (view.inside, inner) if inner else ((), self.outermost)
        self.rules = rules_for(self.job.platform, self.scenario.other_readings)
        self.drawn = view.part(self.job)

    @cached_property
    def picture(self) -> Picture:
        return self.view.picture(self.drawn.job)

    @cached_property
    def frames(self) -> Frames:
        return Frames(self.history.trace, self.picture, self.rules, self.scope)

    @cached_property
    def looks(self) -> dict[str, Look]:
        return self.frames.at(self.step)

    @property
    def worded(self) -> bool:
        return self.last < MOST_WORDED_STEPS

    @property
    def repairable(self) -> bool:
        failed = (self.history.state(key, self.last) in self.rules.policies.repaired for key in self.outermost.tasks)
        return Feature.REPAIRS in self.rules.features and self.history.trace.result != RUNNING and any(failed)

    @property
    def callers(self) -> list[tuple[Scope, str, str]]:
        """The way back out of a nested job: each scope, the task in it that leads inward, and its job's name."""
        steps = [(self.scope[:n], part) for n, part in enumerate(self.scope) if isinstance(part, str)]
        return [(scope, key, (self.outermost.inside(scope) or self.outermost).name) for scope, key in steps]

    @cached_property
    def states_seen(self) -> list[str]:
        """The states that a task has at some step, failures first."""
        seen = {event.state for event in self.events if event.task and event.scope == self.scope} | {BLOCKED}
        return sorted((state for state in STATE_STYLES if state in seen), key=lambda s: s not in self.rules.failures)

    @cached_property
    def listed(self) -> list[str]:
        """The tasks that are drawn and pass the filter."""
        keys, state = self.drawn.job.tasks, self.view.state
        if not self.drawn.crowded or state not in self.states_seen:
            return list(keys)
        return [key for key in keys if self.history.state(key, self.step, self.scope) == state]

    @property
    def list_window(self) -> range:
        """The page of the list that has the selected task."""
        place = self.listed.index(self.view.task) if self.view.task in self.listed else 0
        first = place // LIST_WINDOW * LIST_WINDOW
        return range(first, min(first + LIST_WINDOW, len(self.listed)))

    @property
    def task_rows(self) -> dict[str, Any]:
        started = self.history.steps(None, self.step, self.scope)
        keys = {self.listed[place] for place in self.list_window}
        return task_results(self.history, self.job, self.rules, self.scope, self.step, keys) if started else {}

    def narration(self, step: int) -> Sentence:
        return narrate(self.events, step, self.rules)

    def reel(self) -> Markup:
        return reel_of(self.frames, self.events, lambda step: "".join(self.narration(step)) if self.worded else "")

    @cached_property
    def timeline(self) -> Timeline:
        return timeline_of(self.history, self.job, self.rules, self.scope)

    @cached_property
    def mark(self) -> int:
        """Seldom the same for two runs."""
        return hash((self.passes, scenario_text(self.scenario)))

    @property
    def event_window(self) -> range:
        """In whole pages, so that the log stands still while the playhead moves through it."""
        first = self.step // EVENT_WINDOW * EVENT_WINDOW
        return range(first, min(first + EVENT_WINDOW, self.last + 1))

    @cached_property
    def pass_ends(self) -> list[int]:
        """The last step of the original run, and of each repair."""
        starts = [step for step in self.history.steps(None, self.last) if self.events[step].opens]
        return [step - 1 for step in starts[1:]] + [self.last]

    @cached_property
    def chips(self) -> list[Chip]:
        return chips_of(self.scenario, self.outermost, self.rules, self.history.trace)

    @cached_property
    def script(self) -> Script:
        """What the scenario says of the run that is shown."""
        script = Script(tasks=self.scenario.tasks, disable=self.scenario.disable)
        for part in self.scope:
            script = (
                script.tasks.get(part, UNSCRIPTED)
                if isinstance(part, str)
                else script.iterations.get(part, UNSCRIPTED).over(script)
            )
        return script

    @cached_property
    def injected(self) -> set[str]:
        """The cards that carry a bolt."""
        if self.scope:
            return {key for key, script in self.script.tasks.items() if set(script.attempts) - {"succeed"}}
        return struck_tasks(self.chips)

    @cached_property
    def left_out(self) -> set[str]:
        only, disabled = self.scenario.only, disabled_tasks(self.job, self.scenario.disable)
        if self.scope:
            return set()
        if only is None:
            return {
                event.task
                for event in self.events[1 : len(self.job.tasks) + 1]
                if event.task and event.state in SWITCHED_OFF
            }
        return self.job.tasks.keys() - chosen_tasks(self.job, only, disabled)
