"""What a released version stored opens whole. Each folder in `released/` was written by that version's own code."""

import io
import json
import re
import shutil
from pathlib import Path

import pytest
import yaml
from web.visiting import Visitor

from webapp.model.errors import BadInputError
from webapp.store.archive import is_archive
from webapp.store.database import default_url, open_database
from webapp.store.runs import RunStore
from webapp.store.sharing import read_share
from webapp.views.app import create_app

RELEASED = Path(__file__).parent / "released"
each_release = pytest.mark.parametrize("folder", sorted(RELEASED.iterdir()), ids=lambda folder: folder.name)
HOLDS = {
    "0.1.0": {"jobs": 3, "runs": 3, "answers": 2, "sets": 1, "handouts": 0, "platforms": {"databricks"}},
    "0.2.0": {
        "jobs": 10,
        "runs": 16,
        "answers": 2,
        "sets": 1,
        "handouts": 1,
        "platforms": {"databricks", "snowflake", "databuddy", "airflow"},
    },
}
HOLDS["0.3.0"] = HOLDS["0.2.0"]


@pytest.fixture
def start(tmp_path):
    engines = []

    def visitor():
        engines.append(open_database(default_url(tmp_path)))
        return Visitor(create_app(engines[-1]))

    yield visitor
    for engine in engines:
        engine.dispose()


def without_new_fields(now, then):
    if isinstance(then, dict):
        return {name: without_new_fields(now[name], value) for name, value in then.items()}
    return [without_new_fields(*pair) for pair in zip(now, then, strict=True)] if isinstance(then, list) else now


def without_ids(export):
    """An import gives each row a new one."""
    return json.loads(re.sub(r'"[0-9a-f]{20}"', '""', json.dumps(export)))


def opens_every_page(visitor, holds):
    jobs, runs = visitor.store.listing(), 0
    for job in (job for job in jobs if not job.deleted):
        for tab in ("design", "replay", "runs", "check", "export"):
            visitor.page(f"/jobs/{job.id}/{tab}")
        for run in RunStore(visitor.store, job.id).listing(9):
            runs += bool(visitor.page(f"/jobs/{job.id}/runs/{run.id}", panel="events"))
    saved = visitor.everything_saved()
    pages = {
        "mock_tests": "/mock-tests/{}",
        "question_sets": "/teach/sets/{}",
        "handouts": "/teach/hand-outs/{}",
        "classes": "/classes/{}/results",
    }
    for path in ("/", "/practice", "/teach", *(pages[name].format(row.id) for name in pages for row in saved[name])):
        visitor.page(path)
    assert (len(jobs), runs, {job.platform for job in jobs}) == (holds["jobs"], holds["runs"], holds["platforms"])


@each_release
def test_a_database_is_migrated_and_holds_what_it_exported(folder, tmp_path, start):
    shutil.copy(folder / "dagplay.sqlite3", tmp_path)
    visitor = start()
    then = json.loads((folder / "everything.json").read_text(encoding="utf-8"))
    assert without_new_fields(visitor.client.get("/everything.json").json, then) == then
    opens_every_page(visitor, HOLDS[folder.name])


@each_release
def test_an_export_is_imported(folder, start):
    visitor, content = start(), io.BytesIO((folder / "everything.json").read_bytes())
    landing = visitor.client.post("/jobs/open", data={"file": (content, "everything.json")}).location
    holds = HOLDS[folder.name]
    assert landing == "/?" + "&".join(f"new_{name}={count}" for name, count in holds.items() if name != "platforms")
    opens_every_page(visitor, holds)
    then, now = (
        json.loads((folder / "everything.json").read_text(encoding="utf-8")),
        visitor.client.get("/everything.json").json,
    )
    # Its link is a new one, so it waits to be reopened.
    for kept in then["handouts"]:
        kept["handout"]["closed"] = True
    assert without_ids(without_new_fields(now, then)) == without_ids(then)


def test_an_edit_that_was_undone_in_0_2_0_can_be_redone(tmp_path, start):
    shutil.copy(RELEASED / "0.2.0" / "dagplay.sqlite3", tmp_path)
    visitor = start()
    [job] = [f"/jobs/{job.id}/design" for job in visitor.store.listing() if job.name == "Orders, nächtlich"]
    for do, name in (("redo", "Undone"), ("undo", "Orders, nächtlich"), ("undo", "Orders")):
        visitor.do(job, do)
        assert visitor.store.listing()[0].name == name


@pytest.mark.parametrize("path", sorted(RELEASED.glob("*/link.txt")), ids=lambda path: path.parent.name)
def test_a_share_link_opens_on_its_failure(path, start):
    visitor, link = start(), path.read_text(encoding="utf-8").strip()
    assert "load_customers" in visitor.page(link).values("data-task")
    replay, query = visitor.client.post(link).location.split("?")
    [case] = yaml.safe_load(visitor.client.get(f"{replay}/case.yml?{query}").text)
    assert case["expect"]["tasks"]["load_customers"] == "FAILED"
    assert case["expect"]["tasks"]["reconcile"] == "UPSTREAM_FAILED"


def test_an_export_is_known_by_its_label_wherever_that_is():
    export = json.loads((RELEASED / "0.2.0" / "everything.json").read_bytes())
    assert is_archive(json.dumps(export, sort_keys=True, indent=2).encode())
    assert not is_archive(b'{"name": "dagplay_export", "tasks": [{"task_key": "a"}]}')


@pytest.mark.parametrize(
    "damage",
    [
        lambda share, events: share.update(snapshot=share["record"]["passes"][0][:1] * 2),
        lambda share, events: events[3].update(rules=["no-such-rule"]),
        lambda share, events: events[3].update(task="no_such_task"),
        lambda share, events: events[0].update(opens=False),
        lambda share, events: events[3].update(causes=[[-1, "SUCCESS"]]),
    ],
)
def test_a_shared_run_whose_parts_do_not_fit_is_refused(damage):
    record = json.loads((RELEASED / "0.2.0" / "everything.json").read_bytes())["jobs"][0]["runs"][0]["record"]
    share = {"dagplay_share": 1, "snapshot": record["passes"][-1], "scenario": "{}", "view": "", "record": record}
    assert read_share("It", json.dumps(share)).record
    damage(share, record["trace"]["events"])
    with pytest.raises(BadInputError, match="It is damaged"):
        read_share("It", json.dumps(share))
