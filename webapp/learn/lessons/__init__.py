"""The lessons, read from the YAML files beside this one."""

import json
from functools import cache

import msgspec
from msgspec import Struct

from webapp.formats.document import Field
from webapp.formats.scenarios import read_scenario
from webapp.formats.snapshot import Member, Snapshot
from webapp.formats.source import Source, SourceFile, jobs_in
from webapp.formats.writing import block_yaml
from webapp.learn.numbered import numbered_files
from webapp.model.job import Settings
from webapp.model.scenario import Scenario


class Experiment(Struct, frozen=True):
    """Something to try on the lesson's diagram."""

    label: str
    notice: str
    task: str | None
    scenario: Scenario
    run_if: dict[str, str]
    expect: dict[str, object]
    """What `notice` claims, as a case would expect it. A test holds each lesson to it."""
    plan: str = ""
    """In a lesson about calendars, the plan to show in place of one run."""
    snapshot: Snapshot = ()
    """With `plan`, the lesson's job with the settings that this experiment gives it."""


class Checkpoint(Struct, frozen=True, forbid_unknown_fields=True):
    focus: str
    kind: str
    level: int = 1


class Lesson(Struct, frozen=True):
    id: str
    number: int
    title: str
    summary: str
    rules: tuple[str, ...]
    text: tuple[str, ...]
    """Paragraphs. Backticks mark code, and double asterisks bold."""
    snapshot: Snapshot
    experiments: tuple[Experiment, ...]
    checkpoints: tuple[Checkpoint, ...]


@cache
def lessons() -> dict[str, Lesson]:
    """In teaching order, by id."""
    return {name: _lesson(number, name, root) for number, name, root in numbered_files(__name__)}


def _lesson(number: int, name: str, root: Field) -> Lesson:
    return Lesson(
        id=name,
        number=number,
        title=root["title"].text(),
        summary=root["summary"].text(),
        rules=tuple(root["rules"].data()),
        text=tuple(root["text"].data()),
        snapshot=_snapshot(name, root["jobs"].data(), {}),
        experiments=tuple(_experiment(name, root["jobs"], each) for each in root["experiments"].items()),
        checkpoints=msgspec.convert(root["checkpoints"].data(), tuple[Checkpoint, ...]),
    )


def _experiment(name: str, jobs: Field, written: Field) -> Experiment:
    plan = written["plan"]
    return Experiment(
        label=written["label"].text(),
        notice=written["notice"].text(),
        task=written["task"].text("") or None,
        scenario=read_scenario(written["scenario"]),
        run_if=written["run_if"].data() or {},
        expect=written["expect"].data(),
        plan=json.dumps(plan.data(("from", "to", "at"))) if plan else "",
        snapshot=_snapshot(name, jobs.data(), written["settings"].data() or {}) if plan else (),
    )


def _snapshot(name: str, jobs: dict[str, Settings], changes: Settings) -> Snapshot:
    changed = {key: job | changes for key, job in jobs.items()}
    file = SourceFile(f"{name}.yml", block_yaml({"resources": {"jobs": changed}}))
    calls = tuple((job_id, position) for position, job in enumerate(jobs_in(file)) for job_id in job.ids)
    return tuple(Member(Source((file,), job.key), calls) for job in jobs_in(file))
