"""Endings that would be different if an Assumed rule were read the other way."""

from collections import defaultdict
from collections.abc import Container, Iterator

from msgspec.structs import replace

from webapp.check.finding import Finding
from webapp.check.survey import Survey, shown_by
from webapp.engine.history import History
from webapp.engine.simulate import simulate


def assumed_endings(survey: Survey, told: Container[str | None]) -> Iterator[Finding | None]:
    """One for each such rule that decides a task or the run. The tasks in `told` have a finding that says so."""
    behaviour, rules, circuit = survey.behaviour, survey.rules, survey.circuit
    deciding: dict[str, dict[str | None, list[int]]] = defaultdict(lambda: defaultdict(list))
    for key, rows in (*behaviour.rows.items(), (None, behaviour.result_rows)):
        for row, literal in rows:
            if key not in told and rules.by_id[row.rule].other_reading:
                deciding[row.rule][key].append(literal)
    for name, by_task in deciding.items():
        literals = {key: circuit.any(each) for key, each in by_task.items()}
        keys = list(circuit.possible(literals))
        if not keys or not (witness := survey.smallest(literals[keys[0]])) or not witness.replays:
            continue
        key, *others = keys
        other = History(simulate(survey.job, replace(witness.scenario, other_readings=(name,))))
        ends = [each.state(key, each.last) if key else each.trace.result for each in (witness.history, other)]
        if ends[0] != ends[1]:
            message = (
                f"When {witness.when}, {key or 'the run'} ends {rules.states[ends[0]].label} only by "
                f"assumption: it might end {rules.states[ends[1]].label}. The rule in doubt is "
                f"“{rules.by_id[name].title}”."
            )
            yield shown_by(witness, "rests-on-assumption", key, message, affected=tuple(filter(None, others)))
