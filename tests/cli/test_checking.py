"""`dagplay check`, as a user or a CI job calls it."""

import json
from pathlib import Path
from shutil import make_archive

import pytest
from click.testing import CliRunner

from webapp.check.checker import check
from webapp.check.dismissals import dismissals_text, read_dismissals
from webapp.cli import main
from webapp.formats.files import read_source
from webapp.formats.source import job_of

MASKING = """\
resources:
  jobs:
    orders:
      name: Orders
      tasks:
        - task_key: load
        - task_key: tidy
          depends_on: [{task_key: load}]
          run_if: ALL_DONE
"""
BRANCHING = """\
tasks:
  - task_key: full
    condition_task: {op: EQUAL_TO, left: "{{job.trigger.type}}", right: periodic}
  - task_key: load
    depends_on:
      - task_key: full
        outcome: "true"
"""
CYCLE = "resources: {jobs: {round: {tasks: [{task_key: a, depends_on: [{task_key: a}]}]}}}"
ORDERS = "shop/resources/orders.yml"


@pytest.fixture(autouse=True)
def bundle(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("GITHUB_ACTIONS", "GITHUB_WORKSPACE"):
        monkeypatch.delenv(name, raising=False)
    write("shop/databricks.yml", "bundle: {name: shop}\ninclude: [resources/*.yml]\n")
    write(ORDERS, MASKING)


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


def dagplay(*arguments, status, **more):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False, **more)
    assert result.exit_code == status, result.output
    return result


def found(*arguments, status=1, **more):
    findings = json.loads(dagplay("check", *arguments, "--json", status=status, **more).stdout)["findings"]
    return [(each["rule"], each["task"], each["file"], each["line"]) for each in findings]


def test_a_finding_has_its_file_and_line_and_a_scenario_that_runs():
    assert f"{ORDERS}:9: warning: masked-failure in Orders" in dagplay("check", "shop", status=1).stdout
    [finding] = json.loads(dagplay("check", "shop", "--json", status=1).stdout)["findings"]
    assert (finding["affected"], finding["fix"]) == (["load"], "Add a last task that fails the run")
    ran = dagplay("run", "shop", "--scenario", "-", "--json", input=json.dumps(finding["scenario"]), status=0)
    assert json.loads(ran.stdout)["result"] == "SUCCESS_WITH_FAILURES"


def test_paths_are_right_from_the_working_directory(monkeypatch):
    make_archive("shop", "zip", "shop")
    assert found("shop.zip")[0][2] == "resources/orders.yml"
    assert found("-", input=MASKING)[0][2] == "standard input"
    assert found(ORDERS)[0][2] == found("shop/databricks.yml")[0][2] == ORDERS
    monkeypatch.chdir("shop/resources")
    assert found("..")[0][2] == "../resources/orders.yml"


@pytest.mark.parametrize(("level", "status"), [("info", 1), ("warning", 1), ("error", 0), ("never", 0)])
def test_fail_on(level, status):
    dagplay("check", "shop", "--fail-on", level, status=status)


def test_information_alone_passes():
    handler = "{task_key: c, depends_on: [{task_key: b}], run_if: ALL_FAILED}"
    job = f"tasks: [{{task_key: a}}, {{task_key: b, depends_on: [{{task_key: a}}]}}, {handler}]"
    assert found("-", input=job, status=0)[0][0] == "handler-fires-on-ancestor"


def test_a_target_is_checked_with_its_overrides_and_blamed_where_it_is_written():
    override = "{resources: {jobs: {orders: {tasks: [{task_key: tidy, run_if: ALL_SUCCESS, max_retries: 1},\n"
    override += "  {task_key: load, run_if: ALL_DONE}]}}}}"
    write("shop/resources/prod.yml", f"targets:\n  prod: {override}")
    assert found("shop", "--target", "prod") == [("run-if-on-root", "load", "shop/resources/prod.yml", 3)]


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ('        outcome: "true"\n', "", 6, "needs `outcome"),
        ('"true"', '"True"', 6, "capital letters count"),
        ("outcome", "Outcome", 7, "Did you mean `outcome`?"),
        ("        outcome", "    outcome", 6, "is on the task"),
        ("        outcome", "      - outcome", 7, "an entry by itself"),
        ("condition_task", "other_task", 6, "only an If/else has one"),
    ],
)
def test_a_bad_outcome_is_a_finding(old, new, line, words):
    write("job.yml", BRANCHING)
    assert found("job.yml", status=0) == []
    write("job.yml", BRANCHING.replace(old, new))
    assert found("job.yml") == [("bad-outcome", "load", "job.yml", line)]
    assert words in dagplay("check", "job.yml", status=1).stdout


def test_broken_jobs_and_files_of_a_bundle_are_findings_and_the_rest_is_checked():
    write("shop/resources/round.yml", CYCLE)
    write("shop/resources/torn.yml", "resources:\n  jobs: {a: ]")
    write(ORDERS, MASKING.replace("load\n", "load\n          run_job_task: {job_id: '${resources.jobs.round.id}'}\n"))
    assert found("shop") == [
        ("invalid-job", None, "shop/resources/torn.yml", 2),
        ("masked-failure", "tidy", ORDERS, 10),
        ("invalid-job", "a", "shop/resources/round.yml", 1),
    ]
    assert "round.yml" not in str(found("shop", "--job", "Orders"))


@pytest.mark.parametrize("text", ["", "hello", "a: ]", "tasks: [{task_key: a, depends_on: [{task_key: a}]}]"])
def test_with_no_job_to_check_the_input_is_bad(text):
    result = dagplay("check", "-", "--json", input=text, status=2)
    assert (result.stdout, result.stderr[:9]) == ("", "dagplay: ")


def test_annotations_keep_names_as_text(monkeypatch):
    write(ORDERS, MASKING.replace("Orders", '"a,b: 100%\\n::error::x"').replace("load", '"l\\r\\n::stop"'))
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(Path.cwd()))
    monkeypatch.chdir("shop")
    note, annotation, summary = dagplay("check", ".", status=1).stdout.splitlines()
    title = "masked-failure in a%2Cb%3A 100%25%0A%3A%3Aerror%3A%3Ax"
    assert annotation.startswith(f"::warning file={ORDERS},line=9,title={title}::resources/orders.yml:9: If l%0D%0A")
    assert (note[:10], summary) == ("::notice::", "1 job checked: 1 warning.")
    assert len(found(".")) == 1
    assert not dagplay("check", ".", "--no-github", status=1).stdout.startswith("::")


def dismissed(text, job_name):
    return {each.id for each in read_dismissals(text, "") if each.is_for([job_name])}


def test_dismissals_that_the_app_writes_are_read_from_the_folder():
    findings = check(job_of(read_source("shop")))
    text = dismissals_text("Orders", findings)
    assert (dismissed(text, "Orders"), dismissed(text, "Other")) == ({findings[0].id}, set())
    assert dismissed(dismissals_text("Caf\u00e9", findings), "Cafe\u0301") == {findings[0].id}
    write("shop/.dagplay-dismissed", text)
    result = dagplay("check", "shop", status=0)
    assert (result.stdout, result.stderr) == ("1 job checked: no findings (1 dismissed).\n", "")


@pytest.mark.parametrize(
    ("text", "status", "said"),
    [
        ("- {job: orders, rule: masked-failure, task: tidy}", 0, ""),
        ("- {rule: masked-failure, task: tidy, reason: Best effort}", 0, ""),
        ("- {job: Other, rule: masked-failure, task: tidy}", 1, "note: list.yml, line 1: This dismisses no finding"),
        ("- {job: Orders, rule: masked-failure}", 1, "note: list.yml, line 1: This dismisses no finding"),
        ("- {job: Orders, rule: masked_failure}", 2, "Did you mean “masked-failure”?"),
        ("- {job: Orders, rule: masked-failure, tasks: tidy}", 2, "Did you mean “task”?"),
        ("rule: masked-failure", 2, "Dismissals are a list"),
    ],
)
def test_dismissals(text, status, said):
    write("list.yml", text)
    stderr = dagplay("check", "shop", "--dismissed", "list.yml", status=status).stderr
    assert said in stderr if said else not stderr
