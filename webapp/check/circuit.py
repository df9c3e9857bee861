"""A circuit of AND gates over free inputs, and exact questions about it.

A literal is a number, and its negation is its negative. A call of the solver costs as much as the circuit is large, so
samples of assignments settle most questions whose answer is yes. The solver is left with little more than proving the
rest impossible.
"""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, KeysView, Mapping, Sequence
from functools import reduce
from itertools import chain, combinations
from operator import and_
from random import Random

from pysat.solvers import Solver

from webapp.check.samples import Example, Key, Sample

TRUE, FALSE = 1, -1
_FEW = 60
_KEPT_NEIGHBOURHOODS = 12
_WORTH_A_PASS = 4
"""Evaluating every gate takes about as long as this many calls of the solver."""
_BETWEEN_PASSES = 8
"""A pass also serves later questions, so in a large circuit one is made even if this question is settled."""
_WORTH_A_DRAW = 32
"""With this many questions open, a random sample saves more than it costs."""
_DRAWN = 1024
_ODDS = ((1, 1), (2, 1), (3, 1), (4, 1), (5, 1), (2, 3), (3, 3), (5, 3))
"""Each is for `_DRAWN` assignments, which have about 2 ** first faults, and turn one other input in 2 ** second."""


class Circuit:
    def __init__(self) -> None:
        self._inputs: list[tuple[int, ...]] = [(), ()]
        """Of each gate, by its number; empty for a free input."""
        self._gates: dict[frozenset[int], int] = {}
        self._on_by_default: set[int] = set()
        self._faults: dict[int, int] = {}
        """Each with its bit among the ready-made examples. Example 0 has every input at its default."""
        self._ready = Sample(self._inputs, lambda gate: self._faults.get(gate, -(gate in self._on_by_default)), -1)
        self._drawn: Sample | None = None
        self._neighbourhoods: deque[Sample] = deque(maxlen=_KEPT_NEIGHBOURHOODS)
        """Of examples that the solver found, the latest to have been of use last."""
        self._solver = Solver("minisat22", bootstrap_with=[[TRUE]])
        self._told = TRUE
        self._calls = 0
        """Those that have found an example since the latest neighbourhood."""

    def _add(self, inputs: tuple[int, ...]) -> int:
        self._inputs.append(inputs)
        return len(self._inputs) - 1

    def free(self, default: bool = False) -> int:
        gate = self._add(())
        if default:
            self._on_by_default.add(gate)
        return gate

    def fault(self) -> int:
        """A free input that is false, except in one ready-made example of its own."""
        gate = self.free()
        self._faults[gate] = 2 << len(self._faults)
        return gate

    def all(self, literals: Iterable[int]) -> int:
        inputs = frozenset(literals) - {TRUE}
        if len(inputs) < 2:
            return next(iter(inputs), TRUE)
        gate = self._gates.get(inputs)
        if gate is None:
            if FALSE in inputs or not inputs.isdisjoint([-literal for literal in inputs]):
                return FALSE
            gate = self._gates[inputs] = self._add(tuple(inputs))
        return gate

    def any(self, literals: Iterable[int]) -> int:
        return -self.all([-literal for literal in literals])

    def both(self, *literals: int) -> int:
        return self.all(literals)

    def differ(self, first: int, second: int) -> int:
        return self.any((self.both(first, -second), self.both(-first, second)))

    def unlike(self, first: Mapping[Key, int], second: Mapping[Key, int]) -> int:
        """When two things that each have one of these keys at a time have different ones."""
        return self.any(self.differ(first.get(key, FALSE), second.get(key, FALSE)) for key in {**first, **second})

    def either(self, switch: int, if_on: int, if_off: int) -> int:
        return if_on if if_on == if_off else self.any((self.both(switch, if_on), self.both(-switch, if_off)))

    def several(self, literals: Iterable[int]) -> int:
        """When more than one holds."""
        one = more = FALSE
        for literal in literals:
            more, one = self.any((more, self.both(one, literal))), self.any((one, literal))
        return more

    def one_of(self, count: int) -> list[int]:
        """Literals of which exactly one holds, by default the first."""
        literals, undecided = [], TRUE
        for position in range(count - 1):
            chosen = self.free(default=not position)
            literals.append(self.both(undecided, chosen))
            undecided = self.both(undecided, -chosen)
        return [*literals, undecided]

    def note_one_of(self, literals: Iterable[int]) -> None:
        """Exactly one of them holds. That must follow from the gates: it only saves the solver from finding it out."""
        literals = list(literals)
        self._solver.append_formula([literals, *([-one, -other] for one, other in combinations(literals, 2))])

    @property
    def _every_ready(self) -> int:
        return (2 << len(self._faults)) - 1

    def ready_made(self, *literals: int) -> Iterator[Example]:
        """The ready-made examples in which all of these hold, the one with no fault first."""
        return self._ready.each(literals, self._every_ready)

    def _clauses(self, gates: Iterable[int]) -> Iterator[list[int]]:
        for gate in gates:
            if inputs := self._inputs[gate]:
                yield [gate, *(-literal for literal in inputs)]
                for literal in inputs:
                    yield [-gate, literal]

    def _solve(self, literals: Iterable[int]) -> bool:
        last = len(self._inputs) - 1
        if last > self._told:
            # An input that no gate uses must be in the model too.
            self._solver.append_formula([*self._clauses(range(self._told + 1, last + 1)), [TRUE, last], [last, -last]])
            self._told = last
        return bool(self._solver.solve(list(literals)))

    def _last_found(self) -> Example:
        model: list[int] = self._solver.get_model()

        def holds(literal: int) -> bool:
            # Gates that were made since then follow from the model, with new inputs at their default.
            while len(model) < abs(literal):
                gate = len(model) + 1
                inputs = self._inputs[gate]
                is_on = all(model[abs(e) - 1] == e for e in inputs) if inputs else gate in self._on_by_default
                model.append(gate if is_on else -gate)
            return model[abs(literal) - 1] == literal

        return holds

    def example(self, *literals: int) -> Example | None:
        """Any assignment in which all of these hold."""
        if FALSE in literals:
            return None
        samples = (self._drawn, *self._neighbourhoods) if self._drawn else ()
        known = chain(self.ready_made(*literals), *(sample.each(literals) for sample in samples))
        return next(known, None) or (self._last_found() if self._solve(literals) else None)

    def examples(self, wanted: Mapping[Key, int], *given: int) -> dict[Key, Example]:
        """An example for each wanted literal that can hold together with all those given."""
        found = {key: example for batch in self._search(wanted, given) for key, example in batch.items()}
        return {key: found[key] for key in wanted if key in found}

    def possible(self, wanted: Mapping[Key, int], *given: int) -> KeysView[Key]:
        """The same without the examples, each of which keeps its whole sample in memory."""
        found = {key for batch in self._search(wanted, given) for key in batch}
        return dict.fromkeys(filter(found.__contains__, wanted)).keys()

    def _search(self, wanted: Mapping[Key, int], given: Sequence[int]) -> Iterator[dict[Key, Example]]:
        left = {key: literal for key, literal in wanted.items() if literal != FALSE}

        def settled(found: dict[Key, Example]) -> dict[Key, Example]:
            for key in found:
                del left[key]
            return found

        def within(sample: Sample, among: int = -1) -> dict[Key, Example]:
            return settled(sample.examples(left, given, among))

        yield within(self._ready, self._every_ready)
        if len(left) > _WORTH_A_DRAW and not self._drawn:
            self._drawn = self._at_random()
        if self._drawn:
            yield within(self._drawn)
        for sample in list(reversed(self._neighbourhoods)):
            if found := within(sample):
                self._neighbourhoods.remove(sample)
                self._neighbourhoods.append(sample)
                yield found
        calls = 0
        # One call shows that none of them can hold, which is the usual answer by now.
        while left and (example := self._with_any(left.values(), given)):
            yield settled({key: example for key, literal in left.items() if example(literal)})
            calls, self._calls = calls + 1, self._calls + 1
            is_due = self._drawn and self._calls >= _BETWEEN_PASSES
            if is_due or (calls % _WORTH_A_PASS == 0 and len(left) > 2 * _WORTH_A_PASS):
                self._calls = 0
                self._neighbourhoods.append(self._around(example))
                yield within(self._neighbourhoods[-1])

    def _with_any(self, literals: Iterable[int], given: Sequence[int]) -> Example | None:
        switch = self.free()
        self._solver.add_clause([-switch, *literals])
        example = self._last_found() if self._solve((*given, switch)) else None
        self._solver.add_clause([-switch])
        return example

    def _around(self, example: Example) -> Sample:
        """Each fault alone with the example's other inputs, and then the example with each input turned."""
        ready, free = self._every_ready, [gate for gate, inputs in enumerate(self._inputs) if gate and not inputs]
        every = (ready + 1 << len(free)) - 1
        bits = {gate: every * example(gate) ^ ready + 1 << place for place, gate in enumerate(free)}
        bits |= {gate: bits[gate] & ~ready | own for gate, own in self._faults.items()}
        return Sample(self._inputs, lambda gate: bits.get(gate, every * (gate in self._on_by_default)), every)

    def _at_random(self) -> Sample:
        """The same each time, or a job's findings would vary."""
        dice, every, rarity = Random(0), (1 << _DRAWN * len(_ODDS)) - 1, len(self._faults).bit_length()

        def of_input(gate: int) -> int:
            turned = 0
            for faults, others in _ODDS:
                halvings = max(1, rarity - faults) if gate in self._faults else others
                turned = turned << _DRAWN | reduce(and_, (dice.getrandbits(_DRAWN) for _ in range(halvings)))
            return turned ^ every * (gate in self._on_by_default)

        return Sample(self._inputs, of_input, every)

    def enough(self, literals: Sequence[int], goal: int) -> list[int]:
        """Some of `literals` that ensure the goal, as all of them must. If they are few, none is to spare."""
        kept = list(literals)
        for spare in (0, *literals):
            if spare and len(kept) > _FEW:
                break
            if (not spare or spare in kept) and not self._solve((-goal, *(each for each in kept if each != spare))):
                needed = set(self._solver.get_core() or ())
                kept = [each for each in kept if each != spare and each in needed]
        return kept

    def cheapest(self, goal: int, dear: Sequence[int], cheap: Sequence[int]) -> Example | None:
        """An example of the goal with the fewest `dear` literals, and then the fewest `cheap` ones."""
        none_dear = [-literal for literal in dear if literal != FALSE]
        if ready := next(self.ready_made(goal, *(-literal for literal in cheap if literal != TRUE)), None):
            cost = sum(map(ready, dear))
            if cost == 0 or (cost == 1 and not self._solve((goal, *none_dear))):
                return ready
        elif not self.example(goal):
            return None
        self._fewest(self._fewest([goal], dear), cheap)
        return self._last_found()

    def _fewest(self, given: list[int], costly: Sequence[int]) -> list[int]:
        """`given`, which must be possible, and what holds in just those of its examples with the fewest `costly` ones.

        This is MaxSAT resolution (PMRES): where one of several must hold, only a second or later one still costs.
        """
        left = Counter(costly)
        while True:
            assumed = [*given, *(-literal for literal in left if abs(literal) != TRUE)]
            if self._solve(assumed):
                return assumed
            core = [-literal for literal in sorted(self._solver.get_core()) if -literal in left]
            left -= Counter(core)
            earlier = FALSE
            for literal in core:
                left[self.both(earlier, literal)] += 1
                earlier = self.any((earlier, literal))
