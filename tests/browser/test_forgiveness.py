"""Nothing that the user did is lost, and any of it can be taken back."""

from contextlib import contextmanager

from browser.test_design import CHAIN
from browser.test_replay import chips
from playwright.sync_api import expect


@contextmanager
def unanswered(user):
    """The server hears nothing until the block ends."""
    held = []
    user.page.route("**/jobs/**", lambda route: held.append(route) if holding else route.continue_())
    holding = True
    yield user.page
    holding = False
    for route in held:
        route.continue_()
    user.settle()


def test_back_retraces_the_tabs(user):
    user.open_text(CHAIN).select("b").click("Replay").click("Fail").click("Design").click("Runs")
    for tab, word in (("Design", "Task"), ("Replay", "Failed"), ("Replay", "Succeeded"), ("Design", "Task")):
        user.page.go_back()
        expect(user.page.locator(".job-bar [aria-current]")).to_have_text(tab)
        user.sees(b=word).settle()


def test_gestures_made_before_a_rename_is_answered_follow_it(user):
    user.open_text(CHAIN).select("a")
    with unanswered(user) as page:
        for key in ("first", "second"):
            user.drawer.get_by_label("Task key").fill(key)
            page.keyboard.press("Enter")
        for key in "ba":
            user.card(key).locator(".name").click()
        page.keyboard.press("x")
    user.sees(second="Disabled", b="Will be disabled")


def test_a_key_that_is_used_again_no_longer_leads_to_the_renamed_task(user):
    user.open_text("{name: Child, tasks: [{task_key: step}]}").visit("/").new_job().rename("task_1", "load")
    user.press("a", "Escape").choose("Type", "Run Job").choose("Job", "Child")
    user.click("Replay").click("Step into Child").click("Untitled job")
    expect(user.page.locator(".card.selected")).to_have_attribute("data-task", "task_1")


def test_a_refused_value_outlasts_other_edits_and_is_told_to_one_who_moved_on(user):
    user.open_text(CHAIN).select("b").click("Retries and timeouts")
    timeout = user.drawer.get_by_label("Timeout", exact=True)
    timeout.fill("soon")
    user.press("Tab")
    expect(user.messages).to_contain_text("Timeout was not changed to “soon”")
    user.fill("Retries", "2")
    expect(timeout).to_have_value("soon")
    expect(timeout).to_have_attribute("aria-invalid", "true")
    user.select("c")
    expect(timeout).to_have_value("")
    expect(user.drawer.locator("[aria-invalid], .field-error:not(:empty)")).to_have_count(0)


def test_a_value_refused_after_its_task_was_left_is_quoted(user):
    user.open_text(CHAIN).select("b").click("Retries and timeouts")
    user.drawer.get_by_label("Timeout", exact=True).fill("soon")
    user.select("c")
    expect(user.messages).to_contain_text("Timeout was not changed to “soon”")
    expect(user.drawer.get_by_label("Timeout", exact=True)).to_have_value("")
    expect(user.drawer.locator("[aria-invalid], .field-error:not(:empty)")).to_have_count(0)


def test_a_new_row_is_saved_on_leaving_it_to_the_task_it_was_typed_for(user):
    user.open_text(CHAIN).select("c").click("Parameters").drawer.get_by_label("New parameter's key").click()
    user.page.keyboard.type("mode")
    user.press("Tab").page.keyboard.type("full")
    user.select("a").select("c")
    expect(user.drawer.get_by_label("Value of mode")).to_have_value("full")
    expect(user.drawer.get_by_label("New parameter's key")).to_have_value("")


def test_undo_brings_a_deleted_task_back_with_its_what_ifs(user):
    user.open_text(CHAIN).click("Replay").select("a").click("Fail").click("Design").press("Delete")
    expect(user.messages).to_contain_text("Deleted a. c still refers to it")
    user.sees(c="Bad reference").click("Undo").click("Replay").sees(a="Failed")


def test_undo_takes_back_what_ifs_before_edits(user):
    user.open_text(CHAIN).rename("a", "load").click("Replay").select("b").press("f").select("c").press("x")
    expect(chips(user.press("Control+z"))).to_have_text(["b fails"])
    expect(chips(user.click("Undo"))).to_have_count(0)
    expect(chips(user.click("Redo").click("Redo"))).to_have_text(["b fails", "c is disabled"])
    assert user.click("Undo").click("Undo").click("Undo").tasks() == ["a", "b", "c"]


def test_a_quick_undo_takes_back_the_what_if_that_is_still_on_its_way(user):
    user.open_text(CHAIN).rename("a", "load").click("Replay").select("b")
    with unanswered(user) as page:
        page.keyboard.press("f")
        user.card("c").locator(".name").click()
        for key in ("x", "Control+z", "Control+z", "Control+y"):
            page.keyboard.press(key)
    expect(chips(user)).to_have_text(["b fails"])
    expect(chips(user.click("Redo"))).to_have_text(["b fails", "c is disabled"])
    assert user.tasks() == ["load", "b", "c"]
