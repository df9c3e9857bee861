"""Reading the settings that only some platforms have, and refusing those that the job's platform lacks."""

from msgspec.structs import replace

from webapp.engine.features import Feature
from webapp.engine.rules import Rules
from webapp.formats.document import Field
from webapp.formats.platforms import FORMATS
from webapp.model.errors import BadInputError, Fault
from webapp.model.job import BRANCH, Job, Threshold
from webapp.model.states import GOING, SUCCESS, UNTAKEN
from webapp.model.when import STREAM_HAS_DATA, Call, When, stream_name, with_calls

OPERATORS = ("OR", "AND")
METRICS = ("waiting_time", "completion_time")
STEERING_KINDS = ("condition_task", "for_each_task", "run_job_task", BRANCH)

_NEEDS = {
    "disabled": (Feature.DISABLING, "disabled tasks"),
    "max_retries": (Feature.TASK_RETRIES, "retries on a task"),
    "when": (Feature.WHEN, "WHEN conditions"),
    "finalizer": (Feature.FINALIZER, "finalizers"),
    "thresholds": (Feature.THRESHOLDS, "thresholds on waiting or completion time"),
    "task_auto_retry_attempts": (Feature.GRAPH_RETRIES, "retries of a whole graph"),
}


def refuse_lacking(field: Field, rules: Rules) -> None:
    """A setting that decides the run elsewhere would otherwise be ignored here, and the states be wrong."""
    if rules.name not in FORMATS:
        # The job file is then the platform's own, which gains fields, so any unknown one is kept.
        return
    for name in field.members:
        if name in _NEEDS and _NEEDS[name][0] not in rules.features and field[name].data():
            raise field.key_error(name, f"{rules.label} has no {_NEEDS[name][1]}, so `{name}` would be ignored.")
        if name in STEERING_KINDS and name not in rules.task_types and field[name]:
            raise field.key_error(name, f"Dagplay simulates no `{name}` on {rules.label}.")


def read_when(task: Field, rules: Rules) -> When | None:
    if Feature.WHEN not in rules.features or not task["when"].text("").strip():
        return None
    try:
        return FORMATS[rules.name].read_when(task["when"].text())
    except BadInputError as error:
        raise task["when"].error(str(error)) from None


def with_one_name_for_each_stream(job: Job) -> Job:
    """A stream that is named both with and without the graph's own database and schema goes by its longest name."""
    if len(job.streams) < 2:
        return job
    database, schema = (str(job.settings.get(name) or "") for name in ("database", "schema"))
    longest = {}
    for name in job.streams:
        longer = (f"{database}.{schema}.{name}", f"{database}.{name}" * ("." in name), f"{schema}.{name}")
        longest[name] = next((each for each in longer if each in job.streams), name)
    calls = {call for task in job.tasks.values() if task.when for call in task.when.calls}
    names = {call: stream_name(call.argument or "") for call in calls if call.function == STREAM_HAS_DATA}
    changed = {
        call: Call(call.function, _quoted(longest[name])) for call, name in names.items() if longest[name] != name
    }
    tasks = {key: replace(task, when=with_calls(task.when, changed)) for key, task in job.tasks.items() if task.when}
    return replace(job, tasks=job.tasks | tasks) if changed else job


def _quoted(name: str) -> str:
    return name if name == name.upper() else f'"{name}"'


def read_threshold(task: Field, metric: str, rules: Rules) -> Threshold | None:
    if Feature.THRESHOLDS not in rules.features or not task["thresholds"]:
        return None
    task["thresholds"].allow(METRICS)
    field, levels = task["thresholds"][metric], ("warning_seconds", "timeout_seconds")
    field.allow(levels)
    return Threshold(*(field[name].number() if field[name] else 0 for name in levels)) if field else None


def allowable_states(rules: Rules) -> dict[str, str]:
    """The states that an edge can allow, by their spelling."""
    return {rules.spelt(state): state for state in rules.parent_states if state not in (*GOING, UNTAKEN)}


def read_allowed_states(edge: Field, rules: Rules) -> tuple[str, ...]:
    if not edge["states"]:
        return (SUCCESS,)
    states = allowable_states(rules)
    return tuple(states[entry.one_of(states)] for entry in edge["states"].items())


def shape_faults(job: Job, places: dict[str, Field], rules: Rules) -> list[Fault]:
    """What is wrong with the finalizer, or with the number of a task's edges."""
    finalizers, faults = [key for key, task in job.tasks.items() if task.finalizer], []
    faults += [(key, f"A graph has one finalizer at most, and “{finalizers[0]}” is it.") for key in finalizers[1:]]
    for key in finalizers[:1]:
        if job.tasks[key].depends_on or any(key in parents for parents in job.parents.values()):
            faults.append((key, f"“{key}” is the finalizer, so it has no predecessors, and no task comes after it."))
        elif len(job.tasks) == 1:
            faults.append((key, f"“{key}” is a finalizer, so the graph needs a root as well."))
    if (most := rules.limits.edges_of_a_task) and not faults:
        for key, task in job.tasks.items():
            children = sum(not job.tasks[child].finalizer for child in job.children[key])
            for count, noun in ((len(task.depends_on), "predecessors"), (children, "children")):
                if count > most:
                    faults.append((key, f"“{key}” has {count:,} {noun}; {rules.label} allows {most}."))
    return [places[key].fault(message, key) for key, message in faults]
