"""Questions about task types and their compute, answered from the table of task types."""

from webapp.formats.scenarios import scenario_text
from webapp.learn.asking import OPTIONS, require
from webapp.learn.pipelines import PLAIN, Pipeline, notebook, script
from webapp.learn.question import Option, Question
from webapp.model.job import Settings
from webapp.model.scenario import Scenario
from webapp.model.task_types import TASK_TYPES

_PROMPTS = {
    "warehouse": "Which of these tasks must have a SQL warehouse?",
    "cluster": "Which of these tasks can run on a job cluster?",
    "own": "Which of these tasks brings its own compute, so that the job names none for it?",
}


def _typed(key: str, kind: str) -> Settings:
    if kind == "notebook_task":
        return notebook(key)
    if kind == "spark_python_task":
        return script(key, [])
    setting = TASK_TYPES[kind].settings[0]
    body: Settings = {setting.path[0]: key if len(setting.path) == 1 else {setting.path[1]: f"{key}.sql"}}
    return {kind: body | ({"warehouse_id": "main"} if TASK_TYPES[kind].runs_on == "warehouse" else {})}


def compute(job: Pipeline, rule: str) -> Question:
    rng, (product, other, _) = job.rng, job.theme.products
    candidates = {
        "spark_python_task": f"score_{product}",
        "python_wheel_task": f"check_{other}",
        "spark_jar_task": f"encode_{product}",
        "sql_task": f"sum_{other}",
        "alert_task": f"watch_{product}",
        "dashboard_task": f"show_{other}",
        "pipeline_task": f"refresh_{product}",
    }
    wanted = rng.choice(list(_PROMPTS))
    right = rng.choice([kind for kind in candidates if TASK_TYPES[kind].runs_on == wanted])
    kinds = [right, *rng.sample([kind for kind in candidates if TASK_TYPES[kind].runs_on != wanted], OPTIONS - 1)]
    job.size = max(job.size, OPTIONS + 1)
    job.grow(PLAIN, room=OPTIONS)
    kinds = sorted(rng.sample(kinds, OPTIONS), key=lambda kind: kind in ("alert_task", "dashboard_task"))
    hooks = list(job.tasks)
    for kind in kinds:
        key = job.add(candidates[kind], [rng.choice(hooks[-3:])], **_typed(candidates[kind], kind))
        hooks += [] if kind in ("alert_task", "dashboard_task") else [key]
    require(job.is_presentable)
    kinds = rng.sample(kinds, OPTIONS)
    return Question(
        rule=rule,
        rules=(rule,),
        prompt=_PROMPTS[wanted],
        options=tuple(Option(f"{candidates[kind]} ({TASK_TYPES[kind].label})") for kind in kinds),
        snapshot=job.snapshot(),
        scenario=scenario_text(Scenario()),
        answer=(kinds.index(right),),
        explanation=tuple(f"{candidates[kind]}: {TASK_TYPES[kind].compute}" for kind in kinds),
    )
