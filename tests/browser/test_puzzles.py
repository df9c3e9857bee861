"""Solving puzzles with real gestures."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect


def verdict(user):
    return user.page.get_by_role("region", name="Verdict")


def test_a_counter_example_is_watched_and_the_job_is_mended(user):
    user.visit("/practice").page.get_by_role("link", name="All done, and not done").click()
    expect(verdict(user)).to_contain_text("When nothing fails and files is 0, unmount never starts")
    user.settle().click("Watch it").press("End").sees(import_files="Excluded", unmount="Excluded")
    expect(user.page.get_by_role("list", name="The need")).to_be_in_viewport()

    hints = user.page.locator(".puzzle-hints p:visible")
    expect(hints).to_have_count(0)
    user.click("Fix the job").click("Hint 1 of 3")
    expect(hints).to_have_count(1)
    user.drag("import_files", None).type("spare")
    expect(hints).to_have_count(1)
    user.page.reload()
    assert "spare" in user.settle().tasks()
    assert "spare" not in user.click("Start over").tasks()

    user.drag("mount", "unmount")
    expect(verdict(user)).to_contain_text("Solved")
    assert Axe().run(user.page).violations_count == 0
    user.click("Next puzzle")
    expect(user.page.get_by_role("heading", name="Either reason will do")).to_be_visible()
    assert Axe().run(user.page).violations_count == 0
    expect(user.visit("/practice").page.locator("#puzzles")).to_contain_text("1 of 18 puzzles solved")


def test_a_puzzle_is_solved_by_keys_alone(user):
    user.visit("/practice/puzzles/stale-report").press("h", "h")
    expect(user.page.locator(".puzzle-hints p:visible")).to_have_count(2)
    user.press("v").press("End").sees(send_report="Succeeded")
    user.press("1").press("p").type("load_orders")
    expect(verdict(user)).to_contain_text("Solved")
    user.press("n")
    expect(user.page.get_by_role("heading", name="Scratch tables left behind")).to_be_visible()


def test_on_a_phone_the_score_stays_in_sight_while_editing(arrive):
    user = arrive(390, 800).visit("/practice/puzzles/left-behind")
    user.select("drop_scratch").drawer.get_by_role("radio", name="All done").check()
    score = user.page.locator("#puzzle-score")
    expect(score).to_contain_text("Solved")
    expect(score).to_be_in_viewport()
    assert user.page.evaluate("document.documentElement.scrollWidth") == 390
    score.click()
    expect(verdict(user).get_by_role("link", name="Next puzzle")).to_be_in_viewport()
