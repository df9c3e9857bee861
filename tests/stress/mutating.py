"""Inputs that are nearly right: sound examples, with a few of their values or words changed."""

import re
from collections import defaultdict
from copy import deepcopy

NUMBERS = (0, -1, 1, 2, 0.5, 1e-9, 86_400, 2**31, 2**63, 10**40, 1e308)
TEXTS = (
    *("", " ", "x", "\x00", "é🎉", "a\nb", "\u2028", "<b>'\"\\", "²", "٣", "nan", "1e999", "-0", "9" * 5000, "x" * 300),
    *("${var.x}", "${var.mode}", "{{input}}", "{{tasks.x.values.y}}", "{{", "[]", "[" * 3000, "true", "a.b", "../x"),
)
SHAPES = (None, True, False, [], {}, [[]], [{}], [None], ["x"], {"x": {}}, {"": None})


def places_in(data):
    """Each list or mapping, with each of its positions or keys."""
    steps = list(data) if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ()
    for step in steps:
        yield data, step
        yield from places_in(data[step])


class Mutator:
    """Most changes draw on what the examples have under the same key, so that they get past the first checks."""

    def __init__(self, examples, also=()):
        self._examples = examples
        self._values, self._beside = defaultdict(list), defaultdict(dict)
        for holder, key in places_in([*examples, *also]):
            if isinstance(holder, dict):
                self._values[key].append(holder[key])
                self._beside[key] |= dict.fromkeys(holder)

    def __call__(self, random, example=None):
        data = deepcopy(random.choice(self._examples) if example is None else example)
        for _ in range(random.choice((1, 1, 2, 3))):
            if not (places := list(places_in(data))):
                break
            # By key first, or the keys that every task has would get nearly all the changes.
            wanted = random.choice(list(dict.fromkeys(step for _, step in places)))
            self._change(random, *random.choice([each for each in places if each[1] == wanted]), places)
        return data

    def _change(self, random, holder, step, places):
        junk = random.choice(random.choice((NUMBERS, TEXTS, SHAPES)))
        match random.randrange(8):
            case 0:
                del holder[step]
            case 1 if isinstance(holder, list):
                holder.insert(random.randrange(len(holder)), deepcopy(holder[step]))
            case 1 | 2 if isinstance(holder, dict):
                key = random.choice(list(self._beside.get(step, [step])))
                holder[key] = deepcopy(random.choice(self._values.get(key, [junk])) if random.random() < 0.6 else junk)
            case 3 if step in self._values:
                holder[step] = deepcopy(random.choice(self._values[step]))
            case 4:
                holder[step] = deepcopy(random.choice([other[at] for other, at in places if at == step]))
            case 5 | 6 if isinstance(holder[step], str):
                holder[step] = random.choice((random.choice(TEXTS), reworded(random, holder[step], TEXTS)))
            case 5 | 6 if type(holder[step]) in (int, float):
                holder[step] = random.choice((random.choice(NUMBERS), holder[step] + random.choice((-1, 1, 1000))))
            case _:
                holder[step] = deepcopy(junk)


def reworded(random, text, pieces):
    """With a few words dropped, repeated, moved or replaced."""
    words = re.findall(r"[\w$]+\s*|\W\s*", text) or [""]
    for _ in range(random.choice((1, 1, 2, 3))):
        at, other = random.randrange(len(words)), random.randrange(len(words))
        piece = random.choice(pieces)
        changes = ([""], [piece], [piece, " ", words[at]], [words[other]], [*words[other : other + 6], words[at]])
        words[at : at + 1] = random.choice(changes)
    return "".join(words)
