import json

from formats.editing import job_in

from webapp.diagram.axis import Axis
from webapp.diagram.lanes import lanes_of
from webapp.engine.schedule.calendar import calendar_of
from webapp.model.calendar import Mishap, Occurrence, Plan
from webapp.model.instants import DAY, read_instant

START, HOUR = read_instant("2027-01-04"), 3600


def calendar(cron, length, queue=True, **plan):
    schedule = {"quartz_cron_expression": cron, "timezone_id": "UTC"}
    job = job_in(json.dumps({"tasks": [{"task_key": "a"}], "schedule": schedule, "queue": {"enabled": queue}}))
    return calendar_of(job, Plan(START, START + length, **plan))


def spans(lanes):
    return {row.label: [(bar.name, bar.x, bar.width) for bar in row.bars] for row in lanes.rows}


def test_a_run_behind_a_slow_one_is_drawn_queued_or_skipped():
    slow = {"duration": 900, "mishaps": (Mishap(1, duration=1.5 * HOUR),)}
    assert spans(lanes_of(calendar("0 0 * * * ?", 2 * HOUR, **slow))) == {
        "Queued": [("#2", 50, 25)],
        "Running": [("#1", 0, 75), ("#2", 75, 12.5)],
    }
    assert spans(lanes_of(calendar("0 0 * * * ?", 2 * HOUR, queue=False, **slow)))["Skipped"][0][:2] == ("#2", 50)


def test_a_month_of_runs_is_counted_by_the_day_and_one_failure_still_shows():
    lanes = lanes_of(calendar("0 0/5 * * * ?", 31 * DAY, mishaps=(Mishap(300, do="fail"),)))
    counts = {row.label: [int(cell.name) for cell in row.bars] for row in lanes.rows}
    assert counts == {"Succeeded: 8,927": [288, 287, *[288] * 29], "Failed: 1": [1]}
    assert lanes.rows[1].bars[0].period == (START + DAY, START + 2 * DAY)


def test_a_thin_run_that_failed_keeps_its_glyph():
    [row] = lanes_of(calendar("0 0 * * * ?", DAY, mishaps=(Mishap(5, do="fail"),))).rows
    assert [bar.name for bar in row.bars if bar.pinned] == ["#5"]


def test_a_deep_queue_is_one_shape():
    [queue, _] = lanes_of(calendar("0 0 * * * ?", 12 * HOUR, mishaps=(Mishap(1, do="hang"),))).rows
    assert (queue.label, queue.bars) == ("Queued: up to 11", ())


def test_hidden_runs_leave_no_hint_of_what_an_event_did():
    shown = calendar("0 0 * * * ?", 2 * HOUR, events=(Occurrence(START + HOUR // 2, "new_file"),))
    hidden = lanes_of(shown, hide_runs=True)
    assert [(mark.x, mark.idle) for mark in lanes_of(shown).marks] == [(25, True)]
    assert ([(mark.x, mark.idle) for mark in hidden.marks], hidden.rows, hidden.legend) == ([(25, False)], [], [])


def test_the_axis_follows_the_clocks():
    def night(day):
        start = read_instant(day, "America/New_York")
        axis = Axis(start, start + 4 * HOUR, "America/New_York")
        hours = [tick.label for tick in axis.ticks() if tick.label.endswith(":00")]
        return hours, [(change.x, change.label) for change in axis.clock_changes()]

    assert night("2027-03-14") == (["01:00", "03:00", "04:00"], [(50, "Clocks go forward: 02:00 to 03:00")])
    assert night("2027-11-07") == (["01:00", "01:00", "02:00"], [(50, "Clocks go back: 02:00 to 01:00")])
