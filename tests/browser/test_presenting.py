"""A teacher with a clicker; a course page with a frame; a file with no server."""

import threading
from itertools import pairwise

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from werkzeug import Response
from werkzeug.serving import make_server

from webapp.learn.lessons import lessons

ORDERS = '/jobs/sample-nightly_orders/replay?scenario={"tasks":{"load_customers":{"attempts":["fail"]}}}'
PROJECTORS = [(1920, 1080), (1280, 720), (1024, 768)]


def present(user, path=ORDERS):
    user.visit(path).page.keyboard.press("p")
    return slide(user)


def slide(user):
    shown = user.page.locator(".slide:visible")
    shown.wait_for()
    return shown


def card(within, key):
    return within.locator(f'.card[data-task="{key}"]:visible')


def told(user):
    return " ".join(slide(user).locator(".spoken").inner_text().split())


def ask(user):
    user.press("q")
    hands = slide(user).locator(".hands")
    hands.wait_for()
    return hands


def serious(page):
    violations = Axe().run(page).response["violations"]
    return [(each["id"], each["nodes"][0]["html"]) for each in violations if each["impact"] in ("serious", "critical")]


def test_a_clicker_reveals_a_step_at_a_time_and_nothing_later(user):
    shown = present(user)
    assert "fail" not in user.page.locator("body").inner_text().lower().replace("at least one failed", "")
    expect(shown.locator(".bolt:visible")).to_have_count(0)
    user.press("i")
    expect(shown.locator(".injected")).to_contain_text("load_customers fails")
    expect(shown.locator(".bolt:visible")).to_have_count(1)
    user.page.wait_for_function("() => document.fullscreenElement")

    user.press("PageDown", "ArrowRight", "Space", "ArrowDown", "PageUp")
    assert "load_customers failed" in told(user)
    expect(card(shown, "reconcile")).to_contain_text("Blocked")
    card(shown, "reconcile").click()
    assert "load_orders" in told(user)
    assert "Upstream failed" not in shown.inner_text()

    user.page.evaluate("window.isTheSamePage = true")
    user.press("Escape", "F5", "Escape", "b")
    expect(user.page.locator(".blank")).to_be_visible()
    user.press("PageDown")
    expect(user.page.locator(".blank")).to_be_hidden()
    assert user.page.evaluate("window.isTheSamePage")
    assert "load_customers failed" in told(user)

    user.page.reload()
    assert "load_customers failed" in told(user)
    user.press(*["PageDown"] * 20)
    assert "The run ended Failed" in told(user)
    user.page.keyboard.press("x")
    user.page.locator("#workbench").wait_for()


def test_routine_steps_can_be_passed_over(user):
    shown = present(user)
    user.click("Every step").press("Space")
    assert "load_customers failed" in told(user)
    assert "After 2 routine steps" in told(user)
    user.press("s", "Home", "Space", "Space")
    expect(shown.locator(".clock")).to_have_text("1:00")
    expect(card(shown, "refresh_dashboard")).to_contain_text("Upstream failed")
    assert "load_customers failed" in told(user)
    user.press("Space")
    assert "The run ended" not in told(user)
    assert "The run ended" in told(user.press("Space"))


def test_a_show_of_hands(user):
    shown = present(user)
    user.press(*["PageDown"] * 3)
    card(shown, "reconcile").click()
    hands = ask(user)
    expect(hands.locator("h2")).to_contain_text("reconcile")
    expect(hands.locator(".tick-mark:visible, .belief:visible, .reasons:visible")).to_have_count(0)
    user.press("1", "2", "Enter", "7", "7", "Backspace")
    hands.locator(".choice").nth(2).click(click_count=2)
    user.page.reload()
    expect(hands.locator(".count").first).to_have_text("12")
    assert hands.locator(".count").all_inner_texts()[:3] == ["12", "7", "2"]
    assert serious(user.page) == []

    user.press("PageDown")
    expect(hands.locator(".choice", has=user.page.locator(".tick-mark:visible"))).to_contain_text("Upstream failed")
    expect(hands.locator(".belief").first).to_be_visible()
    user.press("PageDown")
    expect(hands.locator(".reasons")).to_contain_text("because load_customers failed")
    user.press("PageDown")
    expect(hands).to_have_count(0)
    assert "load_orders succeeded" in told(user)


def test_a_question_that_cannot_be_made_is_explained(user):
    user.open_text('{"tasks": [{"task_key": "a", "notebook_task": {}}]}')
    present(user, user.page.url.replace("/design", "/replay") + '?scenario={"tasks":{"a":{"attempts":["hang"]}}}')
    user.press("q")
    expect(user.page.locator(".remark")).to_contain_text("No fair question")


_TOO_SMALL_OR_CUT = """() => [...document.querySelectorAll('.slide:not([hidden]) [data-fit]')].some((box) =>
  box.scrollHeight > box.clientHeight || parseFloat(getComputedStyle(box).fontSize) < innerHeight / 55)"""


@pytest.mark.parametrize(("size", "scheme"), list(zip(PROJECTORS, ("light", "dark", "light"), strict=True)))
def test_a_lesson_from_its_title_to_its_last_checkpoint(arrive, size, scheme):
    user, lesson = arrive(*size, color_scheme=scheme), lessons()["run-if"]
    shown = present(user, "/learn/run-if")
    user.press("PageDown")
    expect(shown).to_contain_text("There are six conditions")
    user.press("s", *["PageDown"] * len(lesson.text))
    assert "Three conditions judge" not in told(user)
    assert card(shown, "fetch_bank").locator(".name").bounding_box()["height"] > size[1] / 36
    seen = []
    while not shown.locator(".recap").count():
        seen.append(shown.inner_text())
        assert not user.page.evaluate(_TOO_SMALL_OR_CUT), user.page.url
        user.page.keyboard.press("PageDown")
    assert any("Three conditions judge" in text for text in seen)
    assert sum("Checkpoint" in text for text in seen) == 3 * len(lesson.checkpoints)
    for _ in range(2):
        user.press("PageUp")
        assert serious(user.page) == []


def test_a_large_job_is_followed(user):
    keys = [f"t{n}" for n in range(60)]
    tasks = "".join(f"- {{task_key: {key}, depends_on: [{{task_key: {above}}}]}}\n" for above, key in pairwise(keys))
    user.open_text(f"tasks:\n- {{task_key: t0}}\n{tasks}")
    shown = present(user, user.page.url.replace("/design", "/replay") + "?step=100")
    user.press("s", "s", "PageDown")
    assert "t50 started" in told(user)
    expect(card(shown, "t50")).to_be_in_viewport(ratio=1)
    assert card(shown, "t50").bounding_box()["width"] > 200
    expect(card(shown, "t0")).not_to_be_in_viewport()
    user.press("z")
    expect(card(shown, "t0")).to_be_in_viewport()


@pytest.mark.parametrize("sandbox", ["", 'sandbox="allow-scripts"'])
def test_a_course_page_on_another_origin_frames_the_replay(user, sandbox):
    user.visit(f"{ORDERS}&step=2").click("More for this job").click("Share this moment")
    snippet = user.page.locator("#embed-snippet").inner_text().replace("<iframe", f"<iframe {sandbox}")
    page = f'<!doctype html><link rel="icon" href="data:,">{snippet}'
    course = make_server("127.0.0.1", 0, Response(page, mimetype="text/html"), threaded=True)
    threading.Thread(target=course.serve_forever, args=[0.02], daemon=True).start()
    try:
        user.page.context.clear_cookies()
        user.page.goto(f"http://localhost:{course.port}/")
        frame = user.page.frame_locator("iframe")
        frame.get_by_role("button", name="Step forward").click()
        expect(card(frame, "load_customers")).to_contain_text("Failed")
        user.page.keyboard.press("PageDown")
        expect(card(frame, "load_orders")).to_contain_text("Succeeded")
        assert user.page.context.cookies() == []
    finally:
        course.shutdown()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_the_file_plays_presents_and_asks_with_no_request(arrive, tmp_path, scheme):
    user = arrive(color_scheme=scheme).visit(ORDERS).click("More for this job")
    with user.page.expect_download() as download:
        user.page.get_by_role("link", name="Replay as one HTML file").click()
    file = tmp_path / download.value.suggested_filename
    download.value.save_as(file)
    requests = []
    user.page.on("request", lambda request: request.url.startswith("data:") or requests.append(request.url))
    user.page.goto(file.as_uri())

    card(user.page, "reconcile").click()
    expect(user.page.locator(".telling:visible")).to_contain_text("because load_customers failed")
    expect(user.page.locator(".telling:visible .grade")).to_have_text("Documented")
    assert user.page.evaluate("[...document.fonts].map((font) => font.status)") == ["loaded"]
    assert serious(user.page) == []
    user.press("p", *["PageDown"] * 3)
    assert "load_customers failed" in told(user)
    ask(user)
    user.press("Space")
    expect(user.page.locator(".tick-mark")).to_be_visible()
    assert serious(user.page) == []
    user.press("x")
    expect(user.page.locator(".exhibit")).to_be_visible()
    assert requests == [file.as_uri()]
