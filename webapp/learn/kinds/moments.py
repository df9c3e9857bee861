"""Questions about what happens next in a stopped replay, and about what happened before it."""

from itertools import combinations

from msgspec.structs import replace

from webapp.engine.wording import names, narrate
from webapp.formats.scenarios import scenario_text
from webapp.learn.asking import OPTIONS, Material, Probe, UnsuitableError, require
from webapp.learn.question import Option, Question, Wrong
from webapp.learn.situations import FAILS
from webapp.learn.world import World
from webapp.model import states as s
from webapp.model.times import span

NEXT_MOVES = (s.RUNNING, s.UPSTREAM_FAILED, s.EXCLUDED, s.BLOCKED)


def _pauses(world: World) -> list[int]:
    """The steps after which every attempt that ends in that instant has ended, and nothing has been judged yet."""
    ends = [
        step for step, event in enumerate(world.events) if event.task and event.attempt and event.state not in s.GOING
    ]
    return [step for step in ends if step + 1 not in ends and world.events[step + 1].task]


def _move(world: World, key: str, time: float) -> str:
    """What a Blocked task has done by the end of an instant."""
    judged = [event for event in world.events_of(key) if event.time <= time]
    return judged[0].state if judged else s.BLOCKED


def _parents_when_judged(world: World, key: str, time: float) -> list[str]:
    last = max(step for step, event in enumerate(world.events) if event.time <= time)
    return [world.history.state(parent, last) for parent in world.job.parents[key]]


def _move_option(material: Material, move: str) -> Option:
    if move in s.GOING:
        return Option("It starts running" if move == s.RUNNING else "It goes on waiting", move)
    return Option(f"It ends {material.rules.states[move].label}", move)


def next_move(material: Material) -> Question:
    true = material.true

    def probe(world: World, moment: tuple[str, int]) -> str | None:
        key, time = moment[0], true.events[moment[1]].time
        # A belief that changes the parents gives an answer to another picture than the one shown.
        same = _parents_when_judged(world, key, time) == _parents_when_judged(true, key, time)
        return _move(world, key, time) if same else None

    judged = [
        (key, own[0] - 1)
        for key in true.job.tasks
        if true.job.parents[key] and (own := true.history.this_pass(key, true.history.last))
    ]
    waiting = [
        (key, step)
        for step in _pauses(true)
        for key in true.job.children[true.events[step].task or ""]
        if _move(true, key, true.events[step].time) == s.BLOCKED
    ]
    moments = [(key, step) for key, step in judged + waiting if step and true.history.state(key, step) == s.BLOCKED]
    moments = [(key, step) for key, step in moments if _move(true, key, true.events[step].time) != s.DISABLED]
    key, step = material.pick(moments, probe)
    return _ask_next(material, key, step, lambda world: probe(world, (key, step)))


def next_after(material: Material, key: str, step: int) -> Question:
    """What the task does when it is next judged, asked at a step of the user's own choosing."""
    true = material.true
    own = next(
        (later for later in true.history.steps(key, true.history.last) if later > step and true.events[later].task),
        None,
    )
    if own is None:
        raise UnsuitableError
    repair = true.events[own].repair

    def probe(world: World) -> str | None:
        return next((event.state for event in world.events_of(key) if event.repair == repair), s.BLOCKED)

    return _ask_next(material, key, step, probe, own)


def _ask_next(material: Material, key: str, step: int, probe: Probe[str], settled: int | None = None) -> Question:
    true = material.true
    time = true.events[step].time
    now = settled is None or true.events[settled].time == time
    moved = settled or next(iter(true.history.this_pass(key, true.history.last)), step)
    why = true.explain(key, moved if settled or true.events[moved].time == time else step)
    return material.choice(
        "next",
        probe,
        lambda move: _move_option(material, move),
        [*material.shuffled(NEXT_MOVES[:3]), s.BLOCKED if now else s.UPSTREAM_CANCELED],
        why.rules,
        prompt=f"The replay has stopped. What does {key} do {'now' if now else 'when its turn comes'}?",
        task=key,
        pause=step,
        events=not now,
        explanation=("".join(why.sentence),),
        expect={"tasks": {key: {"state": s.reported(true.states[key]), "start": next(iter(true.starts(key)), None)}}},
    )


def starts_now(material: Material) -> Question:
    true = material.true
    require(not any(task.condition for task in true.job.tasks.values()))

    def probe(world: World, step: int) -> frozenset[str] | None:
        time = true.events[step].time
        before = [
            {(event.time, event.task, event.state) for event in each.events if event.time < time}
            for each in (world, true)
        ]
        return (
            frozenset(key for key in world.job.tasks if time in world.starts(key)) if before[0] == before[1] else None
        )

    step = material.pick([0, *_pauses(true)] if material.rng.random() < 0.3 else _pauses(true), probe)
    blocked = [key for key, state in true.states_at(step).items() if state == s.BLOCKED]
    require(len(blocked) > 1)
    time = true.events[step].time
    last = max(later for later, event in enumerate(true.events) if event.time <= time)
    concerned = [
        key
        for key in blocked
        if not step or any(true.history.state(parent, last) not in s.GOING for parent in true.job.parents[key])
    ]
    concerned = sorted(
        concerned if step else [key for key in blocked if not true.job.parents[key]],
        key=lambda key: true.history.this_pass(key, last) or [last + 1],
    )
    openings = {key: (true.history.this_pass(key, last) or [last])[0] for key in concerned}
    return material.choice(
        "starts-now",
        lambda world: probe(world, step),
        material.set_option,
        material.sets_near(probe(true, step) or (), blocked),
        ["waits-for-all"],
        prompt="The replay has stopped. Which tasks start before the clock moves on?",
        pause=step,
        events=False,
        explanation=tuple("".join(true.explain(key, at).sentence) for key, at in openings.items()),
    )


def culprit(material: Material) -> Question:
    """The picture's upper states are hidden, and just one set of failures gives the rest."""
    true, job = material.true, material.job
    failed = frozenset(true.scenario.tasks)
    require(all(script == FAILS for script in true.scenario.tasks.values()))
    suspects = [
        key for key, task in job.tasks.items() if job.children[key] and task.run_if == true.rules.default_run_if
    ]
    require(failed <= set(suspects) and len(suspects) > 1)
    shown = [key for key in job.tasks if key not in suspects]

    def picture(world: World) -> list[str]:
        return [world.states[key] for key in shown]

    def failing(keys: frozenset[str]) -> World:
        return World(job, replace(true.scenario, tasks=dict.fromkeys(sorted(keys), FAILS)))

    worlds = {keys: failing(keys) for size in (0, 1, 2) for keys in map(frozenset, combinations(suspects, size))}
    others = [
        keys
        for keys, world in worlds.items()
        if picture(world) != picture(true) and all(world.starts(key) for key in keys)
    ]
    fooled = [
        keys for keys in others if material.target and picture(material.target.twist(worlds[keys])) == picture(true)
    ]
    require(fooled and len(others) >= OPTIONS - 2)
    first = material.rng.choice(fooled)
    rest = sorted(
        material.shuffled(keys for keys in others if keys != first), key=lambda keys: len(keys) != len(failed)
    )
    values = material.shuffled([failed, first, *rest[: OPTIONS - 2]])
    require(
        all(
            (picture(reading) == picture(true)) == (keys == failed)
            for keys in values
            for reading in worlds[keys].other_readings
        )
    )

    def wrong(position: int, keys: frozenset[str]) -> Wrong:
        key = next(key for key in shown if worlds[keys].states[key] != true.states[key])
        remark = f"Then {key} would have ended {true.rules.states[worlds[keys].states[key]].label}."
        belief = material.target.id if material.target and keys in fooled else ""
        return Wrong((position,), belief, remark, material.snapshot, scenario_text(worlds[keys].scenario))

    def word(keys: frozenset[str]) -> Option:
        return Option(f"{names([key for key in suspects if key in keys])} failed" if keys else "Nothing failed at all")

    return material.question(
        [],
        prompt="The run has ended, and some states are hidden. Which of these explains the picture?",
        pause=true.history.last,
        hidden=tuple(suspects),
        givens=(),
        options=tuple(map(word, values)),
        answer=(values.index(failed),),
        wrongs=tuple(wrong(position, keys) for position, keys in enumerate(values) if keys != failed),
        explanation=material.told(shown),
    )


def repair(material: Material) -> Question:
    true = material.true

    def probe(world: World) -> frozenset[str]:
        return frozenset(event.task for event in world.events if event.task and event.opens and event.repair)

    ended = next(step for step, event in enumerate(true.events) if event.task is None and event.state != s.RUNNING)
    before, again = true.states_at(ended), probe(true)
    failed = [key for key in before if before[key] in true.rules.failures]
    below = [key for key in before if key in again and key not in failed]
    kept = [key for key in before if key not in again]
    lines = (
        [
            f"{names(failed)} {'count' if len(failed) > 1 else 'counts'} as failed, so {'they run' if len(failed) > 1 else 'it runs'} again."
        ]
        if failed
        else []
    )
    lines += [f"{names(below)} succeeded, but whatever lies below a failure runs again too."] if below else []
    lines += [f"{names(kept)} {'are' if len(kept) > 1 else 'is'} left alone."] if kept else []
    return material.choice(
        "repair",
        probe,
        material.set_option,
        [frozenset(key for key in before if before[key] == s.FAILED), *material.sets_near(again, list(before))],
        ["repair"],
        prompt="The cause is fixed and the run is repaired. Which tasks run in the repair?",
        pause=ended,
        events=False,
        explanation=tuple(lines),
    )


def _ordering(material: Material, kind: str, items: list[tuple[str, bool, int]], prompt: str) -> Question:
    """Each item is a task, whether it is the start or the end of an attempt, and which attempt."""

    def moments(world: World) -> list[float | None]:
        def time_of(key: str, opens: bool, attempt: int) -> float | None:
            return next(
                (event.time for event in world.events_of(key) if event.attempt == attempt and event.opens == opens),
                None,
            )

        return [time_of(*item) for item in items]

    def probe(world: World) -> tuple[int, ...] | None:
        times = moments(world)
        known = [time for time in times if time is not None]
        return tuple(sorted(range(len(items)), key=known.__getitem__)) if len(set(known)) == len(items) else None

    true = material.true
    right, wrongs = material.answers(probe, kind)
    steps = [
        next(step for step, event in enumerate(true.events) if (event.task, event.opens, event.attempt) == item)
        for item in items
    ]

    def word(step: int) -> Option:
        event = true.events[step]
        if kind == "order-tasks":
            return Option(event.task or "")
        subject = (
            f"Attempt {event.attempt} of {event.task}" if true.job.tasks[event.task or ""].max_retries else event.task
        )
        return Option(f"{subject} {'starts' if event.opens else 'ends'}")

    return material.question(
        ["parallel"],
        form="order",
        prompt=prompt,
        timed=True,
        options=tuple(map(word, steps)),
        answer=right,
        wrongs=tuple(Wrong(answer, name) for answer, name in wrongs.items()),
        explanation=tuple(
            f"After {span(true.events[step].time)}: {''.join(narrate(true.events, step, true.rules))}"
            for step in sorted(steps)
        ),
    )


def order_tasks(material: Material) -> Question:
    ran = material.shuffled(key for key in material.job.tasks if material.true.starts(key))[:5]
    require(len(ran) >= 4)
    return _ordering(
        material, "order-tasks", [(key, False, 1) for key in ran], "Put these tasks in the order in which they end."
    )


def order_steps(material: Material) -> Question:
    by_time = {
        event.time: (event.task, event.opens, event.attempt)
        for event in material.shuffled(material.true.events)
        if event.task and event.attempt and event.time
    }
    require(len(by_time) >= 4)
    return _ordering(
        material,
        "order-steps",
        material.shuffled(by_time.values())[:4],
        "Put these steps in the order in which they happen.",
    )
