"""What If/else tasks compare. A value may be anything, but it is the same for every condition that reads it.

Only a few values can be told apart by the comparisons that a job makes, so each unknown ranges over those.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import MAX_PREC, ROUND_FLOOR, Decimal, localcontext
from itertools import count, groupby, islice, pairwise

import msgspec

from webapp.check.circuit import TRUE, Circuit
from webapp.check.operands import is_constant, only_reference
from webapp.check.samples import Example
from webapp.engine.if_else import as_number, outcome_of
from webapp.engine.references import is_always_a_number
from webapp.engine.rules import Operator, Rules
from webapp.engine.substitution import as_text
from webapp.model.graph import reachable
from webapp.model.job import Condition

Values = dict[str, int]
"""Each text that an operand may be, with the literal that says it is. Exactly one of them holds."""

_PLAIN_DIGITS = 20
_CONSULTED = 20


class Unknowns:
    def __init__(
        self, circuit: Circuit, rules: Rules, conditions: Iterable[Condition], defaults: Mapping[str, Sequence[str]]
    ) -> None:
        """`defaults` has what an operand is when a scenario says nothing of it, in each version of the job."""
        self._circuit, self._rules, self._operators = circuit, rules, rules.policies.operators
        self._values: dict[str, Values] = {}
        self._bounds: dict[int, tuple[int, int]] = {}
        """For a value's literal, those that say that no earlier value is chosen, and that a later one is."""
        self.groups: dict[str, frozenset[str]] = {}
        """For each unknown, those that are compared with it, however indirectly, and itself."""
        uses: dict[str, list[Condition]] = defaultdict(list)
        for condition in dict.fromkeys(conditions):
            for side in {condition.left, condition.right}:
                if not is_constant(side):
                    uses[side].append(condition)
        compared = {n: {s for c in own for s in (c.left, c.right) if s in uses} - {n} for n, own in uses.items()}
        for name in sorted(uses):
            if name not in self.groups:
                group = sorted(reachable([name], compared))
                self.groups |= dict.fromkeys(group, frozenset(group))
                own = [condition for member in group for condition in uses[member]]
                known = [text for member in group for text in self._known(member, defaults)]
                # No more of them need differ than lie on one path of comparisons.
                longest_path = min(len(group), 2 + sum(len(compared[member]) > 1 for member in group))
                texts = list(dict.fromkeys(self._telling_texts(own, known, longest_path)))
                for member in group:
                    self._values[member] = self._choice(texts, defaults.get(member, ()), member, uses[member])

    def _known(self, operand: str, defaults: Mapping[str, Sequence[str]]) -> Sequence[str]:
        match only_reference(operand):
            case ("tasks", _, "result_state"):
                return [state.lower() for state in self._rules.states]
            case path if is_always_a_number(path):
                return [*defaults.get(operand, ()), "0"]
        return defaults.get(operand, ())

    def _telling_texts(self, conditions: list[Condition], known: list[str], many: int) -> Iterator[str]:
        """Enough for this many unknowns to stand in any relation to each other and to the constants."""
        sides = [side for each in conditions for side in (each.left, each.right)]
        constants = dict.fromkeys([*filter(is_constant, sides), *known])
        yield from constants
        kinds = {self._operators[each.op].numeric for each in conditions}
        if True in kinds or any(is_always_a_number(only_reference(side)) for side in sides):
            marks = sorted({number for text in constants if (number := as_number(text)) is not None}) or [Decimal(0)]
            numbers = [*marks, *_between(marks, many)]
            yield from map(_written, numbers)
            # Equal as numbers, and yet different as text.
            for number in () if False not in kinds else numbers if many > 1 else marks:
                yield from islice((text for text in spellings(number) if text not in constants), many)
        others = (f"other{n if n > 1 else ''}" for n in count(1))
        yield from islice((text for text in others if text not in constants), many)

    def _choice(self, texts: list[str], defaults: Sequence[str], name: str, uses: list[Condition]) -> Values:
        def merit(text: str) -> tuple[int, int]:
            """Without a value, the simulator fails nothing and takes every true branch."""
            sides = [(c.op, *(text if s == name else s for s in (c.left, c.right))) for c in uses[:_CONSULTED]]
            outcomes = [outcome_of(self._operators[op], left, right) for op, left, right in sides]
            return -outcomes.count(None), outcomes.count(True)

        if is_always_a_number(only_reference(name)):
            texts = [text for text in texts if as_number(text) is not None]
        usual = defaults[0] if defaults else max(texts, key=merit)
        values: Values = {}
        circuit, undecided = self._circuit, TRUE
        # In this order, the values that give a comparison one outcome are neighbours.
        for text in sorted(texts, key=lambda text: (as_number(text) is None, as_number(text) or 0)):
            chosen = TRUE if len(values) == len(texts) - 1 else circuit.free(default=text == usual)
            values[text], later = circuit.both(undecided, chosen), circuit.both(undecided, -chosen)
            self._bounds[values[text]], undecided = (undecided, later), later
        return values

    def values(self, operand: str) -> Values:
        return self._values.get(operand) or {operand: TRUE}

    def value_in(self, example: Example, operand: str) -> str:
        return next(text for text, literal in self.values(operand).items() if example(literal))

    def outcomes(self, operator: Operator, left: Values, right: Values) -> dict[bool | None, int]:
        """When it comes out true, false, or cannot compare."""
        circuit = self._circuit
        ways: dict[bool | None, list[int]] = {True: [], False: [], None: []}
        if left == right:
            for text, literal in left.items():
                ways[outcome_of(operator, text, text)].append(literal)
        else:
            few, many = (left, right) if len(left) <= len(right) else (right, left)
            for text, literal in few.items():
                outcomes = [outcome_of(operator, *((text, each) if few is left else (each, text))) for each in many]
                for outcome, run in groupby(zip(outcomes, many.values(), strict=True), key=lambda pair: pair[0]):
                    ways[outcome].append(circuit.both(literal, self._any_of([each for _, each in run])))
        return {outcome: circuit.any(literals) for outcome, literals in ways.items()}

    def _any_of(self, neighbours: list[int]) -> int:
        """One gate, however many they are, or hundreds of conditions on one value would cost their square."""
        first, last = self._bounds.get(neighbours[0]), self._bounds.get(neighbours[-1])
        if first and last and len(neighbours) > 1:
            return self._circuit.both(first[0], -last[1])
        return self._circuit.any(neighbours)


def _between(marks: list[Decimal], many: int) -> list[Decimal]:
    """This many short numbers below the marks, above them, and in each gap."""

    def unit(near: Decimal) -> Decimal:
        return Decimal(1).scaleb(near.adjusted() - 3 if near and near.adjusted() > _PLAIN_DIGITS else 0)

    numbers = []
    with localcontext(prec=MAX_PREC):
        lowest, highest = marks[0] - unit(marks[0]) * (many + 1), marks[-1] + unit(marks[-1]) * (many + 1)
        for low, high in pairwise([lowest, *marks, highest]):
            step = min(unit(low), Decimal(1).scaleb((high - low).adjusted()))
            while step * (many + 1) > high - low:
                step = step.scaleb(-1)
            numbers += [low.quantize(step, ROUND_FLOOR) + step * n for n in range(1, many + 1)]
    return numbers


def _written(number: Decimal) -> str:
    return f"{number:f}" if abs(number.adjusted()) <= _PLAIN_DIGITS else f"{number:e}"


def spellings(number: Decimal) -> Iterator[str]:
    """Ever longer ways to write it."""
    digits, mark, exponent = _written(number).partition("e")
    return (f"{digits}{'.' * ('.' not in digits)}{'0' * zeros}{mark}{exponent}" for zeros in count(1))


def typed(text: str) -> object:
    """The number or boolean that would be written this way, if there is one."""
    with suppress(msgspec.MsgspecError):
        value = msgspec.json.decode(text, type=bool | int | float)
        if len(text) <= _PLAIN_DIGITS and as_text(value) == text:
            return value
    return text
