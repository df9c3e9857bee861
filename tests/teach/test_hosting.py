"""Shared mode: whose things are whose, and what one visitor may use."""

import json
import re
import time
from types import SimpleNamespace

import pytest
from sqlalchemy import select
from web.visiting import HTMX, Page, job_with

from webapp.formats.checkout import Checkout
from webapp.store.database import open_database
from webapp.store.tables import metadata
from webapp.views import room
from webapp.views.allowance import Allowance
from webapp.views.app import create_app
from webapp.views.check import CHECK_ACTIONS
from webapp.views.design_actions import DESIGN_ACTIONS
from webapp.views.door import FROM_THE_ROOM, Door
from webapp.views.hosting import Hosting
from webapp.views.teaching.live import ACTIONS

SECRET = "Ledger-of-the-owner"
STUDENTS = ("/join", "/take")


@pytest.fixture
def site(database_url, tmp_path):
    (tmp_path / "job.yml").write_text(f"name: {SECRET}\ntasks: [{{task_key: a}}]")
    engine = open_database(database_url)
    hosting = Hosting(shared=True, door=Door(0, lambda: ["127.0.0.1"]))
    app = create_app(engine, Checkout(tmp_path / "job.yml", tmp_path), hosting)
    with app.test_request_context():
        link = room.link_to(app.extensions["jobs"].workspace)
    owner = app.test_client()
    assert owner.get(link).location == "/"
    yield SimpleNamespace(app=app, engine=engine, hosting=hosting, owner=owner, link=link)
    hosting.door.close()
    engine.dispose()


def rows_of(site):
    owner = site.app.extensions["jobs"].workspace
    with site.engine.connect() as connection:
        return {
            name: sorted(connection.execute(select(table).where(table.c.get("workspace", table.c.get("id")) == owner)))
            for name, table in metadata.tables.items()
            if name != "secrets"
        }


def last_part(response, position=-1):
    assert response.status_code == 303, response.text
    return response.location.partition("?")[0].split("/")[position]


def furnish(site):
    """One of everything for the owner; the values of each argument that a route may take."""
    owner = site.owner
    job = last_part(owner.post("/jobs/open", data={"text": json.dumps(job_with(text=SECRET))}), -2)
    replay = f"/jobs/{job}/replay?scenario={{tasks: {{a: {{attempts: [fail]}}}}}}&step=1"
    run = last_part(owner.post(replay, data={"do": "prepare-repair"}))
    made = last_part(owner.post(replay.replace("/replay", "/replay/question")))
    owner.post("/jobs/reopen")
    live = last_part(owner.post("/classes"))
    owner.post(f"/classes/{live}", data={"do": "ask-generated"})
    owner.post(f"/classes/{live}", data={"do": "lock", "value": "true"})
    own_set = last_part(owner.post("/teach/sets"))
    owner.post(f"/teach/sets/{own_set}/made", data={"question": made.removeprefix("made-")})
    handout = last_part(owner.post(f"/teach/sets/{own_set}/hand-out"))
    # Students see the title that a set had when it was handed out.
    owner.post(f"/teach/sets/{own_set}/title", data={"title": SECRET})
    site.app.test_client().post(f"/take/{handout}", data={"nickname": SECRET})
    owner.post(f"/teach/hand-outs/{handout}/close")
    saved = rows_of(site)
    return {
        "job_id": job,
        "run_id": run,
        "question_id": made,
        "test_id": last_part(owner.post("/mock-tests"), -2),
        "class_id": live,
        "round_id": saved["rounds"][0].id,
        "set_id": own_set,
        "key": re.search(r"/items/(\w+)", owner.get(f"/teach/sets/{own_set}").text)[1],
        "handout_id": handout,
        "student_id": saved["handout_students"][0].id,
        "way": "down",
        "change": "reopen",
        "number": 1,
        "name": "excluded",
        "tab": "replay",
        "ending": "svg",
        "filename": "favicon.svg",
        "token": site.link.rpartition("/")[2][:-2],
        "code": "AAAA",
    }


def test_a_stranger_on_loopback_walks_every_route_and_neither_sees_nor_changes_anything(site):
    known = furnish(site)
    before, stranger = rows_of(site), site.app.test_client()
    verbs = {*DESIGN_ACTIONS, *CHECK_ACTIONS, *ACTIONS, "undo", "run", "repair"}
    seen_by_owner = 0
    for rule in site.app.url_map.iter_rules():
        path = rule.build({name: known[name] for name in rule.arguments})[1]
        is_owned = any(known[name] in path for name in known if name.endswith("_id")) and not path.startswith(STUDENTS)
        replies = []
        if "GET" in rule.methods:
            seen_by_owner += SECRET in site.owner.get(path).text
            replies.append(stranger.get(path))
        if "POST" in rule.methods:
            fields = {
                "version": 1,
                "value": "true",
                "task": "a",
                "given": 0,
                "nickname": "Otter",
                "round": known["round_id"],
            }
            fields |= {"job": known["job_id"], "set": known["set_id"], "question": known["question_id"]}
            replies += [stranger.post(path, data=fields | {"do": do}) for do in (verbs if is_owned else ["add"])]
        for reply in replies:
            assert reply.status_code < 500, path
            assert not (is_owned and reply.status_code == 200), path
            shown = stranger.get(reply.location) if reply.location else reply
            assert SECRET.encode() not in shown.data, path
        assert rows_of(site) == before, path
    assert seen_by_owner > 10
    assert site.hosting.door.url is None


def test_a_stranger_cannot_call_or_compare_with_the_owners_job(site):
    theirs, stranger = furnish(site)["job_id"], site.app.test_client()
    own = stranger.post("/jobs/open", data={"text": "tasks: [{task_key: a, run_job_task: {job_id: 1}}]"}).location
    chosen = stranger.post(own, data={"do": "choose-job", "version": 1, "task": "a", "value": theirs})
    assert chosen.status_code == 404
    assert stranger.get(own.replace("/design", f"/check?lens=versions&against=job:{theirs}")).status_code == 404


def link_of(client):
    return next(href for href in Page(client.get("/workspace")).values("href") if "/enter/" in href)


def test_a_link_brings_a_workspace_back_until_it_is_replaced(site):
    first, second = site.app.test_client(), site.app.test_client()
    job, link = first.post("/jobs").location, link_of(first)
    assert second.get(job).status_code == 404
    assert second.get(link).location == "/"
    assert second.get(job).status_code == 200
    first.post("/workspace/revoke")
    assert (first.get(job).status_code, second.get(job).status_code) == (200, 404)
    assert second.get(link, follow_redirects=True).status_code == 404


def test_a_link_takes_nobody_from_their_own_work_unasked(site):
    first, second = site.app.test_client(), site.app.test_client()
    theirs, own = first.post("/jobs").location, second.post("/jobs").location
    assert second.get(link_of(first)).location == "/enter"
    assert second.get(own).status_code == 200
    second.post("/enter")
    assert second.get(theirs).status_code == 200


def test_the_link_for_a_phone_expires(site, monkeypatch):
    link = next(href for href in Page(site.owner.get("/workspace/phone")).values("href") if "/phone/" in href)
    assert site.app.test_client().get(link).location == "/practice"
    later = time.time() + room.PHONE_SECONDS + 2
    monkeypatch.setattr(time, "time", lambda: later)
    assert site.app.test_client().get(link).location == "/enter"


def test_the_secret_key_is_kept(site, database_url):
    engine = open_database(database_url)
    assert create_app(engine, hosting=Hosting(shared=True)).test_client().get(site.link).location == "/"
    engine.dispose()


def test_a_request_from_the_room_is_a_strangers_even_after_the_door_has_closed(site):
    job = site.owner.post("/jobs").location
    site.hosting.shared = False
    assert site.app.test_client().get(job).status_code == 200
    assert site.app.test_client().get(job, environ_overrides={FROM_THE_ROOM: True}).status_code == 404


def test_behind_a_proxy_its_own_pages_may_write_and_no_other(site):
    def post(origin):
        return site.app.test_client().post("/jobs", headers={"Host": "dagplay.example", "Origin": origin}).status_code

    assert (post("https://dagplay.example"), post("https://other.example")) == (303, 403)


def test_reading_stores_nothing(site):
    site.app.test_client().get("/practice")
    with site.engine.connect() as connection:
        assert len(connection.execute(select(metadata.tables["workspaces"])).all()) == 1


def test_a_full_workspace_takes_no_more_until_some_is_erased(site):
    site.hosting.allowances.workspace_bytes, visitor = 100, site.app.test_client()
    job = visitor.post("/jobs").location.partition("/design")[0]
    assert "Erase some" in visitor.post("/jobs", headers=HTMX).text
    assert [each.post("/jobs").status_code for each in (site.owner, site.owner, site.app.test_client())] == [303] * 3
    for action in ("delete", "erase"):
        visitor.post(f"{job}/{action}")
    assert visitor.post("/jobs").status_code == 303


def test_too_much_work_stops_one_visitor_and_never_their_class(site):
    live = last_part(site.owner.post("/classes"))
    site.hosting.allowances.work, visitor = Allowance(0.0001, 10**6), site.app.test_client()
    assert [visitor.get("/rules").status_code for _ in range(2)] == [200, 429]
    assert visitor.post(f"/join/{live}", data={"nickname": "Otter"}).status_code == 303
    assert site.app.test_client().get("/rules").status_code == 200


def test_embedded_replays_are_limited_by_address(site):
    shared = site.owner.get("/jobs/sample-nightly_orders/replay/share", headers=HTMX).text
    embed = "/embed/" + re.search(r"/shared/([\w-]+)", shared)[1]
    site.hosting.allowances.heavy_work = Allowance(0.0001, 10**6)
    assert [site.app.test_client().get(embed).status_code for _ in range(2)] == [200, 429]


def test_wrong_codes_are_limited_but_right_ones_and_the_qr_code_are_not(site):
    live = last_part(site.owner.post("/classes"))
    code = re.search('id="code">([^<]+)', site.owner.get(f"/classes/{live}").text)[1]
    site.hosting.allowances.wrong_codes = Allowance(2, 10**6)

    def join(nickname, code, path="/join"):
        return site.app.test_client().post(path, data={"code": code, "nickname": nickname})

    assert [join(f"Otter {n}", code).status_code for n in range(4)] == [303] * 4
    assert all("No class has this code" in join("Stoat", "BBBBBB").text for _ in range(2))
    assert "Too many wrong codes" in join("Stoat", code).text
    assert join("Stoat", "", f"/join/{live}").status_code == 303
