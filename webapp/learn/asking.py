"""Turning something that can be read off a run into a fair question.

The right answer is read off the true run, and each wrong one off the run under a misconception. A question is kept only
if it tells the two apart, and if no other reading of an Assumed rule changes its answer.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from random import Random
from typing import Any, TypeVar

from webapp.formats.scenarios import scenario_text
from webapp.formats.snapshot import Snapshot, linked
from webapp.learn.givens import givens_of
from webapp.learn.misconceptions import CATALOGUE, Misconception
from webapp.learn.question import Option, Question, Wrong
from webapp.learn.world import World
from webapp.model.errors import BadInputError
from webapp.model.scenario import Scenario

OPTIONS = 4

Value = TypeVar("Value", bound=Hashable)
Item = TypeVar("Item")
Probe = Callable[[World], Value | None]


class UnsuitableError(Exception):
    """This situation gives no good question of this kind."""


def require(condition: object) -> None:
    if not condition:
        raise UnsuitableError


class Material:
    """What a question is made from."""

    def __init__(
        self,
        rng: Random,
        snapshot: Snapshot,
        scenario: Scenario,
        target: Misconception | None = None,
        star: str = "",
        wanted: object = None,
    ) -> None:
        """`wanted` is the answer to aim for, which is how no answer comes to be the usual one."""
        self.rng, self.snapshot, self.target, self.star, self.wanted = rng, snapshot, target, star, wanted
        self.true = World(linked(snapshot), scenario)
        self.job, self.rules = self.true.job, self.true.rules

    @cached_property
    def mistaken(self) -> World:
        """The run as the target's holder sees it."""
        require(self.target)
        world = self._under(self.target) if self.target else None
        if world is None:
            raise UnsuitableError
        return world

    def _under(self, misconception: Misconception) -> World | None:
        try:
            return misconception.twist(self.true)
        except BadInputError:
            return None

    def pick(self, candidates: Iterable[Value], probe: Callable[[World, Value], object]) -> Value:
        """A candidate, such as a task, of which the target gives another answer than the truth."""
        telling = [each for each in candidates if probe(self.mistaken, each) not in (None, probe(self.true, each))]
        telling = [each for each in telling if self.wanted in (None, probe(self.true, each))]
        require(telling)
        return self.rng.choice(telling)

    def answers(self, probe: Probe[Value], kind: str) -> tuple[Value, dict[Value, str]]:
        """The right answer, and each wrong one with the misconception that gives it."""
        right = probe(self.true)
        if right is None:
            raise UnsuitableError
        require(not self.target or probe(self.mistaken) not in (None, right))
        require(all(probe(world) == right for world in self.true.other_readings))
        wrongs: dict[Value, str] = {}
        for misconception in ([self.target] if self.target else []) + [
            each for each in CATALOGUE if kind in each.kinds
        ]:
            world = self._under(misconception)
            if world and (answer := probe(world)) is not None and answer != right:
                wrongs.setdefault(answer, misconception.id)
        return right, wrongs

    def question(self, rules: Sequence[str], *, timed: bool = False, events: bool = True, **fields: Any) -> Question:
        """`rules` are those behind the answer; the target's, if there is a target, is the one tested."""
        cited = tuple(dict.fromkeys([*([self.target.rule] if self.target else []), *rules]))
        givens = givens_of(self.job, self.true.scenario, self.rules, timed=timed, events=events)
        common = {
            "snapshot": self.snapshot,
            "scenario": scenario_text(self.true.scenario),
            "givens": givens,
            "timed": timed,
        }
        return Question(rule=cited[0], rules=cited, **(common | fields))

    def choice(
        self,
        kind: str,
        probe: Probe[Value],
        word: Callable[[Value], Option],
        spares: Iterable[Value],
        rules: Sequence[str],
        **fields: Any,
    ) -> Question:
        """Spares fill the places that no misconception does."""
        right, wrongs = self.answers(probe, kind)
        values = list(dict.fromkeys([right, *wrongs, *spares]))[:OPTIONS]
        require(len({word(value) for value in values}) == len(values) > 1)
        self.rng.shuffle(values)
        known = tuple(Wrong((n,), wrongs[value]) for n, value in enumerate(values) if value in wrongs)
        return self.question(
            rules, options=tuple(map(word, values)), answer=(values.index(right),), wrongs=known, **fields
        )

    def state_option(self, state: str) -> Option:
        return Option(self.rules.states[state].label, state)

    def shuffled(self, values: Iterable[Item]) -> list[Item]:
        listed = list(values)
        self.rng.shuffle(listed)
        return listed

    def sets_near(self, keys: Iterable[str], pool: Sequence[str]) -> list[frozenset[str]]:
        """Spare sets of tasks, as likely to be larger than the right one as smaller."""
        right = frozenset(keys)
        fewer = [right - {key} for key in self.shuffled(sorted(right))]
        others = self.shuffled(key for key in pool if key not in right)
        more = [right | {key} for key in others]
        swapped = [less | {key} for less in fewer[:2] for key in others[:2]]
        return self.shuffled([*fewer[:3], *more[: self.rng.choice((0, 1, 1, 2))], *swapped[:2]]) + more

    def set_option(self, keys: frozenset[str], nothing: str = "None of them") -> Option:
        return Option(", ".join(key for key in self.job.tasks if key in keys) or nothing)

    def told(self, keys: Iterable[str]) -> tuple[str, ...]:
        """The reasons for some tasks' states, in the order in which they were settled."""
        explained = sorted((self.true.explain(key) for key in keys), key=lambda why: why.steps)
        return tuple("".join(why.sentence) for why in explained)
