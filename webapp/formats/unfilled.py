"""What a job still lacks before Databricks would accept it. A simulation needs none of this."""

import json
import re
from collections.abc import Iterator
from typing import Any, Literal

from webapp.engine.platforms import DEFAULT_PLATFORM
from webapp.model.job import Job, Settings, Task
from webapp.model.nested import value_at
from webapp.model.task_types import CLUSTER_KEYS

Form = Literal["json", "bundle"]

REQUIRED = {
    "notebook_task": ("notebook_path",),
    "spark_python_task": ("python_file",),
    "python_wheel_task": ("package_name", "entry_point"),
    "sql_task": ("warehouse_id",),
    "pipeline_task": ("pipeline_id",),
    "run_job_task": ("job_id",),
    "dashboard_task": ("dashboard_id",),
    "dbt_task": ("commands",),
    "dbt_platform_task": ("connection_resource_name", "dbt_platform_job_id"),
    "dbt_cloud_task": ("connection_resource_name", "dbt_cloud_job_id"),
    "spark_jar_task": ("main_class_name",),
    "spark_submit_task": ("parameters",),
    "power_bi_task": ("connection_resource_name", "power_bi_model", "warehouse_id"),
    "clean_rooms_notebook_task": ("clean_room_name", "notebook_name"),
    "python_operator_task": ("main",),
    "ai_function_task": ("output",),
    "ai_runtime_task": ("experiment", "deployments"),
    "gen_ai_compute_task": ("dl_runtime_image",),
}
_ONE_OF = {"sql_task": ("file", "query", "alert", "dashboard"), "alert_task": ("alert_id", "workspace_path")}
_NEED_AN_ENVIRONMENT = ("spark_python_task", "python_wheel_task", "dbt_task", "spark_jar_task")
_PATHS = {"notebook_task": ("notebook_path",), "spark_python_task": ("python_file",), "sql_task": ("file", "path")}
_OF_THE_OTHER_FORM = {"json": ("permissions", "lifecycle"), "bundle": ("access_control_list",)}
_BUNDLE_REFERENCE = re.compile(r"\$\{(?:var|variables|bundle|workspace|resources|artifacts|presets)\.[^{}]+\}")


def unfilled(job: Job, form: Form = "bundle") -> list[str]:
    """A sentence for each field to fill in, if the job is to go out as Jobs API JSON or in a bundle."""
    if job.platform != DEFAULT_PLATFORM:
        return [f"This job is for {job.platform}, not for Databricks."]
    settings = job.settings
    tasks = [each for task in job.tasks.values() for each in ([task, task.worker] if task.for_each else [task])]
    lacks = [f"{task.key}: {lack}" for task in tasks for lack in _of_task(task, settings, form)]
    for cluster in _listed(settings, "job_clusters"):
        lacks += [f"Cluster {cluster.get('job_cluster_key')}: {lack}" for lack in _of_cluster(cluster)]
    lacks += [
        f"Job parameter {parameter.get('name')}: fill in `default`."
        for parameter in _listed(settings, "parameters")
        if parameter.get("default") is None
    ]
    place = "a bundle" if form == "bundle" else "the Jobs API"
    lacks += [f"`{name}` is not a field of a job in {place}." for name in _OF_THE_OTHER_FORM[form] if name in settings]
    if form == "bundle" and value_at(settings, ("trigger", "job_completion")):
        lacks.append("`trigger.job_completion` is not a field of a job in a bundle.")
    if form == "json" and (references := dict.fromkeys(_BUNDLE_REFERENCE.findall(json.dumps(settings)))):
        lacks.append(f"Put values in place of what only a bundle can resolve: {', '.join(references)}.")
    return lacks


def _listed(settings: Settings, name: str) -> list[Settings]:
    entries = settings.get(name)
    return [entry for entry in entries if isinstance(entry, dict)] if isinstance(entries, list) else []


def is_blank(value: Any) -> bool:
    return all(map(is_blank, value.values())) if isinstance(value, dict) else value in (None, "", [])


def _of_task(task: Task, job: Settings, form: Form) -> Iterator[str]:
    kind, settings = task.kind, task.settings
    if not kind:
        yield "choose a type."
    if isinstance(body := settings.get(kind), dict):
        yield from (f"fill in `{kind}.{name}`." for name in REQUIRED.get(kind, ()) if is_blank(body.get(name)))
        if kind in _ONE_OF and sum(not is_blank(body.get(name)) for name in _ONE_OF[kind]) != 1:
            yield f"give `{kind}` one of {', '.join(f'`{name}`' for name in _ONE_OF[kind])}."
        path = value_at(body, _PATHS[kind]) if kind in _PATHS else None
        if form == "json" and path and not job.get("git_source") and not re.match(r"/|\w+:|\$\{", str(path)):
            yield f"outside a bundle, “{path}” must be a full path."
    if task.job_id and not task.job_id.isdecimal() and "${" not in task.job_id:
        yield "`run_job_task.job_id` must be a job's number."
    has_cluster = any(settings.get(name) for name in CLUSTER_KEYS)
    if kind in _NEED_AN_ENVIRONMENT and not has_cluster and not settings.get("environment_key"):
        yield "choose a cluster, or for serverless compute give it an `environment_key`."
    if kind == "spark_submit_task" and not has_cluster:
        yield "fill in `new_cluster`."
    yield from _of_cluster(settings)
    for key, holder in (("job_cluster_key", "job_clusters"), ("environment_key", "environments")):
        names = [settings.get(key), *(entry.get(key) for entry in _listed(job, holder))]
        is_spelt_out = "${" not in str(names) and _listed(job, holder) == (job.get(holder) or [])
        if names[0] and is_spelt_out and names[0] not in names[1:]:
            yield f"define “{names[0]}” under `{holder}`."


def _of_cluster(holder: Settings) -> Iterator[str]:
    """A policy can supply any of a cluster's fields, and a pool its type of node."""
    cluster = holder.get("new_cluster")
    if isinstance(cluster, dict) and not cluster.get("policy_id"):
        needed = ("spark_version",) if cluster.get("instance_pool_id") else ("spark_version", "node_type_id")
        yield from (f"fill in `new_cluster.{name}`." for name in needed if is_blank(cluster.get(name)))
