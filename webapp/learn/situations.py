"""A job with something happening to it: one recipe for each thing that there is to ask about."""

import json
from collections.abc import Callable
from typing import Any

from msgspec import Struct

from webapp.formats.health import duration_rule
from webapp.learn.pipelines import MIXED, PLAIN, Pipeline, Stage, notebook, script
from webapp.learn.refusal import require
from webapp.learn.world import MINUTE
from webapp.model.scenario import Repair, Scenario, Script

FAILS, CANCELED = Script(attempts=("fail",)), Script(attempts=("cancel",))


class Situation(Struct, frozen=True):
    scenario: Scenario
    star: str = ""
    """The task that the recipe is about, if it is about one."""


Recipe = Callable[[Pipeline], Situation]


def featuring(recipe: Recipe, *conditions: str) -> Recipe:
    """The recipe, on a job that has one of these conditions."""

    def narrowed(job: Pipeline) -> Situation:
        job.conditions = (*MIXED, *conditions * (8 // len(conditions)))
        situation = recipe(job)
        require(any(task.get("run_if") in conditions for task in job.tasks.values()))
        return situation

    return narrowed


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


def chain_of_failures(job: Pipeline) -> Situation:
    """A handler watches a task that a failure above it stops."""
    source = job.source()
    stopped = [job.step([source])]
    other = [job.source()] if job.rng.random() < 0.6 else []
    job.step(stopped + other, job.rng.choice(("AT_LEAST_ONE_FAILED", "ALL_FAILED")) if other else "AT_LEAST_ONE_FAILED")
    job.grow()
    return Situation(Scenario(tasks=dict.fromkeys([source, *other[: job.rng.randrange(2)]], FAILS)))


def idle_handler(job: Pipeline) -> Situation:
    """A handler that has nothing to handle, with a task below it."""
    job.grow(PLAIN, room=job.rng.randint(2, job.size - 2))
    watched = job.loose_ends[: job.rng.randint(1, 2)]
    handler = job.step(watched, "AT_LEAST_ONE_FAILED")
    if job.rng.random() < 0.4:
        job.step([handler], "ALL_DONE")
    else:
        job.step(
            [job.rng.choice(job.loose_ends[:-1] or watched), handler], job.rng.choice(("ALL_SUCCESS", "NONE_FAILED"))
        )
    job.grow()
    return Situation(Scenario(tasks=_failing(job, (0,) if job.level == 1 else (0, 0, 1))))


def witnesses(job: Pipeline) -> Situation:
    """Lines of work, and tasks that each watch two of them under another condition."""
    rng = job.rng
    ends = [job.source() for _ in range(3)]
    for line in rng.sample(range(3), job.level - 1 or rng.randrange(2)):
        ends[line] = job.step([ends[line]])
    failed = _failing(job, (1, 1, 2) if job.level == 1 else (1, 2))
    conditions = rng.sample(("AT_LEAST_ONE_FAILED", "ALL_FAILED", "NONE_FAILED", "AT_LEAST_ONE_SUCCESS"), 3)
    for pair, run_if in zip((ends[:2], ends[1:], ends[::2]), conditions[: 2 if job.level == 1 else 3], strict=False):
        job.step(pair, run_if)
    return Situation(Scenario(tasks=failed))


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
    # With a failure before the cancel, Failed is a result to be reckoned with.
    return Situation(Scenario(cancel_run_at=job.rng.choice((90, 90, 150)), tasks={job.workers[0]: FAILS}))


def disabled(job: Pipeline) -> Situation:
    job.grow()
    star = job.rng.choice([key for key in job.workers if key not in job.loose_ends] or job.workers)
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
    require((job.parents[star] or only[0][0] != "+") and (star not in job.loose_ends or only[0][-1] != "+"))
    # What a + does on a task that is itself disabled is not settled, so a disabled task is named without one.
    other = job.rng.choice([key for key in job.tasks if key != star])
    if job.level > 1 and job.rng.random() < 0.6:
        job.tasks[other]["disabled"] = True
    if job.level > 1 and job.rng.random() < 0.5:
        only.append(other)
    return Situation(Scenario(only=tuple(only)), star)


def named_though_disabled(job: Pipeline) -> Situation:
    situation = partial(job)
    key = job.rng.choice([key for key in job.tasks if key != situation.star])
    job.tasks[key]["disabled"] = True
    return Situation(Scenario(only=tuple(dict.fromkeys((*(situation.scenario.only or ()), key)))))


def _comparison(job: Pipeline) -> tuple[str, str, Any, str]:
    """An operator, and a value's name, its value and what it is compared with."""
    rng = job.rng
    whole = rng.choice((3, 5, 7, 12, 20, 24, 50, 100))
    ordering = rng.choice(("GREATER_THAN", "GREATER_THAN_OR_EQUAL", "LESS_THAN", "LESS_THAN_OR_EQUAL"))
    equality = rng.choice(("EQUAL_TO", "EQUAL_TO", "NOT_EQUAL"))
    return rng.choice(
        (
            (equality, "schema_version", float(whole), str(whole)),
            (equality, "file_count", rng.choice((whole, whole + 1)), str(whole)),
            (equality, "is_complete", rng.random() < 0.7, rng.choice(("true", "True"))),
            (ordering, "new_rows", rng.choice((8, 9, 75, 90, 1000, 1200)), rng.choice(("10", "100", "200", "500"))),
            (ordering, "quality", float(whole), str(whole)),
        )
    )


def branch(job: Pipeline) -> Situation:
    return comparing(job, *_comparison(job))


def comparing(job: Pipeline, op: str, name: str, value: Any, right: str) -> Situation:
    rng = job.rng
    supplier = job.source()
    if job.size > 5 and rng.random() < 0.6:
        supplier = job.step([supplier] if rng.random() < 0.6 else [supplier, job.source()])
    operands = {"op": op, "left": f"{{{{tasks.{supplier}.values.{name}}}}}", "right": right}
    star = job.add(
        {
            "file_count": "check_files",
            "new_rows": "check_volume",
            "quality": "check_quality",
            "schema_version": "check_schema",
        }.get(name, "check_batch"),
        [supplier],
        condition_task=operands,
    )
    # The work goes on the branch that means that the data is there.
    is_short = op.startswith("LESS") or op == "NOT_EQUAL"
    work, rest = ("false", "true") if is_short else ("true", "false")
    product = job.free_name([f"build_{product}" for product in job.theme.products])
    ends = [
        job.add(product, [(star, work)], stage=Stage.BUILT),
        job.add(rng.choice(("log_skip", "request_resend", "hold_batch")), [(star, rest)], stage=Stage.TIDIED),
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
    concurrency = rng.choice((2, 3, 4, 5, 10) if pipeline else (1, 2, 3, 3, 4, 5, 10))
    body = (
        {"inputs": json.dumps(items[:count])}
        | ({"concurrency": concurrency} if concurrency > 1 else {})
        | {"task": nested}
    )
    star = job.add(f"each_{noun}", job.loose_ends, stage=Stage.PREPARED, for_each_task=body)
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
    first = child.add(f"upload_{product}")
    steps = [first, child.add("notify_readers", [first])]
    job.grow(PLAIN, room=job.size - job.rng.randint(2, job.level + 2))
    require(max(job.stage.values()) < Stage.PUBLISHED)
    star = job.add("run_publishing", job.loose_ends[-2:], stage=Stage.PUBLISHED, **job.call(child))
    job.grow((*PLAIN, "ALL_DONE", "AT_LEAST_ONE_FAILED"), [star])
    inner = _timed(child, {job.rng.choice(steps): FAILS} if job.rng.random() < 0.6 else {})
    return Situation(Scenario(tasks=_timed(job, {star: Script(tasks=inner)})), star)


_SETTINGS = (
    ("mode", "full", "delta", "merge", "audit"),
    ("catalog", "prod", "test", "staging", "sandbox"),
    ("days_back", "14", "30", "60", "90"),
)


def parameters(job: Pipeline) -> Situation:
    rng = job.rng
    job.grow(PLAIN, room=1)
    name, *values = rng.choice(_SETTINGS)
    default, given, own, _ = rng.sample(values, 4)
    job.job["parameters"] = [{"name": name, "default": default}]
    parent = rng.choice(job.workers)
    key, reference = job.free_name(job.role([parent])[0]), f"{{{{job.parameters.{name}}}}}"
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
    star = job.add(key, [parent], **body)
    return Situation(Scenario(parameters={name: given} if rng.random() < 0.6 else {}), star)


def task_value(job: Pipeline) -> Situation:
    rng = job.rng
    job.grow(PLAIN, room=1)
    supplier, key = rng.choice(job.workers), job.free_name(("write_audit_log", "record_counts"))
    star = job.add(
        key, [supplier], "ALL_DONE", **notebook(key, base_parameters={"rows": f"{{{{tasks.{supplier}.values.rows}}}}"})
    )
    return Situation(
        Scenario(tasks={supplier: Script(values={"rows": rng.randrange(120, 9900, 10)}, attempts=("fail",))}), star
    )


def _flaky(job: Pipeline, conditions: tuple[str, ...]) -> tuple[str, Script]:
    job.grow(conditions)
    star = job.rng.choice(job.workers)
    retries = job.tasks[star]["max_retries"] = job.rng.randint(1, 3)
    fails = job.rng.choice((1, retries, retries, retries + 1, None, None))
    return star, FAILS if fails is None else Script(attempts=("fail",) * fails + ("succeed",))


def retries(job: Pipeline) -> Situation:
    star, flaky = _flaky(job, MIXED)
    return Situation(Scenario(tasks={star: flaky}), star)


def spaced_retries(job: Pipeline) -> Situation:
    job.size = max(5, job.size - 2)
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
    situation = healthy(job)
    job.job["timeout_seconds"] = job.rng.choice((15, 20, 25, 30, 40)) * MINUTE
    return situation


def slow(job: Pipeline) -> Situation:
    job.grow()
    star, limit = job.rng.choice(job.workers), job.rng.choice((5, 10, 20)) * MINUTE
    job.tasks[star]["health"] = {"rules": [duration_rule(limit)]}
    return Situation(Scenario(tasks={star: Script(duration=limit * job.rng.choice((2, 3)))}), star)


def repaired(job: Pipeline) -> Situation:
    # What a repair does to a failure handler is only assumed, so there is none.
    job.grow((*PLAIN, *PLAIN, "ALL_DONE"))
    return Situation(Scenario(tasks=_failing(job, (1, 1, job.level - 1 or 1)), repairs=(Repair(),)))


def notifying(recipe: Recipe) -> Recipe:
    return lambda job: _notifying(job, recipe(job))


def _notifying(job: Pipeline, situation: Situation) -> Situation:
    job.job["email_notifications"] = {"on_success": ["reports@example.com"], "on_failure": ["on-call@example.com"]}
    # What a task sends when its run is canceled is not settled, so then only one that has ended is watched.
    watched = situation.star or job.rng.choice([*situation.scenario.tasks, *job.workers[:2]])
    require(situation.scenario.cancel_run_at is None or not job.parents[watched])
    job.tasks[watched]["email_notifications"] = {"on_failure": ["authors@example.com"]}
    return Situation(situation.scenario, watched)
