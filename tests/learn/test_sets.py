"""Sets, their variants, and the results of a group."""

import csv
import io

import pytest
from msgspec.structs import replace

from webapp.learn.generator import generate
from webapp.learn.handout import Handout, Student
from webapp.learn.names import folded, tidied
from webapp.learn.plain import answer_in_words
from webapp.learn.results import Results, mark_of, results_csv
from webapp.learn.sets import OwnQuestion, QuestionSet, Recipe, ready_sets
from webapp.model.errors import BadInputError

FAILURE = generate("1.1.failure-is-inherited.end-state")
HANDLER = generate("1.1.all-failed-means-any.end-state")


def believing(question, misconception):
    return next(wrong.answer for wrong in question.wrongs if wrong.misconception == misconception)


@pytest.mark.parametrize("name", ["ready-run-if", "ready-failures", "ready-control-flow"])
def test_a_ready_set_takes_twenty_minutes_and_differs_by_seed(name):
    ready = ready_sets()[name]
    assert ready.minutes == 20
    for item, one, other in zip(ready.items, ready.questions(1), ready.questions(2), strict=True):
        item.check()
        assert item.kind in ("", one.kind)
        assert one.snapshot != other.snapshot
        assert not one.id


def test_one_recipe_twice_in_a_set_gives_two_questions():
    first, second = QuestionSet("Twice", (Recipe("run-if"),) * 2).questions(5)
    assert first.snapshot != second.snapshot


@pytest.mark.parametrize("kind", ["end-state", "paint", "match", "order-tasks"])
def test_shuffled_options_keep_every_answer_s_meaning(kind):
    def meanings(question):
        return [answer_in_words(question, each.answer) for each in (question, *question.wrongs)]

    original = generate(f"2.3.any.{kind}")
    variants = [QuestionSet("Own", (OwnQuestion("Own", original),)).question(0, seed) for seed in range(8)]
    assert len({variant.options for variant in variants}) > 2
    assert all(meanings(variant) == meanings(original) for variant in variants)


def test_a_variant_depends_on_the_secret_the_hand_out_and_the_student():
    handout, student = Handout("h", 0, QuestionSet("One", (Recipe(),))), Student("s", "Otter", 0)
    own = handout.variant("secret", student, 1)
    assert handout.variant("secret", student, 1) == own
    assert handout.variant("other", student, 1) != own
    assert replace(handout, id="g").variant("secret", student, 1) != own
    assert handout.variant("secret", replace(student, id="t"), 1) != own


@pytest.mark.parametrize(
    ("typed", "kept"),
    [(" Sea \n Otter\x00", "Sea Otter"), ("e\u0301lan", "élan"), ("\u202eOtter", "Otter"), ("a\u200db", "a\u200db")],
)
def test_a_name_is_tidied(typed, kept):
    assert tidied(typed, "nickname", 30) == kept


@pytest.mark.parametrize("typed", ["", " \t", "\u200d \u200d", "x" * 31])
def test_a_name_that_is_blank_or_long_is_refused(typed):
    with pytest.raises(BadInputError):
        tidied(typed, "nickname", 30)


def test_names_that_look_alike_are_one():
    assert folded("\uff2ftter") == folded("OT\u200cTER") != folded("Heron")


def test_results_by_student_by_rule_and_by_misconception():
    inherited, any_will_do = believing(FAILURE, "failure-is-inherited"), believing(HANDLER, "all-failed-means-any")
    marks = [
        mark_of("Otter", 1, FAILURE, inherited),
        mark_of("Otter", 2, FAILURE, inherited),
        mark_of("Otter", 3, HANDLER, any_will_do),
        mark_of("heron", 1, FAILURE, FAILURE.answer),
        mark_of("heron", 3, HANDLER, any_will_do),
    ]
    results = Results(marks, ["Vole"], 4)
    assert [(name, each.right, each.answered) for name, each in results.by_student.items()] == [
        ("heron", 1, 2),
        ("Otter", 0, 3),
        ("Vole", 0, 0),
    ]
    assert [(rule, each.right, each.answered) for (_, rule), each in results.by_rule.items()] == [
        ("all-failed", 0, 2),
        ("all-success", 1, 3),
    ]
    assert [(belief.id, students) for belief, students in results.overall.beliefs] == [
        ("all-failed-means-any", 2),
        ("failure-is-inherited", 1),
    ]
    assert results_csv(results).decode().split("\r\n")[:2] == [
        '\ufeff"Student","Right","Answered","Out of","Q1","Q2","Q3","Q4","Misconceptions"',
        '"heron",1,2,4,1,"",0,"","One failed parent is enough for All failed."',
    ]


def first_cell(name):
    text = results_csv(Results([mark_of(name, 1, FAILURE, FAILURE.answer)])).decode("utf-8-sig")
    return list(csv.reader(io.StringIO(text)))[1][0]


@pytest.mark.parametrize("name", ["=1+1", "+A1", "-A", "@SUM(A:A)", "\uff1dA", "007", "1e5", "3/4", "Okt 5", "TRUE"])
def test_a_name_that_a_spreadsheet_would_read_is_marked_as_text(name):
    assert first_cell(name) == f"'{name}"


@pytest.mark.parametrize("name", ["Otter", "カワウソ", "Выдра", "قضاعة", 'Otter, "the" ;=A'])
def test_any_other_name_is_left_alone(name):
    assert first_cell(name) == name


def test_every_question_of_a_mixed_set_names_its_platform_once_and_a_plain_set_names_none():
    plain = QuestionSet("Plain", (Recipe(key="1"), OwnQuestion("Mine", FAILURE, "2")))
    mixed = plain.with_items(Recipe(key="3", platform="airflow"))
    named = [[line for line in each.givens if "runs on **" in line] for each in mixed.questions(1)]
    assert named == [["This job runs on **Databricks**."]] * 2 + [["This DAG runs on **Airflow**."]]
    assert [each.givens for each in plain.questions(1)] == [each.givens[1:] for each in mixed.questions(1)[:2]]
