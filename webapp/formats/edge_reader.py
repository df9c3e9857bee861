"""Reading a task's `depends_on`, and finding what the platform would refuse in it."""

from collections.abc import Iterator

from msgspec.structs import replace

from webapp.formats.document import Field
from webapp.formats.slips import CURLY_ADVICE, CURLY_QUOTES
from webapp.model.errors import BadInputError, Fault, suggestion
from webapp.model.job import Dependency, Job, Task

_OUTCOMES = ("true", "false")


def read_edge(field: Field, task: str) -> Dependency:
    if not field.is_mapping:
        raise field.error(
            f"Write each entry of `depends_on` as `task_key: {field.text('') if not field.is_list else '…'}`."
        )
    try:
        outcome = _outcome(field)
        # A stray dash makes it an entry of its own.
        if outcome and len(field.members) == 1:
            raise field.error("This `outcome` is an entry by itself. Put it beside a `task_key`, with no dash.")
    except BadInputError as error:
        faults = [replace(fault, task=task, is_outcome=True) for fault in error.faults]
        raise BadInputError(str(error), faults) from None
    return Dependency(field["task_key"].text(), outcome or None)


def _outcome(edge: Field) -> str:
    outcome = edge["outcome"]
    if outcome.text("").startswith(CURLY_QUOTES):
        raise outcome.error(CURLY_ADVICE)
    # Unquoted, True is YAML's boolean, which a bundle sends as "true".
    return str(value).lower() if isinstance(value := outcome.data(), bool) else outcome.text("")


def edge_faults(task: Task, field: Field, job: Job, *, suggests: bool, unmarked: bool) -> Iterator[Fault]:
    """`suggests` is whether to look for the task that was meant, which is slow in a large job.

    With `unmarked`, an edge from an If/else need not have an outcome yet.
    """
    places: dict[Dependency, Field] = {}
    for on in task.depends_on:
        parent, is_outcome = job.tasks.get(on.task_key), False
        if on.task_key in job.loops:
            problem = f"which is nested in a For each. Depend on “{job.loops[on.task_key]}” instead."
        elif parent is None:
            hint = suggestion(on.task_key, job.tasks.keys() - {task.key}) if suggests else ""
            problem, suggests = f"which is not a task.{hint}", suggests and len(task.depends_on) < 10
        elif on.task_key == task.key:
            problem = "which is itself: that is a cycle."
        elif parent.condition and on.outcome not in _OUTCOMES and (on.outcome or not unmarked):
            needs = 'which is an If/else, so the edge needs `outcome: "true"` or `outcome: "false"`.'
            problem, is_outcome = needs + _likely_slip(task, on), True
        elif on.outcome and not parent.condition:
            problem, is_outcome = "with an `outcome`, but only an If/else has one.", True
        else:
            continue
        places = places or {read_edge(each, task.key): each for each in reversed(field["depends_on"].items())}
        edge = places[replace(on, states=())]
        yield edge.fault(f"“{task.key}” depends on “{on.task_key}”, {problem}", task.key, is_outcome=is_outcome)


def _likely_slip(task: Task, on: Dependency) -> str:
    if on.outcome:
        return f" It has “{on.outcome[:60]}”{', and capital letters count' * (on.outcome.lower() in _OUTCOMES)}."
    return " Its `outcome` is on the task: move it into the entry of `depends_on`." * ("outcome" in task.settings)
