"""How long a month of runs takes to work out."""

import json
from collections.abc import Iterator
from functools import partial

from benchmarks.timing import fastest, job_from, job_text, table
from webapp.engine.schedule.calendar import calendar_of
from webapp.model.calendar import Plan
from webapp.model.instants import read_instant

MARCH = read_instant("2027-03-01"), read_instant("2027-04-01")


def rows(seed: int) -> Iterator[list[object]]:
    for label, cron, tasks, duration in (
        ("every 5 minutes", "0 0/5 * * * ?", 100, 240),
        ("every 5 minutes, queueing", "0 0/5 * * * ?", 100, 420),
        ("every 5 minutes", "0 0/5 * * * ?", 1000, 240),
        ("every minute", "0 * * * * ?", 100, 45),
    ):
        settings = json.loads(job_text("medallion", tasks, seed))
        schedule = {"quartz_cron_expression": cron, "timezone_id": "Europe/London"}
        work = partial(
            calendar_of, job_from(json.dumps(settings | {"schedule": schedule})), Plan(*MARCH, duration=duration)
        )
        yield [f"{label}, {tasks:,} tasks", f"{len(work().runs):,}", fastest(work, 3)]


def run(seed: int) -> None:
    table("A month's calendar (ms)", ["Schedule", "Runs", "Time"], rows(seed))
