"""Studying on a small screen, by touch."""

import pytest
from browser.answering import card, give
from playwright.sync_api import expect
from web.teaching import wrong_answer

from webapp.learn.generator import generate, question_id
from webapp.store.database import default_url, open_database
from webapp.store.jobs import JobStore
from webapp.store.progress import ProgressStore

TOUCH = {"has_touch": True, "is_mobile": True}


def test_no_page_is_wider_than_the_narrowest_phone(arrive):
    user = arrive(320, 640, **TOUCH)
    gap = generate(question_id(3, 1, kind="gap"))
    paths = ["/learn", "/learn/run-if", "/learn/triggers", "/learn/differences", "/practice?platform=airflow"]
    for path in [*paths, f"/questions/{gap.id}?given={gap.wrongs[0].answer[0]}", "/questions/databuddy.3.5108"]:
        assert user.visit(path).page.evaluate("document.documentElement.scrollWidth") == 320, path
    # That last job is too broad to be shrunk to fit.
    assert user.page.locator(".drawing.narrow .card .body").first.bounding_box()["height"] >= 44


@pytest.mark.parametrize("size", [(390, 844), (844, 390)], ids=["upright", "on its side"])
def test_the_question_and_then_the_reasons_need_no_scrolling(arrive, size):
    user, question = arrive(*size, **TOUCH), generate("3.35005")
    page = user.visit(f"/questions/{question.id}").page
    expect(page.locator("h1")).to_be_in_viewport()
    expect(page.locator(".drawings")).to_be_in_viewport()
    give(user, question, question.answer, touch=True)
    expect(page.locator(".explained p").first).to_be_in_viewport()
    expect(page.get_by_role("link", name="Next question")).to_be_in_viewport()


def test_the_replay_of_an_answer_waits_until_it_is_seen(arrive):
    user, question = arrive(320, 480, reduced_motion="no-preference", **TOUCH), generate("3.35005")
    give(user.visit(f"/questions/{question.id}"), question, wrong_answer(question), touch=True)
    assert user.page.locator("[data-play]").get_attribute("aria-label") == "Play"
    user.page.locator(".drawings").scroll_into_view_if_needed()
    expect(user.page.locator("[data-play]")).to_have_attribute("aria-label", "Pause")


def test_flagging_keeps_a_half_made_painting(arrive, tmp_path):
    user, question = arrive(390, 844, **TOUCH), generate(question_id(1, 77, kind="paint"))
    engine = open_database(default_url(tmp_path))
    test_id = ProgressStore(JobStore(engine)).start_test((question,))
    engine.dispose()
    painted = card(user.visit(f"/mock-tests/{test_id}/1"), question.items[-1])
    painted.tap()
    user.click("Flag for later")
    expect(user.page.get_by_role("button", name="Flag for later")).to_have_attribute("aria-pressed", "true")
    expect(user.page.get_by_role("link", name="Question 1, not answered, flagged")).to_be_visible()
    expect(painted).to_contain_text("Succeeded")
