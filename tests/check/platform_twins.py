"""On each other platform, for each rule, words of its finding, a job that has the fault, and its sound twin."""

from check.random_jobs import job_from


def on(key, *edges, **settings):
    """An edge is `parent` or `parent:outcome`."""
    depends_on = [dict(zip(("task_key", "outcome"), edge.split(":"), strict=False)) for edge in edges]
    return {"task_key": key, "depends_on": depends_on, **settings}


def snowflake(*tasks):
    return job_from({"platform": "snowflake", "tasks": [on("ROOT"), *tasks]})


def databuddy(*tasks):
    return job_from({"platform": "databuddy", "tasks": tasks})


def airflow(*tasks):
    return job_from({"platform": "airflow", "tasks": tasks})


def returns(name, value):
    return f"SYSTEM$GET_PREDECESSOR_RETURN_VALUE('{name}') = '{value}'"


def failed(name):
    return f"SYSTEM$TASK_COMPLETION_STATE('{name}') = 'FAILED'"


def has_data(name):
    return f"SYSTEM$STREAM_HAS_DATA('{name}')"


FED = on("ORDERS", "ROOT", when=has_data("NEW_ORDERS")), on("REFUNDS", "ROOT", when=has_data("NEW_REFUNDS"))
LOAD = on("LOAD", "ROOT")
LOADS = on("FULL", "ROOT", when=returns("ROOT", "FULL")), on("DELTA", "ROOT", when=returns("ROOT", "DELTA"))
IF = on("if", condition_task={})
PATHS = on("full", "if:true"), on("delta", "if:false")
PICK = on("pick", branch_task={}), on("full", "pick"), on("delta", "pick")
JOIN = {"run_if": "none_failed_min_one_success"}

PLATFORM_TWINS = {
    ("snowflake", "never-runs"): (
        "All succeeded needs DELTA and FULL all to succeed",
        snowflake(*LOADS, on("JOIN", "FULL", "DELTA")),
        snowflake(*LOADS, on("JOIN", "FULL", "DELTA", run_if="NONE_FAILED_MIN_ONE_SUCCEEDED")),
    ),
    ("snowflake", "handler-misses-failure"): (
        "If ROOT fails, ALERT may not run: LOAD is then only Skipped",
        snowflake(LOAD, on("ALERT", "LOAD", run_if="AT_LEAST_ONE_FAILED")),
        snowflake(LOAD, on("ALERT", "LOAD", "ROOT", run_if="AT_LEAST_ONE_FAILED")),
    ),
    ("snowflake", "runs-below-failure"): (
        "PUBLISH is None failed, yet it can run although ROOT failed: LOAD is then only Skipped",
        snowflake(LOAD, on("PUBLISH", "LOAD", run_if="NONE_FAILED")),
        snowflake(LOAD, on("PUBLISH", "LOAD", "ROOT", run_if="NONE_FAILED")),
    ),
    ("snowflake", "join-needs-every-stream"): (
        "JOIN needs ORDERS and REFUNDS all to succeed, so it does not run when `NEW_",
        snowflake(*FED, on("JOIN", "ORDERS", "REFUNDS")),
        snowflake(*FED, on("JOIN", "ORDERS", "REFUNDS", run_if="NONE_FAILED_MIN_ONE_SUCCEEDED")),
    ),
    ("snowflake", "when-names-no-task"): (
        "capital letters count there, and the task is stored as ROOT",
        snowflake(on("LOAD", "ROOT", when=returns("root", "root"))),
        snowflake(on("LOAD", "ROOT", when=returns("ROOT", "root"))),
    ),
    ("snowflake", "when-does-not-wait"): (
        "asks about LOAD, which it does not wait for",
        snowflake(LOAD, on("ALERT", "ROOT", when=failed("LOAD"))),
        snowflake(LOAD, on("ALERT", "ROOT", "LOAD", when=failed("LOAD"))),
    ),
    ("snowflake", "invalid-job"): ("exactly one root", snowflake(on("LOAD")), snowflake(LOAD)),
    ("databuddy", "unmarked-branch"): (
        "delta and full are not marked",
        databuddy(IF, on("full", "if"), on("delta", "if")),
        databuddy(IF, *PATHS),
    ),
    ("databuddy", "never-runs"): (
        "All Successful needs delta and full all to succeed",
        databuddy(IF, *PATHS, on("join", "full", "delta")),
        databuddy(IF, *PATHS, on("join", "full", "delta", run_if="ALL_DONE")),
    ),
    ("databuddy", "cleanup-can-be-excluded"): (
        "tidy is All Finished, yet it does not run when if comes out false",
        databuddy(IF, on("tidy", "if:true", run_if="ALL_DONE")),
        databuddy(IF, PATHS[0], on("tidy", "full", run_if="ALL_DONE")),
    ),
    ("databuddy", "order-decides"): (
        "early ends Success or Excluded, depending on which task above it ends first",
        databuddy(
            on("a"), on("b"), on("if", "b", condition_task={}), on("early", "a", "if:true", run_if="ONE_SUCCESS")
        ),
        databuddy(on("a"), IF, on("early", "a", "if:true", run_if="ONE_SUCCESS")),
    ),
    ("databuddy", "run-if-on-root"): (
        "load has the run condition All Finished but depends on nothing",
        databuddy(on("load", run_if="ALL_DONE")),
        databuddy(on("load")),
    ),
    ("airflow", "masked-failure"): (
        "If load fails, the run can end success, because tidy can still run (all_done). Only the leaves",
        airflow(on("load"), on("tidy", "load", run_if="all_done")),
        airflow(on("load"), on("tidy", "load", run_if="all_done"), on("publish", "load")),
    ),
    ("airflow", "join-skipped-after-branch"): (
        "join never runs if pick picks just one task",
        airflow(*PICK, on("join", "full", "delta")),
        airflow(*PICK, on("join", "full", "delta", **JOIN)),
    ),
    ("airflow", "starts-with-the-run"): (
        "tidy is always, so it starts with the run and does not wait for load.",
        airflow(on("load"), on("tidy", "load", run_if="always"), on("publish", "load")),
        airflow(on("load"), on("tidy", "load", run_if="all_done"), on("publish", "load")),
    ),
    ("airflow", "never-runs"): (
        "all_success needs delta and full all to succeed",
        airflow(IF, *PATHS, on("join", "full", "delta")),
        airflow(IF, *PATHS, on("join", "full", "delta", **JOIN)),
    ),
    ("airflow", "order-decides"): (
        "When other fails and pick picks delta, join ends skipped or upstream_failed",
        airflow(*PICK, on("other"), on("join", "full", "other")),
        airflow(*PICK, on("other"), on("join", "full", "other", **JOIN)),
    ),
}
