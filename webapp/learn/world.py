"""One run as it goes under some set of beliefs: the true rules, a misconception, or another reading."""

from collections.abc import Iterable
from functools import cached_property

from msgspec.structs import replace

from webapp.engine.explain import Explanation, explain_steps, explain_task
from webapp.engine.history import History
from webapp.engine.platforms import rules_for
from webapp.engine.rules import Rules
from webapp.engine.simulate import simulate
from webapp.model.job import Job
from webapp.model.scenario import Scenario, Script
from webapp.model.trace import Event, Trace

MINUTE = 60


def rescripted(scenario: Scenario, scripts: dict[str, Script]) -> Scenario:
    """Whatever `scripts` leave unsaid stays as it was."""
    return replace(scenario, tasks=Script(tasks=scripts).over(Script(tasks=scenario.tasks)).tasks)


class World:
    def __init__(
        self,
        job: Job,
        scenario: Scenario,
        rules: Rules | None = None,
        results: dict[str, str] | None = None,
        trace: Trace | None = None,
    ) -> None:
        """`results` renames results, for beliefs about how a stopped run is reported. A `trace` is taken as it is."""
        self.job, self.scenario = job, scenario
        self.rules = rules or rules_for(job.platform, scenario.other_readings)
        self.history = History(trace or simulate(job, scenario, rules=self.rules))
        self.events, self.trace = self.history.events, self.history.trace
        self.result = (results or {}).get(self.trace.result, self.trace.result)

    def varied(self, job: Job | None = None, scenario: Scenario | None = None) -> "World":
        """The same rules on another job or scenario. Most beliefs change neither, and then nothing is simulated."""
        job, scenario = job or self.job, scenario or self.scenario
        return self if job == self.job and scenario == self.scenario else World(job, scenario, self.rules)

    @cached_property
    def states(self) -> dict[str, str]:
        return self.states_at(self.history.last)

    def states_at(self, step: int) -> dict[str, str]:
        return {key: self.history.state(key, step) for key in self.job.tasks}

    def end_of_instant(self, time: float) -> int:
        """The last step that has happened by this time."""
        return max(step for step, event in enumerate(self.events) if event.time <= time)

    def events_of(self, key: str) -> list[Event]:
        """The task's own steps, over all passes."""
        return [event for step in self.history.steps(key, self.history.last) if (event := self.events[step]).task]

    def iterations_of(self, key: str) -> list[Event]:
        return [event for event in self.events if event.task == key and event.iteration is not None]

    def starts(self, key: str) -> list[float]:
        return [event.time for event in self.events_of(key) if event.opens]

    def explain(self, key: str | None = None, step: int | None = None) -> Explanation:
        """A task, or else the run."""
        step = self.history.last if step is None else step
        return (
            explain_task(self.history, self.job, self.rules, key, step)
            if key
            else explain_steps(self.history, self.rules, [step])
        )

    def reading(self, flipped: Iterable[str]) -> "World":
        """This run with some Assumed rules read the other way."""
        readings = tuple(sorted(set(self.scenario.other_readings).symmetric_difference(flipped)))
        return World(self.job, replace(self.scenario, other_readings=readings))

    @property
    def assumed(self) -> list[str]:
        return self.rules.assumed()

    @cached_property
    def other_readings(self) -> list["World"]:
        """With all Assumed rules read the other way, then each in turn. Empty if the run meets none of them."""
        everything = self.reading(self.assumed)
        return [] if everything.trace == self.trace else [everything, *(self.reading([rule]) for rule in self.assumed)]
