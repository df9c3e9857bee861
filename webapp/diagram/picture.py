"""A job as cards and edges on a page. States are not part of it, so a replay never lays out again."""

import re
from collections import Counter, defaultdict
from functools import lru_cache
from statistics import fmean

from msgspec import Struct

from webapp.diagram.badges import BADGE_SIZE, badge_of
from webapp.diagram.layout import lay_out
from webapp.diagram.lettering import fitted, width_of
from webapp.diagram.routing import Router, path_round, path_through
from webapp.diagram.structure import Point, Structure
from webapp.engine.platforms import rules_for
from webapp.model.job import Dependency, Job, Task

HEIGHT, LOOP_HEIGHT = 60, 98
NARROWEST, WIDEST_FOR_WHEN, WIDEST = 176, 224, 300
NAME_SIZE, NAME_MARGINS = 14, 50
COMPACT_NARROWEST, COMPACT_MARGINS = 144, 22
MARGIN = 28
ARROW = 7

Spot = tuple[int, int]
Link = tuple[int, int, str | None]


class Port(Struct, frozen=True):
    """Where edges leave a card, from the card's own corner."""

    x: int
    y: int
    outcome: str | None = None


class Card(Struct, frozen=True):
    id: str
    task: Task
    name: str
    icon: str
    x: int
    y: int
    height: int
    ports: tuple[Port, ...]
    run_if: str
    """Empty for the default."""
    run_if_width: int
    implied: int
    """How many edges into it are drawn only when it, or their parent, is selected."""
    nested_name: str = ""
    nested_icon: str = ""


class Edge(Struct, frozen=True):
    id: str
    parent: str
    child: str
    outcome: str | None
    path: str
    label_at: Spot
    implied: bool
    awaited: bool = False
    """Nobody drew it: it leads to a finalizer, which waits for everything."""


class Picture(Struct, frozen=True):
    width: int
    height: int
    card_width: int
    top_down: bool
    compact: bool
    cards: list[Card]
    edges: list[Edge]

    @property
    def room(self) -> int:
        """The width that a card has for its state and note."""
        return self.card_width - (COMPACT_MARGINS + 14 if self.compact else NAME_MARGINS)


PLAIN_KEY = re.compile(r"[A-Za-z0-9_-]+")


def card_id(key: str) -> str:
    """The same from edit to edit, so that a card can glide to its new place."""
    return f"t-{key}" if PLAIN_KEY.fullmatch(key) else f"x-{key.encode().hex()}"


def edge_id(parent: str, child: str, outcome: str | None) -> str:
    return f"{card_id(parent)}.{card_id(child)}.{outcome or ''}"


@lru_cache(maxsize=1024)
def _badge_width(text: str) -> int:
    return round(width_of(text, BADGE_SIZE)) + 16 if text else 0


def picture_of(job: Job, top_down: bool = False, compact: bool = False) -> Picture:
    """Compact cards, for a phone, go without their type's icon."""
    rules = rules_for(job.platform)
    tasks = list(job.tasks.values())
    position = {key: n for n, key in enumerate(job.tasks)}
    margins, narrowest = (COMPACT_MARGINS, COMPACT_NARROWEST) if compact else (NAME_MARGINS, NARROWEST)
    widest = max(width_of(key, NAME_SIZE) for key in job.tasks) + margins
    labels = {badge_of(task, rules, WIDEST_FOR_WHEN - 32) for task in tasks}
    if (badge := max(_badge_width(label) for label in labels)) > max(narrowest, widest):
        widest = badge + 16
    # In steps, so that renaming a task seldom moves the others.
    width = int(min(WIDEST, max(narrowest, -(-widest // 16) * 16)))
    drawn = (map(Dependency, job.last_tasks) if task.finalizer else task.depends_on for task in tasks)
    links = tuple((position[on.task_key], n, on.outcome) for n, edges in enumerate(drawn) for on in edges)
    heights = tuple(LOOP_HEIGHT if task.for_each else HEIGHT for task in tasks)
    badges = [badge_of(task, rules, width - 24) for task in tasks]
    branching = frozenset(n for n, task in enumerate(tasks) if task.condition)
    # From above, an arrow must stop short of a Run if badge that comes near the middle of its card.
    shielded = frozenset(n for n, text in enumerate(badges) if top_down and _badge_width(text) + 22 > width / 2)
    plan = _plan(width, heights, branching, shielded, links, top_down, compact)

    implied = Counter(child for (_, child, _), line in zip(links, plan.lines, strict=True) if line[2])
    ids = [card_id(key) for key in job.tasks]
    cards = [
        Card(
            ids[n],
            task,
            fitted(task.key, NAME_SIZE, width - margins + 4),
            rules.task_type(task.kind).icon,
            *plan.corners[n],
            heights[n],
            plan.ports[n],
            badges[n],
            _badge_width(badges[n]),
            implied[n],
            fitted(task.worker.key, 12, width - 58) if task.for_each else "",
            rules.task_type(task.worker.kind).icon if task.for_each else "",
        )
        for n, task in enumerate(tasks)
    ]
    edges = [
        Edge(
            f"{ids[parent]}.{ids[child]}.{outcome or ''}",
            tasks[parent].key,
            tasks[child].key,
            outcome,
            *line,
            tasks[child].finalizer,
        )
        for (parent, child, outcome), line in zip(links, plan.lines, strict=True)
    ]
    return Picture(plan.width, plan.height, width, top_down, compact, cards, edges)


class _Plan(Struct, frozen=True):
    width: int
    height: int
    corners: list[Spot]
    ports: list[tuple[Port, ...]]
    lines: list[tuple[str, Spot, bool]]


@lru_cache(maxsize=128)
def _plan(
    width: int,
    heights: tuple[int, ...],
    branching: frozenset[int],
    shielded: frozenset[int],
    links: tuple[Link, ...],
    top_down: bool,
    compact: bool,
) -> _Plan:
    sizes = tuple((height, width) if top_down else (width, height) for height in heights)
    drop = 76 if compact and shielded else 62 if branching else 46
    gaps = (drop, 12 if compact else 26) if top_down else (76 if branching else 52, 30)
    margin = 12 if compact else MARGIN
    structure = Structure(sizes, tuple(dict.fromkeys(link[:2] for link in links)), gaps, compact)
    layout = lay_out(structure)
    centres, router = layout.centres, Router(structure, layout)

    # Each outcome leaves on the side where its tasks are, so that the two never cross.
    offsets: dict[tuple[int, str | None], float] = {}
    sides: dict[tuple[int, str | None], list[float]] = defaultdict(list)
    for parent, child, outcome in links:
        if outcome:
            sides[parent, outcome].append(centres[child][1])
    for task in branching:
        true, false = (fmean(sides[task, outcome] or [centres[task][1]]) for outcome in ("true", "false"))
        reach = (width / 5 if top_down else 15) * (1 if true <= false else -1)
        offsets |= {(task, "true"): -reach, (task, "false"): reach}

    def exit_of(task: int, outcome: str | None) -> Point:
        return centres[task][0] + sizes[task][0] / 2, centres[task][1] + offsets.get((task, outcome), 0)

    routes = [
        router.route(
            (parent, child),
            exit_of(parent, outcome),
            (centres[child][0] - sizes[child][0] / 2 - ARROW - 10 * (child in shielded), centres[child][1]),
        )
        for parent, child, outcome in links
    ]
    starts = [
        (along - depth / 2, across - breadth / 2)
        for (along, across), (depth, breadth) in zip(centres, sizes, strict=True)
    ]
    ends = [(along + depth, across + breadth) for (along, across), (depth, breadth) in zip(starts, sizes, strict=True)]
    bends = [point for route in routes for point in route[1:-1]]
    along0, across0 = (min(values) - margin for values in zip(*starts, *bends, strict=True))
    along1, across1 = (max(values) + margin for values in zip(*ends, *bends, strict=True))

    def on_page(point: Point) -> Spot:
        along, across = round(point[0] - along0), round(point[1] - across0)
        return (across, along) if top_down else (along, across)

    corners = list(map(on_page, starts))

    def port(task: int, outcome: str | None) -> Port:
        x, y = on_page(exit_of(task, outcome))
        return Port(x - corners[task][0], y - corners[task][1], outcome)

    lines = []
    for link, route in zip(links, routes, strict=True):
        spots = list(map(on_page, route))
        middle = ((spots[0][0] + spots[1][0]) // 2, (spots[0][1] + spots[1][1]) // 2)
        path = path_round(spots) if link[:2] in layout.returning else path_through(spots, top_down)
        lines.append((path, middle, link[:2] in layout.implied))
    ports: list[tuple[Port, ...]] = [
        (port(task, "true"), port(task, "false")) if task in branching else (port(task, None),)
        for task in range(len(sizes))
    ]
    return _Plan(*on_page((along1, across1)), corners, ports, lines)
