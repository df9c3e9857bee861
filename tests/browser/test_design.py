"""The designer's gestures."""

import json

from browser.driving import centre
from playwright.sync_api import expect

CHAIN = """
name: Chain
tasks:
  - task_key: a
  - task_key: b
    depends_on: [{task_key: a}]
  - task_key: c
    depends_on: [{task_key: b}]
    notebook_task: {base_parameters: {rows: "{{tasks.a.values.rows}}"}}
"""


def zoom(user):
    return user.page.locator("#world").evaluate("world => world.style.transform")


def test_a_cycle_is_refused_with_its_path(user):
    user.open_text(CHAIN).drag("c", onto="a")
    expect(user.messages).to_contain_text("a → b → c → a")
    assert user.edges() == {("a", "b"), ("b", "c")}


def test_a_bad_key_is_refused_beside_its_field_and_stays_typed(user):
    user.open_text(CHAIN).select("b").fill("Task key", "<script>")
    expect(user.drawer.locator(".field-error").first).to_contain_text("ASCII letters")
    expect(user.drawer.get_by_label("Task key")).to_have_value("<script>")
    user.rename("b", "a")
    expect(user.page.locator("#rename")).to_contain_text("already has the key “a”")
    expect(user.page.locator("#rename input")).to_have_value("a")
    user.press("End").type("2")
    assert user.tasks() == ["a", "a2", "c"]


def test_references_and_what_ifs_follow_a_rename_and_its_undoing(user):
    user.open_text(CHAIN).click("Replay").select("a").click("Fail").click("Design").rename("a", "load")
    expect(user.select("c").drawer.get_by_label("Value of rows")).to_have_value("{{tasks.load.values.rows}}")
    user.click("Replay").sees(load="Failed").click("Undo").sees(a="Failed").click("Redo").sees(load="Failed")


def test_an_edge_is_selected_and_deleted(user):
    user.open_text(CHAIN).page.mouse.click(*centre(user.page.locator('.edge[data-child="b"] .wire')))
    user.reads("b depends on a").press("Delete")
    assert user.edges() == {("b", "c")}
    assert user.press("Control+z").edges() == {("a", "b"), ("b", "c")}


def test_duplicate_and_delete(user):
    user.open_text(CHAIN).select("b").click("Duplicate")
    assert ("a", "b_copy") in user.edges()
    assert user.select("b").click("Delete").tasks() == ["a", "b_copy", "c"]


def test_what_a_disabled_task_takes_with_it_is_previewed(user):
    user.open_text(CHAIN).select("b").reads("It would take c with it")
    user.drawer.get_by_role("switch", name="Disabled").click()
    user.sees(a="Task", b="Disabled", c="Will be disabled").click("Undo")
    expect(user.drawer.get_by_role("switch", name="Disabled")).not_to_be_checked()


def test_quick_edits_are_all_kept_on_a_slow_network(user):
    user.new_job()
    session = user.page.context.new_cdp_session(user.page)
    session.send("Network.enable")
    session.send(
        "Network.emulateNetworkConditions",
        {"offline": False, "latency": 120, "downloadThroughput": -1, "uploadThroughput": -1},
    )
    for _ in range(5):
        user.page.get_by_role("button", name="Add task").click()
    user.page.keyboard.type("load_data\nadone\n")
    user.settle().page.reload()
    assert user.tasks() == ["task_1", "task_2", "task_3", "task_4", "task_5", "load_data", "done"]
    assert len(user.edges()) == 6


def test_an_edit_keeps_the_zoom_the_selection_and_the_focus(user):
    user.open_text(CHAIN).select("b").page.mouse.wheel(0, 120)
    user.page.mouse.move(300, 700)
    user.page.mouse.down()
    user.page.mouse.move(340, 650, steps=4)
    user.page.mouse.up()
    before = zoom(user)
    user.fill("Task key", "bb")
    assert zoom(user) == before
    expect(user.page.locator(".card.selected")).to_have_attribute("data-task", "bb")
    expect(user.drawer.get_by_label("Task key")).to_be_focused()
    assert zoom(user.click("Fit")) != before


def test_top_down(user):
    user.open_text(CHAIN).press("l").page.reload()
    (ax, ay), (bx, by) = centre(user.card("a")), centre(user.card("b"))
    assert ax == bx
    assert ay < by


def test_a_stale_tab_does_not_overwrite(arrive):
    first = arrive().open_text(CHAIN).select("b")
    second = arrive().visit(first.page.url)
    first.fill("Task key", "mine")
    second.press("Delete")
    expect(second.messages).to_contain_text("changed in another tab")
    assert second.tasks() == ["a", "mine", "c"]


def test_a_failed_request_shows_and_leaves_the_graph(user):
    user.open_text(CHAIN).select("b").page.route("**/design*", lambda route: route.abort())
    user.press("d")
    expect(user.messages).to_contain_text("may not have been saved")
    user.page.route("**/design*", lambda route: route.fulfill(status=500, body="<b>Broken</b>"))
    user.press("d")
    expect(user.messages).to_contain_text("<b>Broken</b>")
    assert user.tasks() == ["a", "b", "c"]
    user.errors.clear()


def test_a_job_is_renamed_copied_deleted_and_restored(user):
    name = '<script>alert("a:b")</script>'
    user.open_text(CHAIN).page.get_by_label("Job name").fill(name)
    user.press("Enter").click("More for this job").click("Make a copy")
    expect(user.page.get_by_label("Job name")).to_have_value(f"{name} copy")
    user.click("More for this job").click("Delete job")
    titles = user.page.locator("[aria-labelledby=yours] h3")
    expect(titles).to_have_text([name])
    user.click("Restore")
    expect(titles).to_have_text([f"{name} copy", name])
    expect(user.page.locator("[aria-labelledby=yours] .thumbnail")).to_have_count(2)


def test_the_first_edit_of_a_sample_makes_a_copy(user):
    user.sample("nightly_orders", "design").select("cleanup").press("Delete")
    assert "sample-" not in user.page.url
    assert "cleanup" not in user.tasks()
    assert "cleanup" in user.sample("nightly_orders", "design").tasks()


def test_a_file_is_dropped_and_downloaded(user):
    text = json.dumps({"name": "Dropped", "mystery": [1, {"x": None}], "tasks": [{"task_key": "only"}]})
    make = "text => { const data = new DataTransfer(); data.items.add(new File([text], 'job.json')); return data; }"
    user.page.dispatch_event("main", "drop", {"dataTransfer": user.page.evaluate_handle(make, text)})
    user.card("only").wait_for()
    with user.page.expect_download() as download:
        user.click("More for this job").click("Export as JSON or YAML").click("Jobs API JSON")
    assert download.value.path().read_text() == text


def test_bad_pasted_text_is_named_and_stays(user):
    user.click("Open a file").page.get_by_label("Or paste it").fill("tasks:\n  - task_key: a\n    run_if: ALL_DON")
    user.click("Open")
    expect(user.page.locator("#open .field-error")).to_contain_text(
        "line 3: `run_if` cannot be “ALL_DON”. Did you mean “ALL_DONE”?"
    )
    expect(user.page.get_by_label("Or paste it")).to_have_value("tasks:\n  - task_key: a\n    run_if: ALL_DON")


def test_by_touch_on_a_phone(arrive):
    user = arrive(390, 844, has_touch=True, is_mobile=True).open_text(CHAIN)
    session = user.page.context.new_cdp_session(user.page)

    def swipe(*fingers):
        for kind, share in (("touchStart", 0), ("touchMove", 0.3), ("touchMove", 0.7), ("touchMove", 1)):
            points = [{"x": x0 + share * (x1 - x0), "y": y0 + share * (y1 - y0)} for (x0, y0), (x1, y1) in fingers]
            session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        user.settle()

    swipe((centre(user.card("a").locator(".knob")), centre(user.card("c"))))
    assert ("a", "c") in user.edges()
    width = user.card("b").bounding_box()["width"]
    swipe(((20, 300), (60, 330)), ((370, 500), (330, 470)))
    assert user.card("b").bounding_box()["width"] < width
    user.card("b").tap()
    user.page.get_by_role("link", name="Replay", exact=True).tap()
    user.page.get_by_role("button", name="Fail", exact=True).tap()
    user.sees(b="Failed", c="Upstream failed")
    assert user.page.evaluate("document.documentElement.scrollWidth") == 390


def test_the_keys_are_listed(user):
    expect(user.press("?").page.get_by_role("dialog")).to_contain_text("Add a task below this one")
