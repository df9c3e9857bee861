"""The rows that decide how a run ends."""

from webapp.engine.platforms.databricks.rows import CANCELS, FAILURES, SOME_FAILURE
from webapp.engine.rules import ALWAYS, Row, Table, all_in, any_in, last, leaf
from webapp.model.states import (
    CANCELED,
    DESELECTED,
    DISABLED,
    EXCLUDED,
    FAILED,
    SKIPPED,
    SUCCESS,
    SUCCESS_WITH_FAILURES,
    TIMEDOUT,
    UPSTREAM_FAILED,
)


def result_table(other: frozenset[str]) -> Table:
    """These rows see each task's state, and again as `leaf(state)` or `last(state)` if nothing below it takes part."""

    def any_leaf(name: str, rule: str, sentence: str, states: tuple[str, ...], verdict: str) -> Row:
        return Row(name, rule, sentence, any_in(*states), verdict, states)

    decided = "The run ended {state}, because its leaves decide: {causes}."
    harmless = (("harmless-leaves", any_in(*map(leaf, (EXCLUDED, DISABLED, DESELECTED)))),)
    otherwise = "canceled-leaf" in other
    return Table(
        (
            Row(
                "run-skipped",
                "all-disabled",
                "The run was Skipped, because every task is Disabled.",
                all_in(DISABLED, leaf(DISABLED)),
                SKIPPED,
            ),
            any_leaf("leaf-failed", "leaves-decide", decided, (leaf(FAILED), leaf(UPSTREAM_FAILED)), FAILED),
            any_leaf("leaf-timed-out", "canceled-leaf", decided, (leaf(TIMEDOUT),), TIMEDOUT if otherwise else FAILED),
            any_leaf(
                "leaf-canceled", "canceled-leaf", decided, tuple(map(leaf, CANCELS)), CANCELED if otherwise else FAILED
            ),
            any_leaf(
                "last-failed",
                "leaves-that-take-part",
                "The run ended {state}: {causes}, and nothing below takes part in this run.",
                tuple(map(last, FAILURES)),
                SUCCESS_WITH_FAILURES if "leaves-that-take-part" in other else FAILED,
            ),
            Row(
                "run-with-failures",
                "leaves-decide",
                "The run ended {state}: {causes}, but no leaf counts as failed, and the leaves decide.",
                any_in(*FAILURES),
                SUCCESS_WITH_FAILURES,
                FAILURES,
                (SOME_FAILURE[2], *harmless),
            ),
            Row(
                "run-succeeded",
                "leaves-decide",
                "The run ended Succeeded, because no task counts as failed.",
                ALWAYS,
                SUCCESS,
                (leaf(SUCCESS), last(SUCCESS)),
                harmless,
            ),
        )
    )
