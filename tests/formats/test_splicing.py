"""An edit changes the few lines that it is about, and nothing else."""

import json
import re

import pytest
import yaml
from formats.editing import HOSTILE, diff, edited, job_in, source_of
from formats.layouts import ANCHORS, BLOCK, DATA, LAYOUTS, SCALARS
from hypothesis import given, settings
from hypothesis import strategies as st

from webapp.formats.graph_edits import Draft
from webapp.formats.setting_edits import set_box, set_parameter
from webapp.formats.source import job_of, with_settings
from webapp.model.errors import BadInputError

IN = " " * 8


@pytest.mark.parametrize("layout", ["block", "crlf", "cr"])
@pytest.mark.parametrize(
    ("edit", "lines"),
    [
        (lambda d: d.toggle_disabled("a"), [f"+{IN}  disabled: true"]),
        (lambda d: d.set_run_if("c", "ALL_SUCCESS"), [f"-{IN}  run_if: ALL_DONE  # always"]),
        (
            lambda d: d.set_run_if("c", "NONE_FAILED"),
            [f"-{IN}  run_if: ALL_DONE  # always", f"+{IN}  run_if: NONE_FAILED  # always"],
        ),
        (lambda d: d.connect("a", "c"), [f"+{IN}    - task_key: a"]),
        (lambda d: d.disconnect("a", "b"), [f"-{IN}  depends_on:", f"-{IN}    - task_key: a"]),
        (
            lambda d: d.rename("b", "no"),
            [
                *(f"-{IN}- task_key: b  # keep", f"-{IN}    - task_key: b"),
                *(f'+{IN}- task_key: "no"  # keep', f'+{IN}    - task_key: "no"'),
            ],
        ),
        (
            lambda d: d.add(None),
            [f"+{IN}- task_key: task_1", f"+{IN}  notebook_task:", f'+{IN}    notebook_path: ""'],
        ),
        (
            lambda d: set_box(d, None, "name", "It's"),
            ["-      name: 'Nightly'  # shown in the list", "+      name: 'It''s'  # shown in the list"],
        ),
        (
            lambda d: set_box(d, "a", "notebook_task.notebook_path", "x"),
            [f'-{IN}    notebook_path: "./a.py"', f'+{IN}    notebook_path: "x"'],
        ),
        (
            lambda d: set_parameter(d, "b", None, "n", "1"),
            [
                f"-{IN}  notebook_task: {{notebook_path: ./b.py}}",
                f'+{IN}  notebook_task: {{notebook_path: ./b.py, base_parameters: {{n: "1"}}}}',
            ],
        ),
    ],
)
def test_one_edit_is_a_few_lines(layout, edit, lines):
    assert diff(LAYOUTS[layout], edit) == lines


@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_edit_and_its_opposite_leave_every_byte(layout):
    text = LAYOUTS[layout]
    disabled = edited(text, lambda d: d.toggle_disabled("b"))
    assert job_in(disabled).tasks["b"].disabled
    assert edited(disabled, lambda d: d.toggle_disabled("b")) == text


def test_new_lines_end_as_the_others_do_and_the_byte_order_mark_stays():
    text = edited(LAYOUTS["crlf"], lambda d: d.add("c"))
    assert text.startswith("\ufeff# Nightly")
    assert not re.search(r"(?<!\r)\n", text)


def test_new_lists_are_indented_as_the_others_are():
    assert diff(LAYOUTS["level lists"], lambda d: d.add("c"))[:3] == [
        "+- task_key: task_1",
        "+  depends_on:",
        "+  - task_key: c",
    ]


@pytest.mark.parametrize("style", [{"separators": (",", ":")}, {}, {"indent": "\t"}, {"indent": 2}, {"indent": 4}])
def test_json_stays_in_its_own_style(style):
    def edit(draft):
        draft.add("a")
        draft.connect("a", "c")
        draft.disconnect("a", "b")
        set_box(draft, None, "timeout_seconds", "1m")

    text = edited(json.dumps(DATA, **style), edit)
    assert json.loads(text)["timeout_seconds"] == 60
    assert text == json.dumps(json.loads(text), **style)


def test_a_job_in_the_single_task_format_stays_in_it_while_it_can():
    text = "name: old\nformat: SINGLE_TASK\nnotebook_task:\n  notebook_path: a\nmax_retries: 1\n"
    assert diff(text, lambda d: set_box(d, "task", "max_retries", "2")) == ["-max_retries: 1", "+max_retries: 2"]
    job = job_in(edited(text, lambda d: set_box(d, "task", "timeout_seconds", "5")))
    assert (job.timeout, job.tasks["task"].timeout) == (0, 5)


def test_comments_of_dashes_are_not_taken_for_entries():
    text = edited(BLOCK, lambda d: d.delete("b"))
    assert list(job_in(text).tasks) == ["a", "c"]
    assert f"\n{IN}# - - The middle - -\n{IN}- task_key: c\n" in text


def test_a_null_field_is_filled_where_it_stands_and_keeps_its_comment():
    assert diff(SCALARS, lambda d: d.connect("a", "b")) == ["+      - task_key: a"]


def test_a_reference_in_a_block_scalar_follows_a_rename_on_its_own_line():
    assert diff(SCALARS, lambda d: d.rename("a", "z")) == [
        *("-  Reads {{tasks.a.values.rows}}", "-  - task_key: a"),
        *("+  Reads {{tasks.z.values.rows}}", "+  - task_key: z"),
    ]


@pytest.mark.parametrize("key", "abc")
def test_a_block_scalar_keeps_its_value_when_its_neighbours_change(key):
    text = edited(SCALARS, lambda d: d.toggle_disabled(key))
    assert [task["description"] for task in yaml.safe_load(text)["tasks"]] == [
        "Kept.\n\n",
        "# Not a comment\n",
        "No final newline",
    ]


def test_a_merged_value_is_overridden_in_one_line():
    assert diff(ANCHORS, lambda d: set_box(d, "c", "max_retries", "5")) == ["+    max_retries: 5"]


def test_a_merged_value_can_be_removed_from_one_task():
    job = job_in(edited(ANCHORS, lambda d: set_box(d, "c", "max_retries", "")))
    assert [(task.max_retries, task.timeout) for task in job.tasks.values()] == [(2, 60), (2, 60), (0, 60)]


@pytest.mark.parametrize(
    ("edit", "anchor", "use"),
    [
        (lambda d: set_box(d, "a", "notebook_task.notebook_path", "own.py"), 5, 10),
        (lambda d: d.set_run_if("a", "ALL_DONE"), 5, 10),
        (lambda d: d.disconnect("a", "b"), 12, 16),
        (lambda d: d.delete("a"), 8, 17),
    ],
)
def test_an_edit_inside_a_shared_anchor_is_refused_with_both_lines(edit, anchor, use):
    with pytest.raises(BadInputError, match=rf"inside a YAML anchor \(job.yml, line {anchor}\) that line {use} shares"):
        edited(ANCHORS, edit)


def test_editing_an_alias_changes_only_the_task_that_used_it():
    text = edited(ANCHORS, lambda d: set_box(d, "c", "notebook_task.notebook_path", "own.py"))
    paths = [task["notebook_task"]["notebook_path"] for task in yaml.safe_load(text)["tasks"]]
    assert paths == ["shared.py", "shared.py", "own.py"]


def test_an_alias_stays_when_it_changes_with_its_anchor():
    text = edited(ANCHORS, lambda d: d.rename("a", "z"))
    assert "depends_on: *after" in text
    assert job_in(text).parents == {"z": [], "b": ["z"], "c": ["z"]}


def test_another_job_that_shares_an_anchor_is_not_changed():
    text = "resources:\n  jobs:\n    one:\n      tasks: &tasks\n        - task_key: a\n    two:\n      tasks: *tasks\n"
    with pytest.raises(BadInputError, match="that line 7 shares"):
        edited(text, lambda d: d.rename("a", "z"))
    with pytest.raises(BadInputError, match=r"line 4\) that line 7 shares"):
        with_settings(source_of(text, "two"), {"tasks": [{"task_key": "z"}]})


@pytest.mark.parametrize("use", ["<<: *job", "tasks: *tasks", "*job"])
def test_tasks_that_one_job_has_from_an_anchor_are_edited_there(use):
    text = f"shared: &job\n  tasks: &tasks\n    - task_key: a\nresources:\n  jobs:\n    one:\n      {use}\n"
    assert diff(text, lambda d: d.toggle_disabled("a")) == ["+      disabled: true"]
    with pytest.raises(BadInputError, match="that line 9 shares"):
        edited(f"{text}    two:\n      {use}\n", lambda d: d.toggle_disabled("a"))


@pytest.mark.parametrize("written", ["x: v", "x: 'v'", 'x: "v"', "x: |\n  v", "x: {y: v}", "x:", "y: 1"])
def test_any_text_is_read_back_as_it_was_given_by_another_parser(written):
    for value in HOSTILE:
        change = {"x": {"y": value} if "{" in written else value, value: [value]}
        text = edited(f"{written}\ntasks: [{{task_key: a}}]\n", lambda d, change=change: d.settings.update(change))
        assert yaml.safe_load(text).items() >= change.items(), text


def test_any_text_is_read_back_from_json():
    change = {value: value for value in HOSTILE}
    assert json.loads(edited(LAYOUTS["json tabs"], lambda d: d.settings.update(change))) == DATA | change


EDITS = [
    lambda d, key, other, text: d.add(key),
    lambda d, key, other, text: d.duplicate(key),
    lambda d, key, other, text: d.delete(key),
    lambda d, key, other, text: d.rename(key, text),
    lambda d, key, other, text: d.connect(other, key),
    lambda d, key, other, text: d.disconnect(other, key, every_outcome=True),
    lambda d, key, other, text: d.toggle_disabled(key),
    lambda d, key, other, text: d.set_run_if(key, "ALL_SUCCESS" if key == other else "ALL_DONE"),
    lambda d, key, other, text: d.set_kind(key, "condition_task"),
    lambda d, key, other, text: d.set_kind(key, "for_each_task"),
    lambda d, key, other, text: d.set_kind(key, "notebook_task"),
    lambda d, key, other, text: set_box(d, None, "description", text),
    lambda d, key, other, text: set_box(d, key, "notebook_task.notebook_path", text),
    lambda d, key, other, text: set_box(d, key, "max_retries", "" if key == other else "3"),
    lambda d, key, other, text: set_box(d, key, "on_failure", "" if key == other else "a@b.c, webhook 1"),
    lambda d, key, other, text: set_parameter(d, key, None, other, text),
    lambda d, key, other, text: set_parameter(d, None, None, other, text),
    lambda d, key, other, text: set_parameter(d, None, other, None, ""),
]
STEPS = st.tuples(
    st.sampled_from(EDITS), st.integers(0, 5), st.integers(0, 5), st.sampled_from(HOSTILE) | st.text(max_size=6)
)


@pytest.mark.parametrize("layout", LAYOUTS)
@settings(max_examples=20, deadline=None, derandomize=True, database=None)
@given(steps=st.lists(STEPS, min_size=3, max_size=8))
def test_any_sequence_of_edits_is_placed_and_another_parser_agrees(layout, steps):
    source = source_of(LAYOUTS[layout])
    for edit, first, second, text in steps:
        draft = Draft(job_of(source))
        keys = list(draft.job.tasks)
        try:
            edit(draft, keys[first % len(keys)], keys[second % len(keys)], text)
        except BadInputError:
            continue
        try:
            source = with_settings(source, draft.settings)
        except BadInputError as error:
            if layout == "anchors" and "inside a YAML anchor" in str(error):
                continue
            raise
        after = source.files[0].text
        data = json.loads(after) if layout.startswith("json") else yaml.load(after, yaml.CSafeLoader)
        data = data["resources"]["jobs"]["nightly"] if "resources" in data else data.get("settings", data)
        assert data == draft.settings == job_of(source).settings
        for remark in ("# Nightly 🎉", "# shown in the list", "${var.owner}", "# The end"):
            assert (remark in after) == (remark in LAYOUTS[layout])
