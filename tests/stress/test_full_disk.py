"""On a full disk a change is refused in words, what was saved can still be read, and with room work goes on."""

import io
import json
import sys
from contextlib import contextmanager
from pathlib import Path
from random import Random

import pytest
from recorded.records import repaired
from sqlalchemy import event
from stress.serving import Server, on_linux
from web.bundle_on_disk import BUNDLE, on_disk, upload
from web.visiting import HTMX

from webapp.store.database import default_url

if sys.platform == "linux":
    import resource

TESTS = Path(__file__).parents[1]


@contextmanager
def no_file_longer_than(server, size):
    before = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, before[1]))
    yield
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, before)


@on_linux
def test_a_real_server(tmp_path):
    folder, data = tmp_path / "shop", tmp_path / "data"
    for path, text in BUNDLE.items():
        (folder / path).parent.mkdir(exist_ok=True, parents=True)
        (folder / path).write_text(text, newline="")
    with Server(data, folder, "--target", "prod") as server:
        job = next(f"/jobs/{each['id']}" for each in server.everything()["jobs"] if each["origin"].endswith("orders"))
        # Both files change, and the shorter is written first.
        assert server.ask(f"{job}/design", {"do": "rename", "task": "tidy", "value": "z", "version": 1}).is_acknowledged
        saved = server.everything()
        changes = {
            f"{job}/design": {"do": "add", "version": 2},
            f"{job}/replay": {"do": "run"},
            "/jobs/open": {"text": "tasks: [{task_key: a}]"},
            f"{job}/export/save": {"version": 2},
        }
        with no_file_longer_than(server, len(BUNDLE["databricks.yml"])):
            for path, form in changes.items():
                reply = server.ask(path, form)
                assert not reply.is_acknowledged
                assert "nothing was" in reply.text
            assert server.everything() == saved
            assert server.ask(f"{job}/replay").is_acknowledged
        assert on_disk(folder) == BUNDLE
        # There is room for the files, but not in the database.
        with no_file_longer_than(server, 4000):
            assert server.ask(f"{job}/export/save", {"version": 2}).text.startswith("The files were written, but")
        assert server.ask("/jobs/reopen", {}).is_acknowledged
        assert server.ask(f"{job}/export/changes.patch").text == ""
        for path, form in reversed(changes.items()):
            assert server.ask(path, form).is_acknowledged
        saved = server.everything()
    assert ["task_key: z" in text for text in on_disk(folder).values()] == [True, True]
    with Server(data) as server:
        assert server.everything() == saved


def listing(**descriptions):
    jobs = [{"name": name, "description": text, "tasks": [{"task_key": "a"}]} for name, text in descriptions.items()]
    return json.dumps(jobs)


@pytest.mark.parametrize("what", ["everything.json", "repaired.json", "jobs.json"])
def test_an_import_that_runs_out_of_room_at_any_point_changes_nothing(arrive, tmp_path, what):
    long = Random(0).randbytes(6000).hex()
    content = {
        "everything.json": (TESTS / "store/released/0.1.0/everything.json").read_bytes(),
        "repaired.json": json.dumps(repaired() | {"description": long}).encode(),
        # One job changes, and another is new.
        "jobs.json": listing(first="Changed", second=long).encode(),
    }[what]
    visitor = arrive(default_url(tmp_path))
    upload(visitor, {"jobs.json": listing(first="")})
    before, engine, refusals = visitor.everything_saved(), visitor.store.engine, 0
    with engine.connect() as connection:
        pages = connection.exec_driver_sql("PRAGMA page_count").scalar()
    event.listen(engine, "checkout", lambda sqlite, *_: sqlite.execute(f"PRAGMA max_page_count = {pages + refusals}"))
    while True:
        response = visitor.client.post("/jobs/open", data={"file": (io.BytesIO(content), what)}, headers=HTMX)
        if "Dagplay-Refused" not in response.headers:
            break
        assert response.text == "The database failed, so nothing was saved: database or disk is full."
        assert visitor.everything_saved() == before
        refusals += 1
    assert refusals
    assert len(visitor.store.listing()) > 1
