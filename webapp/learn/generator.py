"""Questions from a seed. An id is `level.seed`, then optionally `.focus` and `.kind`, and always gives the same one."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from hashlib import sha256
from random import Random
from string import ascii_lowercase

from msgspec import Struct
from msgspec.structs import replace

from webapp.engine.platforms import rules_for
from webapp.learn import situations
from webapp.learn.asking import Material
from webapp.learn.kinds import amounts, calendars, compute, designs, gaps, moments, orders, states, triggers
from webapp.learn.lessons import lessons
from webapp.learn.misconceptions import CATALOGUE, Misconception
from webapp.learn.needs import NEEDS
from webapp.learn.pipelines import Pipeline
from webapp.learn.question import Question
from webapp.learn.refusal import UnsuitableError, require
from webapp.learn.world import World
from webapp.model import states as s
from webapp.model.errors import BadInputError, suggestion

LEVELS = {1: "Basic", 2: "Exam", 3: "Tricky"}
ANY = "any"

_LESSON = "lesson-"
_MOST_DRAWS = 30
_TRIES_FOR_A_DRAW = 100
_ID = re.compile(r"([123])\.([0-9]{1,18})(?:\.([a-z-]+))?(?:\.([a-z-]+))?")


class Kind(Struct, frozen=True):
    label: str
    weight: int
    from_run: Callable[[Material], Question] | None = None
    from_design: Callable[[Pipeline, str], Question] | None = None
    rules: tuple[str, ...] = ()
    """What a kind that has no target misconception can test."""
    answers: dict[str, int] = {}
    """How often to aim for each state or result, so that none is the usual answer."""
    recipes: tuple[situations.Recipe, ...] = ()
    """Situations of its own, in place of the misconception's."""
    from_calendar: Callable[[Pipeline, Misconception], Question] | None = None


_NEED_RULES = tuple(need.rule for need in NEEDS)
_PLAIN_NEED_RULES = tuple(need.rule for need in NEEDS if need.while_disabled is None)

_COMMON_ENDS = dict.fromkeys((s.SUCCESS, s.EXCLUDED, s.UPSTREAM_FAILED), 6)
_MOVES = _COMMON_ENDS | {s.BLOCKED: 5, s.UPSTREAM_CANCELED: 1}
_ENDS = _COMMON_ENDS | {s.DISABLED: 3, s.UPSTREAM_CANCELED: 2, s.FAILED: 3}
_RESULTS = dict.fromkeys(states.RESULTS, 4) | {s.CANCELED: 1, s.TIMEDOUT: 1, s.SKIPPED: 1}

KINDS = {
    "next": Kind("What happens next", 14, moments.next_move, answers=_MOVES),
    "starts-now": Kind("Which tasks start now", 6, moments.starts_now),
    "end-state": Kind("How a task ends", 11, states.end_state, answers=_ENDS),
    "paint": Kind("Paint the states", 8, states.paint),
    "result": Kind("The run's result", 9, states.result, answers=_RESULTS),
    "true-false": Kind("True or false", 6, states.true_false),
    "which-run": Kind("A partial run", 4, states.which_run),
    "branch": Kind("Which branch", 4, states.branch),
    "culprit": Kind("Which failure", 4, moments.culprit, recipes=(situations.witnesses,)),
    "repair": Kind("What a repair runs", 4, moments.repair),
    "order-tasks": Kind("Tasks in order", 2, orders.order_tasks),
    "order-steps": Kind("Steps in order", 2, orders.order_steps),
    "duration": Kind("How long", 7, amounts.duration),
    "at-once": Kind("How many at once", 2, amounts.at_once),
    "iterations": Kind("How many iterations", 1, amounts.iterations),
    "attempts": Kind("How many attempts", 3, amounts.attempts),
    "parameter": Kind("Which value", 5, amounts.parameter),
    "notified": Kind("Who is notified", 4, amounts.notified),
    "pick-run-if": Kind("Pick the Run if", 4, from_design=designs.pick_run_if, rules=_NEED_RULES),
    "match": Kind("Match the conditions", 1, from_design=designs.match, rules=_PLAIN_NEED_RULES),
    "gap": Kind("Fill the gap", 4, from_design=gaps.fill_gap, rules=(*_NEED_RULES, *gaps.GAP_RULES)),
    "compute": Kind("Task types and compute", 2, from_design=compute.compute, rules=("compute",)),
    "which-trigger": Kind("Which trigger fits", 2, from_design=triggers.which_trigger, rules=("choosing-trigger",)),
    "run-count": Kind("How many runs", 3, from_calendar=calendars.run_count),
    "start-time": Kind("When a run starts", 3, from_calendar=calendars.start_time),
    "queued-or-skipped": Kind("Queued or skipped", 3, from_calendar=calendars.queued_or_skipped),
}

_TESTED = {each.rule for each in CATALOGUE}.union(*(kind.rules for kind in KINDS.values()))
TESTED_RULES = tuple(rule for rule in rules_for().by_id if rule in _TESTED)
"""The rules that a question can test, in the order of the rule book."""

Aim = Misconception | str
"""A misconception to tell from the truth, or else a rule to test."""


def question_id(level: int, seed: int, focus: str = "", kind: str = "") -> str:
    """A focus is a rule, a misconception or a lesson. A lesson that has a rule's name takes `lesson-` before it."""
    if focus in _aliases().values():
        focus = _alias(focus)
    return ".".join([str(level), str(seed), *([focus or ANY] if focus or kind else []), *([kind] if kind else [])])


def _alias(focus: str) -> str:
    """The name of a trap or a rule in the address bar would give the answer away."""
    return "".join(ascii_lowercase[byte % 26] for byte in sha256(focus.encode()).digest()[:6])


@cache
def _aliases() -> dict[str, str]:
    return {_alias(focus): focus for focus in (*TESTED_RULES, *(each.id for each in CATALOGUE))}


def topics() -> list[str]:
    """Everything that can be a focus."""
    taught = [_LESSON + name if name in TESTED_RULES else name for name in lessons()]
    return [*taught, *TESTED_RULES, *(each.id for each in CATALOGUE)]


def kinds_about(focus: str) -> list[str]:
    """The kinds of question that can be asked about a focus, at any level."""
    return list(_aims(len(LEVELS), focus or ANY, None))


def _aims(level: int, focus: str, only_kind: str | None) -> dict[str, list[Aim]]:
    """By kind. A focus that this level does not reach is asked about all the same."""
    lesson = None if focus in (ANY, *TESTED_RULES) else lessons().get(focus.removeprefix(_LESSON))
    rules = lesson.rules if lesson else (focus,)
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
    if only_kind:
        raise BadInputError(f"There are no “{only_kind}” questions about “{focus}”.")
    raise BadInputError(f"There are no questions about “{focus}”.{suggestion(focus, topics())}")


@lru_cache(maxsize=256)
def generate(identifier: str) -> Question:
    if not (found := _ID.fullmatch(identifier)):
        raise BadInputError(f"“{identifier}” is not the id of a question.")
    level, rng = int(found[1]), Random(identifier)
    if found[4] and found[4] not in KINDS:
        raise BadInputError(f"“{found[4]}” is not a kind of question.{suggestion(found[4], KINDS)}")
    aims = _aims(level, _aliases().get(found[3], found[3] or ANY), found[4])
    for _ in range(_MOST_DRAWS):
        # What to ask is drawn first, or the questions that are easiest to find would crowd out the rest.
        name = rng.choices(list(aims), [KINDS[name].weight for name in aims])[0]
        aim, wanted = _draw(rng, name, aims[name], level)
        for _ in range(_TRIES_FOR_A_DRAW):
            try:
                question = _attempt(Pipeline(rng, level), KINDS[name], aim, wanted)
            except UnsuitableError:
                continue
            return replace(question, id=identifier, kind=name, level=level)
    raise BadInputError("No fair question of this kind could be found. Try another.")


def _draw(rng: Random, name: str, aims: list[Aim], level: int) -> tuple[Aim, str | None]:
    """An aim, and the answer that the question is to have."""

    def truths(aim: Aim) -> tuple[str, ...]:
        return () if isinstance(aim, str) else aim.results if name == "result" else aim.ends

    answers = {answer: n for answer, n in KINDS[name].answers.items() if any(answer in truths(aim) for aim in aims)}
    wanted = rng.choices(list(answers), list(answers.values()))[0] if answers else None
    aims = [aim for aim in aims if wanted in (None, *truths(aim))]
    # The higher levels lean towards the subtler mistakes.
    weights = [1 if isinstance(aim, str) or aim.level == 1 else level for aim in aims]
    return rng.choices(aims, weights)[0], wanted


def _attempt(job: Pipeline, kind: Kind, aim: Aim, wanted: str | None) -> Question:
    if isinstance(aim, str):
        assert kind.from_design
        return kind.from_design(job, aim)
    if kind.from_calendar:
        return kind.from_calendar(job, aim)
    assert kind.from_run
    situation = job.rng.choice(kind.recipes or aim.recipes)(job)
    require(job.is_presentable)
    true = World(job.read(), situation.scenario)
    # Telling of a failure that never gets to happen would only mislead.
    require(all(true.starts(key) for key, script in situation.scenario.tasks.items() if script.attempts))
    return kind.from_run(
        Material(job.rng, true, job.snapshot, level=job.level, target=aim, star=situation.star, wanted=wanted)
    )
