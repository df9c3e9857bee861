"""Needs in words, for questions that ask for a condition. The simulator decides which one meets a need."""

from collections.abc import Callable, Sequence
from itertools import product

from msgspec import Struct
from msgspec.structs import replace

from webapp.learn.asking import OPTIONS, placed
from webapp.learn.kinds.designs import Demand, Gap, ask_setting, demand_to_run
from webapp.learn.misconceptions import Misconception
from webapp.learn.pipelines import Pipeline
from webapp.learn.platforms.graphs import Graph, Optional, merged
from webapp.learn.question import Option, Question
from webapp.learn.situations import FAILS
from webapp.learn.world import MINUTE, World
from webapp.model.scenario import Scenario, Script
from webapp.model.states import EXCLUDED, FAILED, SUCCESS

_STATES = {"S": SUCCESS, "F": FAILED, "K": EXCLUDED}


class Need(Struct, frozen=True):
    names: tuple[str, ...]
    wording: str
    """It may name `{task}`, `{a}`, `{b}` and `{skipped}`."""
    runs: str
    """The pairs of endings, in either order, on which the task must run. On any other it must not."""
    early: str = ""
    """The ending of one parent on which it must start without the other."""


_ALWAYS = "SS SF SK FF FK KK"
_AFTER_BOTH = "Once {a} and {b} have both ended, and not before, {task} must run"
_ALERTS, _SERVERS = ("call_support", "flag_bad_run", "warn_users"), ("serve_latest", "update_preview", "post_summary")
_JOINS = ("update_index", "refresh_cache", "sync_catalog")

EVERY_SUCCESS = Need(("publish_report", "sign_off"), _AFTER_BOTH + " if both succeeded, and in no other case.", "SS")
ANY_ENDING = Need(("stop_endpoint", "free_scratch"), _AFTER_BOTH + ", even if they failed or were {skipped}.", _ALWAYS)
SOME_FAILURE = Need(_ALERTS, _AFTER_BOTH + " if either of them failed, and in no other case.", "SF FF FK")
EVERY_FAILURE = Need(("switch_region", "use_archive"), _AFTER_BOTH + " if both failed, and in no other case.", "FF")
SOME_SUCCESS = Need(_SERVERS, _AFTER_BOTH + " if either of them succeeded, and in no other case.", "SS SF SK")
NO_FAILURE = Need(
    _JOINS, _AFTER_BOTH + " unless one of them failed. It must run even if both were {skipped}.", "SS SK KK"
)
JOIN = Need(_JOINS, _AFTER_BOTH + ", unless one of them failed or both were {skipped}.", "SS SK")
EVERY_SKIP = Need(("log_quiet_day", "mark_idle"), _AFTER_BOTH + " if both were {skipped}, and in no other case.", "KK")
NO_SKIP = Need(
    ("log_timings", "record_usage"),
    _AFTER_BOTH + " unless one of them was {skipped}. A failure must not stop it.",
    "SS SF FF",
)
TRIED_WITH_SUCCESS = Need(_SERVERS, _AFTER_BOTH + ", unless one of them was {skipped} or both failed.", "SS SF")
FIRST_FAILURE = Need(
    _ALERTS, "{task} must start the moment that {a} or {b} fails, and in no other case.", "SF FF FK", "F"
)
FIRST_SUCCESS = Need(
    _SERVERS, "{task} must start the moment that {a} or {b} succeeds, and in no other case.", "SS SF SK", "S"
)


def _ending(parent: Optional, letter: str) -> Scenario:
    return (
        parent.skipped
        if letter == "K"
        else merged(parent.running, Scenario(tasks={parent.key: FAILS} if letter == "F" else {}))
    )


def _must_run(need: Need, pair: Sequence[str]) -> bool:
    return sorted(pair) in map(sorted, need.runs.split())


def _demands(need: Need, key: str, a: Optional, b: Optional, skipped: str) -> list[Demand]:
    verbs = {"S": ("succeeds", "succeed"), "F": ("fails", "fail"), "K": (f"is {skipped}", f"are {skipped}")}

    def on_endings(x: str, y: str) -> Demand:
        when = f"both {verbs[x][1]}" if x == y else f"{a.key} {verbs[x][0]} and {b.key} {verbs[y][0]}"
        return demand_to_run(key, merged(_ending(a, x), _ending(b, y)), _must_run(need, (x, y)), f"when {when}")

    def on_timing(letter: str) -> Demand:
        def told(early: bool) -> str:
            start = "starts at once" if early else "does not start yet"
            return f"{key} {start} when {a.key} {verbs[letter][0]} while {b.key} is still running"

        def observe(world: World) -> str:
            return told(any(time < world.events_of(b.key)[-1].time for time in world.starts(key)))

        slow = Scenario(tasks={b.key: Script(duration=5 * MINUTE)})
        return Demand(merged(_ending(a, letter), b.running, slow), observe, told(need.early == letter))

    return [*(on_endings(x, y) for x, y in product("SFK", repeat=2)), on_timing("S"), on_timing("F")]


def _candidates(job: Graph, need: Need, right: str, offered: Sequence[str]) -> list[str]:
    """Above the first level, the wrong ones are those that come nearest."""

    def misses(name: str) -> int:
        runs_after = job.rules.run_if[name].runs_after
        return sum(runs_after(*map(_STATES.__getitem__, pair)) != _must_run(need, pair) for pair in _ALWAYS.split())

    others = job.rng.sample([name for name in offered if name != right], len(offered) - 1)
    return [right, *(others if job.level == 1 else sorted(others, key=misses))[: OPTIONS - 1]]


def picking(
    needs: dict[str, tuple[str, Need]], beliefs: Sequence[Misconception]
) -> Callable[[Pipeline, str], Question]:
    """`needs` has, by rule, a condition and the need that it is there for."""

    def pick(job: Pipeline, rule: str) -> Question:
        assert isinstance(job, Graph)
        (right, need), rules = needs[rule], job.rules
        a, b = job.dialect.optional(job), job.dialect.optional(job)
        key, skipped = job.add(job.free_name(need.names), [a.key, b.key]), rules.states[EXCLUDED].label.lower()
        for parent in (a, b) if rules.defaults.max_retries else ():
            job.tasks[parent.key]["max_retries"] = 0
        gap = Gap(
            key,
            ["run_if"],
            _candidates(job, need, right, [name for name, _ in needs.values()]),
            _demands(need, key, a, b, skipped),
            need.wording.format(task=key, a=a.key, b=b.key, skipped=skipped),
            rule,
            beliefs,
        )
        prompt = f"Which {rules.words.run_if.lower()} should {key} have?"
        question = ask_setting(job, gap, lambda name: Option(rules.run_if[name].label), prompt)
        premise = f"On any day, each of {a.key} and {b.key} may succeed, fail or be {skipped}."
        return placed(replace(question, givens=(premise, *question.givens)), rules)

    return pick
