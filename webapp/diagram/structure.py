"""What a layout is asked, and what it answers.

Positions are (along, across): along the flow of the job, and across it. That makes left-right and top-down one problem.
"""

from msgspec import Struct

Point = tuple[float, float]
Pair = tuple[int, int]


class Structure(Struct, frozen=True):
    sizes: tuple[Point, ...]
    edges: tuple[Pair, ...]
    """Distinct (parent, child) positions in `sizes`."""
    gaps: Point
    narrow: bool = False
    """Room across the flow is scarce, as on a phone."""


class Layout(Struct, frozen=True):
    centres: list[Point]
    implied: frozenset[Pair]
    splines: dict[Pair, list[Point]] = {}
    """Graphviz's curve for an edge, where it drew one."""
    bends: dict[Pair, list[Point]] | None = None
    """The points between each edge's ends, if the layout has settled them itself."""
    returning: frozenset[Pair] = frozenset()
    """The edges that turn back against the flow, to a later band."""
