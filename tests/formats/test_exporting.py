"""Downloads, judged by Databricks' own models."""

import json

import pytest
import yaml
from databricks.bundles.jobs import Job as BundleJob
from databricks.sdk.service.jobs import JobSettings
from formats.bundles import ORDERS, SHOP, after, source_in
from formats.editing import job_in, source_of

from webapp.engine.platforms import rules_for
from webapp.formats.boxes import boxes_of_job, boxes_of_task
from webapp.formats.exporting import bundle_yaml, jobs_api_json
from webapp.formats.graph_edits import first_settings
from webapp.formats.setting_edits import set_box, set_parameter
from webapp.formats.source import job_of
from webapp.formats.unfilled import unfilled
from webapp.formats.writing import block_yaml
from webapp.model.task_types import TASK_TYPES, task_type

TYPED = {
    "flag": "true",
    "seconds": "90",
    "millis": "5",
    "warning": "60",
    "retries": "2",
    "concurrency": "3",
    "operator": "GREATER_THAN",
    "inputs": "[1, 2]",
    "recipients": "a@example.com, webhook 1",
    "compute": "main",
}
NEED_MORE_THAN_THE_DRAWER_HAS = ("ai_function_task", "ai_runtime_task")
NOT_IN_BUNDLES = ("dbt_cloud_task",)


def drawn(kind):
    source = source_of(block_yaml(first_settings("2 drawn")))
    return after(source, lambda d: d.set_kind("task_1", kind))


def filled(kind):
    def fill(draft):
        for key, groups in ((None, boxes_of_job(rules_for())), ("task_1", boxes_of_task(kind, rules_for()))):
            for box in (box for boxes in groups.values() for box in boxes if box.name != "sql_task.file.path"):
                set_box(draft, key, box.name, TYPED.get(box.shape, "10"))
        set_parameter(draft, None, None, "size", "10")
        if task_type(kind).named_parameters:
            set_parameter(draft, "task_1", None, "flag", "true")
        if kind == "run_job_task":
            draft.task("task_1")[kind]["job_id"] = 12
        draft.set_run_if(draft.add("task_1"), "ALL_DONE")
        draft.toggle_disabled("task_1")

    return after(drawn(kind), fill)


def without_empties(value):
    if isinstance(value, dict):
        return {key: without_empties(member) for key, member in value.items() if member not in ({}, [])}
    return list(map(without_empties, value)) if isinstance(value, list) else value


@pytest.mark.parametrize("kind", TASK_TYPES)
def test_the_sdk_knows_every_field_of_a_drawn_job(kind):
    settings = json.loads(jobs_api_json(filled(kind)))
    assert without_empties(JobSettings.from_dict(settings).as_dict()) == without_empties(settings)


@pytest.mark.parametrize(
    "kind", [kind for kind in TASK_TYPES if kind not in NEED_MORE_THAN_THE_DRAWER_HAS + NOT_IN_BUNDLES]
)
def test_the_bundle_model_accepts_a_drawn_job_as_it_is(kind):
    [settings] = yaml.safe_load(bundle_yaml(filled(kind)))["resources"]["jobs"].values()
    assert BundleJob.from_dict(settings).as_dict() == without_empties(settings)


@pytest.mark.parametrize("kind", [kind for kind in TASK_TYPES if kind != "condition_task"])
def test_a_newly_drawn_task_has_something_to_fill_in(kind):
    assert unfilled(job_of(drawn(kind)))[0].startswith("task_1")


@pytest.mark.parametrize(
    ("task", "in_bundle", "also_in_json"),
    [
        ("notebook_task: {notebook_path: /a}", [], []),
        ("description: d", ["a: choose a type."], []),
        ("notebook_task: {notebook_path: ''}", ["a: fill in `notebook_task.notebook_path`."], []),
        ("notebook_task: {notebook_path: ../a.py}", [], ["a: outside a bundle, “../a.py” must be a full path."]),
        ("sql_task: {query: {query_id: q}}", ["a: fill in `sql_task.warehouse_id`."], []),
        ("notebook_task: {notebook_path: /a}, job_cluster_key: c", ["a: define “c” under `job_clusters`."], []),
        (
            "notebook_task: {notebook_path: /a}, new_cluster: {instance_pool_id: p}",
            ["a: fill in `new_cluster.spark_version`."],
            [],
        ),
        (
            "spark_python_task: {python_file: /a}",
            ["a: choose a cluster, or for serverless compute give it an `environment_key`."],
            [],
        ),
        (
            "run_job_task: {job_id: '${resources.jobs.b.id}'}",
            [],
            ["Put values in place of what only a bundle can resolve: ${resources.jobs.b.id}."],
        ),
    ],
)
def test_what_is_still_to_be_filled_in(task, in_bundle, also_in_json):
    job = job_in(f"tasks: [{{task_key: a, {task}}}]")
    assert (unfilled(job, "bundle"), unfilled(job, "json")) == (in_bundle, in_bundle + also_in_json)


def test_a_query_takes_the_place_of_the_blank_file():
    assert list(job_of(filled("sql_task")).tasks["task_1"].settings["sql_task"]) == [
        "query",
        "warehouse_id",
        "parameters",
    ]


@pytest.mark.parametrize("export", [jobs_api_json, bundle_yaml])
def test_our_own_field_is_left_out(export):
    assert "platform" not in export(source_of('{"platform": "databricks", "tasks": [{"task_key": "a"}]}'))


def test_a_bundle_key_starts_with_a_letter():
    assert list(yaml.safe_load(bundle_yaml(drawn("notebook_task")))["resources"]["jobs"]) == ["job_2_drawn"]


def test_a_job_from_several_files_goes_out_merged_with_its_variables_unexpanded():
    assert bundle_yaml(source_in(SHOP, "dev")) == ORDERS
    source = source_in(SHOP, "prod")
    for settings in (
        json.loads(jobs_api_json(source)),
        yaml.safe_load(bundle_yaml(source))["resources"]["jobs"]["orders"],
    ):
        assert [task.get("run_if") for task in settings["tasks"]] == [None, "ALL_DONE", None, None]
        assert settings["tasks"][0]["max_retries"] == "${var.retries}"
        BundleJob.from_dict(settings)


def test_a_list_of_clusters_that_is_no_list_is_not_searched():
    assert unfilled(job_in("job_clusters: 1\ntasks: [{task_key: a, job_cluster_key: c}]")) == ["a: choose a type."]
