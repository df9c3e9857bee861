"""What is said of a real run, where no rule speaks. Saved runs name these by id."""

from msgspec.structs import replace

from webapp.model.trace import Event, Trace

_BUT = "but by the simulator's rules it would have {would}"
_QUOTING = ("message", "errors")
"""The remarks that quote the platform's free text. Each has a fact of the same name."""

RECORDED = {
    "real-ready": "{task} has no parent left to wait for, and has not started yet.",
    "real-root": "{task} started, because it depends on nothing.",
    "real-started": "{task} started.",
    "real-queued": "{task} is queued.",
    "real-waiting": "{task} is waiting for a retry.",
    "real-failed": "{task} failed after {took}.",
    "real-timed-out": "{task} timed out after {took}.",
    "real-canceled": "{task} was canceled after {took}.",
    "real-canceled-waiting": "{task} was canceled while it waited.",
    "real-ended": "{task} ended {state}.",
    "real-disabled": "{task} was disabled in this run.",
    "real-outcome": "{task} came out {outcome}.",
    "real-loop-failed": "{task} failed, because {failed} of its {iterations} did.",
    "real-loop-succeeded": "{task} got through its {iterations} in {took}.",
    "started-otherwise": f"{{task}} started, {_BUT}.",
    "started-otherwise-because": f"{{task}} started, {_BUT}: {{causes}}.",
    "ended-otherwise": f"{{task}} is recorded as {{state}}, {_BUT}.",
    "ended-otherwise-because": f"{{task}} is recorded as {{state}}, {_BUT}: {{causes}}.",
    "outcome-otherwise": f"{{task}} is recorded as {{outcome}}, {_BUT}.",
    "result-otherwise": f"The run is recorded as {{state}}, {_BUT}.",
    "result-otherwise-because": f"The run is recorded as {{state}}, {_BUT}: {{causes}}.",
    "real-run-ended": "The run ended {state}.",
    "real-run-canceled": "The run ended Canceled. By the rules, only canceling it as a whole does that.",
    "real-run-timed-out": "The run ended Timed out. By the rules, only the job's own timeout does that.",
    "real-run-going": "The run had not ended when this record was fetched.",
    "real-run-queued": "The run was still queued when this record was fetched.",
    # These follow another sentence.
    "message": "The record says: “{message}”",
    "phase": "The record calls this phase {phase}.",
    "late": "That was {gap} later than the rules alone would start it.",
    "queued": "It spent {queued} in the queue.",
    "setup": "Setting up took {setup}.",
    "another-attempt": "Another attempt followed at {next}.",
    "awaits-retry": "It is waiting for a retry.",
    "last-attempt": "That was the last of its {attempt} attempts.",
    "with-run": "The run as a whole was being stopped.",
    "only-skipped": "The record says only that it was skipped, which by the rules means {means}.",
    "unjudged": "The rules cannot judge it, because the record does not say {unknown}.",
    "no-result": "The record has no result for this pass, so this one is worked out by the rules.",
    "counts": "Of its {iterations}, {succeeded} succeeded and {failed} failed.",
    "errors": "Their errors: {errors}",
    "counts-only": "The record has only counts, and not each iteration.",
    "called-run": "The run of the job that it calls is a record of its own.",
}

FORKED = {
    "failed": "{task} failed, as this what-if has it.",
    "no-retries": "The job as it stands here does not retry it.",
    "hangs": "It does not end by itself in this what-if.",
    "canceled-half-way": "{task} was canceled, as this what-if has it.",
    "canceled": "{task} was canceled, as this what-if has it.",
    "canceled-waiting": "{task} was canceled while it waited, as this what-if has it.",
    "outcome-chosen": "{task} came out {outcome}, as this what-if has it.",
    "disabled-for-run": "{task} is skipped, because this what-if disables it.",
}
"""In a what-if that starts from a real run, a failure may be the record's and not the user's."""


def without_messages(trace: Trace) -> Trace:
    """An error's text can hold anything that the task touched. Every step has its own sentence without it."""

    def quiet(event: Event) -> Event:
        facts = {name: value for name, value in event.facts.items() if name not in _QUOTING}
        if "remarks" in facts:
            facts["remarks"] = [remark for remark in facts["remarks"] if remark not in _QUOTING]
        return replace(event, facts=facts)

    return replace(trace, events=tuple(map(quiet, trace.events)))


def as_forked(event: Event) -> Event:
    reworded = event.reason in FORKED or event.facts.get("then") in FORKED
    return replace(event, facts=event.facts | {"forked": True}) if reworded else event
