"""Missing and senseless values get an answer or a refusal, never a fault, and a refusal changes nothing."""

import json

import pytest
from web.visiting import HTMX, job_with

from webapp.engine.platforms import rules_for
from webapp.views.design_actions import DESIGN_ACTIONS
from webapp.views.job_actions import JOB_ACTIONS
from webapp.views.what_if import SCRIPT_ACTIONS, WHAT_IF_ACTIONS

JUNK = ("", "\x00<é>", "-1", "9" * 5000, "1e999", "[1e999]", '["\\ud800"]', '["tasks",-9]', "[" * 2000, "each")

# What each action takes, with values that it accepts.
FIELDS = {
    "add": {"task": "check", "outcome": "false"},
    "duplicate": {"task": "loop"},
    "delete": {"task": "check"},
    "rename": {"task": "a", "value": "z"},
    "connect": {"task": "call", "parent": "check", "outcome": "true"},
    "disconnect": {"task": "loop", "parent": "check", "outcome": "true"},
    "flip": {"task": "loop", "parent": "check", "outcome": "true"},
    "run-if": {"task": "call", "value": "ALL_DONE"},
    "toggle-disabled": {"task": "a"},
    "kind": {"task": "a", "value": "sql_task"},
    "set": {"task": "a", "of": "task", "box": "timeout_seconds", "value": "5"},
    "parameter": {"task": "a", "of": "job", "old": "mode", "name": "mode", "value": "x"},
    "choose-job": {"task": "call", "value": "sample-nightly_orders"},
    "rename-job": {"value": "Other"},
    "turn": {"narrow": ""},
    "behave": {"task": "loop", "iteration": "0", "attempts": "fail"},
    "time": {"task": "a", "field": "duration", "value": "5"},
    "outcome": {"task": "check", "value": "false"},
    "inputs": {"task": "loop", "value": "a, b"},
    "value": {"task": "a", "field": "values", "name": "rows", "value": "1"},
    "set-parameter": {"name": "mode", "value": "x"},
    "remove": {"path": '["tasks", "call"]'},
    "disable": {"task": "a"},
    "deselect": {"task": "call"},
    "only": {"value": "+check"},
    "reading": {"rule": next(rule.id for rule in rules_for().by_id.values() if rule.other_reading)},
    "intervene": {"task": "call", "what": "fail"},
    "use-scenario": {"name": "Mine"},
    "save-scenario": {"name": "Mine"},
    "delete-scenario": {"name": "Mine"},
    "rerun": {"task": "a"},
}
FAILING = '{"tasks":{"call":{"attempts":["fail"]}}}'
ACTIONS = [
    *(("design", do) for do in JOB_ACTIONS | DESIGN_ACTIONS),
    *(("replay", do) for do in (*WHAT_IF_ACTIONS, "run-if", "run", "prepare-repair", "unheard-of")),
    *(("run", do) for do in (*SCRIPT_ACTIONS, "rerun", "repair")),
]


def forms_for(do):
    sound = FIELDS.get(do, {})
    yield {}
    for name in sound:
        yield {other: value for other, value in sound.items() if other != name}
        yield from (sound | {name: junk} for junk in JUNK)


@pytest.mark.parametrize(("tab", "do"), ACTIONS)
def test_an_action_with_junk_fields(visitor, tab, do):
    job = visitor.open(job_with())
    url = f"{job}/replay?step=2&scenario={FAILING}" if tab != "design" else f"{job}/design"
    url = visitor.do(url, "prepare-repair") if tab == "run" else url
    visitor.do(f"{job}/replay", "save-scenario", name="Mine")
    faults, before = [], visitor.everything_saved()
    for form in forms_for(do):
        response = visitor.send(url, do, form, HTMX)
        after = visitor.everything_saved()
        if response.status_code >= 500 or ("Dagplay-Refused" in response.headers and after != before):
            faults.append({name: value[:20] for name, value in form.items()})
        if after["jobs"][0].head != before["jobs"][0].head:
            visitor.do(url, "undo")
            after = visitor.everything_saved()
        before = after
    assert faults == []
    # Or the junk would have been refused for another reason.
    assert do not in FIELDS or visitor.do(url, do, **FIELDS[do])


VIEW = ("task", "iteration", "edge", "step", "t", "inside", "panel", "direction", "mode", "repairing", "scenario")
QUERIES = {
    "/": ("q", "deleted", "opened"),
    "/rules": ("parent", "run_if"),
    "{job}/design": ("task", "edge", "inside", "repairing", "scenario"),
    "{job}/replay": VIEW,
    "{job}/replay/diagram.svg": ("step", "t", "inside"),
    "{job}/runs": ("skip",),
    "{job}/compare": ("task", "run_if", "run", "inside"),
    "{run}": ("iteration", "step", "t", "mode", "scenario"),
}


@pytest.mark.parametrize(("path", "name"), [(path, name) for path, names in QUERIES.items() for name in names])
def test_a_page_with_a_junk_query(visitor, path, name):
    job = visitor.open(job_with())
    run = visitor.do(f"{job}/replay?scenario={FAILING}", "prepare-repair").partition("?")[0]
    url, before = path.format(job=job, run=run), visitor.everything_saved()
    sound = {"task": "loop", "run_if": "ALL_DONE"}
    junk = (*JUNK, "nan", "99", '["loop",7]', "[0]")
    faults = [
        value[:20] for value in junk if visitor.client.get(url, query_string=sound | {name: value}).status_code >= 500
    ]
    assert faults == []
    assert visitor.everything_saved() == before


@pytest.mark.parametrize(
    "scenario",
    [
        {"only": []},
        {"only": ["+", "each"]},
        {"other_readings": ["nothing"]},
        {"disable": ["a", "check", "loop", "call"]},
        {"cancel_run_at": 0},
        {"tasks": {"a": {"attempts": ["hang"]}}, "repairs": [{}, {"rerun": ["a"]}]},
        {"tasks": {"each": {"inputs": [], "iterations": {"7": {"attempts": ["fail"]}}}}},
        {"tasks": {"loop": {"inputs": [None, {}, [[]]]}, "check": {"attempts": ["hang"], "duration": 1e9}}},
        {"interventions": [{"after_step": 999, "task": "a", "do": "fail", "iteration": 5, "inside": [3]}]},
        {"interventions": [{"after_step": 0, "at": 1e9}], "repairs": [{}]},
    ],
    ids=str,
)
def test_a_page_with_a_strange_scenario(visitor, scenario):
    job = visitor.open(job_with())
    run = visitor.do(f"{job}/replay?scenario={FAILING}", "prepare-repair").partition("?")[0]
    query = {"scenario": json.dumps(scenario), "task": "loop", "run_if": "ALL_DONE", "mode": "repair"}
    for url in (f"{job}/design", f"{job}/replay", f"{job}/compare", f"{job}/replay/diagram.svg", run):
        assert visitor.client.get(url, query_string=query).status_code in (200, 422), url


@pytest.mark.parametrize("job_id", ["nothing", "sample-nothing"])
def test_a_job_that_is_not_there(visitor, job_id):
    for page in ("design", "replay", "runs", "runs/1", "compare", "job.json", "job.yml", "thumbnail"):
        assert visitor.client.get(f"/jobs/{job_id}/{page}").status_code == 404
    assert visitor.client.post(f"/jobs/{job_id}/copy").status_code == 404
