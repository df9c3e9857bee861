"""Narrowing a large job down: to one side of a task, or to one state."""

import json

import pytest
from browser.driving import centre
from playwright.sync_api import expect


def strands(count=5, length=3):
    """`start`, then parallel chains of tasks named `s<strand>_<place>`."""
    tasks = [
        {"task_key": f"s{n}_{at}", "depends_on": [{"task_key": f"s{n}_{at - 1}" if at else "start"}]}
        for n in range(count)
        for at in range(length)
    ]
    return json.dumps({"tasks": [{"task_key": "start"}, *tasks]})


def find(user, key):
    return user.press("/").type(key)


def counts(user):
    return user.page.locator("#tally .pill:visible")


@pytest.mark.parametrize("width", [1440, 390])
def test_buttons_show_one_side_of_a_task_and_then_all(arrive, width):
    user = find(arrive(width).open_text(strands()), "s1_1").click("Show only its upstream")
    assert user.tasks() == ["start", "s1_0", "s1_1"]
    expect(user.page.locator("#part")).to_contain_text("13 tasks hidden")
    assert user.click("Show only its downstream").tasks() == ["s1_1", "s1_2"]
    assert user.click("Downstream").click("Up- and downstream").tasks() == ["start", "s1_0", "s1_1", "s1_2"]
    assert user.click("Up- and downstream").click("1 level").tasks() == ["s1_0", "s1_1", "s1_2"]
    assert len(user.click("Show all").tasks()) == 16
    expect(user.page.locator("#part")).to_have_count(0)


def test_a_part_outlasts_a_rename_a_what_if_the_tabs_and_a_reload(user):
    find(user.open_text(strands()), "s1_1").press("Shift+U").rename("s1_1", "middle")
    assert user.tasks() == ["middle", "s1_2"]
    user.press("2").press("f").sees(middle="Failed", s1_2="Upstream failed")
    expect(user.page.locator(".lanes .lane")).to_have_count(2)
    user.press("Home", ".", ".").sees(middle="Blocked")
    user.page.reload()
    assert user.settle().click("Runs").click("Design").tasks() == ["middle", "s1_2"]
    assert len(user.press("w").tasks()) == 16


def test_a_task_outside_the_part_is_drawn_while_it_is_selected(user):
    find(find(user.open_text(strands()), "s1_0").press("u"), "s4_2")
    expect(user.card("s4_2")).to_be_focused()
    expect(user.page.locator("#part")).to_contain_text("and the selected task")
    assert user.select("s1_0").tasks() == ["start", "s1_0"]
    assert user.press("a").type("added").tasks() == ["start", "s1_0", "added"]
    assert len(user.select("s1_0").press("Delete").tasks()) == 16


def test_a_state_is_counted_picked_out_and_stepped_through(user):
    find(user.open_text(strands()).press("2"), "s1_0").press("f")
    expect(counts(user)).to_have_text(["Failed 1", "Upstream failed 2", "Succeeded 13"])
    user.click("Upstream failed 2")
    expect(user.page.locator(".lanes .lane:visible")).to_have_count(2)
    expect(user.card("start")).not_to_have_css("fill-opacity", "1")
    for key, task in (("n", "s1_1"), ("n", "s1_2"), ("n", "s1_1"), ("Shift+N", "s1_2")):
        expect(user.press(key).card(task)).to_be_focused()
    user.click("List").page.reload()
    expect(user.settle().page.locator("#match")).to_have_text("2 of 2")
    expect(user.page.locator(".task-list tbody th")).to_have_text(["s1_1", "s1_2"])
    expect(counts(user.press("Home"))).to_have_text(["Upstream failed 0", "Blocked 16"])
    expect(user.page.locator("#panel")).to_contain_text("No task is in that state")
    expect(user.press("Shift+S").page.locator(".task-list tbody th")).to_have_count(16)
    expect(user.press("End", "s").page.locator(".task-list tbody th")).to_have_text(["s1_0"])


def test_a_small_job_has_none_of_this(user):
    find(user.open_text(strands(2)).press("2"), "s1_0")
    expect(user.page.locator("#tally, #card-tools .along")).to_have_count(0)


def test_from_afar_a_card_is_named_by_pointing_and_nearby_it_is_whole(user):
    card = user.open_text(strands(10, 20)).press("2").card("s5_10")
    expect(card.locator(".name")).to_be_hidden()
    user.page.mouse.move(*centre(card))
    expect(user.page.locator("#card-tip")).to_have_text("s5_10 Succeeded")
    find(user, "s5_10").press("f")
    expect(card.locator(".word")).to_be_in_viewport()
    expect(user.press(*["ArrowRight"] * 8).page.locator(".card.selected .word")).to_be_in_viewport()


def test_a_long_list_comes_in_pages(user):
    panel = user.open_text(strands(10, 12)).press("2").click("List").page.locator("#panel")
    expect(panel).to_contain_text("Tasks 1 to 100 of 121")
    user.click("Next", within=panel)
    expect(panel).to_contain_text("Tasks 101 to 121 of 121")


def test_a_long_sentence_does_not_resize_the_canvas(user):
    page = user.open_text(strands()).press("2").page
    heights = []
    for sentence in ("Short.", "A sentence that needs a second line. " * 9):
        page.locator("#narration").evaluate("(line, text) => { line.textContent = text }", sentence)
        heights.append(page.locator("#canvas").bounding_box()["height"])
    assert heights[0] == heights[1]
