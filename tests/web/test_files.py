"""Bundles in, and changes out."""

import io
import json
import subprocess
import zipfile

import pytest
from web.bundle_on_disk import ALL_DONE, BUNDLE, JOBS, edit, on_disk, path_of, post, pull, saved, upload
from web.visiting import HTMX, Page, job_with

from webapp.formats.changes import Change, as_patch, with_typed_text
from webapp.formats.checkout import Checkout
from webapp.formats.source import Source, SourceFile
from webapp.store.database import open_database
from webapp.store.jobs import JobStore
from webapp.store.runs import RunStore


def test_one_edit_is_previewed_and_changes_one_line_of_the_file_that_owns_it(visitor, folder):
    edit(visitor)
    page = visitor.page(f"{path_of(visitor, 'Orders')}/export")
    assert [tone for tone in page.values("data-tone") if tone in ("succeeded", "failed")] == ["succeeded"]
    assert on_disk(folder) == BUNDLE
    assert "prod" not in page.texts, "its override hides this edit"
    assert post(visitor, "Orders", "save").location.endswith("written=1")
    assert on_disk(folder) == BUNDLE | {JOBS: BUNDLE[JOBS].replace(*ALL_DONE)}
    assert "The job is the same as in its files." in visitor.page(f"{path_of(visitor, 'Orders')}/export").texts


def test_an_edit_under_a_target_lands_in_its_override(visitor, folder):
    visitor.do(f"{path_of(visitor, 'Orders')}/design", "target", value="prod")
    edit(visitor)
    post(visitor, "Orders", "save")
    assert on_disk(folder) == BUNDLE | {"databricks.yml": BUNDLE["databricks.yml"].replace("NONE_FAILED", "ALL_DONE")}
    assert saved(visitor, "Orders").content.source.target == "prod"


def test_the_preview_names_the_other_targets_that_an_edit_reaches(visitor, folder):
    edit(visitor, "Sweep", "drop")
    assert "prod" in visitor.page(f"{path_of(visitor, 'Sweep')}/export").texts


def test_the_export_page_names_what_is_still_to_fill_in(visitor):
    job = visitor.client.post("/jobs").location.partition("/design")[0]
    assert "notebook_path" in " ".join(visitor.page(f"{job}/export").texts)


def test_settings_that_are_whole_variables_are_shown_and_their_edits_refused(visitor):
    job = visitor.open("""
variables:
  book: {type: complex, default: {notebook_path: a.py, base_parameters: {x: "1"}}}
  given: {type: complex, default: {x: "1"}}
  mail: {type: complex, default: {on_failure: [ops@example.com]}}
resources:
  jobs:
    j:
      email_notifications: ${var.mail}
      tasks:
        - {task_key: a, notebook_task: "${var.book}"}
        - {task_key: b, notebook_task: {notebook_path: b.py, base_parameters: "${var.given}"}}
""")
    for tab in ("design", "replay", "check", "export"):
        for task in ("", "a", "b"):
            visitor.page(f"{job}/{tab}", task=task)
    for task in "ab":
        refused = visitor.send(f"{job}/design", "parameter", {"of": "task", "task": task, "name": "y", "value": "2"})
        assert (refused.status_code, "variable" in refused.text) == (422, True)


def test_two_jobs_in_one_file_are_saved_one_after_the_other(visitor, folder):
    edit(visitor)
    edit(visitor, "Sweep", "drop", "ALL_FAILED")
    for name in ("Orders", "Sweep"):
        assert post(visitor, name, "save").location.endswith("written=1")
    assert all(f"run_if: {value}" in on_disk(folder)[JOBS] for value in ("ALL_DONE", "ALL_FAILED"))


def test_a_file_that_has_changed_is_not_written_over_until_its_changes_are_taken_in(visitor, folder):
    edit(visitor)
    pull(folder, "drop.py", "purge.py")
    pulled = on_disk(folder)
    assert JOBS in visitor.page(post(visitor, "Orders", "save").location).texts
    assert on_disk(folder) == pulled
    visitor.client.post("/jobs/reopen")
    post(visitor, "Orders", "save")
    assert on_disk(folder)[JOBS] == pulled[JOBS].replace(*ALL_DONE)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_file_is_written_as_it_was_encoded(visitor, folder, encoding):
    text = "\ufeff" + BUNDLE[JOBS]
    (folder / JOBS).write_bytes(text.replace("\n", "\r\n").encode(encoding))
    visitor.client.post("/jobs/reopen")
    edit(visitor)
    post(visitor, "Orders", "save")
    assert (folder / JOBS).read_bytes() == text.replace(*ALL_DONE).replace("\n", "\r\n").encode(encoding)


def test_only_the_files_that_the_app_was_started_on_are_written(app, visitor, folder):
    edit(visitor)
    app.extensions["checkout"] = Checkout(folder / "resources", folder / "resources")
    assert post(visitor, "Orders", "save").status_code == 422
    assert on_disk(folder) == BUNDLE


def test_a_jobs_key_is_not_changed_in_the_code_pane(visitor, folder):
    typed = {"path": JOBS, "text": BUNDLE[JOBS].replace("    sweep:", "    brush:")}
    refused = visitor.send(f"{path_of(visitor, 'Sweep')}/design", "code", typed)
    assert (refused.status_code, "must stay “sweep”" in refused.text) == (422, True)


def test_changes_can_be_discarded(visitor, folder):
    edit(visitor)
    post(visitor, "Orders", "discard")
    assert {file.path: file.text for file in saved(visitor, "Orders").content.source.files} == BUNDLE


def test_a_zip_gives_a_picker_names_its_broken_file_and_its_changes_are_a_download(visitor):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for path, text in (BUNDLE | {"resources/broken.yml": "resources: [\n"}).items():
            archive.writestr(f"shop-main/{path}", text)
    for _ in range(2):
        picker = visitor.page(upload(visitor, {"shop.zip": content.getvalue()}))
    assert {"Orders", "Sweep"} <= set(picker.texts)
    assert any("resources/broken.yml, line" in text for text in picker.texts)
    assert len(visitor.store.listing()) == 2
    edit(visitor)
    assert visitor.client.get(f"{path_of(visitor, 'Orders')}/export/files").text == BUNDLE[JOBS].replace(*ALL_DONE)


def test_another_job_in_a_file_of_the_same_name_is_another_job(visitor):
    for key in ("load", "train", "load"):
        upload(visitor, {"job.json": json.dumps({"tasks": [{"task_key": key}]})})
    assert len(visitor.store.listing()) == 2


@pytest.mark.parametrize("new", ["x\nb\nc", "a\nb\nc\n", "a\r\nb\nc", "a\nb\x0cd\nc\nd\ne\nf\ng\nh\ni\nj\nk"])
def test_git_applies_the_patch(tmp_path, new):
    old = "a\nb\nc"
    (tmp_path / "job.yml").write_bytes(old.encode())
    patch = as_patch([Change(SourceFile("job.yml", old), SourceFile("job.yml", new))])
    subprocess.run(["git", "-c", "core.autocrlf=false", "apply"], input=patch.encode(), cwd=tmp_path, check=True)
    assert (tmp_path / "job.yml").read_bytes() == new.encode()


def test_typed_text_keeps_each_line_ending():
    source = Source((SourceFile("j.yml", "tasks:\r\n- task_key: a\r\n- task_key: b\n"),), "0")
    typed = with_typed_text(source, "j.yml", "tasks:\r\n- task_key: a\r\n- task_key: b\r\n- task_key: c\r\n")
    assert typed.files[0].text == "tasks:\r\n- task_key: a\r\n- task_key: b\n- task_key: c\r\n"


def link_to(visitor, url):
    path, _, query = url.partition("?")
    return next(iter(Page(visitor.client.get(f"{path}/share?{query}", headers=HTMX)).values("value")), None)


def elsewhere(app, visitor):
    visitor.store = app.extensions["jobs"] = JobStore(open_database("sqlite://"))


def states(page):
    return {each["data-task"]: each["data-state"] for tag, each in page.elements if tag == "g" and "data-task" in each}


def test_a_link_opens_the_same_moment_elsewhere_and_holds_no_more_than_the_job(app, visitor, folder):
    visitor.do(f"{path_of(visitor, 'Orders')}/design", "target", value="prod")
    scenario = "{tasks: {tidy: {tasks: {drop: {attempts: [fail]}}}}}"
    moment = f"{path_of(visitor, 'Orders')}/replay?scenario={scenario}&task=tidy"
    link, shown = link_to(visitor, moment), states(visitor.page(moment))
    early = link_to(visitor, f"{moment}&step=2")
    file = visitor.client.get(moment.replace("/replay?", "/replay/share?file&")).text
    assert not any(secret in file for secret in ("not-for-links", "private.example.com", "The first step"))
    assert shown == {"load": "SUCCESS", "tidy": "FAILED", "is_full": "SUCCESS"}

    elsewhere(app, visitor)
    assert states(visitor.page(link)) == shown
    assert states(visitor.page(early))["tidy"] == "BLOCKED"
    assert visitor.store.listing() == []
    kept = visitor.client.post(link).location
    assert states(visitor.page(kept)) == shown
    assert "false" in visitor.page(kept).texts
    pasted = visitor.client.post("/jobs/open", data={"text": link.replace("localhost", "another.example:9")})
    assert pasted.location == upload(visitor, {"orders.dagplay.json": file}) == kept


def test_a_repaired_run_is_shared_as_it_was(app, visitor):
    job = visitor.open(job_with())
    run = visitor.do(f"{job}/replay?scenario={{tasks: {{a: {{attempts: [fail]}}}}}}", "prepare-repair")
    visitor.do(f"{job}/design", "run-if", task="check", value="ALL_FAILED")
    run = visitor.do(run, "repair").partition("?")[0]
    link, shown = link_to(visitor, run), states(visitor.page(run))
    elsewhere(app, visitor)
    assert states(visitor.page(visitor.client.post(link).location)) == shown
    assert shown["check"] == "EXCLUDED"


def test_a_large_job_is_shared_as_a_file_and_a_cut_link_says_so(visitor):
    large = visitor.open({"tasks": [{"task_key": f"t{hash((n, 0.5)):x}"} for n in range(1000)]})
    assert link_to(visitor, f"{large}/replay") is None
    link = link_to(visitor, f"{visitor.open(job_with())}/design")
    assert "cut short" in visitor.client.get(link[:-12]).text
    assert visitor.client.get("/shared/AAAA").status_code == 422


def test_everything_is_carried_to_another_database_once(app, visitor, folder):
    edit(visitor)
    orders = path_of(visitor, "Orders")
    visitor.do(f"{orders}/replay?scenario={{disable: [load]}}", "save-scenario", name="No load")
    visitor.do(f"{orders}/replay", "run")
    visitor.client.post(f"{visitor.open(job_with(text='Old'))}/delete")
    had, exported = saved(visitor, "Orders"), visitor.client.get("/everything.json").data

    elsewhere(app, visitor)
    assert upload(visitor, {"all.json": exported}) == "/?new_jobs=3&new_runs=1&new_answers=0&new_sets=0&new_handouts=0"
    assert upload(visitor, {"all.json": exported}) == "/?new_jobs=0&new_runs=0&new_answers=0&new_sets=0&new_handouts=0"
    has = saved(visitor, "Orders")
    assert (has.content.source, has.content.scenarios) == (had.content.source, had.content.scenarios)
    assert (has.base, has.undo) == (had.base, had.undo)
    assert dict(has.content.links)["${resources.jobs.sweep.id}"] == saved(visitor, "Sweep").id
    assert saved(visitor, "Old").deleted
    [run] = RunStore(visitor.store, has.id).listing(9)
    assert states(visitor.page(f"/jobs/{has.id}/runs/{run.id}"))["tidy"] == "SUCCESS"

    damaged = json.loads(exported)
    next(job for job in damaged["jobs"] if job["runs"])["runs"][0]["record"]["trace"]["events"][1]["reason"] = "?"
    before = visitor.everything_saved()
    response = visitor.client.post("/jobs/open", data={"file": (io.BytesIO(json.dumps(damaged).encode()), "all.json")})
    assert "all.json is damaged" in response.text
    assert visitor.everything_saved() == before


def test_renaming_a_job_parameter_keeps_its_variable(visitor):
    parameter = "      name: Orders\n      parameters:\n        - name: how\n          default: ${var.mode}\n"
    upload(visitor, BUNDLE | {JOBS: BUNDLE[JOBS].replace("      name: Orders\n", parameter)})
    design = f"{path_of(visitor, 'Orders')}/design"
    page = visitor.page(design)
    [shown] = [each["value"] for _, each in page.elements if each.get("aria-label") == "Value of how"]
    assert "Here that is full" in "".join(page.texts)
    visitor.do(design, "parameter", of="job", old="how", name="way", value=shown)
    assert parameter.replace("how", "way") in saved(visitor, "Orders").content.source.files[1].text
