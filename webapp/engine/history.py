"""Reading a trace: where each task stood at any step."""

from bisect import bisect_right
from collections import defaultdict

from webapp.model.scenario import Scope
from webapp.model.states import BLOCKED
from webapp.model.trace import Event, Notice, Trace


class History:
    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.events = trace.events
        self.last = len(trace.events) - 1
        self.notices: dict[int, list[Notice]] = defaultdict(list)
        self._steps: dict[tuple[Scope, str | None, int | None], list[int]] = defaultdict(list)
        for step, event in enumerate(trace.events):
            self._steps[event.scope, event.task, event.iteration].append(step)
            for key in event.blocks:
                self._steps[event.scope, key, None].append(step)
        for notice in trace.notices:
            self.notices[notice.step].append(notice)

    def steps(self, task: str | None, step: int, scope: Scope = (), iteration: int | None = None) -> list[int]:
        """The steps up to `step` that touch a task (or the run), with the start of each pass that judges it."""
        steps = self._steps.get((scope, task, iteration), [])
        return steps[: bisect_right(steps, step)]

    def this_pass(self, task: str, step: int, scope: Scope = (), iteration: int | None = None) -> list[int]:
        """The task's own steps since it was last Blocked, or an iteration's since it last began."""
        own: list[int] = []
        for earlier in reversed(self.steps(task, step, scope, iteration)):
            event = self.events[earlier]
            if event.task is None:
                break
            own.append(earlier)
            if iteration is not None and (event.attempt == 0 or (event.opens and event.attempt == 1)):
                break
        return own[::-1]

    def latest(self, task: str, step: int, scope: Scope = ()) -> Event | None:
        """None while the task is Blocked."""
        steps = self.steps(task, step, scope)
        return self.events[steps[-1]] if steps and self.events[steps[-1]].task else None

    def last_attempt(self, task: str, step: int, scope: Scope = ()) -> Event | None:
        """Its latest step after starting, in the pass that last judged it. A retry of the graph is no new pass."""
        events = [self.events[each] for each in self.steps(task, step, scope)]
        return next((each for each in reversed(events) if each.attempt and each.repair == events[-1].repair), None)

    def state(self, task: str, step: int, scope: Scope = ()) -> str:
        event = self.latest(task, step, scope)
        return event.state if event else BLOCKED

    def iterations(self, opening: int, step: int) -> list[tuple[str, Event | None]]:
        """The input and latest event of each iteration of the loop that began at `opening`; None while it is queued."""
        loop = self.events[opening]
        kept = set(loop.facts.get("kept", ()))
        iterations = []
        for number, item in enumerate(loop.facts.get("inputs", ())):
            steps = self.steps(loop.task, step, loop.scope, number)
            # Steps from before the loop last began count only if a repair kept the iteration.
            iterations.append(
                (item, self.events[steps[-1]] if steps and (steps[-1] > opening or number in kept) else None)
            )
        return iterations
