"""Trying out what came from outside before it is stored, so that whatever is stored opens."""

from collections.abc import Iterator
from contextlib import contextmanager

import msgspec

from webapp.diagram.looks import Frames
from webapp.diagram.picture import picture_of
from webapp.diagram.timeline import timeline_of
from webapp.engine.history import History
from webapp.engine.platforms import rules_for
from webapp.engine.result import result_of
from webapp.engine.scenario_check import MAX_REPAIRS
from webapp.engine.wording import narrate
from webapp.formats.scenarios import scenario_from_text
from webapp.formats.snapshot import linked
from webapp.formats.source import job_of
from webapp.learn.names import tidied, tidy_nickname
from webapp.learn.question import Answer, Question
from webapp.learn.sets import LONGEST_TITLE, MOST_ITEMS, QuestionSet, Recipe
from webapp.learn.sketch import calendar_in
from webapp.learn.world import World
from webapp.model.errors import BadInputError
from webapp.store.handouts import KeptHandout
from webapp.store.jobs import Content
from webapp.store.progress import Learning
from webapp.store.runs import Record


@contextmanager
def refusing_damage(name: str) -> Iterator[None]:
    try:
        yield
    except (msgspec.MsgspecError, BadInputError) as error:
        raise BadInputError(f"{name} is damaged, so nothing was opened: {error}") from None
    except (ArithmeticError, AttributeError, LookupError, RecursionError, StopIteration, TypeError, ValueError):
        raise BadInputError(f"{name} is damaged, so nothing was opened: its parts do not fit together.") from None


def check_content(content: Content) -> None:
    job_of(content.source)
    for named in content.scenarios:
        scenario_from_text(named.name, named.text)


def check_record(record: Record) -> None:
    """Its trace is not simulated again, so it is put through all that the pages do with one."""
    scenario, trace = scenario_from_text("A run's scenario", record.scenario), record.trace
    job, *earlier = map(linked, reversed(record.passes))
    rules, history, events = rules_for(job.platform, scenario.other_readings), History(trace), trace.events
    cited = {rule for event in events for rule in (*event.rules, *event.asides)} | {each.rule for each in trace.notices}
    if not (
        all(each.platform == job.platform for each in earlier)
        and cited <= rules.by_id.keys()
        and (events[0].task, events[0].scope, events[0].opens) == (None, (), True)
        and {event.task for event in events if not event.scope} <= {None, *job.tasks}
        and all(0 <= event.repair <= MAX_REPAIRS for event in events)
        and all(0 <= cause.step < len(events) for event in events for cause in event.causes)
        and all(0 <= each.step < len(events) for each in trace.notices)
    ):
        raise BadInputError("The steps of a run do not fit its job.")
    Frames(trace, picture_of(job), rules)
    timeline_of(history, job, rules)
    result_of(trace, job, rules)
    for step in range(len(events)):
        "".join(narrate(events, step, rules))


def check_learning(learning: Learning) -> None:
    for made in learning.questions:
        check_question(made.question)
    for test in learning.mock_tests:
        if not test.questions:
            raise BadInputError("A mock test has no questions.")
        for question, given in zip(test.questions, test.sitting.given, strict=True):
            check_question(question, *([] if given is None else [given]))


def check_teaching(sets: tuple[QuestionSet, ...], handouts: tuple[KeptHandout, ...]) -> None:
    for questions in (*sets, *(kept.handout.questions for kept in handouts)):
        _check_set(questions)
    for kept in handouts:
        if not kept.handout.length:
            raise BadInputError("A hand-out has no questions.")
        for student in kept.students:
            if tidy_nickname(student.nickname) != student.nickname:
                raise BadInputError("A nickname has characters that cannot be shown.")
            if len(student.dealt) > kept.handout.length or any(each.given is None for each in student.dealt[:-1]):
                raise BadInputError("A student's answers do not fit the hand-out.")
            for each in student.dealt:
                check_question(each.question, *([] if each.given is None else [each.given]))


def _check_set(questions: QuestionSet) -> None:
    if tidied(questions.title, "title", LONGEST_TITLE) != questions.title:
        raise BadInputError("A set's title has characters that cannot be shown.")
    keys = {item.key for item in questions.items if item.key.isascii() and item.key.isalnum()}
    if not len(keys) == len(questions.items) <= MOST_ITEMS:
        raise BadInputError("A set has too many questions, or some that cannot be told apart.")
    for item in questions.items:
        if isinstance(item, Recipe):
            item.check()
        else:
            check_question(item.question)


def check_question(question: Question, *given: Answer) -> None:
    for answer in (question.answer, *given, *(wrong.answer for wrong in question.wrongs)):
        question.read_answer(list(map(str, answer)))
    calendar_in(question.snapshot, question.plan)
    runs = [(question.snapshot, question.scenario)]
    runs += [(wrong.snapshot, wrong.scenario) for wrong in question.wrongs if wrong.snapshot]
    for snapshot, scenario in runs:
        world = World(linked(snapshot), scenario_from_text("A question's scenario", scenario))
        if not {question.task, *question.hidden, *question.veiled} <= {None, *world.job.tasks}:
            raise BadInputError("A question names a task that its job does not have.")
        if world.job.platform != question.platform:
            raise BadInputError("A question is about another platform than its job is on.")
        if not {question.rule, *question.rules} <= world.rules.by_id.keys():
            raise BadInputError("A question names a rule that does not exist.")
