"""Reading and writing DataBuddy's workflow JSON."""

import json
from pathlib import Path

import pytest
from formats.editing import HOSTILE, edited, job_in

from webapp.formats.files import read_source
from webapp.formats.platforms.databuddy.exporting import exported, unwritten
from webapp.formats.platforms.databuddy.importing import imported
from webapp.formats.setting_edits import set_box, set_parameter
from webapp.formats.source import linked_job_of
from webapp.formats.writing import block_yaml
from webapp.model.errors import BadInputError

REPLY = (Path(__file__).parent / "databuddy_files" / "orders.json").read_text(encoding="utf-8")
WORKFLOW = json.loads(REPLY)["Response"]["Data"]


def read(data):
    (job,) = imported("w.json", data if isinstance(data, str) else json.dumps(data, indent=1))
    return job


def workflow(*tasks, **fields):
    return {"TaskList": list(tasks), **fields}


def task(name, *parents, **fields):
    return {"TaskName": name, "DependOnList": [{"TaskName": parent} for parent in parents], **fields}


def typed(name, **properties):
    listed = [{"PropertyKey": key, "PropertyValue": value} for key, value in properties.items()]
    return {"TaskTypeName": name, "TaskTypePropertyList": listed}


def job_from(data, edit=None):
    text = block_yaml(read(data).settings)
    return job_in(edited(text, edit) if edit else text)


def tasks_written(job):
    return {each["TaskName"]: each for each in json.loads(exported(job))["TaskList"]}


def properties(written):
    return {each["PropertyKey"]: each["PropertyValue"] for each in written["TaskType"]["TaskTypePropertyList"]}


def without_kept(value):
    if isinstance(value, dict):
        return {key: without_kept(each) for key, each in value.items() if key != "databuddy"}
    return list(map(without_kept, value)) if isinstance(value, list) else value


def test_a_reply_becomes_plain_settings():
    job = read(REPLY)
    assert job.id == "wf-orders"
    assert without_kept(job.settings) == {
        "platform": "databuddy",
        "name": "每日订单",
        "description": "Loads the day's orders",
        "parameters": [{"name": "mode", "default": "full"}],
        "schedule": {"quartz_cron_expression": "0 30 2 * * ?", "timezone_id": "Asia/Shanghai"},
        "max_concurrent_runs": 2,
        "timeout_seconds": 7200,
        "tasks": [
            {
                "task_key": "抽取订单",
                "description": "Pulls the orders",
                "data_integration_task": {},
                "max_retries": 2,
                "min_retry_interval_millis": 30_000,
                "retry_on_timeout": True,
                "timeout_seconds": 1800,
                "health": {"rules": [{"metric": "RUN_DURATION_SECONDS", "op": "GREATER_THAN", "value": 600}]},
                "thresholds": {"waiting_time": {"timeout_seconds": 300}, "completion_time": {"warning_seconds": 21600}},
            },
            {
                "task_key": "clean",
                "depends_on": [{"task_key": "抽取订单"}],
                "notebook_task": {"notebook_path": "/etl/clean.ipynb", "base_parameters": {"mode": "010"}},
                "max_retries": 3,
            },
            {"task_key": "has_rows", "depends_on": [{"task_key": "clean"}], "condition_task": {}},
            {
                "task_key": "each_region",
                "depends_on": [{"task_key": "has_rows"}],
                "for_each_task": {
                    "inputs": '["north", "south"]',
                    "concurrency": 2,
                    "task": {"task_key": "load_region", "python_task": {"path": "load.py"}, "max_retries": 0},
                },
            },
            {
                "task_key": "publish",
                "depends_on": [{"task_key": "each_region"}],
                "run_job_task": {"job_id": "wf-publish"},
                "max_retries": 0,
            },
            {
                "task_key": "alert",
                "depends_on": [
                    {"task_key": "抽取订单", "states": []},
                    {"task_key": "clean", "states": ["FAILED"]},
                    {"task_key": "publish", "states": ["FAILED", "UPSTREAM_FAILED"]},
                ],
                "run_if": "ADVANCED",
                "advanced_operator": "OR",
                "sql_task": {"path": "alert.sql"},
                "max_retries": 3,
            },
        ],
    }
    assert any("“has_rows”" in note and "Mark each edge" in note for note in job.notes)


@pytest.mark.parametrize("data", [WORKFLOW, {"Data": WORKFLOW, "RequestId": "r"}, [WORKFLOW], "\ufeff" + REPLY])
def test_wrappers_make_no_difference(data):
    assert read(data).settings == read(REPLY).settings


def test_a_list_gives_each_workflow_with_its_id():
    other = workflow(task("a"), BaseInfo={"WorkflowId": "wf-publish"})
    assert [job.id for job in imported("w.json", json.dumps([WORKFLOW, other]))] == ["wf-orders", "wf-publish"]


def test_a_workflow_runs_another_from_the_same_file(tmp_path):
    other = workflow(task("send"), BaseInfo={"WorkflowId": "wf-publish", "WorkflowName": "publish"})
    (tmp_path / "both.json").write_text(json.dumps([WORKFLOW, other]))
    job = linked_job_of(read_source(tmp_path / "both.json", "每日订单"))
    assert list(job.tasks["publish"].child.tasks) == ["send"]


@pytest.mark.parametrize(
    ("strategy", "expected"),
    [
        (None, (3, 300, False)),
        ({"MaxRetryTimes": 999, "RetryBetweenWaitTime": 2}, (999, 120, False)),
        ({"RetryBetweenWaitTimeUnit": "HOUR", "TaskRunTimeoutRetrySwitch": True}, (3, 18_000, True)),
        ({"RetryBetweenWaitTime": 1500, "RetryBetweenWaitTimeUnit": "MILLISECOND"}, (3, 1.5, False)),
        ({"RetryBetweenWaitTime": 0, "RetryBetweenWaitTimeUnit": ""}, (3, 0, False)),
        ({"MaxRetryTimes": 7, "TaskRunFailureRetrySwitch": False}, (0, 300, False)),
        ({"MaxRetryTimes": 0, "TaskRunTimeoutRetrySwitch": True}, (0, 300, True)),
        ({"TaskRunFailureRetrySwitch": False, "TaskRunTimeoutRetrySwitch": True}, (0, 300, True)),
    ],
)
def test_retries_are_read_and_come_back(strategy, expected):
    job = job_from(workflow(task("a", TaskRetryStrategy=strategy)))
    only = job.tasks["a"]
    assert (only.max_retries, only.retry_interval, only.retry_on_timeout) == expected
    assert read(exported(job)).settings == job.settings


CRON = {"TriggerMode": "TIME_TRIGGER", "CrontabExpression": "0 0 * * * ?", "SchedulerTimeZone": "UTC"}
WAITING = {"Metrics": [{"MetricType": "WAIT_DURATION", "TimeoutThreshold": "1000"}]}
ONLY_TIMEOUTS = {"TaskRunFailureRetrySwitch": False, "TaskRunTimeoutRetrySwitch": True}
SHORT_LOOP = typed("FOR_EACH", LoopDataArray="[1]", MaxIterations="5")
NOTED = [
    (workflow(task("a", TaskType=typed("SHELL", Script="ls"))), "is a SHELL, which runs here as a plain task"),
    (workflow(task("a", TaskRetryStrategy=ONLY_TIMEOUTS)), "retried only after a timeout"),
    (workflow(task("a"), Trigger=[{"TriggerMode": "CONTINUE_RUN"}]), "CONTINUE_RUN is just kept"),
    (workflow(task("a"), Trigger=[CRON | {"SchedulerStatus": "PAUSE"}, CRON]), "Only one cron schedule"),
    (workflow(task("a"), MonitorMetric=WAITING), "WAIT_DURATION here are kept"),
    (workflow(task("a"), AdvanceConfig={"QueuingMode": "OFF", "MaxConcurrentNum": 3}), "only while queueing is on"),
    (workflow(task("a", TaskType=SHORT_LOOP, InnerTask={"TaskType": typed("SQL")})), "limit on iterations"),
]


@pytest.mark.parametrize(("data", "note"), NOTED)
def test_what_is_not_simulated_is_noted(data, note):
    (said,) = read(data).notes
    assert said.startswith("w.json, line ")
    assert note in said


@pytest.mark.parametrize("data", [WORKFLOW, *(data for data, _ in NOTED)])
def test_export_and_import_give_the_same_job(data):
    assert read(exported(job_from(data))).settings == read(data).settings


@pytest.mark.parametrize("text", [text for text in HOSTILE if "${" not in text])
def test_any_text_survives(text):
    parameters = [{"ParamKey": "p", "ParamValue": text}]
    data = workflow(task("a", TaskType=typed("SQL", Other=text), ParamList=parameters, Description=text), New=[text])
    written = json.loads(exported(job_from(data)))
    (only,) = written["TaskList"]
    assert (written["New"], only["Description"], only["ParamList"]) == ([text], text, parameters)
    assert properties(only) == {"Other": text}


def test_what_dagplay_does_not_use_comes_back():
    job = job_from(REPLY)
    written, before = json.loads(exported(job)), {each["TaskName"]: each for each in WORKFLOW["TaskList"]}
    for name in ("WorkspaceId", "Trigger", "ParamList", "LabelList", "MonitorMetric", "AdvanceConfig"):
        assert written[name] == WORKFLOW[name]
    assert written["BaseInfo"].keys() == {"WorkflowName", "WorkflowId", "Description", "RunUserUin"}
    for name, each in tasks_written(job).items():
        assert properties(each) == properties(before[name])
        for field in ("TaskId", "ResourceGroupId", "LeftCoordinate", "Alarm", "ParamList"):
            assert each.get(field) == (before[name][field] or None)


def test_a_rename_reaches_edges_and_conditions():
    alert = tasks_written(job_from(REPLY, lambda draft: draft.rename("clean", "清洗")))["alert"]
    assert {"TaskId": "t-2", "TaskName": "清洗"} in alert["DependOnList"]
    assert alert["AdvancedDependencyConfig"]["Conditions"][0] == {
        "UpstreamTaskId": "t-2",
        "UpstreamTaskName": "清洗",
        "AllowedStates": ["FAILED"],
    }


def test_a_deleted_task_leaves_no_trace():
    text = exported(job_from(REPLY, lambda draft: draft.delete("clean")))
    assert "clean" not in text
    assert "t-2" not in text


def test_a_new_edge_of_an_advanced_task_needs_success():
    alert = tasks_written(job_from(REPLY, lambda draft: draft.connect("each_region", "alert")))["alert"]
    assert alert["DependOnList"][-1] == {"TaskId": "t-4", "TaskName": "each_region"}
    assert alert["AdvancedDependencyConfig"]["Conditions"][-1]["AllowedStates"] == ["SUCCESS"]


def test_and_survives_the_export():
    job = job_from(REPLY.replace('"Operator": "OR"', '"Operator": "AND"'))
    assert tasks_written(job)["alert"]["AdvancedDependencyConfig"]["Operator"] == "AND"


def test_leaving_advanced_mode_drops_its_conditions():
    alert = tasks_written(job_from(REPLY, lambda draft: draft.set_run_if("alert", "ONE_FAILED")))["alert"]
    assert alert["DependOnRunCondition"] == "ONE_FAILED"
    assert "AdvancedDependencyConfig" not in alert


def test_a_retyped_task_loses_the_old_type_s_properties():
    job = job_from(REPLY, lambda draft: draft.set_kind("clean", "sql_task"))
    clean = tasks_written(job)["clean"]
    assert (clean["TaskType"], clean["TaskId"]) == ({"TaskTypeName": "SQL"}, "t-2")
    assert "clean: add `Source` to its `TaskTypePropertyList`." in unwritten(job)


def test_a_loop_with_no_inputs_yet_opens_again():
    loop = {"task_key": "each", "for_each_task": {"inputs": "", "task": {"task_key": "one"}}}
    job = job_in(block_yaml({"platform": "databuddy", "tasks": [loop]}))
    assert "each: add `LoopDataArray` to its `TaskTypePropertyList`." in unwritten(job)
    assert job_from(exported(job)).tasks["each"].for_each.inputs == ""


def test_a_task_wrapped_in_a_loop_keeps_its_properties():
    loop = tasks_written(job_from(REPLY, lambda draft: draft.set_kind("clean", "for_each_task")))["clean"]
    assert properties(loop).keys() == {"LoopDataArray", "MaxConcurrency", "MaxIterations"}
    assert properties(loop["InnerTask"]) == {"NotebookPath": "/etl/clean.ipynb", "Source": "5"}
    assert "ParamList" not in loop


def test_a_duplicate_does_not_share_an_id():
    tasks = tasks_written(job_from(REPLY, lambda draft: draft.duplicate("each_region")))
    assert tasks["each_region"]["TaskId"] == "t-4"
    assert "TaskId" not in tasks["each_region_copy"] | tasks["each_region_copy"]["InnerTask"]


def test_removed_settings_do_not_come_back():
    def edit(draft):
        set_parameter(draft, "clean", "mode", None, "")
        set_box(draft, "抽取订单", "timeout_seconds", "")

    tasks = tasks_written(job_from(REPLY, edit))
    assert "ParamList" not in tasks["clean"]
    assert tasks["抽取订单"]["MonitorMetric"]["Metrics"][0] == {
        "MetricType": "RUN_DURATION",
        "WarningThreshold": "600000",
    }


def test_a_changed_cron_is_no_longer_the_form_s():
    job = job_from(REPLY, lambda draft: draft.settings["schedule"].update(quartz_cron_expression="0 5 * * * ?"))
    (trigger,) = json.loads(exported(job))["Trigger"]
    assert (trigger["ConfigMode"], trigger["CycleType"]) == ("CRON_EXPRESSION", "CRONTAB_CYCLE")
    assert (trigger["CrontabExpression"], trigger["TriggerId"]) == ("0 5 * * * ?", "tr-1")


DRAWN = """\
platform: databuddy
name: drawn
tags: {team: sales}
tasks:
  - {task_key: check, condition_task: {op: EQUAL_TO, left: a, right: b}}
  - {task_key: load, depends_on: [{task_key: check, outcome: "true"}]}
  - {task_key: once, max_retries: 0, retry_on_timeout: true, sql_task: {path: a.sql}}
"""


def test_the_console_s_defaults_are_spelt_out():
    tasks = tasks_written(job_in(DRAWN))
    assert tasks["load"]["TaskRetryStrategy"]["MaxRetryTimes"] == 4
    assert not any(value for name, value in tasks["once"]["TaskRetryStrategy"].items() if name.endswith("Switch"))


def test_the_export_says_what_it_lacks():
    lacks = unwritten(job_in(DRAWN))
    assert lacks[:2] == ["Add the `WorkspaceId`.", "`tags` is left out."]
    assert lacks[2].startswith("check: its comparison and its true and false branches are left out")
    assert lacks[3:] == ["load: choose a type.", "once: add `Source` to its `TaskTypePropertyList`."]
    (lack,) = unwritten(job_from(REPLY))
    assert lack.startswith("has_rows: its `Conditions` go back as they came")


def advanced(*conditions):
    config = {"Conditions": [{"UpstreamTaskName": name, "AllowedStates": [state]} for name, state in conditions]}
    return workflow(
        task("a"), task("b"), task("c", "a", DependOnRunCondition="ADVANCED", AdvancedDependencyConfig=config)
    )


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (workflow(), "needs from 1 to"),
        ({"TaskList": "a"}, "must be a list"),
        (workflow("a"), "must be a mapping"),
        (workflow({}), "`TaskName` is missing"),
        (workflow(task("a"), task("a")), "Two tasks are named “a”"),
        (workflow(task("a", TaskId="1"), task("b", TaskId="1")), "same TaskId"),
        (workflow(task("load"), task("b", "laod")), "Did you mean “load”"),
        (workflow(task("a", DependOnList=[{"TaskId": "9"}])), "the id “9”"),
        (workflow(task("a", "b"), task("b", "a")), "cycle"),
        (workflow(task("a", DependOnRunCondition="ALL_SUCESS")), "Did you mean “ALL_SUCCESS”"),
        (workflow(task("a", dependonruncondition="ALL_DONE")), "Did you mean `DependOnRunCondition`"),
        (workflow(task("a", TaskRetryStrategy={"MaxRetryTimes": 1000})), "from 0 to 999"),
        (workflow(task("a", TaskRetryStrategy={"RetryBetweenWaitTimeUnit": "DAY"})), "cannot be “DAY”"),
        (workflow(task("a", TaskType=SHORT_LOOP)), "needs an `InnerTask`"),
        (workflow(task("a", TaskType=typed("FOR_EACH"))), "LoopDataArray"),
        (workflow(task("a"), ParamList=[{"ParamKey": "p"}] * 2), "defined twice"),
        (advanced(("b", "FAILED")), "not in its `DependOnList`"),
        (advanced(("a", "FAILED"), ("a", "SUCCESS")), "two conditions"),
        (advanced(("a", "SKIPPED")), "cannot be “SKIPPED”"),
    ],
)
def test_a_fault_names_its_line(data, message):
    with pytest.raises(BadInputError, match=rf"^w\.json, line \d+: .*{message}"):
        read(data)
