"""Random edits, undos, redos and restarts from two tabs, against a model that is a list of graphs."""

import graphlib
from copy import deepcopy
from itertools import count

import pytest
import yaml
from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test
from stress.hunting import SCALE, SEED
from web.visiting import HTMX, Page

from webapp.store.database import default_url

TEXTS = {
    "yaml": """\
# Nightly
resources:
  jobs:
    orders:
      tags: {team: data}  # kept
      tasks:
        - task_key: a
        - task_key: b
          depends_on: [{task_key: a}]
""",
    "json": '{"tags": {"team": "data"},\n'
    ' "tasks": [{"task_key": "a"}, {"task_key": "b", "depends_on": [{"task_key": "a"}]}]}',
}
FIRST = {"a": {"after": set()}, "b": {"after": {"a"}}}

tabs, tasks = st.sampled_from((0, 0, 0, 1)), st.integers(0, 5)


def has_cycle(graph):
    try:
        graphlib.TopologicalSorter({key: task["after"] for key, task in graph.items()}).prepare()
    except graphlib.CycleError:
        return True
    return False


class Editing(RuleBasedStateMachine):
    def __init__(self, restart, form):
        super().__init__()
        self._restart, self._form, self.visitor = restart, form, restart()
        self.path = self.visitor.open(TEXTS[form])
        self.graphs, self.at, self.texts = [FIRST], 0, {}
        self.versions, self.behind = [self.shown_version()] * 2, set()

    def shown_version(self, page=None):
        page = page or self.visitor.page(f"{self.path}/design")
        assert set(page.values("data-task")) == self.graphs[self.at].keys()
        return page.values("data-version")[0]

    def draft(self, *numbers):
        graph = deepcopy(self.graphs[self.at])
        return graph, *(sorted(graph)[number % len(graph)] for number in numbers)

    def send(self, tab, do, *, refused=False, **fields):
        """The reply, if the edit was made."""
        form = {"do": do, "version": self.versions[tab]} | fields
        response = self.visitor.client.post(f"{self.path}/design", data=form, headers=HTMX)
        assert ("Dagplay-Stale" in response.headers) == (tab in self.behind)
        if tab in self.behind:
            self.behind.remove(tab)
            self.versions[tab] = self.shown_version(Page(response))
            return None
        assert ("Dagplay-Refused" in response.headers) == refused, response.text[:200]
        return None if refused else Page(response)

    def move(self, tab, page, to):
        self.behind |= {1 - tab} if to != self.at else set()
        self.at = to
        self.versions[tab] = self.shown_version(page)

    def edit(self, tab, graph, do, **fields):
        if (page := self.send(tab, do, **fields)) and graph != self.graphs[self.at]:
            self.graphs[self.at + 1 :] = [graph]
            self.texts = {at: text for at, text in self.texts.items() if at <= self.at}
            self.move(tab, page, self.at + 1)

    @rule(tab=tabs, parent=tasks)
    def add(self, tab, parent):
        graph, parent = self.draft(parent)
        graph[next(key for n in count(1) if (key := f"task_{n}") not in graph)] = {"after": {parent}}
        self.edit(tab, graph, "add", task=parent)

    @rule(tab=tabs, key=tasks)
    def delete(self, tab, key):
        graph, key = self.draft(key)
        graph = {other: task | {"after": task["after"] - {key}} for other, task in graph.items() if other != key}
        self.edit(tab, graph, "delete", task=key, refused=not graph)

    @rule(tab=tabs, key=tasks, new=st.sampled_from(("a", "b", "no", "010", "null", "1e3", "-", "two words")))
    def rename(self, tab, key, new):
        graph, key = self.draft(key)
        refused, names = " " in new or (new != key and new in graph), dict(zip(graph, graph, strict=True)) | {key: new}
        graph = {names[other]: task | {"after": set(map(names.get, task["after"]))} for other, task in graph.items()}
        self.edit(tab, graph, "rename", task=key, value=new, refused=refused)

    @rule(tab=tabs, key=tasks, parent=tasks)
    def connect_or_disconnect(self, tab, key, parent):
        graph, key, parent = self.draft(key, parent)
        graph[key]["after"] ^= {parent}
        do = "connect" if parent in graph[key]["after"] else "disconnect"
        self.edit(tab, graph, do, task=key, parent=parent, refused=has_cycle(graph))

    @rule(tab=tabs, key=tasks, run_if=st.sampled_from(("ALL_DONE", "ALL_FAILED", "ALL_SUCCESS")))
    def set_run_if(self, tab, key, run_if):
        graph, key = self.draft(key)
        graph[key]["run_if"] = run_if
        if run_if == "ALL_SUCCESS":
            del graph[key]["run_if"]
        self.edit(tab, graph, "run-if", task=key, value=run_if)

    @rule(tab=tabs, key=tasks)
    def toggle_disabled(self, tab, key):
        graph, key = self.draft(key)
        if not graph[key].pop("disabled", False):
            graph[key]["disabled"] = True
        self.edit(tab, graph, "toggle-disabled", task=key)

    @rule(tab=tabs, steps=st.lists(st.sampled_from((-1, -1, 1)), min_size=1, max_size=4))
    def undo_and_redo(self, tab, steps):
        for step in steps:
            if page := self.send(tab, "undo" if step < 0 else "redo"):
                self.move(tab, page, min(max(self.at + step, 0), len(self.graphs) - 1))

    @rule(tab=tabs, restarted=st.booleans())
    def reload(self, tab, restarted):
        self.visitor = self._restart() if restarted else self.visitor
        self.behind.discard(tab)
        self.versions[tab] = self.shown_version()

    @invariant()
    def the_download_is_the_model(self):
        text = self.visitor.client.get(f"{self.path}/job.{self._form.replace('yaml', 'yml')}").text
        job = yaml.safe_load(text)
        job = job["resources"]["jobs"]["orders"] if self._form == "yaml" else job
        assert {
            task["task_key"]: {"after": {edge["task_key"] for edge in task.get("depends_on", ())}}
            | {name: task[name] for name in ("run_if", "disabled") if name in task}
            for task in job["tasks"]
        } == self.graphs[self.at]
        assert job["tags"] == {"team": "data"}
        assert text.count("#") == TEXTS[self._form].count("#")
        # Undo and redo bring back the very text.
        assert text == self.texts.setdefault(self.at, text)


@pytest.mark.parametrize("form", TEXTS)
def test_two_tabs_agree_with_the_model(arrive, tmp_path, form):
    numbers = count()

    @seed(SEED or 0)
    def machine():
        url = default_url(tmp_path / str(next(numbers)))
        return Editing(lambda: arrive(url), form)

    effort = {"max_examples": 6 * SCALE, "stateful_step_count": 30}
    run_state_machine_as_test(
        machine, settings=settings(**effort, deadline=None, database=None, suppress_health_check=list(HealthCheck))
    )
