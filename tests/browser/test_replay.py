"""Breaking a run, and moving through it."""

import pytest
from playwright.sync_api import expect


def chips(user):
    return user.page.locator(".what-if .chip > span")


def test_one_click_in_the_gallery_plays_a_sample(user):
    user.click("Nightly orders").sees(load_orders="Running").click("Pause")
    assert user.states()["cleanup"] == "Blocked"


@pytest.mark.parametrize("sample", ["Month-end close", "Regional sales", "Claims"])
def test_each_moment_in_the_browser_is_the_one_the_server_renders(arrive, sample):
    user, other = arrive(), arrive(java_script_enabled=False)
    user.page.get_by_role("link", name=sample).first.click()
    user.page.locator("#play").wait_for()
    user.settle().press("End")
    for keys in ([",", ",", ","], [",", ",", ",", ",", ",", "."], ["Home", ".", "."]):
        other.visit(user.press(*keys).page.url)
        for selector in ("#graph .card", "#narration", "#clock", "#drawer"):
            assert user.page.locator(selector).all_text_contents() == other.page.locator(selector).all_text_contents()


def test_failing_from_a_paused_moment_keeps_what_came_before(user):
    user.sample("nightly_orders").press("Home", ".", ".")
    track = user.page.locator("#track").bounding_box()
    user.page.mouse.click(track["x"] + track["width"] * 30.5 / 180, track["y"] + 12)
    expect(user.page.locator("#clock")).to_have_text("0:30")
    user.select("load_orders").click("Fail it").sees(
        load_orders="Failed", load_customers="Running", reconcile="Blocked"
    )
    expect(chips(user)).to_have_text(["load_orders fails at 0:30"])
    user.press(",").sees(load_orders="Running").press("End").sees(reconcile="Upstream failed", page_on_call="Succeeded")


def test_canceling_the_run_offers_the_other_reading(user):
    user.sample("nightly_orders").fill("The run is canceled at", "1:30").outcome_is("Canceled")
    user.select("cleanup").sees(cleanup="Upstream canceled").reads("Assumed", "study guides")
    user.click("Replay the other reading").sees(cleanup="Succeeded").outcome_is("Canceled")


def test_a_partial_run_by_clicking_and_by_typing(user):
    user.sample("nightly_orders").click("Partial run").select("load_orders")
    user.sees(load_orders="Not selected", reconcile="Succeeded")
    user.page.get_by_label("Tasks to run").fill("+reconcil")
    expect(user.press("Enter").page.locator(".banner")).to_contain_text("Did you mean “reconcile”?")
    user.press("End").type("e").sees(load_orders="Succeeded", cleanup="Not selected").click("Done")
    expect(chips(user)).to_have_text(["Only +reconcile"])


def test_chips_are_saved_removed_and_retraced_by_back(user):
    user.sample("nightly_orders").select("load_orders").click("Cancel").fill("Duration", "5m")
    user.select("cleanup").click("Disable for this run")
    injected = ["load_orders is canceled half way", "cleanup is disabled", "load_orders takes 5m"]
    expect(chips(user)).to_have_text(injected)
    user.page.go_back()
    expect(chips(user)).to_have_count(2)
    user.settle().page.go_forward()
    expect(chips(user)).to_have_count(3)
    user.settle().click("What if").page.get_by_label("Scenario name").fill('"Bad" <night>')
    user.press("Enter").click("Remove: load_orders is canceled half way").sees(load_orders="Succeeded")
    user.click("What if").click('"Bad" <night>').sees(load_orders="Canceled", reconcile="Upstream canceled")
    expect(chips(user)).to_have_text(injected)


def test_the_scrubber_the_log_and_the_list_share_one_clock_and_selection(user):
    user.sample("nightly_orders").click("Events").page.locator(".events button", has_text="reconcile started").click()
    user.settle().sees(reconcile="Running").reads("reconcile started")
    expect(user.page.locator("#clock")).to_have_text("1:00")
    expect(user.click("List").page.locator(".task-list [aria-current]")).to_contain_text("Running")
    box = user.page.get_by_label("Step", exact=True).bounding_box()
    user.page.mouse.click(box["x"] + 2, box["y"] + box["height"] / 2)
    expect(user.page.locator(".task-list [aria-current]")).to_contain_text("Blocked")


def test_another_run_if_is_compared_in_two_clicks(user):
    user.sample("nightly_orders").select("load_orders").click("Fail").select("refresh_dashboard")
    user.click("Compare with another Run if").click("All done", user.drawer)
    expect(user.page.locator("#verdict")).to_contain_text("from Failed to Succeeded with failures")
    expect(user.page.locator(".differences tbody th")).to_have_text(["refresh_dashboard"])
    user.click("Use All done").outcome_is("Succeeded with failures")


def test_a_past_run_outlives_edits_and_is_compared(user):
    user.new_job().press("a").type("publish").click("Run").press("End").select("task_1").click("Fail").click("Run")
    user.click("Run").click("Design").rename("task_1", "load").click("Runs · 2")
    expect(user.page.locator(".matrix tbody th")).to_have_text(["load", "publish", "task_1"])
    user.click("Compare the two ticked")
    expect(user.page.locator("#verdict")).to_contain_text("from Succeeded to Failed")
    user.click("Run 2").sees(task_1="Failed", publish="Upstream failed")


def test_a_called_job_is_picked_stepped_into_and_broken(user):
    user.open_text("{name: Child, tasks: [{task_key: step}]}").visit("/").new_job()
    user.choose("Type", "Run Job").choose("Job", "Child").sees(task_1="Runs Child")
    user.click("Replay").click("Step into Child").select("step").click("Fail").sees(step="Failed")
    user.click("Untitled job").sees(task_1="Failed").reads("task_1 › step failed")

    user.visit("/").click("Child").select("step").choose("Type", "Run Job").choose("Job", "Untitled job")
    user.reads("call each other in a circle", "Child → Untitled job → Child")


def test_parameters_and_notifications_are_edited_and_explained(user):
    user.new_job().click("Parameters").fill("New parameter's key", "mode").fill("Value of mode", "delta")
    user.press("Escape", "Escape").click("Job parameters").fill("New parameter's key", "mode").fill(
        "Value of mode", "full"
    )
    user.click("Replay").select("task_1").reads("It wins over the task's delta")
    user.click("Fail").reads("No failure notification goes out for task_1")
    user.click("Design").click("Notifications").fill("On failure", "team@example.com, webhook pager")
    user.click("Replay").reads("team@example.com, webhook pager", "1:00 · failure of task_1")


def test_a_hang_never_ends_until_it_has_a_timeout(user):
    user.new_job().click("Replay").choose("Behaviour", "Hangs").outcome_is("Running")
    expect(user.page.locator("#narration")).to_contain_text("never ends")
    user.click("Design").click("Retries and timeouts").fill("Timeout", "10m").click("Replay").sees(task_1="Timed out")


def test_a_choice_is_changed_in_one_click(user):
    user.sample("month_end")
    before = user.states()
    assert user.click("Take the false branch").states() != before


def test_the_rules_page_tries_a_condition(user):
    user.click("Rules").page.get_by_role("combobox", name="Parent B").select_option(label="Excluded")
    result = user.page.locator("#trial-result [role=status]")
    expect(result).to_contain_text("started, because parent A succeeded and parent B was Excluded")
    user.page.get_by_role("combobox", name="Run if").select_option(label="All failed")
    expect(result.locator(".pill")).to_have_text("Excluded")
    user.page.reload()
    expect(result.locator(".pill")).to_have_text("Excluded")
