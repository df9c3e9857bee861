"""Every feature in the server alone: how its time and memory grow with the job, and with the workspace."""

import gc
import re
import tempfile
import time
import tracemalloc
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from statistics import median

from sqlalchemy import Engine
from werkzeug.test import Client, TestResponse

from benchmarks.timing import growth_table
from benchmarks.workspace import COLUMNS, FAILING, add_jobs, add_runs, failing, scheduled_job
from webapp.store.database import default_url, open_database
from webapp.views.app import create_app

ROUNDS = 3

Meter = Callable[[str], AbstractContextManager[None]]
Readings = dict[str, list[float]]


def tour(client: Client, text: str, tasks: int, meter: Meter, after_opening: Callable[[str], None]) -> None:
    """Uses each feature once, on a job that the server has not seen, so that it remembers no answer."""

    shown = ""

    def send(feature: str, path: str, form: dict[str, str] | None = None, **query: object) -> TestResponse:
        """With the headers that the workbench's script would add."""
        nonlocal shown
        headers = {}
        if form and "do" in form:
            headers = {"HX-Request": "true", "Dagplay-Layers": " ".join(re.findall(r'data-digest="(\w+)"', shown))}
        elif feature == "Explain":
            headers = {"HX-Request": "true", "Dagplay-Showing": re.findall(r'data-token="([^"]+)"', shown)[0]}
        with meter(feature):
            ask = client.get if form is None else client.post
            response = ask(path, data=form, query_string=query, headers=headers, follow_redirects=True)
        shown = response.text if 'id="graph"' in response.text else shown
        assert response.status_code == 200, (feature, response.text)
        assert "Dagplay-Refused" not in response.headers, (feature, response.text)
        return response

    job = send("Open a file", "/jobs/open", {"text": text}).request.path.removesuffix("/design")
    after_opening(job.rpartition("/")[2])
    last, fails = f"task_{tasks - 1:04}", failing(45)
    send("Jobs page", "/")
    send("Edit: Run if", f"{job}/design", {"do": "run-if", "value": "ALL_FAILED", "version": "1"}, task=last)
    send("Edit: delete a task", f"{job}/design", {"do": "delete", "version": "2"}, task=last)
    send("Run", f"{job}/replay", {"do": "run"})
    send("What-if", f"{job}/replay", {"do": "behave", "attempts": "fail"}, task=FAILING)
    client.post(f"{job}/replay", data={"do": "run"}, query_string={"scenario": fails})
    send("Explain", f"{job}/replay", scenario=fails, task=f"task_{tasks - 2:04}")
    runs = re.findall(r'name="run" value="(\w+)"', send("Run history", f"{job}/runs").text)[:2]
    send("Compare two runs", f"{job}/compare", run=runs)
    send("Check", f"{job}/check")
    send("Make a question", f"{job}/replay/question", {}, scenario=fails, step=3)
    send("Schedule", f"{job}/schedule")
    send("Export the changes", f"{job}/export")
    send("Export a diagram", f"{job}/replay/diagram.svg", scenario=fails)


def readings(engine: Engine, tasks: int, seed: int, crowded: bool) -> tuple[dict[str, float], dict[str, float]]:
    client = create_app(engine).test_client()
    times: Readings = defaultdict(list)
    peaks: Readings = defaultdict(list)

    @contextmanager
    def timed(feature: str) -> Iterator[None]:
        gc.collect()
        start = time.perf_counter()
        yield
        times[feature].append(1000 * (time.perf_counter() - start))

    @contextmanager
    def weighed(feature: str) -> Iterator[None]:
        tracemalloc.start()
        yield
        peaks[feature].append(tracemalloc.get_traced_memory()[1] / 2**20)
        tracemalloc.stop()

    for n, meter in enumerate([timed] * (ROUNDS + 1) + [weighed]):
        text = scheduled_job(tasks, 100 * seed + 10 * crowded + n)
        tour(client, text, tasks, meter, lambda job_id: add_runs(engine, job_id) if crowded else None)
    # The first round pays for compiling templates and starting workers, which the start-up figures cover.
    return {name: median(each[1:]) for name, each in times.items()}, {name: each[0] for name, each in peaks.items()}


def run(seed: int) -> None:
    columns = []
    for tasks, crowded in COLUMNS:
        with tempfile.TemporaryDirectory() as folder:
            engine = open_database(default_url(Path(folder)))
            if crowded:
                add_jobs(engine, seed)
            columns.append(readings(engine, tasks, seed, crowded))
            engine.dispose()
    growth_table("In the server (ms)", [times for times, _ in columns])
    growth_table("In the server (MB allocated at the peak)", [peaks for _, peaks in columns])
