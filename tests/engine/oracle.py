"""A second, much simpler reading of the rules, which shares no code with the engine.

It settles each task from its parents in one sweep, so the job's tasks must be listed parents first.
"""

FAILED = {"FAILED", "TIMEDOUT", "CANCELED", "UPSTREAM_FAILED", "UPSTREAM_CANCELED"}
CANCELED = {"CANCELED", "UPSTREAM_CANCELED"}


def predict(job, scenario):
    """The run's result, and each task's (state, start, end, attempts)."""
    off = switched_off(job, scenario)
    tasks, clear_at = {}, {}
    for key, task in job.tasks.items():
        ready = max((clear_at[on.task_key] for on in task.depends_on), default=0)
        if key in off:
            tasks[key], clear_at[key] = ("DISABLED", None, 0, 0), ready
            continue
        edges = []
        for on in task.depends_on:
            state = tasks[on.task_key][0]
            if on.outcome and state == "SUCCESS" and scenario.tasks[on.task_key].outcome != on.outcome:
                state = "UNTAKEN"
            if scenario.only is None or on.task_key not in off:
                edges.append(state)
        unmet = judge(task.run_if, edges)
        tasks[key] = (unmet, None, ready, 0) if unmet else attempt(task, scenario.tasks[key], ready)
        clear_at[key] = tasks[key][2]
    return result(job, {key: fields[0] for key, fields in tasks.items()}), tasks


def switched_off(job, scenario):
    disabled = {key for key, task in job.tasks.items() if task.disabled} | set(scenario.disable)
    if scenario.only is not None:
        return set(job.tasks) - selected(job, scenario.only, disabled)
    for key, task in job.tasks.items():
        parents = [on.task_key in disabled for on in task.depends_on]
        enough = any if task.run_if in ("ALL_SUCCESS", "ALL_FAILED") else all
        if parents and task.run_if != "ALL_DONE" and enough(parents):
            disabled.add(key)
    return disabled


def selected(job, only, disabled):
    def spread(key, neighbours):
        return {key}.union(*(spread(other, neighbours) for other in neighbours[key] if other not in disabled))

    chosen = set()
    for entry in only:
        key = entry.strip("+")
        chosen |= spread(key, job.parents) if entry.startswith("+") else {key}
        chosen |= spread(key, job.children) if entry.endswith("+") else {key}
    return chosen


def judge(run_if, edges):
    """The state of a task whose condition is not met, or None."""
    if not edges:
        return None
    if all(state in ("EXCLUDED", "UNTAKEN") for state in edges):
        return "EXCLUDED"
    failed = [state for state in edges if state in FAILED]
    upstream = "UPSTREAM_CANCELED" if set(failed) <= CANCELED else "UPSTREAM_FAILED"
    return {
        "ALL_SUCCESS": upstream if failed else "EXCLUDED" if "UNTAKEN" in edges else None,
        "AT_LEAST_ONE_SUCCESS": None if {"SUCCESS", "EXCLUDED", "UNTAKEN"} & set(edges) else upstream,
        "NONE_FAILED": upstream if failed else None,
        "ALL_DONE": None,
        "AT_LEAST_ONE_FAILED": None if failed else "EXCLUDED",
        "ALL_FAILED": None if failed == edges else "EXCLUDED",
    }[run_if]


def attempt(task, script, first_start):
    start, duration = first_start, 0 if task.condition else script.duration
    for number in range(1, task.max_retries + 2):
        does = script.attempts[min(number, len(script.attempts)) - 1]
        state = {"succeed": "SUCCESS", "fail": "FAILED", "cancel": "CANCELED"}[does]
        took = duration / 2 if does == "cancel" else duration
        if task.timeout and took > task.timeout:
            state, took = "TIMEDOUT", task.timeout
        end = start + took
        if state != "FAILED" and not (state == "TIMEDOUT" and task.retry_on_timeout):
            break
        start = max(end, start + task.retry_interval)
    return state, first_start, end, number


def result(job, states):
    def all_disabled_below(key):
        return all(states[child] == "DISABLED" and all_disabled_below(child) for child in job.children[key])

    failed = [key for key, state in states.items() if state in FAILED]
    if set(states.values()) == {"DISABLED"}:
        return "SKIPPED"
    if any(map(all_disabled_below, failed)):
        return "FAILED"
    return "SUCCESS_WITH_FAILURES" if failed else "SUCCESS"
