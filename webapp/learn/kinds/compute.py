"""Questions about task types and their compute, answered from the table of task types."""

from webapp.formats.scenarios import scenario_text
from webapp.learn.asking import OPTIONS
from webapp.learn.pipelines import Pipeline, script
from webapp.learn.question import Option, Question
from webapp.learn.refusal import require
from webapp.model.job import Settings
from webapp.model.scenario import Scenario
from webapp.model.task_types import TASK_TYPES

_VERBS = {
    "pipeline_task": "refine",
    "spark_jar_task": "encode",
    "python_wheel_task": "validate",
    "spark_python_task": "score",
    "sql_task": "summarize",
    "dashboard_task": "chart",
    "alert_task": "watch",
}
"""In the order in which they would follow one another. A notebook is left out: its compute depends on its code."""
_ENDS = ("dashboard_task", "alert_task")


_PROMPTS = {
    "warehouse": "Which of these tasks must have a SQL warehouse?",
    "cluster": "Which of these tasks can run on a job cluster?",
    "own": "Which of these tasks brings its own compute, so that the job gives it none?",
}


def _typed(key: str, kind: str) -> Settings:
    if kind == "spark_python_task":
        return script(key, [])
    path = TASK_TYPES[kind].settings[0].path
    body: Settings = {path[0]: key if len(path) == 1 else {path[1]: f"{key}.sql"}}
    return {kind: body | ({"warehouse_id": "main"} if TASK_TYPES[kind].runs_on == "warehouse" else {})}


def compute(job: Pipeline, rule: str) -> Question:
    rng, product = job.rng, job.rng.choice(job.theme.products)
    wanted = rng.choice(list(_PROMPTS))
    # As the right answer, a SQL task would give itself away.
    right = rng.choice([kind for kind in _VERBS if TASK_TYPES[kind].runs_on == wanted and kind != "sql_task"])
    kinds = [right, *rng.sample([kind for kind in _VERBS if TASK_TYPES[kind].runs_on != wanted], OPTIONS - 1)]
    keys = {kind: f"{verb}_{product}" for kind, verb in _VERBS.items() if kind in kinds}
    sources, hooks = [job.source() for _ in range(rng.randint(1, 2))], list[str]()
    for kind, key in keys.items():
        job.add(key, [rng.choice(hooks[-2:])] if hooks else sources, **_typed(key, kind))
        hooks += [key] * (kind not in _ENDS)
    require(job.is_presentable)
    rng.shuffle(kinds)
    return Question(
        rule=rule,
        rules=(rule,),
        prompt=_PROMPTS[wanted],
        options=tuple(Option(f"{keys[kind]} ({TASK_TYPES[kind].label})") for kind in kinds),
        snapshot=job.snapshot(),
        scenario=scenario_text(Scenario()),
        answer=(kinds.index(right),),
        explanation=tuple(f"{keys[kind]}: {TASK_TYPES[kind].compute}" for kind in kinds),
    )
