"""What happens to jobs and their edits when the files move on."""

import json
from secrets import token_hex

import pytest
from msgspec.structs import replace
from web.bundle_on_disk import ALL_DONE, BUNDLE, JOBS, edit, on_disk, path_of, post, pull, saved, upload

from webapp.formats.changes import Change
from webapp.formats.checkout import Checkout
from webapp.formats.opening import open_path, open_uploads
from webapp.formats.source import SourceFile, job_of, with_settings
from webapp.model.errors import BadInputError
from webapp.store.importing import import_jobs
from webapp.store.visitors import bytes_held


def test_opening_again_updates_the_jobs_and_keeps_their_scenarios(visitor, folder):
    replay = f"{path_of(visitor, 'Sweep')}/replay?scenario={{tasks: {{list: {{attempts: [fail]}}}}}}"
    visitor.do(replay, "save-scenario", name="No list")
    pull(folder, "task_key: list", "task_key: scan")
    picker = visitor.page(visitor.client.post("/jobs/reopen").location)
    assert {"as before", "updated from the files"} <= set(picker.texts)
    assert sorted(job.name for job in visitor.store.listing()) == ["Orders", "Sweep"]
    content = saved(visitor, "Sweep").content
    assert list(job_of(content.source).tasks) == ["scan", "drop"]
    assert [(named.name, list(json.loads(named.text)["tasks"])) for named in content.scenarios] == [
        ("No list", ["scan"])
    ]


def test_an_edit_that_clashes_with_the_files_is_one_undo_away(visitor, folder):
    edit(visitor)
    pull(folder, ALL_DONE[0], ALL_DONE[1].replace("ALL_DONE", "ALL_FAILED"))
    job = path_of(visitor, "Orders")
    landed = visitor.client.post("/jobs/reopen", data={"job": job.removeprefix("/jobs/")}).location
    assert "Undo brings your version back" in visitor.client.get(landed).text
    assert job_of(saved(visitor, "Orders").content.source).tasks["tidy"].run_if == "ALL_FAILED"
    visitor.do(f"{job}/design", "undo")
    assert job_of(saved(visitor, "Orders").content.source).tasks["tidy"].run_if == "ALL_DONE"


def test_undoing_a_clash_keeps_the_files_other_changes(visitor, folder):
    edit(visitor)
    pull(folder, ALL_DONE[0], ALL_DONE[1].replace("ALL_DONE", "ALL_FAILED"))
    pull(folder, ".py", ".sql")
    landed = visitor.client.post("/jobs/reopen", data={"job": saved(visitor, "Sweep").id}).location
    assert "undo brings yours back" in visitor.client.get(landed).text, "another job's clash is not hidden"
    visitor.do(f"{path_of(visitor, 'Orders')}/design", "undo")
    post(visitor, "Orders", "save")
    assert on_disk(folder)[JOBS] == BUNDLE[JOBS].replace(*ALL_DONE).replace(".py", ".sql")


def test_undo_takes_back_the_jobs_own_edits_and_not_what_another_job_saved(visitor, folder):
    edit(visitor)
    edit(visitor, task="is_full", value="NONE_FAILED")
    post(visitor, "Orders", "save")
    edit(visitor, "Sweep", "drop", "ALL_FAILED")
    post(visitor, "Sweep", "save")
    all_three, design = on_disk(folder), f"{path_of(visitor, 'Orders')}/design"
    for _ in range(2):
        visitor.do(design, "undo")
    assert saved(visitor, "Orders").undo == ""
    post(visitor, "Orders", "save")
    only_sweep = BUNDLE[JOBS].replace("[{task_key: list}]\n", "[{task_key: list}]\n          run_if: ALL_FAILED\n")
    assert on_disk(folder)[JOBS] == only_sweep
    for _ in range(2):
        visitor.do(design, "redo")
    post(visitor, "Orders", "save")
    assert on_disk(folder) == all_three


def test_a_deleted_job_stays_deleted_through_a_save_and_a_reload(visitor, folder):
    visitor.store.set_deleted(saved(visitor, "Sweep").id, True)
    edit(visitor)
    post(visitor, "Orders", "save")
    visitor.client.post("/jobs/reopen")
    assert [job.name for job in visitor.store.listing() if not job.deleted] == ["Orders"]


def start_on(app, visitor, file, name):
    file.write_text(json.dumps({"name": name, "tasks": [{"task_key": "load"}]}))
    app.extensions["checkout"] = Checkout(file, file.parent)
    import_jobs(visitor.store, open_path(file))


def rename(visitor, old, new):
    job = saved(visitor, old)
    source = with_settings(job.content.source, job_of(job.content.source).settings | {"name": new})
    visitor.store.save(job.id, job.version, replace(job.content, source=source), "rename")


def test_a_job_known_by_its_name_is_the_same_job_once_its_new_name_is_saved(app, visitor, folder):
    start_on(app, visitor, folder / "a.json", "One")
    rename(visitor, "One", "Two")
    assert post(visitor, "Two", "save").location.endswith("written=1")
    assert sorted(job.name for job in visitor.store.listing()) == ["Orders", "Sweep", "Two"]


def test_a_file_beside_the_one_that_the_app_was_started_on_is_not_written(app, visitor, folder):
    start_on(app, visitor, folder / "b.json", "B")
    start_on(app, visitor, folder / "a.json", "A")
    rename(visitor, "B", "C")
    before = on_disk(folder)
    assert post(visitor, "C", "save").status_code == 422
    stray = Change(SourceFile("b.json", before["b.json"]), SourceFile("b.json", "{}"))
    with pytest.raises(BadInputError, match=r"not started on b\.json"):
        app.extensions["checkout"].write([stray])
    assert on_disk(folder) == before


def test_a_long_list_of_jobs_is_not_stored_once_for_each(visitor):
    def entry(number):
        task = {"task_key": "call", "run_job_task": {"job_id": 0}} if number == 1 else {"task_key": "load"}
        return {"job_id": number, "settings": {"name": f"Job {number}", "description": token_hex(300), "tasks": [task]}}

    text = json.dumps({"jobs": list(map(entry, range(300)))})
    for _ in range(2):
        upload(visitor, {"list.json": text})
    assert len(visitor.store.listing()) == 300
    assert bytes_held(visitor.store.engine, visitor.store.workspace) < 5 * len(text)
    assert dict(saved(visitor, "Job 1").content.links)["0"] == saved(visitor, "Job 0").id
    assert job_of(saved(visitor, "Job 7").content.source).settings == json.loads(text)["jobs"][7]["settings"]


def test_jobs_that_need_more_room_than_is_left_are_refused_whole(visitor):
    with pytest.raises(BadInputError, match="more room"):
        import_jobs(visitor.store, open_uploads({path: text.encode() for path, text in BUNDLE.items()}), room=1500)
    assert visitor.store.listing() == []
