"""The parameters and task values that a puzzle speaks of, and what each of them may be."""

import math
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from webapp.check.inputs import Inputs
from webapp.engine.if_else import as_number
from webapp.model.job import Condition, Job


class Value(Struct, frozen=True, forbid_unknown_fields=True):
    reference: str
    may_be: Literal["count", "amount"] | tuple[str, ...]
    """A count is 0, 1, 2 and so on. An amount is any number from 0 up, however it is spelt."""

    def allows(self, text: str) -> bool:
        if isinstance(self.may_be, tuple):
            return text in self.may_be
        number = as_number(text)
        return number is not None and number >= 0 and (self.may_be == "amount" or text == f"{number:.0f}")

    def probes(self, job: Job) -> Iterator[Condition]:
        """Comparisons that make the solver try each allowed value that the job could tell from the others."""
        if isinstance(self.may_be, tuple):
            yield from (Condition("EQUAL_TO", self.reference, text) for text in self.may_be)
            return
        conditions = [task.condition for task in job.tasks.values() if task.condition]
        numbers = [number for each in conditions for side in (each.left, each.right) if (number := as_number(side))]
        # Between two fractions the solver would try only another fraction, which is no count.
        wholes = {0, *(near(number) for number in numbers if abs(number) < 10**20 for near in (math.floor, math.ceil))}
        yield from (Condition("GREATER_THAN", self.reference, str(whole)) for whole in sorted(wholes))

    def is_allowed(self, inputs: Inputs) -> int:
        texts = inputs.unknowns.values(self.reference)
        return inputs.circuit.any(literal for text, literal in texts.items() if self.allows(text))
