"""Questions that show a task as JSON or YAML, with one setting left out."""

import json
from copy import deepcopy
from typing import Any

from webapp.engine.platforms import rules_for
from webapp.engine.wording import counted
from webapp.formats.writing import block_yaml
from webapp.learn import situations
from webapp.learn.asking import OPTIONS, balanced
from webapp.learn.kinds.designs import Demand, Gap, ask_setting, demand_to_run, run_if_gap
from webapp.learn.pipelines import PLAIN, Pipeline, Stage
from webapp.learn.question import Option, Question
from webapp.learn.refusal import require
from webapp.learn.world import MINUTE, World
from webapp.model.nested import put
from webapp.model.scenario import Scenario, Script
from webapp.model.times import span

BLANK = "____"


def _retries_gap(job: Pipeline) -> Gap:
    job.grow(PLAIN)
    key, most = job.rng.choice(job.workers), job.rng.randint(3, 6)

    def told(attempts: int) -> str:
        return f"{key} makes {counted(attempts, 'attempt')}"

    demand = Demand(Scenario(tasks={key: situations.FAILS}), lambda world: told(len(world.starts(key))), told(most))
    candidates = balanced(job.rng, [most - 1, most], (most - 2, most + 1, most - 3, most + 2), float)
    need = f"{key} runs on classic compute. If it keeps failing, it must make {most} attempts in all."
    return Gap(key, ["max_retries"], candidates, [demand], need, "retries")


def _branch_on(job: Pipeline, name: str, op: str, limit: int) -> tuple[str, str]:
    """An If/else on a task value, and the task that sets it."""
    key = situations.comparing(job, op, name, limit, str(limit)).star
    return key, job.parents[key][0]


def _operator_gap(job: Pipeline) -> Gap:
    operators = rules_for().policies.operators
    right, limit = job.rng.choice([name for name in operators if operators[name].numeric]), job.rng.randrange(50, 99, 5)
    key, supplier = _branch_on(job, "quality", right, limit)
    # The limit itself is a decimal, which tells >= from == as well as from >.
    signs = {limit - 1.5: -1, float(limit): 0, limit + 2.5: 1}
    outcomes = {value: str(sign in operators[right].true_when).lower() for value, sign in signs.items()}

    def demand(value: float) -> Demand:
        def observe(world: World) -> str:
            return f"{value} comes out {world.events_of(key)[-1].facts.get('outcome')}"

        scenario = Scenario(tasks={supplier: Script(values={"quality": value})})
        return Demand(scenario, observe, f"{value} comes out {outcomes[value]}")

    true, false = (" or ".join(f"`{n}`" for n in outcomes if outcomes[n] == side) for side in ("true", "false"))
    need = f"{key} must come out true when `quality` is {true}, and false when it is {false}."
    others = job.rng.sample([name for name in operators if name != right], len(operators) - 1)
    candidates = balanced(job.rng, [right], others, len)
    return Gap(key, ["condition_task", "op"], candidates, list(map(demand, outcomes)), need, "compare")


def _concurrency_gap(job: Pipeline) -> Gap:
    key = situations.loop(job).star
    count, each = len(json.loads(job.tasks[key]["for_each_task"]["inputs"])), job.rng.choice((2, 5, 10)) * MINUTE
    by_rounds = {-(-count // concurrency): concurrency for concurrency in range(count, 0, -1)}
    require(len(by_rounds) >= OPTIONS)
    rounds = job.rng.sample(sorted(by_rounds), OPTIONS)

    def observe(world: World) -> str:
        return f"the {count} iterations take {span(world.events_of(key)[-1].time - world.starts(key)[0])}"

    wanted = span(rounds[0] * each)
    demand = Demand(Scenario(tasks={key: Script(duration=each)}), observe, f"the {count} iterations take {wanted}")
    need = f"Each iteration takes {span(each)}, and {key} takes exactly {wanted} in all."
    candidates = [by_rounds[n] for n in rounds]
    return Gap(key, ["for_each_task", "concurrency"], candidates, [demand], need, "loop-concurrency")


def _outcome_gap(job: Pipeline) -> Gap:
    op, limit = job.rng.choice(("GREATER_THAN_OR_EQUAL", "LESS_THAN")), job.rng.choice((50, 100, 1000))
    job.size -= 1
    condition, supplier = _branch_on(job, "new_rows", op, limit)
    if few := job.rng.random() < 0.5:
        key, when = "warn_of_low_volume", f"fewer than {limit}"
    else:
        key, when = "optimize_table", f"{limit} or more"
    job.add(key, [(condition, "true")], stage=Stage.CLOSED)

    def demand(rows: int) -> Demand:
        scenario = Scenario(tasks={supplier: Script(values={"new_rows": rows})})
        return demand_to_run(key, scenario, (rows < limit) == few, f"for {rows} rows")

    symbol = rules_for().policies.operators[op].symbol
    need = (
        f"{condition} tests `new_rows {symbol} {limit}`. {key} must run when, and only when, there are {when} new rows."
    )
    demands = [demand(limit - 10), demand(limit)]
    return Gap(key, ["depends_on", 0, "outcome"], ["true", "false"], demands, need, "outcome-edges")


_GAPS = {
    "retries": _retries_gap,
    "compare": _operator_gap,
    "loop-concurrency": _concurrency_gap,
    "outcome-edges": _outcome_gap,
}
GAP_RULES = tuple(_GAPS)


def fill_gap(job: Pipeline, rule: str) -> Question:
    gap = _GAPS[rule](job) if rule in _GAPS else run_if_gap(job, rule)
    task = deepcopy(job.tasks[gap.key])
    put(task, gap.path, BLANK)
    for noise in (["job_cluster_key"], ["for_each_task", "task", "job_cluster_key"]):
        put(task, noise, None)
    as_json = job.rng.random() < 0.5
    code = json.dumps(task, indent=2) if as_json else block_yaml([task]).rstrip()

    def word(value: Any) -> Option:
        return Option(json.dumps(value) if as_json or value in ("true", "false") else str(value), code=True)

    prompt = f"What belongs in the gap in this {'JSON' if as_json else 'YAML'}?"
    return ask_setting(job, gap, word, prompt, code.replace(f'"{BLANK}"', BLANK))
