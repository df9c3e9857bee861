"""The plain layout, for graphs that Graphviz would make too wide or too long to use, or take too long over.

Cards stand in rows. A wide rank wraps into a block of several columns, and a long job into bands, like lines of
text. Edges keep to the lanes between rows, so that none passes behind a card and those of a hub merge.
"""

from collections.abc import Iterable
from math import ceil, sqrt

from msgspec import Struct

from webapp.diagram.structure import Layout, Pair, Point, Structure

_ASPECT = 1.6
_LONGEST_IN_BANDS = 3
"""A job stays in one band until it is this many bands long."""
_LANES = 16
_LEAVING, _ARRIVING = 0.26, 0.44
"""How far into the gaps below and above a row its lanes are. Apart, so that no two edges seem to be one."""
_CROSSING_PER_ROW, _WIDEST_CROSSING = 6, 240


class _Block(Struct):
    """One rank."""

    tasks: list[int]
    columns: int
    rows: int
    band: int = 0
    start: float = 0
    end: float = 0


def in_grid(structure: Structure, ranks: list[list[int]], edges: list[Pair], implied: frozenset[Pair]) -> Layout:
    """`edges` are those that are not implied."""
    grid = _Grid(structure, _untangled(ranks, edges, len(structure.sizes)))
    band = [block.band for block in grid.block_of]
    returning = frozenset(edge for edge in structure.edges if band[edge[0]] != band[edge[1]])
    bends = {
        edge: grid.way_round(*edge, outer=edge in implied) if edge in returning else grid.way_on(*edge)
        for edge in structure.edges
    }
    return Layout(grid.centres, implied, bends=bends, returning=returning)


def _untangled(ranks: list[list[int]], edges: list[Pair], count: int) -> list[list[int]]:
    """Each rank in the order of where its tasks' neighbours are, on average."""
    parents: list[list[int]] = [[] for _ in range(count)]
    children: list[list[int]] = [[] for _ in range(count)]
    for parent, child in edges:
        parents[child].append(parent)
        children[parent].append(child)
    ranks = [sorted(rank) for rank in ranks]
    place = [0.5] * count

    def sweep(order: Iterable[list[int]], neighbours: list[list[int]]) -> None:
        for rank in order:
            for task in rank:
                if own := neighbours[task]:
                    place[task] = sum(map(place.__getitem__, own)) / len(own)
            rank.sort(key=place.__getitem__)
            for n, task in enumerate(rank):
                place[task] = (n + 0.5) / len(rank)

    sweep(ranks, parents)
    for _ in range(2):
        sweep(reversed(ranks), children)
        sweep(ranks, parents)
    return ranks


class _Grid:
    def __init__(self, structure: Structure, ranks: list[list[int]]) -> None:
        self._depth, self._breadth = map(max, zip(*structure.sizes, strict=True))
        self._gap, self._row_gap = structure.gaps[0], structure.gaps[1] + _LANES
        self._step, self._row_step = self._depth + self._gap, self._breadth + self._row_gap
        count = len(structure.sizes)
        most_rows = ceil(sqrt(count * self._step / self._row_step / _ASPECT))
        self._blocks = []
        for rank in ranks:
            columns = ceil(len(rank) / most_rows)
            self._blocks.append(_Block(rank, columns, ceil(len(rank) / columns)))
        bands = self._fold(structure.narrow)
        self._margin = max(block.end for block in self._blocks) + self._gap / 2

        self.centres: list[Point] = [(0, 0)] * count
        self.block_of = [self._blocks[0]] * count
        self._rank_of = [0] * count
        self._tops: list[float] = [0]
        band_rows = [max(block.rows for block in band) for band in bands]
        for rows in band_rows:
            self._tops.append(self._tops[-1] + rows * self._row_step + 2 * _LANES)
        for number, block in enumerate(self._blocks):
            # By whole rows, so that a lane runs clear from one end of the band to the other.
            first_row = (band_rows[block.band] - block.rows) // 2
            for n, task in enumerate(block.tasks):
                row, column = divmod(n, block.columns)
                across = self._tops[block.band] + (first_row + row + 0.5) * self._row_step
                self.centres[task] = (block.start + column * self._step + self._depth / 2, across)
                self.block_of[task], self._rank_of[task] = block, number

    def _fold(self, narrow: bool) -> list[list[_Block]]:
        """Give each block its band and its place along it."""
        area = sum(block.columns * (block.rows + 0.3) for block in self._blocks) * self._step * self._row_step
        length = sqrt(area * _ASPECT)
        folds = not narrow and sum(block.columns for block in self._blocks) * self._step > _LONGEST_IN_BANDS * length
        bands: list[list[_Block]] = [[]]
        for block in self._blocks:
            if folds and bands[-1] and bands[-1][-1].end > length:
                bands.append([])
            if bands[-1]:
                before = bands[-1][-1]
                # The more rows the edges change between, the more room they need to be told apart.
                crossing = min(_WIDEST_CROSSING, _CROSSING_PER_ROW * max(before.rows, block.rows))
                block.start = before.end + max(self._gap, crossing)
            block.band, block.end = len(bands) - 1, block.start + block.columns * self._step - self._gap
            bands[-1].append(block)
        return bands

    def _leaving(self, task: int) -> Point:
        along, across = self.centres[task]
        return along + self._depth / 2, across + self._breadth / 2 + self._row_gap * _LEAVING

    def way_on(self, parent: int, child: int) -> list[Point]:
        """Along the parent's lane, over to the child's just before its block, and along that."""
        bends = []
        along, lane = self._leaving(parent)
        if along + self._gap < (last := self._blocks[self._rank_of[child] - 1].end):
            bends += [(along + self._gap, lane), (last, lane)]
        along, across = self.centres[child]
        if (first := self.block_of[child].start) < (turn := along - self._depth / 2 - self._gap):
            lane = across - self._breadth / 2 - self._row_gap * _ARRIVING
            bends += [(first, lane), (turn, lane)]
        return bends

    def way_round(self, parent: int, child: int, outer: bool) -> list[Point]:
        """Out to the margin, down to the child's band, and back above it. Implied edges keep to an outer track."""
        along, lane = self._leaving(parent)
        across, track = self.centres[parent][1], _LANES * outer
        margin, gutter = self._margin + track, self._tops[self.block_of[child].band] - _LANES + track
        turn, level = self.centres[child][0] - self._depth / 2 - self._gap * 0.6, self.centres[child][1]
        if along + self._gap > self._margin:
            bends = [(margin, across)]
        else:
            bends = [(along + self._gap * 0.4, across), (along + self._gap * 0.4, lane), (margin, lane)]
        return [*bends, (margin, gutter), (turn, gutter), (turn, level)]
