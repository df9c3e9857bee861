"""Questions whose answer is a number, a value or a list of people."""

from itertools import accumulate, combinations

from webapp.engine.wording import counted, names
from webapp.learn.asking import Material, require
from webapp.learn.question import Option, Question
from webapp.learn.situations import MINUTE
from webapp.learn.world import World
from webapp.model import states as s
from webapp.model.times import span


def _near(material: Material, right: int, steps: tuple[int, ...], least: int = 1) -> list[int]:
    """Spare numbers, on either side, so that the right one is not always in the middle."""
    return material.shuffled(value for step in steps for value in (right - step, right + step) if value >= least)


def _number(value: int) -> Option:
    return Option(str(value))


def duration(material: Material) -> Question:
    true = material.true

    def probe(world: World) -> int | None:
        return None if world.result == s.RUNNING else int(world.trace.end // MINUTE)

    def spans(key: str) -> str:
        events = true.events_of(key)
        tries = [
            f"{began.time // MINUTE} to {ended.time // MINUTE}"
            for began, ended in zip(events[::2], events[1::2], strict=True)
        ]
        loop = (
            f", {events[0].facts['at_once']} of its {len(events[0].facts['inputs'])} iterations at a time"
            if "inputs" in events[0].facts
            else ""
        )
        return f"{key} runs from minute {names(tries).replace('and ', 'and from ').replace(', ', ', from ')}{loop}."

    ran = sorted((key for key in true.job.tasks if true.starts(key)), key=true.starts)
    right = probe(true) or 0
    return material.choice(
        "duration",
        probe,
        lambda minutes: Option(counted(minutes, "minute")),
        _near(material, right, (2, 4, 5) if right < 40 else (5, 10, 15)),
        [],
        prompt="How long does the whole run take?",
        timed=True,
        explanation=tuple(map(spans, ran)),
        expect={"duration": true.trace.end},
    )


def at_once(material: Material) -> Question:
    key = material.star

    def probe(world: World) -> int:
        return max(
            accumulate(1 if event.opens else -1 for event in world.events_of(key, iterations=True) if event.attempt),
            default=0,
        )

    loop = material.job.tasks[key].for_each
    count = len(material.true.events_of(key)[0].facts["inputs"])
    why = material.true.explain(key)
    return material.choice(
        "at-once",
        probe,
        _number,
        [1, count, loop.concurrency if loop else 1, *_near(material, probe(material.true), (1, 2, 3))],
        why.rules,
        prompt=f"At most, how many iterations of {key} run at the same time?",
        task=key,
        explanation=("".join(why.sentence),),
    )


def iterations(material: Material) -> Question:
    key = material.star

    def probe(world: World) -> int:
        return sum(event.state == s.SUCCESS for event in world.events_of(key, iterations=True))

    right = probe(material.true)
    return material.choice(
        "iterations",
        probe,
        _number,
        [0, right + 1, *_near(material, right, (1, 2, 3), 0)],
        material.true.explain(key).rules,
        prompt=f"How many iterations of {key} succeed?",
        task=key,
        explanation=material.told([key]),
    )


def attempts(material: Material) -> Question:
    key, true = material.star, material.true
    return material.choice(
        "attempts",
        lambda world: len(world.starts(key)),
        _number,
        _near(material, len(true.starts(key)), (1, 2, 3)),
        true.explain(key).rules,
        prompt=f"How many attempts does {key} make?",
        task=key,
        explanation=material.told([key]),
        expect={"tasks": {key: {"attempts": len(true.starts(key))}}},
    )


def parameter(material: Material) -> Question:
    key, true, job = material.star, material.true, material.job
    own = job.tasks[key].parameters
    name = next(iter(job.parameters or own))

    def probe(world: World) -> str:
        received = world.events_of(key)[0].received
        if isinstance(own, dict):
            return next((each.value for each in received if each.name == name and each.known), "")
        return " ".join(each.value for each in received)

    values = [*job.parameters.values(), *true.scenario.parameters.values()]
    if isinstance(own, dict):
        spares, nothing = (
            [*values, *own.values(), "", *(["0"] if not job.parameters else [f"{{{{job.parameters.{name}}}}}"])],
            "No value",
        )
        prompt = f"Which value does the notebook {key} get for `{name}`?"
    else:
        spares, nothing = [*(f"--{name} {value}" for value in values), " ".join(own), ""], "No arguments"
        prompt = f"Which arguments does the script {key} get?"
    lines = []
    for each in true.events_of(key)[0].received:
        if each.origin == "job":
            source = "the value that the run was started with" if name in true.scenario.parameters else "its default"
            beaten = f" It wins over the task's own `{each.beaten}`." if each.beaten else ""
            lines.append(
                f"{key} takes key-value parameters, so it gets the job parameter `{name}` with {source}, `{each.value}`.{beaten}"
            )
        elif each.written != each.value:
            lines.append(f"`{each.written}` is replaced by `{each.value}` before {key} starts.")
    return material.choice(
        "parameter",
        probe,
        lambda value: Option(value or nothing, code=bool(value)),
        spares,
        ["pushdown" if job.parameters else "task-values"],
        prompt=prompt,
        task=key,
        explanation=tuple(
            lines or [f"{key} takes a list of strings and refers to no job parameter, so it gets just what is listed."]
        ),
    )


def notified(material: Material) -> Question:
    true = material.true

    def probe(world: World) -> frozenset[str]:
        return frozenset(address for notice in world.trace.notices for address in notice.recipients)

    holders = [material.job.notifications, *(task.notifications for task in material.job.tasks.values())]
    everyone = [address for holder in holders for addresses in holder.recipients.values() for address in addresses]
    require(material.wanted in (None, len(probe(true))))
    lines = ["".join(true.explain().sentence)]
    for notice in true.trace.notices:
        event = true.events[notice.step]
        ended = true.rules.states[event.facts.get("ended", event.state)].label
        subject = f"an attempt of {event.task}" if event.task else "the run"
        lines.append(
            f"After {span(event.time)} {subject} ends {ended}, so {names(notice.recipients)} gets a {notice.event.removeprefix('on_')} notification."
        )
    return material.choice(
        "notified",
        probe,
        lambda addresses: Option(
            names([address for address in everyone if address in addresses]) or "Nobody is notified"
        ),
        material.shuffled(frozenset(some) for size in (0, 1, 2) for some in combinations(everyone, size)),
        [notice.rule for notice in true.trace.notices] or ["events"],
        prompt="Who gets at least one e-mail?",
        explanation=tuple(lines),
    )
