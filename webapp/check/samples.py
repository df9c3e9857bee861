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

    def _where(self, literals: Iterable[int], among: int) -> int:
        among &= self._every
        for literal in literals:
            own = self._evaluated(abs(literal))[abs(literal)] if among else 0
            among &= own if literal > 0 else ~own
        return among

    def _first(self, among: int) -> Example:
        """The same object each time, so that what is worked out from an example can be kept."""
        if (mask := among & -among) not in self._examples:
            bits = self._bits

            def holds(literal: int) -> bool:
                gate = abs(literal)
                return bool((bits if gate < len(bits) else self._evaluated(gate))[gate] & mask) == (literal > 0)

            self._examples[mask] = holds
        return self._examples[mask]

    def each(self, given: Iterable[int], among: int = -1) -> Iterator[Example]:
        """The assignments in which all these literals hold."""
        among = self._where(given, among)
        while among:
            yield self._first(among)
            among &= among - 1

    def examples(self, wanted: Mapping[Key, int], given: Iterable[int], among: int) -> dict[Key, Example]:
        """For each literal that holds beside all those given, the first assignment in which it does."""
        if not wanted or not (among := self._where(given, among)):
            return {}
        bits, found = self._evaluated(max(map(abs, wanted.values()))), {}
        for key, literal in wanted.items():
            if holding := among & bits[literal] if literal > 0 else among ^ among & bits[-literal]:
                found[key] = self._first(holding)
        return found
