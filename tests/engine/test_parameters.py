import pytest
from engine.support import calls, job, linked, loop, notebook, run, task

from webapp.engine.references import renamed

MODE = [{"name": "mode", "default": "full"}]


def condition(key, left, *parents, right="1"):
    return task(key, *parents, condition_task={"op": "EQUAL_TO", "left": left, "right": right})


@pytest.mark.parametrize(
    ("settings", "received"),
    [
        ({"notebook_task": {"base_parameters": {"mode": "own", "day": "1"}}}, {"mode": "full", "day": "1"}),
        ({"sql_task": {}}, {"mode": "full"}),
        ({"run_job_task": {"job_id": 7}}, {"mode": "full"}),
        ({"python_wheel_task": {"named_parameters": {"day": "1"}}}, {"mode": "full", "day": "1"}),
        ({"python_wheel_task": {"parameters": ["1"]}}, {"[0]": "1"}),
        ({"spark_python_task": {"parameters": ["{{job.parameters.mode}}"]}}, {"[0]": "full"}),
        ({"spark_jar_task": {}}, None),
    ],
)
def test_job_parameters_reach_only_key_value_tasks_unasked(settings, received):
    assert run(job(task("a", **settings), parameters=MODE))["tasks"]["a"].get("parameters") == received


def read(text):
    built = job(task("source"), notebook("reader", "source", got=text), name="Orders", parameters=MODE)
    source = {"values": {"rows": 3, "ok": True, "a b": [1]}, "output": {"rows": [{"city": "Oslo"}]}}
    return run(built, parameters={"mode": "delta"}, tasks={"source": source})["tasks"]["reader"]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("{{job.name}}/{{ task.name }}", "Orders/reader"),
        ("{{job.parameters.mode}}", "delta"),
        ("{{job.repair_count}} {{task.execution_count}} {{task_retry_count}}", "0 1 0"),
        ("{{tasks.source.result_state}}", "success"),
        ("{{tasks.source.values.rows}} {{tasks.source.values.ok}}", "3 true"),
        ("{{tasks.source.values.`a b`}}", "[1]"),
        ("{{tasks.source.output.first_row.city}}", "Oslo"),
    ],
)
def test_a_reference_is_replaced(text, value):
    assert read(text)["parameters"]["got"] == value


@pytest.mark.parametrize("text", ["{{secrets.key}}", "{{job.name}", "{{job name}}", "{{job.run_id}}", "${var.day}"])
def test_bad_syntax_and_what_only_a_real_run_knows_stay_as_text(text):
    reader = read(text)
    assert (reader["state"], reader["parameters"]["got"]) == ("SUCCESS", text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{{job.notebook_url}}", "is not a reference"),
        ("{{job.parameters.mod}}", "Did you mean “mode”"),
        ("{{tasks.sorce.values.rows}}", "Did you mean “source”"),
        ("{{input}}", "only in the nested task"),
    ],
)
def test_an_unknown_member_fails_the_task(text, message):
    reader = read(text)
    assert reader["state"] == "FAILED"
    assert message in reader["why"]


def test_a_value_set_before_a_failure_can_be_read():
    built = job(task("a"), condition("c", "{{tasks.a.values.n}}", "a") | {"run_if": "ALL_DONE"})
    check = run(built, tasks={"a": {"attempts": ["fail"], "values": {"n": 1}}})["tasks"]["c"]
    assert (check["outcome"], check["grade"]) == ("true", "observed")


def test_values_from_a_loop_are_one_list_in_order():
    built = job(
        loop("each", ["x", "y"], task("one"), concurrency=2), notebook("sum", "each", n="{{tasks.one.values.n}}")
    )
    iterations = {"0": {"values": {"n": 5}, "duration": 90}, "1": {"values": {"n": 7}}}
    assert run(built, tasks={"each": {"iterations": iterations}})["tasks"]["sum"]["parameters"] == {"n": "[5,7]"}


def test_counts_go_on_through_a_repair():
    built = job(task("a"), notebook("b", "a", n="{{job.repair_count}} {{task.execution_count}}"))
    assert run(built, tasks={"b": {"attempts": ["fail"]}}, repairs=[{}])["tasks"]["b"]["parameters"] == {"n": "1 2"}


def test_what_is_handed_down_is_not_filled_again():
    built = linked(
        top=[task("a"), calls("call", "inner", "a", parameters={"text": "{{tasks.a.values.text}}"})],
        inner=[notebook("work")],
    )
    work = run(built, tasks={"a": {"values": {"text": "{{job.name}}"}}})["tasks"]["call"]["tasks"]["work"]
    assert work["parameters"] == {"text": "{{job.name}}"}


@pytest.mark.parametrize(
    ("reader", "choice"),
    [
        (condition("b", "{{tasks.a.values.n}}", "a"), ("b", "outcome")),
        (loop("b", "{{tasks.a.values.n}}", task("one"), "a"), ("b", "inputs")),
        (loop("b", ["{{job.start_time.year}}"], condition("one", "{{input}}")), ("b #0", "outcome")),
        (task("b", run_job_task={"job_id": 7}), ("b", "job")),
    ],
)
def test_what_only_a_real_run_could_know_is_a_choice(reader, choice):
    result = run(job(task("a"), reader))
    assert result["result"] == "SUCCESS"
    assert [(each["task"], each["kind"]) for each in result["choices"]] == [choice]


def test_renaming_follows_whole_keys_only():
    text = "{{tasks.a.values.n}} {{tasks.ab.values.n}}"
    assert renamed(text, ("tasks", "a"), ("tasks", "x-y")) == "{{tasks.`x-y`.values.n}} {{tasks.ab.values.n}}"
