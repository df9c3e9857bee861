"""The state of a recorded run or attempt, from its `state` or else its `status`."""

import re

from webapp.formats.document import Field
from webapp.model import states
from webapp.model.real_run import Status

LONGEST_MESSAGE = 500

_RESULTS = {
    state: state
    for state in (
        states.SUCCESS, states.SUCCESS_WITH_FAILURES, states.FAILED, states.TIMEDOUT, states.CANCELED,
        states.UPSTREAM_FAILED, states.UPSTREAM_CANCELED, states.EXCLUDED, states.DISABLED, states.SKIPPED,
    )
} | {"MAXIMUM_CONCURRENT_RUNS_REACHED": states.SKIPPED}  # fmt: skip
_PHASES = {
    "BLOCKED": states.BLOCKED,
    "QUEUED": states.QUEUED,
    "PENDING": states.RUNNING,
    "RUNNING": states.RUNNING,
    "TERMINATING": states.RUNNING,
    "WAITING_FOR_RETRY": states.WAITING_FOR_RETRY,
    "WAITING": states.WAITING_FOR_RETRY,
}
_ENDS = {"SKIPPED": states.SKIPPED, "INTERNAL_ERROR": states.FAILED}
_CODES = {
    "SUCCESS": states.SUCCESS,
    "SUCCESS_WITH_FAILURES": states.SUCCESS_WITH_FAILURES,
    "USER_CANCELED": states.CANCELED,
    "CANCELED": states.CANCELED,
    "DISABLED": states.DISABLED,
    "SKIPPED": states.SKIPPED,
    "MAX_CONCURRENT_RUNS_EXCEEDED": states.SKIPPED,
    "MAX_JOB_QUEUE_SIZE_EXCEEDED": states.SKIPPED,
}
_FAULTS = ("CLIENT_ERROR", "INTERNAL_ERROR", "CLOUD_FAILURE")

# One code or state stands for several endings, which only the message tells apart.
_TOLD_BY_CODE_MESSAGE = (
    (states.SKIPPED, r"upstream task failed", states.UPSTREAM_FAILED),
    (states.SKIPPED, r"upstream task was cancel", states.UPSTREAM_CANCELED),
    (states.CANCELED, r"timed out", states.TIMEDOUT),
    (states.FAILED, r"^run timed out", states.TIMEDOUT),
)


def read_status(holder: Field, subject: str) -> Status:
    state, status = holder["state"], holder["status"]
    details = status["termination_details"]
    said = (state["state_message"], details["message"], state["queue_reason"], status["queue_details"]["message"])
    message = " ".join(next((text for field in said if (text := field.text("").strip())), "").split())
    message = message if len(message) <= LONGEST_MESSAGE else f"{message[:LONGEST_MESSAGE]}…"
    cycle = state["life_cycle_state"] or status["state"]
    phase = cycle.text("")
    if phase and phase not in (*_PHASES, *_ENDS, "TERMINATED"):
        raise cycle.error(_unknown(subject, phase))

    if _PHASES.get(phase) == states.WAITING_FOR_RETRY:
        found = states.WAITING_FOR_RETRY
    elif result := state["result_state"].text(""):
        if result not in _RESULTS:
            raise state["result_state"].error(_unknown(subject, result))
        found = _RESULTS[result]
    elif phase in _PHASES:
        own_word = phase.capitalize() if phase in ("PENDING", "TERMINATING") else ""
        return Status(_PHASES[phase], message, own_word)
    elif details["code"]:
        found = _by_code(details, message, subject)
    elif phase in _ENDS:
        found = _ENDS[phase]
    else:
        raise holder.error(f"The record does not say how {subject} ended: it has no `state.result_state`.")
    if found == states.DISABLED and "not selected" in message.lower():
        found = states.DESELECTED
    return Status(found, message)


def _by_code(details: Field, message: str, subject: str) -> str:
    code = details["code"].text()
    # `type` is SUCCESS even for a cancel or a skip, so it can prove only a failure.
    failed = details["type"].text("") in _FAULTS or code.endswith(("_ERROR", "_FAILED", "_FAILURE"))
    if code not in _CODES and not failed:
        raise details["code"].error(_unknown(subject, code))
    found = _CODES.get(code, states.FAILED)
    told = (to for state, words, to in _TOLD_BY_CODE_MESSAGE if state == found and re.search(words, message.lower()))
    return next(told, found)


def _unknown(subject: str, state: str) -> str:
    return f"The record gives {subject} the state “{state[:60]}”, which Dagplay does not know and will not guess at."
