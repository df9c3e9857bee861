"""Where cards and edges go, and what Graphviz is asked."""

import json
import random
import re
import socket
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations, pairwise

import pytest
from formats.editing import job_in

from webapp.diagram import graphviz_worker, layout, picture
from webapp.diagram.export import diagram_file
from webapp.diagram.picture import ARROW, picture_of
from webapp.diagram.workers import Workers
from webapp.engine.simulate import simulate
from webapp.formats.samples import samples
from webapp.formats.source import job_of
from webapp.model.scenario import Scenario, Script


def job_with(parents, **settings):
    tasks = [
        {"task_key": key, "depends_on": [{"task_key": parent} for parent in own], **settings}
        for key, own in parents.items()
    ]
    return job_in(json.dumps({"tasks": tasks}))


def tangled(count):
    chance = random.Random(count)
    return job_with({f"t{n}": [f"t{p}" for p in chance.sample(range(n), min(n, 2))] for n in range(count)})


DIAMOND = {"a": [], "b": ["a"], "c": ["a"], "d": ["b", "c"]}
CHAIN = {f"t{n}": [f"t{n - 1}"] * bool(n) for n in range(30)}
FAN = {f"t{n}": [] for n in range(300)}
LONG = {f"t{n}": [f"t{n - 1}"] * bool(n) for n in range(150)}


def mixed(parents):
    """With If/else cards, which have two ports, and For each cards, which are taller."""
    tasks = [
        {
            "task_key": key,
            "depends_on": [{"task_key": on, "outcome": None if int(on[1:]) % 3 else "true"} for on in own],
        }
        for key, own in parents.items()
    ]
    for task in tasks[::3]:
        task["condition_task"] = {"op": "EQUAL_TO", "left": "a", "right": "a"}
    for task in tasks[1::3]:
        task["for_each_task"] = {"inputs": "[1]", "task": {"task_key": f"each_{task['task_key']}"}}
    return job_in(json.dumps({"tasks": tasks}))


def layers(width, depth):
    """Too much for this process, and a shape that Graphviz suits."""
    return job_with(
        {
            f"t{rank}_{n}": [f"t{rank - 1}_{(n + k) % width}" for k in range(3 * bool(rank))]
            for rank in range(depth)
            for n in range(width)
        }
    )


WRAPPED = {
    "fan": job_with(FAN | {"all": list(FAN)}),
    "long": job_with(LONG | {"alert": list(LONG)}),
    "long and mixed": mixed(LONG | {f"t{n}": ["t70"] for n in range(150, 170)} | {"t170": ["t0", "t149"]}),
    "wide and mixed": mixed({f"t{n}": [f"t{n % 3}"] * (n > 2) for n in range(90)} | {"t90": ["t0", "t6", "t40"]}),
    "very tangled": tangled(400),
}
JOBS = {
    **WRAPPED,
    **{name: job_of(sample.source) for name, sample in samples().items()},
    "one": job_with({"a": []}),
    "apart": job_with({key: [] for key in ("a", "b" * 100, "c")}),
    "alert": job_with(CHAIN | {"alert": list(CHAIN)}),
    "tangled": tangled(40),
    "large": layers(15, 12),
}


@pytest.fixture(autouse=True)
def nothing_remembered():
    yield
    layout.lay_out.cache_clear()
    picture._plan.cache_clear()


@pytest.fixture
def asked(monkeypatch):
    """The DOT of each layout."""
    layout.lay_out.cache_clear()
    picture._plan.cache_clear()
    texts = []
    monkeypatch.setattr(layout, "run_dot", lambda dot: texts.append(dot) or graphviz_worker.run_dot(dot))
    return texts


def assert_sound(drawn, job):
    width, cards = drawn.card_width, {card.task.key: card for card in drawn.cards}
    assert list(cards) == list(job.tasks)
    assert len(drawn.edges) == sum(map(len, job.parents.values()))
    for card in drawn.cards:
        assert 0 <= card.x <= drawn.width - width
        assert 0 <= card.y <= drawn.height - card.height
    for one, other in combinations(drawn.cards, 2):
        assert abs(one.x - other.x) > width or one.y + one.height < other.y or other.y + other.height < one.y
    for edge in drawn.edges:
        parent, child = cards[edge.parent], cards[edge.child]
        x0, y0, *_, x1, y1 = map(int, re.findall(r"-?\d+", edge.path))
        turns_back = "Q" in edge.path
        [port] = [port for port in parent.ports if port.outcome == edge.outcome]
        assert (x0, y0) == (parent.x + port.x, parent.y + port.y)
        if drawn.top_down:
            # The arrow's head reaches 4 to each side, and wants 10 more of clear space.
            badge = 10 if 8 + child.run_if_width > width / 2 - 4 - 10 else 0
            wanted = (parent.y + parent.height, child.x + width / 2, child.y - badge - ARROW)
            assert (y0, x1, y1) == pytest.approx(wanted, abs=1)
            assert y0 < y1 or turns_back
        else:
            wanted = (parent.x + width, child.x - ARROW, child.y + child.height / 2)
            assert (x0, x1, y1) == pytest.approx(wanted, abs=1)
            assert x0 < x1 or turns_back


@pytest.mark.parametrize("top_down", [False, True])
@pytest.mark.parametrize("name", JOBS)
def test_cards_never_overlap_and_edges_join_them(name, top_down):
    assert_sound(picture_of(JOBS[name], top_down), JOBS[name])


@pytest.mark.parametrize("top_down", [False, True])
@pytest.mark.parametrize("name", WRAPPED)
def test_a_wide_or_long_job_is_wrapped_to_a_screen_with_no_edge_behind_a_card(name, top_down):
    drawn = picture_of(WRAPPED[name], top_down)
    assert 1 / 6 < drawn.width / drawn.height < 6
    middles = set()
    for edge in drawn.edges:
        spots = [(int(x), int(y)) for x, y in re.findall(r"(-?\d+) (-?\d+)(?=[A-Z]|$)", edge.path)]
        for (x0, y0), (x1, y1) in pairwise(spots):
            middles.update((x0 + (x1 - x0) * part, y0 + (y1 - y0) * part) for part in (0.2, 0.5, 0.8))
    for card in drawn.cards:
        right, bottom = card.x + drawn.card_width, card.y + card.height
        assert not [(x, y) for x, y in middles if card.x < x < right and card.y < y < bottom]


def test_on_a_phone_a_root_stays_at_the_top_if_that_is_narrower():
    job = job_with({"a": [], "b": ["a"], "c": ["a"], "d": ["a"], "late": [], "e": ["b", "c", "d", "late"]})
    narrow, roomy = picture_of(job, True, compact=True), picture_of(job, True)
    assert max(Counter(card.y for card in narrow.cards).values()) == 3
    assert max(Counter(card.y for card in roomy.cards).values()) == 4


def test_the_implied_edges_of_a_hub_are_counted_on_its_card():
    drawn = picture_of(JOBS["alert"])
    assert [edge.parent for edge in drawn.edges if edge.child == "alert" and not edge.implied] == ["t29"]
    assert drawn.cards[-1].implied == 29


def test_only_a_change_of_structure_lays_out_again(asked):
    job = job_with(DIAMOND)
    picture_of(job)
    picture_of(job_with(DIAMOND, run_if="AT_LEAST_ONE_FAILED", disabled=True))
    diagram_file(job, simulate(job, Scenario(tasks={"b": Script(attempts=("fail",))})))
    diagram_file(job, simulate(job, Scenario()), step=2)
    assert len(asked) == 1
    picture_of(job_with(DIAMOND | {"e": ["d"]}))
    assert len(asked) == 2


def test_graphviz_is_told_the_same_whatever_the_names(asked):
    names = dict(zip(DIAMOND, ("<b>", 'x"]', "a:b", "node"), strict=True))
    picture_of(job_with({names[key]: [names[parent] for parent in own] for key, own in DIAMOND.items()}))
    layout.lay_out.cache_clear()
    picture._plan.cache_clear()
    picture_of(job_with(DIAMOND))
    hostile, plain = asked
    assert hostile == plain


@pytest.fixture
def workers(monkeypatch, asked):
    own = Workers(graphviz_worker.__name__, most=2)
    monkeypatch.setattr(layout, "WORKERS", own)
    yield own
    own.stop()


@pytest.fixture
def plain(monkeypatch):
    """The number of tasks in each plain layout."""
    in_grid, sizes = layout.in_grid, []
    monkeypatch.setattr(layout, "in_grid", lambda *given: sizes.append(len(given[0].sizes)) or in_grid(*given))
    return sizes


def test_a_large_job_is_laid_out_once_whatever_its_run_if_and_states(workers, monkeypatch):
    ask, questions, job = workers.ask, [], JOBS["large"]
    monkeypatch.setattr(workers, "ask", lambda dot, seconds: questions.append(dot) or ask(dot, 60))
    picture_of(job)
    picture_of(job_with(job.parents, run_if="ALL_DONE"))
    diagram_file(job, simulate(job, Scenario(tasks={"t0_0": Script(attempts=("fail",))})), step=40)
    assert len(questions) == 1


@pytest.mark.parametrize(
    ("program", "limit"),
    [("import os; input(); os.kill(os.getpid(), 9)", 60), ("input(); input()", 0.05)],
    ids=["killed", "too slow"],
)
def test_the_plain_layout_takes_over_from_a_worker_that_gives_no_answer(workers, plain, monkeypatch, program, limit):
    with monkeypatch.context() as patch:
        patch.setattr(workers, "command", [sys.executable, "-c", program])
        patch.setattr(layout, "TIME_LIMIT", limit)
        assert_sound(picture_of(JOBS["large"]), JOBS["large"])
    assert plain == [180]
    assert workers.ask("digraph {0}", 60).startswith("graph ")


def test_a_layout_that_hangs_holds_up_no_other(workers, plain, monkeypatch):
    monkeypatch.setattr(layout, "TIME_LIMIT", 60)
    with socket.create_server(("127.0.0.1", 0)) as server, ThreadPoolExecutor() as threads:
        server.settimeout(60)
        stuck = f"import socket; input(); socket.create_connection({server.getsockname()}).recv(1)"

        def hang(job):
            """A layout that goes on until its line is closed."""
            with monkeypatch.context() as patch:
                patch.setattr(workers, "command", [sys.executable, "-c", stuck])
                patch.setattr(workers, "_idle", [])
                return threads.submit(picture_of, job), server.accept()[0]

        first, line = hang(layers(15, 13))
        with line:
            picture_of(job_with(DIAMOND))
            picture_of(JOBS["large"])
            assert plain == []
            second, other_line = hang(layers(15, 14))
            with other_line:
                # With every worker taken, a large job gets the plain layout without waiting.
                picture_of(layers(15, 15))
                assert plain == [225]
                assert not first.done()
                assert not second.done()
    assert sorted(plain) == [195, 210, 225]


def test_a_worker_that_died_while_idle_is_replaced(workers):
    first = workers.ask("digraph {0->1}", 60)
    [process] = workers._idle
    process.kill()
    process.wait()
    assert "edge 0 1" in first
    assert workers.ask("digraph {0->1}", 60) == first
