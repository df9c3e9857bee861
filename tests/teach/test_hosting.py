"""Shared mode: whose things are whose, and what one visitor may use."""

import json
import os
import re
import subprocess
import sys
import time
from io import BytesIO
from types import SimpleNamespace

import pytest
from sqlalchemy import select
from web.visiting import HTMX, Page, job_with

from webapp.formats.checkout import Checkout
from webapp.store.database import open_database
from webapp.store.tables import metadata
from webapp.views import assets, room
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


@pytest.mark.parametrize("place", ["class", "hand-out"])
@pytest.mark.parametrize("whose", ["owner", "visitor"])
def test_a_link_takes_no_student_from_their_place_unasked(site, place, whose):
    if place == "class":
        path = "/join/" + last_part(site.owner.post("/classes"))
    else:
        ready_made = re.search('name="set" value="([^"]+)', site.owner.post("/classes", follow_redirects=True).text)[1]
        path = "/take/" + last_part(site.owner.post(f"/teach/sets/{ready_made}/hand-out"))
    student, laptop = site.app.test_client(), site.owner if whose == "owner" else site.app.test_client()
    student.post(path, data={"nickname": "Otter"})
    link = next(href for href in Page(laptop.get("/workspace/phone")).values("href") if "/phone/" in href)
    assert student.get(link).location == "/enter"
    assert "your answers as <b>Otter</b>" in student.get("/enter").text
    assert "Otter" in student.get(path, follow_redirects=True).text
    assert student.post("/enter").location == "/practice"
    assert link_of(student) == link_of(laptop)


def test_a_link_leads_on_only_to_an_address_that_can_be_sent(site):
    onward = [site.owner.get(f"{site.link}?to={to}").location for to in ("jobs/x", "jobs/%0Ax", "jobs/%0Dx", "/x")]
    assert onward == ["/jobs/x", "/", "/", "/"]


def test_a_request_under_way_as_the_door_opens_is_still_the_owners(site):
    site.hosting.shared, owner = False, site.app.test_client()
    assert "Set-Cookie" not in owner.get(f"{assets.address()}/palette.css").headers
    console = owner.post("/classes").location
    # Its browser sent it before the reply to opening could set a cookie.
    site.app.test_client().post("/room/open")
    poll = owner.get(f"{console}/people")
    assert (poll.status_code, "Set-Cookie" in poll.headers) == (200, False)
    assert owner.post("/room/close").status_code == 303


def test_the_owner_is_told_their_link_when_the_door_opens_and_when_it_is_replaced(site):
    told = []
    site.hosting.shared, site.hosting.tell_owner = False, told.append
    for count, path in enumerate(("/room/open", "/workspace/revoke"), 1):
        site.owner.post(path)
        site.app.test_client().post(path)
        assert len(told) == count
        other = site.app.test_client()
        other.get(told[-1])
        assert link_of(other) == link_of(site.owner)


def test_another_wsgi_server_prints_the_owners_link(site, database_url):
    variables = os.environ | {"DAGPLAY_DATABASE": database_url, "DAGPLAY_PUBLIC_URL": "https://dagplay.example/"}
    loaded = subprocess.run([sys.executable, "-c", "import webapp.wsgi"], env=variables, capture_output=True, text=True)
    assert f"https://dagplay.example{site.link}\n" in loaded.stderr


def test_only_the_owner_reads_the_databases_own_words(site):
    with site.engine.begin() as connection:
        connection.exec_driver_sql("ALTER TABLE classes RENAME TO elsewhere")
    replies = [each.get("/teach", headers=HTMX) for each in (site.owner, site.app.test_client())]
    assert [(reply.status_code, "classes" in reply.text) for reply in replies] == [(503, True), (503, False)]


def test_too_large_a_request_is_told_the_limit_that_it_met(site):
    def refusal(client, path, megabytes):
        form = "application/x-www-form-urlencoded"
        return client.post(path, data=b"text=" + b"x" * megabytes * 2**20, content_type=form, headers=HTMX).text

    assert "limit of 10 MB." in refusal(site.app.test_client(), "/jobs/open", 10)
    assert "limit of 24 MB." in refusal(site.owner, "/classes", 24)
    files = [(BytesIO(b"x"), f"{n}.yml") for n in range(10_001)]
    assert "10,000 files" in site.owner.post("/jobs/open", data={"file": files}, headers=HTMX).text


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


@pytest.mark.parametrize("limit", ["workspace_bytes", "total_bytes", "work"])
def test_a_teacher_past_a_limit_can_bring_a_class_and_a_hand_out_to_an_end(site, limit):
    teacher, allowances = site.app.test_client(), site.hosting.allowances
    console = teacher.post("/jobs/sample-nightly_orders/replay/class").location
    ready_made = re.search('name="set" value="([^"]+)', teacher.get(console).text)[1]
    handout = teacher.post(f"/teach/sets/{ready_made}/hand-out").location
    site.app.test_client().post(console.replace("/classes/", "/join/"), data={"nickname": "Otter"})
    page = teacher.post(console, data={"do": "ask"}, headers=HTMX).text
    fields = {name: re.search(f'name="{name}" value="([^"]+)', page)[1] for name in ("round", "participant")}
    setattr(allowances, limit, Allowance(0.0001, 10**6) if limit == "work" else 1)
    allowances.counted = (float("-inf"), 0)
    teacher.get("/rules")

    def do(do):
        return teacher.post(console, data=fields | {"do": do, "value": "true", "to": "forward"}).status_code

    assert do("ask-generated") == (429 if limit == "work" else 413)
    assert [teacher.get(path).status_code for path in (console, f"{console}/people")] == [200, 200]
    assert {do(each) for each in ("close", "reveal", "put-away", "step", "lock", "remove", "end")} == {303}
    assert teacher.get(console).location == f"{console}/results"
    assert teacher.post(f"{handout}/close").status_code == 303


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
