"""Presentations, frames and files, as the server makes them."""

import json
import re
from html import unescape
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from recorded.records import read, repaired
from web.test_safety import MARKUP, assert_only_text
from web.visiting import HTMX, Page, Visitor, job_with

from webapp.formats.samples import samples
from webapp.formats.scenarios import scenario_text
from webapp.learn.lessons import lessons
from webapp.store.database import open_database
from webapp.store.recorded import import_run
from webapp.views.app import create_app
from webapp.views.hosting import Hosting

FAILING = '{"tasks":{"load_customers":{"attempts":["fail"]}}}'
ORDERS = "/jobs/sample-nightly_orders/replay"


def embed_of(visitor, path, query=None):
    dialog = visitor.client.get(f"{path}/share", query_string=query).text
    snippet = unescape(re.search(r'id="embed-snippet">(.*?)</code>', dialog)[1])
    return dialog, Page(SimpleNamespace(status_code=200, text=snippet)).elements


@pytest.mark.parametrize("name", lessons())
def test_every_lesson_has_its_slides_and_a_choice_for_each_checkpoint(visitor, name):
    lesson, page = lessons()[name], visitor.page(f"/learn/{name}/present")
    kinds, shown = page.values("data-kind"), ["calendar" if each.plan else "run" for each in lesson.experiments]
    assert kinds == shown + ["question"] * len(lesson.checkpoints)
    assert len(page.values("data-right")) == len(lesson.checkpoints)
    if "run" in shown:
        assert len(visitor.page(page.values("data-questions")[0]).values("data-right")) == 1


def test_a_lesson_asks_the_same_until_told_otherwise(visitor):
    first, again, other = (visitor.page("/learn/run-if/present", variant=n).texts for n in (0, 0, 1))
    assert first == again != other


@pytest.mark.parametrize("name", samples())
def test_every_sample_scenario_is_presented(visitor, name):
    for scenario in samples()[name].scenarios.values():
        page = visitor.page(f"/jobs/sample-{name}/replay/present", scenario=scenario_text(scenario))
        assert {each["data-state"] for _, each in page.elements if each.get("class") == "card"} == {"BLOCKED"}


def test_what_was_injected_does_not_say_whether_it_comes_about(visitor):
    scenario = '{"tasks":{"load_customers":{"attempts":["fail"]},"reconcile":{"attempts":["fail"]}}}'
    assert "reconcile fails (no effect)" in visitor.page(ORDERS, scenario=scenario).texts
    assert "reconcile fails" in visitor.page(f"{ORDERS}/present", scenario=scenario).texts


@pytest.mark.parametrize(("step", "start"), [(None, 0), (3, 3), (999, 0), (-2, 0)])
def test_it_starts_where_the_replay_was_paused(visitor, step, start):
    page = visitor.page(f"{ORDERS}/present", step=step, scenario=FAILING)
    assert page.values("data-start") == [f"slide=1&step={start}"]


def test_a_question_is_about_the_picked_task(visitor):
    page = visitor.page(f"{ORDERS}/present/question", scenario=FAILING, step=3, task="cleanup")
    assert (page.values("data-task"), page.values("data-shows")) == (["cleanup"], ["3"])


def test_a_repair_with_other_settings_gets_its_own_diagram(visitor):
    job = visitor.open(job_with())
    run = visitor.do(f'{job}/replay?scenario={{"tasks":{{"a":{{"attempts":["fail"]}}}}}}', "prepare-repair")
    visitor.do(f"{job}/design", "run-if", task="call", value="ALL_DONE")
    path = urlsplit(visitor.do(run, "repair")).path
    first, second = visitor.client.get(f"{path}/present").text.split('data-kind="run"')[1:]
    assert ('class="run-if"' in first, 'class="run-if"' in second) == (False, True)


def test_a_real_run_has_questions_only_where_the_rules_would_go_the_same_way(visitor):
    def ask(data):
        job_id, run_id = import_run(visitor.store, read(data))
        path = f"/jobs/{job_id}/runs/{run_id}/present"
        assert "chips injected" not in visitor.page(path).values("class")
        return visitor.client.get(f"{path}/question?step=1", headers=HTMX)

    assert Page(ask(repaired())).values("data-shows") == ["1"]
    odd = repaired() | {"run_id": 7}
    next(task for task in odd["tasks"] if task["run_id"] == 104)["state"]["result_state"] = "EXCLUDED"
    assert "did not end as the rules say" in ask(odd).text


@pytest.mark.parametrize(
    "path", [f"{ORDERS}/present/question", "/learn/run-if/present/0/question", "/learn/run-if/present"]
)
def test_junk_in_the_address(visitor, path):
    for junk in ("", "-1", "9" * 5000, "\x00<é>"):
        query = dict.fromkeys(("step", "task", "variant"), junk)
        assert visitor.client.get(path, query_string=query).status_code in (200, 422)
    assert visitor.client.get("/learn/run-if/present/99/question").status_code == 404


def test_only_the_embedded_replay_may_be_framed_and_it_keeps_nothing(visitor):
    dialog, [(tag, frame)] = embed_of(visitor, ORDERS, {"scenario": FAILING})
    assert tag == "iframe"
    assert "only your own computer" in dialog
    before, response = visitor.everything_saved(), visitor.client.get(frame["src"])
    assert "frame-ancestors" not in response.headers["Content-Security-Policy"]
    assert "Set-Cookie" not in response.headers
    assert {"form", "nav"}.isdisjoint(tag for tag, _ in Page(response).elements)
    assert visitor.everything_saved() == before
    for other in (frame["src"].replace("/embed/", "/shared/"), f"{ORDERS}/present", f"{ORDERS}/offline.html"):
        assert "frame-ancestors 'none'" in visitor.client.get(other).headers["Content-Security-Policy"]


def test_a_damaged_frame_says_so_inside_the_frame(visitor):
    _, [(_, frame)] = embed_of(visitor, ORDERS)
    response = visitor.client.get(frame["src"][:-40])
    assert (response.status_code, "cut short" in response.text) == (422, True)
    assert "frame-ancestors" not in response.headers["Content-Security-Policy"]


def test_names_stay_text(visitor):
    replay = visitor.open(job_with(*(f"{n}{MARKUP}" for n in range(5)), text=MARKUP)) + "/replay"
    _, [(_, frame)] = embed_of(visitor, replay)
    assert frame["title"] == MARKUP
    assert_only_text(visitor.page(f"{replay}/present"))
    assert_only_text(visitor.page(f"{replay}/present/question"))
    for address in (frame["src"], f"{replay}/offline.html"):
        page = visitor.page(address)
        own_scripts = [("script", {"type": "importmap"}), ("script", {"type": "module"})]
        for script in own_scripts:
            page.elements.remove(script)
        assert_only_text(page)


def test_the_file_names_nothing_outside_itself(visitor):
    response = visitor.client.get(f"{ORDERS}/offline.html")
    assert "attachment" in response.headers["Content-Disposition"]
    page = Page(response)
    assert {address[:1] if address[0] == "#" else address[:5] for address in page.values("href")} == {"#", "data:"}
    imports = json.loads(next(text for text in page.texts if text.startswith('{"imports"')))["imports"]
    assert {"present.js", "camera.js", "reel.js"} <= imports.keys()


def test_a_saved_run_is_asked_about(visitor):
    run = urlsplit(visitor.do(f"{visitor.open(job_with())}/replay", "prepare-repair")).path
    assert visitor.page(f"{run}/present/question", step=2).values("data-shows") == ["2"]


def test_on_a_shared_site_the_frame_has_its_address_and_still_sets_no_cookie():
    engine = open_database("sqlite://")
    app = create_app(engine, hosting=Hosting(shared=True, public_url="https://dagplay.example"))
    dialog, [(_, frame)] = embed_of(Visitor(app), ORDERS)
    assert frame["src"].startswith("https://dagplay.example/embed/")
    assert "only your own computer" not in dialog
    path = urlsplit(frame["src"]).path
    replies = [app.test_client().get(each) for each in (path, path.replace("/embed/", "/shared/"))]
    assert [(reply.status_code, "Set-Cookie" in reply.headers) for reply in replies] == [(200, False), (200, True)]
    engine.dispose()
