"""What the benchmarks of the app work on: a scheduled job, and a workspace that already holds a great deal."""

import json
import random

from sqlalchemy import Engine

from benchmarks.make_job import SHAPES, make_job
from webapp.engine.simulate import simulate
from webapp.formats.scenarios import scenario_text
from webapp.formats.snapshot import Member
from webapp.formats.source import Source, SourceFile, job_of
from webapp.model.scenario import Scenario, Script
from webapp.store.jobs import Content, JobStore
from webapp.store.runs import Record, RunStore
from webapp.store.tables import new_id

SIZES = (10, 100, 1000)
CROWD = 1000
COLUMNS = (*((tasks, False) for tasks in SIZES), (100, True))
"""The size of the job, and whether it has CROWD runs and lies among as many other jobs."""
FAILING = "task_0001"


def scheduled_job(tasks: int, seed: int) -> str:
    hourly = {"quartz_cron_expression": "0 0 * * * ?", "timezone_id": "Europe/London"}
    return json.dumps(make_job("layered", tasks, seed) | {"name": f"job {seed}", "schedule": hourly}, indent=1)


def failing(duration: int) -> str:
    """Each duration makes another scenario, so that no run is remembered."""
    return scenario_text(Scenario(tasks={FAILING: Script(attempts=("fail",), duration=duration)}))


def add_jobs(engine: Engine, seed: int) -> None:
    rng = random.Random(seed)
    jobs = (make_job(rng.choice(list(SHAPES)), rng.randint(5, 30), n) | {"name": f"saved {n}"} for n in range(CROWD))
    sources = (Source((SourceFile("job.json", json.dumps(job)),), "0") for job in jobs)
    store = JobStore(engine)
    store.commit(store.creating({new_id(): (Content(source), None) for source in sources}))


def add_runs(engine: Engine, job_id: str) -> None:
    store = JobStore(engine)
    saved = store.get(job_id)
    assert saved
    source, runs = saved.content.source, RunStore(store, job_id)
    for n in range(CROWD):
        scenario = Scenario(tasks={FAILING: Script(duration=n + 1)})
        runs.add(Record(((Member(source),),), scenario_text(scenario), simulate(job_of(source), scenario)), f"run {n}")
