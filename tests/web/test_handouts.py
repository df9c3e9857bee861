"""Building a set, handing it out, and keeping it."""

import json
import re
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from web.teaching import Pupil, hand_out, new_set, text_of
from web.visiting import HTMX, Page

from webapp.learn.sets import MOST_ITEMS
from webapp.store.database import open_database
from webapp.store.taking import taker_of
from webapp.views.app import create_app
from webapp.views.hosting import Hosting


@pytest.fixture
def school(database_url):
    engine = open_database(database_url)
    yield create_app(engine, hosting=Hosting(shared=True))
    engine.dispose()


@pytest.fixture
def teacher(school):
    return school.test_client()


def keys_of(teacher, path):
    return [each.removeprefix("item-") for each in Page(teacher.get(path)).values("id") if each.startswith("item-")]


def test_items_are_moved_and_removed_by_key_so_a_stale_tab_harms_nothing(teacher):
    path = new_set(teacher, "paint", "result", "next")
    a, b, c = keys_of(teacher, path)
    for step in (f"{c}/up", f"{a}/up", f"{b}/down"):
        teacher.post(f"{path}/items/{step}")
    assert keys_of(teacher, path) == [a, c, b]
    for step in (f"{a}/remove", f"{a}/remove", f"{a}/down"):
        teacher.post(f"{path}/items/{step}")
    assert keys_of(teacher, path) == [c, b]


def test_a_ready_set_is_changed_only_as_a_copy(teacher):
    assert teacher.post("/teach/sets/ready-run-if/items/1/remove").status_code == 422
    copy = teacher.post("/teach/sets", data={"copy": "ready-run-if"}).location
    teacher.post(f"{copy}/items/1/remove")
    assert keys_of(teacher, copy) == keys_of(teacher, "/teach/sets/ready-run-if")[1:]


def test_a_question_made_in_a_replay_stays_in_the_set_when_it_is_deleted(teacher):
    made = teacher.post("/jobs/sample-nightly_orders/replay/question?step=0").location
    assert "Add to a set" in text_of(teacher.get(made))
    path = teacher.post("/teach/sets", data={"question": made.rpartition("/")[2]}).location
    teacher.post(f"{made}/delete")
    [key] = keys_of(teacher, path)
    assert "The replay has stopped" in text_of(teacher.get(f"{path}/items/{key}"))


@pytest.mark.parametrize(
    ("action", "form"),
    [
        ("title", {"title": "\x00"}),
        ("title", {"title": "x" * 81}),
        ("generated", {}),
        ("generated", {"topic": "compute", "kind": "paint", "level": 1}),
        ("generated", {"topic": "any.paint", "kind": "", "level": 1}),
        ("generated", {"topic": "", "kind": "", "level": 4}),
        ("generated", {"topic": "", "kind": "", "level": 1, "count": "many"}),
        ("generated", {"topic": "", "kind": "", "level": 1, "count": MOST_ITEMS + 1}),
        ("from-job", {"job": "nothing"}),
        ("made", {"question": "nothing"}),
        ("hand-out", {}),
    ],
)
def test_a_senseless_edit_is_refused_and_changes_nothing(teacher, action, form):
    path = new_set(teacher)
    before = teacher.get("/everything.json").text
    assert teacher.post(f"{path}/{action}", data=form, headers=HTMX).headers["Dagplay-Refused"] in ("404", "422")
    assert teacher.get("/everything.json").text == before


def test_students_get_their_own_questions_in_order_and_answer_once(school, teacher):
    own, link = hand_out(teacher, new_set(teacher, "end-state", "paint"))
    otter, heron = Pupil(school, link, "Otter"), Pupil(school, link, "Heron")
    assert otter.see(2).location == f"{link}/1"
    otter.client.post(f"{link}/1", data={"given": 0})
    assert otter.stored.dealt == ()

    asked = text_of(otter.see(1))
    assert text_of(otter.see(1)) == asked
    explanation = otter.stored.dealt[0].question.explanation[-1].replace("`", "")
    assert explanation not in asked
    otter.answer(1, right=False)
    otter.answer(1, right=True)
    assert [mark.is_right for mark in otter.stored.marks] == [False]
    assert explanation in text_of(otter.see(1))

    heron.answer(1)
    assert heron.stored.dealt[0].question.snapshot != otter.stored.dealt[0].question.snapshot
    assert "Otter" not in heron.client.get(link).text
    assert teacher.get(f"{own}/results.csv").text.splitlines()[1] == '"Heron",1,1,2,1,"",""'


def test_of_answers_sent_at_once_one_is_kept_and_stays(school, teacher):
    _, link = hand_out(teacher, new_set(teacher, "end-state"))
    otter = Pupil(school, link, "Otter")
    otter.see(1)
    before = otter.stored
    taker = taker_of(school.extensions["jobs"].engine, link.rpartition("/")[2], "")

    def send(option):
        taker.answer(before, 1, (option,))
        return otter.stored.dealt[0].given

    with ThreadPoolExecutor(3) as pool:
        [kept] = set(pool.map(send, range(3)))
    assert kept is not None


def test_feedback_at_the_end_is_held_back_until_then(school, teacher):
    own, link = hand_out(teacher, new_set(teacher, "result", "result"), "end")
    otter, heron = Pupil(school, link, "Otter"), Pupil(school, link, "Heron")
    assert otter.answer(1).location == otter.see(1).location == f"{link}/2"
    assert "Go over your answers" not in text_of(otter.client.get(link))
    assert otter.answer(2, right=False).location == link
    assert "1 of 2 right" in text_of(otter.client.get(link))
    assert "verdict" in Page(otter.see(1)).values("id")

    heron.answer(1)
    teacher.post(f"{own}/close")
    assert "verdict" in Page(heron.see(1)).values("id")


def test_a_closed_hand_out_takes_nothing_until_it_is_reopened(school, teacher):
    own, link = hand_out(teacher, new_set(teacher, "result"))
    otter = Pupil(school, link, "Otter")
    otter.see(1)
    teacher.post(f"{own}/close")
    otter.answer(1)
    assert otter.stored.marks == []
    assert otter.see(1).location == link
    assert "closed" in Pupil(school, link, "Heron").joining.text
    teacher.post(f"{own}/reopen")
    otter.answer(1)
    assert len(otter.stored.marks) == 1


def test_a_hand_out_outlasts_its_set_and_a_restart(school, teacher):
    path = new_set(teacher, "result", "paint")
    _, link = hand_out(teacher, path)
    otter = Pupil(school, link, "Otter")
    otter.answer(1)
    asked = text_of(otter.see(2))
    teacher.post(f"{path}/delete")
    assert teacher.get(path).status_code == 404

    restarted = create_app(school.extensions["jobs"].engine, hosting=Hosting(shared=True)).test_client()
    cookie = school.config["SESSION_COOKIE_NAME"]
    restarted.set_cookie(cookie, otter.client.get_cookie(cookie).value)
    assert text_of(restarted.get(f"{link}/2")) == asked


def test_a_nickname_is_one_student_s_and_the_places_are_bounded(school, teacher, monkeypatch):
    monkeypatch.setattr("webapp.store.taking.MOST_STUDENTS", 2)
    own, link = hand_out(teacher, new_set(teacher, "result"))
    otter = Pupil(school, link, "Otter")
    otter.client.post(link, data={"nickname": "Second go"})
    assert "has that nickname" in Pupil(school, link, " OTTER ").joining.text
    assert Pupil(school, link, "Heron").joining.status_code == 303
    assert "full" in Pupil(school, link, "Vole").joining.text
    otter.answer(1)
    teacher.post(f"{own}/students/{otter.stored.id}/remove")
    assert Pupil(school, link, "Otter").stored.dealt == ()


def test_of_those_who_join_at_once_under_one_name_one_gets_it(school, teacher):
    _, link = hand_out(teacher, new_set(teacher, "result"))
    with ThreadPoolExecutor(6) as pool:
        statuses = pool.map(lambda _: Pupil(school, link, "Otter").joining.status_code, range(6))
    assert sorted(statuses) == [303, *[422] * 5]


def test_a_mistyped_address_is_refused_and_is_no_fault(teacher):
    path = new_set(teacher, "result")
    own, link = hand_out(teacher, path)
    for url in ("/take/%00", "/take/nothing/1", f"{own}/students/%00/1", f"{path}/items/x", "/teach/sets/%00"):
        assert teacher.get(url).status_code in (400, 404), url
    for form in ({"copy": "\x00"}, {"question": "\x00"}):
        assert teacher.post("/teach/sets", data=form).status_code in (400, 404), form
    assert teacher.get(f"{link}/{'9' * 30}").location == link


def test_a_student_reaches_nothing_of_the_teacher_s(school, teacher):
    path = new_set(teacher, "result")
    own, link = hand_out(teacher, path)
    otter, heron = Pupil(school, link, "Otter"), Pupil(school, link, "Heron")
    heron.answer(1)
    theirs, item = f"{own}/students/{heron.stored.id}", f"{path}/items/{keys_of(teacher, path)[0]}"
    files = (f"{path}/worksheet?sheet=1234", f"{path}/pack.html", f"{path}/moodle.xml")
    for url in (path, item, *files, own, f"{own}/results", f"{own}/results.csv", f"{theirs}/1"):
        assert (teacher.get(url).status_code, otter.client.get(url).status_code) == (200, 404), url
    before = teacher.get("/everything.json").text
    for url in (f"{path}/delete", f"{item}/remove", f"{own}/close", f"{own}/delete", f"{theirs}/remove"):
        otter.client.post(url)
    assert teacher.get("/everything.json").text == before
    assert "Heron" not in otter.client.get("/everything.json").text


def test_results_are_sent_again_only_when_they_have_changed(school, teacher):
    own, link = hand_out(teacher, new_set(teacher, "result"))
    otter = Pupil(school, link, "Otter")
    [poll] = [url for url in Page(teacher.get(own)).values("hx-get") if "seen" in url]
    otter.see(1)
    assert teacher.get(poll).status_code == 204
    otter.answer(1)
    assert "1 finished" in text_of(teacher.get(poll))


def test_a_poll_sends_only_the_rows_that_have_changed(school, teacher):
    own, link = hand_out(teacher, new_set(teacher, "result", "result"))
    otter, heron, vole = (Pupil(school, link, name) for name in ("Otter", "Heron", "Vole"))
    heron.answer(1)

    def rows_after(page):
        [poll] = [url for url in Page(page).values("hx-get") if "seen" in url]
        reply = teacher.get(poll)
        return reply, re.findall(r"<bdi>(\w+)</bdi>.*?<td>(\d) of 2", reply.text), Page(reply).values("hx-target")

    page = teacher.get(own)
    otter.answer(1)
    Pupil(school, link, "Badger")
    page, *sent = rows_after(page)
    assert sent == [[("Otter", "1"), ("Badger", "0")], ["#overview", f"#student-{otter.stored.id}", "#students"]]
    teacher.post(f"{own}/students/{vole.stored.id}/remove")
    assert rows_after(page)[1:] == ([("Badger", "0"), ("Heron", "1"), ("Otter", "1")], ["#results"])


def resume_link(teacher, own, pupil):
    [link] = [url for url in Page(teacher.get(f"{own}/students/{pupil.stored.id}")).values("href") if "/resume/" in url]
    return link


def test_a_teachers_link_moves_a_student_to_another_browser_once(school, teacher):
    own, link = hand_out(teacher, new_set(teacher, "result", "result"))
    otter, found, stranger = Pupil(school, link, "Otter"), school.test_client(), school.test_client()
    otter.answer(1)
    resume = resume_link(teacher, own, otter)
    assert otter.client.get(f"{own}/students/{otter.stored.id}").status_code == 404
    assert "Go on as Otter" in text_of(found.get(resume))
    assert "1 of 2 answered" in text_of(otter.client.get(link))

    for _ in range(2):
        assert "1 of 2 answered" in text_of(found.post(resume, follow_redirects=True))
    assert "Your nickname" in text_of(otter.client.get(link))
    assert stranger.post(resume).status_code == 404
    otter.client = found
    otter.answer(2)
    assert [mark.is_right for mark in otter.stored.marks] == [True, True]


def test_a_link_moves_only_its_own_student_in_time_and_over_nobody(school, teacher, monkeypatch):
    own, link = hand_out(teacher, new_set(teacher, "result"))
    otter, heron = Pupil(school, link, "Otter"), Pupil(school, link, "Heron")
    resume = resume_link(teacher, own, otter)
    assert school.test_client().post(resume.replace(otter.stored.id, heron.stored.id)).status_code == 404
    assert "another nickname" in heron.client.post(resume).text
    tomorrow = int(time.time()) + 24 * 3600 + 5
    with monkeypatch.context() as later:
        later.setattr("itsdangerous.TimestampSigner.get_timestamp", lambda _: tomorrow)
        assert school.test_client().post(resume).status_code == 404
    for pupil in (otter, heron):
        assert pupil.nickname in text_of(pupil.client.get(link))


def bring_in(client, exported):
    return client.post("/jobs/open", data={"text": exported})


def test_sets_and_results_come_back_from_an_export_once(school, teacher):
    path = new_set(teacher, "result", "paint")
    teacher.post(f"{path}/from-job", data={"job": "sample-nightly_orders"})
    own, link = hand_out(teacher, path)
    otter = Pupil(school, link, "Otter")
    otter.answer(1, right=False)
    earlier = teacher.get("/everything.json").text
    otter.answer(2)
    Pupil(school, link, "Heron").see(1)
    later = teacher.get("/everything.json").text
    assert link.rpartition("/")[2] not in later

    elsewhere = school.test_client()
    assert bring_in(elsewhere, earlier).location.endswith("new_sets=1&new_handouts=1")
    for exported in (later, earlier):
        assert bring_in(elsewhere, exported).location.endswith("new_sets=0&new_handouts=0")
    expected = json.loads(later)
    expected["handouts"][0]["handout"]["closed"] = True
    assert elsewhere.get("/everything.json").json == expected
    [copy] = [url for url in Page(elsewhere.get("/teach")).values("href") if "hand-outs" in url]
    assert elsewhere.get(f"{copy}/results.csv").text == teacher.get(f"{own}/results.csv").text


@pytest.mark.parametrize(
    "damage",
    [
        lambda file: file["sets"][0]["items"][0].update(topic="nothing"),
        lambda file: file["sets"][0]["items"][0].update(key="a/b"),
        lambda file: file["handouts"][0]["handout"]["questions"].update(title="\x00"),
        lambda file: file["handouts"][0]["students"][0].update(nickname="\x00Otter"),
        lambda file: file["handouts"][0]["students"][0]["dealt"][0].update(given=[99]),
    ],
)
def test_a_damaged_export_brings_in_nothing(school, teacher, damage):
    _, link = hand_out(teacher, new_set(teacher, "result"))
    Pupil(school, link, "Otter").answer(1)
    file, elsewhere = teacher.get("/everything.json").json, school.test_client()
    damage(file)
    assert "is damaged" in bring_in(elsewhere, json.dumps(file)).text
    assert elsewhere.get("/everything.json").json["sets"] == []
