"""A lesson about calendars has no run to step through, which its presentation must do without."""

from playwright.sync_api import expect


def test_a_lesson_of_calendars_is_presented_to_its_last_checkpoint(arrive):
    user = arrive(1280, 720)
    user.visit("/learn/triggers/present#slide=7")
    page = user.page
    expect(page.locator(".slide:visible .calendar")).to_contain_text("Waiting for quiet")
    for _ in range(4):
        page.keyboard.press("ArrowRight")
    shown = page.locator(".slide:visible .calendar:visible")
    expect(shown).not_to_contain_text("Running")
    page.keyboard.press("ArrowRight")
    expect(shown).to_contain_text("Running")
