"""Editing triggers: small changes to the text, which Databricks' own models accept."""

import json

import pytest
import yaml
from databricks.bundles.jobs import Job as BundleJob
from databricks.sdk.service.jobs import JobSettings
from formats.bundles import after
from formats.editing import diff, job_in, source_of

from webapp.formats.exporting import bundle_yaml, jobs_api_json
from webapp.formats.graph_edits import first_settings
from webapp.formats.source import job_of
from webapp.formats.trigger_edits import (
    CHOICES,
    CRON_PRESETS,
    KINDS,
    MANUAL,
    set_ceiling,
    set_paused,
    set_queueing,
    set_trigger,
    set_trigger_box,
    shown_in,
)
from webapp.formats.unfilled import unfilled
from webapp.formats.writing import block_yaml
from webapp.model.errors import BadInputError

TRIGGERS = [kind for kind in KINDS if kind != MANUAL]
TASKS = [{"task_key": "a", "notebook_task": {"notebook_path": "/a"}}]
TYPED = {
    "cron": "0 5 4 ? * 6L",
    "zone": "Asia/Tokyo",
    "count": "3",
    "seconds": "2m",
    "text": "a.b",
    "lines": "a.b.c\nno",
    "jobs": "1 in workspace 2\n3 in workspace 2",
}
HOURLY = """\
name: Orders
schedule:
  # Agreed with finance
  quartz_cron_expression: "0 0 * * * ?"  # hourly
  timezone_id: UTC
tasks:
  - task_key: a
"""


def choosing(kind):
    return lambda draft: set_trigger(draft.settings, draft.job.triggering.trigger, kind)


def typing(name, text):
    return lambda draft: set_trigger_box(draft.settings, draft.job.triggering.trigger, name, text)


def pausing(draft):
    set_paused(draft.settings, draft.job.triggering.trigger, True)


def drawn(kind):
    return after(source_of(block_yaml(first_settings("Drawn"))), choosing(kind))


def typed_in(kind, box):
    return list(CHOICES[kind, box.name])[-1] if box.shape == "choice" else TYPED[box.shape]


def filled(kind):
    source = after(drawn(kind), pausing)
    for box in KINDS[kind].boxes:
        source = after(source, typing(box.name, typed_in(kind, box)))
    return after(source, lambda draft: (set_ceiling(draft.settings, "0", 9), set_queueing(draft.settings, False)))


@pytest.mark.parametrize("kind", TRIGGERS)
def test_every_field_reads_back_as_it_was_typed(kind):
    job = job_of(filled(kind))
    triggering = job.triggering
    assert (triggering.trigger.kind, triggering.trigger.paused, triggering.problems) == (kind, True, ())
    assert (triggering.max_concurrent_runs, triggering.queue) == (0, False)
    for box in KINDS[kind].boxes:
        assert shown_in(job.settings, triggering.trigger, box) == typed_in(kind, box)


@pytest.mark.parametrize("make", [drawn, filled])
@pytest.mark.parametrize("kind", TRIGGERS)
def test_databricks_knows_every_field(kind, make):
    source = make(kind)
    settings = json.loads(jobs_api_json(source))
    assert JobSettings.from_dict(settings).as_dict() == settings
    [settings] = yaml.safe_load(bundle_yaml(source))["resources"]["jobs"].values()
    if kind == "job_completion":
        assert "`trigger.job_completion` is not a field of a job in a bundle." in unfilled(job_of(source), "bundle")
    else:
        assert BundleJob.from_dict(settings).as_dict() == settings


@pytest.mark.parametrize("cron", CRON_PRESETS)
def test_a_preset_is_a_sound_expression(cron):
    assert job_of(after(drawn("schedule"), typing("quartz_cron_expression", cron))).triggering.problems == ()


def test_an_edit_touches_only_its_own_line():
    assert diff(HOURLY, typing("timezone_id", "Europe/Oslo")) == ["-  timezone_id: UTC", "+  timezone_id: Europe/Oslo"]
    assert diff(HOURLY, pausing) == ["+  pause_status: PAUSED"]


def test_another_kind_replaces_the_old_and_keeps_the_pause_and_the_waits():
    job = job_of(after(filled("file_arrival"), choosing("table_update")))
    [trigger] = job.triggering.triggers
    assert (trigger.kind, trigger.paused, trigger.wait_after_last_change) == ("table_update", True, 120)
    assert job_of(after(filled("schedule"), choosing(MANUAL))).triggering.triggers == ()


@pytest.mark.parametrize(
    "written",
    [{"trigger": {"table": {"table_names": ["a"]}}}, {"triggers": [{"table_update": {"table_names": ["a"]}}]}],
    ids=["older name", "list"],
)
def test_a_trigger_is_edited_where_it_is_written(written):
    source = after(after(source_of(json.dumps(written | {"tasks": TASKS})), typing("table_names", "b, c")), pausing)
    [trigger] = job_of(source).triggering.triggers
    assert (trigger.watched, trigger.paused) == (("b", "c"), True)
    assert job_of(source).settings.keys() == {*written, "tasks"}


def test_aliases_go_with_their_condition():
    assert job_of(after(filled("model"), typing("condition", "MODEL_CREATED"))).triggering.trigger.aliases == ()


@pytest.mark.parametrize(
    ("kind", "name", "text", "advice"),
    [
        ("periodic", "interval", "0", "1 or more"),
        ("periodic", "unit", "YEARS", "not one of"),
        ("file_arrival", "url", " ", "needs this"),
        ("job_completion", "jobs", "12", "workspace"),
    ],
)
def test_a_senseless_value_is_refused(kind, name, text, advice):
    with pytest.raises(BadInputError, match=advice):
        after(drawn(kind), typing(name, text))


@pytest.mark.parametrize("export", [jobs_api_json, bundle_yaml])
@pytest.mark.parametrize(
    ("document", "queues"),
    [
        ({"name": "Drawn", "tasks": TASKS}, True),
        ({"resources": {"jobs": {"a": {"tasks": TASKS}}}}, True),
        ({"resources": {"jobs": {"a": {"tasks": TASKS, "queue": {"enabled": False}}}}}, False),
        ({"job_id": 1, "settings": {"tasks": TASKS}}, False),
    ],
    ids=["drawn", "bundle", "bundle without a queue", "from a workspace"],
)
def test_converting_a_job_keeps_its_queueing(document, queues, export):
    source = source_of(block_yaml(document))
    exported = job_in(export(source)).triggering
    assert (job_of(source).triggering.queue, exported.queue) == (queues, queues)
    # API 2.1 would take silence for off.
    assert export is bundle_yaml or not exported.queue_default
