"""Writing `get-run` output: by hand, or from a simulated run."""

import json
from pathlib import Path

from msgspec.structs import replace

from webapp.cli.recorded import recorded_result
from webapp.engine.platforms import rules_for
from webapp.engine.result import result_of
from webapp.engine.simulate import simulate
from webapp.formats.recorded import read_recorded
from webapp.formats.source import SourceFile, job_of

REPAIRED = Path(__file__).with_name("repaired.json")
ZERO = 1_800_000_000_000
PAUSE = 600
"""Seconds between one pass and its repair."""
GOING = ("BLOCKED", "QUEUED", "PENDING", "RUNNING", "TERMINATING", "WAITING_FOR_RETRY")


def repaired():
    return json.loads(REPAIRED.read_text(encoding="utf-8"))


def timed(state, start, end, message=""):
    """Times are seconds from the start of the run; None is a time that has not come."""
    said = {"life_cycle_state": state} if state in GOING else {"life_cycle_state": "TERMINATED", "result_state": state}
    start, end = (0 if time is None else ZERO + round(time * 1000) for time in (start, end))
    return {"start_time": start, "end_time": end, "state": said | {"state_message": message}}


def entry(key, state, start, end, *parents, message="", **more):
    """A parent may be `key:outcome`."""
    edges = [dict(zip(("task_key", "outcome"), parent.split(":"), strict=False)) for parent in parents]
    return {"task_key": key, "depends_on": edges, **timed(state, start, end, message), **more}


def record(state, end, *entries, message="", **more):
    tasks = [{"run_id": 101 + n} | each for n, each in enumerate(entries)]
    return {"job_id": 7, "run_id": 100, "run_name": "orders", **timed(state, 0, end, message), "tasks": tasks, **more}


def read(data):
    return read_recorded(SourceFile("run.json", json.dumps(data, indent=1)))


def result(data):
    return recorded_result(read(data))


def what_if(recorded):
    job = job_of(recorded.source)
    return result_of(simulate(job, recorded.scenario), job, rules_for(job.platform, recorded.scenario.other_readings))


def states(result):
    return {key: task["state"] for key, task in result["tasks"].items()}


def _settings(task):
    """Like the platform's record, it has no retries or timeouts."""
    settings = {"task_key": task.key, "run_if": task.run_if, "disabled": task.disabled}
    settings["depends_on"] = [{"task_key": on.task_key, "outcome": on.outcome} for on in task.depends_on]
    if condition := task.condition:
        settings["condition_task"] = {"op": condition.op, "left": condition.left, "right": condition.right}
    elif loop := task.for_each:
        nested = {"task_key": loop.task.key}
        settings["for_each_task"] = {"inputs": loop.inputs, "concurrency": loop.concurrency, "task": nested}
    return settings


def _status(event, start):
    if event.state == "DESELECTED":
        return timed("DISABLED", start, event.time, "This task was not selected in the partial run.")
    return timed(event.facts.get("ended", event.state), start, event.time)


def record_of(job, trace):
    """What the platform would print for a simulated run that ended."""
    entries, history, open_entries, began, iterations = [], [], {}, {}, {}
    for simulated in trace.events:
        event = replace(simulated, time=simulated.time + PAUSE * simulated.repair)
        key = event.task
        if event.scope:
            continue
        if key is None:
            if event.opens:
                history.append({"type": "REPAIR" if event.repair else "ORIGINAL", "task_run_ids": []})
                began[key] = event.time
            history[-1] |= _status(event, began[key])
        elif event.iteration is not None:
            iterations[key][event.iteration] = event.state
        elif event.opens or event.state != "RUNNING":
            if key not in open_entries:
                number = sum(each["task_key"] == key for each in entries)
                open_entries[key] = _settings(job.tasks[key]) | {"run_id": len(entries) + 1, "attempt_number": number}
                entries.append(open_entries[key])
                history[-1]["task_run_ids"].append(len(entries))
                began[key], iterations[key] = event.time, {}
            if not event.opens:
                _close(open_entries.pop(key), event, began[key], list(iterations[key].values()))
    return record(trace.result, event.time, *entries, repair_history=history)


def _close(entry, event, start, iterations):
    entry |= _status(event, start)
    if outcome := event.facts.get("outcome"):
        entry["condition_task"] |= {"outcome": outcome}
    if event.reason == "outcome-chosen" and "{{" not in entry["condition_task"]["left"]:
        # A chosen branch stands for an operand that only the real run knew.
        entry["condition_task"]["left"] = "{{job.run_id}}"
    if iterations:
        counts = {
            "total": len(iterations),
            "succeeded": iterations.count("SUCCESS"),
            "failed": iterations.count("FAILED"),
        }
        entry["for_each_task"]["stats"] = {"task_run_stats": {f"{name}_iterations": n for name, n in counts.items()}}
