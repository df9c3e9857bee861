"""Databricks Lakeflow Jobs."""

from functools import lru_cache

from webapp.engine.platforms.databricks.reasons import REASONS, STATE_NAMES
from webapp.engine.platforms.databricks.result_rows import result_table
from webapp.engine.platforms.databricks.rows import FAILURES, run_if_tables
from webapp.engine.platforms.databricks.topics import TOPICS
from webapp.engine.platforms.databricks.triggers import TOPIC, scheduling
from webapp.engine.rules import Limits, Operator, Policies, Rules
from webapp.model.states import CANCELED, FAILED, SKIPPED, SUCCESS, SUCCESS_WITH_FAILURES, TIMEDOUT

OPERATORS = {
    "EQUAL_TO": Operator("==", numeric=False, true_when=(0,)),
    "NOT_EQUAL": Operator("!=", numeric=False, true_when=(-1, 1)),
    "GREATER_THAN": Operator(">", numeric=True, true_when=(1,)),
    "GREATER_THAN_OR_EQUAL": Operator(">=", numeric=True, true_when=(0, 1)),
    "LESS_THAN": Operator("<", numeric=True, true_when=(-1,)),
    "LESS_THAN_OR_EQUAL": Operator("<=", numeric=True, true_when=(-1, 0)),
}

NOTIFIES = {
    SUCCESS: ("on_success", "events"),
    SUCCESS_WITH_FAILURES: ("on_success", "green-with-failures"),
    FAILED: ("on_failure", "events"),
    TIMEDOUT: ("on_failure", "failure-events"),
    CANCELED: ("on_failure", "failure-events"),
    SKIPPED: ("on_failure", "failure-events"),
}

LIMITS = Limits(
    key_pattern=r"[A-Za-z0-9_-]{1,100}",
    key_advice="A task key is 1 to 100 ASCII letters, digits, hyphens and underscores.",
    tasks=1000,
    concurrency=100,
    typed_inputs=5000,
    typed_inputs_once=10_000,
    job_parameter=10_000,
    task_value_bytes=48 * 1024,
    sql_rows=1000,
    concurrent_runs=1000,
    watched_tables=25,
    watched_jobs=10,
    least_trigger_wait=60,
)


@lru_cache(maxsize=64)
def rules(other: frozenset[str]) -> Rules:
    """The rules, with each Assumed rule in `other` read the other way."""
    return Rules(
        label="Databricks",
        topics=(*TOPICS, TOPIC),
        states=STATE_NAMES,
        failures=frozenset(FAILURES),
        run_if=run_if_tables(other),
        default_run_if="ALL_SUCCESS",
        result=result_table(other),
        other_reasons=REASONS,
        scheduling=scheduling(other),
        limits=LIMITS,
        other_readings=other,
        policies=Policies(
            operators=OPERATORS,
            cancel_run_stops_everything="cancel-run-waiting" not in other,
            switched_off_keeps_order="disabled-keeps-order" not in other,
            disabled_supplier_waits="disabled-supplier-order" not in other,
            bad_operand_outcome="false" if "bad-operand" in other else None,
            failed_condition_is_untaken="failed-condition" in other,
            canceled_iteration_gives=CANCELED if "loop-edges" in other else FAILED,
            child_run_successes=frozenset({SUCCESS} if "run-job-result" in other else {SUCCESS, SUCCESS_WITH_FAILURES}),
            serverless_retries=1 if "serverless-retry-count" in other else 0,
            job_timeout_gives=TIMEDOUT if "job-timeout-tasks" in other else CANCELED,
            repair_reaches_below=True,
            repair_repeats_whole_loop="repair-run-if" in other,
            unrun_tasks_notify="unrun-silence" in other,
            bad_reference_fails="bad-reference" not in other,
            job_parameter_wins=True,
            serial_loop_kinds=frozenset({"pipeline_task"}),
            job_nesting=3,
            notifies=NOTIFIES,
        ),
    )
