"""What is a record and what is not, and how a bad one is refused."""

import json

import pytest
from recorded.records import REPAIRED, entry, read, record, repaired, result

from webapp.formats.document import decode
from webapp.formats.recorded import read_recorded
from webapp.formats.source import SourceFile
from webapp.model.errors import BadInputError
from webapp.model.nested import put

A = entry("a", "SUCCESS", 1, 9)


@pytest.mark.parametrize("text", ["", "tasks: [{task_key: run_id}]", '{"run_id": ', "run_id", '{"runs": ["run_id"]}'])
def test_other_files_are_not_records(text):
    assert read_recorded(SourceFile("job.yml", text)) is None


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_record_as_powershell_saves_it(encoding):
    content = REPAIRED.read_text(encoding="utf-8").replace("\n", "\r\n").encode(encoding)
    assert read_recorded(SourceFile("run.txt", decode(content, "run.txt"))) == read(repaired())


@pytest.mark.parametrize(
    ("data", "words", "on_the_line"),
    [
        (record("SUCCESS", 9, A, next_page_token="x"), "one page of a longer record", "next_page_token"),
        (record("SUCCESS", 9, A, has_more=True), "one page of a longer record", "has_more"),
        ({"runs": [record("SUCCESS", 9)]}, "get-run 100", "runs"),
        ([record("SUCCESS", 9)], "list of runs", "["),
        (record("SUCCESS", 9), "lists no tasks", "{"),
        (record("SUCCESS", 9, entry("a", "EVICTED", 1, 9)), "“a” the state “EVICTED”", "EVICTED"),
        (record("SUCCESS", 9, A | {"state": {"life_cycle_state": "TERMINATED"}}), "does not say how “a” ended", "{"),
        (record("SUCCESS", 9, entry("a", "SUCCESS", 9, 1)), "earlier than `start_time`", "end_time"),
        (record("SUCCESS", 9, A | {"start_time": 1_800_000_001}), "in seconds", "1800000001"),
        (record("SUCCESS", 9, A | {"end_time": "noon"}), "must be a number", "noon"),
        (record("SUCCESS", 9, entry("a", "SUCCESS", 1, 9, "gone")), "“gone”, which is not a task", "{"),
        (record("SUCCESS", 9, A | {"run_if": "SOMETIMES"}), "cannot be “SOMETIMES”", "SOMETIMES"),
        (record("SUCCESS", 9, A, A | {"run_id": 101}), "listed twice", "{"),
    ],
)
def test_a_bad_record_is_refused_at_its_line(data, words, on_the_line):
    with pytest.raises(BadInputError, match=r"^run\.json, line \d+: ") as raised:
        read(data)
    line = int(str(raised.value).split(":")[0].rpartition(" ")[2])
    assert words in str(raised.value)
    assert on_the_line in json.dumps(data, indent=1).splitlines()[line - 1]


def paths(data, path=()):
    members = data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ()
    for key, value in members:
        yield (*path, key)
        yield from paths(value, (*path, key))


def varied():
    loop = {"inputs": "[1]", "task": {"task_key": "one"}, "stats": {"task_run_stats": {"failed_iterations": 1}}}
    check = {"op": "EQUAL_TO", "left": "{{job.parameters.p}}", "right": "1", "outcome": "true"}
    return record(
        "CANCELED", 40,
        entry("if", "SUCCESS", 0, 1, condition_task=check),
        entry("each", "FAILED", 1, 9, "if:true", for_each_task=loop),
        entry("b", "TIMEDOUT", 0, 9), entry("b", "CANCELED", 10, 40, attempt_number=1),
        iterations=[entry("each", "FAILED", 2, 8)], job_parameters=[{"name": "p", "default": "1", "value": "2"}],
        repair_history=[{"type": "ORIGINAL", "task_run_ids": [101, 102]}],
    )  # fmt: skip


@pytest.mark.parametrize("junk", [None, "", 0, -5, 10**13, [], {"state": {}}, "RUNNING"])
def test_junk_anywhere_is_read_or_refused(junk):
    outcomes = set()
    for path in paths(varied()):
        data = json.loads(json.dumps(varied()))
        put(data, path, junk)
        try:
            outcomes.add("other" if read(data) is None else "read" if result(data) else "")
        except BadInputError as error:
            outcomes.add("refused" if str(error).startswith("run.json, line ") else f"{path}: {error}")
    assert outcomes - {"other"} == {"read", "refused"}
