"""How a group of students did: by student, by rule, and as a spreadsheet."""

import csv
import io
from collections import Counter, defaultdict
from collections.abc import Iterable

from msgspec import Struct

from webapp.engine.platforms import rules_for
from webapp.engine.rules import Rules
from webapp.learn.misconceptions import Misconception
from webapp.learn.platforms import belief_behind
from webapp.learn.question import Answer, Question


class Mark(Struct, frozen=True):
    """What results need of one answer. It leaves out the question, so thousands can be kept at hand."""

    student: str
    """A nickname, which no other student in the group has."""
    number: int
    """From 1."""
    platform: str
    rule: str
    is_right: bool
    belief: Misconception | None

    @property
    def rulebook(self) -> Rules:
        return rules_for(self.platform)


def mark_of(student: str, number: int, question: Question, given: Answer) -> Mark:
    is_right = given == question.answer
    return Mark(student, number, question.platform, question.rule, is_right, belief_behind(question, given))


class Score:
    """Of one student, rule or question. A question that was left out says nothing, so it has no mark."""

    def __init__(self, marks: Iterable[Mark]) -> None:
        self.marks = list(marks)
        self.answered = len(self.marks)
        self.right = sum(mark.is_right for mark in self.marks)
        self.by_number = {mark.number: mark for mark in self.marks}

    @property
    def share(self) -> float:
        return self.right / self.answered if self.answered else 0

    @property
    def beliefs(self) -> list[tuple[Misconception, int]]:
        """Each misconception with how many students showed it, the commonest first."""
        shown = dict.fromkeys((belief, mark.student) for mark in self.marks if (belief := mark.belief))
        return Counter(belief for belief, _ in shown).most_common()


class Results:
    def __init__(self, marks: Iterable[Mark], students: Iterable[str] = (), length: int = 0) -> None:
        """`students` and `length` bring in the students and the questions that have no mark yet."""
        marks = list(marks)
        self.overall = Score(marks)
        self.numbers = sorted({*range(1, length + 1), *(mark.number for mark in marks)})
        own: dict[str, list[Mark]] = {student: [] for student in students}
        for mark in marks:
            own.setdefault(mark.student, []).append(mark)
        self.by_student = {student: Score(own[student]) for student in sorted(own, key=str.casefold)}
        self.by_number = {n: Score(mark for mark in marks if mark.number == n) for n in self.numbers}
        tested = defaultdict(list)
        for mark in self.overall.marks:
            tested[mark.platform, mark.rule].append(mark)
        scores = [(rule, Score(each)) for rule, each in tested.items()]
        self.by_rule = dict(sorted(scores, key=lambda pair: (pair[1].share, -pair[1].answered)))
        """By platform and rule, the weakest first."""


def _as_text(name: str) -> str:
    """Quotes do not stop a spreadsheet from reading a formula, a number or a date, but an apostrophe does.

    Months have other names in every language, so any digit is taken for a risk.
    """
    is_plain = name[:1].isalpha() and not any(map(str.isdigit, name)) and name.casefold() not in ("true", "false")
    return name if is_plain else f"'{name}"


def results_csv(results: Results) -> bytes:
    """A row for each student: 1 for a right answer, 0 for a wrong one, and nothing for none."""
    text = io.StringIO()
    # Where Excel splits at semicolons, only quotes keep the rest of a name from starting a cell of its own.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(["Student", "Right", "Answered", "Out of", *(f"Q{n}" for n in results.numbers), "Misconceptions"])
    for student, score in results.by_student.items():
        points = [int(score.by_number[n].is_right) if n in score.by_number else "" for n in results.numbers]
        beliefs = " ".join(belief.belief for belief, _ in score.beliefs)
        writer.writerow([_as_text(student), score.right, score.answered, len(points), *points, beliefs])
    # Without a byte-order mark, Excel reads the file in the computer's own code page.
    return text.getvalue().encode("utf-8-sig")
