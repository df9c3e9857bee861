"""Tasks with several parents: joins that a branch skips, failures that get past, and endings that order decides."""

from collections.abc import Iterator

from webapp.check.behaviour import Behaviour
from webapp.check.circuit import FALSE
from webapp.check.finding import Finding, Fix, in_words, say, some
from webapp.check.purposes import for_a_join
from webapp.check.survey import Survey, shown_by
from webapp.check.witness import Witnesses, smallest_of
from webapp.model.job import Task
from webapp.model.states import EXCLUDED, FAILED, SUCCESS, UPSTREAM_FAILED


def as_join(survey: Survey, task: Task, *given: int) -> Fix | None:
    """For a task that needs every parent, if being content with one success beside skips would let it start."""
    behaviour, circuit, key = survey.behaviour, survey.circuit, task.key
    if task.run_if != survey.rules.default_run_if or behaviour.runs_after(key, SUCCESS, EXCLUDED):
        return None
    ready = survey.sees(key, SUCCESS), -survey.is_passed_over(key), -behaviour.sees_failure[key]
    if not circuit.example(*ready, behaviour.readings.is_true(key), *given):
        return None
    name = for_a_join(survey.rules)
    return Fix(f"Use {survey.rules.run_if[name].label}", "set_run_if", (key, name))


def skipped_joins(survey: Survey) -> Iterator[Finding | None]:
    """A branch that picks by name may pick several tasks, so such a join is not quite dead."""
    behaviour, circuit = survey.behaviour, survey.circuit
    if not behaviour.follows:
        return
    singly = circuit.all(-circuit.several(follows.values()) for follows in behaviour.follows.values())
    needy = {
        task.key: behaviour.started[task.key]
        for task in survey.live
        if len(task.depends_on) > 1 and behaviour.runs_after(task.key, SUCCESS)
    }
    dead = needy.keys() - circuit.possible(needy, singly)
    # Or it does run after the other choices, but not when it is itself the choice.
    picked = {
        (branch, key): circuit.both(behaviour.is_in(branch, SUCCESS), follows[key])
        for branch, follows in behaviour.follows.items()
        for key in survey.in_order(follows.keys() & needy.keys() - dead)
    }
    heeded = circuit.possible({pair: circuit.both(picked[pair], needy[pair[1]]) for pair in picked}, singly)
    in_vain = circuit.possible(picked, singly) - heeded
    for task, below in survey.topmost(dead | {key for _, key in in_vain}):
        key = task.key
        branch = min((each for each, child in in_vain if child == key), default=None)
        goal = circuit.both(singly, picked[branch, key]) if branch else singly
        if not (witness := survey.smallest(goal, behaviour.is_in(key, EXCLUDED))):
            continue
        branches = [each for each in survey.in_order(behaviour.follows) if each in behaviour.above(key)]
        message = say(
            "{task} is {skipped} even when {branch} picks it, because its other parents are then {skipped} and it is "
            "{label}.{also}"
            if branch
            else "{task} never runs if {branches} picks just one task, because it is {label} and the paths not picked "
            "are {skipped}.{also}",
            task=key,
            branch=branch,
            branches=some(branches) if len(branches) == 1 else say("each of {keys}", keys=some(branches)),
            skipped=survey.state(EXCLUDED),
            label=survey.label(task),
            also=say(" The same goes for {below}.", below=some(below)) if below else "",
        )
        fix = as_join(survey, task, goal)
        yield shown_by(witness, "join-skipped-after-branch", key, message, affected=tuple(below), fix=fix)


def stream_joins(survey: Survey) -> Iterator[Finding | None]:
    """A join that was given no condition, below paths of which each can have data when the others have none."""
    behaviour, circuit = survey.behaviour, survey.circuit
    if len(survey.job.streams) < 2:
        return
    calm = -circuit.any([*map(behaviour.failed, behaviour.order), *behaviour.readings.unusual.values()])
    joins = {
        task.key: behaviour.started[task.key]
        for task in survey.live
        if len(task.depends_on) > 1 and not (task.settings.get("run_if") or task.asks_about_states)
    }
    idle = circuit.possible({key: -started for key, started in joins.items()}, calm, *behaviour.inputs.streams.values())
    lacking = {key: parents for key in joins if key not in idle and (parents := _taking_turns(survey, key, calm))}
    for task, below in survey.topmost(set(lacking)):
        key, parents = task.key, lacking[task.key]
        goal = circuit.both(calm, circuit.any(parents.values()), -circuit.all(parents.values()))
        witness = survey.smallest(goal)
        assert witness
        message = say(
            "{task} needs {parents} all to succeed, so it does not run when {when}, although {done} did.{also}",
            task=key,
            parents=some(list(parents)),
            when=witness.when,
            done=some([each for each, literal in parents.items() if witness.example(literal)]),
            also=say(" The same goes for {below}.", below=some(below)) if below else "",
        )
        fix = as_join(survey, task, goal)
        yield shown_by(witness, "join-needs-every-stream", key, message, affected=tuple(below), fix=fix)


def _taking_turns(survey: Survey, key: str, given: int) -> dict[str, int]:
    """The most of its parents of which each can be idle while another succeeds, with when each succeeds."""
    behaviour, circuit = survey.behaviour, survey.circuit
    taking_part = survey.in_order(survey.job.parents[key] - behaviour.selection.absent.keys())
    parents = {each: behaviour.is_in(each, SUCCESS) for each in taking_part}
    while True:
        idle = circuit.possible({each: -on for each, on in parents.items()}, given, circuit.any(parents.values()))
        if len(idle) == len(parents):
            return parents
        parents = {each: parents[each] for each in idle}


def runs_below_failures(survey: Survey) -> Iterator[Finding | None]:
    """A task that no failed parent would let start, below a parent that a failure only skipped."""
    behaviour, circuit = survey.behaviour, survey.circuit
    wary = [task.key for task in survey.live if _refuses_failure(behaviour, task.key)]
    stopped = survey.stopped if wary else {}
    hidden = {key: circuit.both(literal, -behaviour.is_in(key, UPSTREAM_FAILED)) for key, literal in stopped.items()}
    slips = {
        key: circuit.both(behaviour.started[key], circuit.any(hidden[each] for each in sorted(survey.job.parents[key])))
        for key in wary
    }
    if not (slips := {key: slips[key] for key in circuit.possible(slips)}):
        return
    alone = -circuit.several(map(behaviour.failed, behaviour.order))
    for task, below in survey.topmost(set(circuit.possible(slips, alone))):
        key = task.key
        above = {each: behaviour.failed(each) for each in survey.in_order(behaviour.above(key))}
        failing = list(circuit.possible(above, slips[key], alone))
        if (
            not failing
            or not (witness := survey.smallest(slips[key], alone, above[failing[-1]]))
            or witness.is_doubtful
        ):
            continue
        parent = next(each for each in survey.in_order(survey.job.parents[key]) if witness.example(hidden[each]))
        message = say(
            "{task} is {label}, yet it can run although {failing} failed: {parent} is then only {state}, which is no "
            "failure.{also}",
            also=say(" Further down, {below} can also run below a failure.", below=some(below)) if below else "",
            task=key,
            label=survey.label(task),
            failing=some(failing, " or "),
            parent=parent,
            state=survey.state(witness.state(parent)),
        )
        # Where it needs one success, a further parent that succeeded would let it start more often.
        fix = survey.depending_on(key, failing) if behaviour.runs_after(key, EXCLUDED) else None
        yield shown_by(witness, "runs-below-failure", key, message, affected=tuple(failing), fix=fix)


def _refuses_failure(behaviour: Behaviour, key: str) -> bool:
    tolerates = behaviour.runs_after(key, FAILED) or behaviour.runs_after(key, SUCCESS, FAILED)
    return behaviour.runs_after(key, SUCCESS, EXCLUDED) and not tolerates


def ordered_endings(survey: Survey, told: set[str]) -> Iterator[Finding | None]:
    """The tasks in `told` have a finding that comes first."""
    first, circuit = survey.behaviour, survey.circuit
    if not (keys := [key for key in first.clock.contested if key not in told]):
        return
    second = Behaviour(survey.job, first.inputs, pace="other")
    sides = (survey.witnesses, Witnesses(second))
    differs = {key: circuit.unlike(first.states[key], second.states[key]) for key in keys}
    for task, below in survey.topmost(set(circuit.possible(differs))):
        key = task.key
        # It is graver if the order decides whether work is done, or how the run ends.
        starts = (circuit.differ(first.started[each], second.started[each]) for each in (key, *survey.below(key)))
        matters = circuit.any((circuit.unlike(first.results, second.results), *starts))
        found = smallest_of(sides, circuit.both(differs[key], matters)) if matters != FALSE else []
        severity = "" if found else "info"
        found = found or smallest_of(sides, differs[key])
        if any(each.is_doubtful for each in found):
            continue
        one, other = sorted(found, key=lambda each: len(repr(each.scenario)))
        one = survey.witnesses.spelt_out(one, first.clock.contested[key])
        results = [survey.state(each.history.trace.result) for each in (one, other)]
        message = say(
            "When {when}, {task} ends {one} or {other}, depending on which task above it ends first.{run}{also}",
            when=in_words(one.scenario, one.history, timed=False),
            task=key,
            one=survey.state(one.state(key)),
            other=survey.state(other.state(key)),
            run=f" The run then ends {results[0]} or {results[1]}." * (results[0] != results[1]),
            also=say(" The order can decide {below} too.", below=some(below)) if below else "",
        )
        yield shown_by(one, "order-decides", key, message, severity=severity, affected=tuple(below))
