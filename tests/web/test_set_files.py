"""A set on paper and in Moodle."""

from base64 import b64decode
from html import unescape
from xml.etree import ElementTree

from msgspec.structs import replace
from web.teaching import new_set, text_of
from web.visiting import Page

from webapp.learn.generator import generate
from webapp.learn.question import Option
from webapp.learn.sets import ready_sets
from webapp.views.teaching.moodle import moodle_xml

MARKUP = '<img src=x> & "]]>"'


def in_moodle(app, question, title="Week one"):
    with app.test_request_context():
        return ElementTree.fromstring(moodle_xml(title, [[question]]))


def words_of(element):
    """Moodle's HTML as a student would read it."""
    html = element.findtext("text")
    return "".join(ElementTree.fromstring(f"<p>{html}</p>").itertext())


def test_a_choice_is_a_multiple_choice_with_its_misconceptions(app):
    question = generate("1.1.failure-is-inherited.end-state")
    _, element = in_moodle(app, question)
    answers = {words_of(answer): answer for answer in element.findall("answer")}
    assert element.get("type") == "multichoice"
    assert {text: answer.get("fraction") for text, answer in answers.items() if answer.get("fraction") != "0"} == {
        "Upstream failed": "100"
    }
    assert "A task below a failure is itself Failed." in words_of(answers["Failed"].find("feedback"))
    assert question.explanation[-1] in words_of(element.find("generalfeedback"))
    file = element.find("questiontext/file")
    assert f'src="@@PLUGINFILE@@/{file.get("name")}"' in element.findtext("questiontext/text")
    assert b64decode(file.text).startswith(b"\x89PNG")


def test_every_other_form_is_a_matching_with_every_option_on_offer(app):
    for kind in ("paint", "match", "order-tasks"):
        question = generate(f"2.3.any.{kind}")
        _, element = in_moodle(app, question)
        pairs = [(words_of(pair), pair.findtext("answer/text")) for pair in element.findall("subquestion")]
        assert element.get("type") == "matching"
        assert [answer for label, answer in pairs if label] == [question.options[n].text for n in question.answer]
        assert {answer for _, answer in pairs} == {option.text for option in question.options}


def test_moodle_s_diagram_withholds_what_the_page_does(app, monkeypatch):
    sheets = []
    monkeypatch.setattr("webapp.views.teaching.moodle.as_png", lambda sheet: sheets.append(sheet) or b"")
    question = generate("1.1.run-if.pick-run-if")
    _, element = in_moodle(app, question)
    assert [card.run_if for card in sheets[0].picture.cards if card.task.key in question.veiled] == ["Run if: ?"]
    assert "Run if: ?" in element.findtext("questiontext/text")


def test_a_user_s_text_stays_text_in_moodle(app):
    question = generate("1.1.failure-is-inherited.end-state")
    options = (Option(MARKUP), *question.options[1:])
    category, element = in_moodle(app, replace(question, prompt=f"{MARKUP}\x01", options=options), "/a/<b>")
    assert category.findtext("category/text") == "$course$/top/ //a//&lt;b&gt;/Question 01"
    assert words_of(element.find("answer")) == MARKUP
    stem = element.findtext("questiontext/text")
    assert stem.count("<img") == 1
    assert MARKUP in unescape(stem)


def test_moodle_gets_variants_of_generated_questions_only(visitor):
    path = new_set(visitor.client, "result")
    visitor.client.post(f"{path}/from-job", data={"job": "sample-nightly_orders"})
    quiz = ElementTree.fromstring(visitor.client.get(f"{path}/moodle.xml").data)
    assert [each.get("type") for each in quiz] == ["category", *["multichoice"] * 3, "category", "multichoice"]
    assert len({each.findtext("questiontext/text") for each in quiz[1:4]}) == 3


def test_a_worksheet_s_key_is_its_own_and_can_be_printed_apart(visitor):
    url = "/teach/sets/ready-run-if/worksheet?sheet=1234&versions=2"
    sheets, keys = (text_of(visitor.client.get(f"{url}&pages={pages}")) for pages in ("questions", "key"))
    for version, seed in (("A", 4 * 1234), ("B", 4 * 1234 + 1)):
        question = ready_sets()["ready-run-if"].question(3, seed)
        [right] = question.answer
        assert question.prompt in sheets.partition(f"Sheet 1234{version}")[2]
        assert f"4 {'ABCD'[right]} ({question.options[right].text})" in keys.partition(f"Sheet 1234{version}")[2]
        assert question.explanation[-1] not in sheets


def test_a_pack_refers_to_nothing_outside_itself(visitor):
    page = Page(visitor.client.get(f"{new_set(visitor.client, 'next')}/pack.html"))
    assert {url[0] if url[0] == "#" else url[:5] for url in page.values("href") + page.values("src")} == {"#", "data:"}


def test_a_question_about_a_calendar_shows_its_events_and_never_the_tasks(app, visitor):
    kinds = ("which-trigger", "run-count", "start-time", "queued-or-skipped")
    sheet = visitor.client.get(f"{new_set(visitor.client, *kinds)}/worksheet?sheet=1234&versions=2").text
    assert ('class="cal-mark' in sheet, 'class="cal-bar' in sheet, "data-task=" in sheet) == (True, False, False)
    for kind in kinds:
        question = generate(f"2.1.any.{kind}")
        stem = in_moodle(app, question).find("question/questiontext")
        assert (stem.find("file"), "<img" in stem.findtext("text")) == (None, False)
        assert stem.findtext("text").count("<li>") == len(question.givens) > 0
