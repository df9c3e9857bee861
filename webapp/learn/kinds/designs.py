"""Questions that ask for a setting. Each candidate is simulated against what the question demands of it."""

import json
from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from webapp.engine.platforms import rules_for
from webapp.formats.scenarios import scenario_text
from webapp.formats.snapshot import Snapshot, linked
from webapp.formats.writing import block_yaml
from webapp.learn import situations
from webapp.learn.asking import OPTIONS, require
from webapp.learn.misconceptions import CATALOGUE
from webapp.learn.needs import NEEDS, Need
from webapp.learn.pipelines import PLAIN, Pipeline
from webapp.learn.question import Option, Question, Wrong
from webapp.learn.situations import FAILS, MINUTE
from webapp.learn.world import World
from webapp.model.errors import BadInputError
from webapp.model.graph import reachable
from webapp.model.nested import DataPath, put
from webapp.model.scenario import Scenario, Script
from webapp.model.states import SUCCESS
from webapp.model.times import span

GAP = "____"
GAP_RULES = ("retries", "compare", "loop-concurrency", "outcome-edges")


class Demand(Struct, frozen=True):
    scenario: Scenario
    is_met: Callable[[World], bool]
    breach: str
    """What goes wrong when it is not met, to follow "With that, "."""


class Gap(Struct, frozen=True):
    """A setting of one task, and what is demanded of it."""

    key: str
    path: DataPath
    candidates: Sequence[Any]
    demands: Sequence[Demand]
    need: str
    rule: str


def _with(job: Pipeline, gap: Gap, value: Any) -> Snapshot:
    put(job.tasks[gap.key], gap.path, value)
    return job.snapshot()


def _settle(job: Pipeline, gap: Gap) -> tuple[Any, dict[Any, Wrong]]:
    """The one candidate that meets every demand under every reading, and why each of the others does not."""
    rights, wrongs = [], {}
    for value in gap.candidates:
        snapshot = _with(job, gap, value)
        worlds = [(demand, World(linked(snapshot), demand.scenario)) for demand in gap.demands]
        breached = next(((demand, world) for demand, world in worlds if not demand.is_met(world)), None)
        for demand, world in [breached] if breached else worlds:
            require(all(demand.is_met(reading) == (not breached) for reading in world.other_readings))
        if breached:
            wrongs[value] = Wrong(
                (),
                _belief_behind(worlds, gap.rule),
                f"With that, {breached[0].breach}.",
                snapshot,
                scenario_text(breached[0].scenario),
            )
        else:
            rights.append(value)
    require(len(rights) == 1)
    return rights[0], wrongs


def _belief_behind(worlds: list[tuple[Demand, World]], rule: str) -> str:
    """A misconception under which a wrong candidate would meet every demand."""
    for belief in CATALOGUE:
        if belief.rule == rule or belief.id in (
            "all-failed-means-any",
            "none-failed-means-some",
            "none-failed-is-all-succeeded",
        ):
            try:
                if all(demand.is_met(belief.twist(world)) for demand, world in worlds):
                    return belief.id
            except BadInputError:
                continue
    return ""


def _ask(
    job: Pipeline, gap: Gap, word: Callable[[Any], Option], prompt: str, code: str = "", givens: tuple[str, ...] = ()
) -> Question:
    require(job.is_presentable)
    right, wrongs = _settle(job, gap)
    values = job.rng.sample(gap.candidates, len(gap.candidates))
    snapshot, shown = _with(job, gap, right), gap.demands[0].scenario
    return Question(
        rule=gap.rule,
        rules=(gap.rule,),
        prompt=prompt,
        givens=(*givens, gap.need),
        code=code,
        options=tuple(map(word, values)),
        snapshot=snapshot,
        scenario=scenario_text(shown),
        task=gap.key,
        veiled=(gap.key,),
        gap=str(gap.path[-1]),
        answer=(values.index(right),),
        wrongs=tuple(replace(wrongs[value], answer=(n,)) for n, value in enumerate(values) if value != right),
        explanation=tuple(
            f"{word(value).text}: {wrongs[value].remark.removeprefix('With that, ')}"
            for value in values
            if value != right
        ),
    )


def _two_parents(job: Pipeline, room: int) -> tuple[str, str]:
    """Grow the job, and pick two tasks that can fail independently."""
    job.grow(PLAIN, room=room)
    pairs = [
        (a, b)
        for a in job.tasks
        for b in job.tasks
        if a < b and a not in reachable([b], job.parents) and b not in reachable([a], job.parents)
    ]
    require(pairs)
    a, b = job.rng.sample(job.rng.choice(pairs), 2)
    return a, b


def _need_gap(job: Pipeline, need: Need, a: str, b: str, candidates: Sequence[str] | None = None) -> Gap:
    key = job.add(job.free_name(need.names), [a, b])

    def demand(scenario: Scenario, runs: bool, when: str) -> Demand:
        return Demand(
            scenario,
            lambda world: bool(world.starts(key)) == runs,
            f"{key} {'does not run' if runs else 'runs'} when {when}",
        )

    cases = {(a,): f"only {a} fails", (b,): f"only {b} fails", (a, b): "both fail", (): "both succeed"}
    demands = [
        demand(Scenario(tasks=dict.fromkeys(failed, FAILS)), need.runs(len(failed)), when)
        for failed, when in cases.items()
    ]
    if need.while_disabled is not None:
        demands.append(demand(Scenario(disable=(b,)), need.while_disabled, f"{b} is disabled"))
    if candidates is None:
        # None failed is All succeeded's twin unless the need speaks of a disabled parent.
        twins = ["ALL_SUCCESS", "NONE_FAILED"]
        rest = [name for name in rules_for().run_if if name not in twins]
        own = [name for name in (*twins[:1], *rest) if name.lower().replace("_", "-") == need.rule]
        first = twins if need.while_disabled is not None else own
        candidates = list(dict.fromkeys([*first, *job.rng.sample([*rest, twins[0]], len(rest) + 1)]))[:OPTIONS]
    return Gap(
        key, ["run_if"], candidates, demands, job.rng.choice(need.wordings).format(task=key, a=a, b=b), need.rule
    )


def _some_need(job: Pipeline, rule: str) -> Need:
    return job.rng.choice([need for need in NEEDS if need.rule == rule])


def pick_run_if(job: Pipeline, rule: str) -> Question:
    gap = _need_gap(job, _some_need(job, rule), *_two_parents(job, 1))
    return _ask(job, gap, lambda name: Option(rules_for().run_if[name].label), f"Which Run if should {gap.key} have?")


def match(job: Pipeline, rule: str) -> Question:
    plain = [need for need in NEEDS if need.while_disabled is None]
    needs = job.rng.sample(
        [_some_need(job, rule), *job.rng.sample([need for need in plain if need.rule != rule], 2)], 3
    )
    job.size += 1
    a, b = _two_parents(job, 3)
    offered = [name for name in rules_for().run_if if name != "NONE_FAILED"]
    offered = job.rng.sample(offered, len(offered))
    gaps = [_need_gap(job, need, a, b, offered) for need in needs]
    require(job.is_presentable)
    answer, lines = [], []
    for gap in gaps:
        right, _ = _settle(job, gap)
        _with(job, gap, right)
        answer.append(offered.index(right))
        lines.append(
            f"{gap.key} needs {rules_for().run_if[right].label}, which runs if {rules_for().run_if[right].meaning}."
        )
    return Question(
        rule=rule,
        rules=tuple(dict.fromkeys([rule, *(gap.rule for gap in gaps)])),
        form="match",
        prompt="Give each task the Run if that meets its need.",
        items=tuple(gap.need for gap in gaps),
        options=tuple(Option(rules_for().run_if[name].label) for name in offered),
        snapshot=job.snapshot(),
        scenario=scenario_text(Scenario(tasks={a: FAILS})),
        veiled=tuple(gap.key for gap in gaps),
        gap="run_if",
        answer=tuple(answer),
        explanation=tuple(lines),
    )


def _retries_gap(job: Pipeline) -> Gap:
    job.grow(PLAIN)
    key, most = job.rng.choice(job.workers), job.rng.randint(2, 6)
    demand = Demand(
        Scenario(tasks={key: FAILS}),
        lambda world: len(world.starts(key)) == most,
        f"{key} does not make exactly {most} attempts",
    )
    others = job.rng.sample(
        [value for value in (0, 1, most - 2, most + 1, most + 2, -1) if value not in (most - 1, most)], 2
    )
    return Gap(
        key,
        ["max_retries"],
        list(dict.fromkeys([most - 1, most, *others])),
        [demand],
        f"{key} runs on classic compute. If it keeps failing, it must make {most} attempts in all.",
        "retries",
    )


def _operator_gap(job: Pipeline) -> Gap:
    key = situations.branch(job).star
    supplier, limit = job.parents[key][0], job.rng.choice((5, 10, 12, 50, 100))
    job.tasks[key]["condition_task"] |= {"left": f"{{{{tasks.{supplier}.values.score}}}}", "right": str(limit)}
    below, level, above = job.rng.choice(
        ((False, True, True), (True, True, False), (False, False, True), (True, False, False))
    )
    values = {float(limit): level, limit - 1.5: below, limit + 2.5: above}

    def demand(value: float, holds: bool) -> Demand:
        outcome = str(holds).lower()
        scenario = Scenario(tasks={supplier: Script(values={"score": value})})
        return Demand(
            scenario,
            lambda world: world.events_of(key)[-1].facts.get("outcome") == outcome,
            f"a score of {value} does not take the {outcome} branch",
        )

    true, false = ([f"`{value}`" for value, holds in sorted(values.items()) if holds == side] for side in (True, False))
    need = f"{key} must take its true branch for a score of {' or '.join(true)}, and its false branch for {' or '.join(false)}."
    right = ("LESS_THAN" if below else "GREATER_THAN") + "_OR_EQUAL" * level
    others = job.rng.sample([name for name in rules_for().policies.operators if name != right], OPTIONS - 1)
    return Gap(
        key, ["condition_task", "op"], [right, *others], [demand(*pair) for pair in values.items()], need, "compare"
    )


def _concurrency_gap(job: Pipeline) -> Gap:
    key = situations.loop(job).star
    count, each = len(json.loads(job.tasks[key]["for_each_task"]["inputs"])), job.rng.choice((2, 5, 10))
    by_rounds = {-(-count // concurrency): concurrency for concurrency in range(count, 0, -1)}
    rounds = job.rng.sample(sorted(by_rounds), min(OPTIONS, len(by_rounds)))
    wanted = rounds[0] * each * MINUTE

    def takes(world: World) -> float:
        return world.events_of(key)[-1].time - world.starts(key)[0]

    demand = Demand(
        Scenario(tasks={key: Script(duration=each * MINUTE)}),
        lambda world: takes(world) == wanted,
        f"{key} does not take {span(wanted)}",
    )
    need = f"Each iteration takes {span(each * MINUTE)}, and {key} takes exactly {span(wanted)} in all."
    return Gap(
        key, ["for_each_task", "concurrency"], [by_rounds[n] for n in rounds], [demand], need, "loop-concurrency"
    )


def _outcome_gap(job: Pipeline) -> Gap:
    condition = situations.branch(job).star
    supplier, limit = job.parents[condition][0], job.rng.choice((0, 10, 100))
    op = job.rng.choice(("GREATER_THAN", "LESS_THAN_OR_EQUAL"))
    job.tasks[condition]["condition_task"] = {
        "op": op,
        "left": f"{{{{tasks.{supplier}.values.bad_rows}}}}",
        "right": str(limit),
    }
    key = job.add(job.free_name(("quarantine_rows", "mail_bad_rows")), [(condition, "true")])

    def demand(rows: int, runs: bool) -> Demand:
        scenario = Scenario(tasks={supplier: Script(values={"bad_rows": rows})})
        return Demand(
            scenario,
            lambda world: (world.states[key] == SUCCESS) == runs,
            f"{key} {'does not run' if runs else 'runs'} for {rows} bad rows",
        )

    symbol = rules_for().policies.operators[op].symbol
    need = (
        f"{condition} tests `bad_rows {symbol} {limit}`. {key} must run only when there are more than {limit} bad rows."
    )
    return Gap(
        key,
        ["depends_on", 0, "outcome"],
        ["true", "false"],
        [demand(limit + 25, True), demand(limit, False)],
        need,
        "outcome-edges",
    )


_GAPS = {
    "retries": _retries_gap,
    "compare": _operator_gap,
    "loop-concurrency": _concurrency_gap,
    "outcome-edges": _outcome_gap,
}


def fill_gap(job: Pipeline, rule: str) -> Question:
    gap = _GAPS[rule](job) if rule in _GAPS else _need_gap(job, _some_need(job, rule), *_two_parents(job, 1))
    put(job.tasks[gap.key], gap.path, GAP)
    task = json.loads(json.dumps(job.tasks[gap.key]))
    for noise in (["job_cluster_key"], ["for_each_task", "task", "job_cluster_key"]):
        put(task, noise, None)
    as_json = job.rng.random() < 0.5
    code = (
        json.dumps(task, indent=2).replace(f'"{GAP}"', GAP)
        if as_json
        else block_yaml([task]).rstrip().replace(f'"{GAP}"', GAP)
    )

    def word(value: Any) -> Option:
        return Option(json.dumps(value) if as_json or value in ("true", "false") else str(value), code=True)

    return _ask(job, gap, word, f"What belongs in the gap in this {'JSON' if as_json else 'YAML'}?", code)
