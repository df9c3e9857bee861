"""Answers a question about a calendar from its words, apart from the code that made it."""

import re

from msgspec.structs import replace

from webapp.engine.platforms import rules_for
from webapp.engine.schedule.calendar import calendar_of
from webapp.formats.plans import plan_from_text
from webapp.model.instants import local
from webapp.model.trigger import Trigger, Triggering

ASSUMED = rules_for().assumed(calendars=True)


def right_on_calendars(question, job):
    """Under the usual reading, and then under each other one."""
    plan = plan_from_text("plan", question.plan)
    for event in plan.events:
        assert f"{local(event.at):%H:%M}" in " ".join(question.givens)
    for readings in ((), *zip(ASSUMED)):
        rules = rules_for(other_readings=readings)
        yield [(n,) for n, option in enumerate(question.options) if holds(question, option.text, job, plan, rules)]


def holds(question, option, job, plan, rules):
    if question.kind == "which-trigger":
        runs = calendar_of(replace(job, triggering=Triggering((trigger_in(option, plan),))), plan, rules).runs
        ready = moments_wanted(question.givens[0], plan.events)
        return len(runs) == len(ready) and all(0 <= run.start - at <= 900 for run, at in zip(runs, ready, strict=True))
    runs = calendar_of(job, plan, rules).runs
    if question.kind == "run-count":
        return int(option) == sum(run.start is not None for run in runs)
    if due := re.search(r"due at (\d\d:\d\d)", question.prompt):
        [run] = [run for run in runs if f"{local(run.due):%H:%M}" == due[1]]
    else:
        run = runs["second" in question.prompt]
    if question.kind == "queued-or-skipped":
        return ("on time" if run.start == run.due else "skipped" if run.result == "SKIPPED" else "queued") in option
    return any(f"{local(run.start - late):%a %H:%M}".endswith(option) for late in (0, 60, 120))


def trigger_in(option, plan):
    number = int(found[1]) if (found := re.search(r" (\d+)", option)) else 0
    if "schedule" in option:
        return Trigger("schedule", cron=f"0 {number} * * * ?")
    if "File" in option:
        wait = "wait_after_last_change" if "last change" in option else "min_time_between"
        return Trigger("file_arrival", url="/", **{wait: 60 * number})
    tables = re.findall(r"main\.\S+", option) or sorted({event.name for event in plan.events})
    return Trigger("table_update", watched=tuple(tables), condition="ALL_UPDATED" if "ALL_" in option else "")


def moments_wanted(story, events):
    times = [event.at for event in events]
    if "batch" in story:
        return [at for at in times if not any(0 < later - at < 1800 for later in times)]
    if "both" not in story:
        return times
    ready, seen = [], set()
    for event in events:
        if len(seen := seen | {event.name}) == 2:
            ready, seen = [*ready, event.at], set()
    return ready
