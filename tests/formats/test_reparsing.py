"""Parsing only what an edit changed must give what parsing everything gives."""

import json

import pytest
from formats.editing import job_in
from hypothesis import given, settings
from hypothesis import strategies as st

from webapp.formats.document import Document
from webapp.formats.reparsing import LONG_LIST, reparsed
from webapp.formats.writing import block_yaml
from webapp.model.errors import BadInputError

TASKS = [{"task_key": f"t{n}", "depends_on": [{"task_key": "é"}]} for n in range(LONG_LIST)]
JOB = {"name": "n", "tasks": TASKS, "tags": {"a": "b"}}
BLOCK = block_yaml({"jobs": [JOB, {"name": "other"}]})
TEXTS = {
    "block": BLOCK,
    "crlf": BLOCK.replace("\n", "\r\n"),
    "flush, at the end": block_yaml({"tasks": TASKS}, indent_lists=False).rstrip(),
    "block scalars": BLOCK.replace("task_key: é", "x: |+\n              text\n\n      # remark"),
    "json": json.dumps({"settings": JOB}, indent=1),
}
PIECES = [
    "",
    "x",
    "\n",
    " ",
    "- ",
    "\n- a\n",
    "\nk: v\n",
    "\n      - a: b",
    '"',
    ",",
    "[",
    "]",
    "}",
    "#",
    "|",
    "\n---\n",
]


@pytest.mark.parametrize("layout", TEXTS)
@settings(max_examples=250, deadline=None, derandomize=True, database=None)
@given(st.integers(0, 5000), st.booleans(), st.integers(0, 3) | st.integers(0, 200), st.sampled_from(PIECES))
def test_any_change_gives_the_same_nodes_or_the_same_refusal(layout, offset, from_end, removed, piece):
    old = TEXTS[layout]
    start = len(old) - offset % 200 if from_end else offset % len(old)
    new = old[:start] + piece + old[start + removed :]

    def read(earlier):
        try:
            return Document("job", new, earlier).node
        except BadInputError as error:
            return str(error)

    assert read(Document("job", old)) == read(None)


@pytest.mark.parametrize("layout", TEXTS)
@pytest.mark.parametrize("number", [0, 15, LONG_LIST - 1])
def test_a_change_to_one_task_is_parsed_alone(layout, number):
    old = Document("job", TEXTS[layout])
    new = old.text.replace(f"t{number}", "renamed", 1)
    assert reparsed(old.text, old.node, new, is_json=old.is_json) == Document("job", new).node


def test_a_task_that_was_read_before_is_still_judged_in_its_job():
    task = "- task_key: a\n  depends_on: [{task_key: b}]\n"
    job_in(f"tasks:\n{task}- task_key: b\n")
    with pytest.raises(BadInputError, match=r"line 4: .* is a duplicate.*\n.*line 3: “a” depends on “b”"):
        job_in(f"tasks:\n{task}{task}")
