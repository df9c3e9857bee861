"""Whatever a reader is given, it refuses it in words and saves nothing, or gives something that every page can show."""

import io
import json
from random import Random

from click.testing import CliRunner
from web.visiting import HTMX

from webapp.cli import main
from webapp.formats.opening import open_uploads
from webapp.formats.source import job_of
from webapp.store.archive import read_archive
from webapp.store.runs import RunStore

TABS = ("design", "replay", "check", "schedule", "platforms", "export", "runs")
DOWNLOADS = ("job.json", "job.yml", "platform-file", "replay/diagram.svg", "replay/case.yml", "replay/share")


def is_accepted(response):
    """A refusal says why, in a few lines."""
    if "Dagplay-Refused" not in response.headers:
        assert response.status_code < 400, response.text
        return True
    assert response.headers["Dagplay-Refused"] in ("404", "422")
    assert len(response.text) > 10
    return False


def shows(visitor, path, **query):
    return is_accepted(visitor.client.get(path, query_string=query, headers=HTMX))


def uploads(visitor, name, text):
    before = visitor.everything_saved()
    response = visitor.client.post("/jobs/open", data={"file": (io.BytesIO(text.encode()), name)}, headers=HTMX)
    assert is_accepted(response) or visitor.everything_saved() == before
    return is_accepted(response)


def explore(visitor, saved, random):
    path, job = f"/jobs/{saved.id}", job_of(saved.content.source)
    for key in (None, *random.sample([*job.tasks, *job.loops], min(2, len(job.tasks)))):
        assert shows(visitor, f"{path}/design", task=key)
    key = random.choice(list(job.tasks))
    shows(visitor, f"{path}/replay", task=key, scenario=json.dumps({"tasks": {key: {"attempts": ["fail"]}}}))
    for page in (*TABS[2:], *DOWNLOADS):
        shows(visitor, f"{path}/{page}")
    for run in RunStore(visitor.store, saved.id).listing(3):
        assert shows(visitor, f"{path}/runs/{run.id}", task=key, panel="events")
        shows(visitor, f"{path}/runs/{run.id}/share")
    for do in random.sample(("add", "duplicate", "delete", "rename", "toggle-disabled", "kind"), 2):
        value = random.choice(("notebook_task", "for_each_task", "condition_task"))
        is_accepted(visitor.send(f"{path}/design", do, {"task": key, "value": value}, HTMX))


def edges_of(*jobs):
    """A task that is defined elsewhere, and linked to nothing, is in no script."""
    tasks = (task for job in jobs for task in job.tasks.values() if not task.settings.get("defined_elsewhere"))
    return {(task.key, frozenset(on.task_key for on in task.depends_on)) for task in tasks}


def exports_open_again(visitor, saved):
    job = job_of(saved.content.source)
    for page, name in (("job.json", "job.json"), ("job.yml", "job.yml"), ("platform-file", "own")):
        response = visitor.client.get(f"/jobs/{saved.id}/{page}", headers=HTMX)
        # A DAG's Python is never read, and a bundle's variables stay behind.
        if is_accepted(response) and (job.platform, name) != ("airflow", "own") and "${" not in response.text:
            # Tasks that nothing joins are graphs of their own in SQL, and a bundle's file may hold other jobs.
            assert edges_of(job) <= edges_of(*map(job_of, open_uploads({name: response.data}).sources))


def opens(visitor, name, text):
    if not uploads(visitor, name, text):
        return False
    random, listing = Random(text), [job for job in visitor.store.listing() if not job.deleted]
    if listing:
        saved = visitor.store.get(random.choice(sorted(listing, key=lambda job: job.name)).id)
        exports_open_again(visitor, saved)
        explore(visitor, saved, random)
        exports_open_again(visitor, visitor.store.get(saved.id))
    read_archive("The export", visitor.client.get("/everything.json").data)
    return True


def empty(visitor):
    for job in visitor.store.listing():
        visitor.store.set_deleted(job.id, True)
        visitor.store.erase(job.id)
    return visitor


def command(*arguments):
    """Whether it took its input."""
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code in (0, 1) or len(result.stderr) > 10
    return result.exit_code != 2
