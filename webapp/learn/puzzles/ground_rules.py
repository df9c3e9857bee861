"""What every puzzle asks besides its checklist. Without it, a need could be met by taking away what it is about."""

from collections.abc import Iterator

from webapp.engine.references import control_texts, problem_with, references_in, references_of
from webapp.model.graph import reachable
from webapp.model.job import Job, Task
from webapp.model.task_types import task_type

MOST_TASKS = 30
"""Few enough for the solver to answer within the request."""

GROUND_RULES = (
    "Any design that meets the need passes. It is tried with every combination of failing tasks, and every value.",
    "“Exactly when” means then, and only then.",
    "The given tasks and job parameters stay, and each task keeps its key, its work and its Disabled switch. "
    "If/else tasks are yours to change, add or delete, but one must wait for any task that it reads.",
    "A task may take any time, and one that fails does so on every attempt. So: no timeouts, and no unlimited retries. "
    "Nothing is canceled.",
    f"You may add tasks that do none of the given work, up to {MOST_TASKS} in all.",
)
ADDED_TASKS = (
    "A task that you add can fail too. Lines that say **always** or **never** must hold even then; "
    "the others are judged with your tasks working."
)


def breaches(given: Job, job: Job) -> Iterator[str]:
    if len(job.tasks) > MOST_TASKS:
        yield f"A puzzle's job may have {MOST_TASKS} tasks, and this one has {len(job.tasks)}."
    workers = [task for task in given.tasks.values() if not task.condition]
    added = [task for key, task in job.tasks.items() if key not in {worker.key for worker in workers}]
    for worker in workers:
        yield from _changes(worker, job.tasks.get(worker.key), added)
    for name in given.parameters:
        if name not in job.parameters:
            yield f"The job parameter `{name}` is gone. Whoever starts the job sets it, so put it back."
    for name, default in job.parameters.items():
        for path in references_in(default):
            if problem := problem_with(path, job, job.parameters, in_loop=False):
                yield f"The job parameter `{name}` would fail every task that receives it: {problem}"
    if job.timeout:
        yield "The job has a timeout, which would stop a slow run that is doing nothing wrong. Remove it."
    for key, task in job.tasks.items():
        if task.worker.max_retries < 0:
            yield f"{key} has unlimited retries. If its code is broken it never ends, and nor does the run."
        if task.timeout or task.worker.timeout:
            yield f"{key} has a timeout, which would stop it on a slow day when nothing is wrong. Remove it."
        above = reachable(job.parents[key], job.parents)
        for source in _steered_by(task, job):
            if source not in above:
                yield f"{key} reads from {source} but does not wait for it, so the value may not be there yet."


def _changes(worker: Task, now: Task | None, added: list[Task]) -> Iterator[str]:
    key = worker.key
    twin = next((task.key for task in added if _work(task.worker) == _work(worker)), None)
    if now is None and twin:
        yield f"{key} has been renamed to {twin}. The need knows it as {key}, so give it that key again."
    elif now is None:
        yield f"{key} is gone, and the job still needs it. Undo brings it back."
    elif now.kind != worker.kind:
        yield f"{key} is no longer a {task_type(worker.kind).label} task, so its work is not done. Undo the change."
    elif _work(now) != _work(worker):
        yield f"{key} now runs other code, or with other parameters. Its work must stay as it was, so undo the change."
    elif now.disabled and not worker.disabled:
        yield f"{key} is disabled, so its work is never done. Enable it again."
    elif worker.disabled and not now.disabled:
        yield f"{key} was disabled on purpose, and has to stay so. Disable it again."
    elif twin:
        yield f"{twin} is a copy of {key}. The need is about one {key}, so delete the copy."


def _work(task: Task) -> tuple[str, object]:
    return task.kind, task.settings.get(task.kind)


def _steered_by(task: Task, job: Job) -> list[str]:
    """The tasks whose values or state decide an If/else or a loop."""
    keys = [path[1] for text in control_texts(task) for path in references_in(text) if path[0] == "tasks" and path[1:]]
    return [job.loops.get(key, key) for key in keys if key in job.tasks or key in job.loops]


def constant_conditions(job: Job) -> list[str]:
    return [key for key, task in job.tasks.items() if task.condition and not references_of(task)]
