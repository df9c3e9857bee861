"""Questions that ask for a setting. Each candidate is simulated against what the question demands of it."""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Any

from msgspec import Struct

from webapp.engine.platforms import rules_for
from webapp.formats.scenarios import scenario_text
from webapp.learn.asking import OPTIONS
from webapp.learn.misconceptions import CATALOGUE, Misconception
from webapp.learn.needs import NEEDS, Need
from webapp.learn.pipelines import PLAIN, Pipeline
from webapp.learn.question import Option, Question, Wrong
from webapp.learn.refusal import require
from webapp.learn.situations import FAILS
from webapp.learn.world import World
from webapp.model.graph import reachable
from webapp.model.nested import DataPath, put
from webapp.model.scenario import Scenario

_TWINS = ("ALL_SUCCESS", "NONE_FAILED")


class Demand(Struct, frozen=True):
    scenario: Scenario
    observe: Callable[[World], str]
    """What happens, in words that can follow "With that, "."""
    wanted: str


def demand_to_run(key: str, scenario: Scenario, runs: bool, circumstance: str) -> Demand:
    """That a task runs in this scenario, or that it does not."""

    def told(ran: bool) -> str:
        return f"{key} {'runs' if ran else 'does not run'} {circumstance}"

    return Demand(scenario, lambda world: told(bool(world.starts(key))), told(runs))


class Gap(Struct, frozen=True):
    """A setting of one task, and what is demanded of it."""

    key: str
    path: DataPath
    candidates: Sequence[Any]
    demands: Sequence[Demand]
    need: str
    rule: str
    beliefs: Sequence[Misconception] = CATALOGUE


def _breach(job: Pipeline, gap: Gap, value: Any) -> tuple[Demand, World] | None:
    """The first demand that a candidate does not meet."""
    put(job.tasks[gap.key], gap.path, value)
    read = job.read()
    for demand in gap.demands:
        world = World(read, demand.scenario)
        require(all(demand.observe(other) == demand.observe(world) for other in world.other_readings))
        if demand.observe(world) != demand.wanted:
            return demand, world
    return None


def _settle(job: Pipeline, gap: Gap) -> tuple[Any, dict[Any, tuple[Demand, World]]]:
    """The one candidate that meets every demand, which is left in the job, and how each of the others fails."""
    breaches = {value: breach for value in gap.candidates if (breach := _breach(job, gap, value))}
    rights = [value for value in gap.candidates if value not in breaches]
    require(len(rights) == 1)
    put(job.tasks[gap.key], gap.path, rights[0])
    return rights[0], breaches


def _rule_of(run_if: object) -> str:
    return str(run_if).lower().replace("_", "-")


def _belief_behind(gap: Gap, value: Any, world: World) -> str:
    """A misconception under which a wrong candidate would meet every demand."""
    for belief in gap.beliefs:
        if belief.rule in (gap.rule, _rule_of(value)) and all(
            demand.observe(belief.twist(world.varied(scenario=demand.scenario))) == demand.wanted
            for demand in gap.demands
        ):
            return belief.id
    return ""


def ask_setting(job: Pipeline, gap: Gap, word: Callable[[Any], Option], prompt: str, code: str = "") -> Question:
    require(job.is_presentable)
    right, breaches = _settle(job, gap)
    snapshot, values = job.snapshot(), job.rng.sample(gap.candidates, len(gap.candidates))

    def quoted(value: Any) -> str:
        return f"`{word(value).text}`" if word(value).code else word(value).text

    def wrong(value: Any) -> Wrong:
        demand, world = breaches[value]
        put(job.tasks[gap.key], gap.path, value)
        remark, belief = f"With {quoted(value)}, {demand.observe(world)}.", _belief_behind(gap, value, world)
        return Wrong((values.index(value),), belief, remark, job.snapshot(), scenario_text(demand.scenario))

    wrongs = tuple(wrong(value) for value in values if value != right)
    run_if = rules_for(job.read().platform).run_if.get(right)
    met = f"{gap.key} runs if {run_if.meaning}" if run_if else "; ".join(demand.wanted for demand in gap.demands)
    return Question(
        rule=gap.rule,
        rules=(gap.rule,),
        prompt=prompt,
        givens=(gap.need,),
        code=code,
        options=tuple(map(word, values)),
        snapshot=snapshot,
        scenario=scenario_text(gap.demands[0].scenario),
        task=gap.key,
        veiled=(gap.key,),
        gap=str(gap.path[-1]),
        answer=(values.index(right),),
        wrongs=wrongs,
        explanation=(f"With {quoted(right)}, {met}.", *(each.remark for each in wrongs)),
    )


def _two_parents(job: Pipeline, room: int) -> list[str]:
    """Grow the job, and pick two tasks that can fail independently."""
    job.grow(PLAIN, room=room)
    pairs = [(a, b) for a, b in combinations(job.workers, 2) if a not in reachable([b], job.parents)]
    require(pairs)
    return job.rng.sample(job.rng.choice(pairs[-3:]), 2)


def _need_gap(job: Pipeline, need: Need, parents: Sequence[str], candidates: Sequence[str]) -> Gap:
    key, (a, b) = job.add(job.free_name(need.names), parents), parents

    cases = {(a,): f"only {a} fails", (b,): f"only {b} fails", (a, b): "both fail", (): "both succeed"}
    demands = [
        demand_to_run(key, Scenario(tasks=dict.fromkeys(failed, FAILS)), need.runs(len(failed)), f"when {when}")
        for failed, when in cases.items()
    ]
    if need.while_disabled is not None:
        demands.insert(0, demand_to_run(key, Scenario(disable=(b,)), need.while_disabled, f"when {b} is disabled"))
    wording = job.rng.choice(need.wordings).format(task=key, a=a, b=b)
    return Gap(key, ["run_if"], candidates, demands, wording, need.rule)


def _without_twin(job: Pipeline) -> list[str]:
    """None failed is All succeeded's twin, unless a need speaks of a disabled parent."""
    offered = [name for name in rules_for().run_if if name != _TWINS[1]]
    return job.rng.sample(offered, len(offered))


def run_if_gap(job: Pipeline, rule: str) -> Gap:
    need, offered = next(need for need in NEEDS if need.rule == rule), _without_twin(job)
    first = _TWINS if need.while_disabled is not None else [name for name in offered if _rule_of(name) == rule]
    return _need_gap(job, need, _two_parents(job, 1), list(dict.fromkeys([*first, *offered]))[:OPTIONS])


def pick_run_if(job: Pipeline, rule: str) -> Question:
    gap = run_if_gap(job, rule)
    labels = {name: Option(run_if.label) for name, run_if in rules_for().run_if.items()}
    return ask_setting(job, gap, labels.__getitem__, f"Which Run if should {gap.key} have?")


def match(job: Pipeline, rule: str) -> Question:
    plain = [need for need in NEEDS if need.while_disabled is None]
    needs = sorted(job.rng.sample(plain, len(plain)), key=lambda need: need.rule != rule)[:3]
    job.size += 1
    parents, offered, conditions = _two_parents(job, 3), _without_twin(job), rules_for().run_if
    needs = job.rng.sample(needs, len(needs))
    gaps = [_need_gap(job, need, parents, offered) for need in needs]
    require(job.is_presentable)
    rights = [_settle(job, gap)[0] for gap in gaps]
    return Question(
        rule=rule,
        rules=tuple(need.rule for need in needs),
        form="match",
        prompt="Give each task the Run if that meets its need.",
        items=tuple(gap.need for gap in gaps),
        options=tuple(Option(conditions[name].label) for name in offered),
        snapshot=job.snapshot(),
        scenario=scenario_text(Scenario(tasks={parents[0]: FAILS})),
        veiled=tuple(gap.key for gap in gaps),
        gap="run_if",
        answer=tuple(map(offered.index, rights)),
        explanation=tuple(
            f"{gap.key} needs {conditions[right].label}, under which it runs if {conditions[right].meaning}."
            for gap, right in zip(gaps, rights, strict=True)
        ),
    )
