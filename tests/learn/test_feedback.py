"""What a learner is told, and when."""

import pytest

from webapp.engine.platforms import rules_for
from webapp.learn.generator import generate, question_id
from webapp.learn.misconceptions import CATALOGUE
from webapp.views.learning.feedback import Feedback


@pytest.mark.parametrize("belief", CATALOGUE[::10], ids=lambda belief: belief.id)
def test_an_id_keeps_its_trap_without_naming_it(belief):
    identifier = question_id(2, 5, belief.id)
    assert belief.id not in identifier
    assert generate(identifier).rule == belief.rule


@pytest.mark.parametrize("row", range(3))
def test_a_wrong_match_teaches_the_rule_of_its_own_row(row):
    question = generate("2.81.any.match")
    given = list(question.answer)
    given[row] = (given[row] + 1) % len(question.options)
    label = question.options[question.answer[row]].text
    rule = Feedback(question, tuple(given)).rule
    assert rules_for().by_id[rule].title == label


def test_a_slip_on_a_plain_task_is_explained_too():
    question = generate("2.35004")
    given = ((question.answer[0] + 1) % len(question.options), *question.answer[1:])
    assert Feedback(question, question.answer).explanation == question.explanation
    assert Feedback(question, given).explanation == ("load_outages failed. It has no retries.", *question.explanation)


def test_a_result_names_the_task_that_kept_a_failure_from_the_leaves():
    question = generate("1.5118")
    assert (
        "Under All done, release_lock started, because every parent has ended: load_ads failed." in question.explanation
    )


def test_a_task_that_hangs_is_not_followed_by_no_task_fails():
    givens = generate("3.5168").givens
    assert givens[-2:] == ("enrich_trips hangs whenever it is tried.", "Apart from that, no task's code fails.")
