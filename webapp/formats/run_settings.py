"""The job that the record of a run implies, as Jobs API settings."""

from typing import Any

from webapp.engine.recorded.fork import StandIns
from webapp.formats.document import Field
from webapp.formats.job_reader import read_job
from webapp.formats.nodes import Mapping, Node, Scalar, Sequence
from webapp.model.job import Job, Settings

_OF_THE_RUN = frozenset(
    {"attempt_number", "cluster_instance", "end_time", "git_source", "iterations", "resolved_values", "start_time"}
    | {"run_id", "run_page_url", "original_attempt_run_id", "state", "status"}
)
_OF_THE_RUN_WITHIN = {"condition_task": "outcome", "for_each_task": "stats", "git_source": "git_snapshot"}
_OF_THE_JOB = ("description", "git_source", "job_clusters", "schedule")


def task_of(entry: Field, key: str, *, alone: bool = False) -> Node:
    """An entry's settings. `alone` is for the record of one task's own run, which has none of its parents."""
    members = {
        name: node
        for name, node in entry.members.items()
        if name not in _OF_THE_RUN and not name.endswith("_duration") and not name.startswith("effective_")
        if not (alone and name == "depends_on")
    }
    return _mapping(entry, {"task_key": Scalar(entry.offset, entry.offset, key, key)} | members)


def single_task_of(root: Field, key: str) -> Node:
    """API 2.0 records the one task of a run under `task`, and its compute apart."""
    members = {name: node for name, node in root.members.items() if name.endswith("_task")}
    members |= root["task"].members | root["cluster_spec"].members
    return task_of(Field(root.document, _mapping(root, members), root.name, root.offset), key)


def job_in(root: Field, tasks: list[Node]) -> Job:
    """It is read from the record's own nodes, so that a fault in it is reported on the record's line."""
    members = {name: root.members[name] for name in _OF_THE_JOB if root[name]}
    if parameters := root["job_parameters"].items():
        declared: list[Node] = [
            _mapping(each, {name: each.members[name] for name in ("name", "default") if each[name]})
            for each in parameters
        ]
        members["parameters"] = Sequence(root.offset, root.offset, True, declared)
    members["tasks"] = Sequence(root.offset, root.offset, True, tasks)
    name = root["run_name"].text("") or f"Job {root['job_id'].text('')}".strip()
    return read_job(Field(root.document, _mapping(root, members), "The record", root.offset), name)


def _mapping(place: Field, members: dict[str, Node]) -> Mapping:
    return Mapping(place.offset, place.offset, True, [], members)


def clean_settings(job: Job, added: StandIns) -> Settings:
    def of_task(settings: Settings) -> Settings:
        own = settings | added.tasks.get(settings["task_key"], {})
        if loop := own.get("for_each_task"):
            own["for_each_task"] = loop | {"task": of_task(loop["task"])}
        return own

    settings = {"name": job.name} | job.settings | added.job
    del settings["tasks"]
    if "parameters" in settings:
        settings["parameters"] = [{"name": name, "default": default} for name, default in job.parameters.items()]
    cleaned: Settings = _without_run(settings | {"tasks": [of_task(job.tasks[key].settings) for key in job.in_order]})
    return cleaned


def _without_run(data: Any, within: str = "") -> Any:
    """Without nulls, and without what a run adds inside a setting."""
    if isinstance(data, list):
        return [_without_run(item) for item in data]
    if not isinstance(data, dict):
        return data
    dropped = _OF_THE_RUN_WITHIN.get(within)
    return {name: _without_run(value, name) for name, value in data.items() if value is not None and name != dropped}
