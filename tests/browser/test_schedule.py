import json
from urllib.parse import urlencode

from playwright.sync_api import expect

MORNING = urlencode({"plan": json.dumps({"from": "2027-01-04T09:00", "to": "2027-01-04T11:00", "duration": "10m"})})


def spot(user, minutes):
    """Of the strip, so many minutes into the two hours shown."""
    box = user.page.locator("#event-strip").bounding_box()
    return box["x"] + box["width"] * minutes / 120, box["y"] + box["height"] / 2


def drop(user, *minutes):
    for minute in minutes:
        user.page.mouse.click(*spot(user, minute))
    return user.settle()


def labels(user, selector):
    return user.page.locator(selector).evaluate_all("all => all.map(each => each.getAttribute('aria-label'))")


def runs(user):
    return labels(user, ".cal-bar[data-pick^=run]")


def morning(user):
    return user.visit(f"/jobs/sample-sensor_quarantine/schedule?{MORNING}")


def test_a_burst_of_files_starts_one_run_after_the_interval_and_then_the_quiet(user):
    user.new_job().click("Schedule").choose("Trigger type", "File arrival")
    user.fill("Minimum time between triggers", "30m").fill("Wait after last change", "5m")
    user.visit(f"{user.page.url.partition('?')[0]}?{MORNING}")
    # Each file restarts the five minutes of quiet, so they end at 09:16 + 5.
    drop(user, 10, 13, 16)
    assert runs(user) == ["Run 1: Succeeded, 09:21 to 09:31"]
    # The interval lasts until 09:21 + 30 = 09:51. The quiet then starts again at 09:53 and at 09:56.
    drop(user, 46, 49, 53, 56)
    assert runs(user) == ["Run 1: Succeeded, 09:21 to 09:31", "Run 2: Succeeded, 10:01 to 10:11"]
    user.page.reload()
    user.settle().click("Run 2").reads("4 new files", "10:01", "/Volumes/main/raw/landing/").click("Open its replay")
    user.outcome_is("Succeeded").click("Schedule")
    assert len(runs(user)) == 2


def test_an_event_is_dragged_and_removed_and_back_brings_it_back(user):
    drop(morning(user), 10)
    user.page.locator("#event-0 circle").hover()
    user.page.mouse.down()
    user.page.mouse.move(*spot(user, 40), steps=5)
    user.page.mouse.up()
    assert runs(user.settle()) == ["Run 1: Succeeded, 09:45 to 09:55"]
    assert runs(user.click("Remove")) == []
    user.page.go_back()
    expect(user.page.locator("#event-0")).to_have_attribute("aria-label", "09:40 New file")


def test_events_by_keyboard(user):
    morning(user).page.locator("#event-strip").focus()
    user.press("Shift+ArrowLeft", "ArrowLeft", "Enter", "ArrowRight", "Enter")
    assert labels(user, ".cal-mark") == ["09:49 New file", "09:50 New file"]
    user.press("Tab", "ArrowLeft", "ArrowLeft")
    assert labels(user, ".cal-mark") == ["09:47 New file", "09:50 New file"]
    assert labels(user.press("Delete"), ".cal-mark") == ["09:50 New file"]
    assert labels(user.press("Control+z", "Control+z"), ".cal-mark") == ["09:48 New file", "09:50 New file"]


def test_events_by_touch_and_five_tabs_on_a_phone(arrive):
    user = morning(arrive(390, 800, has_touch=True))
    user.page.get_by_label("Overwritten file").tap()
    user.page.touchscreen.tap(*spot(user, 30))
    user.page.locator("#event-0 circle").tap()
    user.reads("Overwritten file")
    assert (labels(user, ".cal-mark"), runs(user)) == (["09:30 Overwritten file"], [])
    assert user.page.locator(".job-bar nav").evaluate("tabs => tabs.scrollWidth <= tabs.clientWidth")


def test_another_trigger_brings_its_own_kind_of_event(user):
    morning(user).page.get_by_label("Overwritten file").check()
    user.choose("Trigger type", "Table update")
    expect(user.page.get_by_role("radio", name="Commit to orders")).to_be_checked()


def test_cron_is_read_as_it_is_typed_and_a_bad_one_stays_in_its_field(user):
    user.sample("nightly_orders", "schedule")
    field = user.drawer.get_by_label("Cron expression")
    field.fill("0 15 9 * * ?")
    user.reads("At 09:15 every day").fill("Cron expression", "15 9 * * *")
    expect(user.drawer.get_by_role("alert").filter(has_text="Unix cron")).to_be_visible()
    expect(field).to_have_value("15 9 * * *")
    user.choose("Common schedules", "Every hour")
    expect(field).to_have_value("0 0 * * * ?")
    user.click("Undo")
    expect(field).to_have_value("0 30 2 * * ?")
