"""The lessons, read from the YAML files beside this one."""

import json
from functools import cache
from importlib.resources import files

import msgspec
from msgspec import Struct

from webapp.formats.document import Document
from webapp.formats.scenarios import read_scenario
from webapp.formats.snapshot import Member, Snapshot
from webapp.formats.source import Source, SourceFile, jobs_in
from webapp.formats.writing import block_yaml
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
    """In teaching order, by the file's name without its number and ending."""
    found = {}
    entries = sorted(
        (entry for entry in files(__name__).iterdir() if entry.name.endswith(".yml")), key=lambda entry: entry.name
    )
    for number, entry in enumerate(entries, 1):
        name = entry.name.removesuffix(".yml").partition("_")[2].replace("_", "-")
        root = Document(entry.name, entry.read_text(encoding="utf-8")).root
        experiments = tuple(
            Experiment(
                each["label"].text(),
                each["notice"].text(),
                each["task"].text("") or None,
                read_scenario(each["scenario"]),
                each["run_if"].data() or {},
                each["expect"].data(),
                json.dumps(each["plan"].data(("from", "to", "at"))) if each["plan"] else "",
                _snapshot(name, root["jobs"].data(), each["settings"].data() or {}) if each["plan"] else (),
            )
            for each in root["experiments"].items()
        )
        found[name] = Lesson(
            name,
            number,
            root["title"].text(),
            root["summary"].text(),
            tuple(root["rules"].data()),
            tuple(root["text"].data()),
            _snapshot(name, root["jobs"].data(), {}),
            experiments,
            msgspec.convert(root["checkpoints"].data(), tuple[Checkpoint, ...]),
        )
    return found


def _snapshot(name: str, jobs: dict[str, Settings], changes: Settings) -> Snapshot:
    changed = {key: job | changes for key, job in jobs.items()}
    file = SourceFile(f"{name}.yml", block_yaml({"resources": {"jobs": changed}}))
    calls = tuple((job_id, position) for position, job in enumerate(jobs_in(file)) for job_id in job.ids)
    return tuple(Member(Source((file,), job.key), calls) for job in jobs_in(file))
