"""Whole pieces of work, from an empty job to an explained run."""

from playwright.sync_api import expect

DIAMOND = {("extract", "left"), ("extract", "right"), ("left", "join"), ("right", "join"), ("join", "cleanup")}


def reads_the_masked_failure(user):
    user.sees(left="Failed", right="Succeeded", join="Upstream failed", cleanup="Succeeded")
    user.outcome_is("Succeeded with failures")


def test_a_diamond_drawn_with_the_mouse(user):
    user.new_job().rename("task_1", "extract")
    user.drag("extract").type("left").drag("extract").type("right").drag("left").type("join").drag("right", onto="join")
    user.click("Add task").type("cleanup")
    user.drawer.get_by_text("All done", exact=True).click()
    assert user.settle().edges() == DIAMOND

    user.click("Replay").select("left").click("Fail")
    user.page.get_by_label("Speed").select_option("8")
    user.click("Go to the start").sees(left="Blocked", join="Blocked").click("Play")
    expect(user.page.locator("#narration")).to_contain_text("The run ended Succeeded with failures")
    reads_the_masked_failure(user)

    user.select("join").reads(
        "join never started, because left failed.", "Documented", "left failed, because you made it fail"
    )
    expect(user.page.locator(".edge.lit")).to_have_attribute("data-parent", "left")
    user.page.locator(".verdict").click()
    user.reads("Succeeded with failures", "no leaf counts as failed, and the leaves decide", "cleanup leaf")


def test_a_diamond_drawn_with_the_keyboard_alone(user):
    while user.page.evaluate("document.activeElement.textContent") != "New job":
        user.press("Tab")
    user.press("Enter").card("task_1").wait_for()
    user.settle().press("F2").type("extract")
    user.press("a").type("left").press("ArrowLeft", "a").type("right")
    user.press("a").type("join").press("p").type("left")
    user.press("a").type("cleanup").press("i").press("ArrowDown", "ArrowDown", "ArrowDown").press("Escape")
    assert user.edges() == DIAMOND
    expect(user.card("cleanup").locator(".run-if")).to_have_text("All done")

    user.press("2").press("/").type("left").press("f").press("Home").sees(left="Blocked")
    user.press(".").sees(extract="Running").press("End")
    reads_the_masked_failure(user)
    user.press("ArrowRight").reads("join never started, because left failed.")
    user.press("Escape").reads("Succeeded with failures", "the leaves decide")


def test_a_branch_a_loop_and_a_flaky_task_are_built_run_and_repaired(user):
    user.new_job().rename("task_1", "count_rows")
    user.drag("count_rows").type("has_rows").choose("Type", "If/else condition")
    user.drawer.get_by_label("Left operand").fill("")
    user.page.keyboard.type("{{values")
    user.press("Enter").type("rows").choose("Operator", "> (compares numbers)").fill("Right operand", "0")
    expect(user.drawer.get_by_label("Left operand")).to_have_value("{{tasks.count_rows.values.rows}}")
    user.sees(has_rows="rows > 0")

    user.drag("has_rows", outcome="false").type("log_empty")
    user.drag("has_rows", outcome="true").type("each_region").choose("Type", "For each")
    user.fill("Inputs", '["eu", "us", "apac"]').fill("Concurrency", "2")
    user.drag("each_region").type("publish").click("Retries and timeouts").fill("Retries", "1")

    user.click("Replay").select("has_rows").reads("has_rows takes its true branch")
    user.select("count_rows").fill("It sets rows", "120").select("has_rows").reads("120 > 0 compares numbers")
    user.select("publish").choose("Behaviour", "Fails twice, then succeeds")
    user.sees(log_empty="Excluded", each_region="Succeeded", publish="Failed").outcome_is("Failed")
    user.select("each_region").click("Make iteration 1 fail").sees(each_region="Failed", publish="Upstream failed")

    user.click("Run").press("End").press("Escape", "Escape").click("Repair run")
    user.reads("2 tasks will be judged again").choose("In the repair, publish", "Fails").reads("It would end Failed")
    user.click("Repair run", user.drawer).press("End").sees(each_region="Succeeded", publish="Failed")

    user.click("Repair run").click("Change settings first").fill("Retries", "2").click("Back to the repair")
    user.reads("max_retries").choose("In the repair, publish", "Fails twice, then succeeds")
    user.click("Repair run", user.drawer).press("End").sees(publish="Succeeded").outcome_is("Succeeded")
    expect(user.drawer.locator("#passes .pill")).to_have_text(["Failed", "Failed", "Succeeded"])
    user.click("Original run").sees(each_region="Failed", publish="Upstream failed")

    user.click("Runs · 1")
    expect(user.page.locator(".history")).to_contain_text("after 2 repairs")
