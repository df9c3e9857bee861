"""Timing a call, and printing a table of timings."""

import gc
import json
import time
from collections.abc import Callable, Iterable

from benchmarks.make_job import make_job
from webapp.formats.source import Source, SourceFile, job_of
from webapp.model.job import Job


def fastest(action: Callable[[], object], runs: int = 5, before: Callable[[], object] = gc.collect) -> float:
    """Milliseconds."""
    times = []
    for _ in range(runs):
        before()
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return 1000 * min(times)


def job_text(shape: str, tasks: int, seed: int) -> str:
    return json.dumps(make_job(shape, tasks, seed), indent=1)


def job_from(text: str) -> Job:
    return job_of(Source((SourceFile("job.json", text),), "0"))


def table(title: str, columns: list[str], rows: Iterable[list[object]]) -> None:
    print(f"\n## {title}\n\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}")
    for row in rows:
        cells = [f"{cell:,.{1 if cell < 20 else 0}f}" if isinstance(cell, float) else str(cell) for cell in row]
        print(f"| {' | '.join(cells)} |", flush=True)


def growth_table(title: str, columns: list[dict[str, float]]) -> None:
    """`columns` are for 10, 100 and 1,000 tasks, and then perhaps for the crowded workspace."""
    small, medium, large, *crowded = columns
    rows = (
        [
            name,
            *(column[name] for column in (small, medium, large)),
            f"{max(medium[name] / small[name], large[name] / medium[name]):.1f}×",
            *(column[name] for column in crowded),
        ]
        for name in small
    )
    table(title, ["Feature", "10 tasks", "100 tasks", "1,000 tasks", "Growth", *["Crowded"] * len(crowded)], rows)
