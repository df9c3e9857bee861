"""How a graph first lies, and finding one's way in a large one."""

import json

import pytest
from browser.driving import centre
from playwright.sync_api import expect

LONG = "ingest_customer_master_data_from_salesforce_eu_west"


def chain(length, stem="step"):
    tasks = [
        {"task_key": f"{stem}_{n}", "depends_on": [{"task_key": f"{stem}_{n - 1}"}][: bool(n)]} for n in range(length)
    ]
    return json.dumps({"tasks": tasks})


def fan(breadth):
    tasks = [{"task_key": f"part_{n}", "depends_on": [{"task_key": "start"}]} for n in range(breadth)]
    return json.dumps({"tasks": [{"task_key": "start"}, *tasks]})


def overlap(one, other):
    a, b = one.bounding_box(), other.bounding_box()
    return all(a[at] < b[at] + b[size] and b[at] < a[at] + a[size] for at, size in (("x", "width"), ("y", "height")))


@pytest.mark.parametrize(
    ("width", "job", "direction"),
    [(1440, chain(3), ""), (1440, chain(8), "down"), (390, chain(3), "narrow"), (390, fan(8), "")],
    ids=["short", "long", "phone", "phone, broad"],
)
def test_a_graph_lies_the_way_that_shows_it_larger(arrive, width, job, direction):
    expect(arrive(width).open_text(job).page.locator("#workbench")).to_have_attribute("data-direction", direction)


def test_a_phone_gets_compact_cards_whenever_the_graph_is_top_down(arrive):
    user = arrive(390).open_text(chain(3)).press("l")
    expect(user.card("step_0").locator(".kind")).to_have_count(1)
    expect(user.press("l").card("step_0").locator(".kind")).to_have_count(0)


def test_a_tall_graph_opens_readable_and_the_minimap_steers_it(user):
    minimap, last = user.open_text(fan(40)).page.locator("#minimap"), user.card("part_39")
    assert user.card("start").locator(".body").bounding_box()["height"] > 40
    expect(user.card("start")).to_be_in_viewport()
    expect(last).not_to_be_in_viewport()
    graph, box = user.page.locator("#graph").bounding_box(), minimap.bounding_box()
    share = (centre(last)[1] - graph["y"]) / graph["height"]
    user.page.mouse.click(centre(minimap)[0], box["y"] + share * box["height"])
    expect(last).to_be_in_viewport()

    user.click("Fit")
    expect(minimap).to_be_hidden()
    expect(last.locator(".name")).to_be_hidden()
    expect(user.press("/").type("part_39").card("part_39").locator(".name")).to_be_in_viewport()


@pytest.mark.parametrize("size", [(1024, 768), (390, 844)])
def test_long_keys_fit_and_the_toolbar_hides_nothing(arrive, size):
    user = arrive(*size).open_text(chain(3, LONG)).click("Replay").select(f"{LONG}_0").press("f").select(f"{LONG}_1")
    cut = "all => all.filter(each => each.scrollWidth > each.clientWidth).map(each => each.outerHTML)"
    assert user.page.locator("html, .drawer-body, .lane .link").evaluate_all(cut) == []
    others = user.page.locator(".card .body, .stage-foot .button:visible").all()
    assert not any(overlap(user.page.locator("#card-tools"), other) for other in others)
