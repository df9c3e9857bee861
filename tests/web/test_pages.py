"""The Rules page, the gallery's replays, and downloads."""

import json
import re
from pathlib import Path

import pytest
from formats.editing import job_in
from formats.layouts import LAYOUTS
from web.visiting import HTMX, Page, job_with

from webapp.engine.platforms import rules_for
from webapp.formats.samples import every_sample
from webapp.formats.scenarios import scenario_text
from webapp.views import assets


def test_every_rule_has_its_line_on_the_rules_page(visitor):
    page, rules = visitor.page("/rules"), rules_for()
    assert set(page.values("id")) >= {*rules.by_id, *(reason.rule for reason in rules.reasons.values())}
    assert set(page.texts) >= {rule.sentence for rule in rules.by_id.values()}


@pytest.mark.parametrize("name", every_sample())
def test_every_step_of_every_sample_scenario_renders(visitor, name):
    url = f"/jobs/sample-{name}/replay"
    for scenario in every_sample()[name].scenarios.values():
        query = {"scenario": scenario_text(scenario)}
        whole = visitor.client.get(url, query_string=query).text
        steps = json.loads(re.search(r'id="reel">(.*?)</script>', whole, re.DOTALL)[1])["steps"]
        keys = re.findall(r'data-task="(\w+)" role="button"', whole)
        # As the player asks: only the parts that follow the clock and the selection.
        headers = HTMX | {"Dagplay-Showing": re.search(r'data-token="(.*?)"', whole)[1]}
        assert "no longer fit" not in whole
        for step, (_, sentence, _) in enumerate(steps):
            view = {"step": step, "task": [*keys, ""][step % (len(keys) + 1)]}
            moment = visitor.client.get(url, query_string=query | view, headers=headers)
            assert sentence
            assert moment.status_code == 200
            assert 'id="why-' in moment.text
    assert visitor.store.listing() == []


@pytest.mark.parametrize("name", ["job.json", "job.yml"])
@pytest.mark.parametrize("layout", ["crlf", "anchors", "scalars", "json 2"])
def test_a_download_reopens_as_the_edited_job_with_its_unknown_fields(visitor, layout, name):
    job = visitor.open(LAYOUTS[layout])
    visitor.do(f"{job}/design", "rename-job", value="010")
    again = visitor.open(visitor.client.get(f"{job}/{name}").text)
    assert again != job
    first, last = job_in(LAYOUTS[layout]), job_in(visitor.client.get(f"{again}/job.json").text)
    assert last.triggering.queue == first.triggering.queue
    assert last.settings | {"queue": None} == first.settings | {"name": "010", "queue": None}


def test_a_bundle_downloads_with_only_the_edit_changed(visitor):
    job = visitor.open(LAYOUTS["block"])
    visitor.do(f"{job}/design", "run-if", task="c", value="NONE_FAILED")
    assert visitor.client.get(f"{job}/job.yml").text == LAYOUTS["block"].replace("ALL_DONE", "NONE_FAILED")


def test_a_refusal_is_a_message_for_the_page_or_else_a_page_of_its_own(visitor):
    design, cycle = visitor.open(job_with()) + "/design", {"task": "a", "parent": "call"}
    plain, swapped = visitor.send(design, "connect", cycle), visitor.send(design, "connect", cycle, HTMX)
    assert (plain.status_code, swapped.status_code, swapped.headers["Dagplay-Refused"]) == (422, 200, "422")
    assert swapped.text == "That would make a cycle: a → check → loop → call → a."
    assert swapped.text in plain.text


def test_editing_a_sample_makes_a_copy(visitor):
    sample = "/jobs/sample-nightly_orders/design"
    response = visitor.client.post(sample, data={"do": "add", "version": "0"}, headers=HTMX)
    [copy] = visitor.store.listing()
    assert copy.id in response.headers["HX-Replace-Url"]
    assert "task_1" in Page(response).values("data-task")
    assert "task_1" not in visitor.page(sample).values("data-task")


def test_styles_and_scripts_are_kept_by_the_browser_under_an_address_that_follows_their_content(visitor, monkeypatch):
    page = visitor.page("/")
    linked = [path for path in (*page.values("href"), *page.values("src")) if path.endswith((".css", ".js"))]
    assert len(linked) > 10
    for path in linked:
        with visitor.client.get(path) as response:
            assert path.startswith(assets.address())
            assert (response.status_code, response.cache_control.max_age) == (200, 365 * 24 * 3600)
    read = Path.read_bytes
    monkeypatch.setattr(Path, "read_bytes", lambda path: read(path) + b" " * (path.name == "reel.js"))
    assert assets.address.__wrapped__() != assets.address()
