"""Questions as Moodle XML, in the two question types that every Moodle has: multiple choice and matching."""

import re
from base64 import b64encode
from collections.abc import Sequence
from html import escape
from typing import Any
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from flask import get_template_attribute

from webapp.diagram.as_svg import as_png
from webapp.diagram.sheet import Sheet
from webapp.learn.platforms import kind_label
from webapp.learn.question import Question
from webapp.views.learning.feedback import Feedback
from webapp.views.learning.posing import Pose

_DIAGRAM = "diagram.png"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def moodle_xml(title: str, items: Sequence[Sequence[Question]]) -> bytes:
    """Each item's variants get a category, from which a Moodle quiz can draw one at random."""
    quiz = Element("quiz")
    # A slash starts a category of its own unless it is doubled, and kept apart from those that do.
    folder = re.sub("^(?=/)|(?<=/)$", " ", escape(title, quote=False).replace("/", "//"))
    for number, variants in enumerate(items, 1):
        path = f"$course$/top/{folder}/Question {number:02}"
        _text(SubElement(quiz, "question", type="category"), "category", path)
        for variant, question in enumerate(variants, 1):
            kind = f": {label}" if (label := kind_label(question.kind, question.platform)) else ""
            quiz.append(_question(f"{number:02}.{variant}{kind}", question))
    indent(quiz)
    return ('<?xml version="1.0" encoding="UTF-8"?>\n' + _NOT_XML.sub(" ", tostring(quiz, "unicode"))).encode()


def _text(parent: Element, tag: str, text: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, attributes)
    SubElement(element, "text").text = text
    return element


def _html(parent: Element, tag: str, macro: str, *arguments: Any, **attributes: str) -> Element:
    html = str(get_template_attribute("teach/moodle.html", macro)(*arguments)).strip()
    return _text(parent, tag, html, format="html", **attributes)


def _settings(parent: Element, **values: str) -> None:
    for tag, value in values.items():
        SubElement(parent, tag).text = value


def _question(name: str, question: Question) -> Element:
    pose = Pose(question, still=True)
    element = Element("question", type="multichoice" if question.form == "choice" else "matching")
    _text(element, "name", name)
    # The tasks have no bearing on a calendar, and its events are all in the givens.
    file = None if question.plan else _DIAGRAM
    stem = _html(element, "questiontext", "stem", question, pose, file)
    if file:
        painted = as_png(Sheet("", pose.pictures[0], pose.looks, [], question.rulebook))
        SubElement(stem, "file", name=file, path="/", encoding="base64").text = b64encode(painted).decode()
    _html(element, "generalfeedback", "why", question)
    _settings(element, defaultgrade="1", penalty="0.3333333", hidden="0")
    for tag, words in (("correct", "Right."), ("partiallycorrect", "Partly right."), ("incorrect", "Not quite.")):
        _text(element, f"{tag}feedback", words, format="html")
    (_choices if question.form == "choice" else _pairs)(element, question)
    _text(SubElement(element, "tags"), "tag", question.rule)
    return element


def _choices(element: Element, question: Question) -> None:
    shuffled = "false" if question.kind == "true-false" else "true"
    _settings(element, single="true", shuffleanswers=shuffled, answernumbering="ABCD")
    for position, option in enumerate(question.options):
        feedback = Feedback(question, (position,))
        answer = _html(element, "answer", "option", option, fraction="100" if feedback.is_right else "0")
        _html(answer, "feedback", "mistake", feedback)


def _pairs(element: Element, question: Question) -> None:
    """Moodle always shuffles what is offered, and offers equal texts once. A pair with no question is a distractor."""
    _settings(element, shuffleanswers="false")
    labels = question.items or [f"Place {n}" for n in range(1, len(question.answer) + 1)]
    spare = [("", position) for position in range(len(question.options)) if position not in question.answer]
    for label, position in [*zip(labels, question.answer, strict=True), *spare]:
        pair = _html(element, "subquestion", "words", label)
        _text(pair, "answer", escape(question.options[position].text, quote=False))
    SubElement(element, "shownumcorrect")
