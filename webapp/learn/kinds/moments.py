"""Questions about what happens next in a stopped replay, and about what happened before it."""

from itertools import combinations

from msgspec.structs import replace

from webapp.engine.wording import names
from webapp.formats.scenarios import scenario_text
from webapp.learn.asking import OPTIONS, Material, balanced
from webapp.learn.kinds.states import rare_states
from webapp.learn.pipelines import PLAIN
from webapp.learn.question import Option, Question, Wrong
from webapp.learn.refusal import require
from webapp.learn.situations import FAILS
from webapp.learn.telling import fates, judgement
from webapp.learn.world import World
from webapp.model import states as s

MOVES = (s.RUNNING, s.UPSTREAM_FAILED, s.EXCLUDED)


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


def move_option(material: Material, move: str) -> Option:
    if move in s.GOING:
        return Option("It starts running" if move == s.RUNNING else "It goes on waiting", move)
    return Option(f"It ends {material.label(move)}", move)


def expected_start(true: World, key: str) -> dict[str, object]:
    return {"state": s.reported(true.states[key]), "start": next(iter(true.starts(key)), None)}


def next_move(material: Material) -> Question:
    true = material.true

    def parents(world: World, key: str, time: float) -> list[str]:
        last = world.end_of_instant(time)
        return [world.history.state(parent, last) for parent in world.job.parents[key]]

    def probe(world: World, moment: tuple[int, str]) -> str | None:
        key, time = moment[1], true.events[moment[0]].time
        # A belief that changes the parents gives an answer to another picture than the one shown.
        return _move(world, key, time) if parents(world, key, time) == parents(true, key, time) else None

    judged = [
        (own[0] - 1, key)
        for key in true.job.tasks
        if true.job.parents[key] and (own := true.history.this_pass(key, true.history.last))
    ]
    waiting = [
        (step, key)
        for step in _pauses(true)
        for key in true.job.children[true.events[step].task or ""]
        if _move(true, key, true.events[step].time) == s.BLOCKED
    ]
    material.wanted = s.RUNNING if material.wanted == s.SUCCESS else material.wanted
    step, key = material.pick(sorted(judged + waiting), probe)
    edges = true.job.tasks[key].depends_on
    require(material.level == 1 or len(edges) > 1 or edges[0].outcome or true.job.tasks[key].run_if not in PLAIN)
    last = true.end_of_instant(true.events[step].time)
    told = next(iter(true.history.this_pass(key, last)), step)
    return material.choice(
        "next",
        lambda world: probe(world, (step, key)),
        lambda move: move_option(material, move),
        [*rare_states(true), *MOVES, s.BLOCKED],
        true.explain(key, told).rules,
        prompt=f"The replay has stopped. What does {key} do now?",
        task=key,
        pause=step,
        events=False,
        explanation=(judgement(true, key, told),),
        expect={"tasks": {key: expected_start(true, key)}},
    )


def starts_now(material: Material) -> Question:
    true = material.true
    # An If/else takes no time, which would make "now" a matter of opinion.
    require(not any(task.condition for task in true.job.tasks.values()))

    def earlier(world: World, time: float) -> set[tuple[float, str | None, str]]:
        return {(event.time, event.task, event.state) for event in world.events if event.time < time}

    def probe(world: World, step: int) -> frozenset[str] | None:
        time = true.events[step].time
        starting = frozenset(key for key in world.job.tasks if time in world.starts(key))
        return starting if earlier(world, time) == earlier(true, time) else None

    step = material.pick([0] * (material.level == 1) + _pauses(true), probe)
    blocked = [key for key, state in true.states_at(step).items() if state == s.BLOCKED]
    require(len(blocked) > 2)
    last = true.end_of_instant(true.events[step].time)
    concerned = sorted(
        (next(iter(true.history.this_pass(key, last)), last), key)
        for key in blocked
        if not true.job.parents[key] or any(true.history.state(on, last) not in s.GOING for on in true.job.parents[key])
    )
    return material.choice_of_tasks(
        "starts-now",
        lambda world: probe(world, step),
        blocked,
        rules=["waits-for-all"],
        prompt="The replay has stopped. Which tasks start now, before any more time passes?",
        pause=step,
        events=False,
        explanation=tuple(judgement(true, key, at) for at, key in concerned),
        expect={"tasks": {key: expected_start(true, key) for key in blocked}},
    )


def culprit(material: Material) -> Question:
    """The picture's upper states are hidden, and just one of the options gives the rest."""
    true, job, target = material.true, material.job, material.target
    assert target
    failed = frozenset(true.scenario.tasks)
    suspects = [key for key in job.tasks if job.children[key]]
    shown = [key for key in job.tasks if key not in suspects]

    def picture(world: World) -> list[str]:
        return [world.states[key] for key in shown]

    def word(keys: frozenset[str]) -> Option:
        return Option(f"Only {names(key for key in suspects if key in keys)}")

    # Two failures in one line of work are no more than the upper one.
    worlds = {
        frozenset(keys): true.varied(scenario=replace(true.scenario, tasks=dict.fromkeys(keys, FAILS)))
        for size in (1, 2)
        for keys in combinations(suspects, size)
        if keys[0] not in job.parents[keys[-1]]
    }
    others = material.shuffled(keys for keys, world in worlds.items() if picture(world) != picture(true))
    fooled = [keys for keys in others if picture(target.twist(worlds[keys])) == picture(true)]
    require(fooled and len(others) >= OPTIONS - 1)
    values = material.shuffled(balanced(material.rng, [failed, fooled[0]], others, lambda keys: len(word(keys).text)))
    for keys in values:
        require(all(picture(reading) == picture(worlds[keys]) for reading in worlds[keys].other_readings))
    snapshot = material.snapshot()

    def wrong(position: int, keys: frozenset[str]) -> Wrong:
        key = next(key for key in shown if worlds[keys].states[key] != true.states[key])
        remark = f"Then {key} would have ended {true.rules.states[worlds[keys].states[key]].label}."
        return Wrong((position,), target.id * (keys in fooled), remark, snapshot, scenario_text(worlds[keys].scenario))

    stopped = [key for key in suspects if not true.starts(key)]
    return material.question(
        [],
        prompt="The run has ended, and some states are hidden. Whose own code could have failed, to give this picture?",
        pause=true.history.last,
        hidden=tuple(suspects),
        givens=(),
        options=tuple(map(word, values)),
        answer=(values.index(failed),),
        wrongs=tuple(wrong(position, keys) for position, keys in enumerate(values) if keys != failed),
        explanation=fates(true, [*stopped, *shown]),
        expect={"tasks": dict(zip(shown, picture(true), strict=True))},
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
    lines = [
        f"{names(failed)} {'count' if len(failed) > 1 else 'counts'} as failed, which is what a repair runs again."
    ]
    lines += [f"{names(below)} succeeded, but whatever lies below a failure runs again too."] if below else []
    lines += [f"{names(kept)} {'are' if len(kept) > 1 else 'is'} left alone."] if kept else []
    return material.choice_of_tasks(
        "repair",
        probe,
        list(before),
        rules=["repair"],
        prompt="The faults are fixed, and the run is repaired with the default choice of tasks. Which tasks run?",
        pause=ended,
        events=False,
        explanation=tuple(lines),
        expect={"tasks": {key: {"attempts": len(true.starts(key))} for key in before}},
    )
