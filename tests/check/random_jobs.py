"""Random jobs of up to ten tasks, as settings."""

import json
from random import Random

from webapp.formats.document import Document
from webapp.formats.job_reader import read_job

RUN_IFS = ["ALL_SUCCESS"] * 4 + ["ALL_DONE", "AT_LEAST_ONE_FAILED"] * 2
RUN_IFS += ["AT_LEAST_ONE_SUCCESS", "NONE_FAILED", "ALL_FAILED"]
OPS = ["EQUAL_TO", "NOT_EQUAL"] * 2 + ["GREATER_THAN", "GREATER_THAN_OR_EQUAL", "LESS_THAN", "LESS_THAN_OR_EQUAL"]
CONSTANTS = ["1", "1", "2", "2", "2.0", "a"]
STATES = ["success", "failed", "excluded", "upstream_failed"]
TELLS = {"email_notifications": {"on_failure": ["team@example.com"]}}
PARAMETER = "{{job.parameters.p}}"


def job_from(settings):
    return read_job(Document("job.json", json.dumps(settings)).root)


def random_settings(seed):
    """Values are read only from upstream, so timing decides nothing. There are two: `p`, and one task's `v`."""
    rng = Random(seed)
    keys = rng.sample("abcdefghij", rng.randint(2, 10))
    supplier, branching, tasks, above = rng.choice(keys[:2]), rng.choice([0, 0.25, 0.5]), {}, {}
    for n, key in enumerate(keys):
        parents = rng.sample(keys[max(0, n - 4) : n], min(n, rng.choice([0, 1, 1, 1, 1, 2, 2, 2, 3])))
        above[key] = set(parents).union(*(above[parent] for parent in parents))
        task = {"task_key": key, "depends_on": [edge for parent in parents for edge in _edges(rng, tasks[parent])]}
        if parents or rng.random() < 0.05:
            task["run_if"] = rng.choice(RUN_IFS)
        if rng.random() < 0.06:
            task["disabled"] = True
        sources = sorted(above[key])
        if rng.random() < branching and key != supplier:
            values = [PARAMETER] + [f"{{{{tasks.{supplier}.values.v}}}}"] * (supplier in sources)
            task["condition_task"] = _condition(rng, values, sources)
        elif rng.random() < 0.15 and key != supplier:
            inputs = ["[1]", "[1, 2]", "[]", "no array", *(f"{{{{tasks.{each}.values.items}}}}" for each in sources)]
            nested = {"task_key": f"{key}_each"} | _work(rng, sources)
            task["for_each_task"] = {"inputs": rng.choice(inputs), "task": nested}
        else:
            task |= _work(rng, sources)
        tasks[key] = task
    settings = {"tasks": list(tasks.values()), "parameters": [{"name": "p", "default": rng.choice(CONSTANTS)}]}
    return settings | (TELLS if rng.random() < 0.3 else {})


def _edges(rng, parent):
    if "condition_task" not in parent:
        return [{"task_key": parent["task_key"]}]
    outcomes = rng.choice([["true"], ["false"]] * 3 + [["true", "false"]])
    return [{"task_key": parent["task_key"], "outcome": outcome} for outcome in outcomes]


def _condition(rng, values, sources):
    op, value, constant = rng.choice(OPS), rng.choice(values), rng.choice(CONSTANTS)
    choices = [(value, constant)] * 5 + [(constant, rng.choice(CONSTANTS)), (values[0], values[-1])]
    choices += [(values[0], values[-1])] * (len(values) - 1)
    if sources:
        state = f"{{{{tasks.{rng.choice(sources)}.result_state}}}}"
        choices += [(state, rng.choice(STATES))] * 2 + [(state, value)]
    if op.endswith("EQUAL_TO") or op == "NOT_EQUAL":
        choices += [(f"x-{value}", rng.choice([f"x-{constant}", constant]))]
    left, right = rng.sample(rng.choice(choices), 2)
    return {"op": op, "left": left, "right": right}


def _work(rng, sources):
    work = {"max_retries": rng.choice([0] * 8 + [1, 2])} | (TELLS if rng.random() < 0.1 else {})
    if sources and rng.random() < 0.2:
        work["notebook_task"] = {"base_parameters": {"x": f"{{{{tasks.{rng.choice(sources)}.values.x}}}}"}}
    elif rng.random() < 0.02:
        work["notebook_task"] = {"base_parameters": {"x": "{{job.nonsense}}"}}
    elif rng.random() < 0.05:
        work["max_retries"] = -1
    return work


def edited(settings, seed):
    """Another version, with one setting changed."""
    rng, settings = Random(seed), json.loads(json.dumps(settings))
    task = rng.choice(settings["tasks"])
    match rng.randrange(5):
        case 0:
            task["disabled"] = not task.get("disabled")
        case 1 if "condition_task" in task:
            task["condition_task"]["op"] = "NOT_EQUAL"
        case 2:
            settings["parameters"][0]["default"] = rng.choice(CONSTANTS)
        case _:
            task["run_if"] = rng.choice(RUN_IFS)
    return settings


def shuffled(settings, seed):
    rng = Random(seed)
    tasks = [task | {"depends_on": task["depends_on"][::-1]} for task in settings["tasks"]]
    return settings | {"tasks": rng.sample(tasks, len(tasks))}


def awkward(settings, seed):
    """With what makes a run hard to stage: timeouts, waits, unknown inputs, values from beside, and odd numbers."""
    rng, settings = Random(seed), json.loads(json.dumps(settings))
    keys = [task["task_key"] for task in settings["tasks"]]
    operands = ["1e9999", "-1e-9999", "1" * 40, "1" * 39 + "2", " 1", "", "${var.x}", "{{job.start_time.day}}"]
    operands += [PARAMETER * 2, f"{PARAMETER}0", "{{task.name}}", "{{job.parameters.q}}", "{{job.repair_count}}"]
    for task in settings["tasks"]:
        other = f"{{{{tasks.{rng.choice(keys)}.{rng.choice(['values.v', 'result_state', 'output.first_row.n'])}}}}}"
        if "condition_task" in task:
            task["condition_task"][rng.choice(["left", "right"])] = rng.choice([*operands, other, other, other])
        elif "for_each_task" in task:
            task["for_each_task"]["inputs"] = rng.choice([PARAMETER, other, "{{input}}", "[1]"])
        task |= rng.choice([{}] * 9 + [{"timeout_seconds": 5}, {"max_retries": -1}, {"min_retry_interval_millis": 1e6}])
    default = rng.choice(["[]", "{{job.nonsense}}", "{{job.start_time.iso_date}}", "{{job.name}}"])
    settings["parameters"].append({"name": "q", "default": default})
    return settings | rng.choice([{}, {"timeout_seconds": 100}])
