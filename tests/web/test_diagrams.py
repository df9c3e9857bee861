"""Downloading diagrams."""

import pytest

JOB = {"name": "Orders", "tasks": [{"task_key": "a"}, {"task_key": "b", "depends_on": [{"task_key": "a"}]}]}


@pytest.mark.parametrize(
    ("ending", "start"), [("svg", b"<svg"), ("png", b"\x89PNG"), ("dot", b"digraph"), ("mmd", b"---")]
)
def test_each_page_gives_each_format(visitor, ending, start):
    job = visitor.open(JOB)
    visitor.do(f"{job}/replay", "run")
    link = next(link for link in visitor.page(f"{job}/runs").values("href") if "/runs/" in link)
    run = link.partition("?")[0]
    for page in (f"{job}/design", f"{job}/replay", run):
        response = visitor.client.get(f"{page}/diagram.{ending}")
        assert response.data.startswith(start)
        assert response.headers["Content-Disposition"] == f"attachment; filename=orders.{ending}"


def test_a_diagram_shows_the_moment_in_the_address(visitor):
    text = visitor.client.get(f"{visitor.open(JOB)}/replay/diagram.dot?step=1&t=30&direction=down").text
    assert all(part in text for part in ("Orders: at 0:30", r"a\nRunning", r"b\nBlocked", "rankdir=TB"))
