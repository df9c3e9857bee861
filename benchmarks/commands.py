"""Whole commands, start-up included."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.timing import fastest, job_text, table


def timed(*arguments: object) -> float:
    return fastest(partial(subprocess.run, [sys.executable, *map(str, arguments)], check=True, capture_output=True))


def run(seed: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder, sizes = Path(name), (10, 100, 1000)
        for tasks in sizes:
            (folder / f"{tasks}.json").write_text(job_text("layered", tasks, seed))
        options = {"show": [], "run": ["--fail", "task_0003"], "draw": ["-o", folder / "job.svg"]}
        rows: list[list[object]] = [
            [
                f"`dagplay {command}`",
                *(timed("-m", "webapp", command, folder / f"{tasks}.json", *more) for tasks in sizes),
            ]
            for command, more in options.items()
        ]
        rows.append(['`python -c "import flask"`', timed("-c", "import flask"), "", ""])
        table("Commands (ms)", ["Command", "10 tasks", "100 tasks", "1,000 tasks"], rows)
