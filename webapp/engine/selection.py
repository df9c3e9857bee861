"""Which tasks take part in a run: partial runs, disabled tasks, and what they take with them."""

from collections.abc import Collection, Iterable

from msgspec import Struct

from webapp.engine.references import suppliers
from webapp.engine.rules import Rules
from webapp.model.errors import BadInputError, suggestion
from webapp.model.graph import reachable
from webapp.model.job import Job
from webapp.model.states import BLOCKED, DESELECTED, DISABLED


class Absence(Struct, frozen=True):
    """Why a task is settled before the run starts."""

    state: str
    reason: str
    parents: tuple[str, ...] = ()


class Selection(Struct, frozen=True):
    absent: dict[str, Absence]
    """Each task comes after the parents that took it with them."""
    starved: dict[str, str]
    """The tasks that read from a disabled task, with that task's key."""


def split_entry(entry: str, job: Job) -> tuple[bool, str, bool]:
    """An entry of `only` as (with ancestors, key, with descendants)."""
    if entry in job.tasks:
        return False, entry, False
    return entry.startswith("+"), entry.removeprefix("+").removesuffix("+"), entry.endswith("+")


def chosen_tasks(job: Job, only: Iterable[str], disabled: Collection[str]) -> set[str]:
    entries = [split_entry(entry, job) for entry in only]
    if not entries:
        raise BadInputError("A partial run needs at least one task, but `only` is empty.")
    for _, key, _ in entries:
        if key not in job.tasks:
            raise BadInputError(f"The partial run names “{key}”, which is not a task.{suggestion(key, job.tasks)}")
    above = reachable((key for up, key, _ in entries if up), job.parents, disabled)
    below = reachable((key for _, key, down in entries if down), job.children, disabled)
    return above | below | {key for _, key, _ in entries}


def disabled_tasks(job: Job, disable: Iterable[str] = ()) -> dict[str, str]:
    """The tasks that are disabled by name, each with its reason."""
    return dict.fromkeys(disable, "disabled-for-run") | {
        key: "disabled" for key, task in job.tasks.items() if task.disabled
    }


def select(
    job: Job,
    rules: Rules,
    disabled: dict[str, str],
    chosen: Collection[str] | None = None,
    before: dict[str, str] | None = None,
) -> Selection:
    """`chosen` is the tasks of a partial run; `before` has the state of each task that a repair leaves alone."""
    before = before or {}
    left_out = [] if chosen is None else [key for key in sorted(job.tasks) if key not in chosen]
    absent = {key: Absence(DESELECTED, "deselected") for key in left_out if key not in before}
    named = set(disabled).difference(chosen or ())
    if chosen is None:
        absent = {key: Absence(DISABLED, disabled[key]) for key in sorted(named) if key not in before}
    off = {key for key, absence in absent.items() if absence.state == DISABLED}
    off |= {key for key, state in before.items() if state == DISABLED}
    starved: dict[str, str] = {}
    if not off and not named:
        return Selection(absent, starved)

    for key in job.in_order:
        if key in absent or key in before:
            continue
        if supplier := lost_supplier(job, key, named, off):
            starved[key] = supplier
        elif taken := taken_along(job, key, rules, off):
            absent[key] = taken
            off.add(key)
    return Selection(absent, starved)


def lost_supplier(job: Job, key: str, named: set[str], off: set[str]) -> str | None:
    """A disabled task that this one reads from. `named` are disabled by name, and `off` are all that end Disabled."""
    # A supplier that is not upstream may be settled before or after this task, so only its own flag counts.
    lost = (
        name
        for name in suppliers(job.tasks[key], job)
        if name in named or (name in off and name in reachable([key], job.parents))
    )
    return next(lost, None)


def taken_along(job: Job, key: str, rules: Rules, off: set[str]) -> Absence | None:
    """Why a task is Disabled because of its parents in `off`, if it is."""
    row = rules.run_if[job.tasks[key].run_if].disabled_when
    if row and row.test.holds(frozenset(DISABLED if parent in off else BLOCKED for parent in job.parents[key])):
        return Absence(row.verdict, row.id, tuple(sorted(off.intersection(job.parents[key]))))
    return None
