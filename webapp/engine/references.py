"""The syntax of `{{...}}` references, and which of them exist."""

import re
from collections.abc import Iterator
from functools import lru_cache

from webapp.model.errors import suggestion
from webapp.model.job import Job, Task

Path = tuple[str, ...]

_PART = r"(?:[\w-]+|`[^`]+`)"
REFERENCE = re.compile(rf"\{{\{{\s*({_PART}(?:\.{_PART})*)\s*\}}\}}")
BUNDLE_VARIABLE = re.compile(r"\$\{[^{}]+\}")

_TIME_NUMBERS = ("iso_weekday", "year", "month", "day", "hour", "minute", "second", "timestamp_ms")
_TIME_FIELDS = ("iso_date", "iso_datetime", "is_weekday", *_TIME_NUMBERS)
_TIMES = ("job.start_time", "job.trigger.time", "backfill")
FIXED = (
    *("job.id", "job.name", "job.run_id", "job.repair_count", "job.trigger.type"),
    *("job.trigger.file_arrival.location", "job.trigger.model.updates"),
    *("task.name", "task.run_id", "task.execution_count", "task.notebook_path", "workspace.id", "workspace.url"),
    *(f"{time}.{field}" for time in _TIMES for field in _TIME_FIELDS),
)
OF_A_TASK = (
    *("result_state", "execution_count", "run_id", "notebook_path", "error_code"),
    *(f"output.{name}" for name in ("rows", "first_row", "alert_state", "catalog_name", "schema_name")),
)
OLD_FORMS = ("job_id", "run_id", "start_date", "start_time", "task_retry_count", "parent_run_id", "task_key")
NAMESPACES = ("job", "task", "tasks", "workspace", "backfill", "input")


@lru_cache(maxsize=4096)
def path_of(written: str) -> Path:
    return tuple(part.strip("`") for part in re.findall(_PART, written))


def written(*path: str) -> str:
    return "{{" + ".".join(part if re.fullmatch(r"\w+", part, re.ASCII) else f"`{part}`" for part in path) + "}}"


def is_reference(path: Path) -> bool:
    """Anything else between double braces stays as it was typed."""
    return path[0] in NAMESPACES or (len(path) == 1 and path[0] in OLD_FORMS)


def is_always_a_number(path: Path) -> bool:
    match path:
        case ("job", "parameters", *_) | ("tasks", _, "values" | "output", *_) | ("input", *_):
            return False
        case (*_, last):
            return last in _TIME_NUMBERS or last == "id" or last.endswith(("_id", "_count"))
    return False


def references_in(text: str) -> Iterator[Path]:
    return (path for found in REFERENCE.finditer(text) if is_reference(path := path_of(found[1])))


def problem_with(path: Path, job: Job, parameters: dict[str, str], in_loop: bool) -> str | None:
    """What is wrong with a reference, as a sentence; None if it exists."""
    shown, dotted = written(*path), ".".join(path)
    match path:
        case ("input", *_):
            return None if in_loop else f"{shown} works only in the nested task of a For each."
        case ("job", "parameters", name):
            return None if name in parameters else f"{shown} names no job parameter.{suggestion(name, parameters)}"
        case ("job", "trigger", "table_update", _, *_):
            return None
        case ("tasks", key, *_) if key not in job.tasks and key not in job.loops:
            return f"{shown} names no task.{suggestion(key, job.tasks)}"
        case ("tasks", _, "values", _, *_) | ("tasks", _, "output", "first_row", _):
            return None
        case ("tasks", _, *member):
            name = ".".join(member)
            return (
                None
                if name in OF_A_TASK
                else f"{shown} is not a reference.{suggestion(name, (*OF_A_TASK, 'values.NAME'))}"
            )
    return None if dotted in FIXED or dotted in OLD_FORMS else f"{shown} is not a reference.{suggestion(dotted, FIXED)}"


def control_texts(task: Task) -> tuple[str, ...]:
    """The settings that steer the run: an If/else's operands, or a For each's inputs."""
    if task.condition:
        return task.condition.left, task.condition.right
    return (task.for_each.inputs,) if task.for_each else ()


def texts_of(task: Task) -> tuple[str, ...]:
    """A task's operands, inputs and parameters, its nested task's included."""
    own = task.worker.parameters
    return (*control_texts(task), *(own.values() if isinstance(own, dict) else own))


def references_of(task: Task) -> list[Path]:
    return [path for text in texts_of(task) for path in references_in(text)]


def reference_problems(task: Task, job: Job, nested: bool = False) -> list[str]:
    in_loop = nested or bool(task.for_each)
    return [problem for path in references_of(task) if (problem := problem_with(path, job, job.parameters, in_loop))]


def suppliers(task: Task, job: Job) -> list[str]:
    """The tasks whose values or output an If/else or For each reads."""
    return _sources([path for text in control_texts(task) for path in references_in(text)], job)


def values_read(task: Task, job: Job) -> list[str]:
    """The tasks whose values or output any task reads, in its parameters too."""
    return _sources(references_of(task), job)


def _sources(paths: list[Path], job: Job) -> list[str]:
    keys = [path[1] for path in paths if path[0] == "tasks" and path[2:3] in (("values",), ("output",))]
    return [job.loops.get(key, key) for key in keys]


def renamed(text: str, old: Path, new: Path) -> str:
    """The text with every reference that begins with `old` beginning with `new`."""

    def follow(found: re.Match[str]) -> str:
        path = path_of(found[1])
        return written(*new, *path[len(old) :]) if path[: len(old)] == old else found[0]

    return REFERENCE.sub(follow, text)
