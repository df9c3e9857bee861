"""The rules on schedules and overlapping runs: in words, and as the values that a calendar is made with."""

from dataclasses import replace

from webapp.engine.platforms.databricks import triggers as usual
from webapp.engine.platforms.snowflake.topics import DOCS, A, D
from webapp.engine.rules import Rule, Topic
from webapp.engine.scheduling import Overlap, Scheduling
from webapp.model.trigger import PERIODIC, SCHEDULE

# fmt: off
SCHEDULES = (
    Rule("manual-run", D, "What starts a run", "Only the root has a SCHEDULE. EXECUTE TASK starts a run by hand, even while the root is suspended."),
    Rule("schedule", D, "USING CRON", "Five fields, with the minute first and 0 for Sunday, read on the clocks of the time zone that follows them. With both a day of the month and a weekday, either is enough."),
    Rule("clock-change", D, "Daylight saving", "The schedule follows the clocks of its zone. UTC avoids their changes."),
    Rule("clock-change-times", D, "Missing and repeated times", "A time that the clocks leave out starts no run, and one that they repeat starts two."),
    Rule("periodic", D, "An interval", "From 10 seconds to 8 days, counted from when the root is resumed."),
    Rule("periodic-first", A, "When the root was resumed", "At the start of the period shown, so the first run comes one interval later.", "One interval earlier, so the first run is at the start."),
    Rule("triggered", D, "A triggered task", "A root with no schedule, whose WHEN asks about a stream, runs when the stream gets data."),
    Rule("no-overlap", D, "NO_OVERLAP", "The default. A scheduled time is skipped while any task of the last run is still going."),
    Rule("child-overlap", D, "ALLOW_CHILD_OVERLAP", "A new run may start while children of the last are going, but is skipped while its root is."),
    Rule("all-overlap", D, "ALLOW_ALL_OVERLAP", "Every scheduled time starts a run, whatever is still going."),
    Rule("lone-task", A, "Overlap with one task", "A task that stands alone follows the policy as a root does.", "It never overlaps itself, whatever the policy."),
    Rule("manual-waits", D, "EXECUTE TASK during a run", "If the policy leaves no room, the new run waits for it. A further EXECUTE TASK replaces the one that is waiting."),
    Rule("same-instant", A, "Due just as a run ends", "The ending comes first, so there is room.", "The new run finds no room."),
    Rule("pause", D, "A suspended root", "Its schedule starts no runs. A run that is going carries on."),
    Rule("auto-suspend", D, "Suspended after failures", "After SUSPEND_TASK_AFTER_NUM_FAILURES failed runs in a row, 10 by default, the root is suspended. 0 turns that off."),
)
# fmt: on

TOPIC = Topic("Schedules and overlapping runs", DOCS + "user-guide/tasks-graphs", SCHEDULES, is_about_calendars=True)

OVERLAPS = {
    "NO_OVERLAP": Overlap("No overlap", "no-overlap", "graph"),
    "ALLOW_CHILD_OVERLAP": Overlap("Allow child overlap", "child-overlap", "root"),
    "ALLOW_ALL_OVERLAP": Overlap("Allow all overlap", "all-overlap", ""),
}

WORDS = {
    "trigger": "root task",
    "Trigger type": "Schedule type",
    "pause": "suspend",
    "paused": "suspended",
    "Pause": "Suspend",
    "Paused": "Suspended",
    "Manual run": "EXECUTE TASK",
    "Running": "Executing",
    "queue": "wait",
    "Queued": "Waiting",
    "The job has no trigger to pause or resume.": "The root task has no schedule, so this changes nothing.",
    "The job has no trigger, so runs start only by hand.": "The root task has no schedule, so runs start only by EXECUTE TASK.",
    "The scheduler picks the first time, so the real runs may all be shifted.": "The interval counts from when the root was resumed, so the real runs may all be shifted.",
}


def scheduling(other: frozenset[str]) -> Scheduling:
    return replace(
        usual.scheduling(other & {"same-instant"}),
        kinds=(SCHEDULE, PERIODIC),
        schedule_is_text=True,
        repeated_time_fires_twice=True,
        periodic_waits_first="periodic-first" not in other,
        resuming_restarts_interval=True,
        overlaps=OVERLAPS,
        lone_task_overlaps="lone-task" not in other,
        failures_before_pause=10,
        most_backfill_runs=0,
        words=WORDS,
    )
