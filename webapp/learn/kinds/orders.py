"""Questions that ask for tasks, or their starts and ends, to be put in order."""

from collections.abc import Callable, Sequence

from webapp.learn.asking import Material
from webapp.learn.question import Option, Question, Wrong
from webapp.learn.refusal import require
from webapp.learn.telling import timetable
from webapp.learn.world import World

Moment = tuple[str, bool, int]
"""A task, whether an attempt starts or ends, and which attempt."""

_DRAWS = 8


def _times(world: World) -> dict[Moment, float]:
    return {
        (event.task, event.opens, event.attempt): event.time
        for event in world.events
        if event.task and event.attempt and event.time
    }


def _order(world: World, moments: Sequence[Moment]) -> tuple[int, ...] | None:
    """None unless they all happen, each at another time."""
    times = _times(world)
    if len({times[moment] for moment in moments if moment in times}) < len(moments):
        return None
    return tuple(sorted(range(len(moments)), key=lambda n: times[moments[n]]))


def _ask(
    material: Material, kind: str, pool: list[Moment], count: int, word: Callable[[Moment], str], prompt: str
) -> Question:
    true = material.true
    require(len(pool) >= count)
    draws = [tuple(material.rng.sample(pool, count)) for _ in range(_DRAWS)]
    moments = material.pick([draw for draw in draws if _order(true, draw)], _order)
    right, wrongs = material.answers(lambda world: _order(world, moments), kind)
    return material.question(
        ["parallel"],
        form="order",
        prompt=prompt,
        timed=True,
        options=tuple(Option(word(moment)) for moment in moments),
        answer=right,
        wrongs=tuple(Wrong(answer, name) for answer, name in wrongs.items()),
        explanation=timetable(true),
    )


def order_tasks(material: Material) -> Question:
    ends = [moment for moment in _times(material.true) if not moment[1]]
    prompt = "Put these tasks in the order in which they end."
    return _ask(material, "order-tasks", ends, 4 + (material.level > 2), lambda moment: moment[0], prompt)


def order_steps(material: Material) -> Question:
    def word(moment: Moment) -> str:
        key, opens, attempt = moment
        subject = f"Attempt {attempt} of {key}" if material.job.tasks[key].max_retries else key
        return f"{subject} {'starts' if opens else 'ends'}"

    prompt = "Put these steps in the order in which they happen."
    return _ask(material, "order-steps", list(_times(material.true)), 4, word, prompt)
