"""How each run of a calendar goes. The simulator is asked once for each way that a run can go."""

from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from webapp.engine.references import Path, control_texts, references_in, texts_of
from webapp.engine.rules import Rules
from webapp.engine.simulate import simulate
from webapp.engine.started import start_value
from webapp.engine.wording import narrate
from webapp.model.calendar import Mishap, Plan, Why
from webapp.model.errors import BadInputError
from webapp.model.instants import local
from webapp.model.job import Job
from webapp.model.scenario import DEFAULT_DURATION, UNSCRIPTED, Scenario, Script, Start
from webapp.model.states import FAILED, GOING, RUNNING
from webapp.model.times import tidy
from webapp.model.trace import Trace

MAX_STEPS = 200_000
"""Added up over the runs of one calendar that go differently."""

_LIMITS = ("completion-timeout", "waiting-timeout", "timed-out", "run-timed-out")
_AS_PLANNED = Mishap(0)
_unlimited = partial(replace, timeout=0, waiting=None, completion=None)


class Behaviour(Struct, frozen=True):
    scenario: Scenario
    result: str
    length: float | None
    """None if it never ends."""
    guesses: bool
    """It took a default for something that only a real run could know."""
    root_length: float = 0
    """Until the last task with no parents, other than a finalizer, has ended."""
    overdue: Why | None = None
    """The limit on time that it failed by."""


class Behaviours:
    def __init__(self, job: Job, plan: Plan, rules: Rules, most_runs: int) -> None:
        self._job, self._plan, self._rules = job, plan, rules
        self._steps = 0
        self._mishaps = [_AS_PLANNED] * (most_runs + 1 if plan.mishaps else 0)
        for mishap in plan.mishaps:
            last = min(max(mishap.run, mishap.through), most_runs)
            self._mishaps[mishap.run : last + 1] = [mishap] * (last + 1 - mishap.run)
        self._steering: dict[tuple[tuple[str, str], ...], list[Path]] = {}
        self._minds_the_clock = _has_deadlines(job)
        self.known: dict[tuple[object, ...], Behaviour] = {}

    def of(self, number: int, start: Start, parameters: dict[str, str]) -> Behaviour:
        mishap = self._mishaps[number] if self._mishaps else _AS_PLANNED
        given = tuple(parameters.items())
        if given not in self._steering:
            every = self._job.parameters | self._plan.scenario.parameters | parameters
            self._steering[given] = _steering(self._job, every)
        values = (start_value(start, path) for path in self._steering[given])
        clock = self._minds_the_clock and local(start.time or 0, self._job.triggering.timezone).time()
        key = (mishap.duration, mishap.do, mishap.task, start.trigger, given, clock, *values)
        if key not in self.known:
            self.known[key] = self._find(mishap, start, parameters)
        return self.known[key]

    def _find(self, mishap: Mishap, start: Start, parameters: dict[str, str]) -> Behaviour:
        job, scenario = self._job, self._plan.scenario
        scenario = replace(scenario, start=start, parameters=scenario.parameters | parameters)
        if start.backfill is not None:
            scenario = replace(scenario, only=None)
        duration = self._plan.duration if mishap.duration is None else mishap.duration
        victim = mishap.task
        if duration is not None or mishap.do != "succeed":
            smooth = {key: script.without_faults() for key, script in scenario.tasks.items()}
            plain = replace(scenario, tasks=smooth, cancel_run_at=None, interventions=(), repairs=())
            trace = self._simulate(_without_timeouts(job), plain)
            worked = [e.task for e in trace.events if e.task and e.attempt and not e.scope]
            victim = victim or next((key for key in reversed(worked) if not job.tasks[key].condition), "")
            if duration is not None and trace.end:
                scenario = replace(scenario, tasks=_stretched(job, scenario.tasks, duration / trace.end))
        if mishap.do != "succeed" and victim:
            script = replace(scenario.tasks.get(victim, UNSCRIPTED), attempts=(mishap.do,))
            scenario = replace(scenario, tasks=scenario.tasks | {victim: script})
        elif start.trigger == "continuous":
            # A pipeline that a continuous job starts runs continuously too, until something stops it.
            endless = Script(attempts=("hang",))
            pipelines = (key for key, task in job.tasks.items() if task.kind == "pipeline_task")
            hung = {key: scenario.tasks.get(key, UNSCRIPTED).over(endless) for key in pipelines}
            scenario = replace(scenario, tasks=scenario.tasks | hung)
        trace = self._simulate(job, scenario)
        # Stretched tasks can add up to a few microseconds more or less than was asked for.
        length = None if trace.result == RUNNING else tidy(round(trace.end, 2))
        overdue = _overdue(trace, self._rules)
        return Behaviour(scenario, trace.result, length, bool(trace.choices), root_length(job, trace), overdue)

    def _simulate(self, job: Job, scenario: Scenario) -> Trace:
        trace = simulate(job, scenario, rules=self._rules)
        self._steps += len(trace.events)
        if self._steps > MAX_STEPS:
            raise BadInputError(
                f"Too many of these runs go differently: together they pass the limit of {MAX_STEPS:,} steps. "
                "Choose a shorter period."
            )
        return trace


def _overdue(trace: Trace, rules: Rules) -> Why | None:
    """A limit can fail a run that nothing was done to, and where its state is a plain failure that does not tell."""
    if trace.result == FAILED:
        for step, event in enumerate(trace.events):
            if event.reason in _LIMITS and event.state not in GOING:
                return Why("".join(narrate(trace.events, step, rules)), event.rules)
    return None


def root_length(job: Job, trace: Trace) -> float:
    times = (e.time for e in trace.events if e.task and e.attempt and not e.scope and job.parents.get(e.task) == [])
    return tidy(round(max(times, default=0), 2))


def _steering(job: Job, parameters: dict[str, str]) -> list[Path]:
    """The references that an If/else or For each can get to see, here or in a job that this one calls."""
    texts = [text for task in job.tasks.values() for text in (*control_texts(task), *control_texts(task.worker))]
    for task in job.tasks.values():
        if task.worker.child and any(t.condition or t.for_each or t.child for t in task.worker.child.tasks.values()):
            texts += [*texts_of(task), *parameters.values()]
    paths = {path for text in texts for path in references_in(text)}
    named = [parameters.get(path[-1], "") for path in paths if path[:2] == ("job", "parameters")]
    return sorted(paths.union(*map(references_in, named)))


def _has_deadlines(job: Job) -> bool:
    tasks = (each for task in job.tasks.values() for each in (task, task.worker))
    return any(task.completion or (task.child and _has_deadlines(task.child)) for task in tasks)


def _without_timeouts(job: Job) -> Job:
    tasks = {}
    for key, task in job.tasks.items():
        worker = _unlimited(task.worker, child=task.worker.child and _without_timeouts(task.worker.child))
        tasks[key] = _unlimited(task, for_each=replace(task.for_each, task=worker)) if task.for_each else worker
    return replace(job, timeout=0, tasks=tasks)


def _stretched(job: Job, scripts: dict[str, Script], factor: float) -> dict[str, Script]:
    def stretch(script: Script, child: Job | None) -> Script:
        duration = DEFAULT_DURATION if script.duration is None else script.duration
        return replace(
            script,
            duration=tidy(duration * factor),
            iterations={n: stretch(own, None) if own.duration else own for n, own in script.iterations.items()},
            tasks=_stretched(child, script.tasks, factor) if child else script.tasks,
        )

    stretched = dict(scripts)
    for key, task in job.tasks.items():
        script = scripts.get(key, UNSCRIPTED)
        if task.for_each:
            script = script.over(stretched.pop(task.worker.key, UNSCRIPTED))
        if not task.condition:
            stretched[key] = stretch(script, task.worker.child)
    return stretched
