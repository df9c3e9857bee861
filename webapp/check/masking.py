"""Failures after which the run counts as a success, and nobody is told."""

from collections import defaultdict
from collections.abc import Iterator

from webapp.check.circuit import FALSE
from webapp.check.finding import Finding, Fix, say, some
from webapp.check.purposes import is_for_cleanup
from webapp.check.samples import Example
from webapp.check.survey import Survey, shown_by
from webapp.engine.features import Feature
from webapp.model.graph import reachable
from webapp.model.states import EXCLUDED

_PASSED_OVER = "is {excluded} when a branch does not pick it"
_RUNS = "can still run ({label})"
_UNMET = "can be {excluded} ({label})"
_RUNS_OR_NOT = "can still run or be {excluded} ({label})"


class _Masks:
    """The tasks at which a failure can stop on its way to the leaves."""

    def __init__(self, survey: Survey) -> None:
        behaviour, job, both = survey.behaviour, survey.job, survey.circuit.both
        self._above = behaviour.above
        absent, sees = behaviour.selection.absent, behaviour.sees_failure
        tolerant = [key for key in behaviour.order if job.tasks[key].run_if != survey.rules.default_run_if]
        above_live = reachable((key for key in job.tasks if key not in absent), job.parents)
        stops = [(key, both(sees[key], behaviour.started[key]), _RUNS) for key in tolerant]
        stops += [
            (key, both(sees[key], behaviour.is_in(key, EXCLUDED), survey.is_passed_over(key)), _PASSED_OVER)
            for key in behaviour.clock.contested
        ]
        stops += [(key, both(sees[key], behaviour.is_in(key, EXCLUDED)), _UNMET) for key in tolerant]
        # Even the default is skipped beside a failure, where the parent that ends first decides.
        stops += [
            (key, both(sees[key], behaviour.is_in(key, EXCLUDED)), "can be {excluded} before the failure reaches it")
            for key in behaviour.clock.contested
        ]
        for key in survey.in_order(above_live.intersection(absent)):
            below_failure = survey.circuit.any(map(survey.counts_as_failed, sorted(job.parents[key])))
            stops.append((key, below_failure, "is Disabled, which hides that from the tasks below it"))
        self._stops = [stop for stop in stops if stop[1] != FALSE]

    def of(self, failed: str, example: Example) -> tuple[str, str]:
        """The first below the failed task, and how it stops the failure."""
        return next((key, how) for key, stops, how in self._stops if failed in self._above(key) and example(stops))


def masked_failures(survey: Survey) -> Iterator[Finding | None]:
    behaviour, circuit, masks = survey.behaviour, survey.circuit, _Masks(survey)
    unheard = circuit.both(behaviour.satisfies_caller, -behaviour.notified, -behaviour.handled)
    silence = "That counts as a success: no failure notification is sent and no handler runs."
    if Feature.NOTIFICATIONS not in survey.rules.features:
        silence = "Only the leaves decide the run, and no handler runs."
    masked = circuit.examples({key: behaviour.failed(key) for key in behaviour.order}, unheard)
    mask_of = {key: masks.of(key, example) for key, example in masked.items()}
    # A mask whose own failure is masked further down belongs to that one's finding.
    last_of: dict[str, str] = {}
    for key in reversed(masked):
        last_of[key] = last_of.get(mask_of[key][0], mask_of[key][0])
    groups: dict[str, list[str]] = defaultdict(list)
    for key in masked:
        groups[last_of[key]].append(key)

    for last in survey.in_order(groups):
        keys = groups[last]
        own = {mask_of[key][0] for key in keys}
        hows = [mask_of[key][1] for key in keys if mask_of[key][0] == last]
        how = _RUNS_OR_NOT if {_RUNS, _UNMET} <= set(hows) else hows[0]
        witness = survey.smallest(unheard, circuit.any(map(behaviour.failed, keys)))
        assert witness
        message = say(
            "If {keys} fails, the run can end {result}, because {mask} {how}.{more} {silence}",
            silence=silence,
            keys=some(keys, " or "),
            result=survey.rules.states[witness.history.trace.result].label,
            mask=last,
            how=how.format(excluded=survey.state(EXCLUDED), label=survey.label(survey.job.tasks[last])),
            more=say(" Failures also stop at {others}.", others=some(survey.in_order(own - {last}))) * (len(own) > 1),
        )
        fix = None
        # Any other condition was chosen to tolerate the failure, so failing the run is not clearly what is wanted.
        if survey.has_room and all(is_for_cleanup(behaviour.conditions[key]) for key in own):
            watched = survey.watching(keys, {parent for key in own for parent in survey.job.parents[key]}, unheard)
            if not any(survey.job.tasks[key].is_branch for key in watched):
                fix = Fix("Add a last task that fails the run", "add_guard", (watched,))
        yield shown_by(witness, "masked-failure", last, message, affected=tuple(keys), fix=fix, subject=None)
