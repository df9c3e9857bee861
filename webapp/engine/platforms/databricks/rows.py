"""The rows that decide whether a task runs and how a run ends."""

from dataclasses import replace

from webapp.engine.rules import (
    ALWAYS,
    NO_EDGES,
    RUN,
    WAIT,
    Row,
    RunIf,
    Table,
    Test,
    all_in,
    any_in,
    last,
    leaf,
    none_in,
)
from webapp.model.states import (
    BLOCKED,
    CANCELED,
    DESELECTED,
    DISABLED,
    EXCLUDED,
    FAILED,
    SKIPPED,
    SUCCESS,
    SUCCESS_WITH_FAILURES,
    TIMEDOUT,
    UNTAKEN,
    UPSTREAM_CANCELED,
    UPSTREAM_FAILED,
)

CANCELS = (CANCELED, UPSTREAM_CANCELED)
FAILURES = (FAILED, UPSTREAM_FAILED, TIMEDOUT, *CANCELS)

STARTED = "{task} started, because {causes}."
NEVER_STARTED = "{task} never started, because {causes}."

# A supporting rule is cited only where no better-known parent would give the same verdict alone.
SOME_FAILURE = (
    ("upstream-is-failure", any_in(UPSTREAM_FAILED, UPSTREAM_CANCELED) & none_in(FAILED, CANCELED)),
    ("cancel-task", any_in(CANCELED) & none_in(FAILED)),
    ("timeout-is-failure", any_in(TIMEDOUT) & none_in(FAILED, UPSTREAM_FAILED, *CANCELS)),
)
EVERY_FAILURE = (
    ("upstream-is-failure", any_in(UPSTREAM_FAILED, UPSTREAM_CANCELED)),
    ("cancel-task", any_in(CANCELED)),
    ("timeout-is-failure", any_in(TIMEDOUT)),
)
HARMLESS = (("excluded-is-success", any_in(EXCLUDED)), ("untaken", any_in(UNTAKEN)))
BESIDE_DISABLED = (("disabled-parent", any_in(DISABLED)),)
BESIDE_DESELECTED = (("deselected-edges", any_in(DESELECTED)),)


def run_if_tables(other: frozenset[str]) -> dict[str, RunIf]:
    def opening(*, default: bool = False, handler: bool = False) -> tuple[Row, ...]:
        """What is settled before a condition is looked at."""
        return (
            Row("root", "parallel", "{task} started at once, because it depends on nothing.", NO_EDGES, RUN)
            if default
            else Row(
                "root-with-run-if",
                "root-run-if",
                "{task} depends on nothing, so its Run if has no parents to judge.",
                NO_EDGES,
                EXCLUDED if handler and "root-run-if" in other else RUN,
            ),
            Row("waiting", "waits-for-all", "{task} is waiting for {causes}.", any_in(BLOCKED), WAIT, (BLOCKED,)),
            Row(
                "parents-deselected" if default else "parents-deselected-with-run-if",
                "deselected" if default else "deselected-edges",
                "{task} has no parent in this run to judge: {causes}.",
                all_in(DESELECTED),
                EXCLUDED if handler and "deselected-edges" in other else RUN,
            ),
            *beside_deselected(
                Row(
                    "all-excluded",
                    "all-excluded",
                    "{task} never started: {causes}, so no parent ran.",
                    all_in(EXCLUDED, *ignored),
                    EXCLUDED,
                    (EXCLUDED,),
                ),
                Row(
                    "all-untaken",
                    "untaken",
                    NEVER_STARTED,
                    all_in(EXCLUDED, UNTAKEN, *ignored),
                    EXCLUDED,
                    (EXCLUDED, UNTAKEN),
                ),
            ),
        )

    def beside_deselected(*rows: Row) -> tuple[Row, ...]:
        return tuple(replace(row, also=row.also + BESIDE_DESELECTED) for row in rows)

    def beside_disabled(name: str, unmet: Test) -> tuple[Row, ...]:
        """Only the other reading gives a task that misses its condition beside a disabled parent a row of its own."""
        row = Row(f"{name}-disabled", "disabled-unmet", NEVER_STARTED, any_in(DISABLED) & unmet, DISABLED)
        return (row,) if "disabled-unmet" in other else ()

    def upstream(name: str, rule: str, *, survives_disabled: bool = True) -> tuple[Row, ...]:
        """A condition that needs success, and a failure in its way."""
        canceled = (*CANCELS, TIMEDOUT) if "timeout-is-failure" in other else CANCELS
        failed = tuple(state for state in FAILURES if state not in canceled)
        unmet = (("disabled-unmet", any_in(DISABLED)),) if survives_disabled else ()
        timed_out = (("timeout-is-failure", any_in(TIMEDOUT) & none_in(FAILED, UPSTREAM_FAILED)),)
        return (
            *beside_disabled(name, any_in(*FAILURES)),
            Row(
                f"{name}-failed-and-canceled",
                "cancel-or-fail",
                NEVER_STARTED,
                any_in(*failed) & any_in(*canceled),
                UPSTREAM_CANCELED if "cancel-or-fail" in other else UPSTREAM_FAILED,
                FAILURES,
                timed_out + unmet,
            ),
            Row(
                f"{name}-failed", rule, NEVER_STARTED, any_in(*failed), UPSTREAM_FAILED, FAILURES, SOME_FAILURE + unmet
            ),
            Row(
                f"{name}-canceled",
                "cancel-task",
                NEVER_STARTED,
                any_in(*canceled),
                UPSTREAM_CANCELED,
                FAILURES,
                timed_out + unmet,
            ),
        )

    def table(first: tuple[Row, ...], *rows: Row) -> Table:
        return Table(first + beside_deselected(*rows))

    # A deselected parent is left out of the judgement; read the other way, it is a success.
    ignored = () if "deselected-edges" in other else (DESELECTED,)
    successes = (SUCCESS,) if ignored else (SUCCESS, DESELECTED)
    disabled = "{task} is Disabled too: {causes}, so {run_if} can never be met."
    any_disabled = Row("a-parent-disabled", "downstream-disabled", disabled, any_in(DISABLED), DISABLED, (DISABLED,))
    all_disabled = Row(
        "all-parents-disabled",
        "downstream-disabled",
        disabled,
        any_in(DISABLED) & all_in(DISABLED),
        DISABLED,
        (DISABLED,),
    )
    return {
        "ALL_SUCCESS": RunIf(
            "All succeeded",
            "every parent counts as a success",
            UPSTREAM_FAILED,
            table(
                opening(default=True),
                *upstream("all-success", "all-success", survives_disabled=False),
                Row(
                    "all-success-untaken",
                    "untaken-default",
                    "{task} depends on a branch that did not come about: {causes}.",
                    any_in(UNTAKEN),
                    RUN if "untaken-default" in other else EXCLUDED,
                    (UNTAKEN,),
                ),
                Row("all-success-met", "all-success", STARTED, ALWAYS, RUN, also=HARMLESS[:1]),
            ),
            any_disabled,
        ),
        "AT_LEAST_ONE_SUCCESS": RunIf(
            "At least one succeeded",
            "some parent counts as a success",
            UPSTREAM_FAILED,
            table(
                opening(),
                Row(
                    "one-success-met",
                    "at-least-one-success",
                    STARTED,
                    any_in(*successes),
                    RUN,
                    successes,
                    BESIDE_DISABLED,
                ),
                Row(
                    "one-success-excluded",
                    "at-least-one-success",
                    STARTED,
                    any_in(EXCLUDED),
                    RUN,
                    (EXCLUDED,),
                    HARMLESS[:1] + BESIDE_DISABLED,
                ),
                Row(
                    "one-success-untaken-and-failed",
                    "untaken-and-failed",
                    "{task} has an untaken branch beside a failure: {causes}.",
                    any_in(UNTAKEN) & any_in(*FAILURES),
                    UPSTREAM_FAILED if "untaken-and-failed" in other else RUN,
                ),
                Row(
                    "one-success-untaken",
                    "at-least-one-success",
                    STARTED,
                    none_in(*FAILURES),
                    RUN,
                    (UNTAKEN,),
                    HARMLESS[1:] + BESIDE_DISABLED,
                ),
                *upstream("one-success", "at-least-one-success"),
            ),
            all_disabled,
        ),
        "NONE_FAILED": RunIf(
            "None failed",
            "no parent counts as failed",
            UPSTREAM_FAILED,
            table(
                opening(),
                *upstream("none-failed", "none-failed"),
                Row(
                    "none-failed-met",
                    "none-failed",
                    "{task} started, because no parent failed: {causes}.",
                    ALWAYS,
                    RUN,
                    also=HARMLESS + BESIDE_DISABLED,
                ),
            ),
            all_disabled,
        ),
        "ALL_DONE": RunIf(
            "All done",
            "every parent has ended, in any state",
            None,
            table(
                opening(),
                Row(
                    "all-done-met",
                    "all-done",
                    "{task} started, because every parent has ended: {causes}.",
                    ALWAYS,
                    RUN,
                    also=BESIDE_DISABLED,
                ),
            ),
            None,
        ),
        "AT_LEAST_ONE_FAILED": RunIf(
            "At least one failed",
            "some parent counts as failed",
            EXCLUDED,
            table(
                opening(handler=True),
                Row(
                    "one-failed-met",
                    "at-least-one-failed",
                    STARTED,
                    any_in(*FAILURES),
                    RUN,
                    FAILURES,
                    SOME_FAILURE + BESIDE_DISABLED,
                ),
                *beside_disabled("one-failed", ALWAYS),
                Row(
                    "one-failed-unmet",
                    "at-least-one-failed",
                    "{task} never started, because no parent failed: {causes}.",
                    ALWAYS,
                    EXCLUDED,
                    also=(*HARMLESS, ("disabled-unmet", any_in(DISABLED))),
                ),
            ),
            all_disabled,
        ),
        "ALL_FAILED": RunIf(
            "All failed",
            "every parent counts as failed",
            EXCLUDED,
            table(
                opening(handler=True),
                Row("all-failed-met", "all-failed", STARTED, all_in(*FAILURES, *ignored), RUN, FAILURES, EVERY_FAILURE),
                Row(
                    "all-failed-unmet",
                    "all-failed",
                    "{task} never started, because not every parent failed: {causes}.",
                    ALWAYS,
                    EXCLUDED,
                    (*successes, EXCLUDED, UNTAKEN),
                    HARMLESS,
                ),
            ),
            any_disabled,
        ),
    }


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
                "The run Succeeded, because no task counts as failed.",
                ALWAYS,
                SUCCESS,
                (leaf(SUCCESS), last(SUCCESS)),
                harmless,
            ),
        )
    )
