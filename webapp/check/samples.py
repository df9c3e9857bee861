"""A circuit's gates evaluated on thousands of assignments at once, as the bits of one integer for each gate."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

Key = TypeVar("Key", bound=Hashable)
Example = Callable[[int], bool]
"""Whether a literal holds in one assignment of the inputs."""


class Sample:
    def __init__(self, gates: Sequence[tuple[int, ...]], of_input: Callable[[int], int], every: int) -> None:
        """`gates` may grow, and `every` has a bit for each assignment. A gate is evaluated when it is first needed."""
        self._gates, self._of_input, self._every = gates, of_input, every
        self._bits = [0, every]
        self._distinct: dict[int, int] = {}
        """Many gates have the same bits, which would fill the memory."""
        self._examples: dict[int, Example] = {}

    def _evaluated(self, last: int) -> list[int]:
        bits, every, distinct = self._bits, self._every, self._distinct
        for inputs in self._gates[len(bits) : last + 1]:
            on, off = every if inputs else self._of_input(len(bits)), 0
            for literal in inputs:
                if literal > 0:
                    on &= bits[literal]
                else:
                    off |= bits[-literal]
            # This is `on & ~off`, but long negative numbers are slow.
            on = (on | off) ^ off if off else on
            bits.append(distinct.setdefault(on, on))
        return bits

    def where(self, literals: Iterable[int]) -> int:
        """The assignments in which all of these hold."""
        found = self._every
        for literal in literals:
            own = self._evaluated(abs(literal))[abs(literal)]
            found &= own if literal > 0 else ~own
        return found

    def _first(self, among: int) -> Example:
        """The same object each time, so that what is worked out from an example can be kept."""
        if (mask := among & -among) not in self._examples:
            bits = self._bits

            def holds(literal: int) -> bool:
                gate = abs(literal)
                return bool((bits if gate < len(bits) else self._evaluated(gate))[gate] & mask) == (literal > 0)

            self._examples[mask] = holds
        return self._examples[mask]

    def each(self, among: int) -> Iterator[Example]:
        while among:
            yield self._first(among)
            among &= among - 1

    def examples(self, wanted: Mapping[Key, int], among: int) -> dict[Key, Example]:
        """For each literal that holds in one of these assignments, the first."""
        if not among or not wanted:
            return {}
        bits, found = self._evaluated(max(map(abs, wanted.values()))), {}
        for key, literal in wanted.items():
            if holding := among & bits[literal] if literal > 0 else among ^ among & bits[-literal]:
                found[key] = self._first(holding)
        return found
