"""Designs for the puzzles, as the designer's own edits."""

from webapp.formats.graph_edits import Draft
from webapp.formats.setting_edits import set_box, set_parameter
from webapp.formats.source import job_of, with_settings
from webapp.learn.puzzles import puzzles

MAIL = "on_failure oncall@example.com"
FINISH = "add finish load_entries; link load_rates finish; link post_journal finish; link unlock_period finish"
MONTH_END = (
    "cut load_entries load_rates; link lock_period load_rates; link load_entries any_entries; "
    "link lock_period unlock_period; link load_entries open_ticket; link load_rates open_ticket; "
    f"link post_journal open_ticket; {FINISH}"
)
TWO_KEYS = "link is_prod:false archive_model; if archive_model AT_LEAST_ONE_SUCCESS"
ROLLBACK = (
    "add gate migrate; kind gate condition_task; cut migrate restore; link gate:true restore; if restore ALL_SUCCESS"
)

# The first of each is the one that the last hint gives.
RIGHT = {
    "stale-report": [
        "link load_orders send_report",
        "cut extract send_report; add loaded load_orders; link loaded send_report",
    ],
    "left-behind": [
        "if drop_scratch ALL_DONE",
        "add barrier train_model; cut train_model drop_scratch; link barrier drop_scratch; if drop_scratch ALL_DONE",
    ],
    "single-file": [
        "cut load_eu load_us; cut load_us load_asia; link prepare load_us; link prepare load_asia; "
        "link load_eu combine; link load_us combine"
    ],
    "deaf-alarm": ["link load_refunds open_ticket"],
    "switched-off": ["if merge_contacts NONE_FAILED", "cut load_old_crm merge_contacts"],
    "early-reader": ["link fetch_rate convert_prices"],
    "zero-is-not-zero": [
        "set is_balanced condition_task.op LESS_THAN_OR_EQUAL",
        "delete is_balanced; add is_off reconcile; kind is_off condition_task; "
        "test is_off {{tasks.reconcile.values.gap}} GREATER_THAN 0; link is_off:false close_books; "
        "link is_off:true request_review",
    ],
    "green-lie": ["add outcome load_invoices", "add outcome load_invoices; link release_lock outcome"],
    "optional-step": ["link ingest publish", "link should_compact:false publish; if publish NONE_FAILED"],
    "eager-join": ["if publish NONE_FAILED", "if publish ALL_SUCCESS; rename is_full which"],
    "no-mail": [f"set export_hours {MAIL}; set compute_pay {MAIL}", f"set - {MAIL}; add outcome send_payments"],
    "all-done-undone": [
        "link mount unmount",
        "link any_files:false unmount; test any_files {{tasks.list_files.values.files}} GREATER_THAN_OR_EQUAL 1",
        "add anchor -; link anchor unmount",
    ],
    "either-reason": ["if rebuild_index AT_LEAST_ONE_SUCCESS", "if rebuild_index NONE_FAILED"],
    "plan-b": ["if forecast AT_LEAST_ONE_SUCCESS; if page_team ALL_FAILED"],
    "false-is-not-failed": ["if quarantine ALL_SUCCESS; link quarantine open_ticket; link validate open_ticket"],
    "two-keys": [f"cut evaluate is_good; link is_prod:true is_good; cut is_prod:true deploy; {TWO_KEYS}"],
    "needless-rollback": [
        f"{ROLLBACK}; if gate ALL_DONE; test gate {{{{tasks.migrate.result_state}}}} EQUAL_TO failed",
        f"{ROLLBACK}; if gate AT_LEAST_ONE_FAILED; test gate {{{{tasks.back_up.result_state}}}} EQUAL_TO success",
    ],
    "month-end": [MONTH_END],
}


def edited(name, edits, source=None):
    """The source of a puzzle's job after some edits. `-` stands for no task."""
    source = source or puzzles()[name].source
    for edit in filter(None, edits.split("; ")):
        draft = Draft(job_of(source))
        _make(draft, *(None if word == "-" else word for word in edit.split()))
        source = with_settings(source, draft.settings)
    return source


def _make(draft, verb, *words):
    match verb, *words:
        case "link" | "cut", end, child:
            parent, _, outcome = end.partition(":")
            (draft.connect if verb == "link" else draft.disconnect)(parent, child, outcome or None)
        case "add", key, parent:
            draft.rename(draft.add(parent), key)
        case "test", key, *parts:
            for box, text in zip(("left", "op", "right"), parts, strict=True):
                set_box(draft, key, f"condition_task.{box}", text)
        case "set", key, box, text:
            set_box(draft, key, box, text)
        case "parameter", old, name, text:
            set_parameter(draft, None, old, name, text)
        case _:
            method = {"if": "set_run_if", "kind": "set_kind", "switch": "toggle_disabled"}.get(verb, verb)
            getattr(draft, method)(*words)
