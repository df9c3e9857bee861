"""A run that breaks a claim: simulated, and told in one sentence from what the simulator did."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from webapp.check.behaviour import Behaviour
from webapp.check.unknowns import typed
from webapp.check.witness import Witness
from webapp.engine.references import references_in
from webapp.engine.wording import names
from webapp.learn.puzzles.claims import Claim
from webapp.learn.puzzles.values import Value
from webapp.learn.world import World, rescripted
from webapp.model.scenario import DEFAULT_DURATION, Scenario, Script


class Counterexample(Struct, frozen=True):
    sentence: str
    scenario: Scenario
    task: str | None
    """The task to watch; None for the run as a whole."""


def counterexample(
    behaviour: Behaviour, values: Mapping[str, Value], claim: Claim, witness: Witness
) -> Counterexample | None:
    """None if the simulator does not run it that way, as when a job that an added task calls times out."""
    scenario, failing = witness.scenario, witness.failing
    givens = [f"{names(failing)} {'fail' if len(failing) > 1 else 'fails'}" if failing else "nothing fails"]
    # A witness leaves out a value that the job ignores, and ignoring it may be the very mistake.
    for name, value in values.items():
        [path] = references_in(value.reference)
        text = behaviour.inputs.unknowns.value_in(witness.example, value.reference)
        if path[0] == "job":
            scenario = replace(scenario, parameters=scenario.parameters | {path[2]: text})
        elif witness.example(behaviour.started[path[1]]):
            scenario = rescripted(scenario, {path[1]: Script(values={path[3]: typed(text)})})
        else:
            continue
        givens.append(f"`{name}` is `{text}`")
    world = World(behaviour.job, scenario)
    if any(state != witness.state(key) for key, state in world.states.items()):
        return None
    if claim.fact == "after" and not _overtakes(world, *claim.about):
        slow = claim.about[1]
        world = World(world.job, rescripted(scenario, {slow: Script(duration=world.trace.end + DEFAULT_DURATION)}))
        givens.append(f"{slow} is slow")
    happening, task = _happening(world, claim)
    return Counterexample(f"When {names(givens)}, {happening}.", world.scenario, task)


def _overtakes(world: World, second: str, first: str) -> bool:
    return world.starts(second)[0] < world.events_of(first)[-1].time


def _happening(world: World, claim: Claim) -> tuple[str, str | None]:
    labels = world.rules.states
    match claim.fact, *claim.about:
        case "runs", key if world.starts(key):
            return f"{key} still runs", key
        case "runs", key:
            return f"{key} never starts: it ends {labels[world.states[key]].label}", key
        case "after", second, first:
            return f"{second} starts before {first} has ended", second
        case "beside", *pair:
            first, second = sorted(pair, key=world.starts)
            return f"{second} has to wait for {first}", second
        case "hears", address, event:
            is_sent = any(notice.event == event and address in notice.recipients for notice in world.trace.notices)
            return f"{address} {'still gets a' if is_sent else 'gets no'} {event.removeprefix('on_')} e-mail", None
    return f"the run ends {labels[world.result].label}", None
