"""Questions from a seed. An id is `level.seed`, then optionally `.focus` and `.kind`, and always gives the same question."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from random import Random

from msgspec import Struct
from msgspec.structs import replace

from webapp.engine.platforms import rules_for
from webapp.learn.asking import Material, UnsuitableError, require
from webapp.learn.kinds import amounts, compute, designs, moments, states
from webapp.learn.lessons import lessons
from webapp.learn.misconceptions import CATALOGUE, Misconception
from webapp.learn.needs import NEEDS
from webapp.learn.pipelines import Pipeline
from webapp.learn.question import Question
from webapp.model import states as s
from webapp.model.errors import BadInputError, suggestion

LEVELS = {1: "Basic", 2: "Exam", 3: "Tricky"}
ANY = "any"

_MOST_TRIES = 4000
_TRIES_FOR_WANTED = 120
_ID = re.compile(r"([123])\.(\d{1,18})(?:\.([a-z-]+))?(?:\.([a-z-]+))?")


class Kind(Struct, frozen=True):
    label: str
    weight: int
    from_run: Callable[[Material], Question] | None = None
    from_design: Callable[[Pipeline, str], Question] | None = None
    rules: tuple[str, ...] = ()
    """What a kind that has no target misconception can test."""
    answers: Sequence[object] = (None,)
    """The answers to aim for equally often."""


_NEED_RULES = tuple(need.rule for need in NEEDS)
_PLAIN_NEED_RULES = tuple(need.rule for need in NEEDS if need.while_disabled is None)

KINDS = {
    "next": Kind("What happens next", 14, moments.next_move, answers=moments.NEXT_MOVES),
    "starts-now": Kind("Which tasks start now", 6, moments.starts_now),
    "end-state": Kind(
        "How a task ends",
        11,
        states.end_state,
        answers=(s.SUCCESS, s.EXCLUDED, s.UPSTREAM_FAILED, s.DISABLED, s.UPSTREAM_CANCELED),
    ),
    "paint": Kind("Paint the states", 8, states.paint),
    "result": Kind("The run's result", 9, states.result, answers=(*states.RESULTS, "other")),
    "true-false": Kind("True or false", 6, states.true_false),
    "which-run": Kind("A partial run", 4, states.which_run),
    "branch": Kind("Which branch", 4, states.branch),
    "culprit": Kind("Which failure", 4, moments.culprit),
    "repair": Kind("What a repair runs", 4, moments.repair),
    "order-tasks": Kind("Tasks in order", 2, moments.order_tasks),
    "order-steps": Kind("Steps in order", 2, moments.order_steps),
    "duration": Kind("How long", 7, amounts.duration),
    "at-once": Kind("How many at once", 2, amounts.at_once),
    "iterations": Kind("How many iterations", 1, amounts.iterations),
    "attempts": Kind("How many attempts", 3, amounts.attempts),
    "parameter": Kind("Which value", 5, amounts.parameter),
    "notified": Kind("Who is notified", 4, amounts.notified),
    "pick-run-if": Kind("Pick the Run if", 4, from_design=designs.pick_run_if, rules=_NEED_RULES),
    "match": Kind("Match the conditions", 1, from_design=designs.match, rules=_PLAIN_NEED_RULES),
    "gap": Kind("Fill the gap", 4, from_design=designs.fill_gap, rules=(*_NEED_RULES, *designs.GAP_RULES)),
    "compute": Kind("Task types and compute", 2, from_design=compute.compute, rules=("compute",)),
}

_TESTED = {each.rule for each in CATALOGUE}.union(*(kind.rules for kind in KINDS.values()))
TESTED_RULES = tuple(rule for rule in rules_for().by_id if rule in _TESTED)
"""The rules that a question can test, in the order of the rule book."""

Aim = Misconception | str
"""A misconception to tell from the truth, or else a rule to test."""


def question_id(level: int, seed: int, focus: str = "", kind: str = "") -> str:
    """A focus is a lesson, a rule or a misconception."""
    return ".".join([str(level), str(seed), *([focus or ANY] if focus or kind else []), *([kind] if kind else [])])


def _aims(level: int, focus: str, only_kind: str | None) -> dict[str, list[Aim]]:
    """By kind. A focus that this level does not reach is asked about all the same."""
    rules = lessons()[focus].rules if focus in lessons() else (focus,)
    for highest in range(level, len(LEVELS) + 1):
        aims: dict[str, list[Aim]] = {}
        for name, kind in KINDS.items():
            beliefs = [each for each in CATALOGUE if name in each.kinds and each.level <= highest]
            found: list[Aim] = [each for each in beliefs if focus in (ANY, each.id) or each.rule in rules]
            found += [rule for rule in kind.rules if focus == ANY or rule in rules]
            if found and only_kind in (None, name):
                aims[name] = found
        if aims:
            return aims
    raise BadInputError(f"There are no such questions about “{focus}”.{suggestion(focus, lessons())}")


@lru_cache(maxsize=256)
def generate(identifier: str) -> Question:
    if not (found := _ID.fullmatch(identifier)):
        raise BadInputError(f"“{identifier}” is not the id of a question.")
    level, rng = int(found[1]), Random(identifier)
    aims = _aims(level, found[3] or ANY, found[4])
    weights = [KINDS[name].weight for name in aims]
    name, wanted = "", None
    for tries in range(_MOST_TRIES):
        # The kind and the answer are drawn first, or those that are easiest to find would crowd out the rest.
        if tries % (2 * _TRIES_FOR_WANTED) == 0:
            name = rng.choices(list(aims), weights)[0]
            wanted = rng.choice(KINDS[name].answers)
        elif tries % _TRIES_FOR_WANTED == 0:
            wanted = None
        if tries % 6 == 0:
            aim = rng.choice(aims[name])
        try:
            return replace(
                _attempt(Pipeline(rng, level), KINDS[name], aim, wanted), id=identifier, kind=name, level=level
            )
        except UnsuitableError:
            continue
    raise BadInputError("No fair question of this kind could be found. Try another.")


def _attempt(job: Pipeline, kind: Kind, aim: Aim, wanted: object) -> Question:
    if isinstance(aim, str):
        assert kind.from_design
        return kind.from_design(job, aim)
    assert kind.from_run
    situation = job.rng.choice(aim.recipes)(job)
    require(job.is_presentable)
    material = Material(job.rng, job.snapshot(), situation.scenario, aim, situation.star, wanted)
    # Telling of a failure that never gets to happen would only mislead.
    require(all(material.true.starts(key) for key, script in situation.scenario.tasks.items() if script.attempts))
    return kind.from_run(material)
