"""What a browser steps through: the looks, the opening one, and each step's time, sentence and (id, before, after)."""

from collections.abc import Callable, Sequence

import msgspec
from markupsafe import Markup

from webapp.diagram.looks import PLAIN, Frames, Look
from webapp.model.trace import Event


def reel_of(frames: Frames, events: Sequence[Event], sentence_at: Callable[[int], str]) -> Markup:
    """JSON that is safe inside a script element."""
    numbers: dict[Look, int] = {}
    showing = dict(frames.opening)
    steps = []
    for step, changes in enumerate(frames.changes):
        moves = []
        for element, look in changes:
            before = numbers.setdefault(showing.get(element, PLAIN), len(numbers))
            moves.append((element, before, numbers.setdefault(look, len(numbers))))
            showing[element] = look
        steps.append((events[step].time, sentence_at(step), moves))
    reel = {"looks": list(numbers), "opening": frames.first, "steps": steps}
    # Escaping "<" is what keeps a name from closing the script element.
    return Markup(msgspec.json.encode(reel).decode().replace("<", "\\u003c"))
