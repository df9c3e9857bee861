"""The other platforms' own files, opened and exported in the app."""

import io
import json
import zipfile
from pathlib import Path

import pytest
from web.bundle_on_disk import edit, on_disk, path_of, post, saved, upload
from web.visiting import HTMX

from webapp.formats.checkout import Checkout
from webapp.formats.opening import open_path, open_uploads
from webapp.formats.source import job_of, linked_job_of
from webapp.store.importing import import_jobs

FILES = Path(__file__).parents[1] / "formats"
SCRIPT = (FILES / "snowflake_files" / "orders.sql").read_text()
WORKFLOW = (FILES / "databuddy_files" / "orders.json").read_text()
TASK_LIST = (FILES / "airflow_files" / "orders-v2.json").read_text()
OWN = {"snowflake": ("a.sql", SCRIPT), "databuddy": ("a.json", WORKFLOW), "airflow": ("a.json", TASK_LIST)}
NAME = "ORDERS_START"


def jobs(visitor):
    return [job_of(visitor.store.get(each.id).content.source) for each in visitor.store.listing()]


def text_of(visitor, url):
    return " ".join("".join(visitor.page(url).texts).split())


@pytest.fixture
def started(app, visitor, tmp_path):
    """The app, started on a script."""
    (tmp_path / "orders.sql").write_text(SCRIPT)
    opened = open_path(tmp_path / "orders.sql")
    app.extensions["checkout"] = Checkout(tmp_path / "orders.sql", opened.folder)
    import_jobs(visitor.store, opened)
    yield tmp_path
    app.extensions["checkout"] = None


@pytest.mark.parametrize("platform", OWN)
def test_opening_a_file_twice_makes_one_job(visitor, platform):
    name, text = OWN[platform]
    assert upload(visitor, {name: text}) == upload(visitor, {name: text.encode("utf-16")})
    assert [job.platform for job in jobs(visitor)] == [platform]


@pytest.mark.parametrize("platform", OWN)
def test_pasting_it_twice_makes_one_job(visitor, platform):
    assert visitor.open(OWN[platform][1]) == visitor.open(OWN[platform][1])
    assert [job.platform for job in jobs(visitor)] == [platform]


@pytest.mark.parametrize(
    ("platform", "label", "ending"),
    [
        ("snowflake", "Snowflake SQL", ".sql"),
        ("databuddy", "DataBuddy JSON", ".json"),
        ("airflow", "Airflow DAG", ".py"),
    ],
)
def test_the_export_page_offers_the_platforms_file_and_the_job_file(visitor, platform, label, ending):
    path = visitor.open(OWN[platform][1])
    page = text_of(visitor, f"{path}/export")
    assert label in page
    assert "Dagplay job file" in page
    assert "Jobs API" not in page
    assert visitor.client.get(f"{path}/platform-file").headers["Content-Disposition"].rstrip('"').endswith(ending)
    assert visitor.client.get(f"{path}/job.json").status_code == 404
    [again] = open_uploads({"job.yml": visitor.client.get(f"{path}/job.yml").data}).sources
    assert job_of(again).settings == jobs(visitor)[0].settings


def test_a_zip_gives_its_scripts_and_passes_over_its_queries(visitor):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("tasks/orders.SQL", SCRIPT.encode("utf-16"))
        archive.writestr("queries/report.sql", "SELECT 'never closed")
        archive.writestr("flow.json", WORKFLOW)
    assert "Not opened" not in text_of(visitor, upload(visitor, {"all.zip": content.getvalue()}))
    assert sorted(job.platform for job in jobs(visitor)) == ["databuddy", "snowflake"]


@pytest.mark.parametrize("name", ["job.yml", "job.json", "job.txt", "job"])
@pytest.mark.parametrize("bait", [SCRIPT, WORKFLOW, TASK_LIST], ids=OWN)
def test_a_job_is_never_taken_for_what_its_description_holds(name, bait):
    job = {"description": bait, "TaskList": [], "tasks": [{"task_key": "a", "task_id": 1, "downstream_task_ids": []}]}
    block = "".join(f"  {line}\n" for line in bait.splitlines())
    for text in (json.dumps(job), f"--- \n# use it\ndescription: |\n{block}tasks: [{{task_key: a}}]"):
        [source] = open_uploads({name: text.encode()}).sources
        assert (job_of(source).platform, list(job_of(source).tasks)) == ("databricks", ["a"])


def test_workflows_of_one_file_call_each_other(visitor):
    def workflow(number, name, kind):
        task = {"TaskName": f"of_{name}", "TaskType": kind}
        return {"BaseInfo": {"WorkflowId": number, "WorkflowName": name}, "TaskList": [task]}

    call = {
        "TaskTypeName": "RUN_WORKFLOW",
        "TaskTypePropertyList": [{"PropertyKey": "WorkflowId", "PropertyValue": "007"}],
    }
    text = json.dumps([workflow("1", "outer", call), workflow("007", "inner", {"TaskTypeName": "SQL"})])
    outer = linked_job_of(open_uploads({"a.json": text.encode()}).sources[0])
    assert outer.tasks["of_outer"].child.name == "inner"
    upload(visitor, {"a.json": text})
    assert dict(saved(visitor, "outer").content.links)["007"] == saved(visitor, "inner").id


def test_the_notes_of_an_import_stay_with_the_job_through_an_edit(visitor):
    path = visitor.open("GRANT x; CREATE TASK r AS SELECT 1; CREATE TASK c AFTER r AS SELECT 1")
    edit(visitor, "R", "C")
    assert "an export leaves out: GRANT (line 1)." in text_of(visitor, f"{path}/design")


def test_a_fault_of_the_job_names_the_line_of_the_script(visitor):
    script = "CREATE TASK r AS SELECT 1;\n\n\nCREATE TASK c AFTER r WHEN RANDOM() > 1 AS SELECT 1"
    response = visitor.client.post("/jobs/open", data={"file": (io.BytesIO(script.encode()), "a.sql")}, headers=HTMX)
    assert "a.sql, line 4: " in response.text


def test_the_script_is_never_written(visitor, started):
    edit(visitor, NAME, "ALERT")
    page = text_of(visitor, f"{path_of(visitor, NAME)}/export")
    assert "Dagplay never writes to orders.sql" in page
    assert "Save to files" not in page
    assert "never writes" in post(visitor, NAME, "save").text
    assert on_disk(started) == {"orders.sql": SCRIPT}


def test_reloading_a_changed_script_keeps_the_edits(visitor, started):
    edit(visitor, NAME, "ALERT")
    (started / "orders.sql").write_text(SCRIPT.replace("n > 500", "n > 900"))
    visitor.client.post("/jobs/reopen")
    [job] = jobs(visitor)
    assert job.tasks["ALERT"].run_if == "ALL_DONE"
    assert "n > 900" in job.tasks["CHECK_VOLUME"].settings["body"]


def test_the_schedule_tab_edits_the_roots_schedule(visitor):
    path = visitor.open(SCRIPT)
    url = f"{path}/schedule"
    visitor.do(url, "trigger-field", box="timezone", value="Asia/Tokyo")
    assert "Quartz" in visitor.send(url, "trigger-field", {"box": "cron", "value": "0 0 6 * * ?"}, HTMX).text
    visitor.do(url, "trigger-field", box="cron", value="5  6 * * MON")
    assert "SCHEDULE = 'USING CRON 5 6 * * MON Asia/Tokyo'" in visitor.client.get(f"{path}/platform-file").text
    visitor.do(url, "trigger", value="periodic")
    visitor.do(url, "trigger-field", box="unit", value="HOURS")
    assert "8 days" in visitor.send(url, "trigger-field", {"box": "interval", "value": "193"}, HTMX).text
    visitor.do(url, "overlap", value="ALLOW_CHILD_OVERLAP")
    visitor.do(url, "failures", value="0")
    visitor.do(url, "pause", value="true")
    script = visitor.client.get(f"{path}/platform-file").text
    assert "'10 HOURS'\n  OVERLAP_POLICY = ALLOW_CHILD_OVERLAP\n  SUSPEND_TASK_AFTER_NUM_FAILURES = 0\n" in script
    assert script.endswith(f"ALTER TASK {NAME} SUSPEND;\n")


@pytest.mark.parametrize("platform", ["snowflake", "databuddy"])
@pytest.mark.parametrize("query", ["", "?pick=run-1", "?mode=backfill"])
def test_the_schedule_tab_shows_nothing_that_only_databricks_has(visitor, platform, query):
    page = visitor.client.get(f"{visitor.open(OWN[platform][1])}/schedule{query}").text
    shown = page[page.index('<div class="agenda">') : page.index("</aside>")]
    assert "cal-bar" in shown
    assert [
        word for word in ("Backfill", "File arrival", "New file", "Continuous", "API", "{{job.") if word in shown
    ] == []


def test_airflow_has_no_schedule_tab(visitor):
    response = visitor.client.get(f"{visitor.open(TASK_LIST)}/schedule")
    assert "does not simulate schedules on Airflow" in response.text


@pytest.mark.parametrize(("ids", "name"), [(["extract", "clean", "publish"], "extract to publish"), (["one"], "one")])
def test_a_pasted_list_of_airflow_tasks_is_named_by_its_ends(visitor, ids, name):
    tasks = [{"task_id": key, "downstream_task_ids": ids[n + 1 : n + 2]} for n, key in enumerate(ids)]
    visitor.open({"tasks": tasks[::-1], "total_entries": len(ids)})
    assert [job.name for job in visitor.store.listing()] == [name]
