"""Which tasks a partial view draws."""

import pytest

from webapp.diagram.part import part_of
from webapp.diagram.picture import picture_of
from webapp.model.job import Dependency, ForEach, Job, Task

PARENTS = {"a": "", "b": "a", "c": "b", "d": "ca", "e": "d", "x": "a"}
JOB = Job(
    "parts",
    {key: Task(key, depends_on=tuple(map(Dependency, parents))) for key, parents in PARENTS.items()}
    | {"z": Task("z", "for_each_task", for_each=ForEach("[1]", 1, Task("nested")))},
)


@pytest.mark.parametrize(
    ("around", "side", "levels", "selected", "drawn"),
    [
        ("c", "up", 0, None, "abc"),
        ("c", "down", 0, "d", "cde"),
        ("c", "both", 0, None, "abcde"),
        ("c", "both", 1, None, "bcd"),
        ("e", "up", 2, None, "acde"),
        ("c", "up", 10**30, "x", "abcx"),
        ("c", "down", 0, "nested", "cdez"),
        ("gone", "up", 0, None, "abcdexz"),
    ],
)
def test_a_part_has_its_tasks_and_every_edge_between_them(around, side, levels, selected, drawn):
    part = part_of(JOB, around, side, levels, selected)
    assert "".join(part.job.tasks) == drawn
    assert set(part.hidden) == JOB.tasks.keys() - set(drawn)
    edges = {(parent, key) for key in drawn for parent in JOB.parents[key] if parent in drawn}
    assert {(edge.parent, edge.child) for edge in picture_of(part.job).edges} == edges
