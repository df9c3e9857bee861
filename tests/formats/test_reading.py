"""Files as people save them: the same job as the clean file, or a message with the cause and the line."""

import json
from contextlib import suppress

import pytest
from formats.editing import job_in, source_of
from formats.layouts import LAYOUTS
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from webapp.engine.simulate import simulate
from webapp.formats.document import MAX_FILE_BYTES, decode
from webapp.formats.exporting import bundle_yaml, jobs_api_json
from webapp.formats.scenarios import scenario_from_text, scenario_text
from webapp.model.errors import BadInputError
from webapp.model.job import Dependency
from webapp.model.scenario import Scenario
from webapp.model.trigger import Triggering

YAML = """\
name: Café
tasks:
  - task_key: check
    condition_task:
      op: EQUAL_TO
      left: "8"
      right: "010"
  - task_key: "no"
    max_retries: 2
    depends_on:
      - task_key: check
        outcome: "true"
"""
JSON = json.dumps(job_in(YAML).settings, indent=2, ensure_ascii=False)

SCENARIO = """\
parameters: {mode: full}
only: ["+a"]
cancel_run_at: 90
tasks:
  a: {duration: 30.5, attempts: [fail, succeed], values: {rows: 0}}
  b: {outcome: "false", inputs: [x, 1], iterations: {1: {attempts: [hang]}}}
interventions:
  - {after_step: 7, task: a, do: fail, inside: [b, 1]}
repairs:
  - tasks: {a: {attempts: [succeed]}}
"""


@pytest.mark.parametrize("text", [YAML, JSON], ids=["yaml", "json"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_any_unicode_encoding_gives_the_same_job(text, encoding):
    assert job_in(decode(text.replace("\n", "\r\n").encode(encoding), "job")) == job_in(YAML)


def test_a_windows_code_page_is_refused_with_its_line():
    with pytest.raises(BadInputError, match=r"job, line 2: .*Save the file as UTF-8"):
        decode(JSON.encode("cp1252"), "job")


@pytest.mark.parametrize(
    "text",
    [
        YAML.replace('"', ""),
        YAML.replace('"true"', "True"),
        f"---\n{YAML}...\n",
        f"```yaml\n{YAML}```\n",
        f"\n```json\r\n{JSON}\r\n```",
        JSON.replace("  ", "\t"),
        JSON.replace('"true"', "true").replace('"8"', "8"),
        f'{{"job_id": 1, "settings": {JSON}}}',
        f'{{"jobs": [{{"settings": {JSON}}}]}}',
        f"[{JSON}]",
    ],
)
def test_another_spelling_gives_the_same_job(text):
    job, plain = job_in(text), job_in(YAML)
    # Settings that came from a workspace would say so if they had a queue.
    assert job.triggering == (Triggering(queue=False, queue_default="saved") if '"settings"' in text else Triggering())
    assert replace(job, triggering=plain.triggering) == plain
    assert job.tasks["no"].depends_on == (Dependency("check", "true"),)
    assert job.tasks["check"].condition.right == "010"


@pytest.mark.parametrize(
    ("text", "old", "new", "line", "cause"),
    [
        (YAML, "    max", "\tmax", 9, "not tabs"),
        (YAML, "    max", "\xa0\xa0\xa0\xa0max", 9, "no-break"),
        (YAML, "    max", "    \xa0max", 9, "no-break"),
        (YAML, "retries: 2", "retries:\xa02", 9, "no-break"),
        (YAML, "name: ", "name:\xa0", 1, "no-break"),
        (YAML, '- task_key: "no"', '-\xa0task_key: "no"', 8, "no-break"),
        (YAML, "EQUAL_TO", "EQUAL_TO\xa0", 5, "no-break"),
        (YAML, '"true"', "“true”", 12, "Curly quotes"),
        (YAML, "name:", "```yaml\nname:", 1, "code fence"),
        (f"```\n{YAML}```", "retries: 2", "retries: two", 10, "whole number"),
        (YAML, "tasks:", "Tasks:", 2, "Did you mean `tasks`"),
        (YAML, "name: Café", "timeoutSeconds: 5", 1, "Did you mean `timeout_seconds`"),
        (YAML, "depends_on", "Depends-On", 10, "Did you mean `depends_on`"),
        (YAML, "condition_task", "Condition_Task", 4, "Did you mean `condition_task`"),
        (YAML, "outcome", "Outcome", 12, "Did you mean `outcome`"),
        (YAML, "EQUAL_TO", "equal_to", 5, "Did you mean “EQUAL_TO”"),
        (YAML, '"8"', "{{job.id}}", 6, "put it in quotes"),
        (YAML, "right", "left", 7, "appears twice"),
        (YAML, '"no"', "check", 8, "first used on line 3"),
        (YAML, "    - task_key: check", "    - task_key: chek", 11, "Did you mean “check”"),
        (YAML, "    condition", "    depends_on: [{task_key: no}]\n    condition", 3, "check → no → check"),
        (YAML, "tasks:", "---\ntasks:", 3, "second YAML document"),
        (JSON, '"name"', "“name”", 2, "Curly quotes"),
        (JSON, '"Café"', "“Café”", 2, "Curly quotes"),
        (JSON, '  "name"', '\xa0 "name"', 2, "no-break"),
        (JSON, '"010"', '"010",}', 9, "no comma before"),
        (JSON, '{\n  "name"', '// Mine\n{\n  "name"', 1, "no comments"),
        (JSON, ": 2", ": NaN", 14, "not a number"),
        (JSON, "Café", "\\ud800", 2, "half of an escaped character"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_slip_is_named_with_its_line(text, old, new, line, cause):
    assert text.count(old) == 1
    with pytest.raises(BadInputError, match=f"^job.yml, line {line}: .*{cause}"):
        job_in(text.replace(old, new))


@pytest.mark.parametrize(("operand", "cause"), [("“8”", "Curly quotes"), ("8\xa0", "no-break"), ('"8 "', "space")])
def test_an_operand_that_only_looks_right_gets_a_note(operand, cause):
    [note] = job_in(YAML.replace('"8"', operand)).notes
    assert "line 6" in note
    assert cause in note


@pytest.mark.parametrize("written", ["“Prix”\xa0à 5\xa0€", '"\xa0x"', "|-\n  \xa0x:\xa0y"])
def test_prose_may_hold_no_break_spaces_and_curly_quotes(written):
    assert "\xa0" in job_in(f"description: {written}\n{YAML}").description


def test_a_bundle_key_with_nothing_under_it_is_named():
    with pytest.raises(BadInputError, match="line 3: The job has no tasks"):
        job_in("resources:\n  jobs:\n    unfinished:\n")


def test_a_merge_key_in_json_is_an_ordinary_key():
    assert job_in('{"<<": 1, "tasks": [{"task_key": "a"}]}').settings["<<"] == 1


@pytest.mark.parametrize("export", [jobs_api_json, bundle_yaml])
@pytest.mark.parametrize(
    "text",
    [
        f"```\n{YAML.replace(chr(34), '').replace('true', 'True')}```",
        '{"name": "no", "x": [1e-05, 1e+20, "1e3", null, "010"], "tasks": [{"task_key": "1"}]}',
        "resources: {jobs: {named_by_its_key: {tasks: [{task_key: a}]}}}",
    ],
)
def test_an_export_reads_back_as_the_same_job(export, text):
    before, after = job_in(text), job_in(export(source_of(text)))
    assert (after.name, after.tasks) == (before.name, before.tasks)
    assert after.settings.items() >= before.settings.items()


def many_tasks(count):
    return json.dumps({"tasks": [{"task_key": f"t{n}"} for n in range(count)]})


def aliases(first, template, count):
    return f"a0: &a0 {first}\n" + "".join(f"a{n + 1}: &a{n + 1} {template.format(f'*a{n}')}\n" for n in range(count))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (many_tasks(1001), "1,001 tasks; Databricks allows 1,000"),
        ("[" * 100_000, "deeper than the limit of 64"),
        ('{"a":' * 100_000, "deeper than the limit of 64"),
        (aliases("x", "[" * 40 + "{0}" + "]" * 40, 100) + YAML, "deeper than the limit of 64"),
        (aliases("x", "[{0}, {0}, {0}, {0}]", 30) + YAML, "limit of 1,000,000 values"),
        (aliases("x" * 100_000, "[{0}, {0}, {0}, {0}]", 8) + YAML, "limit of 1,000,000 values"),
        ("a: &a [*a]", "no finished anchor"),
    ],
    ids=["tasks", "depth", "json depth", "depth by aliases", "aliases", "aliases of long text", "alias of itself"],
)
def test_past_a_limit_a_file_is_refused(text, message):
    with pytest.raises(BadInputError, match=message):
        job_in(text)


def test_the_limits_themselves_are_allowed():
    assert len(job_in(many_tasks(1000)).tasks) == 1000
    assert "x" in job_in(f"x: {'[' * 63}{']' * 63}\n{YAML}").settings
    assert len(decode(b" " * MAX_FILE_BYTES, "big")) == MAX_FILE_BYTES
    with pytest.raises(BadInputError, match="big is larger than the limit of 8 MB"):
        decode(b" " * (MAX_FILE_BYTES + 1), "big")


def test_a_scenario_survives_being_written_and_read():
    scenario = scenario_from_text("s", SCENARIO)
    assert scenario.tasks["b"].iterations[1].attempts == ("hang",)
    assert scenario_from_text("s", scenario_text(scenario)) == scenario
    assert scenario_from_text("s", SCENARIO.replace('"false"', "False").replace("90", '"90"')) == scenario


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("cancel_run_at", "Cancel_Run_At", "line 3: .*Did you mean “cancel_run_at”"),
        ("[fail,", "[failed,", "line 5: .*Did you mean “fail”"),
        ("30.5", "-1", "line 5: `duration` must be a number"),
        ("30.5", "nan", "line 5: `duration` must be a number"),
        ("{1:", "{first:", "line 6: Iterations are counted from 0"),
        ("task: a, ", "", "line 8: .*must name a `task`"),
    ],
)
def test_a_slip_in_a_scenario_is_named_with_its_line(old, new, message):
    with pytest.raises(BadInputError, match=message):
        scenario_from_text("s", SCENARIO.replace(old, new))


PIECES = [*"[]{}:,\"'#|>&*!?-\n\t\r\x00\xa0\ufeff\x85🎉", "", ": ", "- ", "<<: ", "null", "&x ", "*x", "1e999", "---\n"]


@settings(max_examples=400, deadline=None, derandomize=True, database=None)
@given(
    text=st.sampled_from([YAML, JSON, SCENARIO, *LAYOUTS.values()]),
    cuts=st.lists(st.tuples(st.integers(0, 999), st.integers(0, 9), st.sampled_from(PIECES)), min_size=1, max_size=3),
)
def test_a_damaged_file_is_read_or_refused_and_never_crashes(text, cuts):
    for place, length, piece in cuts:
        start = place % len(text)
        text = text[:start] + piece + text[start + length :]
    with suppress(BadInputError):
        assert job_in(text).tasks
    with suppress(BadInputError):
        assert scenario_text(scenario_from_text("s", text)).startswith("{")


def with_each_value_replaced(data, junk):
    yield junk
    if isinstance(data, dict):
        yield from (data | {key: new} for key in data for new in with_each_value_replaced(data[key], junk))
    elif isinstance(data, list):
        for n, item in enumerate(data):
            yield from ([*data[:n], new, *data[n + 1 :]] for new in with_each_value_replaced(item, junk))


@pytest.mark.parametrize("junk", [None, "", "x", -1, 1e300, True, [], [[]], {}, {"x": {}}, "${var.x}"], ids=repr)
def test_a_value_of_any_shape_anywhere_is_read_or_refused_by_name(junk):
    settings = json.loads(JSON) | {"parameters": [{"name": "p", "default": "1"}]}
    nested = {"task_key": "in", "run_job_task": {"job_id": 1, "job_parameters": {"p": "1"}}}
    settings["tasks"][1] |= {
        "for_each_task": {"inputs": "[1]", "concurrency": 2, "task": nested},
        "health": {"rules": [{"metric": "RUN_DURATION_SECONDS", "value": 5}]},
        "webhook_notifications": {"on_failure": [{"id": "1"}]},
    }
    refusals = []
    for data in with_each_value_replaced({"resources": {"jobs": {"j": settings}}, "targets": {"dev": {}}}, junk):
        try:
            job_in(json.dumps(data))
        except BadInputError as error:
            refusals.append(str(error))
    assert {message[:7] for message in refusals} == {"job.yml"}


def test_another_platforms_branch_is_a_plain_task_with_a_note():
    job = job_in("tasks:\n  - {task_key: a, branch_task: {}}\n  - {task_key: b, depends_on: [{task_key: a}]}")
    assert job.notes == ("job.yml, line 2: Databricks has no `branch_task`, so “a” is a plain task.",)
    assert simulate(job, Scenario()).result == "SUCCESS"
