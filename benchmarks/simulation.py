"""How the cost of a simulation grows."""

import json
from collections.abc import Iterator
from functools import partial

from benchmarks.make_job import SHAPES
from benchmarks.timing import fastest, job_from, job_text, table
from webapp.engine.simulate import simulate
from webapp.model.scenario import Scenario, Script

LOOP = {
    "tasks": [{"task_key": "loop", "for_each_task": {"inputs": "[]", "concurrency": 10, "task": {"task_key": "each"}}}]
}


def rows(seed: int) -> Iterator[list[object]]:
    failing = Scenario(tasks={"task_0020": Script(attempts=("fail",))})
    for shape in SHAPES:
        small, large = (
            fastest(partial(simulate, job_from(job_text(shape, n, seed)), failing), 15) for n in (100, 1000)
        )
        yield [f"{shape}, 100 tasks", small, large, f"{large / small:.1f}×"]
    loop = job_from(json.dumps(LOOP))
    scenarios = [Scenario(tasks={"loop": Script(inputs=list(range(n)))}) for n in (1000, 10_000)]
    small, large = (fastest(partial(simulate, loop, scenario)) for scenario in scenarios)
    yield ["a loop, 1,000 iterations", small, large, f"{large / small:.1f}×"]


def run(seed: int) -> None:
    table("Simulation (ms)", ["Job", "That size", "Ten times the size", "Growth"], rows(seed))
