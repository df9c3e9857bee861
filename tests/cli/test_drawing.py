"""The formats and moments of `draw`."""

import pytest
from click.testing import CliRunner

from webapp.cli import main

JOB = "tasks: [{task_key: a}, {task_key: b, depends_on: [{task_key: a}]}]"


def draw(output, options=""):
    return CliRunner().invoke(main, ["draw", "-", "-o", str(output), *options.split()], input=JOB)


@pytest.mark.parametrize(
    ("name", "start"),
    [("a.PNG", b"\x89PNG"), ("a.gv", b"digraph"), ("a.mermaid", b"flowchart"), ("a.md", b"```mermaid\nflowchart")],
)
def test_the_ending_chooses_the_format(tmp_path, name, start):
    assert draw(tmp_path / name).exit_code == 0
    assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("options", "parts"),
    [
        ("--step 0", ["at 0:00", r"a\nBlocked"]),
        ("--at 0", ["at 0:00", r"a\nRunning"]),
        ("--at 59", ["at 0:59", r"a\nRunning", r"b\nBlocked"]),
        ("--at 1:00", [r"a\nSucceeded", r"b\nRunning"]),
        ("--at 1h --fail a", ["<b>Failed", r"b\nUpstream failed"]),
    ],
)
def test_a_moment_is_drawn(tmp_path, options, parts):
    draw(tmp_path / "a.dot", options)
    text = (tmp_path / "a.dot").read_text(encoding="utf-8")
    assert [part for part in parts if part not in text] == []


@pytest.mark.parametrize(
    ("options", "message"), [("--step 6", "last step is 5"), ("--at soon", "not a time"), ("--at 1 --step 1", "both")]
)
def test_a_moment_that_is_not_one_is_refused(tmp_path, options, message):
    result = draw(tmp_path / "a.svg", options)
    assert result.exit_code == 2
    assert message in result.stderr
