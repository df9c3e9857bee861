"""Question sets. The ready ones are read from the YAML files beside this one."""

from functools import cache
from importlib.resources import files
from random import Random
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from webapp.engine.platforms import DEFAULT_PLATFORM, rules_for
from webapp.formats.document import Document
from webapp.learn.generator import LEVELS, kinds_about, topics
from webapp.learn.platforms import kind_label, syllabus_of
from webapp.learn.question import Answer, Question, naming_platform
from webapp.learn.tracks import fresh_question
from webapp.model.errors import BadInputError

MOST_ITEMS = 40
LONGEST_TITLE = 80
READY = "ready-"

_SECONDS_FOR_AN_ITEM = 100
"""A mock test allows 90, and here there is feedback to read as well."""


def topic_title(topic: str, platform: str = DEFAULT_PLATFORM) -> str:
    syllabus = syllabus_of(platform)
    if topic in syllabus.misconceptions:
        return syllabus.misconceptions[topic].belief
    named = rules_for(platform).by_id.get(topic) or syllabus.lessons().get(topic.removeprefix("lesson-"))
    return named.title if named else "Any topic"


def _detail(platform: str, *parts: str) -> str:
    return " · ".join([*[rules_for(platform).label] * (platform != DEFAULT_PLATFORM), *parts])


class Recipe(Struct, frozen=True, tag="recipe"):
    """An order to the generator, which grows another job from every seed."""

    topic: str = ""
    kind: str = ""
    level: Literal[1, 2, 3] = 2
    key: str = ""
    """An edit names an item by its key, since another tab may have changed its position."""
    platform: str = DEFAULT_PLATFORM

    @property
    def title(self) -> str:
        return self._labels[0]

    @property
    def detail(self) -> str:
        return _detail(self.platform, self._labels[1], LEVELS[self.level])

    @property
    def _labels(self) -> tuple[str, str]:
        """The topic and the kind, with whichever says more first."""
        topic, kind = topic_title(self.topic, self.platform), kind_label(self.kind, self.platform)
        return (kind, topic) if kind and not self.topic else (topic, kind or "Any kind")

    def check(self) -> None:
        topic, platform = self.topic, self.platform
        if topic not in ("", *topics(platform)) or self.kind not in ("", *kinds_about(topic, platform)):
            raise BadInputError("There are no questions of that kind about that topic.")

    def variant(self, rng: Random) -> Question:
        return fresh_question(rng, self.level, self.topic, self.kind, self.platform)


class OwnQuestion(Struct, frozen=True, tag="own"):
    """A copy of a question made from a replay, so that it outlasts the job."""

    title: str
    question: Question
    key: str = ""

    @property
    def platform(self) -> str:
        return self.question.platform

    @property
    def detail(self) -> str:
        return _detail(self.platform, "From a job", topic_title(self.question.rule, self.platform))

    def variant(self, rng: Random) -> Question:
        question = self.question
        order = rng.sample(range(len(question.options)), len(question.options))

        def moved(answer: Answer) -> Answer:
            return tuple(map(order.index, answer))

        return replace(
            question,
            options=tuple(question.options[position] for position in order),
            answer=moved(question.answer),
            wrongs=tuple(replace(wrong, answer=moved(wrong.answer)) for wrong in question.wrongs),
        )


Item = Recipe | OwnQuestion


class QuestionSet(Struct, frozen=True):
    title: str
    items: tuple[Item, ...] = ()
    summary: str = ""

    @property
    def minutes(self) -> int:
        return round(len(self.items) * _SECONDS_FOR_AN_ITEM / 60)

    def question(self, position: int, seed: int) -> Question:
        """Positions count from 0. The question has no id, since anyone could look up the answer to one."""
        question = replace(self.items[position].variant(Random(f"{seed} {position}")), id="")
        # Among other platforms' questions, the default's must be named too, since the answer depends on it.
        named = naming_platform(question.rulebook)
        if named not in question.givens and len({item.platform for item in self.items}) > 1:
            return replace(question, givens=(named, *question.givens))
        return question

    def questions(self, seed: int) -> list[Question]:
        return [self.question(position, seed) for position in range(len(self.items))]

    def position_of(self, key: str) -> int | None:
        return next((position for position, item in enumerate(self.items) if item.key == key), None)

    def with_items(self, *new: Item) -> "QuestionSet":
        if len(self.items) + len(new) > MOST_ITEMS:
            raise BadInputError(f"A set holds at most {MOST_ITEMS} questions.")
        return replace(self, items=(*self.items, *new))

    def without(self, key: str) -> "QuestionSet":
        return replace(self, items=tuple(item for item in self.items if item.key != key))

    def with_moved(self, key: str, places: int) -> "QuestionSet":
        items = list(self.items)
        if (position := self.position_of(key)) is not None:
            items.insert(max(0, position + places), items.pop(position))
        return replace(self, items=tuple(items))


@cache
def ready_sets() -> dict[str, QuestionSet]:
    """By `READY` and the file's name without its number and ending."""
    found = {}
    for name in sorted(entry.name for entry in files(__name__).iterdir() if entry.name.endswith(".yml")):
        root = Document(name, (files(__name__) / name).read_text(encoding="utf-8")).root
        recipes = msgspec.convert(root["items"].data(), tuple[Recipe, ...])
        items = tuple(replace(recipe, key=str(number)) for number, recipe in enumerate(recipes, 1))
        set_id = READY + name.removesuffix(".yml").partition("_")[2].replace("_", "-")
        found[set_id] = QuestionSet(root["title"].text(), items, root["summary"].text())
    return found
