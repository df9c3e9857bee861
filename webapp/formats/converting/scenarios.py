"""A scenario as it would be written for the converted job, and the what-ifs that cannot be."""

from bisect import bisect_right

from msgspec import UNSET, Struct
from msgspec.structs import replace

from webapp.engine.features import Feature
from webapp.engine.history import History
from webapp.engine.simulate import simulate
from webapp.formats.converting.jobs import Conversion
from webapp.formats.converting.move import OFF
from webapp.formats.converting.notes import CHANGED, LOST, REBUILT, Note, Notes
from webapp.formats.converting.stand_ins import StandIns
from webapp.model.job import Job, Task
from webapp.model.scenario import UNSCRIPTED, Intervention, Repair, Scenario, Scope, Script
from webapp.model.states import SUCCESS

_MOST_ROUNDS = 12


class Carried(Struct, frozen=True):
    scenario: Scenario
    notes: tuple[Note, ...]

    @property
    def is_partial(self) -> bool:
        """Some what-if is left out, so it is not the same scenario."""
        return any(note.kind == LOST for note in self.notes)


def carried(conversion: Conversion, scenario: Scenario, history: History | None = None) -> Carried:
    """`history` is of the original's run in this scenario, if the caller has it."""
    history = history or History(simulate(conversion.original, scenario))
    branches = [key for key, task in conversion.original.tasks.items() if task.is_branch]
    silent: set[tuple[str, int]] = set()
    # Only the run on the other platform tells which branches get to pick there, and each may decide that for the next.
    for _ in range(_MOST_ROUNDS):
        carrier = _Carrier(conversion, scenario, history, silent)
        moved = carrier.scenario()
        before, silent = silent, _unsuccessful(conversion, moved, branches) if branches else silent
        if silent == before:
            break
    return Carried(moved, carrier.notes.listed())


def _unsuccessful(conversion: Conversion, moved: Scenario, keys: list[str]) -> set[tuple[str, int]]:
    """Each of these tasks, with each pass after which it has not succeeded."""
    history = History(simulate(conversion.job, moved))
    ends = {number: history.trace.end_of(number) for number in range(len(moved.repairs) + 1)}
    return {(key, n) for key in keys for n, end in ends.items() if history.state(conversion.keys[key], end) != SUCCESS}


def _merged(job: Job, scripts: dict[str, Script]) -> dict[str, Script]:
    """A loop may be scripted under its nested task's key too."""
    merged = {key: script for key, script in scripts.items() if key in job.tasks}
    for nested in scripts.keys() & job.loops.keys():
        merged[job.loops[nested]] = merged.get(job.loops[nested], UNSCRIPTED).over(scripts[nested])
    return merged


class _Carrier:
    def __init__(
        self, conversion: Conversion, scenario: Scenario, history: History, silent: set[tuple[str, int]]
    ) -> None:
        self._silent = silent
        self._conversion, self._given, self._history = conversion, scenario, history
        self._target, self._label = conversion.target, conversion.target.label
        self.notes = Notes()

    def _has(self, feature: Feature) -> bool:
        return feature in self._target.features

    def scenario(self) -> Scenario:
        given, conversion = self._given, self._conversion
        if given.only is not None:
            self.notes.add(LOST, f"Dagplay simulates no partial runs on {self._label}, so every task takes part there.")
        for rule in given.other_readings:
            title = conversion.source.by_id[rule].title
            self.notes.add(LOST, f"The other reading of “{title}” is for {conversion.source.label} alone.")
        scripts = _merged(conversion.original, given.tasks)
        tasks = self._scripts(conversion, scripts, 0, ())
        scenario = Scenario(
            parameters=self._parameters(given.parameters),
            disable=self._disabled(conversion, given.disable, tasks),
            cancel_run_at=given.cancel_run_at,
            tasks=tasks,
            repairs=self._repairs(scripts, tasks),
            start=given.start,
        )
        for one in sorted(given.interventions, key=lambda one: one.after_step):
            scenario = self._with_intervention(scenario, one)
        return scenario

    def _parameters(self, given: dict[str, str]) -> dict[str, str]:
        names, most = self._conversion.parameters, self._target.limits.job_parameter
        for name, value in given.items():
            if name not in names:
                self.notes.add(
                    CHANGED, f"`{name}` is no parameter on {self._label}. Only its effect on branches is kept."
                )
            elif len(value) > most:
                self.notes.add(CHANGED, f"The value of `{name}` is cut to {most:,} characters.")
        return {names[name]: value[:most] for name, value in given.items() if name in names}

    def _disabled(self, conversion: Conversion, keys: tuple[str, ...], tasks: dict[str, Script]) -> tuple[str, ...]:
        if self._has(Feature.DISABLING):
            return tuple(conversion.keys[key] for key in keys)
        for key in keys:
            if self._has(Feature.SELF_SKIPS):
                tasks[conversion.keys[key]] = Script(duration=0, attempts=("skip",))
                self.notes.add(CHANGED, f"{self._label} has no disabled tasks, so it skips itself there.", key)
            else:
                self.notes.add(
                    LOST, f"{self._label} cannot switch a task off for one run, so it takes part there.", key
                )
        return ()

    def _repairs(self, scripts: dict[str, Script], first: dict[str, Script]) -> tuple[Repair, ...]:
        conversion, repairs = self._conversion, []
        if not self._given.repairs:
            return ()
        if not self._has(Feature.REPAIRS) or not (
            len(conversion.job.tasks) > 1 or self._target.policies.repairs_lone_task
        ):
            self.notes.add(
                LOST, f"Dagplay simulates no repair of this job on {self._label}, so its run stays as it ended."
            )
            return ()
        for number, repair in enumerate(self._given.repairs, 1):
            scripts = {key: script.without_faults() for key, script in scripts.items()}
            own = _merged(conversion.original, repair.tasks)
            scripts |= {key: script.over(scripts.get(key, UNSCRIPTED)) for key, script in own.items()}
            tasks = self._scripts(conversion, scripts, number, ())
            # What a repair leaves unsaid carries over, but only from the first pass can that be told here.
            kept = {key for key, script in first.items() if number == 1 and tasks.get(key) == script.without_faults()}
            rerun = [conversion.keys[key] for key in repair.rerun]
            rerun += [key for key, gate in conversion.gates.items() if gate.task in repair.rerun]
            tasks = {key: script for key, script in tasks.items() if key not in kept}
            repairs.append(Repair(tasks, self._parameters(repair.parameters), tuple(rerun), repair.cancel_run_at))
        return tuple(repairs)

    def _scripts(
        self, conversion: Conversion, scripts: dict[str, Script], repair: int, scope: Scope
    ) -> dict[str, Script]:
        step, silent = self._history.trace.end_of(repair), {key for key, number in self._silent if number == repair}
        stand_ins = StandIns(conversion, scripts, self._given.streams, self._history, step, scope, silent)
        tasks = {
            conversion.keys[key]: self._script(conversion, task, scripts.get(key, UNSCRIPTED), stand_ins, repair, scope)
            for key, task in conversion.original.tasks.items()
        }
        for key in conversion.added:
            tasks[key] = stand_ins.gate(conversion.gates[key]) if key in conversion.gates else Script(duration=0)
        if gated := [gate.task for gate in conversion.gates.values() if gate.stands_for != OFF]:
            text = f"The If/else above it is told to go the way that it would on {conversion.source.label}."
            self.notes.add(REBUILT, text, *gated)
        for name in self._given.streams:
            self.notes.add(CHANGED, f"{self._label} has no stream `{name}`. Only its effect on branches is kept.")
        return {key: script for key, script in tasks.items() if script != UNSCRIPTED}

    def _script(
        self, conversion: Conversion, task: Task, script: Script, stand_ins: StandIns, repair: int, scope: Scope
    ) -> Script:
        key, new = task.key, conversion.job.tasks[conversion.keys[task.key]]
        if (task.for_each and not new.for_each) or (task.child and not new.child):
            if script.iterations or script.tasks or script.disable:
                text = f"It is one task on {self._label}, so the what-ifs inside it decide only how and when that ends."
                self.notes.add(CHANGED, text, key)
            script = stand_ins.folded(task, script)
        elif task.condition and not new.condition:
            script = stand_ins.if_else(task, script)
        elif task.condition and stand_ins.reads_what_is_gone(task):
            script = replace(script, outcome=stand_ins.outcome(key))
        elif task.is_branch and self._has(Feature.WHEN):
            followed = stand_ins.followed(key)
            picks = [conversion.keys[each] for each in followed or ()]
            script = replace(script, return_value=None if followed is None else next(iter(picks), ""))
            if len(picks) > 1:
                self.notes.add(
                    LOST, f"A return value names one child, so on {self._label} it picks only {picks[0]}.", key
                )
        return self._expressed(conversion, task, script, repair, (*scope, key))

    def _expressed(self, conversion: Conversion, task: Task, script: Script, repair: int, scope: Scope) -> Script:
        """Without what the platform has no word for."""
        key, label = task.key, self._label
        if "skip" in script.attempts:
            self.notes.add(LOST, f"A task cannot skip itself on {label}, so it succeeds there.", key)
            script = replace(script, attempts=tuple("succeed" if each == "skip" else each for each in script.attempts))
        if script.wait is not None:
            self.notes.add(
                LOST, f"Dagplay simulates no wait for resources on {label}, so it starts at once there.", key
            )
        if self._has(Feature.WHEN):
            if script.values or script.output:
                self.notes.add(CHANGED, f"{label} has no task values. Only their effect on branches is kept.", key)
            script = replace(script, values={}, output={})
        elif isinstance(value := script.return_value, str):
            script = replace(
                script, values=script.values | {"return_value": value[: self._target.limits.job_parameter]}
            )
        iterations = {
            n: self._expressed(conversion, task, own, repair, (*scope, n)) for n, own in script.iterations.items()
        }
        script = replace(script, wait=None, follow=None, iterations=iterations)
        if not self._has(Feature.WHEN):
            script = replace(script, return_value=UNSET)
        if inner := conversion.called.get(task.worker.job_id or ""):
            tasks = self._scripts(inner, _merged(inner.original, script.tasks), repair, scope)
            return replace(script, tasks=tasks, disable=self._disabled(inner, script.disable, tasks))
        return script

    def _with_intervention(self, scenario: Scenario, one: Intervention) -> Scenario:
        """Steps are counted differently there, so it goes by the clock, after all else in that instant."""
        conversion, inside = self._conversion, list[str | int]()
        for part in one.inside:
            if isinstance(part, str):
                inside.append(conversion.keys[part])
                if not (inner := conversion.called.get(conversion.original.tasks[part].worker.job_id or "")):
                    text = f"It is one task on {self._label}, so stepping in inside it decides only how that ends."
                    self.notes.add(CHANGED, text, part)
                    return scenario
                conversion = inner
            else:
                inside.append(part)
        task, iteration = one.task and conversion.keys[one.task], one.iteration
        if task and iteration is not None and not conversion.job.tasks[task].for_each:
            text = f"It is one task on {self._label}, so stepping in on one iteration strikes all of it."
            self.notes.add(CHANGED, text, one.task or "")
            iteration = None
        at = self._history.events[min(one.after_step, self._history.last)].time if one.at is None else one.at
        events = simulate(self._conversion.job, scenario).events
        step = bisect_right(events, at, key=lambda event: event.time) - 1
        moved = Intervention(step, one.do, task, at, tuple(inside), iteration)
        return replace(scenario, interventions=(*scenario.interventions, moved))
