"""Apache Airflow."""

from dataclasses import replace

from webapp.engine.features import Defaults, Feature, Words
from webapp.engine.platforms.airflow.rows import FAILURES, RESULT, SKIPPED, TRIGGER_RULES
from webapp.engine.platforms.airflow.topics import GRADES, TOPICS
from webapp.engine.platforms.plain import OPERAND_RULES, POLICIES
from webapp.engine.platforms.reasons import IF_ELSE, RETRIES, RUNS, stopping
from webapp.engine.rules import Halt, Limits, Reason, Rules, StateName
from webapp.engine.scheduling import NO_SCHEDULING
from webapp.model import states
from webapp.model.job import BRANCH
from webapp.model.task_types import TaskType

STATE_NAMES = {
    states.BLOCKED: StateName("No status", "", "none"),
    states.RUNNING: StateName("running", "{is} still running", "running"),
    states.WAITING_FOR_RETRY: StateName("up_for_retry", "{is} up for retry", "up_for_retry"),
    states.SUCCESS: StateName("success", "succeeded", "success"),
    states.FAILED: StateName("failed", "failed", "failed"),
    states.UPSTREAM_FAILED: StateName("upstream_failed", "ended upstream_failed", "upstream_failed"),
    SKIPPED: StateName("skipped", "{was} skipped", "skipped"),
    states.UNTAKEN: StateName("Branch not taken", "did not pick it", "skipped"),
}

REASONS = (
    *RUNS,
    *RETRIES,
    *IF_ELSE,
    *stopping("marked failed", "dagrun_timeout"),
    Reason("repair-started", "repair", "Clearing {repair} began, with {count} to judge again."),
    Reason("skipped-itself", "self-skip", "{task} ended skipped, because you made it skip itself."),
    Reason("followed", "branch", "{task} picked {followed}, because you chose that."),
    Reason("followed-by-default", "branch", "{task} picked {followed}."),
    Reason("overruled", "branch", "{task} is now skipped and no longer {former}, because {causes}."),
    Reason("order-decided", "order", "The order decided: had {rival} ended first, it would be {otherwise}."),
)

TASK_TYPES = {
    "": TaskType("Task", "box"),
    BRANCH: TaskType("Branch", "split", "It picks among the tasks directly below it. Choose them in the replay."),
    "condition_task": TaskType("Two-way branch", "split", "Two operands stand in for its Python code."),
}


def rules(other: frozenset[str]) -> Rules:
    return Rules(
        name="airflow",
        label="Airflow",
        words=Words(
            "DAGs",
            "DAG",
            "Task id",
            "Upstream",
            "Trigger rule",
            "Mark failed",
            "marked failed",
            repair="Clear failed tasks",
            repair_pass="clearing",
        ),
        features=frozenset(
            {Feature.REPAIRS, Feature.PARAMETERS, Feature.TASK_RETRIES, Feature.SELF_SKIPS, Feature.OPEN_CONDITIONS}
        ),
        task_types=TASK_TYPES,
        defaults=Defaults(retry_interval=300),
        grades=GRADES,
        parent_states=(states.SUCCESS, *FAILURES, SKIPPED, states.UNTAKEN, states.RUNNING),
        topics=TOPICS,
        states=STATE_NAMES,
        failures=frozenset(FAILURES),
        run_if=TRIGGER_RULES,
        default_run_if="all_success",
        result=RESULT,
        other_reasons=REASONS,
        policies=replace(
            POLICIES,
            canceled_run=Halt(states.FAILED, states.FAILED, SKIPPED, SKIPPED),
            timed_out_run=Halt(states.FAILED, SKIPPED, SKIPPED, SKIPPED),
            timeouts_are_retried=True,
            judges_in_rounds=True,
            branch_keeps="descendants",
            branch_overrules=frozenset({states.UPSTREAM_FAILED, states.WAITING_FOR_RETRY}),
        ),
        scheduling=NO_SCHEDULING,
        limits=Limits(
            key_pattern=r"[\w.-]{1,250}",
            key_advice="A task id is 1 to 250 letters, digits, hyphens, dots and underscores.",
            tasks=1000,
            tasks_by="Dagplay",
            job_parameter=10_000,
            concurrent_runs=1000,
            retries=10**6,
        ),
        covered_by=dict.fromkeys(OPERAND_RULES, "operands")
        | {"cancel-siblings": "cancel-task", "cancel-run-waiting": "cancel-run", "repair-run-if": "repair"},
    )
