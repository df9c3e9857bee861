"""The comparison that an If/else task makes."""

import re
from decimal import Decimal
from typing import TYPE_CHECKING

from webapp.engine.ending import Ending
from webapp.engine.rules import Operator
from webapp.engine.substitution import fill
from webapp.model.job import Condition
from webapp.model.states import FAILED, SUCCESS

if TYPE_CHECKING:
    from webapp.engine.task_run import TaskRun

_NUMBER = re.compile(r"\s*[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d{1,4})?\s*", re.ASCII)


def can_compare(operator: Operator, side: str) -> bool:
    return not operator.numeric or bool(_NUMBER.fullmatch(side))


def compare(condition: Condition, reader: "TaskRun") -> Ending:
    if reader.script.outcome:
        return Ending(SUCCESS, "outcome-chosen", {"outcome": reader.script.outcome}, injected=True)
    policies = reader.run.rules.policies
    operator = policies.operators[condition.op]
    left, right = fill(condition.left, reader), fill(condition.right, reader)

    def bad_operand(problem: str) -> Ending:
        if outcome := policies.bad_operand_outcome:
            return Ending(SUCCESS, "bad-operand", {"problem": problem, "outcome": outcome})
        return Ending(FAILED, "bad-operand", {"problem": problem})

    if policies.bad_reference_fails and (problems := left.problems + right.problems):
        return Ending(FAILED, "bad-reference", {"problem": problems[0]}, ("references",))
    values = left.values | right.values
    for reference, value in values.items():
        if isinstance(value, list | dict):
            kind = "a list" if isinstance(value, list) else "an object"
            return Ending(FAILED, "operand-type", {"reference": reference, "type": kind})
    for problem in (*left.unset, *right.unset, *(f"{name} is null" for name, value in values.items() if value is None)):
        return bad_operand(problem)
    for side in (left, right):
        if not side.unknown and not can_compare(operator, side.text):
            return bad_operand(f'{operator.symbol} needs numbers, and "{side.text}" is not one')
    if unknown := left.unknown + right.unknown:
        facts = {"outcome": "true", "unknown": unknown[0]}
        return Ending(SUCCESS, "outcome-unknown", facts, guess=("outcome", "true", unknown[0]))
    return compare_texts(left.text, operator, right.text, tuple(dict.fromkeys(left.rules + right.rules)))


def compare_texts(left: str, operator: Operator, right: str, also: tuple[str, ...] = ()) -> Ending:
    """For an operator that needs numbers, both sides must be numbers."""
    as_text = (left > right) - (left < right)
    numbers = _NUMBER.fullmatch(left) and _NUMBER.fullmatch(right)
    as_numbers = int(Decimal(left).compare(Decimal(right))) if numbers else as_text
    holds = (as_numbers if operator.numeric else as_text) in operator.true_when
    remark = ""
    if not operator.numeric and as_text and not as_numbers:
        remark = " As numbers they would be equal."
    elif not operator.numeric and as_text and left.casefold() == right.casefold():
        remark = " Capital letters count."
    quote = "" if operator.numeric else '"'
    facts = {
        "outcome": "true" if holds else "false",
        "comparison": f"{quote}{left}{quote} {operator.symbol} {quote}{right}{quote}",
        "mode": "numbers" if operator.numeric else "text",
        "remark": remark,
    }
    return Ending(SUCCESS, "compared", facts, ("false-is-success", *also))
