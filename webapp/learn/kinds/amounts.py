"""Questions whose answer is a number, a value or a list of people."""

from itertools import accumulate, combinations

from webapp.engine.wording import counted, names
from webapp.learn.asking import Material
from webapp.learn.givens import retries_in_words
from webapp.learn.question import Option, Question
from webapp.learn.refusal import require
from webapp.learn.telling import fate, outcome_of_run, timetable
from webapp.learn.world import MINUTE, World
from webapp.model import states as s


def near(material: Material, right: int, steps: tuple[int, ...], least: int = 1, most: int = 999) -> list[int]:
    return material.shuffled(n for step in steps for n in (right - step, right + step) if least <= n <= most)


def _number(value: int) -> Option:
    return Option(str(value))


def duration(material: Material) -> Question:
    true = material.true

    def probe(world: World) -> int:
        return int(world.trace.end // MINUTE)

    # Counting a task too many or too few is the likeliest slip.
    lengths = sorted({int(script.duration or 0) // MINUTE for script in true.scenario.tasks.values()} - {0})
    return material.choice(
        "duration",
        probe,
        lambda minutes: Option(counted(minutes, "minute")),
        [*near(material, probe(true), tuple(lengths), 2), *near(material, probe(true), (1, 2, 3), 2)],
        [],
        float,
        prompt="How long does the whole run take?",
        timed=True,
        explanation=timetable(true),
        expect={"duration": true.trace.end},
    )


def at_once(material: Material) -> Question:
    key, true = material.star, material.true

    def probe(world: World) -> int:
        return max(accumulate(1 if event.opens else -1 for event in world.iterations_of(key)))

    loop = material.job.tasks[key].for_each
    assert loop
    count = len(true.events_of(key)[0].facts["inputs"])
    default = "" if "concurrency" in material.job.tasks[key].settings["for_each_task"] else " That is the default."
    return material.choice(
        "at-once",
        probe,
        _number,
        [1, count, loop.concurrency, *near(material, probe(true), (1, 2, 3), most=count)],
        true.explain(key).rules,
        float,
        prompt=f"At most, how many iterations of {key} run at the same time?",
        task=key,
        explanation=(fate(true, key) + default,),
    )


def iterations(material: Material) -> Question:
    key, true = material.star, material.true

    def probe(world: World) -> int:
        return sum(event.state == s.SUCCESS for event in world.iterations_of(key))

    right, count = probe(true), len(true.events_of(key)[0].facts["inputs"])
    return material.choice(
        "iterations",
        probe,
        _number,
        [0, count, *near(material, right, (1, 2, 3), 0, count)],
        true.explain(key).rules,
        float,
        prompt=f"How many iterations of {key} succeed?",
        task=key,
        explanation=(
            f"A failed iteration stops none of the others, so {right} of the {count} succeed.",
            f"{key} itself fails, but only once they have all ended.",
        ),
    )


def attempts(material: Material) -> Question:
    key, true = material.star, material.true
    made, retries = len(true.starts(key)), material.job.tasks[key].max_retries
    allowed = f"With {retries_in_words(retries)}, {key} may make {retries + 1} attempts."
    return material.choice(
        "attempts",
        lambda world: len(world.starts(key)),
        _number,
        near(material, made, (1, 2, 3)),
        true.explain(key).rules,
        float,
        prompt=f"How many attempts does {key} make?",
        task=key,
        explanation=(*[allowed] * (made > 1), fate(true, key)),
        expect={"tasks": {key: {"attempts": made}}},
    )


def _how_received(true: World, key: str) -> list[str]:
    lines = []
    for each in true.events_of(key)[0].received:
        source = "the value that the run was started with" if true.scenario.parameters else "its default"
        if each.origin == "job":
            lines.append(f"A notebook gets the job parameter `{each.name}` unasked, with {source}: `{each.value}`.")
            lines += [f"That wins over the task's own `{each.beaten}`."] if each.beaten else []
        elif each.written != each.value:
            why = f", {source}" if true.job.parameters else ". A value that was set before its task failed is kept"
            lines.append(f"`{each.written}` is replaced by `{each.value}`{why}.")
    return lines or [
        f"A script gets job parameters only by reference. {key} refers to none, so it gets just its own list."
    ]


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
        spares = [*values, *own.values(), "", f"{{{{job.parameters.{name}}}}}" if job.parameters else "0"]
        prompt, nothing = f"Which value does the notebook {key} get for `{name}`?", "No value"
    else:
        spares = [*(f"--{name} {value}" for value in values), " ".join(own), "", f"{name}={values[-1]}"]
        prompt, nothing = f"Which arguments does the script {key} get?", "No arguments at all"

    def word(value: str) -> Option:
        return Option(value or nothing, code=bool(value))

    return material.choice(
        "parameter",
        probe,
        word,
        spares,
        ["pushdown" if job.parameters else "task-values"],
        lambda value: len(word(value).text),
        prompt=prompt,
        task=key,
        events=not job.parameters,
        explanation=tuple(_how_received(true, key)),
    )


def notified(material: Material) -> Question:
    true = material.true

    def probe(world: World) -> frozenset[str]:
        return frozenset(address for notice in world.trace.notices for address in notice.recipients)

    holders = [material.job.notifications, *(task.notifications for task in material.job.tasks.values())]
    everyone = [address for holder in holders for addresses in holder.recipients.values() for address in addresses]

    def word(addresses: frozenset[str]) -> Option:
        return Option(names(address for address in everyone if address in addresses) or "Nobody")

    require(probe(true) != probe(material.mistaken))
    lines = list(outcome_of_run(true)[-2:])
    for notice in reversed(true.trace.notices):
        event, sort = true.events[notice.step], notice.event.removeprefix("on_")
        source = f"{event.task} announces each failed attempt" if event.task else f"That result counts as a {sort}"
        lines.append(f"{source}, so {names(notice.recipients)} is told.")
    return material.choice(
        "notified",
        probe,
        word,
        material.shuffled(frozenset(some) for size in range(4) for some in combinations(everyone, size)),
        [notice.rule for notice in true.trace.notices],
        lambda addresses: len(word(addresses).text),
        prompt="Who gets at least one e-mail?",
        explanation=tuple(dict.fromkeys(lines)),
    )
