"""Strategies for jobs with scenarios that fit them. Times come from a few values, so that ties are common."""

from hypothesis import strategies as st
from msgspec.structs import replace

from webapp.engine.platforms import rules_for
from webapp.model.job import Condition, Dependency, ForEach, Job, Notifications, Task
from webapp.model.scenario import Repair, Scenario, Script

RULES = rules_for()
ASSUMED = RULES.assumed()
MAIL = Notifications(dict.fromkeys(("on_start", "on_success", "on_failure"), ("team@example.com",)))


def _worker(rng, key, wild):
    return Task(
        key,
        max_retries=rng.choice((0, 0, 0, 1, 2, -1 if wild else 0)),
        retry_interval=rng.choice((0, 0, 45)),
        retry_on_timeout=rng.choice((False, True)),
        # The oracle does not order a timeout and a cancel within one instant.
        timeout=rng.choice((0, 0, 0, 60, 20)),
        warn_after=rng.choice((0, 0, 30)),
        notifications=MAIL,
        auto_optimized=wild and rng.choice((False, True)),
    )


def _wild_task(rng, task, above, depth):
    reference = f"{{{{tasks.{rng.choice(above)}.values.v}}}}" if above else "[1, 2]"
    if task.condition:
        return replace(task, condition=Condition(rng.choice(("EQUAL_TO", "LESS_THAN")), reference, "1"))
    if depth and rng.randrange(5) == 4:
        task = replace(task, job_id="1", child=_job(rng, 3, True, depth - 1), parameters={"v": reference})
    if rng.randrange(5) == 4:
        inputs = rng.choice(("[1, 2, 3]", "[]", reference))
        nested = replace(task, key=f"{task.key}_item")
        return Task(task.key, for_each=ForEach(inputs, rng.choice((1, 2)), nested), timeout=rng.choice((0, 90)))
    return task


def _job(rng, most, wild, depth=0):
    tasks = {}
    for key in rng.sample("abcdefgh", rng.randint(2, most)):
        task = _worker(rng, key, wild)
        if rng.randrange(5) == 4:
            task = Task(key, condition=Condition("EQUAL_TO", "1", "1"))
        parents = rng.sample(list(tasks), rng.randint(0, min(3, len(tasks))))
        edges = [Dependency(on, rng.choice(("true", "false")) if tasks[on].condition else None) for on in parents]
        tasks[key] = replace(
            _wild_task(rng, task, parents, depth) if wild else task,
            depends_on=tuple(edges),
            run_if=rng.choice(("ALL_SUCCESS", *RULES.run_if)),
            disabled=rng.randrange(9) == 8,
        )
    return Job("random", tasks, timeout=rng.choice((0, 0, 0, 150)) if wild else 0, notifications=MAIL)


def _script(rng, task, wild):
    kinds = ("succeed", "succeed", "succeed", "succeed", "fail", "fail", "cancel", "hang" if wild else "fail")
    script = Script(
        duration=rng.choice((60, 30, 90, 0)),
        attempts=tuple(rng.choice(kinds) for _ in range(rng.choice((1, 1, 2)))),
        outcome=rng.choice(("true", "false", *(None, None) * wild)) if task.condition else None,
    )
    if not wild:
        return script
    child = task.worker.child
    return replace(
        script,
        attempts=() if child and rng.randrange(4) else script.attempts,
        cancel_at=rng.choice((30, 60, 120)) if rng.randrange(9) == 8 else None,
        values=rng.choice(({}, {"v": 1}, {"v": [1, 2]}, {"v": "x"})),
        iterations={1: Script(attempts=(rng.choice(kinds),))} if task.for_each else {},
        tasks=_scripts(rng, child, wild) if child else {},
    )


def _scripts(rng, job, wild):
    return {key: _script(rng, task, wild) for key, task in job.tasks.items()}


def _scenario(rng, job, wild):
    keys = list(job.tasks)
    only = tuple(rng.choice(("{}", "+{}", "{}+", "+{}+")).format(key) for key in rng.sample(keys, 2))
    return Scenario(only=only if rng.randrange(4) == 3 else None, tasks=_scripts(rng, job, wild))


def plain_run(rng):
    """Only what the oracle knows: Run if, branches, retries, task timeouts, disabled tasks and partial runs."""
    job = _job(rng, 8, wild=False)
    return job, _scenario(rng, job, wild=False)


def wild_run(rng):
    job = _job(rng, 6, wild=True, depth=2)
    repairs = [
        Repair(_scripts(rng, job, True) if rng.randrange(2) else {}, rerun=tuple(job.tasks)[: rng.randrange(2)])
        for _ in range(rng.choice((0, 0, 1, 2)))
    ]
    return job, replace(
        _scenario(rng, job, wild=True),
        cancel_run_at=rng.choice((0, 60, 100)) if rng.randrange(6) == 5 else None,
        repairs=tuple(repairs),
        other_readings=tuple(rng.sample(ASSUMED, rng.choice((0, 0, 1, 6)))),
    )


# A seeded generator gives far more varied runs for the time than drawing each field would.
generators = st.randoms(use_true_random=True)
plain_runs = generators.map(plain_run)
wild_runs = generators.map(wild_run)
