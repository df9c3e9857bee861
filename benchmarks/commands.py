"""Every command as a whole process, start-up included."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.timing import growth_table, table
from benchmarks.workspace import FAILING, SIZES, scheduled_job

_RSS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10

# A child's peak memory starts from its parent's, so the parent has to be a small process and not this one.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call([sys.executable, *sys.argv[1:]], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(status, time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def measured(*arguments: object, runs: int = 5) -> tuple[float, float]:
    """The best time in milliseconds, and the peak memory in MB."""
    command = [sys.executable, "-c", _LAUNCHER, *map(str, arguments)]
    status, seconds, peak = min(tuple(map(float, subprocess.check_output(command).split())) for _ in range(runs))
    # `check` exits with 1 when it finds something.
    assert status in ((0, 1) if "check" in arguments else (0,)), arguments
    return 1000 * seconds, peak / _RSS_PER_MB


def dagplay(*arguments: object, runs: int = 5) -> tuple[float, float]:
    return measured("-m", "webapp", *arguments, runs=runs)


def column(folder: Path, tasks: int, seed: int) -> dict[str, tuple[float, float]]:
    job, cases, text = folder / "job.json", folder / "cases.json", scheduled_job(tasks, seed)
    job.write_text(text)
    scenario = {"tasks": {FAILING: {"attempts": ["fail"]}}}
    case = {"name": "timed", "job": json.loads(text), "scenario": scenario, "expect": {"tasks": {FAILING: "FAILED"}}}
    cases.write_text(json.dumps([case]))
    lines = {
        "`show`": ["show", job],
        "`run`": ["run", job, "--fail", FAILING],
        "`test`": ["test", cases],
        "`draw`, an SVG of one step": ["draw", job, "--step", 3, "-o", folder / "job.svg"],
        "`draw`, a PNG of one step": ["draw", job, "--step", 3, "-o", folder / "job.png"],
        "`check`": ["check", job],
        "`schedule`, a month": ["schedule", job, "--from", "2027-03-01", "--to", "2027-04-01"],
        "`export`": ["export", job],
        "`convert`": ["convert", job, "--to", "databuddy"],
        "`compare`": ["compare", job, "--with", "databuddy", "--fail", FAILING],
    }
    return {name: dagplay(*line, runs=3) for name, line in lines.items()}


def run(seed: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        columns = [column(Path(folder), tasks, seed) for tasks in SIZES]
        small = Path(folder) / "small.json"
        small.write_text(scheduled_job(SIZES[0], seed))
        ours, flask = dagplay("run", small, runs=15)[0], measured("-c", "import flask", runs=15)[0]
    for title, which in (("Commands (ms)", 0), ("Commands (MB at the peak)", 1)):
        growth_table(title, [{name: pair[which] for name, pair in each.items()} for each in columns])
    table(
        "A command's start-up (ms)",
        ["`dagplay run`", "`import flask`", "Ratio"],
        [[ours, flask, f"{ours / flask:.2f}×"]],
    )
    quizzes = [dagplay("quiz", "--count", count, "--seed", seed, runs=1) for count in SIZES]
    rows: list[list[object]] = [[unit, *(quiz[n] for quiz in quizzes)] for n, unit in enumerate(("ms", "MB"))]
    table("`dagplay quiz`", ["", *(f"{count:,} questions" for count in SIZES)], rows)
