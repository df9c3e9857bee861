"""Writes this version's folder in `released/`. At a release, run `PYTHONPATH=tests python -m store.releasing`."""

import re
import sqlite3
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from web.bundle_on_disk import BUNDLE, upload
from web.teaching import Pupil, hand_out, new_set, wrong_answer
from web.visiting import Visitor

from webapp.learn.generator import generate, question_id
from webapp.store.classes import ClassStore
from webapp.store.database import default_url, open_database
from webapp.views.app import create_app
from webapp.views.hosting import Hosting
from webapp.views.room import link_to

TESTS = Path(__file__).parents[1]
FAILING = "?scenario={tasks: {load_customers: {attempts: [fail]}}}"


def post(client, path, **form):
    response = client.post(path, data=form)
    assert response.status_code == 303, response.text
    return response.location


def make_jobs(owner):
    """Returns the address of a replay."""
    for sample in ("nightly_orders", "order_changes", "daily_orders", "model_refresh"):
        post(owner.client, f"/jobs/sample-{sample}/runs")
    orders = f"/jobs/{owner.store.listing()[-1].id}"
    for name in ("Orders", "Orders, nächtlich", "Undone"):
        owner.do(f"{orders}/design", "rename-job", value=name)
    owner.do(f"{orders}/design", "undo")
    owner.do(owner.do(f"{orders}/replay{FAILING}", "prepare-repair"), "repair")
    for path in (
        "formats/snowflake_files/orders.sql",
        "formats/airflow_files/orders-v2.json",
        "recorded/repaired.json",
    ):
        upload(owner, {Path(path).name: (TESTS / path).read_bytes()})
    upload(owner, BUNDLE)
    sweep = next(job for job in owner.store.listing() if job.name == "Sweep")
    owner.do(f"/jobs/{sweep.id}/design", "run-if", task="drop", value="ALL_DONE")
    post(owner.client, post(owner.client, "/jobs").partition("/design")[0] + "/delete")
    return f"{orders}/replay"


def learn(client):
    for seed in (1, 2):
        question = generate(question_id(seed, 1, kind="end-state"))
        post(client, f"/questions/{question.id}", given=list(question.answer if seed == 1 else wrong_answer(question)))
    post(client, re.sub(r"(/mock-tests/\w+).*", r"\1/finish", post(client, "/mock-tests")))


def teach(app, teacher, replay):
    _, link = hand_out(teacher, new_set(teacher, "end-state", "end-state"))
    Pupil(app, link, "Otter").answer(1)
    console, student = post(teacher, f"{replay}/class{FAILING}&step=3"), app.test_client()
    seat = console.replace("/classes/", "/join/")
    post(student, seat, nickname="Heron")
    post(teacher, console, do="ask", task="reconcile")
    [asked] = ClassStore(app.extensions["jobs"]).rounds(console.rpartition("/")[2])
    student.post(f"{seat}/{asked.id}", data={"given": list(asked.question.answer)})
    post(teacher, console, do="reveal", round=asked.id)


def main():
    folder = TESTS / "store" / "released" / version("dagplay")
    folder.mkdir()
    with TemporaryDirectory() as scratch:
        engine = open_database(url := default_url(Path(scratch)))
        app = create_app(engine, hosting=Hosting(shared=True))
        owner = Visitor(app)
        with app.test_request_context():
            link = link_to(owner.store.workspace)
        owner.client.get(link)
        replay = make_jobs(owner)
        learn(owner.client)
        teach(app, owner.client, replay)
        (folder / "everything.json").write_bytes(owner.client.get("/everything.json").data)
        shared = owner.client.get(f"{replay}/share{FAILING}").text
        (folder / "link.txt").write_text(re.search(r"http://localhost/shared/[\w-]+", shared)[0] + "\n")
        engine.dispose()
        with closing(sqlite3.connect(url.database)) as database:
            # Dagplay makes a new key for a database that has none.
            database.executescript("DELETE FROM secrets; PRAGMA journal_mode = DELETE; PRAGMA page_size = 1024")
            database.execute("VACUUM INTO ?", [str(folder / "dagplay.sqlite3")])


if __name__ == "__main__":
    main()
