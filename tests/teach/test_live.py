"""A live class through restarts and across processes, and what a student's page may hold."""

import asyncio
import json
import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from io import BytesIO
from threading import Barrier
from urllib.parse import urlencode

import pytest
from web.teaching import new_set
from web.visiting import HTMX

from benchmarks.classroom import Browser, shared_server
from webapp.learn.generator import generate
from webapp.learn.platforms.databricks import KINDS
from webapp.learn.progress import Answered
from webapp.store import archive, attendance
from webapp.store.classes import ClassStore
from webapp.store.database import open_database
from webapp.store.progress import ProgressStore
from webapp.store.tables import unpacked
from webapp.views import room
from webapp.views.app import create_app
from webapp.views.hosting import Hosting

REPLAY = "/jobs/sample-nightly_orders/replay/class?" + urlencode(
    {"step": 3, "scenario": "{tasks: {load_customers: {attempts: [fail]}}}"}
)


def moved(browser, port):
    """The same visitor, at another process."""
    other = Browser(port)
    other._cookie = browser._cookie
    return other


def test_a_class_goes_on_across_two_processes_and_outlives_both(database_url):
    async def begin(first, second, link):
        teacher = Browser(first)
        await teacher.send(link)
        console, _ = await teacher.send(REPLAY, {})
        seat, students = console.replace("/classes/", "/join/"), [Browser((first, second)[n % 2]) for n in range(12)]
        await asyncio.gather(*(each.send(seat, {"nickname": f"Otter {n}"}) for n, each in enumerate(students)))
        await moved(teacher, second).send(console, {"do": "ask", "task": "reconcile"})
        action = re.search('class="asking"[^>]* action="([^"]+)', (await students[0].send(seat))[1])[1]
        # Each answers at both processes at once.
        await asyncio.gather(
            *(moved(each, port).send(action, {"given": 1}) for each in students[1:] for port in (first, second))
        )
        assert "<b>11 of 12</b>" in (await teacher.send(f"{console}/people"))[1]
        return teacher, students, console, action

    async def go_on(port, teacher, students, console, action):
        teacher, late, early = (moved(each, port) for each in (teacher, *students[:2]))
        assert "Your answer is in" in (await early.send(action.rpartition("/")[0]))[1]
        await late.send(action, {"given": 0})
        _, page = await teacher.send(console, {"do": "reveal", "round": action.rpartition("/")[2]}, partial=True)
        assert re.findall(r'class="count"><b>(\d+)', page)[:2] == ["1", "11"]

    with ExitStack() as stack, ThreadPoolExecutor() as pool:
        # Started together, so that both meet a database with no tables.
        servers = pool.map(stack.enter_context, [shared_server("--database", database_url) for _ in range(2)])
        (first, link), (second, _) = servers
        going = asyncio.run(begin(first, second, link))
    with shared_server("--database", database_url) as (port, _):
        asyncio.run(go_on(port, *going))


class Room:
    def __init__(self, app):
        self.app, self.teacher, self.store = app, app.test_client(), ClassStore(app.extensions["jobs"])
        with app.test_request_context():
            link = room.link_to(app.extensions["jobs"].workspace)
        self.teacher.get(link)
        self.console = self.teacher.post(REPLAY).location
        self.seat, self.id = self.console.replace("/classes/", "/join/"), self.console.rpartition("/")[2]

    def student(self, nickname):
        student = self.app.test_client()
        assert student.post(self.seat, data={"nickname": nickname}).status_code == 303
        return student

    @property
    def round(self):
        return self.store.rounds(self.id)[-1]

    def do(self, do, **fields):
        rounds = self.store.rounds(self.id)
        response = self.teacher.post(
            self.console, data={"do": do, "round": rounds and rounds[-1].id} | fields, headers=HTMX
        )
        assert response.status_code == 200
        assert "Dagplay-Refused" not in response.headers, response.text
        return response.text

    def vote(self, student, given, round_id=None):
        return student.post(f"{self.seat}/{round_id or self.round.id}", data={"given": list(given)}, headers=HTMX).text


@pytest.fixture
def live(database_url):
    engine = open_database(database_url)
    yield Room(create_app(engine, hosting=Hosting(shared=True)))
    engine.dispose()


def test_no_screen_has_the_seed_or_the_answer_before_the_reveal(live):
    student = live.student("Otter")
    for _ in range(6):
        pages = [live.do("ask-generated", level=2), student.get(live.seat).text]
        question = live.round.question
        pages += [live.vote(student, question.answer), live.do("close"), student.get(live.seat).text]
        for page in pages:
            assert question.id.split(".")[1] not in page
            assert not any(telling in page for telling in ("application/json", "Right answer", 'id="verdict"'))
        assert "Right answer" in live.do("reveal")
        assert re.search(r'id="verdict".*Right', student.get(live.seat).text, re.DOTALL)


def test_only_a_first_answer_in_time_from_someone_in_the_room_counts(live):
    quick, slow, removed = map(live.student, ("Otter", "Heron", "Stoat"))
    live.do("ask", task="reconcile")
    first = live.round.id
    live.do("remove", participant=live.store.participants(live.id)[2].id, value="true")
    for student, given in ((quick, 0), (quick, 1), (removed, 0), (live.app.test_client(), 0)):
        live.vote(student, [given])
    assert "Choose one option" in live.vote(slow, [9])
    live.do("close")
    assert "does not count" in live.vote(slow, [0])
    live.do("again")
    assert "does not count" in live.vote(slow, [0], first)
    assert [list(each.given.values()) for each in live.store.rounds(live.id)] == [[(0,)], []]
    removed.post(live.seat, data={"nickname": "Weasel"})
    assert "removed you" in removed.get(live.seat).text


def test_a_revealed_question_is_not_asked_again(live):
    live.do("ask")
    for do in ("reveal", "close", "again"):
        live.do(do)
    assert [each.phase for each in live.store.rounds(live.id)] == ["revealed"]


def test_a_stray_step_leaves_the_question_on_the_screens(live):
    live.do("ask")
    before = live.store.listing(), live.store.scene(live.id)
    assert "Close the question" in live.do("step", to="forward")
    assert (live.store.listing(), live.store.scene(live.id), live.round.phase) == (*before, "open")


def at_once(work, count=4):
    ready = Barrier(count)

    def together(_):
        ready.wait()
        return work()

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(together, range(count)))


def test_steps_at_once_all_count_and_stop_at_the_start(live):
    for _ in range(3):
        live.do("step", to="start")
        live.do("step", to="back")
        at_once(lambda: live.do("step", to="forward"))
        assert live.store.scene(live.id).step == 4


def test_classes_started_at_once_are_one(live):
    for _ in range(5):
        live.store.put_away(live.store.listing()[0].id, for_good=True)
        assert len(set(at_once(lambda: live.store.going_or_new("Class")))) == 1


def test_an_answer_sent_several_times_at_once_is_logged_once(live):
    progress = ProgressStore(live.app.extensions["jobs"])
    for n in range(10):
        fields = {"rule": "r", "right": True, "misconception": "", "checkpoint": "", "at": float(n)}
        at_once(partial(progress.record, Answered(question=f"q{n}", **fields)))
    assert [each.question for each in progress.log()] == [f"q{n}" for n in range(10)]


def test_removing_someone_makes_room_in_a_full_class(live, monkeypatch):
    monkeypatch.setattr(attendance, "MOST_PARTICIPANTS", 1)
    live.student("Stoat")
    assert "is full" in live.app.test_client().post(live.seat, data={"nickname": "Otter"}).text
    live.do("remove", participant=live.store.participants(live.id)[0].id, value="true")
    assert "Otter" in live.student("Otter").get(live.seat).text


def test_a_later_export_replaces_an_imported_class_and_never_one_held_here(live):
    def bring_in(client, exported):
        assert client.post("/jobs/open", data={"file": (BytesIO(exported), "all.json")}).status_code == 303

    def sheet(client):
        [path] = set(re.findall(r"/classes/\w+", client.get("/teach").text))
        return client.get(f"{path}/results.csv").text

    student, elsewhere, exports = live.student("Otter"), live.app.test_client(), []
    live.do("ask")
    for change in (lambda: None, lambda: live.vote(student, [0]), lambda: live.do("ask-generated")):
        change()
        exports.append(live.teacher.get("/everything.json").data)
        for exported in reversed(exports):
            bring_in(elsewhere, exported)
        assert sheet(elsewhere) == sheet(live.teacher)
    live.do("remove", participant=live.store.participants(live.id)[0].id, value="true")
    further = json.loads(exports[-1])
    further["classes"][0]["rounds"] *= 2
    for do in ("close", "end"):
        live.teacher.post(live.console, data={"do": do, "round": live.round.id})
        before = live.store.listing(), live.store.rounds(live.id)
        bring_in(live.teacher, json.dumps(further).encode())
        assert (live.store.listing(), live.store.rounds(live.id)) == before


def test_an_export_holds_no_connection_while_it_unpacks(live, monkeypatch):
    jobs, held = live.app.extensions["jobs"], set()
    live.teacher.post("/jobs")

    def watched(*arguments):
        held.add(jobs.engine.pool.checkedout())
        return unpacked(*arguments)

    monkeypatch.setattr(archive, "unpacked", watched)
    archive.export_archive(jobs, with_jobs=True)
    assert held == {0}


def test_every_kind_of_question_is_asked_answered_and_revealed(live):
    student = live.student("Otter")
    for kind in KINDS:
        question = generate(f"2.7.any.{kind}")
        live.store.ask(live.id, question)
        assert [page.status_code for page in (student.get(live.seat), live.teacher.get(live.console))] == [200, 200]
        assert "Your answer is in" in live.vote(student, question.answer), kind
        assert "1 of 1" in live.do("reveal"), kind
        assert re.search(r'id="verdict".*?Right', student.get(live.seat).text, re.DOTALL), kind


def test_a_set_that_is_used_up_starts_again(live):
    chosen = re.search('name="set" value="([^"]+)', live.teacher.get(live.console).text)[1]
    for _ in range(12):
        live.do("ask-set", set=chosen)
    assert "Next question" not in live.do("reveal")
    live.do("ask-set", set=chosen)
    assert "Next question" in live.do("reveal")


def test_a_set_is_asked_in_order_and_its_results_can_be_taken_away(live):
    student = live.student("=1+1")
    chosen = re.search('name="set" value="([^"]+)', live.teacher.get(live.console).text)[1]
    for _ in range(2):
        live.do("ask-set", set=chosen)
        live.vote(student, live.round.question.answer)
    assert re.search(r">3 of \d+<", live.do("reveal"))
    sheet = live.teacher.get(f"{live.console}/results.csv").data.decode("utf-8-sig")
    assert "=1+1" in sheet
    assert not re.search(r'(?m)^"?=1', sheet)
    exported = live.teacher.get("/everything.json").data
    live.teacher.post(f"{live.console}/erase")
    assert student.get(live.seat).status_code == 404
    for _ in range(2):
        live.teacher.post("/jobs/open", data={"file": (BytesIO(exported), "all.json")})
    [back] = live.store.listing()
    assert live.teacher.get(f"/classes/{back.id}/results.csv").data.decode("utf-8-sig") == sheet


@pytest.mark.parametrize("nickname", ["", " \u200b\u202e ", "x" * 31, "ＯＴＴＥＲ", "otter\x00"])  # noqa: RUF001
def test_a_nickname_that_is_empty_long_or_anothers_is_refused(live, nickname):
    live.student("Otter")
    assert (
        "nickname"
        in re.search('role="alert">([^<]+)', live.app.test_client().post(live.seat, data={"nickname": nickname}).text)[
            1
        ]
    )


def test_a_real_runs_error_messages_reach_neither_the_phones_nor_the_projector(live):
    state = {"life_cycle_state": "TERMINATED", "result_state": "FAILED", "state_message": "hunter2"}
    ran = {"state": state, "start_time": 1_700_000_000_000, "end_time": 1_700_000_009_000}
    record = {"run_id": 1, "tasks": [{"task_key": "a", "run_id": 2, "notebook_task": {}, **ran}], **ran}
    run = live.teacher.post("/jobs/open", data={"text": json.dumps(record)}).location.partition("?")[0]
    assert "hunter2" in live.teacher.get(run).text
    live.teacher.post(f"{run}/class")
    student = live.student("Otter")
    screens = "".join(live.do("step", to="forward") + student.get(live.seat).text for _ in range(3))
    assert ("failed after" in screens, "hunter2" in screens) == (True, False)


def test_any_item_of_a_set_can_be_asked_and_the_class_goes_on_from_it(live):
    path = new_set(live.teacher, "result", "paint", "match", "order-tasks")
    chosen = path.rpartition("/")[2]
    lined_up = live.teacher.post("/classes", data={"set": chosen}).location
    page = live.teacher.get(lined_up).text
    assert ("First question" in page, live.store.rounds(live.id)) == (True, [])
    first, second, *_ = re.findall('name="item" value="([^"]+)', page)

    assert "Question 2 of 4" in live.do("ask-set", set=chosen, item=second)
    live.teacher.post(f"{path}/items/{first}/remove")
    assert "Next question" in live.do("reveal")
    assert "Question 2 of 3" in live.do("ask-set", set=chosen)
    gone = live.teacher.post(live.console, data={"do": "ask-set", "set": chosen, "item": first})
    assert "no longer in the set" in gone.text
    assert [each.question.kind for each in live.store.rounds(live.id)] == ["paint", "match"]
