"""The language of a puzzle's specification. It speaks of what happens in a run, and never of a design.

A claim is a fact, alone or followed by `when`, `only when` or `exactly when` and a circumstance:

    runs(alert) exactly when fails(load) or rows > 100

A circumstance joins facts, and comparisons of the puzzle's values, with `and`, `or` and `not`.

    runs(task), succeeds(task), fails(task)   it starts; it starts and then succeeds; it starts and then fails
    trouble()                                 the code of some task fails, an added task's too
    ends(RESULT)                              the run's result
    hears('address', EVENT)                   the job or any task sends that notification there
    after(second, first)                      if both run, `second` waits for `first`, however long that takes
    beside(one, other)                        if both run, neither waits for the other
"""

import ast
import re
from collections.abc import Iterator, Mapping

from msgspec import Struct

from webapp.check.behaviour import Behaviour
from webapp.check.circuit import FALSE, TRUE
from webapp.engine.rules import Rules
from webapp.learn.puzzles.values import Value
from webapp.model.job import Condition
from webapp.model.states import SUCCESS

_CLAIM = re.compile(r"(?P<fact>.+?\))(?: (?P<link>when|only when|exactly when) (?P<circumstance>.+))?")


class Claim(Struct, frozen=True):
    fact: str
    about: tuple[str, ...]
    link: str
    circumstance: str


def read_claim(text: str) -> Claim:
    found = _CLAIM.fullmatch(text)
    if not found:
        raise ValueError(f"“{text}” is not a claim.")
    return Claim(*_fact(_parsed(found["fact"])), found["link"] or "when", found["circumstance"] or "True")


def _parsed(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def _word(node: ast.expr) -> str:
    return str(node.value) if isinstance(node, ast.Constant) else ast.unparse(node)


def _fact(node: ast.expr) -> tuple[str, tuple[str, ...]]:
    if not isinstance(node, ast.Call):
        raise ValueError(f"“{ast.unparse(node)}” is not a fact.")
    return _word(node.func), tuple(map(_word, node.args))


def _comparison(node: ast.Compare, values: Mapping[str, Value], rules: Rules) -> Condition:
    symbol = ast.unparse(node).split()[1]
    [op] = (name for name, operator in rules.policies.operators.items() if operator.symbol == symbol)
    return Condition(op, values[_word(node.left)].reference, _word(node.comparators[0]))


def comparisons_in(claim: Claim, values: Mapping[str, Value], rules: Rules) -> Iterator[Condition]:
    nodes = ast.walk(_parsed(claim.circumstance))
    return (_comparison(node, values, rules) for node in nodes if isinstance(node, ast.Compare))


class Meaning:
    """What claims say about one job, as literals of its circuit."""

    def __init__(self, behaviour: Behaviour, values: Mapping[str, Value]) -> None:
        self._behaviour, self._circuit, self._values = behaviour, behaviour.circuit, values

    def broken(self, claim: Claim) -> int:
        fact, circumstance = self.fact(claim.fact, claim.about), self._circumstance(_parsed(claim.circumstance))
        missing, uncalled_for = self._circuit.both(circumstance, -fact), self._circuit.both(-circumstance, fact)
        ways = {"when": [missing], "only when": [uncalled_for], "exactly when": [missing, uncalled_for]}
        return self._circuit.any(ways[claim.link])

    def _circumstance(self, node: ast.expr) -> int:
        match node:
            case ast.Constant(value=True):
                return TRUE
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return -self._circumstance(operand)
            case ast.BoolOp(op=op, values=parts):
                join = self._circuit.all if isinstance(op, ast.And) else self._circuit.any
                return join(map(self._circumstance, parts))
            case ast.Compare():
                return self._behaviour.inputs.holds(_comparison(node, self._values, self._behaviour.rules))
        return self.fact(*_fact(node))

    def fact(self, name: str, about: tuple[str, ...]) -> int:
        behaviour, circuit = self._behaviour, self._circuit
        match name, *about:
            case "runs", key:
                return behaviour.started[key]
            case "succeeds", key:
                return behaviour.is_in(key, SUCCESS)
            case "fails", key:
                return behaviour.failed(key)
            case ("trouble",):
                breaks = behaviour.inputs.breaks
                return circuit.any(circuit.both(behaviour.failed(key), breaks[key]) for key in breaks)
            case "ends", result:
                return behaviour.results.get(result, FALSE)
            case "hears", address, event:
                return circuit.any(self._sendings(address, event))
            case "after", second, first:
                return TRUE if first in behaviour.above(second) else -self._both_run(first, second)
            case "beside", one, other:
                in_line = one in behaviour.above(other) or other in behaviour.above(one)
                return -self._both_run(one, other) if in_line else TRUE
        raise ValueError(f"{name}({', '.join(about)}) is not a fact.")

    def _both_run(self, one: str, other: str) -> int:
        return self._circuit.both(self._behaviour.started[one], self._behaviour.started[other])

    def _sendings(self, address: str, event: str) -> Iterator[int]:
        behaviour = self._behaviour
        endings = [state for state, (fired, _) in behaviour.rules.policies.notifies.items() if fired == event]
        if address in behaviour.job.notifications.recipients.get(event, ()):
            yield behaviour.fires(event)
        for key, task in behaviour.job.tasks.items():
            if any(address in each.notifications.recipients.get(event, ()) for each in (task, task.worker)):
                yield behaviour.is_in(key, *endings)
