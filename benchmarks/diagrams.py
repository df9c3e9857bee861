"""From a job to its finished SVG, uncached, against the layout alone of ELK (Airflow's) and dagre (Dagster's)."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from math import inf
from pathlib import Path

from benchmarks.make_job import SHAPES
from benchmarks.timing import fastest, job_from, job_text, table
from webapp.diagram import layout, picture
from webapp.diagram.export import diagram_file

PEER_SECONDS, RUNS = 12, 7


def forget_layouts() -> None:
    layout.lay_out.cache_clear()
    picture._plan.cache_clear()


def peer(engine: str, folder: Path) -> float | None:
    """Milliseconds; None if one layout takes longer than the limit, and infinite if the peer gives up."""

    def best_of(runs: int, timeout: float | None) -> float:
        script = Path(__file__).with_name("peer_layout.js")
        command = ["node", str(script), engine, str(folder / "job.json"), str(runs)]
        environment = os.environ | {"NODE_PATH": str(folder / "node_modules")}
        return float(subprocess.run(command, env=environment, capture_output=True, check=True, timeout=timeout).stdout)

    try:
        cold = best_of(1, PEER_SECONDS)
    except subprocess.TimeoutExpired:
        return None
    except subprocess.CalledProcessError:
        return inf
    # The first run includes the JavaScript engine's warm-up, so it is repeated as often as the limit allows.
    runs = min(RUNS, int(1000 * PEER_SECONDS / cold))
    return min(cold, best_of(runs, None)) if runs > 1 else cold


def rows(seed: int, folder: Path) -> Iterator[list[object]]:
    for tasks in (100, 1000):
        for shape in SHAPES:
            text = job_text(shape, tasks, seed)
            (folder / "job.json").write_text(text)
            ours = fastest(partial(diagram_file, job_from(text)), RUNS, before=forget_layouts)
            peers = [peer(engine, folder) for engine in ("elk", "dagre")]
            best = min(1000 * PEER_SECONDS if time is None else time for time in peers)
            ratio = "both failed" if best == inf else f"{'' if best in peers else 'over '}{best / ours:.1f}×"
            cells = [{None: f"over {PEER_SECONDS} s", inf: "failed"}.get(time, time) for time in peers]
            yield [shape, f"{tasks:,}", ours, *cells, ratio]


def run(seed: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["npm", "install", "--silent", "--prefix", folder, "elkjs", "@dagrejs/dagre"], check=True)
        table(
            "Diagrams (ms)",
            ["Shape", "Tasks", "Dagplay", "ELK", "dagre", "Against the better"],
            rows(seed, Path(folder)),
        )
