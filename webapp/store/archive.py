"""What a user has, as one file to carry to another Dagplay."""

import msgspec
from msgspec import Struct

from webapp.formats.scenarios import scenario_from_text
from webapp.formats.snapshot import linked
from webapp.learn.question import Question
from webapp.learn.world import World
from webapp.model.errors import BadInputError
from webapp.store.jobs import JobStore
from webapp.store.progress import Learning, ProgressStore

VERSION = 1


class _Label(Struct, frozen=True):
    dagplay_export: int


class Archive(_Label, frozen=True):
    learning: Learning = Learning()


def export_progress(store: JobStore) -> bytes:
    return msgspec.json.encode(Archive(VERSION, ProgressStore(store).everything()))


def read_archive(name: str, text: str) -> Archive:
    text = text.removeprefix("\ufeff")
    try:
        version = msgspec.json.decode(text, type=_Label).dagplay_export
    except msgspec.ValidationError:
        raise BadInputError(f"{name} is not a file that Dagplay exported.") from None
    except (msgspec.DecodeError, RecursionError):
        raise BadInputError(f"{name} is not a file that Dagplay exported, or it has been cut short.") from None
    if version > VERSION:
        raise BadInputError(f"{name} was exported by a newer Dagplay. Upgrade Dagplay to import it.")
    try:
        archive = msgspec.json.decode(text, type=Archive)
        _check_learning(archive.learning)
    except (msgspec.ValidationError, BadInputError, LookupError) as error:
        raise BadInputError(f"{name} is damaged, so nothing was imported: {error}") from None
    return archive


def _check_learning(learning: Learning) -> None:
    for made in learning.questions:
        _check_question(made.question)
    for test in learning.mock_tests:
        if not test.questions or len(test.questions) != len(test.sitting.given):
            raise BadInputError("A mock test has more or fewer answers than questions.")
        for question, given in zip(test.questions, test.sitting.given, strict=True):
            _check_question(question, *([] if given is None else [given]))


def _check_question(question: Question, *given: tuple[int, ...]) -> None:
    """Whatever is stored must open."""
    for answer in (question.answer, *given, *(wrong.answer for wrong in question.wrongs)):
        question.read_answer(list(map(str, answer)))
    runs = [(question.snapshot, question.scenario)]
    runs += [(wrong.snapshot, wrong.scenario) for wrong in question.wrongs if wrong.snapshot]
    for snapshot, scenario in runs:
        world = World(linked(snapshot), scenario_from_text("A question's scenario", scenario))
        if not {question.task, *question.hidden, *question.veiled} <= {None, *world.job.tasks}:
            raise BadInputError("A question names a task that its job does not have.")
        if not {question.rule, *question.rules} <= world.rules.by_id.keys():
            raise BadInputError("A question names a rule that does not exist.")


def import_archive(store: JobStore, archive: Archive) -> int:
    """Add all that is new, or nothing. The number of new answers."""
    with store.engine.begin() as connection:
        return ProgressStore(store).merge(connection, archive.learning)
