"""Quartz cron. The expected dates were read off a calendar of 2027, which begins on a Friday."""

import ast
from pathlib import Path

import pytest
from schedule.planning import at, cron, job

import webapp
from webapp.engine.schedule.times import next_times
from webapp.engine.schedule.words import in_words
from webapp.model.instants import iso


@pytest.mark.parametrize(
    ("expression", "dates", "words"),
    [
        ("0 0 2 * * ?", "01-01 01-02", "At 02:00 every day"),
        ("0 0 2 ? * 1", "01-03 01-10", "on Sunday"),
        ("0 0 2 ? * mon-fri", "01-01 01-04 01-05", "on Monday to Friday"),
        ("0 0 2 ? * 7-2", "01-02 01-03 01-04 01-09", "on Sunday, Monday and Saturday"),
        ("0 0 2 ? * L", "01-02 01-09", "on Saturday"),
        ("0 0 2 ? * 6L", "01-29 02-26", "on the last Friday of every month"),
        ("0 0 2 ? * 6#3", "01-15 02-19", "on the third Friday"),
        ("0 0 2 ? * MON#5", "03-29 05-31", "on the fifth Monday"),
        ("0 0 2 L * ?", "01-31 02-28", "on the last day"),
        ("0 0 2 L-2 * ?", "01-29 02-26", "on the day 2 before the last"),
        ("0 0 2 L-29 * ?", "01-02 03-02 04-01", "29 before"),
        ("0 0 2 LW * ?", "01-29 02-26 03-31", "on the last weekday"),
        ("0 0 2 15W 5,8 ?", "05-14 08-16", "the weekday nearest to day 15 of May and August"),
        ("0 0 2 1W MAY ?", "05-03", "nearest to day 1 of May"),
        ("0 0 2 31W * ?", "01-29 03-31", "nearest to day 31"),
        ("0 0 2 30-2 * ?", "01-01 01-02 01-30 01-31 02-01", "on days 1, 2, 30 and 31"),
        ("0 0 2 5/10 * ?", "01-05 01-15 01-25 02-05", "on days 5, 15 and 25"),
        ("0 0 2 1 NOV-FEB ?", "01-01 02-01 11-01 12-01", "of January, February, November and December"),
    ],
)
def test_days(expression, dates, words):
    scheduled = job(**cron(expression))
    expected = [f"2027-{date}T02:00:00Z" for date in dates.split()]
    assert list(map(iso, next_times(scheduled, at("2027-01-01"), len(expected)))) == expected
    assert words in in_words(scheduled.triggering.trigger)


@pytest.mark.parametrize(
    ("expression", "times", "words"),
    [
        ("0 0/5 * * * ?", "00:05:00 00:10:00", "Every 5 minutes, every day"),
        ("0 0/45 * * * ?", "00:45:00 01:00:00", "At minutes 0 and 45 of every hour, every day"),
        ("0 0 22-1 * * ?", "01:00:00 22:00:00 23:00:00", "At 00:00, 01:00, 22:00 and 23:00 every day"),
        ("0 */20 9-17 * * ?", "09:00:00 09:20:00", "Every 20 minutes of hours 9 to 17, every day"),
        ("0 0 */2 * * ?", "02:00:00 04:00:00", "Every 2 hours, on the hour, every day"),
        ("28 17 8 * * ?", "08:17:28", "At 08:17:28 every day"),
    ],
)
def test_times_of_day(expression, times, words):
    scheduled = job(**cron(expression))
    assert [iso(time)[11:19] for time in next_times(scheduled, at("2027-01-01"), len(times.split()))] == times.split()
    assert in_words(scheduled.triggering.trigger) == f"{words} (UTC)"


@pytest.mark.parametrize(
    ("expression", "years"),
    [("1 1 ? 2029,2031", "2029 2031"), ("29 2 ? 2027-2033", "2028 2032"), ("1 1 ? 2020", ""), ("30 2 ?", "")],
)
def test_a_schedule_can_run_out(expression, years):
    assert [
        iso(time)[:4] for time in next_times(job(**cron(f"0 0 2 {expression}")), at("2027-01-01"), 5)
    ] == years.split()


@pytest.mark.parametrize(("zone", "time"), [("Asia/Kolkata", "06:30"), ("GMT+05:30", "06:30"), ("PST", "20:00")])
def test_zones_are_named_as_in_java(zone, time):
    assert next_times(job(**cron("0 0 12 * * ?", zone)), at("00:00"), 1) == [at(time)]


@pytest.mark.parametrize("module", ["model/instants.py", "engine/schedule/quartz.py"])
def test_the_modules_that_may_import_datetime_never_ask_for_the_present(module):
    tree = ast.parse((Path(webapp.__file__).parent / module).read_text(encoding="utf-8"))
    assert not {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)} & {"now", "utcnow", "today"}
