"""Diagrams as files."""

import html
import json
import re
import struct
from base64 import b64decode
from xml.etree import ElementTree

import pygraphviz
import pytest
import resvg_py
import yaml
from formats.editing import job_in

from webapp.diagram import as_svg, png_worker
from webapp.diagram.export import diagram_file
from webapp.diagram.palette import COLOURS, literal
from webapp.engine.simulate import simulate
from webapp.model.errors import BadInputError
from webapp.model.scenario import Scenario, Script

AWKWARD = [
    *('say "hi"', "it's", "<x>", "<b>x</b>", "a:b", "a\\nb\\N\\", '\\"', "&amp; &", "node", "task 1"),
    *("end", "`tick`", "```", "#35; #quot;", "%% c", "%%{init:{}}%%", "direction TB", "**b** _i_", "a-->b|c]"),
    *("two\nlines", "nul\x00", "数据加载", "загрузка é", "مرحبا"),
]
JOB = job_in("""
name: Orders
tasks:
  - {task_key: check, condition_task: {op: EQUAL_TO, left: a, right: a}}
  - {task_key: load, depends_on: [{task_key: check, outcome: "true"}]}
  - {task_key: skip, depends_on: [{task_key: check, outcome: "false"}]}
  - {task_key: report, depends_on: [{task_key: load}]}
  - {task_key: tidy, depends_on: [{task_key: load}], run_if: ALL_DONE}
""")
TRACE = simulate(JOB, Scenario(tasks={"load": Script(attempts=("fail",))}))


def svg_texts(svg):
    return [text.text for text in ElementTree.fromstring(svg).findall(".//{*}text")]


def dot_texts(dot):
    return svg_texts(pygraphviz.AGraph(string=dot.decode()).draw(format="svg", prog="dot"))


def mermaid_texts(mermaid):
    _, head, body = mermaid.decode().split("---\n")
    lines = [line for label in re.findall(r'"<b>(.*)"', body) for line in re.split("(?:</b>)?<br>|</b>", label)]
    # Besides entities, nothing may be left that Mermaid gives a meaning to.
    assert not re.search(r'["<>`#%&*\\$|]|direction ', re.sub(r"#\d+;", "", "\n".join(lines)))
    assert not re.search(r"[<`]|%%", head)
    texts = [re.sub(r"#(\d+);", lambda found: chr(int(found[1])), line) for line in lines]
    return [html.unescape(yaml.safe_load(head)["title"]), *texts, *re.findall(r"->\|(\w+)\|", body)]


TEXTS = {"svg": svg_texts, "dot": dot_texts, "mmd": mermaid_texts}


@pytest.mark.parametrize("ending", TEXTS)
@pytest.mark.parametrize("name", AWKWARD)
def test_names_stay_text(name, ending):
    tasks = [{"task_key": name}, {"task_key": "next one", "depends_on": [{"task_key": name}]}]
    texts = TEXTS[ending](diagram_file(job_in(json.dumps({"name": f"({name})", "tasks": tasks})), ending=ending))
    shown = re.sub("[\n\x00]", " ", name)
    assert {shown, f"({shown})", "next one"} <= set(texts)


@pytest.mark.parametrize("ending", TEXTS)
def test_states_conditions_and_outcomes_are_worded_and_coloured_from_the_palette(ending):
    drawn = diagram_file(JOB, TRACE, ending=ending)
    texts = TEXTS[ending](drawn)
    assert {"Orders: Failed", "true", "false"} <= set(texts)
    assert any(text and text.endswith("All done") for text in texts)
    # Once on the card, and once in the legend.
    assert texts.count("Upstream failed") == texts.count("Excluded") == 2
    colours = set(re.findall(r"#[0-9a-f]{6}", drawn.decode()))
    assert {literal("failed"), literal("upstream-fill")} <= colours <= set(map(literal, COLOURS))


def test_dot_has_the_tasks_and_edges_and_dashes_what_never_ran():
    graph = pygraphviz.AGraph(string=diagram_file(JOB, TRACE, ending="dot").decode())
    assert graph.nodes() == list(JOB.tasks)
    assert set(graph.edges()) == {(parent, key) for key, parents in JOB.parents.items() for parent in parents}
    assert [node for node in graph if "dashed" in node.attr["style"]] == ["skip", "report"]
    assert [edge for edge in graph.edges() if edge.attr["style"] == "dashed"] == [("check", "skip")]


def test_mermaid_dashes_what_never_ran():
    text = diagram_file(JOB, TRACE, ending="mmd").decode()
    dashed = re.findall(r"classDef (\w+) .*dasharray", text)
    assert [key for key, kind in re.findall(r't\d\("<b>(\w+).*:::(\w+)', text) if kind in dashed] == ["skip", "report"]
    assert re.findall(r"\w+ -\.->.*", text) == ["t0 -.->|false| t2"]


def size_of(png):
    assert png.startswith(b"\x89PNG")
    return struct.unpack(">II", png[16:24])


def test_a_png_is_twice_the_svg_up_to_its_limits(monkeypatch):
    svg = ElementTree.fromstring(diagram_file(JOB))
    assert size_of(diagram_file(JOB, ending="png")) == (2 * int(svg.get("width")), 2 * int(svg.get("height")))
    monkeypatch.setattr(as_svg, "LONGEST_SIDE", 500)
    assert 499 <= max(size_of(diagram_file(JOB, ending="png"))) <= 500
    monkeypatch.setattr(as_svg, "MOST_PIXELS", 20_000)
    width, height = size_of(diagram_file(JOB, ending="png"))
    assert 19_000 < width * height <= 20_000


def test_a_png_has_its_text_on_a_machine_without_fonts(monkeypatch):
    paint = resvg_py.svg_to_bytes
    monkeypatch.setattr(resvg_py, "svg_to_bytes", lambda *given, **more: paint(*given, **more, skip_system_fonts=True))
    svg = diagram_file(JOB).decode()
    assert b64decode(png_worker.paint(svg)) != b64decode(png_worker.paint(svg.replace(">report<", ">export<")))


def test_a_png_that_gets_no_answer_is_refused(monkeypatch):
    monkeypatch.setattr(as_svg.PAINTERS, "ask", lambda svg, seconds: None)
    with pytest.raises(BadInputError, match="as SVG"):
        diagram_file(JOB, ending="png")
