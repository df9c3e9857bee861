"""A job with something happening to it: one recipe for each thing that there is to ask about."""

import json
from collections.abc import Callable
from typing import Any

from msgspec import Struct

from webapp.learn.pipelines import MIXED, PLAIN, Pipeline, notebook, script
from webapp.model.scenario import Repair, Scenario, Script

MINUTE = 60
FAILS, CANCELED = Script(attempts=("fail",)), Script(attempts=("cancel",))


class Situation(Struct, frozen=True):
    scenario: Scenario
    star: str = ""
    """The task that the recipe is about, if it is about one."""


Recipe = Callable[[Pipeline], Situation]


def _failing(job: Pipeline, counts: tuple[int, ...] = (1,), spare: str = "") -> dict[str, Script]:
    workers = [key for key in job.workers if key != spare]
    return dict.fromkeys(job.rng.sample(workers, min(len(workers), job.rng.choice(counts))), FAILS)


def _timed(job: Pipeline, scripts: dict[str, Script]) -> dict[str, Script]:
    lasting = [key for key, task in job.tasks.items() if "condition_task" not in task and "run_job_task" not in task]
    durations = {key: Script(duration=job.rng.choice((2, 3, 4, 5, 6, 8, 10, 12, 15)) * MINUTE) for key in lasting}
    return Script(tasks=scripts).over(Script(tasks=durations)).tasks


def failures(job: Pipeline) -> Situation:
    job.grow()
    return Situation(Scenario(tasks=_failing(job, (0, 1, 1, 1) if job.level == 1 else (0, 1, 1, 2, 2))))


def uneven(job: Pipeline) -> Situation:
    job.grow()
    return Situation(Scenario(tasks=_timed(job, _failing(job, (0, 1, 1)))))


def healthy(job: Pipeline) -> Situation:
    job.grow(PLAIN)
    return Situation(Scenario(tasks=_timed(job, {})))


def task_cancel(job: Pipeline) -> Situation:
    job.grow()
    star = job.rng.choice(job.workers)
    return Situation(Scenario(tasks=_failing(job, (0, 1) if job.level == 3 else (0,), star) | {star: CANCELED}), star)


def run_cancel(job: Pipeline) -> Situation:
    job.grow()
    return Situation(Scenario(cancel_run_at=job.rng.choice((30, 90, 90, 150)), tasks=_failing(job, (0, 0, 1))))


def disabled(job: Pipeline) -> Situation:
    job.grow()
    star = job.rng.choice(job.workers)
    job.tasks[star]["disabled"] = True
    return Situation(Scenario(tasks=_failing(job, (0,) if job.level == 1 else (0, 0, 1), star)), star)


def nothing_left(job: Pipeline) -> Situation:
    star = job.source()
    job.grow((*PLAIN, *PLAIN, *MIXED))
    job.tasks[star]["disabled"] = True
    return Situation(Scenario(), star)


def partial(job: Pipeline) -> Situation:
    job.grow(PLAIN)
    star = job.rng.choice(list(job.tasks))
    only = [job.rng.choice(("{}", "+{}", "+{}", "{}+", "{}+", "+{}+")).format(star)]
    if job.level > 1 and job.rng.random() < 0.5:
        job.tasks[job.rng.choice([star, *job.tasks])]["disabled"] = True
    if job.level == 3 and (other := job.rng.choice(list(job.tasks))) != star:
        only.append(other)
    return Situation(Scenario(only=tuple(only)), star)


def _comparison(job: Pipeline) -> tuple[str, str, Any, str]:
    """An operator, and a value's name, its value and what it is compared with."""
    rng = job.rng
    whole = rng.choice((3, 5, 7, 12, 20, 24, 50, 100))
    ordering = rng.choice(("GREATER_THAN", "GREATER_THAN_OR_EQUAL", "LESS_THAN", "LESS_THAN_OR_EQUAL"))
    equality = rng.choice(("EQUAL_TO", "EQUAL_TO", "NOT_EQUAL"))
    return rng.choice(
        (
            (equality, "file_count", float(whole), str(whole)),
            (equality, "file_count", rng.choice((whole, whole + 1)), str(whole)),
            (equality, "is_complete", rng.random() < 0.7, rng.choice(("true", "True"))),
            (ordering, "new_rows", rng.choice((8, 9, 75, 90, 1000, 1200)), rng.choice(("10", "100", "200", "500"))),
            (ordering, "file_count", float(whole), str(whole)),
        )
    )


def branch(job: Pipeline) -> Situation:
    rng = job.rng
    supplier = job.source()
    if job.level == 3:
        supplier = job.step([supplier])
    op, name, value, right = _comparison(job)
    operands = {"op": op, "left": f"{{{{tasks.{supplier}.values.{name}}}}}", "right": right}
    star = job.add(
        {"file_count": "check_files", "is_complete": "check_batch", "new_rows": "check_volume"}[name],
        [supplier],
        condition_task=operands,
    )
    product = rng.choice(job.theme.products)
    ends = [
        job.add(f"build_{product}", [(star, "true")]),
        job.add(rng.choice(("log_skip", "request_resend", "hold_batch")), [(star, "false")]),
    ]
    if rng.random() < 0.5:
        ends = [job.step(ends, rng.choice(("ALL_SUCCESS", "ALL_SUCCESS", "NONE_FAILED", "ALL_DONE"))), *ends]
    job.grow((*PLAIN, *PLAIN, "ALL_DONE", "AT_LEAST_ONE_FAILED"), ends)
    return Situation(Scenario(tasks={supplier: Script(values={name: value})}), star)


def starved_branch(job: Pipeline) -> Situation:
    star = branch(job).star
    job.tasks[job.parents[star][0]]["disabled"] = True
    return Situation(Scenario(), star)


def _loop(job: Pipeline, count: int, pipeline: bool = False) -> str:
    rng, (noun, *items) = job.rng, job.theme.slices
    job.grow(PLAIN, room=job.size - rng.randint(1, job.level + 1))
    product = rng.choice(job.theme.products)
    nested = (
        {"task_key": f"refresh_{product}", "pipeline_task": {"pipeline_id": product}}
        if pipeline
        else {"task_key": f"process_{noun}"} | notebook(f"process_{noun}")
    )
    concurrency = rng.choice((2, 3, 4, 5, 10) if pipeline else (1, 1, 2, 2, 3, 4, 10))
    body = (
        {"inputs": json.dumps(items[:count])}
        | ({"concurrency": concurrency} if concurrency > 1 else {})
        | {"task": nested}
    )
    loose = [key for key in job.tasks if not any(key in above for above in job.parents.values())]
    star = job.add(f"each_{noun}", loose, for_each_task=body)
    job.size = max(job.size - 1, len(job.tasks) + 1)
    job.grow((*PLAIN, *PLAIN, "ALL_DONE", "AT_LEAST_ONE_FAILED"), [star])
    return star


def loop(job: Pipeline) -> Situation:
    star = _loop(job, job.rng.randint(3, 9))
    return Situation(Scenario(tasks=_timed(job, {})), star)


def pipeline_loop(job: Pipeline) -> Situation:
    star = _loop(job, job.rng.randint(3, 9), pipeline=True)
    return Situation(Scenario(tasks=_timed(job, {})), star)


def failing_loop(job: Pipeline) -> Situation:
    count = job.rng.randint(4, 8)
    star = _loop(job, count)
    return Situation(
        Scenario(tasks=_timed(job, {star: Script(iterations={job.rng.randrange(count - 1): FAILS})})), star
    )


def empty_loop(job: Pipeline) -> Situation:
    star = _loop(job, 0)
    lister = job.parents[star][0]
    job.tasks[star]["for_each_task"]["inputs"] = f"{{{{tasks.{lister}.values.changed}}}}"
    return Situation(Scenario(tasks={lister: Script(values={"changed": []})}), star)


def called_job(job: Pipeline) -> Situation:
    child = Pipeline(job.rng, 1)
    product = job.rng.choice(job.theme.products)
    child.job["name"] = f"Publish {product}"
    first = child.add(f"export_{product}")
    steps = [first, child.add("notify_readers", [first])]
    job.grow(PLAIN, room=2)
    star = job.add("run_publishing", [list(job.tasks)[-1]], **job.call(child))
    job.grow((*PLAIN, "ALL_DONE", "AT_LEAST_ONE_FAILED"), [star])
    inner = _timed(child, {job.rng.choice(steps): FAILS} if job.rng.random() < 0.6 else {})
    return Situation(Scenario(tasks=_timed(job, {star: Script(tasks=inner)})), star)


_SETTINGS = (
    ("mode", "full", "delta", "merge", "audit"),
    ("catalog", "prod", "test", "sand", "demo"),
    ("days_back", "14", "30", "60", "90"),
)


def parameters(job: Pipeline) -> Situation:
    rng = job.rng
    job.grow(PLAIN, room=1)
    name, *values = rng.choice(_SETTINGS)
    default, given, own, _ = rng.sample(values, 4)
    job.job["parameters"] = [{"name": name, "default": default}]
    key, reference = job.free_name(), f"{{{{job.parameters.{name}}}}}"
    body = rng.choice(
        (
            notebook(key, base_parameters={name: own}),
            notebook(key, base_parameters={name: own}),
            notebook(key),
            script(key, []),
            script(key, [f"--{name}", own]),
            script(key, [f"--{name}", reference]),
        )
    )
    star = job.add(key, [rng.choice(list(job.tasks))], **body)
    return Situation(Scenario(parameters={name: given} if rng.random() < 0.6 else {}), star)


def task_value(job: Pipeline) -> Situation:
    rng = job.rng
    job.grow(PLAIN, room=1)
    supplier, key = rng.choice(list(job.tasks)), job.free_name(("write_audit_log", "record_metrics"))
    star = job.add(
        key, [supplier], "ALL_DONE", **notebook(key, base_parameters={"rows": f"{{{{tasks.{supplier}.values.rows}}}}"})
    )
    return Situation(
        Scenario(tasks={supplier: Script(values={"rows": rng.randrange(120, 9900, 10)}, attempts=("fail",))}), star
    )


def _flaky(job: Pipeline, conditions: tuple[str, ...]) -> tuple[str, Script]:
    job.grow(conditions)
    star = job.rng.choice(job.workers)
    retries = job.tasks[star]["max_retries"] = job.rng.randint(1, 4)
    fails = job.rng.choice((1, retries, retries, 99, 99))
    return star, FAILS if fails == 99 else Script(attempts=("fail",) * fails + ("succeed",))


def retries(job: Pipeline) -> Situation:
    star, flaky = _flaky(job, MIXED)
    return Situation(Scenario(tasks={star: flaky}), star)


def spaced_retries(job: Pipeline) -> Situation:
    job.size = max(3, job.size - 2)
    star, flaky = _flaky(job, PLAIN)
    job.tasks[star]["min_retry_interval_millis"] = job.rng.choice((5, 10, 15, 20)) * MINUTE * 1000
    return Situation(Scenario(tasks=_timed(job, {star: flaky})), star)


def timeout(job: Pipeline) -> Situation:
    job.size = max(3, job.size - 2)
    star, _ = _flaky(job, PLAIN)
    job.tasks[star] |= {
        "timeout_seconds": job.rng.choice((10, 15, 20, 30)) * MINUTE,
        "retry_on_timeout": job.rng.random() < 0.5,
    }
    return Situation(Scenario(tasks=_timed(job, {}) | {star: Script(attempts=("hang",))}), star)


def job_timeout(job: Pipeline) -> Situation:
    situation = uneven(job)
    job.job["timeout_seconds"] = job.rng.choice((7, 11, 13)) * MINUTE
    return situation


def slow(job: Pipeline) -> Situation:
    job.grow()
    star, limit = job.rng.choice(job.workers), job.rng.choice((5, 10, 20)) * MINUTE
    job.tasks[star]["health"] = {"rules": [{"metric": "RUN_DURATION_SECONDS", "op": "GREATER_THAN", "value": limit}]}
    return Situation(Scenario(tasks={star: Script(duration=limit * job.rng.choice((2, 3)))}), star)


def repaired(job: Pipeline) -> Situation:
    # What a repair does to a failure handler is only assumed, so there is none.
    job.grow((*PLAIN, *PLAIN, "ALL_DONE"))
    return Situation(Scenario(tasks=_failing(job, (1, 1, job.level - 1 or 1)), repairs=(Repair(),)))


def notified(job: Pipeline) -> Situation:
    situation = job.rng.choice((failures, failures, retries, run_cancel))(job)
    job.job["email_notifications"] = {"on_success": ["reports@example.com"], "on_failure": ["on-call@example.com"]}
    # A task that the cancel of a run finds waiting may or may not start, so only a root is watched then.
    watched = situation.star or job.rng.choice([*situation.scenario.tasks, job.workers[0]])
    job.tasks[watched]["email_notifications"] = {"on_failure": ["authors@example.com"]}
    return Situation(situation.scenario, watched)
