"""Where the cards go. Graphviz sees only numbers and sizes, so no user's text reaches its parser."""

from collections.abc import Sequence
from functools import lru_cache

import graphviz

from webapp.diagram.graphviz_worker import run_dot
from webapp.diagram.grid import in_grid
from webapp.diagram.structure import Layout, Pair, Point, Structure
from webapp.diagram.workers import Workers

WORKERS = Workers(run_dot.__module__, most=3)
TIME_LIMIT = 4.0
HUB = 12
"""A task with more parents than this has its already-implied edges left out of the layout."""
LONGEST_LINE = 40
"""More cards than this in one rank, or more ranks than this in a thin job, are wrapped."""

_POINTS_PER_INCH = 72
# The span is about how many ranks all the edges cross together, which is what Graphviz's time depends on.
_CAREFUL_SPAN = 140
_IN_PROCESS_SPAN = 400
_MOST_SPAN = 3000
_MOST_RANKS_PASSED = 1000
"""Graphviz makes room for each edge at each rank that it passes, so many long edges scatter the cards."""
_QUICK = {"nslimit": "0.2", "nslimit1": "1", "mclimit": "0.05", "remincross": "false", "splines": "none"}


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

    members: list[list[int]] = [[] for _ in range(max(ranks) + 1)]
    for task, rank in enumerate(ranks):
        members[rank].append(task)
    widest = max(map(len, members))
    shapely = widest <= LONGEST_LINE and len(members) <= max(LONGEST_LINE, 4 * widest)
    if shapely and span <= min(_MOST_SPAN, len(edges) + _MOST_RANKS_PASSED):
        careful = span <= _CAREFUL_SPAN and len(parents) < 80
        dots = [_dot(structure, edges, careful)]
        # Graphviz pulls a root down beside its child, where it may widen the picture.
        if structure.narrow and careful and len(members[0]) > 1:
            dots.append(_dot(structure, edges, careful, first=members[0]))
        answers = [run_dot(dot) if span <= _IN_PROCESS_SPAN else WORKERS.ask(dot, TIME_LIMIT) for dot in dots]
        if layouts := [_read_plain(plain, len(parents), frozenset(implied)) for plain in answers if plain]:
            return min(layouts, key=_breadth)
    return in_grid(structure, members, edges, frozenset(implied))


def _breadth(layout: Layout) -> float:
    across = [centre[1] for centre in layout.centres]
    return round(max(across) - min(across))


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


def _dot(structure: Structure, edges: list[Pair], careful: bool, first: Sequence[int] = ()) -> str:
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
    if first:
        graph.body.append(f"{{rank=min;{';'.join(map(str, first))}}}")
    return str(graph.source)


def _read_plain(plain: str, count: int, implied: frozenset[Pair]) -> Layout:
    lines = [line.split() for line in plain.replace("\\\n", "").splitlines()]
    top = float(lines[0][3])

    def point(x: str, y: str) -> Point:
        return (top - float(y)) * _POINTS_PER_INCH, float(x) * _POINTS_PER_INCH

    centres: list[Point] = [(0, 0)] * count
    splines = {}
    for line in lines:
        if line[0] == "node":
            centres[int(line[1])] = point(line[2], line[3])
        elif line[0] == "edge" and line[3].isdigit():
            numbers = line[4 : 4 + 2 * int(line[3])]
            splines[int(line[1]), int(line[2])] = list(map(point, numbers[::2], numbers[1::2]))
    return Layout(centres, implied, splines)
