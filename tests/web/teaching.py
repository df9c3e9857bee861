"""A teacher and students without browsers, at a shared Dagplay."""

from web.visiting import Page

from webapp.learn.names import folded
from webapp.store.handouts import students_where
from webapp.store.tables import handout_students


def new_set(teacher, *kinds, title="Week one"):
    """The path of a set with a generated question of each kind."""
    path = teacher.post("/teach/sets").location
    assert teacher.post(f"{path}/title", data={"title": title}).status_code == 303
    for kind in kinds:
        assert teacher.post(f"{path}/generated", data={"topic": "", "kind": kind, "level": 1}).status_code == 303
    return path


def hand_out(teacher, path, feedback="each"):
    """The teacher's path and the students'."""
    own = teacher.post(f"{path}/hand-out", data={"feedback": feedback}).location
    return own, own.replace("/teach/hand-outs/", "/take/")


def text_of(response):
    return " ".join("".join(Page(response).texts).split())


def stored_student(engine, nickname):
    with engine.connect() as connection:
        return students_where(connection, handout_students.c.folded == folded(nickname))[-1]


def wrong_answer(question):
    if question.form == "order":
        return question.answer[::-1]
    return ((question.answer[0] + 1) % len(question.options), *question.answer[1:])


class Pupil:
    def __init__(self, app, link, nickname):
        self.client, self.link, self.nickname = app.test_client(), link, nickname
        self._engine = app.extensions["jobs"].engine
        self.joining = self.client.post(link, data={"nickname": nickname})

    @property
    def stored(self):
        return stored_student(self._engine, self.nickname)

    def see(self, number):
        return self.client.get(f"{self.link}/{number}")

    def answer(self, number, right=True):
        self.see(number)
        question = self.stored.dealt[number - 1].question
        given = question.answer if right else wrong_answer(question)
        return self.client.post(f"{self.link}/{number}", data={"given": list(given)})
