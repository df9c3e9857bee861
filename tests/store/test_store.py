"""What is saved stays saved, and stays its owner's."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from formats.editing import source_of
from sqlalchemy import func, insert, select, text

from webapp.engine.simulate import simulate
from webapp.formats.opening import open_uploads
from webapp.formats.snapshot import linked
from webapp.model.errors import BadInputError
from webapp.model.scenario import Scenario
from webapp.store import tables
from webapp.store.database import default_url, open_database
from webapp.store.importing import import_jobs
from webapp.store.jobs import Content, JobStore, StaleEditError
from webapp.store.runs import Record, RunStore
from webapp.store.snapshot import snapshot_of


@pytest.fixture
def store(database_url):
    engine = open_database(database_url)
    yield JobStore(engine)
    engine.dispose()


def named(name, key="a"):
    return Content(source_of(f"name: {name}\ntasks: [{{task_key: {key}}}]"))


def record_of(store, job_id):
    snapshot = snapshot_of(store, job_id, store.get(job_id).content)
    return Record((snapshot,), "{}", simulate(linked(snapshot), Scenario()))


def rows(store, table):
    with store.engine.connect() as connection:
        return connection.scalar(select(func.count()).select_from(table))


def test_the_migrations_give_the_tables(store):
    with store.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []


def test_a_newer_database_is_refused_and_left_alone(store):
    store.add(named("kept"))
    with store.engine.begin() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '999'"))
    with pytest.raises(BadInputError, match="written by a newer Dagplay"):
        open_database(store.engine.url)
    assert [job.name for job in store.listing()] == ["kept"]


def test_a_file_that_is_no_database_is_refused_and_left_alone(tmp_path):
    (tmp_path / "dagplay.sqlite3").write_text("My notes. " * 20)
    with pytest.raises(BadInputError, match="not a database"):
        open_database(default_url(tmp_path))
    assert (tmp_path / "dagplay.sqlite3").read_text() == "My notes. " * 20


def test_undo_and_redo_walk_the_revisions_until_a_new_edit_forks_them(store):
    job = store.add(named("one"))

    def now():
        saved = store.get(job)
        return store.listing()[0].name, saved.undo, saved.redo

    store.save(job, 1, named("two"), "to two")
    store.save(job, 2, named("three"), "to three")
    store.undo(job, 3)
    assert now() == ("two", "to two", "to three")
    store.undo(job, 4)
    assert now() == ("one", "", "to two")
    with pytest.raises(BadInputError, match="nothing to undo"):
        store.undo(job, 5)
    store.redo(job, 5)
    assert store.get(job).content == named("two")
    store.save(job, 6, named("four"), "to four")
    assert now() == ("four", "to four", "")
    with pytest.raises(BadInputError, match="nothing to redo"):
        store.redo(job, 7)


def test_a_stale_version_changes_nothing_even_when_undo_has_brought_its_content_back(store):
    job = store.add(named("one"))
    store.save(job, 1, named("two"), "edit")
    store.undo(job, 2)
    before = store.get(job)
    for change in (lambda *at: store.save(*at, named("late"), "edit"), store.undo, store.redo):
        with pytest.raises(StaleEditError):
            change(job, 1)
    assert store.get(job) == before
    assert rows(store, tables.revisions) == 2


def test_of_two_racing_edits_exactly_one_is_saved(store):
    job, start = store.add(named("one")), threading.Barrier(2)

    def save(name, version):
        start.wait()
        try:
            store.save(job, version, named(name), "edit")
        except StaleEditError:
            return None
        return name

    with ThreadPoolExecutor(2) as pool:
        for version in range(1, 11):
            [winner] = filter(None, pool.map(save, ("left", "right"), (version, version)))
            assert store.get(job).content == named(winner)


def test_a_deleted_job_takes_no_edits_and_comes_back_whole(store):
    job = store.add(named("one"))
    RunStore(store, job).add(record_of(store, job), "run")
    before = store.get(job)
    store.set_deleted(job, True)
    with pytest.raises(StaleEditError):
        store.save(job, 1, named("two"), "edit")
    store.set_deleted(job, False)
    assert store.get(job) == before
    assert RunStore(store, job).count() == 1


def test_only_a_deleted_job_is_erased_and_nothing_of_it_remains(store):
    job, other = store.add(named("one")), store.add(named("other"))
    for each in (job, other):
        RunStore(store, each).add(record_of(store, each), "run")
    store.set_deleted(job, True)
    store.erase(job)
    store.erase(other)
    assert [listed.id for listed in store.listing()] == [other]
    assert (rows(store, tables.revisions), rows(store, tables.runs)) == (1, 1)


def test_another_workspace_can_neither_see_nor_change_a_job(store):
    with store.engine.begin() as connection:
        connection.execute(insert(tables.workspaces).values(id="guest"))
    guest, job = JobStore(store.engine, "guest"), store.add(named("one"))
    store.save(job, 1, named("two"), "edit")
    record, before = record_of(store, job), store.get(job)
    run, guest_runs = RunStore(store, job).add(record, "run"), RunStore(guest, job)

    assert (guest.listing(), guest.get(job), guest_runs.get(run), guest_runs.listing(9)) == ([], None, None, [])
    for change in (
        lambda: guest.save(job, 2, named("mine"), "edit"),
        lambda: guest.undo(job, 2),
        lambda: guest.redo(job, 2),
        lambda: guest_runs.add(record, "run"),
    ):
        with pytest.raises(StaleEditError):
            change()
    guest.set_deleted(job, True)
    guest_runs.remove(run)
    assert store.get(job) == before
    store.set_deleted(job, True)
    guest.erase(job)
    assert RunStore(store, job).count() == 1


def test_a_run_is_the_same_after_edits_of_its_job_and_of_the_job_that_it_calls(store):
    child = store.add(named("child", "inner"))
    calling = source_of("tasks: [{task_key: call, run_job_task: {job_id: 7}}]")
    job = store.add(Content(calling, links=(("7", child),)))
    runs, record = RunStore(store, job), record_of(store, job)
    run = runs.add(record, "first")

    store.save(child, 1, named("child", "changed"), "edit")
    assert list(linked(record_of(store, job).passes[0]).tasks["call"].child.tasks) == ["changed"]
    store.save(job, 1, named("other"), "edit")
    store.set_deleted(child, True)
    store.erase(child)

    kept = runs.get(run).record
    assert kept == record
    assert list(linked(kept.passes[0]).tasks["call"].child.tasks) == ["inner"]


def test_a_repeat_of_the_last_run_is_not_kept_again(store):
    job = store.add(named("one"))
    runs = RunStore(store, job)
    assert runs.add(record_of(store, job), "first") == runs.add(record_of(store, job), "again")
    store.save(job, 1, named("two"), "edit")
    runs.add(record_of(store, job), "second")
    assert [(run.number, run.summary.label) for run in runs.listing(9)] == [(2, "second"), (1, "first")]


BUNDLE = """\
resources:
  jobs:
    parent: {tasks: [{task_key: call, run_job_task: {job_id: "${resources.jobs.child.id}"}}]}
    child: {tasks: [{task_key: inner}]}
"""


def paste(store, text):
    return [job.id for job in import_jobs(store, open_uploads({"pasted": text.encode()}), pasted=True)]


def test_jobs_opened_together_call_each_other_and_are_saved_once(store):
    parent, child = paste(store, BUNDLE)
    assert paste(store, BUNDLE) == [parent, child]
    store.save(child, 1, named("child", "changed"), "edit")
    assert list(linked(record_of(store, parent).passes[0]).tasks["call"].child.tasks) == ["changed"]


def test_pasting_again_shows_what_was_pasted_and_not_an_edited_job(store):
    _, edited = paste(store, BUNDLE)
    store.save(edited, 1, named("child", "changed"), "edit")
    _, fresh = paste(store, BUNDLE)
    assert fresh != edited
    assert store.get(fresh).content.source.files[0].text == BUNDLE


def test_a_job_that_calls_a_broken_one_in_its_files_has_a_snapshot_that_names_the_fault(store):
    text = """
resources:
  jobs:
    caller: {tasks: [{task_key: a, run_job_task: {job_id: "${resources.jobs.broken.id}"}}]}
    broken: {tasks: [{task_key: a, depends_on: [{task_key: gone}]}]}
"""
    [caller] = import_jobs(store, open_uploads({"jobs.yml": text.encode()}))
    snapshot = snapshot_of(store, caller.id, store.get(caller.id).content)
    with pytest.raises(BadInputError, match="line 5: “a” depends on “gone”"):
        linked(snapshot)
