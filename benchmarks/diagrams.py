"""From a job to its finished SVG, uncached, against the layout alone of ELK (Airflow's) and dagre (Dagster's)."""

import os
import subprocess
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.make_job import SHAPES
from benchmarks.timing import fastest, job_from, job_text, table
from webapp.diagram import layout, picture
from webapp.diagram.export import standalone_svg

PEER_SECONDS = 30


def forget_layouts() -> None:
    layout.lay_out.cache_clear()
    picture._plan.cache_clear()


def peer(engine: str, folder: Path, runs: int) -> float | None:
    """Milliseconds; None if one layout takes longer than the limit."""
    command = ["node", str(Path(__file__).with_name("peer_layout.js")), engine, str(folder / "job.json"), str(runs)]
    environment = os.environ | {"NODE_PATH": str(folder / "node_modules")}
    try:
        return float(
            subprocess.run(command, env=environment, capture_output=True, check=True, timeout=PEER_SECONDS).stdout
        )
    except subprocess.TimeoutExpired:
        return peer(engine, folder, 1) if runs > 1 else None
    except subprocess.CalledProcessError:
        return None


def rows(seed: int, folder: Path) -> Iterator[list[object]]:
    for tasks in (100, 1000):
        for shape in SHAPES:
            text = job_text(shape, tasks, seed)
            (folder / "job.json").write_text(text)
            ours = fastest(partial(standalone_svg, job_from(text)), before=forget_layouts)
            peers = [peer(engine, folder, 5 if tasks == 100 else 2) for engine in ("elk", "dagre")]
            best = min((time for time in peers if time), default=None)
            ratio = f"{best / ours:.1f}×" if best else "no peer finished"
            yield [shape, f"{tasks:,}", ours, *(time or "did not finish" for time in peers), ratio]


def run(seed: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["npm", "install", "--silent", "--prefix", folder, "elkjs", "@dagrejs/dagre"], check=True)
        table(
            "Diagrams (ms)",
            ["Shape", "Tasks", "Dagplay", "ELK", "dagre", "Against the better"],
            rows(seed, Path(folder)),
        )
