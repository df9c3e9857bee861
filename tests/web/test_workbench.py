"""What the workbench says about edits, what-ifs and past runs."""

import json
import re
from urllib.parse import parse_qs, urlsplit

import pytest
from web.visiting import HTMX, Page, job_with

from webapp.formats.samples import samples

FAIL = {"attempts": ["fail"]}
PAIR = "tasks: [{task_key: a}, {task_key: b, depends_on: [{task_key: a}]}, {task_key: c}]"
LOOP = """
tasks:
  - {task_key: loop, for_each_task: {inputs: "[1, 2, 3]", task: {task_key: each}}}
  - {task_key: after, depends_on: [{task_key: loop}]}
"""


def text_of(page):
    return " ".join(" ".join(page.texts).split())


def replay(visitor, job, **scenario):
    return visitor.page(f"{visitor.open(job)}/replay", scenario=json.dumps(scenario))


def chips(page):
    return [
        attributes["title"] for tag, attributes in page.elements if (tag, attributes.get("class")) == ("li", "chip")
    ]


@pytest.mark.parametrize(
    ("job", "scenario", "idle"),
    [
        (PAIR, {"tasks": {"a": FAIL, "b": FAIL}}, ["b fails"]),
        (PAIR, {"tasks": {"a": {"attempts": ["hang"]}, "c": {"attempts": ["cancel"]}}}, []),
        (PAIR, {"tasks": {"a": {"cancel_at": 90}, "b": {"cancel_at": 30}}}, ["a is canceled at 1:30"]),
        (PAIR, {"cancel_run_at": 30}, []),
        (PAIR, {"cancel_run_at": 600}, ["The run is canceled at 10:00"]),
        (LOOP, {"tasks": {"loop": FAIL}}, []),
        (LOOP, {"tasks": {"each": FAIL}}, []),
        (LOOP, {"tasks": {"loop": {"iterations": {"1": FAIL, "7": FAIL}}}}, ["loop #7 fails"]),
    ],
)
def test_a_fault_that_never_came_about_is_marked(visitor, job, scenario, idle):
    labels = chips(replay(visitor, job, **scenario))
    assert labels
    assert [label.removesuffix(" (no effect)") for label in labels if "no effect" in label] == idle


def test_a_fault_of_a_nested_task_puts_the_bolt_on_its_loop(visitor):
    assert "bolt" in replay(visitor, LOOP, tasks={"each": FAIL}).values("class")


def test_the_leaves_are_those_that_took_part_with_failures_first(visitor):
    assert "c leaf Failed b leaf Succeeded" in text_of(replay(visitor, PAIR, tasks={"c": FAIL}))
    partial = text_of(replay(visitor, PAIR, only=["a"]))
    assert "a last in this run" in partial
    assert "c leaf" not in partial


@pytest.mark.parametrize(("kind", "told"), [("sql_task", True), ("for_each_task", False)])
def test_a_change_of_type_says_when_it_drops_settings(visitor, kind, told):
    response = visitor.send(f"{visitor.open(job_with())}/design", "kind", {"task": "a", "value": kind}, HTMX)
    assert ("The Notebook settings of a were dropped" in text_of(Page(response))) == told


def test_a_what_if_from_a_repaired_run_starts_from_its_first_pass(visitor):
    url = visitor.do(f"{visitor.open(PAIR)}/replay", "behave", task="a", attempts="fail")
    repaired = visitor.do(visitor.do(url, "prepare-repair"), "repair")
    page = visitor.page(repaired)
    assert chips(page) == ["a fails", "Repair 1"]
    [scenario] = {parse_qs(urlsplit(link).query)["scenario"][0] for link in page.values("href") if "/replay?" in link}
    assert json.loads(scenario) == {"tasks": {"a": FAIL}}


def test_tasks_in_only_one_of_two_runs_are_not_said_to_end_differently(visitor):
    job = visitor.open(PAIR)
    visitor.do(f"{job}/replay", "run")
    visitor.do(f"{job}/design", "rename", task="c", value="d")
    visitor.do(f"{job}/replay", "run")
    runs = [attributes["value"] for _, attributes in visitor.page(f"{job}/runs").elements if "checked" in attributes]
    text = text_of(visitor.page(f"{job}/compare", run=runs))
    assert "No task ends differently. Only “Run 1” has c . Only “Run 2” has d ." in text
    assert text.count("Not in the job") == 2


def test_the_scenarios_of_a_sample_are_run_in_a_copy(visitor):
    runs = visitor.client.post("/jobs/sample-nightly_orders/runs").location
    [copy] = visitor.store.listing()
    assert runs == f"/jobs/{copy.id}/runs"
    assert set(visitor.page(runs).texts) >= set(samples()["nightly_orders"].scenarios)


def test_the_history_of_a_large_job_lists_its_failed_tasks_first_and_the_rest_when_asked(visitor):
    text = json.dumps({"tasks": [{"task_key": f"t{n}"} for n in range(130)]})
    job = visitor.client.post("/jobs/open", data={"text": text}).location.removesuffix("/design")
    scenario = json.dumps({"tasks": {"t120": {"attempts": ["fail"]}}})
    visitor.client.post(f"{job}/replay", data={"do": "run"}, query_string={"scenario": scenario})

    def rows(query):
        return re.findall(r'<th scope="row">(t\d+)<', visitor.client.get(f"{job}/runs{query}").text)

    assert rows("") == ["t120", *(f"t{n}" for n in range(99))]
    assert rows("?all=1") == [f"t{n}" for n in range(130)]


def test_a_comparison_lists_a_hundred_differences_and_the_rest_when_asked(visitor):
    tasks = [{"task_key": f"t{n}", "depends_on": [{"task_key": "t0"}] * bool(n)} for n in range(130)]
    job = visitor.client.post("/jobs/open", data={"text": json.dumps({"tasks": tasks})}).location.removesuffix(
        "/design"
    )
    for scenario in ({}, {"tasks": {"t0": FAIL}}):
        visitor.client.post(f"{job}/replay", data={"do": "run"}, query_string={"scenario": json.dumps(scenario)})
    runs = re.findall(r'name="run" value="(\w+)"', visitor.client.get(f"{job}/runs").text)
    first = visitor.client.get(f"{job}/compare", query_string={"run": runs})
    whole = visitor.client.get(next(link for link in Page(first).values("href") if link.endswith("all=1")))
    assert [page.text.count('<th scope="row">') for page in (first, whole)] == [100, 130]
