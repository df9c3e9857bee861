"""The other platforms: their own files through the commands, and a replay and a comparison through the server."""

import json
import tempfile
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from benchmarks.checks import elsewhere
from benchmarks.commands import dagplay
from benchmarks.timing import fastest, table
from webapp.engine.platforms import every_platform
from webapp.engine.rules import Rules
from webapp.formats.exporting import exports_of
from webapp.formats.source import Source, SourceFile
from webapp.store.database import open_database
from webapp.views.app import create_app

SIZES = (10, 100, 900)
"""A conversion adds tasks, and has to stay within 1,000."""


def timings(rules: Rules, seed: int, size: int, folder: Path) -> dict[str, float]:
    text = json.dumps(elsewhere(rules, seed, size) | {"name": "timed"})
    job = folder / "job.json"
    job.write_text(text)
    own = next(iter(exports_of(Source((SourceFile(job.name, text),), "0")).values()))
    client, durations = create_app(open_database("sqlite://")).test_client(), count(1)
    path = client.post("/jobs/open", data={"text": text}).location.removesuffix("/design")

    def page(tab: str) -> None:
        """With a scenario that is new each time, so that no run is remembered."""
        scenario = {"tasks": {"task_0003": {"attempts": ["fail"], "duration": next(durations)}}}
        assert client.get(f"{path}/{tab}", query_string={"scenario": json.dumps(scenario)}).status_code == 200

    return {
        "`dagplay run`": dagplay("run", job, "--fail", "task_0003")[0],
        "`dagplay check`": dagplay("check", job, runs=1)[0],
        "`dagplay export`": dagplay("export", job, "-o", folder / f"own.{own.ending}")[0],
        "`dagplay compare`, with all three": dagplay("compare", job, "--fail", "task_0003")[0],
        "A what-if's page": fastest(lambda: page("replay")),
        "Compare platforms, with all three": fastest(lambda: page("platforms")),
    }


def rows(seed: int) -> Iterator[list[object]]:
    with tempfile.TemporaryDirectory() as folder:
        for rules in every_platform()[1:]:
            by_size = [timings(rules, seed, size, Path(folder)) for size in SIZES]
            yield from ([rules.label, action, *(each[action] for each in by_size)] for action in by_size[0])


def run(seed: int) -> None:
    table("Other platforms (ms)", ["Platform", "Action", "10 tasks", "100 tasks", "900 tasks"], rows(seed))
