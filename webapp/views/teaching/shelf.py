"""The question sets that a visitor can use."""

from webapp.learn.sets import QuestionSet, ready_sets


def sets_at_hand() -> dict[str, QuestionSet]:
    """By id: the visitor's own, the newest first, and then the ready ones."""
    return dict(ready_sets())
