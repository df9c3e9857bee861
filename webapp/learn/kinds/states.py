"""Questions about how tasks and runs end."""

from typing import Any

from msgspec.structs import replace

from webapp.engine.wording import names
from webapp.learn.asking import Material, Probe
from webapp.learn.question import Option, Question, Wrong
from webapp.learn.refusal import require
from webapp.learn.telling import fate, fates, is_routine, outcome_of_run, story
from webapp.learn.world import World
from webapp.model import states as s
from webapp.model.graph import reachable
from webapp.model.times import span

USUAL = (s.SUCCESS, s.UPSTREAM_FAILED, s.EXCLUDED, s.FAILED, s.NOT_SCHEDULED)
RESULTS = (s.SUCCESS, s.SUCCESS_WITH_FAILURES, s.FAILED)
_PALETTE = (
    *(s.SUCCESS, s.FAILED, s.UPSTREAM_FAILED, s.EXCLUDED, s.NOT_SCHEDULED),
    *(s.CANCELED, s.UPSTREAM_CANCELED, s.TIMEDOUT, s.DISABLED),
)


def _state(world: World, key: str) -> str:
    return s.reported(world.states[key])


def _open_tasks(material: Material) -> list[str]:
    """Those whose end the question does not simply state."""
    scripts = material.true.scenario.tasks
    stated = {key for key, script in scripts.items() if len(script.attempts) == 1}
    return [key for key, task in material.job.tasks.items() if key not in stated and not task.disabled]


def rare_states(true: World) -> list[str]:
    """Offered whenever the job brings them to mind, or else being offered would mark them as right."""
    present = set(map(s.reported, true.states.values()))
    rare = [*[s.DISABLED] * (s.DISABLED in present), *[s.UPSTREAM_CANCELED] * (s.CANCELED in present)]
    return [state for state in rare if state in true.rules.states]


def end_state(material: Material) -> Question:
    key = material.pick(_open_tasks(material), _state)
    return ask_end_state(material, key, lambda world: _state(world, key))


def ask_end_state(material: Material, key: str, probe: Probe[str], **fields: Any) -> Question:
    true = material.true
    return material.choice(
        "end-state",
        probe,
        material.state_option,
        [*rare_states(true), s.SUCCESS, *material.shuffled(material.own(USUAL))],
        true.explain(key).rules,
        prompt=f"In which state does {key} end?",
        task=key,
        explanation=story(true, key),
        expect={"tasks": {key: _state(true, key)}},
        **fields,
    )


def result(material: Material) -> Question:
    require(material.wanted in (None, material.true.result))
    # Whether a run that ends on the stroke of its timeout has timed out is nothing to be examined on.
    require(material.true.result != s.SUCCESS or material.true.trace.end != material.job.timeout)
    question = ask_result(material, lambda world: world.result, timed=bool(material.job.timeout))
    if not material.job.timeout:
        return question
    needed = span(material.true.varied(replace(material.job, timeout=0)).trace.end)
    clock = f"The timeout goes by the clock, and the longest path through the job takes {needed}."
    return replace(question, explanation=(clock, *question.explanation))


def ask_result(material: Material, probe: Probe[str], **fields: Any) -> Question:
    true = material.true
    reminded = {s.CANCELED: s.CANCELED, s.DISABLED: s.SKIPPED, s.TIMEDOUT: s.TIMEDOUT}
    rare = [result for state, result in reminded.items() if state in true.states.values()]
    return material.choice(
        "result",
        probe,
        material.state_option,
        [*RESULTS, *material.own([*rare, material.rng.choice((s.SKIPPED, s.CANCELED))])],
        true.explain().rules,
        prompt="What is the result of the run?",
        explanation=outcome_of_run(true),
        expect={"result": true.result},
        **fields,
    )


def paint(material: Material) -> Question:
    keys = tuple(material.job.tasks)
    right, wrongs = material.answers(lambda world: tuple(_state(world, key) for key in keys), "paint")
    require(set(right) <= set(_PALETTE))
    # The palette follows from what the question tells, and so gives nothing away.
    offered = set(material.own(USUAL))
    if s.CANCELED in right:
        offered |= {s.CANCELED, s.UPSTREAM_CANCELED}
    palette = [state for state in _PALETTE if state in offered or state in right]
    puzzling = [
        key
        for key in _open_tasks(material)
        if not is_routine(material.true, key, material.true.history.last)
        or material.job.tasks[key].condition
        or _state(material.mistaken, key) != s.SUCCESS
    ]
    known = tuple(
        Wrong(tuple(map(palette.index, states)), name) for states, name in wrongs.items() if set(states) <= set(palette)
    )
    require(puzzling and known and material.target and known[0].misconception == material.target.id)
    return material.question(
        material.true.explain(puzzling[0]).rules,
        form="paint",
        prompt="Paint the state in which each task ends.",
        items=keys,
        options=tuple(map(material.state_option, palette)),
        answer=tuple(map(palette.index, right)),
        wrongs=known,
        explanation=fates(material.true, puzzling),
        expect={"tasks": dict(zip(keys, right, strict=True))},
    )


def true_false(material: Material) -> Question:
    """A claim about a task, or the run: as often what the misconception says as what is so."""
    true, key = material.true, None
    if material.target and "end-state" in material.target.kinds:
        key = material.pick(_open_tasks(material), _state)

    def probe(world: World) -> str:
        return _state(world, key) if key else world.result

    right = probe(true)
    require(probe(material.mistaken) != right and material.is_fair(probe, right))
    holds = material.rng.random() < 0.5
    claimed = right if holds else probe(material.mistaken)
    why, label = true.explain(key), material.label(claimed)
    return material.question(
        why.rules,
        prompt=f"True or false: {f'{key} ends in the state' if key else 'the run has the result'} {label}.",
        task=key,
        options=(Option("True"), Option("False")),
        answer=(int(not holds),),
        wrongs=(Wrong((int(holds),), material.target.id if material.target else ""),),
        explanation=story(true, key) if key else outcome_of_run(true),
        expect={"tasks": {key: right}} if key else {"result": right},
    )


def branch(material: Material) -> Question:
    key, job = material.star, material.job
    taken = {
        on.outcome: child for child in job.children[key] for on in job.tasks[child].depends_on if on.task_key == key
    }
    words = {
        "true": Option(f"It comes out true, so {taken['true']} runs"),
        "false": Option(f"It comes out false, so {taken['false']} runs"),
        s.FAILED: Option("It fails, and neither of the branches runs"),
        s.DISABLED: Option("It is Disabled, like both branches"),
    }

    def probe(world: World) -> str | None:
        last = world.events_of(key)[-1]
        answer: str = last.facts.get("outcome", last.state)
        # Read as numbers, a boolean is no operand at all, which is not what that belief's holder would say.
        return answer if answer in words and last.reason != "bad-operand" else None

    return material.choice(
        "branch",
        probe,
        words.__getitem__,
        ["true", "false", s.FAILED],
        material.true.explain(key).rules,
        prompt=f"What does {key} do?",
        task=key,
        explanation=(fate(material.true, key),),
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
    lines, passed = [], set()
    for entry in material.true.scenario.only or ():
        key = entry.strip("+")
        ways = {"above": job.parents} if entry.startswith("+") else {}
        ways |= {"below": job.children} if entry.endswith("+") else {}
        passed |= {other for way in ways.values() for other in reachable([key], way)}
        lines.append(f"`{entry}` selects {key} {f'and the tasks {names(ways)} it' if ways else 'alone'}.")
    for key in (key for key, task in job.tasks.items() if task.disabled):
        lines += [f"{key} is disabled, but it runs because it is named."] * (key in right)
        lines += [f"A + neither picks up {key}, which is disabled, nor passes through it."] * (key in passed)
    if orphans := [key for key in job.tasks if key in right and not right.issuperset(job.parents[key])]:
        lines.append(f"A parent that was left out holds nothing back, so {names(orphans)} can run.")
    return material.choice_of_tasks(
        "which-run",
        probe,
        list(job.tasks),
        rules=["only"],
        prompt="Which tasks run?",
        explanation=tuple(lines),
        expect={"tasks": {key: _state(material.true, key) for key in job.tasks}},
    )
