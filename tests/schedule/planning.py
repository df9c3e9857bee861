"""Jobs, plans and calendars in few words. Times are on Monday 11 January 2027, in UTC, unless they have a date."""

import json

from webapp.engine.platforms import rules_for
from webapp.engine.schedule.calendar import calendar_of
from webapp.formats.source import Source, SourceFile, linked_job_of
from webapp.model.calendar import Occurrence, Plan
from webapp.model.instants import read_instant, time_of_day

PIPELINE = [{"task_key": "refine", "pipeline_task": {"pipeline_id": "1"}}]
NO_QUEUE = {"queue": {"enabled": False}}


def at(time):
    return read_instant(time if "-" in time else f"2027-01-11T{time}")


def job_in(data, key="0", target=""):
    return linked_job_of(Source((SourceFile("job.json", json.dumps(data, indent=1)),), key, target))


def job(**settings):
    return job_in({"name": "feed", "tasks": [{"task_key": "load"}], **settings})


def cron(expression, zone="UTC", **more):
    return {"schedule": {"quartz_cron_expression": expression, "timezone_id": zone, **more}}


def files(interval=None, quiet=None, url="/Volumes/in/"):
    waits = {"min_time_between_triggers_seconds": interval, "wait_after_last_change_seconds": quiet}
    return {"trigger": {"file_arrival": {"url": url, **waits}}}


def tables(condition, names=("a", "b")):
    return {"trigger": {"table_update": {"table_names": names, "condition": condition}}}


def upstream(if_status=None, ids=("1",)):
    return {"trigger": {"job_completion": {"jobs": [{"job_id": each} for each in ids], "if_status": if_status}}}


def plan(*events, start="09:00", end="10:00", **more):
    """An event is a time, and then its kind, name and result. With no kind it is a new file."""
    parts = [event.split() for event in events]
    return Plan(
        at(start), at(end), tuple(Occurrence(at(time), *(rest or ["new_file"])) for time, *rest in parts), **more
    )


def calendar(settings, planned, *readings):
    return calendar_of(job(**settings), planned, rules_for(other_readings=readings))


def starts(made):
    return " ".join(run.result if run.start is None else time_of_day(run.start) for run in made.runs)
