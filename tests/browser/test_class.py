"""A live class, with a teacher and three phones."""

import re

import pytest
from browser.answering import pick
from playwright.sync_api import expect

from webapp.learn.generator import generate
from webapp.store.classes import ClassStore
from webapp.store.database import default_url, open_database
from webapp.store.jobs import JobStore

PHONE = {"width": 390, "height": 844, "has_touch": True, "is_mobile": True}


def join(phone, link, nickname, code=None):
    phone.visit(link)
    if code:
        phone.page.get_by_label("Code").fill(code)
    phone.page.get_by_label("Nickname").fill(nickname)
    phone.page.get_by_role("button", name="Join").tap()
    return phone.settle()


def answer(phone, text):
    phone.page.locator("button.answer", has_text=text).tap()
    expect(phone.page.locator("#sent")).to_contain_text(re.compile(f"Your answer is in.*{text}", re.DOTALL))


def votes(teacher, text):
    return teacher.page.locator(".votes li", has_text=text).locator(".count")


def test_a_class_predicts_discusses_and_sees_the_answer(arrive):
    teacher = arrive().sample("nightly_orders").select("load_customers").press("f").click("Show to a class")
    teacher.click("Open to the room")
    link = teacher.page.locator("#join-link").get_attribute("href")
    code, room = teacher.page.locator("#code").inner_text(), link.partition("/join")[0]
    assert room not in teacher.page.url

    otter = join(arrive(**PHONE), link, "Otter")
    heron = join(arrive(**PHONE), f"{room}/join", "otter", code.lower())
    expect(heron.page.get_by_role("alert").first).to_contain_text("already called")
    join(heron, link, "<b>Heron</b>")
    expect(teacher.page.locator("#roster .chip")).to_have_text(["Otter", "<b>Heron</b>"])

    teacher.press("PageDown", "PageDown", "PageDown")
    for screen in (otter, teacher):
        expect(screen.page.locator('.drawing:visible [data-id="t-load_customers"]')).to_contain_text("Failed")
    assert "Upstream failed" not in otter.page.content()
    teacher.page.locator('.drawing:visible [data-task="reconcile"]').click()
    teacher.click("Ask what happens next")

    answer(otter, "Upstream failed")
    answer(heron, "Excluded")
    badger = join(arrive(**PHONE), link, "Badger")
    expect(teacher.page.locator("#arrived")).to_contain_text("2 of 3")
    heron.page.reload()
    expect(heron.page.locator("#sent")).to_contain_text("Excluded")
    answer(badger, "Excluded")
    teacher.click("Close the question").click("Show the misconceptions")
    expect(votes(teacher, "Excluded")).to_have_text("2")
    expect(teacher.page.locator(".beliefs")).to_contain_text("just skipped, as Excluded")
    expect(teacher.page.locator(".votes .right")).to_have_count(0)

    teacher.click("Ask again")
    for phone, text in ((otter, "Upstream failed"), (heron, "Upstream failed"), (badger, "Excluded")):
        answer(phone, text)
    teacher.press("PageDown").press("PageDown")
    expect(votes(teacher, "Upstream failed")).to_have_text("1 → 2")
    expect(teacher.page.locator("#score")).to_have_text("2 of 3 were right, against 1 of 3 the time before.")
    expect(heron.page.locator("#verdict")).to_have_text("Right")
    expect(badger.page.locator("#verdict")).to_contain_text("just skipped")
    assert badger.page.evaluate("document.documentElement.scrollWidth") <= 390

    teacher.click("Remove Badger").click("Lock")
    expect(badger.page.locator("h1")).to_contain_text("removed you")
    expect(join(arrive(**PHONE), link, "Stoat").page.get_by_role("alert").first).to_contain_text("locked")

    teacher.click("Ask another").page.get_by_label("Topic").select_option(label="The run's result")
    teacher.click("Generate and ask")
    expect(otter.page.locator("form.asking")).to_be_visible()
    teacher.page.once("dialog", lambda dialog: dialog.accept())
    teacher.click("End class")
    expect(teacher.page.locator("main")).to_contain_text("Otter")
    expect(teacher.page.locator("main")).not_to_contain_text("Badger")
    expect(otter.page.locator("h1")).to_have_text("The class has ended")


def test_an_answer_given_while_the_phone_is_catching_up_gets_its_reply(arrive):
    teacher = arrive().sample("nightly_orders").click("Show to a class").click("Open to the room")
    phone = join(arrive(**PHONE), teacher.page.locator("#join-link").get_attribute("href"), "Otter")
    teacher.click("Ask what happens next")
    expect(phone.page.locator("form.asking")).to_be_visible()
    held = []
    phone.page.route("**/stage?*", lambda route: held.append(route), times=1)
    with phone.page.expect_request("**/stage?*"):
        teacher.click("Close the question")
    phone.page.locator("button.answer").first.tap()
    held[0].continue_()
    expect(phone.page.locator("#stage")).to_contain_text("does not count")
    teacher.click("Reveal")
    expect(phone.page.locator("#stage")).to_have_attribute("data-showing", re.compile("revealed"))


@pytest.fixture
def room(arrive, tmp_path):
    """A student's phone in a class, and a way to ask it a given question."""
    teacher = arrive().sample("nightly_orders").click("Show to a class").click("Open to the room")
    phone = join(arrive(**PHONE), teacher.page.locator("#join-link").get_attribute("href"), "Otter")
    engine = open_database(default_url(tmp_path))
    store = ClassStore(JobStore(engine))
    [going] = store.listing()

    def ask(kind):
        question = generate(f"2.1.any.{kind}")
        store.ask(going.id, question)
        expect(phone.page.locator("#stage")).to_have_attribute("data-showing", re.compile(store.listing()[0].round))
        return question

    yield phone, ask, lambda: [list(each.given.values()) for each in store.rounds(going.id)]
    engine.dispose()


def test_answers_of_several_parts_arrive_whole(room):
    phone, ask, given = room
    questions = []
    for kind in ("paint", "order-tasks", "match"):
        questions.append(question := ask(kind))
        pick(phone, question, question.answer, touch=True)
        expect(phone.page.locator("#sent")).to_contain_text("Your answer is in")
    assert [question.form for question in questions] == ["paint", "order", "match"]
    assert given() == [[question.answer] for question in questions]


def test_an_answer_that_the_network_lost_is_sent_again(room):
    phone, ask, given = room
    question = ask("end-state")
    phone.page.route("**/*", lambda route: route.abort() if route.request.method == "POST" else route.continue_())
    with phone.page.expect_event("requestfailed"):
        pick(phone, question, question.answer, touch=True)
    phone.page.unroute("**/*")
    expect(phone.page.locator("#sent")).to_contain_text("Your answer is in")
    expect(phone.page.locator(".toast")).to_have_count(0)
    assert given() == [[question.answer]]
    phone.errors[:] = [error for error in phone.errors if "ERR_FAILED" not in error and "Failed to fetch" not in error]


def test_progress_continues_on_a_phone_and_stays_the_owners(arrive):
    owner = arrive().new_job().click("Practice").click("Continue on my phone").click("Open to the room")
    link = owner.page.locator("#phone-link").get_attribute("href")
    phone, stranger = arrive(**PHONE).visit(link), arrive()
    assert phone.page.url.endswith("/practice")
    for user, jobs in ((owner, 1), (phone, 1), (stranger, 0)):
        expect(user.click("Jobs").page.get_by_role("link", name="Untitled job")).to_have_count(jobs)
    owner.click("Your workspace").click("Open to the room at").click("Close to the room")
    expect(owner.page.locator("main")).to_contain_text("Only this computer")
    expect(stranger.visit("/").page.get_by_role("link", name="Untitled job")).to_have_count(1)


def test_a_set_is_taken_to_the_class_and_asked_from_any_question(arrive):
    teacher = arrive().visit("/teach/sets/ready-run-if").click("Ask in class").click("Open to the room")
    phone = join(arrive(**PHONE), teacher.page.locator("#join-link").get_attribute("href"), "Otter")
    place = teacher.page.locator("#place")
    teacher.click("Lock").click("First question")
    expect(place).to_have_text("Question 1 of 12")
    teacher.press("PageDown").click("Ask another").click("Pick a question of Dependencies and Run if")
    teacher.page.get_by_role("button", name="Pick the Run if").click()
    expect(place).to_have_text("Question 11 of 12")
    teacher.press("PageDown").press("PageDown").press("PageDown")
    expect(phone.page.locator("form.asking")).to_have_attribute("data-form", "paint")
    teacher.press("PageDown").press("PageDown").click("See the results")
    expect(teacher.page.locator(".figures")).to_contain_text("3 asked")
