"""What If/else tasks compare. A value may be anything, but it is the same for every condition that reads it.

Only a few values can be told apart by the comparisons that a job makes, so each unknown ranges over those.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import pairwise

from webapp.check.circuit import TRUE, Circuit, Example
from webapp.engine.if_else import as_number, outcome_of
from webapp.engine.references import BUNDLE_VARIABLE, REFERENCE, Path, path_of, references_in, written
from webapp.engine.rules import Operator, Rules
from webapp.model.graph import reachable
from webapp.model.job import Condition, Task
from webapp.model.nested import value_at

Values = dict[str, int]
"""Each text that an operand may be, with the literal that says it is."""


def only_reference(text: str) -> Path:
    """Empty unless the text is one reference and nothing else."""
    found = REFERENCE.fullmatch(text)
    return path_of(found[1]) if found and next(references_in(text), None) else ()


def is_constant(text: str) -> bool:
    return next(references_in(text), None) is None and not BUNDLE_VARIABLE.search(text)


def condition_of(task: Task) -> Condition | None:
    """As it is written: a bundle variable may have any value in another deployment, whatever it has in this one."""

    def operand(side: str, resolved: str) -> str:
        spelt = value_at(task.settings, ("condition_task", side))
        if isinstance(spelt, str) and BUNDLE_VARIABLE.search(spelt) and is_constant(resolved):
            return spelt
        return written(*path) if (path := only_reference(resolved)) else resolved

    condition = task.condition
    return condition and Condition(condition.op, operand("left", condition.left), operand("right", condition.right))


class Unknowns:
    def __init__(self, circuit: Circuit, rules: Rules, conditions: Iterable[Condition], defaults: dict[str, str]):
        """`defaults` has the value that an operand takes when a scenario says nothing of it, where there is one."""
        self._circuit, self._operators = circuit, rules.policies.operators
        self._values: dict[str, Values] = {}
        self.groups: dict[str, frozenset[str]] = {}
        """For each unknown, those that are compared with it, however indirectly, and itself."""
        uses: dict[str, list[Condition]] = defaultdict(list)
        for condition in dict.fromkeys(conditions):
            for side in {condition.left, condition.right}:
                if not is_constant(side):
                    uses[side].append(condition)
        compared = {name: [s for c in own for s in (c.left, c.right) if s in uses] for name, own in uses.items()}
        for name in sorted(uses):
            if name not in self.groups:
                group = frozenset(reachable([name], compared))
                self.groups |= dict.fromkeys(group, group)
                own = [condition for member in sorted(group) for condition in uses[member]]
                known = [defaults[member] for member in sorted(group) if member in defaults]
                texts = list(dict.fromkeys(self._telling_texts(own, known, len(group))))
                for member in sorted(group):
                    self._values[member] = self._choice(texts, defaults.get(member), member, uses[member])

    def _telling_texts(self, conditions: list[Condition], known: list[str], count: int) -> Iterator[str]:
        """Enough for `count` unknowns to stand in any relation to each other and to the constants."""
        constants = [side for each in conditions for side in (each.left, each.right) if is_constant(side)] + known
        yield from constants
        if any(self._operators[each.op].numeric for each in conditions):
            marks = sorted({number for text in constants if (number := as_number(text)) is not None}) or [Decimal(0)]
            yield from (f"{mark:f}" for mark in marks)
            numbers = list(marks)
            for low, high in pairwise([marks[0] - count - 1, *marks, marks[-1] + count + 1]):
                step = min(Decimal(1), (high - low) / (count + 1))
                numbers += [low + step * n for n in range(1, count + 1)]
            yield from (f"{number:f}" for number in numbers)
            # Equal as numbers, and yet different as text.
            if not all(self._operators[each.op].numeric for each in conditions):
                for number in numbers if count > 1 else marks:
                    spellings = (f"{number:f}{'.' * ('.' not in f'{number:f}')}{'0' * n}" for n in range(1, 40))
                    yield from [text for text in spellings if text not in constants][:count]
        others = (f"other{n if n > 1 else ''}" for n in range(1, len(constants) + count + 1))
        yield from [text for text in others if text not in constants][:count]

    def _choice(self, texts: list[str], default: str | None, name: str, uses: list[Condition]) -> Values:
        def true_ones(text: str) -> int:
            """Without a value, the simulator takes every true branch."""
            sides = [(each.op, *(text if s == name else s for s in (each.left, each.right))) for each in uses[:20]]
            return sum(outcome_of(self._operators[op], left, right) is True for op, left, right in sides)

        first = max(texts, key=true_ones) if default is None else default
        values: Values = {}
        circuit, undecided = self._circuit, TRUE
        for text in dict.fromkeys([first, *texts]):
            is_last = len(values) == len(texts) - 1
            chosen = TRUE if is_last else circuit.free(default=text == first)
            values[text], undecided = circuit.both(undecided, chosen), circuit.both(undecided, -chosen)
        return values

    def values(self, operand: str) -> Values:
        return self._values.get(operand) or {operand: TRUE}

    def value_in(self, example: Example, operand: str) -> str:
        return next(text for text, literal in self.values(operand).items() if example(literal))

    def outcomes(self, operator: Operator, left: Values, right: Values) -> dict[bool | None, int]:
        """When it comes out true, false, or cannot compare."""
        ways: dict[bool | None, list[int]] = {True: [], False: [], None: []}
        for first, is_first in left.items():
            for second, is_second in ({first: is_first} if left is right else right).items():
                ways[outcome_of(operator, first, second)].append(self._circuit.both(is_first, is_second))
        return {outcome: self._circuit.any(literals) for outcome, literals in ways.items()}
