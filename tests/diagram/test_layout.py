"""Where cards and edges go, and what Graphviz is asked."""

import json
import random
import re
import sys
from itertools import combinations

import pytest
from formats.editing import job_in

from webapp.diagram import graphviz_worker, layout, picture
from webapp.diagram.export import standalone_svg
from webapp.diagram.picture import ARROW, picture_of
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
JOBS = {
    **{name: job_of(sample.source) for name, sample in samples().items()},
    "one": job_with({"a": []}),
    "apart": job_with({key: [] for key in ("a", "b" * 100, "c")}),
    "alert": job_with(CHAIN | {"alert": list(CHAIN)}),
    "tangled": tangled(40),
    "large": tangled(200),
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
        [port] = [port for port in parent.ports if port.outcome == edge.outcome]
        assert (x0, y0) == (parent.x + port.x, parent.y + port.y)
        if drawn.top_down:
            wanted = (parent.y + parent.height, child.x + width / 2, child.y - ARROW)
            assert (y0, x1, y1) == pytest.approx(wanted, abs=1)
            assert y0 < y1
        else:
            wanted = (parent.x + width, child.x - ARROW, child.y + child.height / 2)
            assert (x0, x1, y1) == pytest.approx(wanted, abs=1)
            assert x0 < x1


@pytest.mark.parametrize("top_down", [False, True])
@pytest.mark.parametrize("name", JOBS)
def test_cards_never_overlap_and_edges_join_them(name, top_down):
    assert_sound(picture_of(JOBS[name], top_down), JOBS[name])


def test_the_implied_edges_of_a_hub_are_counted_on_its_card():
    drawn = picture_of(JOBS["alert"])
    assert [edge.parent for edge in drawn.edges if edge.child == "alert" and not edge.implied] == ["t29"]
    assert drawn.cards[-1].implied == 29


def test_only_a_change_of_structure_lays_out_again(asked):
    job = job_with(DIAMOND)
    picture_of(job)
    picture_of(job_with(DIAMOND, run_if="AT_LEAST_ONE_FAILED", disabled=True))
    standalone_svg(job, simulate(job, Scenario(tasks={"b": Script(attempts=("fail",))})))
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
def worker(monkeypatch, asked):
    own = graphviz_worker.Worker()
    monkeypatch.setattr(layout, "WORKER", own)
    yield own
    own.stop()


@pytest.mark.parametrize(
    ("program", "limit"),
    [("import os; input(); os.kill(os.getpid(), 9)", 60), ("input(); input()", 0.05)],
    ids=["killed", "too slow"],
)
def test_the_plain_layout_takes_over_from_a_worker_that_gives_no_answer(worker, monkeypatch, program, limit):
    start, plain, used = graphviz_worker.subprocess.Popen, layout._in_columns, []
    with monkeypatch.context() as patch:
        patch.setattr(graphviz_worker.subprocess, "Popen", lambda _, **io: start([sys.executable, "-c", program], **io))
        patch.setattr(layout, "_in_columns", lambda *given: used.append(True) or plain(*given))
        patch.setattr(layout, "TIME_LIMIT", limit)
        assert_sound(picture_of(JOBS["large"]), JOBS["large"])
    assert used == [True]
    assert worker.run("digraph {0}", 60).startswith("graph ")


def test_a_worker_that_died_while_idle_is_replaced(worker):
    first = worker.run("digraph {0->1}", 60)
    worker._process.kill()
    worker._process.wait()
    assert "edge 0 1" in first
    assert worker.run("digraph {0->1}", 60) == first
