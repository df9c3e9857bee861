"""When each task ends, for the few whose ending depends on which of the others ends first.

A task that does work ends at any later tick than it starts. One that does none ends a round of judging after the ending
that decided it. So every assignment is an order that durations can bring about, and every such order is one.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import zip_longest
from typing import TYPE_CHECKING, NamedTuple

from webapp.check.circuit import FALSE, TRUE
from webapp.check.samples import Example
from webapp.engine.rules import WAIT
from webapp.model.states import BLOCKED, EXCLUDED, UNTAKEN, WAITING_FOR_RETRY

if TYPE_CHECKING:
    from webapp.check.behaviour import Behaviour, Seen

MOST_TIMED = 50
"""The gates grow with its square. Beyond it, parents are taken to end in any order at all."""
_MOST_IN_A_LARGE_JOB = 20
"""Its many questions would each pay for the gates."""

Count = list[int]
"""In unary: each literal says that the number is greater than its position."""


class Moment(NamedTuple):
    tick: Count
    round: Count


_BEGINNING = Moment([], [])
Edge = tuple[str, str, int]
"""A parent, a state that its child can see it in, and when."""


class Clock:
    def __init__(self, behaviour: "Behaviour", pace: str) -> None:
        """Clocks with the same `pace` have the same tasks end late."""
        self._behaviour, self._circuit, self._pace = behaviour, behaviour.circuit, pace
        tasks = len(behaviour.inputs.breaks)
        self._ticks = tasks if tasks <= MOST_TIMED else MOST_TIMED if tasks <= 2 * MOST_TIMED else _MOST_IN_A_LARGE_JOB
        self.is_loose = False
        """Some order is left free, so an example may be no run."""
        self._overrules = behaviour.rules.policies.branch_overrules
        self._timed: set[str] = set()
        self._judged: dict[str, Moment] = {}
        self._ended: dict[str, Moment] = {}
        self.late: dict[str, int] = {}
        """When a task takes longer than one tick."""
        self.contested: dict[str, int] = {}
        """When a task has parents that would each decide it alone and differently, or one whose state changes."""
        self.arrived: dict[str, dict[str, int]] = {}
        """For each of those, when each parent has ended by the time that the task is judged."""
        self._overruled: dict[str, tuple[str, dict[str, int]]] = {}
        """The state that a task can first end in, and when each branch then passes it over all the same."""
        self._caught: dict[str, list[tuple[int, Moment]]] = {}

    def _can_time(self, *keys: str) -> bool:
        needed = self._timed.union(keys, *map(self._behaviour.above, keys))
        fits = len(needed) <= self._ticks
        self._timed, self.is_loose = needed if fits else self._timed, self.is_loose or not fits
        return fits

    def in_time(self, key: str) -> list[tuple[str, int]]:
        """What the task sees when it is judged. Empty if it ends the same in whatever order its parents do."""
        behaviour, circuit = self._behaviour, self._circuit
        parents = set(behaviour.job.parents[key])
        ways = self._deciding(key, behaviour.edges[key]).values() if len(parents) > 1 else ()
        changes = [
            literal for each in parents & self._overruled.keys() for literal in self._overruled[each][1].values()
        ]
        contested = circuit.any((circuit.several(circuit.any(way.values()) for way in ways), *changes))
        is_small = contested != FALSE and len(behaviour.above(key)) < self._ticks
        if contested == FALSE or (is_small and not circuit.example(contested)):
            return []
        self.contested[key] = contested
        if self._can_time(key):
            judged = self._judging(key)
            edges = list(self._shown(key, lambda _, branch: self._precedes(judged, branch)))
            arrived = {parent: -self._after(self._end(parent), judged) for parent in sorted(parents)}
        else:
            choice = behaviour.inputs.choice
            edges = list(self._shown(key, lambda _, branch: choice(self._pace, "ahead of", key, branch, default=True)))
            first = {parent: choice(self._pace, "first", key, parent, default=True) for parent in sorted(parents)}
            decides = [circuit.both(first[parent], literal) for parent, literal in self._decisive(key, edges).items()]
            arrived = {parent: circuit.any((literal, -circuit.any(decides))) for parent, literal in first.items()}
        self.arrived[key] = arrived
        seen = [(state, circuit.both(literal, arrived[parent])) for parent, state, literal in edges]
        return [*seen, (BLOCKED, -circuit.all(arrived.values()))]

    def overruling(self, key: str, verdicts: "Seen") -> "Seen":
        """The verdicts, after the branches that pass the task over too late to decide it."""
        behaviour, circuit = self._behaviour, self._circuit
        former = next((state for state in verdicts if state in self._overrules), None)
        if not former or key not in self.contested:
            return verdicts
        branches: dict[str, int] = {}
        for branch, state, literal in behaviour.edges[key]:
            if state == UNTAKEN:
                is_later = self._precedes(self._judging(key), branch) if key in self._timed else TRUE
                overrules = circuit.both(verdicts[former], literal, is_later)
                branches[branch] = circuit.any((branches.get(branch, FALSE), overrules))
        if (overruled := circuit.any(branches.values())) == FALSE:
            return verdicts
        self._overruled[key] = former, branches
        skipped = circuit.any((verdicts.get(EXCLUDED, FALSE), overruled))
        return verdicts | {former: circuit.both(verdicts[former], -overruled), EXCLUDED: skipped}

    def between_tries(self, key: str, fails: int) -> int:
        """When a task that started early is passed over as it waits for a retry, which skips it."""
        behaviour, circuit, task = self._behaviour, self._circuit, self._behaviour.job.tasks[key]
        if not (task.max_retries and task.retry_interval and WAITING_FOR_RETRY in self._overrules):
            return FALSE
        late = [(each, circuit.both(fails, on)) for each, state, on in behaviour.edges[key] if state == UNTAKEN]
        if not circuit.example(possible := circuit.any(literal for _, literal in late)):
            return FALSE
        self.contested[key] = circuit.any((self.contested.get(key, FALSE), possible))
        ways = [
            (each, circuit.both(on, behaviour.inputs.choice(self._pace, "catches", each, key))) for each, on in late
        ]
        if not self._can_time(key):
            return circuit.any(literal for _, literal in ways)
        began = self._judging(key).tick
        self._caught[key] = [
            (circuit.both(literal, self._greater(self._end(each).tick, began)), self._end(each))
            for each, literal in ways
        ]
        self._end(key)
        return circuit.any(literal for literal, _ in self._caught[key])

    def _shown(self, key: str, is_ahead: Callable[[str, str], int]) -> Iterator[Edge]:
        """`is_ahead` says when the task looks at a parent before a branch has overruled it."""
        circuit = self._circuit
        for parent, state, literal in self._behaviour.edges[key]:
            if state != EXCLUDED or parent not in self._overruled:
                yield parent, state, literal
                continue
            former, branches = self._overruled[parent]
            by_now = circuit.any(circuit.both(each, -is_ahead(parent, branch)) for branch, each in branches.items())
            is_yet = circuit.both(circuit.any(branches.values()), -by_now)
            yield from ((parent, state, circuit.both(literal, -is_yet)), (parent, former, is_yet))

    def _picking(self, branch: str) -> Moment:
        """It is a round before its children learn of it."""
        end = self._end(branch)
        return Moment(end.tick, end.round[1:])

    def _precedes(self, moment: Moment, branch: str) -> int:
        """A branch that does no work ends once all the tasks of its round have been judged."""
        picking, is_first = self._picking(branch), self._behaviour.working[branch] == FALSE
        return -self._after(moment, picking) if is_first else self._after(picking, moment)

    def _deciding(self, key: str, edges: Sequence[Edge]) -> dict[str, dict[str, int]]:
        """By verdict, when each parent ends so that the task waits for no other."""
        ways: dict[str, dict[str, int]] = {}
        for parent, state, literal in edges:
            if (verdict := self._behaviour.conditions[key].verdict_on_first(state)) != WAIT:
                own = ways.setdefault(verdict, {})
                own[parent] = self._circuit.any((own.get(parent, FALSE), literal))
        return ways

    def _decisive(self, key: str, edges: Sequence[Edge]) -> dict[str, int]:
        ways, parents = self._deciding(key, edges).values(), sorted(set(self._behaviour.job.parents[key]))
        return {parent: self._circuit.any(way.get(parent, FALSE) for way in ways) for parent in parents}

    def has_ended(self, key: str, reader: str) -> int:
        """When a task has ended by the time that another, which does not wait for it, is judged."""
        behaviour = self._behaviour
        if key not in behaviour.states:
            return FALSE
        if not self._can_time(key, reader):
            return behaviour.inputs.choice(self._pace, "first", reader, key)
        ended, judged = self._end(key).tick, self._judging(reader).tick
        # Within an instant, work ends before anything is judged, and tasks are judged by name.
        is_first = TRUE if key < reader else behaviour.working[key]
        return self._circuit.either(is_first, -self._greater(ended, judged), self._greater(judged, ended))

    def _judging(self, key: str) -> Moment:
        """At the first decisive parent's end, or else at the last one's; or when one is overruled and so decides."""
        if key in self._judged:
            return self._judged[key]
        circuit, run_if = self._circuit, self._behaviour.conditions[key]
        edges = list(self._shown(key, lambda parent, branch: self._precedes(self._end(parent), branch)))
        decisive = self._decisive(key, edges)
        is_early, moment = circuit.any(decisive.values()), _BEGINNING
        if decisive and run_if.verdict(BLOCKED) == WAIT:
            ends = [(circuit.any((-is_early, literal)), self._end(parent)) for parent, literal in decisive.items()]
            moment = self._chosen(is_early, ends)
            changes = [
                (circuit.both(literal, -self._after(self._end(parent), self._picking(branch))), self._picking(branch))
                for parent in decisive
                if parent in self._overruled and run_if.verdict_on_first(EXCLUDED) != WAIT
                for branch, literal in self._overruled[parent][1].items()
            ]
            moment = self._chosen(TRUE, [(TRUE, moment), *changes])
        self._judged[key] = moment
        return moment

    def _chosen(self, is_first: int, moments: Sequence[tuple[int, Moment]]) -> Moment:
        """The first or the last of those whose literal holds."""
        if len(moments) == 1:
            return moments[0][1]
        tick = self._extreme(is_first, [(literal, moment.tick) for literal, moment in moments])
        rounds = [
            (self._circuit.both(literal, -self._greater(each.tick, tick), -self._greater(tick, each.tick)), each.round)
            for literal, each in moments
        ]
        return Moment(tick, self._extreme(is_first, rounds))

    def _end(self, key: str) -> Moment:
        if key in self._behaviour.selection.absent:
            return _BEGINNING
        if key not in self._ended:
            circuit, works, judged = self._circuit, self._behaviour.working[key], self._judging(key)
            tick = judged.tick
            if works != FALSE:
                waits = self._waits(key)
                self.late[key] = circuit.both(works, self._greater(waits, [TRUE, *tick]))
                tick = [
                    circuit.any((before, circuit.both(works, circuit.any((next_tick, wait)))))
                    for before, next_tick, wait in zip_longest(tick, [TRUE, *tick], waits, fillvalue=FALSE)
                ]
            end = Moment(tick, [TRUE, *(circuit.both(-works, literal) for literal in judged.round)])
            caught = self._caught.get(key, [])
            self._ended[key] = self._chosen(TRUE, [(-circuit.any(literal for literal, _ in caught), end), *caught])
        return self._ended[key]

    def _waits(self, key: str) -> Count:
        """The tick before which the task does not end."""
        count = [FALSE]
        for tick in range(self._ticks):
            count.append(self._circuit.any((count[-1], self._behaviour.inputs.choice(self._pace, "waits", key, tick))))
        return count[:0:-1]

    def _extreme(self, is_least: int, counts: Sequence[tuple[int, Count]]) -> Count:
        circuit, among, extreme = self._circuit, [literal for literal, _ in counts], []
        for digits in zip_longest(*(count for _, count in counts), fillvalue=FALSE):
            pairs = list(zip(among, digits, strict=True))
            least = -circuit.any(circuit.both(each, -digit) for each, digit in pairs) if is_least != FALSE else FALSE
            extreme.append(circuit.either(is_least, least, circuit.any(map(circuit.all, pairs))))
        return extreme

    def _greater(self, first: Count, second: Count) -> int:
        pairs = zip_longest(first, second, fillvalue=FALSE)
        return self._circuit.any(self._circuit.both(one, -other) for one, other in pairs)

    def _after(self, first: Moment, second: Moment) -> int:
        in_a_later_round = -self._greater(second.tick, first.tick), self._greater(first.round, second.round)
        return self._circuit.any((self._greater(first.tick, second.tick), self._circuit.all(in_a_later_round)))

    @cached_property
    def matters(self) -> bool:
        return bool(self.contested or any(literal != FALSE for literal in self._behaviour.readings.in_time.values()))

    def spans(self, example: Example) -> dict[str, tuple[int, int]]:
        """The ticks at which each timed task that does work starts and ends."""
        return {
            key: (sum(map(example, self._judged[key].tick)), sum(map(example, end.tick)))
            for key, end in self._ended.items()
            if example(self._behaviour.working[key])
        }
