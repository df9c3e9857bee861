"""The commands that print or draw, as a user calls them."""

import json
import subprocess
import sys
from pathlib import Path
from shutil import make_archive
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from formats.bundles import SHOP

from webapp.cli import main

JOB = """\
name: Orders
x_owner: me
parameters: [{name: mode, default: full}]
tasks:
  - task_key: extract
  - task_key: check
    depends_on: [{task_key: extract}]
    condition_task: {op: EQUAL_TO, left: "{{job.parameters.mode}}", right: full}
  - task_key: load
    depends_on: [{task_key: check, outcome: "true"}]
"""
TWO = "resources: {jobs: {one: {name: First, tasks: [{task_key: a}]}, two: {tasks: [{task_key: b}]}}}"
NAMES = ["<script>", '"', "a:b", "&amp;", "]]>", "\x00\x1b[2J\x0b\ufffe"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("job.yml", JOB)
    write("two.yml", TWO)
    write("odd.json", json.dumps({"name": " ".join(NAMES), "tasks": [{"task_key": name} for name in NAMES]}))


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


def dagplay(line, stdin=None, status=0):
    result = CliRunner().invoke(main, line.split(), input=stdin, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def answer(line, stdin=None, status=0):
    return json.loads(dagplay(f"{line} --json", stdin, status).stdout)


def test_show_lists_tasks_and_edges():
    lines = dagplay("show job.yml").stdout.splitlines()
    assert lines[0] == "Orders: 3 tasks, 2 edges"
    assert lines[3].split() == ["load", "Task", "after", "check", "(true)"]


def test_what_show_prints_is_a_job_that_run_reads():
    shown = answer("show job.yml")
    assert shown["jobs"][0]["x_owner"] == "me"
    assert answer("run -", json.dumps(shown)) == answer("run job.yml")


def test_a_job_is_chosen_by_name_or_key():
    assert [job["name"] for job in answer("show two.yml")["jobs"]] == ["First", "two"]
    assert [list(answer(f"run two.yml --job {name}")["tasks"]) for name in ("First", "one", "two")] == [
        ["a"],
        ["a"],
        ["b"],
    ]


def test_a_run_that_fails_is_still_done_and_has_the_documented_fields():
    result = answer("run job.yml --fail extract")
    extract, load = result["tasks"]["extract"], result["tasks"]["load"]
    assert (result["result"], result["duration"]) == ("FAILED", 60)
    assert extract.keys() >= {"state", "start", "end", "attempts", "why", "rule", "grade"}
    assert [load[name] for name in ("state", "start", "end", "attempts")] == ["UPSTREAM_FAILED", None, 60, 0]
    assert load["why"] in dagplay("run job.yml --fail extract").stdout


@pytest.mark.parametrize(
    ("options", "key", "state"),
    [
        ("", "load", "SUCCESS"),
        ("--cancel load", "load", "CANCELED"),
        ("--disable load", "load", "DISABLED"),
        ("--only +check", "load", "DISABLED"),
        ("--param mode=a=b", "load", "EXCLUDED"),
        ("--fail extract --repair", "load", "SUCCESS"),
    ],
)
def test_each_option_changes_the_run(options, key, state):
    assert answer(f"run job.yml {options}")["tasks"][key]["state"] == state


def test_options_add_to_a_scenario_file():
    result = answer("run job.yml --scenario - --fail extract", "tasks: {extract: {duration: 7}}")
    assert (result["result"], result["duration"]) == ("FAILED", 7)


def test_notes_go_to_standard_error():
    write("empty.yml", "")
    result = dagplay("run odd.json --scenario empty.yml --json")
    assert json.loads(result.stdout)["result"] == "SUCCESS"
    assert "would refuse the key" in result.stderr
    assert "empty.yml is empty" in result.stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("show missing.yml", "Cannot read missing.yml"),
        ("show " + "x" * 300, "Cannot read"),
        ("show -", "standard input is empty"),
        ("run two.yml", "choose one with --job: First, two"),
        ("run two.yml --job Frist", "Did you mean “First”"),
        ("run job.yml --fail lod", "Did you mean “load”"),
        ("run job.yml --fail load --cancel load", "cannot both"),
        ("run job.yml --param mode", "NAME=VALUE"),
        ("run job.yml --param mod=x", "Did you mean “mode”"),
        ("run job.yml --only ,", "at least one"),
        ("run job.yml --scenario job.yml", "job.yml, line 1: Unknown key “name”"),
        ("run - --scenario -", "cannot both come from standard input"),
        ("draw job.yml -o out.doc", ".svg"),
        ("draw job.yml -o missing/out.svg", "Cannot write"),
        ("test job.yml", "holds no cases"),
        ("rnu job.yml", "Did you mean “run”"),
        ("missing.yml --data data --no-browser", "Cannot read missing.yml"),
        ("serve --database nonsense --no-browser", "Cannot open the database"),
    ],
    ids=lambda value: value[:40],
)
def test_bad_input_is_a_short_message_and_status_2(line, message):
    result = dagplay(line, stdin="", status=2)
    assert message in result.stderr
    assert result.stdout == ""


@pytest.mark.parametrize(("line", "status"), [("show odd.json", 0), ("run odd.json", 0), ("run odd.json --fail z", 2)])
def test_names_cannot_steer_the_terminal(line, status):
    result = CliRunner().invoke(main, line.split(), color=True)
    assert result.exit_code == status
    assert "<script>" in result.output
    assert "\x1b[2J" not in result.output


@pytest.mark.parametrize("options", ["", "--fail a:b --top-down"])
def test_a_drawing_is_well_formed_and_its_names_are_text(options):
    dagplay(f"draw odd.json -o out.svg {options}")
    svg = ElementTree.parse("out.svg").getroot()
    assert set(svg.itertext()) >= set(NAMES[:-1])
    assert not svg.findall(".//{*}script")


def test_a_drawing_is_coloured_by_state():
    dagplay("draw job.yml -o out.svg --fail extract")
    cards = ElementTree.parse("out.svg").findall(".//{*}g[@class='card']")
    assert [card.get("data-state") for card in cards] == ["FAILED", "UPSTREAM_FAILED", "UPSTREAM_FAILED"]


CASES = """\
- name: holds
  job: ../job.yml
  scenario: {tasks: {extract: {duration: 0.50}}}
  expect: {result: SUCCESS, duration: 60.50, tasks: {load: SUCCESS, check: {outcome: True, attempts: "1"}}}
- {name: expects nothing, job: {tasks: [{task_key: a}]}}
"""


def test_cases_find_their_job_from_their_own_folder():
    write("cases/all.yml", CASES)
    results = answer("test cases/all.yml")
    assert [(case["name"], case["passed"]) for case in results] == [("holds", True), ("expects nothing", True)]
    assert results[1]["actual"]["duration"] == 60


def test_a_failed_case_shows_the_difference_and_gives_status_1():
    write("cases/all.yml", CASES.replace("load: SUCCESS", "load: FAILED"))
    output = dagplay("test cases/all.yml", status=1).stdout
    assert "load.state: expected FAILED, got SUCCESS" in output
    assert output.endswith("1 passed, 1 failed\n")
    assert [case["passed"] for case in answer("test cases/all.yml", status=1)] == [False, True]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("expect:", "expects:", "line 4: Unknown key “expects”"),
        ("load: SUCCESS", "lod: SUCCESS", "Did you mean “load”"),
        ("load: SUCCESS", "load: success", "Did you mean “SUCCESS”"),
        ("{extract:", "{extrct:", "line 1: In the case “holds”"),
        ("../job.yml", '"a\\0"', "Cannot read"),
    ],
)
def test_a_slip_in_a_case_is_bad_input_and_not_a_failure(old, new, message):
    write("cases/all.yml", CASES.replace(old, new))
    assert message in dagplay("test cases/all.yml", status=2).stderr


def test_run_leaves_the_web_stack_unloaded():
    command = [sys.executable, "-X", "importtime", "-m", "webapp", "run", "-", "--json"]
    done = subprocess.run(command, input=JOB.encode("utf-16"), capture_output=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    assert json.loads(done.stdout)["result"] == "SUCCESS"
    assert loaded & {"click", "flask", "sqlalchemy", "jinja2"} == {"click"}


@pytest.fixture
def shop():
    for path, text in (SHOP | {"resources/bad.yml": "a: ["}).items():
        Path("shop", path).parent.mkdir(parents=True, exist_ok=True)
        Path("shop", path).write_text(text)
    make_archive("shop", "zip", base_dir="shop")


@pytest.mark.usefixtures("shop")
@pytest.mark.parametrize(
    "line", ["draw -o a.svg", "export", "convert --to airflow", "compare", "schedule --from 2027-01-01 --to 2027-01-02"]
)
def test_every_command_names_a_bundles_broken_file(line):
    assert dagplay(f"{line} shop --job orders").stderr.startswith("problem: resources/bad.yml, line 1: ")


@pytest.mark.usefixtures("shop")
@pytest.mark.parametrize("path", ["shop", "shop/databricks.yml", "shop.zip"])
def test_a_bundle_is_shown_and_run_in_a_target_with_its_broken_file_named(path):
    shown = dagplay(f"show {path} --json")
    assert [len(job["tasks"]) for job in json.loads(shown.stdout)["jobs"]] == [1, 3]
    assert shown.stderr.startswith("problem: resources/bad.yml, line 1: ")
    ran = dagplay(f"run {path} --job orders --target prod --fail extract --json")
    tasks = json.loads(ran.stdout)["tasks"]
    assert (tasks["extract"]["attempts"], tasks["publish"]["state"]) == (4, "SUCCESS")
    assert (list(tasks["check"]["tasks"]), ran.stderr) == (["count"], shown.stderr)


@pytest.mark.usefixtures("shop")
@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("show shop --target prd", "Did you mean “prod”"),
        ("run job.yml --target prod", "job.yml is not a bundle"),
        ("show shop/resources", "folder with no databricks.yml"),
        ("run shop --job lost", "resources/bad.yml, line 1"),
    ],
)
def test_a_wrong_target_folder_or_job_of_a_bundle_is_bad_input(line, message):
    assert message in dagplay(line, status=2).stderr


def test_a_calendar_that_rests_on_a_chosen_value_says_that_this_is_assumed():
    condition = {"op": "EQUAL_TO", "left": "{{tasks.a.values.rows}}", "right": "0"}
    tasks = [{"task_key": "a"}, {"task_key": "b", "depends_on": [{"task_key": "a"}], "condition_task": condition}]
    job = {"tasks": tasks, "schedule": {"quartz_cron_expression": "0 0 6 * * ?", "timezone_id": "UTC"}}
    [note] = answer("schedule - --from 2027-01-01 --to 2027-01-02", json.dumps(job))["notes"]
    assert ("only a real run could know" in note["why"], note["grade"]) == (True, "assumed")
