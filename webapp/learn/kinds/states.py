"""Questions about how tasks and runs end."""

from webapp.engine.explain import chain_back
from webapp.engine.wording import names
from webapp.learn.asking import Material, require
from webapp.learn.question import Option, Question, Wrong
from webapp.learn.world import World
from webapp.model import states as s
from webapp.model.graph import reachable

USUAL = (s.SUCCESS, s.UPSTREAM_FAILED, s.EXCLUDED, s.FAILED)
RESULTS = (s.SUCCESS, s.SUCCESS_WITH_FAILURES, s.FAILED)
_PALETTE = (s.SUCCESS, s.FAILED, s.UPSTREAM_FAILED, s.EXCLUDED, s.CANCELED, s.UPSTREAM_CANCELED, s.TIMEDOUT, s.DISABLED)


def _state(world: World, key: str) -> str:
    return s.reported(world.states[key])


def _open_tasks(material: Material) -> list[str]:
    """Those whose end the question does not simply state."""
    scripts = material.true.scenario.tasks
    stated = {key for key, script in scripts.items() if len(script.attempts) == 1}
    return [key for key, task in material.job.tasks.items() if key not in stated and not task.disabled]


def _leading_to(material: Material, key: str) -> tuple[str, ...]:
    """The reason for a task's state, after the reasons for the states that led to it."""
    true = material.true
    links = chain_back(true.history, true.explain(key).steps).links
    earlier = [
        event.task for step, _ in links if (event := true.events[step]).task and not event.scope and not event.injected
    ]
    return material.told(dict.fromkeys([*filter(None, earlier[:3]), key]))


def end_state(material: Material) -> Question:
    key = material.pick(_open_tasks(material), _state)
    present = [
        state for state in map(s.reported, material.true.states.values()) if state in (s.DISABLED, s.UPSTREAM_CANCELED)
    ]
    return material.choice(
        "end-state",
        lambda world: _state(world, key),
        material.state_option,
        [*present, *material.shuffled(USUAL)],
        material.true.explain(key).rules,
        prompt=f"How does {key} end?",
        task=key,
        explanation=_leading_to(material, key),
        expect={"tasks": {key: _state(material.true, key)}},
    )


def result(material: Material) -> Question:
    true = material.true
    require(material.wanted in (None, true.result if true.result in RESULTS else "other"))
    why = true.explain()
    leaves = [key for key in material.job.tasks if not material.job.children[key]]
    named = [f"{key} ({true.rules.states[true.states[key]].label})" for key in leaves[:8]]
    stopped = true.result not in RESULTS
    return material.choice(
        "result",
        lambda world: world.result,
        material.state_option,
        [*RESULTS, s.CANCELED if s.CANCELED in true.states.values() else material.rng.choice((s.SKIPPED, s.CANCELED))],
        why.rules,
        prompt="What is the result of the run?",
        timed=bool(material.job.timeout),
        explanation=(
            *([] if stopped else [f"The {'leaves are' if len(leaves) > 1 else 'only leaf is'} {names(named)}."]),
            "".join(why.sentence),
        ),
        expect={"result": true.result},
    )


def paint(material: Material) -> Question:
    keys = tuple(material.job.tasks)
    right, wrongs = material.answers(lambda world: tuple(_state(world, key) for key in keys), "paint")
    require(set(right) <= set(_PALETTE))
    # The palette follows from what the question tells, and so gives nothing away.
    offered = set(USUAL)
    if s.CANCELED in right:
        offered |= {s.CANCELED, s.UPSTREAM_CANCELED}
    palette = [state for state in _PALETTE if state in offered or state in right]
    puzzling = [
        key
        for key in _open_tasks(material)
        if material.true.states[key] != s.SUCCESS
        or material.job.tasks[key].condition
        or material.job.tasks[key].run_if != material.rules.default_run_if
        or (material.target and _state(material.mistaken, key) != s.SUCCESS)
    ]
    known = tuple(
        Wrong(tuple(map(palette.index, states)), name) for states, name in wrongs.items() if set(states) <= set(palette)
    )
    require(not material.target or any(wrong.misconception == material.target.id for wrong in known))
    return material.question(
        material.true.explain((puzzling or keys)[0]).rules,
        form="paint",
        prompt="Paint the state in which each task ends.",
        items=keys,
        options=tuple(map(material.state_option, palette)),
        answer=tuple(map(palette.index, right)),
        wrongs=known,
        explanation=material.told(puzzling[:8] or keys[:1]),
        expect={"tasks": dict(zip(keys, right, strict=True))},
    )


def true_false(material: Material) -> Question:
    """A claim about a task, or the run: as often what the misconception says as what is so."""
    true, key = material.true, None
    if material.target and "end-state" in material.target.kinds:
        key = material.pick(_open_tasks(material), _state)

    def probe(world: World) -> str:
        return _state(world, key) if key else world.result

    right, _ = material.answers(probe, "true-false")
    holds = material.rng.random() < 0.5
    claimed = right if holds else probe(material.mistaken)
    why = true.explain(key)
    return material.question(
        why.rules,
        prompt=f"True or false: {key or 'the run'} ends {true.rules.states[claimed].label}.",
        task=key,
        options=(Option("True"), Option("False")),
        answer=(int(not holds),),
        wrongs=(Wrong((int(holds),), material.target.id if material.target else ""),),
        explanation=_leading_to(material, key) if key else ("".join(why.sentence),),
        expect={"tasks": {key: right}} if key else {"result": right},
    )


def branch(material: Material) -> Question:
    key, job = material.star, material.job
    taken = {
        on.outcome: child for child in job.children[key] for on in job.tasks[child].depends_on if on.task_key == key
    }
    words = {
        "true": Option(f"It takes the true branch, to {taken['true']}"),
        "false": Option(f"It takes the false branch, to {taken['false']}"),
        s.FAILED: Option("It fails, and neither of its branches runs"),
        s.DISABLED: Option("It is Disabled, and neither of its branches runs"),
    }

    def probe(world: World) -> str | None:
        last = world.events_of(key)[-1]
        answer = last.facts.get("outcome", last.state)
        # Read as numbers, a boolean is no operand at all, which is not what that belief's holder would say.
        return answer if answer in words and last.reason != "bad-operand" else None

    require(material.wanted in (None, probe(material.true)))
    return material.choice(
        "branch",
        probe,
        words.__getitem__,
        ["true", "false", s.FAILED],
        material.true.explain(key).rules,
        prompt=f"What does {key} do?",
        task=key,
        explanation=material.told([key]),
        expect={
            "tasks": {
                key: {
                    "state": material.true.states[key],
                    "outcome": material.true.events_of(key)[-1].facts.get("outcome"),
                }
            }
        },
    )


def which_run(material: Material) -> Question:
    def probe(world: World) -> frozenset[str]:
        return frozenset(key for key in world.job.tasks if world.starts(key))

    right, job = probe(material.true), material.job
    lines = []
    for entry in material.true.scenario.only or ():
        key = entry.strip("+")
        reach = {
            (True, False): " and the tasks above it",
            (False, True): " and the tasks below it",
            (True, True): " and the tasks above and below it",
        }
        lines.append(f"`{entry}` selects {key}{reach.get((entry[0] == '+', entry[-1] == '+'), ' alone')}.")
    off = [key for key, task in job.tasks.items() if task.disabled]
    lines += [
        f"{key} is disabled: it runs because it is named."
        if key in right
        else f"{key} is disabled and not named, so a + stops there."
        for key in off
    ]
    if any(parent not in right for key in right for parent in job.parents[key]):
        lines.append("A selected task runs although its parent was left out.")
    return material.choice(
        "which-run",
        probe,
        material.set_option,
        [frozenset(reachable([material.star], job.children)), *material.sets_near(right, list(job.tasks))][
            material.rng.randrange(2) :
        ],
        ["only"],
        prompt="Which tasks run?",
        explanation=tuple(lines),
        expect={"tasks": {key: _state(material.true, key) for key in job.tasks}},
    )
