"""The names of states, and the reasons for the steps that no row decides."""

from webapp.engine.rules import Reason, StateName
from webapp.model import states

STATE_NAMES = {
    states.BLOCKED: StateName("Blocked", ""),
    states.QUEUED: StateName("Queued", "{is} queued"),
    states.RUNNING: StateName("Running", "{is} still running"),
    states.WAITING_FOR_RETRY: StateName("Waiting for retry", "{is} waiting for a retry"),
    states.SUCCESS: StateName("Succeeded", "succeeded"),
    states.SUCCESS_WITH_FAILURES: StateName("Succeeded with failures", "succeeded with failures"),
    states.FAILED: StateName("Failed", "failed"),
    states.TIMEDOUT: StateName("Timed out", "timed out"),
    states.CANCELED: StateName("Canceled", "{was} canceled"),
    states.UPSTREAM_FAILED: StateName("Upstream failed", "ended Upstream failed"),
    states.UPSTREAM_CANCELED: StateName("Upstream canceled", "ended Upstream canceled"),
    states.EXCLUDED: StateName("Excluded", "{was} Excluded"),
    states.DISABLED: StateName("Disabled", "{is} Disabled"),
    states.DESELECTED: StateName("Not selected", "{was} not selected"),
    states.UNTAKEN: StateName("Branch not taken", "did not take this branch"),
    states.SKIPPED: StateName("Skipped", "{was} skipped"),
}

REASONS = (
    Reason("run-started", "parallel", "{run} started."),
    Reason("repair-started", "repair", "Repair {repair} started, with {count} to judge again."),
    Reason("run-canceling", "cancel-run", "{run} is being canceled."),
    Reason("run-timing-out", "job-timeout", "{run} reached the job's timeout of {limit}."),
    Reason("run-canceled", "cancel-run", "{run} ended Canceled, because it was canceled as a whole."),
    Reason("run-timed-out", "job-timeout", "{run} ended Timed out, because it reached the job's timeout."),
    Reason("run-slow", "warning", "{run} passed its duration warning of {limit}. Nothing stops."),
    Reason("never-ends-hanging", "task-timeout", "The run never ends: {causes}, and no timeout will ever strike."),
    Reason(
        "never-ends-retrying", "retries", "The run never ends: {causes}, with unlimited retries that never succeed."
    ),
    Reason("never-ends", "retries", "The run never ends: {causes}, because of a hang and of unlimited retries."),
    Reason("disabled", "disabled", "{task} is disabled in the job, so it is skipped on every run."),
    Reason("disabled-for-run", "disabled", "{task} is skipped, because you disabled it for this run."),
    Reason("deselected", "deselected", "{task} was not selected for this partial run, so it ends Disabled."),
    Reason("ready", "waits-for-all", "{task} has no parent left to wait for, and is about to be judged."),
    Reason("not-called", "run-job", "{task} has not been judged, because no run of its job has started."),
    Reason("succeeded", "retries", "{task} succeeded after {took}."),
    Reason("recovered", "retries", "{task} succeeded on attempt {attempt}, so the earlier ones no longer count."),
    Reason("failed", "retries", "{task} failed, because you made it fail."),
    Reason("failed-there", "retries", "{task} failed, because you stepped in and made it fail."),
    Reason("timed-out", "task-timeout", "{task} timed out, because it was still going after {limit}."),
    Reason("will-retry", "retries", "It will be retried at once."),
    Reason(
        "will-retry-later", "retry-interval", "It will be retried at {retry_at}, {interval} after this attempt began."
    ),
    Reason("will-retry-forever", "retries", "It will be retried for ever, so its further attempts are not shown."),
    Reason("hangs", "task-timeout", "You made it hang."),
    Reason("canceled-half-way", "cancel-task", "{task} was canceled half way through, because you canceled it."),
    Reason("will-retry-continuously", "task-retry-mode", "The continuous job will retry it at {retry_at}."),
    Reason("continuous-gives-up", "task-retry-mode", "The continuous job's task retry mode allows it no further try."),
    Reason("run-restarting", "task-retry-mode", "{run} is being canceled, so that the continuous job can start anew."),
    Reason("no-retries", "retries", "It has no retries."),
    Reason("retries-used", "retries", "That was the last of its {attempt} attempts."),
    Reason("timeout-not-retried", "task-timeout", "Its retries do not apply, because Retry on timeout is off."),
    Reason("retrying", "retries", "{task} started attempt {attempt}."),
    Reason("slow", "warning", "{task} passed its duration warning of {limit}. Nothing stops."),
    Reason("canceled", "cancel-task", "{task} was canceled, because you canceled it."),
    Reason("canceled-waiting", "cancel-task", "{task} was canceled while it waited, because you canceled it."),
    Reason("canceled-with-run", "cancel-run", "{task} was canceled, because the whole run was."),
    Reason(
        "retry-canceled-with-run", "cancel-run-waiting", "{task} was waiting for a retry when the run was canceled."
    ),
    Reason(
        "blocked-in-canceled-run",
        "cancel-run-waiting",
        "{task} never started, because the run was canceled and nothing new starts after that.",
    ),
    Reason("stopped-by-job-timeout", "job-timeout-tasks", "{task} ended {state}, because the job's timeout struck."),
    Reason(
        "blocked-in-timed-out-run", "job-timeout-tasks", "{task} never started, because the job's timeout struck first."
    ),
    Reason(
        "disabled-supplier",
        "disabled-supplier",
        "{task} failed, because it reads from a task that is disabled: {supplier}.",
    ),
    Reason(
        "judged-without-supplier",
        "disabled-supplier-order",
        "{task} started, because no parent that takes part is left to wait for.",
    ),
    Reason("started-without-waiting", "disabled-supplier-order", "{task} started without waiting for its parents."),
    Reason("bad-reference", "bad-reference", "{task} failed on a bad reference. {problem}"),
    Reason("compared", "compare", "{task} came out {outcome}: {comparison} compares {mode}.{remark}"),
    Reason("outcome-chosen", "false-is-success", "{task} came out {outcome}, because you chose that branch."),
    Reason(
        "outcome-unknown",
        "false-is-success",
        "{task} came out {outcome} by default: only a real run could know {unknown}.",
    ),
    Reason(
        "operand-type", "operand-types", "{task} failed: {reference} is {type}, not a number, a string or a boolean."
    ),
    Reason("bad-operand", "bad-operand", "{task} could not compare, and ended {state}: {problem}."),
    Reason("iteration-started", "loop-concurrency", "{task} started with the input {input}."),
    Reason("loop-succeeded", "loop", "{task} got through {count}, {at_once} at a time."),
    Reason("loop-empty", "loop-empty", "{task} succeeded at once, because its inputs are an empty array."),
    Reason("loop-failed", "loop-failure", "{task} failed once every iteration had ended: {causes}."),
    Reason("loop-canceled", "loop-edges", "{task} ended {state}, because {causes}."),
    Reason("bad-inputs", "loop-edges", "{task} failed: {problem}."),
    Reason("stopped-with-loop", "loop-edges", "{task} was canceled, because its loop stopped."),
    Reason("child-run-ended", "run-job-result", "{task} ended {state}, because the run of {job} ended {result}."),
    Reason("child-run-agreed", "run-job-result", "{task} ended {state}, because the run of {job} did."),
)
