"""The conditions under which a task starts, or does not, in words."""

from collections.abc import Iterator

from webapp.check.behaviour import Behaviour
from webapp.check.circuit import FALSE, TRUE
from webapp.check.finding import say, some
from webapp.model.graph import reachable
from webapp.model.states import SUCCESS
from webapp.model.when import RETURN_VALUE, STREAM_HAS_DATA, Call, Literal, Operation, stream_name

MOST_WAYS = 6
_MOST_NAMES = 12

_FAILING = ("fails", "fail", "does not fail")
_SKIPPING = ("skips itself", "skip themselves", "does not skip itself")


class Ways:
    def __init__(self, behaviour: Behaviour, key: str) -> None:
        self._behaviour, self._circuit, self._key = behaviour, behaviour.circuit, key
        heeded = {
            each: [*parents, *behaviour.readings.sources(each)] for each, parents in behaviour.job.parents.items()
        }
        self._bearing = reachable([key], heeded)
        above = [each for each in behaviour.order if each in self._bearing and each != key]
        self._events = {
            verbs: {each: literal for each in above if (literal := of(each)) != FALSE}
            for verbs, of in ((_FAILING, behaviour.failed), (_SKIPPING, lambda k: behaviour.skips_itself.get(k, FALSE)))
        }
        # Of two facts that would each do, the earlier is left out.
        self._last_resorts = [*self._orders([*above, key]), *self._whens([*above, key])]
        self._choices = list(self._branches(above))

    def _branches(self, keys: list[str]) -> Iterator[tuple[int, str]]:
        behaviour = self._behaviour
        for key in keys:
            yield from ((literal, f"{key} comes out {name}") for name, literal in behaviour.took.get(key, {}).items())
            for child, follows in behaviour.follows.get(key, {}).items():
                if child in self._bearing:
                    picks = self._circuit.both(behaviour.is_in(key, SUCCESS), follows)
                    yield from ((picks, f"{key} picks {child}"), (-picks, f"{key} does not pick {child}"))

    def _orders(self, keys: list[str]) -> Iterator[tuple[int, str]]:
        behaviour, both = self._behaviour, self._circuit.both
        for key in filter(behaviour.clock.contested.__contains__, keys):
            contested, starts, name = behaviour.clock.contested[key], behaviour.started[key], self._name(key)
            yield both(contested, starts), f"tasks end in an order that starts {name}"
            for state, literal in behaviour.states[key].items():
                label = behaviour.rules.states[state].label
                yield both(contested, -starts, literal), f"tasks end in an order that leaves {name} {label}"

    def _whens(self, keys: list[str]) -> Iterator[tuple[int, str]]:
        readings = self._behaviour.readings
        for key in filter(readings.truths.__contains__, keys):
            when, whose = self._behaviour.job.tasks[key].when, "its WHEN" if key == self._key else f"the WHEN of {key}"
            words = f"{whose} is TRUE", f"{whose} is not TRUE"
            match when and when.term:
                case Call(function, str(name)) if function == STREAM_HAS_DATA:
                    words = f"`{stream_name(name)}` has data", f"`{stream_name(name)}` is empty"
                case Operation("=", (Call(function) as call, Literal(str(text)))) if function == RETURN_VALUE:
                    if (source := readings.source(key, call)) and (key, source) not in readings.in_time:
                        words = f"{source} returns `{text}`", f"{source} does not return `{text}`"
            yield from zip((readings.is_true(key), -readings.is_true(key)), words, strict=True)

    def _name(self, key: str) -> str:
        return "it" if key == self._key else key

    def to(self, goal: int) -> tuple[tuple[str, ...], bool]:
        """Conditions of which each ensures the goal, and whether they cover it."""
        circuit, ways, left = self._circuit, [], [goal]
        # One line for all the tasks whose failure is enough alone, since there may be hundreds.
        for verbs, happens in self._events.items():
            escapes = circuit.possible(happens, -goal)
            if alone := [each for each in circuit.possible(happens) if each not in escapes]:
                ways.append(say("{keys} {verb}", keys=some(alone, " or ", _MOST_NAMES), verb=verbs[0]))
                left += [-happens[each] for each in alone]
        while len(ways) < MOST_WAYS and (example := circuit.example(*left)):
            facts = [literal for literal, _ in self._last_resorts if example(literal)]
            facts += [
                each if example(each) else -each for happens in self._events.values() for each in happens.values()
            ]
            facts += [literal for literal, _ in self._choices if example(literal)]
            enough = set(circuit.enough([fact for fact in facts if fact != TRUE], goal))
            ways.append(", and ".join(dict.fromkeys(self._in_words(enough))))
            left.append(-circuit.all(enough))
        return tuple(ways), not circuit.example(*left)

    def _in_words(self, enough: set[int]) -> Iterator[str]:
        yield from (words for literal, words in self._choices if literal in enough)
        for (one, many, negated), happens in self._events.items():
            if keys := [key for key, literal in happens.items() if literal in enough]:
                yield say("{keys} {verb}", keys=some(keys, most=_MOST_NAMES), verb=many if keys[1:] else one)
            spared = [key for key, literal in happens.items() if -literal in enough]
            if len(spared) == len(happens) > 2 and self._bearing - {self._key} <= self._behaviour.above(self._key):
                yield f"nothing above it {one}"
            elif spared:
                template = "none of {keys} {one}" if spared[1:] else "{keys} {negated}"
                yield say(template, keys=some(spared, most=_MOST_NAMES), one=one, negated=negated)
        yield from (words for literal, words in reversed(self._last_resorts) if literal in enough)
