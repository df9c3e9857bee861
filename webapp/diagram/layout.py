"""Where the cards go. Graphviz sees only numbers and sizes, so no user's text reaches its parser.

Positions are (along, across): along the flow of the job, and across it. That makes left-right and top-down one problem.
"""

from collections import defaultdict
from functools import lru_cache

import graphviz
from msgspec import Struct

from webapp.diagram.graphviz_worker import WORKER, run_dot

Point = tuple[float, float]
Pair = tuple[int, int]

TIME_LIMIT = 4.0
HUB = 12
"""A task with more parents than this has its already-implied edges left out of the layout."""

_POINTS_PER_INCH = 72
_CAREFUL_SPAN = 140
_IN_PROCESS_SPAN = 400
_MOST_SPAN = 60_000
_QUICK = {"nslimit": "0.2", "nslimit1": "1", "mclimit": "0.05", "remincross": "false", "splines": "none"}


class Structure(Struct, frozen=True):
    sizes: tuple[Point, ...]
    edges: tuple[Pair, ...]
    """Distinct (parent, child) positions in `sizes`."""
    gaps: Point


class Layout(Struct, frozen=True):
    centres: list[Point]
    routes: dict[Pair, list[Point]]
    """Graphviz's spline for an edge, where it drew one."""
    implied: frozenset[Pair]
    span: int
    """About how many ranks all the edges cross together, which is what a layout costs."""


@lru_cache(maxsize=128)
def lay_out(structure: Structure) -> Layout:
    parents: list[list[int]] = [[] for _ in structure.sizes]
    children: list[list[int]] = [[] for _ in structure.sizes]
    for parent, child in structure.edges:
        parents[child].append(parent)
        children[parent].append(child)
    ranks, ancestors = _ranks_and_ancestors(parents, children)
    implied: set[Pair] = set()
    for child, own in enumerate(parents):
        if len(own) > HUB:
            reached = 0
            for parent in own:
                reached |= ancestors[parent]
            implied.update((parent, child) for parent in own if reached >> parent & 1)
    edges = [edge for edge in structure.edges if edge not in implied]
    span = sum(ranks[child] - ranks[parent] for parent, child in edges)

    plain = None
    if span <= _MOST_SPAN:
        dot = _dot(structure, edges, careful=span <= _CAREFUL_SPAN and len(parents) < 80)
        plain = run_dot(dot) if span <= _IN_PROCESS_SPAN else WORKER.run(dot, TIME_LIMIT)
    centres, routes = _read_plain(plain, len(parents)) if plain else (_in_columns(structure, ranks, parents), {})
    return Layout(centres, routes, frozenset(implied), span)


def _ranks_and_ancestors(parents: list[list[int]], children: list[list[int]]) -> tuple[list[int], list[int]]:
    """Each task's depth, and its ancestors as bits."""
    ranks, ancestors = [0] * len(parents), [0] * len(parents)
    waiting = list(map(len, parents))
    ready = [task for task, count in enumerate(waiting) if not count]
    for task in ready:
        for child in children[task]:
            ranks[child] = max(ranks[child], ranks[task] + 1)
            ancestors[child] |= ancestors[task] | 1 << task
            waiting[child] -= 1
            if not waiting[child]:
                ready.append(child)
    return ranks, ancestors


def _dot(structure: Structure, edges: list[Pair], careful: bool) -> str:
    def inches(points: float) -> str:
        return f"{points / _POINTS_PER_INCH:.3f}"

    along, across = structure.gaps
    usual = min(structure.sizes)
    graph = graphviz.Digraph(
        graph_attr={"ranksep": inches(along), "nodesep": inches(across)} | ({} if careful else _QUICK),
        node_attr={
            "shape": "box",
            "fixedsize": "true",
            "label": "",
            "height": inches(usual[0]),
            "width": inches(usual[1]),
        },
        edge_attr={"arrowhead": "none"},
    )
    # The names are numbers, which need none of the quoting that `node` and `edge` spend their time on.
    graph.body += [
        f"{n};" if size == usual else f"{n}[height={inches(size[0])} width={inches(size[1])}];"
        for n, size in enumerate(structure.sizes)
    ]
    graph.body += [f"{parent}->{child};" for parent, child in edges]
    return str(graph.source)


def _read_plain(plain: str, count: int) -> tuple[list[Point], dict[Pair, list[Point]]]:
    lines = [line.split() for line in plain.replace("\\\n", "").splitlines()]
    top = float(lines[0][3])

    def point(x: str, y: str) -> Point:
        return (top - float(y)) * _POINTS_PER_INCH, float(x) * _POINTS_PER_INCH

    centres: list[Point] = [(0, 0)] * count
    routes = {}
    for line in lines:
        if line[0] == "node":
            centres[int(line[1])] = point(line[2], line[3])
        elif line[0] == "edge" and line[3].isdigit():
            numbers = line[4 : 4 + 2 * int(line[3])]
            routes[int(line[1]), int(line[2])] = list(map(point, numbers[::2], numbers[1::2]))
    return centres, routes


def _in_columns(structure: Structure, ranks: list[int], parents: list[list[int]]) -> list[Point]:
    """The plain layout for when Graphviz would take too long: each rank in the order of its parents."""
    step = [max(size[axis] for size in structure.sizes) + structure.gaps[axis] for axis in (0, 1)]
    columns: dict[int, list[int]] = defaultdict(list)
    for task, rank in enumerate(ranks):
        columns[rank].append(task)
    centres: list[Point] = [(0, 0)] * len(ranks)
    for rank, column in sorted(columns.items()):
        column.sort(key=lambda task: sum(centres[parent][1] for parent in parents[task]) / max(1, len(parents[task])))
        for place, task in enumerate(column):
            centres[task] = (rank * step[0], (place - len(column) / 2) * step[1])
    return centres
