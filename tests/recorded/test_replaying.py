"""A record replays as it was, and is judged by the rules on its own states."""

import json
from random import Random

import pytest
from recorded.records import entry, read, record, repaired, result, states, timed, what_if

from webapp.engine.platforms import rules_for
from webapp.engine.wording import narrate
from webapp.formats.source import job_of

CHECK = {"op": "GREATER_THAN", "left": "{{tasks.a.values.rows}}", "right": "0"}


def told(data):
    events = read(data).trace.events
    return ["".join(narrate(events, step, rules_for())) for step in range(len(events))]


def moves(data):
    return [(event.repair, event.time, event.task, event.state) for event in read(data).trace.events]


def loop(inputs='["x", "y", "z"]', **counts):
    nested = {"task_key": "one", "notebook_task": {"notebook_path": "/n", "base_parameters": {"item": "{{input}}"}}}
    stats = {"task_run_stats": {f"{name}_iterations": count for name, count in counts.items()}}
    return {"inputs": inputs, "concurrency": 2, "task": nested, "stats": stats}


REPAIRED_MOVES = [
    (0, 0, None, "RUNNING"),
    (0, 0, "ingest", "RUNNING"),
    (0, 40, "ingest", "SUCCESS"),
    (0, 41, "clean", "RUNNING"),
    (0, 70, "clean", "WAITING_FOR_RETRY"),
    (0, 100, "clean", "RUNNING"),
    (0, 140, "clean", "FAILED"),
    (0, 140, "publish", "UPSTREAM_FAILED"),
    (0, 141, "release_lock", "RUNNING"),
    (0, 150, "release_lock", "SUCCESS"),
    (0, 150, None, "SUCCESS_WITH_FAILURES"),
    (1, 900, None, "RUNNING"),
    (1, 900, "clean", "RUNNING"),
    (1, 960, "clean", "SUCCESS"),
    (1, 961, "publish", "RUNNING"),
    (1, 990, "publish", "SUCCESS"),
    (1, 991, "release_lock", "RUNNING"),
    (1, 1000, "release_lock", "SUCCESS"),
    (1, 1000, None, "SUCCESS"),
]


def test_a_repaired_run_keeps_its_times_attempts_and_passes():
    assert moves(repaired()) == REPAIRED_MOVES
    assert result(repaired())["disagreements"] == []


@pytest.mark.parametrize("seed", range(4))
def test_the_order_of_entries_does_not_matter(seed):
    data = repaired()
    Random(seed).shuffle(data["tasks"])
    data["repair_history"].reverse()
    assert read(data) == read(repaired())


def test_a_repair_is_found_without_its_history_and_that_is_said():
    data = repaired() | {"repair_history": None}
    assert moves(data) == REPAIRED_MOVES
    assert "worked out by the rules" in told(data)[10]
    assert "--include-history" in read(data).trace.origin.notes[0]


def test_a_leaf_repaired_beside_another_task_joins_that_repair():
    data = record(
        "SUCCESS", 530,
        entry("leaf", "FAILED", 0, 10), entry("a", "FAILED", 0, 20), entry("b", "UPSTREAM_FAILED", 20, 20, "a"),
        entry("leaf", "SUCCESS", 500, 501, attempt_number=1), entry("a", "SUCCESS", 502, 510, attempt_number=1),
        entry("b", "SUCCESS", 511, 530, "a", attempt_number=1),
    )  # fmt: skip
    assert [move for move in moves(data) if move[2] == "leaf"][1:3] == [
        (0, 10, "leaf", "FAILED"),
        (1, 500, "leaf", "RUNNING"),
    ]


def test_status_alone_is_enough():
    data = repaired()
    for holder in (data, *data["tasks"], *data["repair_history"]):
        del holder["state"]
    assert moves(data) == [
        (0, 140, "publish", "SKIPPED") if move[3] == "UPSTREAM_FAILED" else move for move in REPAIRED_MOVES
    ]
    assert "which by the rules means Upstream failed" in told(data)[7]
    assert result(data)["disagreements"] == []


def test_a_failure_is_the_records_and_has_no_rule():
    a = result(record("FAILED", 9, entry("a", "FAILED", 0, 9, message="Out of {memory}")))["tasks"]["a"]
    assert a["why"].startswith("a failed after 9s. The record says: “Out of {memory}”")
    assert (a["grade"], a["rule"]) == ("recorded", None)
    assert "retries" not in a["why"]


@pytest.mark.parametrize(
    ("child", "expected", "words"),
    [
        (entry("b", "SUCCESS", 11, 20, "a"), "UPSTREAM_FAILED", "would have ended Upstream failed: a failed"),
        (entry("b", "EXCLUDED", 11, 11, "a"), "UPSTREAM_FAILED", "b is recorded as Excluded"),
        (entry("b", "UPSTREAM_FAILED", 11, 11, "a", run_if="ALL_DONE"), "RUN", "would have started"),
        (entry("b", "SUCCESS", 2, 20, "a", run_if="ALL_DONE"), "WAIT", "would have waited for a"),
    ],
)
def test_a_task_against_the_rules_keeps_its_state_and_says_so(child, expected, words):
    b = result(record("FAILED", 20, entry("a", "FAILED", 0, 10), child))["tasks"]["b"]
    assert (b["state"], b["expected"]) == (child["state"]["result_state"], expected)
    assert (b["grade"], b["rule"]) == ("recorded", None)
    assert words in b["why"]


def test_each_task_is_judged_on_what_its_parents_really_did():
    tasks = entry("a", "FAILED", 0, 10), entry("b", "SUCCESS", 10, 20, "a"), entry("c", "SUCCESS", 20, 30, "b")
    found = result(record("SUCCESS", 30, *tasks))
    assert [(each["task"], each["expected"]) for each in found["disagreements"]] == [
        ("b", "UPSTREAM_FAILED"),
        (None, "SUCCESS_WITH_FAILURES"),
    ]
    assert (found["result"], found["grade"], found["tasks"]["c"]["grade"]) == ("SUCCESS", "recorded", "documented")
    assert "in how it ends b, c and the run" in read(record("SUCCESS", 30, *tasks)).trace.origin.fork_notes[-1]


def branches(outcome, **more):
    return record(
        "SUCCESS", 30,
        entry("a", "SUCCESS", 0, 9),
        entry("if", "SUCCESS", 9, 10, "a", condition_task=CHECK | {"outcome": outcome}, **more),
        entry("yes", "EXCLUDED", 10, 10, "if:true"), entry("no", "SUCCESS", 10, 30, "if:false"),
    )  # fmt: skip


@pytest.mark.parametrize(("left", "expected"), [("0", []), ("7", ["true"]), ("many", [])])
def test_an_outcome_is_checked_against_the_resolved_operands(left, expected):
    data = branches("false", resolved_values={"condition_task": {"left": left, "right": "0"}})
    found = result(data)
    assert found["tasks"]["if"]["outcome"] == "false"
    assert [each["expected"] for each in found["disagreements"]] == expected
    assert states(what_if(read(data))) == states(found)


def test_a_missing_outcome_is_not_guessed():
    found = result(branches(None))
    assert (found["tasks"]["if"]["outcome"], found["disagreements"]) == (None, [])
    assert "does not say which branch if took" in found["tasks"]["yes"]["why"]


def test_a_loop_with_only_counts_invents_no_iterations():
    data = record("FAILED", 40, entry("each", "FAILED", 0, 40, for_each_task=loop(total=3, succeeded=1, failed=2)))
    each = result(data)["tasks"]["each"]
    assert "because 2 of its 3 iterations did" in each["why"]
    assert each["iterations"] == []
    forked = what_if(read(data))
    assert [one["state"] for one in forked["tasks"]["each"]["iterations"]] == ["FAILED", "FAILED", "SUCCESS"]
    assert forked["duration"] == 40


def test_a_loop_that_succeeded_with_a_failed_iteration_is_against_the_rules():
    data = record("SUCCESS", 40, entry("each", "SUCCESS", 0, 40, for_each_task=loop(total=3, succeeded=2, failed=1)))
    assert result(data)["tasks"]["each"]["expected"] == "FAILED"


def test_a_loops_own_record_has_its_iterations_and_their_retries():
    def iteration(item, state, start, end, number=0):
        resolved = {"notebook_task": {"base_parameters": {"item": item}}}
        own = {"attempt_number": number, "resolved_values": resolved, "task_key": "each"}
        return loop()["task"] | timed(state, start, end) | own

    iterations = [
        iteration("y", "FAILED", 21, 30, 1),
        iteration("z", "SUCCESS", 31, 39),
        iteration("x", "SUCCESS", 22, 35, 1),
        iteration("x", "FAILED", 1, 20),
        iteration("y", "FAILED", 2, 20),
    ]
    task = entry("each", "FAILED", 0, 40, "elsewhere", for_each_task=loop())
    data = record("FAILED", 40, task, iterations=iterations, job_run_id=99)
    for found in (result(data), what_if(read(data))):
        ends = [(one["input"], one["state"]) for one in found["tasks"]["each"]["iterations"]]
        assert ends == [("x", "SUCCESS"), ("y", "FAILED"), ("z", "SUCCESS")]
    assert "The whole run is 99" in read(data).trace.origin.notes[0]


def test_a_run_in_progress():
    data = record(
        "RUNNING", None,
        entry("a", "SUCCESS", 0, 10), entry("b", "PENDING", 11, None, "a"), entry("c", "BLOCKED", 0, None, "b"),
        entry("d", "QUEUED", 11, None, "a"), entry("e", "FAILED", 0, 5),
        entry("e", "WAITING_FOR_RETRY", None, None, attempt_number=1),
    )  # fmt: skip
    found = result(data)
    assert states(found) == {"a": "SUCCESS", "b": "RUNNING", "c": "BLOCKED", "d": "QUEUED", "e": "WAITING_FOR_RETRY"}
    assert (found["result"], found["duration"], found["disagreements"]) == ("RUNNING", None, [])
    assert "had not ended" in found["why"]
    assert "Pending" in found["tasks"]["b"]["why"]


def test_queue_and_setup_are_told_and_milliseconds_kept():
    data = record("SUCCESS", 400, entry("a", "SUCCESS", 120.047, 399.5, setup_duration=200_000), queue_duration=120_000)
    assert told(data)[:3] == [
        "The run started. It spent 2m in the queue.",
        "a started, because it depends on nothing. That was 2m later than the rules alone would start it.",
        "a succeeded after 4m 39s. Setting up took 3m 20s.",
    ]
    assert result(data)["tasks"]["a"]["start"] == 120.047


def test_a_run_canceled_as_a_whole():
    data = record(
        "CANCELED", 75,
        entry("a", "SUCCESS", 3, 20), entry("b", "CANCELED", 25, 70, "a"), entry("c", "CANCELED", 25, 74, "a"),
        entry("cleanup", "UPSTREAM_CANCELED", 74, 74, "b", run_if="ALL_DONE"),
    )  # fmt: skip
    found, forked = result(data), what_if(read(data))
    assert found["disagreements"] == []
    assert (states(forked), forked["result"], forked["duration"]) == (states(found), "CANCELED", 70)


@pytest.mark.parametrize("ending", ["CANCELED", "TIMEDOUT"])
def test_a_run_that_timed_out(ending):
    data = record("TIMEDOUT", 602, entry("a", ending, 1, 601), entry("b", "UPSTREAM_CANCELED", 601, 601, "a"))
    forked = what_if(read(data))
    assert (states(forked), forked["result"]) == ({"a": ending, "b": "UPSTREAM_CANCELED"}, "TIMEDOUT")


def test_a_skipped_run():
    skipped = {"task_key": "a", "state": {"life_cycle_state": "SKIPPED"}}
    found = result(record("MAXIMUM_CONCURRENT_RUNS_REACHED", 0, skipped))
    assert (found["result"], states(found), found["disagreements"]) == ("SKIPPED", {"a": "SKIPPED"}, [])


def test_a_task_that_ran_below_a_disabled_one_is_against_the_rules():
    found = result(record("SUCCESS", 9, entry("a", "DISABLED", 0, 0), entry("b", "SUCCESS", 0, 9, "a")))
    assert found["tasks"]["b"]["expected"] == "DISABLED"


def test_a_single_task_run_of_the_old_api():
    data = record("SUCCESS", 9) | {"tasks": None, "task": {"notebook_task": {"notebook_path": "/n"}}}
    data["cluster_spec"] = {"existing_cluster_id": "c1"}
    assert states(result(data)) == {"task": "SUCCESS"}
    assert job_of(read(data).source).settings["tasks"] == [
        {"task_key": "task", "notebook_task": {"notebook_path": "/n"}, "existing_cluster_id": "c1"}
    ]


def test_the_job_has_settings_only_and_the_scenario_has_the_parameters():
    call = entry("a", "FAILED", 0, 9, run_job_task={"job_id": 5}, run_duration=9000, description=None, run_page_url="u")
    data = record("FAILED", 9, call, job_parameters=[{"name": "mode", "default": "full", "value": "quick"}])
    recorded = read(data)
    assert json.loads(recorded.source.files[0].text) == {
        "name": "orders",
        "parameters": [{"name": "mode", "default": "full"}],
        "tasks": [{"task_key": "a", "depends_on": [], "run_job_task": {"job_id": 5}}],
    }
    assert recorded.scenario.parameters == {"mode": "quick"}
    assert "a record of its own" in result(data)["tasks"]["a"]["why"]


def test_a_repair_is_judged_with_the_settings_that_it_had():
    data = record(
        "SUCCESS_WITH_FAILURES", 110,
        entry("a", "FAILED", 0, 9), entry("b", "UPSTREAM_FAILED", 9, 9, "a"),
        entry("b", "SUCCESS", 100, 110, "a", attempt_number=1, run_if="ALL_DONE"),
    )  # fmt: skip
    assert (result(data)["recorded"]["repairs"], result(data)["disagreements"]) == (1, [])


def test_a_what_if_repeats_the_first_pass_without_blaming_the_user():
    forked = what_if(read(repaired()))
    assert states(forked) == {
        "ingest": "SUCCESS",
        "clean": "FAILED",
        "publish": "UPSTREAM_FAILED",
        "release_lock": "SUCCESS",
    }
    assert (forked["tasks"]["clean"]["attempts"], forked["duration"]) == (2, 40 + 29 + 40 + 9)
    assert "you" not in forked["tasks"]["clean"]["why"]
    assert forked["untold_failures"] == []
