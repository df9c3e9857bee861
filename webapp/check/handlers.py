"""Failure handlers that run less often, or more often, than they seem to."""

from collections.abc import Iterator
from functools import cache, partial

from webapp.check.finding import Finding, Fix, say, some
from webapp.check.purposes import verdicts_on_failure
from webapp.check.survey import Survey, shown_by
from webapp.check.witness import Witness
from webapp.model.graph import reachable
from webapp.model.job import Task
from webapp.model.states import EXCLUDED, FAILED, SUCCESS


def handler_findings(survey: Survey) -> Iterator[Finding | None]:
    behaviour = survey.behaviour
    stoppers = cache(partial(_stoppers, survey))
    for handler in (survey.job.tasks[key] for key in behaviour.handlers):
        if handler.depends_on and handler.key not in behaviour.selection.absent:
            yield from _on_untaken_branch(survey, handler)
            if missed := _missed_by(survey, handler):
                yield _misses(survey, handler, missed, stoppers())
            yield from _asks_too_little(survey, handler)
            yield from _fires_on_ancestor(survey, handler)


def _stoppers(survey: Survey) -> set[str]:
    """The tasks that do not always pass a parent's failure on."""
    behaviour, rules = survey.behaviour, survey.rules
    keys = [
        key for key in behaviour.order if not verdicts_on_failure(behaviour.conditions[key], rules) <= rules.failures
    ]
    stops = {key: survey.circuit.both(behaviour.sees_failure[key], -survey.counts_as_failed(key)) for key in keys}
    return {*survey.circuit.possible(stops), *behaviour.selection.absent}


def _missed_by(survey: Survey, handler: Task) -> list[str]:
    """For one that any parent's failure is enough for. Its WHEN is there to stop it, so that is no miss."""
    behaviour, key = survey.behaviour, handler.key
    is_for_any = behaviour.runs_after(key, SUCCESS, FAILED) and not behaviour.runs_after(key, SUCCESS)
    if not is_for_any or any(FAILED not in on.states for on in handler.depends_on if on.states):
        return []
    failures = {each: behaviour.failed(each) for each in survey.in_order(behaviour.above(key))}
    return list(survey.circuit.possible(failures, -behaviour.allowed[key]))


def _misses(survey: Survey, handler: Task, missed: list[str], stoppers: set[str]) -> Finding | None:
    behaviour, parents = survey.behaviour, survey.job.parents
    fails, idle = survey.circuit.any(map(behaviour.failed, missed)), -behaviour.allowed[handler.key]
    witness, is_unhandled = _least_heard(survey, fails, idle)
    reached = reachable(missed, survey.job.children) & behaviour.above(handler.key)
    between = [key for key in survey.in_order(reached & stoppers) if not reached.isdisjoint(parents[key])]
    likely = reached & {parent for key in between for parent in parents[key]}
    watched = [key for key in survey.watching(missed, likely, idle) if key not in parents[handler.key]]
    is_off = survey.is_passed_over(handler.key)
    why = "the failure can stop at {between}, and a handler sees only its own parents"
    if witness.example(is_off):
        why = "it is {excluded} when a branch above it goes the other way, whatever its {condition}"
    elif handler.run_if == survey.rules.per_parent_run_if and (unlisted := _unlisted_failure(survey, handler, witness)):
        why, between = (
            f"{{between}} is then {survey.state(witness.state(unlisted))}, which it does not allow",
            [unlisted],
        )
    elif not between or any(witness.example(survey.counts_as_failed(key)) for key in parents[handler.key]):
        why = "it takes only some of the states that a failure can leave its parents in"
    elif survey.rules.failures == {FAILED}:
        why = "{between} is then only {excluded}, which is no failure, and a handler sees only its own parents"
        between = [key for key in between if key in parents[handler.key]] or between
    why = say(
        why,
        between=some(between, " or "),
        excluded=survey.state(EXCLUDED),
        condition=survey.rules.words.condition,
    )
    fix = None if survey.circuit.example(is_off) else survey.depending_on(handler.key, watched)
    return _miss(handler.key, missed, why, witness, fix, is_unhandled=is_unhandled)


def _least_heard(survey: Survey, *given: int) -> tuple[Witness, bool]:
    """A run in which these hold, with no handler if there is such a one; and whether there is."""
    unhandled = survey.smallest(*given, -survey.behaviour.handled)
    witness = unhandled or survey.smallest(*given)
    assert witness
    return witness, unhandled is not None


def _miss(
    key: str, missed: list[str], why: str, witness: Witness, fix: Fix | None = None, *, is_unhandled: bool
) -> Finding | None:
    message = say("If {missed} fails, {key} may not run: {why}.", missed=some(missed, " or "), key=key, why=why)
    message, severity = (message, "") if is_unhandled else (f"{message} Another handler does run then.", "info")
    return shown_by(witness, "handler-misses-failure", key, message, severity=severity, affected=tuple(missed), fix=fix)


def _asks_too_little(survey: Survey, handler: Task) -> Iterator[Finding | None]:
    """One that only its WHEN makes a handler. It watches the tasks whose failure always starts it."""
    behaviour, circuit, key = survey.behaviour, survey.circuit, handler.key
    if not handler.asks_about_states or not behaviour.runs_after(key, SUCCESS):
        return
    idle = -behaviour.started[key]
    failures = {each: behaviour.failed(each) for each in survey.in_order(behaviour.above(key))}
    unseen = circuit.possible(failures, idle)
    watched = [each for each in circuit.possible(failures) if each not in unseen]

    def below(key: str) -> list[str]:
        """A failure beside them is none of the handler's business."""
        return [each for each in watched if key in behaviour.above(each)]

    # A parent that the WHEN passes over was in plain sight, so that is taken to be meant.
    stops = {
        each: circuit.both(failures[each], circuit.any(map(survey.stopped.__getitem__, below(each))))
        for each in unseen
        if each not in survey.job.parents[key]
    }
    if not (missed := list(circuit.possible(stops, idle))):
        return
    witness, is_unhandled = _least_heard(survey, circuit.any(stops[each] for each in missed), idle)
    if not witness.is_doubtful:
        cause = next(each for each in missed if witness.example(stops[each]))
        stopped = next(each for each in below(cause) if witness.example(survey.stopped[each]))
        state = survey.state(witness.state(stopped))
        why = f"{stopped} is then only {state}, which the WHEN of {key} does not take for a failure"
        yield _miss(key, missed, why, witness, is_unhandled=is_unhandled)


def _unlisted_failure(survey: Survey, handler: Task, witness: Witness) -> str | None:
    """A parent that ends in a failing state which its edge leaves out."""
    edges = sorted(handler.depends_on, key=lambda on: on.task_key)
    left_out = (on for on in edges if on.states and witness.state(on.task_key) in survey.rules.failures - {*on.states})
    return next((on.task_key for on in left_out), None)


def _fires_on_ancestor(survey: Survey, handler: Task) -> Iterator[Finding | None]:
    started, (parent, *others) = survey.behaviour.started, set(survey.job.parents[handler.key])
    if others or handler.run_if == survey.rules.per_parent_run_if:
        return
    if witness := survey.smallest(
        started[handler.key], -started[parent], survey.counts_as_failed(parent), -survey.behaviour.failed(parent)
    ):
        message = (
            f"{handler.key} also runs when {parent} never started, as when {witness.when}: "
            f"{survey.rules.states[witness.state(parent)].label} counts as failed."
        )
        yield shown_by(witness, "handler-fires-on-ancestor", handler.key, message)


def _on_untaken_branch(survey: Survey, handler: Task) -> Iterator[Finding | None]:
    behaviour, idle = survey.behaviour, -survey.behaviour.started[handler.key]
    if handler.run_if == survey.rules.per_parent_run_if:
        return
    # With both outcomes it watches the If/else itself, and waits for neither branch.
    outcomes = {
        on.task_key: on.outcome
        for on in handler.depends_on
        if on.outcome and on.task_key in behaviour.took and survey.job.parents[handler.key].count(on.task_key) == 1
    }
    taken = {key: behaviour.took[key][outcomes[key]] for key in survey.in_order(outcomes)}
    conditions = list(survey.circuit.possible(taken, idle))
    if not conditions or not (witness := survey.smallest(taken[first := conditions[0]], idle)):
        return
    message = say(
        "{handler} hangs off the {outcome} branch of {first}, but taking that branch does not run it: its {condition} "
        "is {label}, and an outcome is never a failure.{more}",
        handler=handler.key,
        outcome=outcomes[first],
        first=first,
        condition=survey.rules.words.condition,
        label=survey.label(handler),
        more=say(" The same goes for {others}.", others=some(conditions[1:])) if conditions[1:] else "",
    )
    is_alone, fix = len(handler.depends_on) == 1, None
    if is_alone or (len(outcomes) == 1 and survey.has_room):
        label = "Run it on that branch" if is_alone else "Run a copy of it on that branch"
        fix = Fix(label, "run_on_branch", (handler.key, first, outcomes[first]))
    yield shown_by(witness, "handler-on-untaken-branch", handler.key, message, affected=tuple(conditions), fix=fix)
