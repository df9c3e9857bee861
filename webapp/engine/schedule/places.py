"""A job's concurrent places and its queue: which runs start, which wait, and which are skipped."""

from collections import OrderedDict
from collections.abc import Callable
from functools import partial
from heapq import heappop, heappush
from itertools import count

from msgspec import Struct
from msgspec.structs import replace

from webapp.engine.rules import Rules
from webapp.engine.schedule.behaviours import Behaviour, Behaviours
from webapp.engine.wording import counted
from webapp.model.calendar import CalendarRun, Note, Plan, Wait, Why
from webapp.model.errors import BadInputError
from webapp.model.instants import LATEST, day_of, time_of_day
from webapp.model.job import Job
from webapp.model.scenario import Start
from webapp.model.states import QUEUED, SKIPPED
from webapp.model.times import span, tidy
from webapp.model.trigger import CONTINUOUS

MAX_RUNS = 50_000
TOO_MANY = f"More than the limit of {MAX_RUNS:,} runs come due in this period. Choose a shorter one."

ENDING, EVENT, DUE, LATE_ENDING, EXPIRY = range(5)
"""The order of things within one instant."""


class Request(Struct, frozen=True):
    """A run that has come due."""

    source: str
    why: Why
    start: Start
    parameters: dict[str, str] = {}


class Places:
    def __init__(self, job: Job, plan: Plan, rules: Rules) -> None:
        self.plan, self.policies, self.zone = plan, rules.scheduling, job.triggering.timezone
        self.now: float = plan.start
        self.runs: list[CalendarRun] = []
        self.waits: list[Wait] = []
        self.notes: list[Note] = []
        self.active: dict[int, int] = {}
        """The number of the run in each place that is taken."""
        self.on_end: list[Callable[[CalendarRun], None]] = []
        self.behaviours = Behaviours(job, plan, rules, MAX_RUNS)
        self._triggering, self._rules = job.triggering, rules
        self._agenda: list[tuple[float, int, int, Callable[[], object]]] = []
        self._order = count()
        self._queue: OrderedDict[int, Request] = OrderedDict()
        self._free: list[int] = []
        self._jostled: set[int] = set()
        self._freed_at: float | None = None
        self.ceiling = job.triggering.max_concurrent_runs
        self.limit = Why(f"`max_concurrent_runs` is {self.ceiling}", ("max-concurrent-runs",))
        if self.ceiling > 1 and any(trigger.kind == CONTINUOUS for trigger in job.triggering.triggers):
            self.ceiling, self.limit = 1, Why("a continuous job has one run at a time", ("continuous",))
        elif self.ceiling > 1 and any(task.worker.kind in self.policies.serial_kinds for task in job.tasks.values()):
            self.ceiling, self.limit = 1, Why("a job with a pipeline task has one run at a time", ("pipeline-cap",))
        elif self.policies.limit_needs_queue and not job.triggering.queue:
            self.ceiling = MAX_RUNS

    def at(self, time: float, phase: int, action: Callable[[], object]) -> None:
        heappush(self._agenda, (tidy(time), phase, next(self._order), action))

    def play(self) -> None:
        while self._agenda:
            self.now, _, _, action = heappop(self._agenda)
            action()
        for number in self._queue:
            self._tell(number, "What is ahead of it never ends, so it waits for ever.")
            self._waited(number, None)

    def told(self, instant: float) -> str:
        """A time, with its day unless that is the day of the present moment."""
        instant = min(instant, LATEST)
        day = day_of(instant, self.zone)
        return time_of_day(instant, self.zone) + f" on {day}" * (day != day_of(self.now, self.zone))

    def _number(self, request: Request) -> int:
        """List a run, as skipped until it is started or queued."""
        number, now = len(self.runs) + 1, self.now
        if number > MAX_RUNS:
            raise BadInputError(TOO_MANY)
        self.runs.append(CalendarRun(number, request.source, now, None, None, now, SKIPPED, request.why))
        return number

    def request(self, request: Request) -> int:
        """Start, queue or skip a run now, and give its number."""
        number, now, policies = self._number(request), self.now, self.policies
        if not self.ceiling:
            self._tell(number, "It was skipped, because `max_concurrent_runs` is 0.", "zero-concurrent-runs")
            return number
        if len(self.active) < self.ceiling:
            if self._freed_at == now and len(self.active) + 1 == self.ceiling:
                self._tell(number, "A run ended at that very moment, and made room.", "same-instant")
            self._start(number, request)
            return number
        going = f"Run {self.active[0]} was" if self.ceiling == 1 else f"{counted(self.ceiling, 'run')} were"
        full = f"{going} still going and {self.limit.text}, so it"
        rests = (*self.limit.rules, *["same-instant"] * (self._freed_at == now))
        if request.source == "backfill" and policies.backfill_always_waits:
            self._tell(number, f"{full} waited its turn.", *rests, *["backfill-waits"] * (not self._triggering.queue))
        else:
            default = self._triggering.queue_default
            rests += ("queue-origin",) if default == "api" else ("queue-default",) if default else ()
            if not (policies.queue_of_unknown_origin if default == "api" else self._triggering.queue):
                rests += self._if_known("limit-without-queue")
                self._tell(number, f"{full} was skipped: queueing is off.", "queueing", *rests)
                return number
            self._tell(number, f"{full} was queued.", "queueing", *rests)
            if policies.longest_queued:
                self.at(now + policies.longest_queued, EXPIRY, partial(self._expire, number))
        self.runs[-1] = replace(self.runs[-1], queued=now, end=None, result=QUEUED)
        self._queue[number] = request
        return number

    def _if_known(self, rule: str) -> tuple[str, ...]:
        """A rule that only some platforms have."""
        return (rule,) * (rule in self._rules.by_id)

    def _tell(self, number: int, sentence: str, *rules: str) -> None:
        run = self.runs[number - 1]
        why = Why(f"{run.why.text} {sentence}", tuple(dict.fromkeys((*run.why.rules, *rules))), run.why.asides)
        self.runs[number - 1] = replace(run, why=why)

    def _start(self, number: int, request: Request) -> Behaviour:
        run, now = self.runs[number - 1], self.now
        if now >= LATEST:
            raise BadInputError("These runs go on past the year 2199. Make them shorter.")
        start = replace(request.start, time=int(now if self.policies.start_time_follows_queue else run.due))
        behaviour = self.behaviours.of(number, start, request.parameters)
        lane = heappop(self._free) if self._free else len(self.active)
        self.active[lane] = number
        end = None if behaviour.length is None else tidy(now + behaviour.length)
        scenario, why = replace(behaviour.scenario, start=start), run.why
        if run.queued is not None:
            why = replace(why, asides=(*why.asides, *self._if_known("queued-start-time")))
        self.runs[number - 1] = replace(
            run, start=now, end=end, result=behaviour.result, scenario=scenario, lane=lane, why=why
        )
        if behaviour.overdue:
            self._tell(number, behaviour.overdue.text, *behaviour.overdue.rules)
        if end is not None:
            self.at(end, ENDING if self.policies.ending_comes_first else LATE_ENDING, partial(self._end, lane))
        elif request.source == CONTINUOUS:
            self._tell(number, "It never ends, so no other follows.")
        else:
            self._tell(number, "It never ends, so it never gives up its place.")
        return behaviour

    def _end(self, lane: int) -> None:
        ended = self.runs[self.active.pop(lane) - 1]
        heappush(self._free, lane)
        self._freed_at = self.now
        self._admit(ended.number)
        for listener in self.on_end:
            listener(ended)

    def _admit(self, ended: int) -> None:
        if self._queue:
            contested = len(self._queue) > 1
            number, request = self._queue.popitem(last=not self.policies.queue_is_in_order)
            rules = ["queue-order"] * (contested or number in self._jostled)
            if contested:
                self._jostled.update((next(iter(self._queue)), next(reversed(self._queue))))
            waited = span(self.now - self.runs[number - 1].due)
            self._tell(number, f"It started {waited} later, when run {ended} ended.", *rules)
            self._waited(number, self.now)
            self._start(number, request)

    def _expire(self, number: int) -> None:
        if self._queue.pop(number, None):
            limit = span(self.policies.longest_queued)
            self._tell(number, f"No place came free within {limit}, so it never ran.", "queue-limit", "queue-expiry")
            self._waited(number, self.now)
            self.runs[number - 1] = replace(self.runs[number - 1], end=self.now, result=self.policies.expired_gives)

    def _waited(self, number: int, until: float | None) -> None:
        run = self.runs[number - 1]
        self.waits.append(Wait("queue", run.due, until, run.why, number))
