"""A question made from a moment of someone's own replay.

Their job may have any settings, and their scenario any script. So the question tells neither: it tells how each task
that matters and does start is going to end, which leaves only the Run if rules to apply and always suffices.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from random import Random

from msgspec.structs import replace

from webapp.engine.order import rivals
from webapp.engine.rules import Grade
from webapp.engine.wording import names
from webapp.formats.scenarios import scenario_text
from webapp.formats.snapshot import Snapshot, linked
from webapp.learn.asking import Material, Probe, Value
from webapp.learn.givens import selection_lines
from webapp.learn.kinds.moments import MOVES, expected_start, move_option
from webapp.learn.kinds.states import ask_end_state, ask_result, rare_states
from webapp.learn.platforms import syllabus_of
from webapp.learn.question import Option, Question
from webapp.learn.refusal import UnsuitableError, require
from webapp.learn.telling import judgement
from webapp.learn.twists import ByRules
from webapp.learn.world import World
from webapp.model import states as s
from webapp.model.errors import BadInputError
from webapp.model.graph import reachable
from webapp.model.scenario import Scenario
from webapp.model.trace import Event

_MOST_NAMES = 30
_MOST_CANDIDATES = 25
_LONGEST_TO_REPEAT = 1500
"""A run of more steps is not simulated again for every misconception and reading; the grades of its rules suffice."""

_ENDINGS = {
    s.FAILED: "fail{s} for good",
    s.TIMEDOUT: "time{s} out for good",
    s.CANCELED: "{is} canceled",
    s.EXCLUDED: "skip{s} {itself}",
    s.RUNNING: "never end{s}",
    "true": "come{s} out true",
    "false": "come{s} out false",
}


class _Replay(Material):
    def __init__(self, snapshot: Snapshot, true: World) -> None:
        self._is_short = len(true.events) <= _LONGEST_TO_REPEAT
        known = syllabus_of(true.job.platform).catalogue if self._is_short else ()
        rng = Random(f"{list(true.job.tasks)} {scenario_text(true.scenario)}")
        super().__init__(rng, true, lambda: snapshot, [each for each in known if isinstance(each.twist, ByRules)])

    def is_fair(self, probe: Probe[Value], right: Value) -> bool:
        """A reading under which the givens would not hold has no bearing on the answer."""
        return not self._is_short or all(probe(world) in (None, right) for world in self.true.other_readings)


def question_at(snapshot: Snapshot, scenario: Scenario, step: int, task: str | None) -> Question:
    true = World(linked(snapshot), scenario)
    task = task if task in true.job.tasks else None
    if any(event.reason == "graph-retried" for event in true.events):
        raise BadInputError("A run with an automatic retry gives no question, since its tasks end more than once.")
    for candidate in _candidates(snapshot, true, max(0, min(step, true.history.last)), task):
        try:
            return candidate()
        except UnsuitableError:
            continue
    raise BadInputError(
        "No fair question can be made from this run: what happens in it is simply given, "
        "or rests on a rule that Dagplay only assumes."
    )


def _candidates(snapshot: Snapshot, true: World, step: int, task: str | None) -> Iterator[Callable[[], Question]]:
    replay = _Replay(snapshot, true)
    blocked = [key for key, state in true.states_at(step).items() if state == s.BLOCKED]
    if task in blocked:
        yield partial(_next, replay, task, step)
    for key in _by_interest(true, blocked, step):
        yield partial(_next, replay, key, step)

    if true.events[-1].repair:
        end = true.history.trace.end_of(0) + 1
        early = tuple(each for each in true.scenario.interventions if each.after_step < end)
        replay = _Replay(snapshot, true.varied(scenario=replace(true.scenario, repairs=(), interventions=early)))
    note = ("This is the run before any repair.",) if true.events[-1].repair else ()
    if task and true.job.parents[task]:
        yield partial(_end_state, replay, task, note)
        yield partial(_next, replay, task, 0)
    yield partial(_result, replay, note)
    for key in _by_interest(replay.true, list(true.job.tasks), 0):
        yield partial(_next, replay, key, 0)
        # Stopped just before it is judged, whatever was assumed above it is in the picture.
        yield partial(_next, replay, key, replay.true.history.this_pass(key, replay.true.history.last)[0] - 1)


def _in_pass(world: World, key: str, repair: int) -> list[Event]:
    return [event for event in world.events_of(key) if event.repair == repair]


def _by_interest(true: World, keys: list[str], step: int) -> list[str]:
    """Those whose judgement is least routine come first, and of those the soonest."""

    def dullness(event: Event) -> tuple[bool, bool, float]:
        task = true.job.tasks[event.task or ""]
        is_usual = task.run_if == true.rules.default_run_if
        return is_usual and all(cause.seen_as == s.SUCCESS for cause in event.causes), is_usual, event.time

    judged = [
        own[0] for key in keys if true.job.parents[key] and (own := _in_pass(true, key, true.events[step].repair))
    ]
    sure = [event for event in judged if not event.injected and _is_sure(true, event)]
    return [event.task or "" for event in sorted(sure, key=dullness)[:_MOST_CANDIDATES]]


def _is_sure(world: World, event: Event) -> bool:
    """A task that reads from a disabled one is judged in an assumed way, whichever rule lets it start."""
    if world.rules.grade(event.rules) == Grade.ASSUMED or "disabled-supplier-order" in event.asides:
        return False
    # Times are not told, so neither a wait nor the order of endings may have had a say.
    end = world.history.trace.end_of(event.repair)
    is_raced = event.task and rivals(world.history, world.job, world.rules, event.task, end)
    return event.state not in (s.BLOCKED, s.QUEUED) and not is_raced


def _conditions(true: World, keys: Iterable[str], repair: int) -> Iterator[str]:
    """What the cards leave unsaid: the mode, each WHEN that was judged, and what each branch picks."""
    if true.rules.mode_of:
        yield f"It is in {true.rules.by_id[true.rules.mode_of(true.job)].title.lower()}."
    for key in keys:
        for event in _in_pass(true, key, repair):
            if "readings" in event.facts:
                yield f"Whenever it is judged, the WHEN of {key} is {'TRUE' if event.opens else 'FALSE'}."
            if "followed" in event.facts:
                yield f"{key} picks {event.facts['followed']}."


def _ending(world: World, key: str, repair: int) -> str:
    """A state, or an If/else's outcome. One that has started and never ends is Running."""
    last = next((event for event in reversed(world.events_of(key)) if event.repair <= repair), None)
    if last is None:
        return s.BLOCKED
    return s.RUNNING if last.state in s.GOING else last.facts.get("outcome") or last.state


class _Premises:
    """What is told of the tasks that an answer depends on."""

    def __init__(self, true: World, keys: set[str], step: int) -> None:
        self.repair, self.is_settled = true.events[step].repair, True
        self.keys = [key for key in true.job.tasks if key in keys]
        self._shown: dict[str, str] = {}
        self._told: dict[str, str] = {}
        for key in self.keys:
            state, own = true.history.state(key, step), _in_pass(true, key, self.repair)
            self.is_settled &= state not in s.GOING
            if state not in s.GOING:
                self._shown[key] = _ending(true, key, self.repair)
            elif own:
                require(state != s.BLOCKED or _is_sure(true, own[0]))
                # What the stop of a whole run does to a task is not told, so it must not matter.
                causes = [true.events[cause.step] for cause in own[-1].causes]
                require(all(cause.task or cause.scope for cause in causes))
                if own[0].opens or own[0].state == s.CANCELED or (own[0].injected and own[0].state == s.FAILED):
                    self._told[key] = _ending(true, key, self.repair)

    def hold_in(self, world: World) -> bool:
        endings = self._shown | {
            key: ending
            for key, ending in self._told.items()
            if ending != s.SUCCESS or any(event.opens for event in _in_pass(world, key, self.repair))
        }
        return all(_ending(world, key, self.repair) == ending for key, ending in endings.items())

    def lines(self) -> list[str]:
        groups = defaultdict(list)
        outcomes = {key: ending for key, ending in self._shown.items() if ending in ("true", "false")}
        for key, ending in (outcomes | self._told).items():
            if ending != s.SUCCESS:
                groups[ending].append(key)
        require(sum(map(len, groups.values())) <= _MOST_NAMES and groups.keys() <= _ENDINGS.keys())
        agreement = {
            True: {"s": "", "is": "are", "itself": "themselves"},
            False: {"s": "s", "is": "is", "itself": "itself"},
        }
        return [f"{names(keys)} {_ENDINGS[end].format_map(agreement[len(keys) > 1])}." for end, keys in groups.items()]


def _above(true: World, key: str, step: int) -> set[str]:
    """A task's ancestors, up to those that have ended."""
    unsettled = {each: above for each, above in true.job.parents.items() if true.history.state(each, step) in s.GOING}
    return reachable([key], defaultdict(list, unsettled)) - {key}


def _givens(true: World, premises: _Premises, others: str, *asked: str) -> tuple[str, ...]:
    lines = selection_lines(true.scenario, true.rules)
    lines += _conditions(true, [*premises.keys, *asked], premises.repair)
    if premises.repair:
        named = true.scenario.repairs[premises.repair - 1].rerun
        lines.append(f"This is repair {premises.repair}{f', which also names {names(named)}' * bool(named)}.")
    told = premises.lines()
    rest = f"Any {'other ' * bool(told)}{others} succeeds in the end."
    return (*lines, *told, *[rest] * (not premises.is_settled))


def _finished(question: Question, kind: str, tasks: int) -> Question:
    """`tasks` is how many must be thought about."""
    return replace(question, kind=kind, level=1 if tasks <= 2 else 2 if tasks <= 5 else 3)


def _next(replay: _Replay, key: str, step: int) -> Question:
    true, above = replay.true, _above(replay.true, key, step)
    premises = _Premises(true, above, step)
    own = _in_pass(true, key, premises.repair)
    require(not own or (not own[0].injected and _is_sure(true, own[0])))
    # A task that is stuck behind a Disabled one is so only by assumption.
    require(own or _is_stuck(true, key))
    now = premises.is_settled and bool(own) and own[0].time == true.events[step].time

    def probe(world: World) -> str | None:
        moves = [event.state for event in _in_pass(world, key, premises.repair)]
        return next(iter(moves), s.BLOCKED) if premises.hold_in(world) else None

    def later_option(move: str) -> Option:
        ending = f"It ends {replay.label(move)} without starting"
        return Option(
            {s.RUNNING: "It gets its turn and starts", s.BLOCKED: f"It stays {replay.label(s.BLOCKED)} for ever"}.get(
                move, ending
            ),
            move,
        )

    told = true.events.index(own[0]) if own else true.history.last
    may_wait = now or true.result == s.RUNNING
    question = replay.choice(
        "next",
        probe,
        partial(move_option, replay) if now else later_option,
        [*MOVES, *[s.BLOCKED] * may_wait, *rare_states(true), *replay.own([s.UPSTREAM_CANCELED, s.NOT_SCHEDULED])],
        true.explain(key, told).rules,
        prompt=f"The replay has stopped. What {f'does {key} do now' if now else f'becomes of {key}'}?",
        task=key,
        pause=step,
        givens=_givens(true, premises, f"unfinished task above {key} that runs", key),
        explanation=(*_skipped_parents(true, key, step, told), judgement(true, key, told)),
        expect={"tasks": {key: expected_start(true, key)}},
    )
    return _finished(question, "next", len(above))


def _is_stuck(true: World, key: str) -> bool:
    """Whether a chain of Blocked tasks leads up to one that never ends."""
    last = true.history.last
    return any(true.states[each] in s.GOING - {s.BLOCKED} for each in _above(true, key, last))


def _skipped_parents(true: World, key: str, step: int, told: int) -> list[str]:
    """Why those of its parents that were still to be judged did not start."""
    skipped = [
        parent
        for parent in dict.fromkeys(true.job.parents[key])
        if true.history.state(parent, step) == s.BLOCKED
        and (end := true.history.latest(parent, told))
        and not end.attempt
    ]
    return [judgement(true, parent, told) for parent in skipped[:3]]


def _end_state(replay: _Replay, key: str, note: tuple[str, ...]) -> Question:
    true, above = replay.true, _above(replay.true, key, 0)
    own, premises = true.events_of(key), _Premises(true, above, 0)
    # How a task's own work goes cannot be worked out, only told, and then there is nothing left to ask.
    require(own and not own[0].injected and _is_sure(true, own[0]) and (not own[0].opens or own[-1].state == s.SUCCESS))

    def probe(world: World) -> str | None:
        state = s.SUCCESS if world.starts(key) else s.reported(world.states[key])
        return state if premises.hold_in(world) else None

    givens = (*note, *_givens(true, premises, f"task that runs, up to and including {key},", key))
    # That its own work succeeds is given, so only its judgement is tested.
    question = replace(ask_end_state(replay, key, probe, givens=givens), rule=own[0].rules[0], rules=own[0].rules)
    return _finished(question, "end-state", len(above))


def _result(replay: _Replay, note: tuple[str, ...]) -> Question:
    true = replay.true
    require(true.result != s.RUNNING and _is_sure(true, true.events[-1]))
    stop = {"run-canceled": "The whole run is canceled", "run-timed-out": "The job's own timeout is reached"}.get(
        true.events[-1].reason
    )
    premises = _Premises(true, set() if stop else set(true.job.tasks), 0)
    givens = (f"{stop} while tasks are still going.",) if stop else _givens(true, premises, "task that runs")
    question = ask_result(
        replay, lambda world: world.result if premises.hold_in(world) else None, givens=(*note, *givens)
    )
    return _finished(question, "result", len(true.job.tasks) // 2)
