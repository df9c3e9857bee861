"""One scenario on a job's own platform and on another: which tasks end differently, and which caused the rest."""

from collections import defaultdict
from functools import cached_property

from msgspec import Struct

from webapp.engine.history import History
from webapp.engine.order import rivals
from webapp.engine.platforms import rules_for
from webapp.engine.rules import Rules
from webapp.engine.simulate import simulate
from webapp.engine.wording import counted
from webapp.formats.converting.jobs import Conversion
from webapp.formats.converting.notes import CHANGED, Note, Notes
from webapp.formats.converting.scenarios import carried
from webapp.model import states
from webapp.model.graph import parents_first
from webapp.model.job import Job
from webapp.model.scenario import Scenario

SUCCEEDED, FAILED, NEVER_RAN, NEVER_ENDS = "succeeded", "failed", "never ran", "never ends"
_MEANINGS = (
    dict.fromkeys((states.SUCCESS, states.SUCCESS_WITH_FAILURES), SUCCEEDED)
    | dict.fromkeys((states.FAILED, states.TIMEDOUT, states.CANCELED), FAILED)
    | dict.fromkeys(states.GOING - {states.BLOCKED}, NEVER_ENDS)
)


def meaning(state: str) -> str:
    """What a state comes to, whatever it is called. A cancel is a failure, as half the platforms report it."""
    return _MEANINGS.get(state, NEVER_RAN)


class Played(Struct, frozen=True, dict=True):
    """A job and its run."""

    job: Job
    scenario: Scenario
    history: History

    @cached_property
    def rules(self) -> Rules:
        return rules_for(self.job.platform, self.scenario.other_readings)

    @property
    def result(self) -> str:
        return self.history.trace.result

    @cached_property
    def states(self) -> dict[str, str]:
        return {key: self.history.state(key, self.history.last) for key in self.job.tasks}

    def meaning_of(self, key: str) -> str:
        """A handler that ran before its graph was retried has done its work, though it is skipped in the end."""
        last = self.history.latest(key, self.history.last)
        if meaning(self.states[key]) == NEVER_RAN and self.job.graph_retries and last:
            last = self.history.last_attempt(key, self.history.last) or last
        return meaning(last.state) if last else NEVER_RAN

    def starts(self, key: str) -> list[float]:
        events = (self.history.events[step] for step in self.history.steps(key, self.history.last))
        return [event.time for event in events if event.task and event.opens]

    @cached_property
    def by_order(self) -> list[str]:
        """The tasks that would have ended otherwise had another parent ended first."""
        several = (key for key, parents in self.job.parents.items() if len(parents) > 1)
        return [key for key in several if rivals(self.history, self.job, self.rules, key, self.history.last)]

    def started_early(self, key: str) -> bool:
        """Before one of its parents had ended."""
        endings = (self.history.latest(parent, self.history.last) for parent in self.job.parents[key])
        first = self.starts(key)[:1]
        is_plain = not self.scenario.repairs and not self.job.graph_retries
        return (
            is_plain
            and bool(first)
            and any(not end or end.state in states.GOING or end.time > first[0] for end in endings)
        )


def played(job: Job, scenario: Scenario) -> Played:
    return Played(job, scenario, History(simulate(job, scenario)))


class Comparison(Struct, frozen=True, dict=True):
    """Tasks go by their keys in the original."""

    conversion: Conversion
    own: Played
    other: Played
    left_out: tuple[Note, ...]
    """The what-ifs that the other platform cannot express, or only in another way."""
    is_partial: bool

    def ends(self, key: str | None) -> tuple[str, str]:
        """Of a task, or with None of the run."""
        if key is None:
            return self.own.result, self.other.result
        return self.own.states[key], self.other.states[self.conversion.keys[key]]

    def differs(self, key: str | None) -> bool:
        if key is None:
            return meaning(self.own.result) != meaning(self.other.result)
        return self.own.meaning_of(key) != self.other.meaning_of(self.conversion.keys[key])

    def is_renamed(self, key: str | None) -> bool:
        """It means the same, but is another state or has another word. Spelling does not count."""
        own, other = self.ends(key)
        words = {
            rules.states[state].label[:4].casefold() for rules, state in zip(self._rules, (own, other), strict=True)
        }
        return not self.differs(key) and (own != other or len(words) > 1) and meaning(own) != NEVER_ENDS

    @property
    def _rules(self) -> tuple[Rules, Rules]:
        return self.own.rules, self.other.rules

    @cached_property
    def causes(self) -> dict[str, str]:
        """Each task that ends differently, with the first one above it that does, or itself. Those come first."""
        job, causes = self.own.job, dict[str, str]()
        for key in filter(self.differs, parents_first(job.parents)):
            causes[key] = next((causes[parent] for parent in job.parents[key] if parent in causes), key)
        return dict(sorted(causes.items(), key=lambda pair: pair[0] != pair[1]))

    @cached_property
    def renamed(self) -> list[str]:
        return list(filter(self.is_renamed, self.own.job.tasks))

    @property
    def renamings(self) -> list[tuple[tuple[str, str], list[str]]]:
        """Each pair of states that differ only in name, with its tasks. The run's has none."""
        tasks = defaultdict(list)
        for key in self.renamed:
            tasks[self.ends(key)].append(key)
        return [*tasks.items(), *[(self.ends(None), list[str]())] * self.is_renamed(None)]

    @cached_property
    def by_order(self) -> list[str]:
        theirs = set(self.other.by_order)
        return [key for key in self.own.job.tasks if key in self.own.by_order or self.conversion.keys[key] in theirs]

    @cached_property
    def timing(self) -> tuple[Note, ...]:
        """Of the tasks that end the same, those that get there another way, each with how."""
        found, (here, there) = Notes(), (rules.label for rules in self._rules)
        for key, task in self.own.job.tasks.items():
            new = self.conversion.keys[key]
            tries = len(self.own.starts(key)), len(self.other.starts(new))
            if key in self.causes or not all(tries):
                continue
            if (early := self.own.started_early(key)) != self.other.started_early(new):
                first, second = (here, there) if early else (there, here)
                found.add(CHANGED, f"It starts before all its parents have ended on {first}, but not on {second}.", key)
            elif tries[0] != tries[1] and not task.for_each:
                found.add(
                    CHANGED, f"It has {counted(tries[0], 'attempt')} on {here}, and {tries[1]:,} on {there}.", key
                )
        return found.listed()


def compared(conversion: Conversion, own: Played) -> Comparison:
    moved = carried(conversion, own.scenario, own.history)
    return Comparison(conversion, own, played(conversion.job, moved.scenario), moved.notes, moved.is_partial)
