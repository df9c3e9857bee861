"""Which file of a bundle an edit lands in."""

import pytest
from formats.bundles import ORDERS, ROOT, SHOP, after, changed_lines, source_in
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from webapp.formats.document import Document
from webapp.formats.graph_edits import Draft
from webapp.formats.job_reader import read_job
from webapp.formats.setting_edits import set_box, set_parameter
from webapp.formats.source import job_of, other_targets_changed, with_settings
from webapp.formats.writing import as_json
from webapp.model.errors import BadInputError

BASE, OVERRIDES = "resources/orders.yml", "databricks.yml"
NEW_TASK = ["+- task_key: task_1", "+depends_on:", "+- task_key: {}", "+notebook_task:", '+notebook_path: ""']


@pytest.mark.parametrize(
    ("target", "edit", "lines"),
    [
        ("dev", lambda d: d.set_run_if("load", "ALL_FAILED"), {BASE: ["-run_if: NONE_FAILED", "+run_if: ALL_FAILED"]}),
        (
            "prod",
            lambda d: d.set_run_if("load", "ALL_FAILED"),
            {OVERRIDES: ["-run_if: ALL_DONE  # even after a failure", "+run_if: ALL_FAILED  # even after a failure"]},
        ),
        (
            "prod",
            lambda d: d.set_run_if("load", "ALL_SUCCESS"),
            {OVERRIDES: ["-run_if: ALL_DONE  # even after a failure", "+run_if: ALL_SUCCESS  # even after a failure"]},
        ),
        ("prod", lambda d: set_box(d, "load", "timeout_seconds", ""), {OVERRIDES: ["-timeout_seconds: 600"]}),
        ("prod", lambda d: d.toggle_disabled("load"), {BASE: ["+disabled: true"]}),
        ("prod", lambda d: d.toggle_disabled("publish"), {OVERRIDES: ["+disabled: true"]}),
        (
            "prod",
            lambda d: set_box(d, "extract", "max_retries", "5"),
            {BASE: ["-max_retries: ${var.retries}", "+max_retries: 5"]},
        ),
        (
            "prod",
            lambda d: set_parameter(d, None, "mode", "mode", "all"),
            {OVERRIDES: ["-default: full", "+default: all"]},
        ),
        ("prod", lambda d: d.add("load"), {BASE: [line.format("load") for line in NEW_TASK]}),
        ("prod", lambda d: d.add("publish"), {OVERRIDES: [line.format("publish") for line in NEW_TASK]}),
        (
            "prod",
            lambda d: d.connect("publish", "check"),
            {OVERRIDES: ["+- task_key: check", "+depends_on:", "+- task_key: publish"]},
        ),
        (
            "dev",
            lambda d: set_parameter(d, None, "mode", "kind", "quick"),
            {path: ["-- name: mode", "+- name: kind"] for path in (BASE, OVERRIDES)},
        ),
    ],
)
def test_an_edit_changes_only_the_lines_that_own_the_field(target, edit, lines):
    assert changed_lines(source_in(SHOP, target), edit) == lines


@pytest.mark.parametrize("target", ["", "dev", "prod"])
def test_a_rename_reaches_every_target(target):
    renamed = after(source_in(SHOP, target), lambda d: d.rename("load", "store"))
    expected = {
        path: text.replace("key: load", "key: store").replace("s.load.", "s.store.") for path, text in SHOP.items()
    }
    assert {file.path: file.text for file in renamed.files} == expected


@pytest.mark.parametrize("target", ["", "dev", "prod"])
def test_a_delete_reaches_every_target(target):
    source = after(source_in(SHOP, target), lambda d: d.delete("load"))
    assert job_of(replace(source, target="prod")).parents == {"extract": [], "check": [], "publish": []}
    assert job_of(replace(source, target="dev")).parents == {"extract": [], "check": []}


def test_a_rename_reaches_a_reference_that_an_override_hides():
    hiding = "timeout_seconds: 600\n              description: hides"
    hidden = "run_if: NONE_FAILED\n          description: '{{tasks.extract.values.x}}'"
    files = {
        OVERRIDES: ROOT.replace("timeout_seconds: 600", hiding),
        BASE: ORDERS.replace("run_if: NONE_FAILED", hidden),
    }
    source = after(source_in(files, "prod"), lambda d: d.rename("extract", "pull"))
    assert job_of(replace(source, target="dev")).tasks["load"].settings["description"] == "{{tasks.pull.values.x}}"


def test_the_other_targets_that_an_edit_shows_in_are_known():
    source = source_in(SHOP, "prod")
    assert other_targets_changed(source, after(source, lambda d: d.toggle_disabled("load"))) == ["dev"]
    assert other_targets_changed(source, after(source, lambda d: d.set_run_if("load", "ALL_FAILED"))) == []


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda d: d.rename("check", "publish"), "“prod” has its own “publish”"),
        (lambda d: d.set_kind("load", "condition_task"), "break the job in the target “prod”.*line 30.*needs `outcome"),
    ],
)
def test_an_edit_that_would_spoil_another_target_is_refused(edit, message):
    with pytest.raises(BadInputError, match=message):
        after(source_in(SHOP, "dev"), edit)


def test_an_edge_that_an_override_added_is_removed_there():
    root = ROOT + "            - task_key: check\n              depends_on: [{task_key: extract}]\n"
    source = source_in(SHOP | {OVERRIDES: root}, "prod")
    assert changed_lines(source, lambda d: d.disconnect("extract", "check")) == {
        OVERRIDES: ["-depends_on: [{task_key: extract}]"]
    }
    assert changed_lines(source, lambda d: d.disconnect("load", "check")) == {
        BASE: ["-depends_on:", "-- task_key: load"]
    }


HELD = {
    "databricks.yml": """\
variables:
  key: {default: b}
  task: {default: {task_key: a}}
  edges: {default: [{task_key: a}]}
  body: {default: {notebook_path: p, base_parameters: {x: 1}}}
  parameters: {default: [{name: n, default: v}]}
resources:
  jobs:
    orders:
      parameters: ${var.parameters}
      tasks:
        - ${var.task}
        - task_key: ${var.key}
          depends_on: ${var.edges}
          notebook_task: ${var.body}
        - task_key: c
          depends_on:
            - task_key: ${var.key}
"""
}


@pytest.mark.parametrize(
    "edit",
    [
        lambda d: d.toggle_disabled("a"),
        lambda d: d.disconnect("a", "b"),
        lambda d: set_box(d, "b", "notebook_task.notebook_path", "q"),
        lambda d: set_parameter(d, "b", None, "y", "2"),
        lambda d: set_parameter(d, None, None, "y", "2"),
    ],
)
def test_an_edit_inside_a_variable_is_refused(edit):
    with pytest.raises(BadInputError, match="comes from a bundle variable"):
        after(source_in(HELD), edit)


def test_a_task_whose_key_is_a_variable_can_be_edited():
    source = source_in(HELD)
    assert job_of(after(source, lambda d: d.toggle_disabled("b"))).tasks["b"].disabled
    assert job_of(after(source, lambda d: d.rename("b", "z"))).parents == {"a": [], "z": ["a"], "c": ["z"]}
    assert job_of(after(source, lambda d: d.delete("b"))).parents == {"a": [], "c": []}


EDITS = [
    lambda d, key, other: d.add(key),
    lambda d, key, other: d.duplicate(key),
    lambda d, key, other: d.delete(key),
    lambda d, key, other: d.rename(key, f"{other}_"),
    lambda d, key, other: d.connect(other, key),
    lambda d, key, other: d.disconnect(other, key, every_outcome=True),
    lambda d, key, other: d.toggle_disabled(key),
    lambda d, key, other: d.set_run_if(key, "ALL_SUCCESS" if key < other else "ALL_FAILED"),
    lambda d, key, other: d.set_kind(key, "for_each_task" if key < other else "condition_task"),
    lambda d, key, other: set_box(d, key, "timeout_seconds", "" if key < other else "5"),
]


def outline(job):
    return {
        key: (set(task.depends_on), task.kind, task.run_if, task.disabled, task.timeout)
        for key, task in job.tasks.items()
    }


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(
    st.lists(
        st.tuples(st.sampled_from(["dev", "prod"]), st.sampled_from(EDITS), st.integers(0, 5), st.integers(0, 5)),
        max_size=8,
    )
)
def test_any_edits_give_the_job_that_was_asked_for_and_leave_every_target_valid(steps):
    source = source_in(SHOP | {BASE: ORDERS.replace("${var.retries}", "1")})
    for target, edit, first, second in steps:
        source = replace(source, target=target)
        draft = Draft(job_of(source))
        keys = list(draft.job.tasks)
        try:
            edit(draft, keys[first % len(keys)], keys[second % len(keys)])
        except BadInputError:
            continue
        try:
            source = with_settings(source, draft.settings)
        except BadInputError as error:
            if "would break the job" in str(error) or "has its own" in str(error):
                continue
            raise
        assert outline(job_of(source)) == outline(read_job(Document("wanted", as_json(draft.settings)).root))
        for each in ("dev", "prod"):
            job_of(replace(source, target=each))
