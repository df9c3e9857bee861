"""Lessons, questions and mock tests, by mouse, keyboard and touch."""

from itertools import zip_longest
from urllib.parse import urlsplit

from browser.answering import card, give
from playwright.sync_api import expect
from web.teaching import wrong_answer

from webapp.formats.snapshot import linked
from webapp.learn.generator import generate, question_id
from webapp.learn.mock_test import LENGTH, SECONDS
from webapp.store.database import default_url, open_database
from webapp.store.jobs import JobStore
from webapp.store.progress import ProgressStore


def asked(user):
    user.page.wait_for_selector("form.asking")
    return generate(urlsplit(user.page.url).path.rpartition("/")[2])


def go_on(user):
    with user.page.expect_navigation():
        user.page.keyboard.press("Enter")
    return user.settle()


def test_a_lesson_is_poked_at_and_finished(user):
    page = user.click("Learn").click("3 Excluded or Upstream failed").page
    expect(card(user, "roll_back")).to_contain_text("Excluded")
    user.click("Fail the first task")
    expect(card(user, "export_files")).to_contain_text("Upstream failed")

    card(user, "log_rollback").click()
    user.click("Fail")
    expect(card(user, "log_rollback")).to_contain_text("Failed")
    card(user, "close_batch").click()
    page.get_by_role("combobox", name="Run if").select_option(label="All done")
    expect(card(user, "close_batch")).to_contain_text("Succeeded")
    page.reload()
    expect(page.locator("#notice")).to_contain_text("log_rollback fails; close_batch has All done")
    user.press(",", ",", ",")
    expect(card(user, "close_batch")).to_contain_text("Running")

    user.click("Check yourself")
    missed = asked(user)
    give(user, missed, wrong_answer(missed))
    expect(page.locator("#verdict")).to_contain_text("Not quite")
    for number in (1, 2, 3):
        go_on(user)
        expect(page.locator(".strip")).to_contain_text(f"Checkpoint {number} of 3")
        question = asked(user)
        assert question.id != missed.id
        give(user, question, question.answer)
        expect(page.locator("#verdict")).to_have_text("Right")
    go_on(user)
    expect(page.locator("h1")).to_have_text("Lesson 3 is done")
    expect(page.locator(".tile", has_text="Done")).to_have_count(1)


def test_a_mock_test_is_put_down_resumed_and_reviewed(arrive, tmp_path):
    user = arrive().click("Practice").click("Start a mock test")
    user.page.wait_for_selector("form.asking")
    engine = open_database(default_url(tmp_path))
    questions = ProgressStore(JobStore(engine)).test(user.page.url.split("/")[-2]).questions
    engine.dispose()
    assert len(questions) == LENGTH
    give(user, questions[0], wrong_answer(questions[0]))
    expect(user.page.locator("#verdict")).to_have_count(0)
    for question in questions[1:5]:
        give(user, question, question.answer)
    user.page.goto("about:blank")

    user = arrive().click("Practice").click("Resume the test")
    expect(user.page.locator(".strip")).to_contain_text(f"Question 6 of {LENGTH}")
    minutes, seconds = map(int, user.page.get_by_role("timer").inner_text().split(":"))
    assert 0 < 60 * minutes + seconds < SECONDS + 1
    for question in questions[5:-1]:
        give(user, question, question.answer)
    user.click("Skip")
    expect(user.page.locator("main")).to_contain_text(f"You have answered {LENGTH - 1} of {LENGTH}")
    user.click("Finish the test")
    expect(user.page.locator("h1")).to_have_text(f"{LENGTH - 2} of {LENGTH} right")
    go_on(user)
    expect(user.page.locator("#verdict")).to_contain_text("Not quite")
    user.click(f"Question {LENGTH}, not answered")
    expect(user.page.locator("#verdict")).to_contain_text("Not answered")


def test_painting_and_ordering_by_touch_on_a_phone(arrive):
    user = arrive(390, 844, has_touch=True, is_mobile=True)
    for kind in ("paint", "order-steps", "match"):
        question = generate(question_id(3, 1, kind=kind))
        user.visit(f"/questions/{question.id}")
        assert user.page.evaluate("document.documentElement.scrollWidth") <= 390
        give(user, question, question.answer, touch=True)
        expect(user.page.locator("#verdict")).to_be_in_viewport()
        expect(user.page.locator("#verdict")).to_have_text("Right")
        assert user.page.evaluate("document.documentElement.scrollWidth") <= 390


def test_digits_answer_and_enter_goes_on(user):
    for kind in ("paint", "order-tasks", "end-state"):
        question = generate(question_id(1, 2, kind=kind))
        user.visit(f"/questions/{question.id}")
        # A task that the job disables comes painted.
        painted = [linked(question.snapshot).tasks[key].disabled for key in question.items]
        typed = [n for n, skipped in zip_longest(question.answer, painted) if not skipped]
        with user.page.expect_navigation():
            for key in [str(n + 1) for n in typed] + ["Enter"] * (question.form != "choice"):
                user.page.keyboard.press(key)
        expect(user.settle().page.locator("#verdict")).to_have_text("Right")
    assert asked(go_on(user)).id != question.id


def test_a_wrong_answer_is_named_replayed_and_opened_in_the_designer(user):
    question = generate(question_id(1, 3, "all-done-always-runs", "end-state"))
    [mistake] = [wrong for wrong in question.wrongs if wrong.misconception == "all-done-always-runs"]
    give(user.visit(f"/questions/{question.id}"), question, mistake.answer)
    expect(user.page.locator("#belief")).to_have_text("An All done task always runs.")
    expect(user.page.locator("li.answer", has_text="Right answer")).to_contain_text("Excluded")
    expect(card(user, question.task)).to_contain_text("Excluded")
    user.page.get_by_role("slider").press("Home")
    expect(card(user, question.task)).to_contain_text("Blocked")
    user.click("Open in the designer")
    user.card(question.task).wait_for()
    user.settle().click("Replay").sees(**{question.task: "Excluded"})
    user.click("Practice")
    expect(user.page.locator(".ways")).to_contain_text("An All done task always runs.")
    assert asked(user.click("Practise my weak spots")).rule == "all-excluded"


def test_a_paused_replay_becomes_a_question(user):
    user.sample("nightly_orders").select("load_customers").press("f").press("Home", ".", ".")
    user.select("reconcile").click("Make a question")
    expect(user.page.locator("form.asking h1")).to_contain_text("reconcile")
    expect(user.page.locator(".drawings")).not_to_contain_text("Upstream failed")
    user.page.locator("button.answer", has_text="Upstream failed").click()
    expect(user.page.locator("#verdict")).to_have_text("Right")


def test_progress_goes_out_and_comes_back(user, tmp_path):
    question = generate(question_id(1, 4))
    give(user.visit(f"/questions/{question.id}"), question, question.answer)
    with user.click("Practice").page.expect_download() as download:
        user.click("Export my progress")
    other = tmp_path / "other.json"
    other.write_text(download.value.path().read_text().replace(question.id, "1.5"))
    user.page.get_by_label("Import progress").set_input_files(other)
    expect(user.messages).to_contain_text("1 new answer")
    expect(user.page.locator("main")).to_contain_text("from 2 answers")
    other.write_text("{}")
    user.page.get_by_label("Import progress").set_input_files(other)
    expect(user.messages).to_contain_text("other.json is not a file that Dagplay exported")
