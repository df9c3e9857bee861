"""Opening a bundle, editing it as code and on the canvas, and getting it out again."""

import zipfile

import pytest
from playwright.sync_api import expect
from web.bundle_on_disk import BUNDLE, JOBS

JOB = "name: Chain\ntasks:\n  # First.\n  - task_key: a\n  - task_key: b\n    depends_on: [{task_key: a}]\n"


def type_at_the_end(user, *keys):
    user.page.get_by_label("The file's text").click()
    user.page.keyboard.press("Control+End")
    for text in keys:
        user.page.keyboard.type(text)


def test_the_code_pane_and_the_canvas_edit_the_same_job(user):
    code = user.open_text(JOB).click("Code").page.get_by_label("The file's text")
    expect(code).to_have_value(JOB)
    user.select("b").drawer.get_by_label("All done").check()
    expect(code).to_have_value(f"{JOB}    run_if: ALL_DONE\n")

    type_at_the_end(user, "  - task_key: c\n", "depends_on: [{task_key: b}]")
    user.card("c").wait_for()
    expect(user.page.locator('.edge[data-parent="b"][data-child="c"]')).to_have_count(1)
    expect(code).to_be_focused()
    user.settle().rename("a", "load")
    expect(code).to_have_value(
        f"{JOB}    run_if: ALL_DONE\n  - task_key: c\n    depends_on: [{{task_key: b}}]".replace(": a", ": load")
    )


@pytest.mark.parametrize(("choice", "tasks"), [("Discard my typing", ["theirs", "b"]), ("Try again", ["a", "b"])])
def test_typing_replaces_another_tabs_edit_only_when_asked(arrive, choice, tasks):
    typist = arrive().open_text(JOB).press("c")
    other = arrive().visit(typist.page.url).rename("a", "theirs")
    type_at_the_end(typist, "# One")
    expect(typist.page.locator(".code-fault")).to_contain_text("changed while you were typing")
    # Leaving the field sends what is typed without the usual pause.
    type_at_the_end(typist, " more")
    typist.press("Escape").settle()
    assert other.visit(typist.page.url).tasks() == ["theirs", "b"]
    typist.click(choice)
    expect(typist.page.locator(".code-fault")).to_be_hidden()
    assert other.visit(typist.page.url).tasks() == tasks


def test_code_that_is_no_job_is_named_kept_and_can_be_discarded(user):
    code = user.open_text(JOB).press("c").page.get_by_label("The file's text")
    type_at_the_end(user, "    run_if: SOMETIMES")
    expect(user.page.locator(".code-fault")).to_contain_text("line 7")
    expect(code).to_have_value(f"{JOB}    run_if: SOMETIMES")
    user.press("Escape", "Shift+A")
    assert user.tasks() == ["a", "b"]
    user.click("Discard my typing")
    expect(code).to_have_value(JOB)
    user.click("Add task").press("Escape")
    assert len(user.tasks()) == 3


def test_a_bundle_is_chosen_as_a_folder_edited_under_a_target_and_downloaded(user, tmp_path):
    folder = tmp_path / "shop"
    for path, text in (BUNDLE | {".git/config.json": "{", "load.py": "print()"}).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    user.click("Open a file").page.get_by_label("Choose a bundle's folder").set_input_files(folder)
    expect(user.page.locator("h1")).to_have_text("Choose a job")
    expect(user.page.locator("#problems")).to_have_count(0)
    user.click("Orders").page.get_by_label("Target").select_option("prod")
    expect(user.card("tidy")).to_contain_text("None failed")
    user.settle().rename("tidy", "sweep_up").click("Review the changes")
    expect(user.page.locator(".diff h3")).to_have_text(["databricks.yml", JOBS])
    with user.page.expect_download() as download:
        user.click("Download the changed files")
    with zipfile.ZipFile(download.value.path()) as archive:
        changed = {name: archive.read(name).decode() for name in archive.namelist()}
    assert changed == {path: text.replace("tidy", "sweep_up") for path, text in BUNDLE.items()}


def test_a_share_link_carries_the_moment(arrive):
    user = arrive(permissions=["clipboard-read", "clipboard-write"])
    user.open_text(JOB).click("Replay").select("a").press("f").press("Home", ".", ".")
    user.click("More for this job").click("Share this moment").click("Copy")
    expect(user.messages).to_contain_text("on the clipboard")
    other = arrive().visit(user.page.evaluate("navigator.clipboard.readText()"))
    expect(other.page.locator(".drawing:visible .word")).to_have_text(["Failed", "Blocked"])
    other.click("Open in the workbench").sees(a="Failed", b="Blocked").press("End").sees(b="Upstream failed")
