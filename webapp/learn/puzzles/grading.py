"""Holding a job to a puzzle's needs in every scenario at once."""

from functools import lru_cache

from msgspec import Struct

from webapp.check.behaviour import Behaviour
from webapp.check.inputs import Inputs
from webapp.check.witness import Witnesses
from webapp.engine.platforms import rules_for
from webapp.engine.rules import Rules
from webapp.formats.snapshot import Snapshot, linked
from webapp.learn.puzzles import Need, Puzzle
from webapp.learn.puzzles.claims import Meaning, comparisons_in
from webapp.learn.puzzles.counterexample import Counterexample, counterexample
from webapp.learn.puzzles.ground_rules import breaches, constant_conditions
from webapp.model.errors import BadInputError
from webapp.model.job import Job


class Verdict(Struct, frozen=True):
    met: tuple[bool, ...] = ()
    """For each need. Empty if a ground rule is broken, since the needs then cannot be judged."""
    remark: str = ""
    """The broken ground rule, or the likely cause of an unmet need."""
    example: Counterexample | None = None
    about: int | None = None
    """The position of the need that the example breaks."""
    rests_on: tuple[str, ...] = ()
    """The Assumed rules without which a right design would be wrong."""

    @property
    def is_solved(self) -> bool:
        return bool(self.met) and all(self.met)


class _Trial:
    """One job under one set of rules."""

    def __init__(self, puzzle: Puzzle, job: Job, rules: Rules) -> None:
        self._puzzle, values = puzzle, puzzle.values
        claims = [claim for need in puzzle.needs for claim in need.claims]
        probes = [probe for claim in claims for probe in comparisons_in(claim, values, rules)]
        inputs = Inputs(job, probes=probes + [probe for value in values.values() for probe in value.probes(job)])
        inputs.rules = rules
        self._behaviour, self._circuit = Behaviour(job, inputs), inputs.circuit
        self._meaning = Meaning(self._behaviour, values)
        # An If/else breaks only on a list or an object, and the puzzle's values are neither.
        sound = [-inputs.breaks[key] for key, task in job.tasks.items() if task.condition]
        self._possible = self._circuit.all([*sound, *(value.is_allowed(inputs) for value in values.values())])
        given = {key for key, task in puzzle.job.tasks.items() if not task.condition}
        self._additions_work = self._circuit.all(-inputs.breaks[key] for key in job.tasks if key not in given)
        self.broken = [self._broken(need) for need in puzzle.needs]
        self.met = tuple(self._circuit.example(literal) is None for literal in self.broken)

    def _broken(self, need: Need) -> int:
        excuses = () if need.is_absolute else (self._additions_work,)
        return self._circuit.both(self._possible, *excuses, self._circuit.any(map(self._meaning.broken, need.claims)))

    def smallest(self) -> tuple[Counterexample | None, int | None]:
        """Of all the runs that break a need, one with the fewest failures; and which need that is."""
        witnesses = Witnesses(self._behaviour)
        found = [(n, witness) for n, literal in enumerate(self.broken) if (witness := witnesses.smallest(literal))]
        if not found:
            return None, None
        position, witness = min(found, key=lambda pair: len(pair[1].failing))
        claims = self._puzzle.needs[position].claims
        claim = next(claim for claim in claims if witness.example(self._meaning.broken(claim)))
        return counterexample(self._behaviour, self._puzzle.values, claim, witness), position


def grade(puzzle: Puzzle, job: Job) -> Verdict:
    if breach := next(breaches(puzzle.job, job), None):
        return Verdict(remark=breach)
    trial = _Trial(puzzle, job, rules_for(job.platform))
    if all(trial.met):
        return Verdict(trial.met, rests_on=_assumptions(puzzle, job))
    constant = constant_conditions(job)
    remark = f"{constant[0]} compares two constants, so it goes the same way in every run." if constant else ""
    return Verdict(trial.met, remark, *trial.smallest())


def _assumptions(puzzle: Puzzle, job: Job) -> tuple[str, ...]:
    assumed = rules_for(job.platform).assumed()
    return tuple(rule for rule in assumed if not all(_Trial(puzzle, job, rules_for(job.platform, [rule])).met))


@lru_cache(maxsize=64)
def verdict_on(puzzle: Puzzle, snapshot: Snapshot) -> Verdict:
    try:
        return grade(puzzle, linked(snapshot))
    except BadInputError as error:
        return Verdict(remark=str(error))
