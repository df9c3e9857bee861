"""The Check tab, and findings in the designer."""

from playwright.sync_api import expect

MASKED = """
name: Nightly
tasks:
  - {task_key: load, notebook_task: {notebook_path: load}}
  - {task_key: build, depends_on: [{task_key: load}], notebook_task: {notebook_path: build}}
  - {task_key: cleanup, depends_on: [{task_key: build}], notebook_task: {notebook_path: cleanup}}
"""


def mask(user):
    user.open_text(MASKED).select("cleanup").drawer.get_by_label("All done").check()
    user.card("cleanup").locator(".badge").click()
    user.page.locator(".finding").wait_for()
    return user.settle().reads("A failure that nobody hears of")


def test_a_masked_failure_is_found_replayed_and_fixed(user):
    mask(user).click("Replay it").outcome_is("Succeeded with failures").page.go_back()
    user.settle().click("See the fix")
    expect(user.page.locator("#verdict")).to_contain_text("changes from Succeeded with failures to Failed")
    expect(user.page.locator(".diff")).to_contain_text("NONE_FAILED")
    user.click("Make this change").reads("No findings")
    expect(user.messages).to_contain_text("Done: add a last task that fails the run.")
    user.press("Control+z").reads("1 finding")


def test_a_dismissed_finding_stays_so_through_a_rename_and_can_be_brought_back(user):
    mask(user).click("Dismiss", user.drawer).reads("No finding concerns this task")
    user.click("Design").rename("cleanup", "tidy").press("Escape").click("Check").reads("No findings")
    user.click("Dismissed").click("Bring back").reads("1 finding", "tidy can still run")


def test_asking_about_a_task_a_failure_and_an_edit(user):
    mask(user).click("Ask").reads("cleanup runs in every run").select("build").reads("load", "Yes.", "nobody hears")
    user.click("Heat map").sees(load="Stops 1 task", build="Stops nothing")
    user.select("load").reads("1 task can end Upstream failed: build", "Succeeded with failures")
    user.click("Versions").reads("The run's result can differ").sees(cleanup="Can end otherwise")
    user.click("Side by side")
    expect(user.page.locator("#verdict")).to_contain_text("changes from Failed to Succeeded with failures")


ALERTING = """
CREATE TASK extract AS SELECT 1;
CREATE TASK build AFTER extract AS SELECT 2;
CREATE TASK alert AFTER build WHEN SYSTEM$PREDECESSORS_STATE('AT_LEAST_ONE_FAILED') AS SELECT 3;
"""


def test_a_snowflake_alert_that_misses_a_failure_is_found_and_fixed(user):
    user.open_text(ALERTING).card("ALERT").locator(".badge").click()
    user.page.locator(".finding").wait_for()
    user.settle().reads("BUILD is then only Skipped", "return values and streams").click("See the fix")
    user.click("Make this change").reads("No findings")
    user.click("Heat map").select("EXTRACT").reads("1 task can end Skipped: BUILD", "It can set off: ALERT")
