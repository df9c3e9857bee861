"""A set is built, handed out, answered on phones, and taken away."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from browser.answering import give, pick
from playwright.sync_api import expect
from web.teaching import stored_student, wrong_answer

from webapp.learn.platforms.databricks import SYLLABUS
from webapp.learn.sets import QuestionSet, Recipe
from webapp.store.database import default_url, open_database
from webapp.store.handouts import HandoutStore
from webapp.store.jobs import JobStore
from webapp.store.sets import SetStore
from webapp.store.taking import taker_of

PHONE = {"width": 390, "height": 800, "has_touch": True, "is_mobile": True}


@pytest.fixture
def engine(site, tmp_path):
    engine = open_database(default_url(tmp_path))
    yield engine
    engine.dispose()


def add_generated(teacher, topic, kind):
    with teacher.page.expect_response("**/kinds?*"):
        teacher.page.get_by_role("combobox", name="Topic").select_option(topic)
    expect(teacher.page.locator("#kinds [value=compute]")).to_have_count(0)
    teacher.page.locator("#kinds").select_option(kind)
    teacher.click("Add generated")


def test_a_set_is_built_handed_out_and_answered_on_two_phones(arrive, engine):
    teacher = arrive().click("Teach").click("New set")
    page, items = teacher.page, teacher.page.locator("#items .hint")
    teacher.type("Week one")
    add_generated(teacher, "excluded", "paint")
    add_generated(teacher, "all-success", "end-state")
    add_generated(teacher, "result", "result")
    teacher.click("Add from this job")
    expect(items).to_have_count(4)
    teacher.click("Remove question 3")
    expect(items).to_have_count(3)
    teacher.click("Move question 3 up").press("Enter")
    expect(items).to_contain_text(["From a job", "Paint the states", "How a task ends"])
    page.reload()
    expect(page.get_by_label("Title")).to_have_value("Week one")
    teacher.click("All succeeded").click("Show the answer")
    expect(page.locator("#verdict")).to_contain_text("Right")
    teacher.click("Back to the set").click("Hand out").click("Make the link").click("Open to the room")
    link = page.locator("#student-link").inner_text()

    for nickname in ("Otter", "Heron"):
        student = arrive(**PHONE).visit(link)
        if nickname == "Heron":
            student.page.get_by_label("Your nickname").fill("otter")
            expect(student.click("Start").page.get_by_role("alert")).to_contain_text("has that nickname")
        student.page.get_by_label("Your nickname").fill(nickname)
        student.click("Start")
        for number in (1, 2, 3):
            expect(student.page.get_by_text(f"Question {number} of 3")).to_be_visible()
            if number == 2:
                student.visit(link).click("Go on").page.wait_for_selector("form.asking")
            assert student.page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
            question = stored_student(engine, nickname).dealt[-1].question
            errs = nickname == "Heron" and number == 3
            give(student, question, question.wrongs[0].answer if errs else question.answer, touch=True)
            expect(student.page.locator("#verdict h2")).to_have_text("Not quite" if errs else "Right")
            student.click("Next question" if number < 3 else "See your result")
        expect(student.page.locator("h1")).to_have_text(f"{3 - errs} of 3 right")

    expect(page.locator("#by-student tbody tr")).to_contain_text(["Heron 2 of 3", "Otter 3 of 3"], use_inner_text=True)
    expect(page.locator("#misconceptions")).to_contain_text(
        SYLLABUS.misconceptions[question.wrongs[0].misconception].belief
    )
    expect(page.locator("#by-rule li").first).to_contain_text("All succeeded")
    resume = teacher.click("Otter").page.locator("#resume-link").get_attribute("href")
    expect(arrive(**PHONE).visit(resume).click("Go on here").page.locator("h1")).to_have_text("3 of 3 right")
    teacher.click("Results").click("Close the hand-out")
    expect(arrive(**PHONE).visit(link).page.get_by_text("This hand-out is closed.")).to_be_visible()


def test_a_pack_marks_and_replays_every_form_offline(arrive, engine, tmp_path, monkeypatch):
    monkeypatch.setattr("webapp.views.teaching.set_files._fresh_seed", lambda: 1000)
    kinds = ("end-state", "paint", "order-tasks", "match")
    questions = QuestionSet("Four forms", tuple(Recipe(kind=kind, level=1, key=str(n)) for n, kind in enumerate(kinds)))
    teacher = arrive().visit(f"/teach/sets/{SetStore(JobStore(engine)).add(questions)}").click("Export")
    with teacher.page.expect_download() as download:
        teacher.page.get_by_role("link", name="Practice pack").click()
    download.value.save_as(tmp_path / "pack.html")
    user = arrive()
    user.page.context.set_offline(True)
    page = user.visit((tmp_path / "pack.html").as_uri()).page

    for question in questions.questions(1000):
        mistake = question.wrongs[0] if question.form in ("choice", "paint") else None
        pick(user, question, mistake.answer if mistake else wrong_answer(question))
        expect(page.locator("#verdict")).to_contain_text("Not quite")
        if mistake:
            expect(page.locator("#belief")).to_have_text(SYLLABUS.misconceptions[mistake.misconception].belief)
        page.get_by_role("slider").fill("0")
        expect(page.locator(".narration")).to_have_text("The run started.")
        page.locator("[data-goes-on]").click()
    expect(page.locator("h1")).to_have_text("0 of 4 right")

    user.click("Go again, with other jobs")
    for question in questions.questions(1001):
        pick(user, question, question.answer)
        expect(page.locator("#verdict")).to_have_text("Right")
        user.press("Enter")
    expect(page.locator("h1")).to_have_text("4 of 4 right")


def test_every_blank_of_a_worksheet_is_printed_and_nothing_in_colour(arrive):
    page = arrive(color_scheme="dark").visit("/teach/sets/ready-run-if/worksheet?sheet=1234").page
    page.emulate_media(media="print")
    expect(page.locator(".site")).to_be_hidden()
    for form in ("order", "match", "paint"):
        expect(page.locator(f".blanks.{form} i").first).to_be_visible()
    expect(page.locator(".answer-key")).to_have_css("break-before", "page")
    paints = page.locator(".paper *").evaluate_all(
        "all => all.map(e => getComputedStyle(e)).flatMap(style => [style.color, style.fill, style.stroke])"
    )
    assert set(paints) <= {"none", "rgb(0, 0, 0)", "rgb(34, 34, 34)", "rgb(255, 255, 255)"}


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious_in_sets(arrive, scheme):
    user, found = arrive(color_scheme=scheme), []

    def look():
        violations = Axe().run(user.page).response["violations"]
        serious = [each for each in violations if each["impact"] in ("serious", "critical")]
        found.extend((user.page.url, each["id"], each["nodes"][0]["html"][:160]) for each in serious)

    user.visit("/teach/sets/ready-failures").click("Copy and edit")
    look()
    user.click("Hand out").click("Make the link").click("Try it as a student")
    look()
    user.type("Otter").page.locator("button.answer").first.click()
    user.click("Otter · When things go wrong (copy)")
    look()
    user.click("The teacher's page")
    look()
    assert found == []


def test_results_that_come_in_keep_the_table_in_order(arrive, engine):
    handout = HandoutStore(JobStore(engine)).add(QuestionSet("One", (Recipe(kind="result"),)), marks_at_end=False)
    rows = arrive().visit(f"/teach/hand-outs/{handout}").page.locator("#students tr")
    taker_of(engine, handout, "h").join("Heron")
    expect(rows).to_have_count(1)
    for nickname in ("Vole", "Badger", "Otter", "Adder"):
        taker_of(engine, handout, nickname).join(nickname)
    heron = taker_of(engine, handout, "h")
    question = heron.handout.questions.question(0, 1)
    heron.deal(heron.student(), 1, question)
    heron.answer(heron.student(), 1, question.answer)
    expect(rows).to_contain_text(["Adder0", "Badger0", "Heron1", "Otter0", "Vole0"])
    expect(rows).to_have_count(5)
