"""Findings about behaviour. Each is decided over every run, and comes with the smallest one that shows it."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from webapp.check.behaviour import Behaviour
from webapp.check.circuit import FALSE
from webapp.check.finding import Finding, Fix, found, in_words, say, some
from webapp.check.witness import Witnesses
from webapp.engine.history import History
from webapp.engine.references import suppliers, values_read
from webapp.engine.rules import Grade
from webapp.engine.simulate import simulate
from webapp.model.graph import reachable
from webapp.model.job import Task
from webapp.model.scenario import Scenario
from webapp.model.states import EXCLUDED

ALL_DONE, ANY_FAILED = "ALL_DONE", "AT_LEAST_ONE_FAILED"


class Hazards:
    def __init__(self, behaviour: Behaviour) -> None:
        self._behaviour, self._witnesses = behaviour, Witnesses(behaviour)
        self._job, self._circuit, self._rules = behaviour.job, behaviour.circuit, behaviour.rules
        self._position = {key: n for n, key in enumerate(behaviour.order)}

    def findings(self) -> Iterator[Finding]:
        yield from self._never_runs()
        yield from self._masked_failures()
        yield from self._excluded_cleanups()
        for task in self._live:
            yield from self._without_input(task)
            yield from self._outcomes_as_or(task)
            if task.key in self._behaviour.handlers and task.depends_on:
                yield from self._on_untaken_branch(task)
                yield from self._missed_failures(task)
                yield from self._fires_on_ancestor(task)
        yield from self._assumptions()

    @cached_property
    def _live(self) -> list[Task]:
        """The tasks that can start."""
        return [self._job.tasks[key] for key in self._circuit.examples(self._behaviour.started)]

    def _sorted(self, keys: set[str]) -> list[str]:
        return sorted(keys, key=self._position.__getitem__)

    def _label(self, task: Task) -> str:
        return self._rules.run_if[task.run_if].label

    def _topmost(self, keys: set[str]) -> Iterator[tuple[Task, list[str]]]:
        """Each that has none of the others above it, with those below it."""
        below_one = reachable((child for key in keys for child in self._job.children[key]), self._job.children)
        for key in self._sorted(keys - below_one):
            yield self._job.tasks[key], self._sorted(keys & reachable(self._job.children[key], self._job.children))

    def _never_runs(self) -> Iterator[Finding]:
        job, behaviour = self._job, self._behaviour
        dead = job.tasks.keys() - {task.key for task in self._live} - behaviour.selection.absent.keys()
        if dead and behaviour.selection.absent:
            enabled = Behaviour(
                replace(job, tasks={key: replace(each, disabled=False) for key, each in job.tasks.items()})
            )
            dead -= enabled.circuit.examples({key: enabled.started[key] for key in dead}).keys()
        for task, below in self._topmost(dead):
            witness = self._witnesses.smallest()
            why, fix = self._why_never(task)
            also = say(" So neither can {below}.", below=some(below, " or ")) if below else ""
            yield found(
                "never-runs",
                task.key,
                f"No combination of failures and branches starts {task.key}{why}.{also}",
                affected=tuple(below),
                scenario=witness and witness.scenario,
                fix=fix,
                subject=task.key,
            )

    def _why_never(self, task: Task) -> tuple[str, Fix | None]:
        behaviour, branches = self._behaviour, [on for on in task.depends_on if on.outcome]
        taken = [behaviour.took.get(on.task_key, {}).get(on.outcome or "", FALSE) for on in branches]
        for on, literal in zip(branches, taken, strict=True):
            if not self._circuit.example(literal):
                return f": {on.task_key} can never come out {on.outcome}", None
        if len(branches) > 1 and not self._circuit.example(*taken):
            edges = some([f"{on.task_key} ({on.outcome})" for on in branches])
            why = say(": {label} needs {edges} all at once, which cannot be", label=self._label(task), edges=edges)
            return why, self._as_or(task)
        return f": its parents can never end in a way that meets {self._label(task)}", None

    def _as_or(self, task: Task) -> Fix | None:
        is_clear = all(on.outcome for on in task.depends_on) and task.run_if == self._rules.default_run_if
        return Fix("Run it on either branch", "set_run_if", (task.key, "AT_LEAST_ONE_SUCCESS")) if is_clear else None

    def _masked_failures(self) -> Iterator[Finding]:
        behaviour, circuit = self._behaviour, self._circuit
        unheard = circuit.both(behaviour.fires("on_success"), -behaviour.notified, -behaviour.handled)
        # Such a task carries on past a failure, and so stands between it and the leaves.
        masks = {key: circuit.both(behaviour.started[key], behaviour.sees_failure[key]) for key in behaviour.order}
        masks = {key: literal for key, literal in masks.items() if literal != FALSE}
        tolerant = [key for key in masks if self._job.tasks[key].run_if != self._rules.default_run_if]
        masked = circuit.examples({key: behaviour.failed(key) for key in behaviour.order}, unheard)
        masked_by = {
            key: next((mask for mask in tolerant if key in behaviour.above(mask) and example(masks[mask])), key)
            for key, example in masked.items()
        }
        groups: dict[str, list[str]] = defaultdict(list)
        last_of: dict[str, str] = {}
        for key in reversed(masked):
            mask = masked_by[key]
            last_of[key] = last_of.get(mask, mask) if mask != key else key
            groups[last_of[key]].insert(0, key)
        for last, keys in sorted(groups.items(), key=lambda group: self._position[group[0]]):
            own = self._sorted({masked_by[key] for key in keys})
            nearest = [key for key in keys if masked_by[key] == last]
            if witness := self._witnesses.smallest(unheard, behaviour.failed(nearest[-1])):
                yield self._masked_failure(
                    self._job.tasks[last], keys, own, witness.history.trace.result, witness.scenario
                )

    def _masked_failure(
        self, mask: Task, keys: list[str], masks: list[str], result: str, scenario: Scenario
    ) -> Finding:
        message = say(
            "If {keys} fails, {mask} still runs ({label}){more}, and the run ends {result}. That counts as a success: "
            "no failure notification is sent and no handler runs.",
            keys=some(keys, " or "),
            mask=mask.key,
            label=self._label(mask),
            more=f", like {len(masks) - 1} more such task{'s' * (len(masks) > 2)} above it" if len(masks) > 1 else "",
            result=self._rules.states[result].label,
        )
        # Any other condition was chosen to tolerate the failure, so failing the run is not clearly what is wanted.
        is_clear = all(self._job.tasks[key].run_if == ALL_DONE for key in masks)
        watched = self._sorted({parent for key in masks for parent in self._job.parents[key]})
        fix = Fix("Add a last task that fails the run", "add_guard", (watched,)) if is_clear else None
        return found("masked-failure", mask.key, message, affected=tuple(keys), scenario=scenario, fix=fix)

    def _excluded_cleanups(self) -> Iterator[Finding]:
        started = self._behaviour.started
        cleanups = {task.key: -started[task.key] for task in self._live if task.run_if == ALL_DONE}
        for task, below in self._topmost(set(self._circuit.examples(cleanups))):
            if witness := self._witnesses.smallest(cleanups[task.key]):
                message = say(
                    "{task} is All done, yet it does not run when {when}: every parent is then Excluded or on a "
                    "branch not taken.{also}",
                    task=task.key,
                    when=in_words(witness.scenario),
                    also=say(" The same goes for {below}.", below=some(below)) if below else "",
                )
                above = self._sorted(self._behaviour.above(task.key) - self._behaviour.selection.absent.keys())
                skippable = self._circuit.examples({key: self._behaviour.is_in(key, EXCLUDED) for key in above})
                anchor = [key for key in above if key not in skippable][-1:]
                fix = Fix(f"Make it depend on {anchor[0]} too", "add_parents", (task.key, anchor)) if anchor else None
                yield found(
                    "cleanup-can-be-excluded",
                    task.key,
                    message,
                    affected=tuple(below),
                    scenario=witness.scenario,
                    fix=fix,
                    subject=task.key,
                )

    def _missed_failures(self, handler: Task) -> Iterator[Finding]:
        behaviour, job = self._behaviour, self._job
        if handler.run_if != ANY_FAILED:
            return
        above, idle = behaviour.above(handler.key), -behaviour.started[handler.key]
        missed = list(self._circuit.examples({key: behaviour.failed(key) for key in self._sorted(above)}, idle))
        if not missed:
            return
        fails = self._circuit.any(map(behaviour.failed, missed))
        is_grave = self._circuit.example(fails, idle, -behaviour.handled)
        if witness := self._witnesses.smallest(fails, idle, *([-behaviour.handled] if is_grave else [])):
            reached = reachable(missed, job.children) & above
            between = [key for key in self._sorted(reached) if not self._passes_failure_on(key)]
            between = [key for key in between if not reached.isdisjoint(job.parents[key])]
            watched = self._sorted(reached & {parent for key in between for parent in job.parents[key]})
            message = say(
                "If {missed} fails, {handler} may not run: the failure stops at {between}, and a handler sees only its "
                "own parents.{others}",
                missed=some(missed, " or "),
                handler=handler.key,
                between=some(between, " or "),
                others="" if is_grave else " Another handler does run then.",
            )
            yield found(
                "handler-misses-failure",
                handler.key,
                message,
                severity="" if is_grave else "info",
                affected=tuple(missed),
                scenario=witness.scenario,
                fix=Fix(say("Make it depend on {keys} too", keys=some(watched)), "add_parents", (handler.key, watched)),
                subject=handler.key,
            )

    def _passes_failure_on(self, key: str) -> bool:
        behaviour = self._behaviour
        stops_it = (behaviour.sees_failure[key], -behaviour.is_in(key, *sorted(self._rules.failures)))
        return key not in behaviour.selection.absent and not self._circuit.example(*stops_it)

    def _fires_on_ancestor(self, handler: Task) -> Iterator[Finding]:
        started, parents = self._behaviour.started, set(self._job.parents[handler.key])
        parent = parents.pop()
        if not parents and (witness := self._witnesses.smallest(started[handler.key], -started[parent])):
            message = (
                f"{handler.key} also runs when {parent} never started, as when {in_words(witness.scenario)}: "
                f"{self._rules.states[witness.state(parent)].label} counts as failed."
            )
            yield found(
                "handler-fires-on-ancestor", handler.key, message, scenario=witness.scenario, subject=handler.key
            )

    def _on_untaken_branch(self, handler: Task) -> Iterator[Finding]:
        behaviour = self._behaviour
        for on in handler.depends_on:
            # With both outcomes it watches the If/else itself, and waits for neither branch.
            if on.outcome and self._job.parents[handler.key].count(on.task_key) == 1 and on.task_key in behaviour.took:
                took = behaviour.took[on.task_key][on.outcome]
                if witness := self._witnesses.smallest(took, -behaviour.started[handler.key]):
                    message = (
                        f"{handler.key} hangs off the {on.outcome} branch of {on.task_key}, but taking that branch does "
                        f"not run it: its Run if is {self._label(handler)}, and an outcome is never a failure."
                    )
                    is_alone = len(handler.depends_on) == 1
                    label = "Run it on that branch" if is_alone else "Run a copy of it on that branch"
                    yield found(
                        "handler-on-untaken-branch",
                        handler.key,
                        message,
                        scenario=witness.scenario,
                        fix=Fix(label, "run_on_branch", (handler.key, on.task_key, on.outcome)),
                        subject=handler.key,
                    )
                    return

    def _without_input(self, task: Task) -> Iterator[Finding]:
        behaviour, started = self._behaviour, self._behaviour.started
        read = {key for key in values_read(task, self._job) if key in behaviour.above(task.key)}
        lacking = {key: -started[key] for key in self._sorted(read - behaviour.selection.absent.keys())}
        missing = list(self._circuit.examples(lacking, started[task.key])) if lacking else []
        if missing and (witness := self._witnesses.smallest(started[task.key], lacking[missing[0]])):
            message = say(
                "{task} reads a value from {missing}, but can start although that task did not run, as when {when}.{then}",
                task=task.key,
                missing=some(missing),
                when=in_words(witness.scenario),
                then=" It then fails." if missing[0] in suppliers(task, self._job) else "",
            )
            yield found(
                "runs-without-its-input",
                task.key,
                message,
                affected=tuple(missing),
                scenario=witness.scenario,
                subject=task.key,
            )

    def _has_several_branches(self, task: Task) -> bool:
        return task.run_if == self._rules.default_run_if and sum(bool(on.outcome) for on in task.depends_on) > 1

    def _outcomes_as_or(self, task: Task) -> Iterator[Finding]:
        if not self._has_several_branches(task):
            return
        behaviour, branches = self._behaviour, [on for on in task.depends_on if on.outcome]
        taken = self._circuit.any(behaviour.took[on.task_key][on.outcome or ""] for on in branches)
        if witness := self._witnesses.smallest(taken, behaviour.is_in(task.key, EXCLUDED)):
            message = say(
                "{task} needs {edges} all at once, so it is Excluded when {when}. If either should do, use At least one "
                "succeeded. The docs do not settle this case.",
                task=task.key,
                edges=some([f"{on.task_key} ({on.outcome})" for on in branches]),
                when=in_words(witness.scenario),
            )
            yield found(
                "outcomes-meant-as-or",
                task.key,
                message,
                scenario=witness.scenario,
                fix=self._as_or(task),
                subject=task.key,
            )

    def _assumptions(self) -> Iterator[Finding]:
        """One for each Assumed rule whose other reading would change how a task, or the run, ends."""
        behaviour, rules, job = self._behaviour, self._rules, self._job
        deciding: dict[str, dict[str | None, list[int]]] = defaultdict(lambda: defaultdict(list))
        # These have findings of their own.
        told = {key for key, task in job.tasks.items() if not task.depends_on or self._has_several_branches(task)}
        for key, rows in behaviour.rows.items():
            for row, literal in rows:
                if key not in told and rules.by_id[row.rule].grade == Grade.ASSUMED:
                    deciding[row.rule][key].append(literal)
        for name, by_task in deciding.items():
            literals = {key: self._circuit.any(each) for key, each in by_task.items()}
            keys = list(self._circuit.examples(literals))
            if not keys or not (witness := self._witnesses.smallest(literals[keys[0]])):
                continue
            key, rule = keys[0], rules.by_id[name]
            other = History(simulate(job, replace(witness.scenario, other_readings=(name,))))
            ends = [each.state(key, each.last) if key else each.trace.result for each in (witness.history, other)]
            if ends[0] != ends[1]:
                message = (
                    f"When {in_words(witness.scenario)}, {key or 'the run'} ends {rules.states[ends[0]].label} only by "
                    f"assumption: it might end {rules.states[ends[1]].label}. The rule in doubt is “{rule.title}”."
                )
                affected = tuple(each for each in keys[1:] if each)
                yield found(
                    "rests-on-assumption", key, message, affected=affected, scenario=witness.scenario, subject=key
                )
