"""The question sets that a visitor can use, and the hand-outs that they have made of them."""

from flask import abort

from webapp.learn.sets import QuestionSet, ready_sets
from webapp.store.handouts import HandoutStore
from webapp.store.sets import SetStore
from webapp.views.loading import job_store


def set_store() -> SetStore:
    return SetStore(job_store())


def handout_store() -> HandoutStore:
    return HandoutStore(job_store())


def sets_at_hand() -> dict[str, QuestionSet]:
    """By id: the visitor's own, the newest first, and then the ready ones."""
    return set_store().all() | ready_sets()


def load_set(set_id: str) -> QuestionSet:
    return ready_sets().get(set_id) or set_store().get(set_id) or abort(404, "There is no such set here.")


def usable_set(set_id: str) -> QuestionSet:
    questions = load_set(set_id)
    return questions if questions.items else abort(422, "This set has no questions yet.")
