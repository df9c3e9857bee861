"""Shared links, sets and the log of answers name a question by its id, so an id must keep its question.

`stable_ids.json` has, for an id of each kind on each platform, what was asked when it was recorded. Its words may be
mended; its job, its options and its answer may not change. Run this file to add the kinds that it lacks.
"""

import json
from pathlib import Path

import pytest

from webapp.formats.snapshot import linked
from webapp.learn.generator import generate, question_id
from webapp.learn.platforms import SYLLABUSES

FILE = Path(__file__).with_name("stable_ids.json")
RECORDED = json.loads(FILE.read_text(encoding="utf-8"))


def essence(identifier):
    question = generate(identifier)
    return {
        "kind": question.kind,
        "tasks": " ".join(linked(question.snapshot).tasks),
        "options": [option.text for option in question.options],
        "answer": list(question.answer),
    }


def wanted_ids():
    for platform, syllabus in SYLLABUSES.items():
        yield from (question_id(1 + n % 3, 77, kind=kind, platform=platform) for n, kind in enumerate(syllabus.kinds))
        # These draw their kind too, so they notice a kind or a misconception that is added.
        yield from (question_id(1 + seed % 3, seed, platform=platform) for seed in range(6))


@pytest.mark.parametrize("identifier", RECORDED)
def test_an_id_keeps_its_question(identifier):
    assert essence(identifier) == RECORDED[identifier]


if __name__ == "__main__":
    entries = RECORDED | {each: essence(each) for each in wanted_ids() if each not in RECORDED}
    lines = ",\n".join(f"  {json.dumps(each)}: {json.dumps(entry)}" for each, entry in entries.items())
    FILE.write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")
