"""Edges as smooth paths: level past each rank of cards, and curved in the gaps between ranks."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from webapp.diagram.structure import Layout, Pair, Point, Structure

CLEARANCE = 12
_CORNER = 12


class Router:
    def __init__(self, structure: Structure, layout: Layout) -> None:
        self._layout = layout
        cards: dict[int, list[tuple[float, float]]] = defaultdict(list)
        depths: dict[int, float] = defaultdict(float)
        for (along, across), (depth, breadth) in zip(layout.centres, structure.sizes, strict=True):
            cards[round(along)].append((across + breadth / 2 + CLEARANCE, across - breadth / 2 - CLEARANCE))
            depths[round(along)] = max(depths[round(along)], depth)
        self._ranks = sorted(cards)
        self._cards = [sorted(cards[rank]) for rank in self._ranks]
        self._halves = [depths[rank] / 2 for rank in self._ranks]
        self._rank_of = {along: rank for rank, along in enumerate(self._ranks)}

    def route(self, edge: Pair, start: Point, end: Point) -> list[Point]:
        """The points that the edge passes, heading along the flow at each."""
        if self._layout.bends is not None:
            return [start, *self._layout.bends[edge], end]
        centres = self._layout.centres
        first, last = self._rank_of[round(centres[edge[0]][0])], self._rank_of[round(centres[edge[1]][0])]
        points = [start]
        if edge not in self._layout.implied:
            if (clear := self._ranks[first] + self._halves[first]) > start[0] + 2:
                points.append((clear, start[1]))
            for rank in range(first + 1, last):
                along, half = self._ranks[rank], self._halves[rank]
                across = self._lane(rank, _across_at(self._layout.splines.get(edge) or _line(start, end), along))
                # A lane that is nearly level with the last one looks better level.
                if abs(across - points[-1][1]) < 24 and self._lane(rank, points[-1][1]) == points[-1][1]:
                    across = points[-1][1]
                points += [(along - half, across), (along + half, across)]
        return [*points, end]

    def _lane(self, rank: int, across: float) -> float:
        """The nearest place to pass a rank without touching a card."""
        cards = self._cards[rank]
        index = bisect_left(cards, (across, across))
        if index == len(cards) or cards[index][1] >= across:
            return across
        high, low = cards[index]
        return low if across - low < high - across else high


def _line(start: Point, end: Point) -> list[Point]:
    return [start, start, end, end]


def _across_at(spline: list[Point], along: float) -> float:
    """Where a cubic spline crosses a rank."""
    for index in range(0, len(spline) - 3, 3):
        curve = spline[index : index + 4]
        if curve[3][0] >= along:
            low, high = 0.0, 1.0
            for _ in range(7):
                middle = (low + high) / 2
                low, high = (middle, high) if _on_curve(curve, middle, 0) < along else (low, middle)
            return _on_curve(curve, (low + high) / 2, 1)
    return spline[-1][1]


def _on_curve(curve: list[Point], t: float, axis: int) -> float:
    s = 1 - t
    return s**3 * curve[0][axis] + 3 * s * t * (s * curve[1][axis] + t * curve[2][axis]) + t**3 * curve[3][axis]


def path_through(points: Sequence[Point], top_down: bool) -> str:
    """SVG path data for points that are already on the page, as whole (x, y)."""
    data = [f"M{points[0][0]} {points[0][1]}"]
    for (x0, y0), (x1, y1) in pairwise(points):
        if top_down:
            middle = (y0 + y1) // 2
            data.append(f"C{x0} {middle} {x1} {middle} {x1} {y1}")
        else:
            middle = (x0 + x1) // 2
            data.append(f"C{middle} {y0} {middle} {y1} {x1} {y1}")
    return "".join(data)


def path_round(points: Sequence[Point]) -> str:
    """As `path_through`, for an edge that turns back: straight lines with rounded corners."""
    data = [f"M{points[0][0]} {points[0][1]}"]
    for (x0, y0), (x, y), (x1, y1) in zip(points, points[1:], points[2:], strict=False):
        # Each leg is level or upright, or nearly so, which makes these their lengths.
        before, after = abs(x - x0) + abs(y - y0), abs(x1 - x) + abs(y1 - y)
        radius = min(_CORNER, before // 2, after // 2)
        data.append(
            f"L{x + (x0 - x) * radius // before} {y + (y0 - y) * radius // before}"
            f"Q{x} {y} {x + (x1 - x) * radius // after} {y + (y1 - y) * radius // after}"
        )
    return f"{''.join(data)}L{points[-1][0]} {points[-1][1]}"
