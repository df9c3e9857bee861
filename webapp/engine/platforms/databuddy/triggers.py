"""The rules on schedules and concurrent runs: in words, and as the values that a calendar is made with."""

from dataclasses import replace

from webapp.engine.platforms.databricks import triggers as usual
from webapp.engine.platforms.databuddy.topics import SDK, A, D
from webapp.engine.rules import Rule, Topic
from webapp.engine.scheduling import Scheduling
from webapp.model.trigger import SCHEDULE

# fmt: off
SCHEDULES = (
    Rule("manual-run", D, "What starts a run", "A run starts by hand, or by the workflow's trigger. Dagplay simulates the time trigger."),
    Rule("schedule", A, "A schedule", "It is a cron expression and a time zone. The expression is read as Quartz reads it: seconds first, 1 for Sunday, and ? in one of the two day fields."),
    Rule("clock-change", A, "Daylight saving", "The schedule follows the clocks of its zone."),
    Rule("clock-change-times", A, "Missing and repeated times", "A time that the clocks leave out starts no run, and one that they repeat starts a run the second time.", "A missing time runs an hour later, and a repeated one runs the first time."),
    Rule("pause", A, "Pausing", "A paused schedule starts no runs, and does not make them up later. A run that is going carries on."),
    Rule("max-concurrent-runs", D, "The concurrency limit", "A workflow has one run at a time, unless its limit allows more."),
    Rule("queueing", D, "Queued or skipped", "A run that finds no room is queued if queueing is on. Skipped means a run that was lost to the limit."),
    Rule("queue-default", D, "Whether queueing is on", "It is on by default."),
    Rule("limit-without-queue", A, "The limit with queueing off", "It still holds, and a run that finds no room is Skipped.", "It does not hold, as a remark in the SDK suggests, so every run starts."),
    Rule("queue-order", A, "The order of the queue", "The run that has waited longest starts first, however long that takes.", "The newest starts first."),
    Rule("same-instant", A, "Due just as a run ends", "The ending comes first, so there is room.", "The new run finds no room."),
)
# fmt: on

TOPIC = Topic("Schedules and concurrent runs", SDK, SCHEDULES, is_about_calendars=True)


def scheduling(other: frozenset[str]) -> Scheduling:
    return replace(
        usual.scheduling(other & {rule.id for rule in SCHEDULES}),
        kinds=(SCHEDULE,),
        least_gap=0,
        longest_queued=0,
        queues_by_default=True,
        limit_needs_queue="limit-without-queue" in other,
        least_concurrent_runs=1,
        most_backfill_runs=0,
    )
