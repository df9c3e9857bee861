"""Questions about when runs start. Each answer, right or wrong, is read off a calendar."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from webapp.engine.schedule.words import in_words
from webapp.engine.wording import counted
from webapp.formats.plans import plan_text
from webapp.formats.scenarios import scenario_text
from webapp.learn.asking import OPTIONS, balanced
from webapp.learn.misconceptions import CATALOGUE, Misconception
from webapp.learn.pipelines import Pipeline
from webapp.learn.question import Option, Question, Wrong
from webapp.learn.refusal import UnsuitableError, require
from webapp.learn.sketch import Sketch
from webapp.learn.timetables import HOUR, Timetable, moment, settings_in_words
from webapp.learn.world import MINUTE
from webapp.model.calendar import Calendar, CalendarRun
from webapp.model.instants import DAY
from webapp.model.scenario import Scenario

FATES = ("It starts on time", "It is queued", "It is skipped")
_APART = 5 * MINUTE
"""Offered times differ by this much, so that the minute that a trigger may take to look decides nothing."""
_MOST_TOLD = 4

Value = TypeVar("Value", int, float)


class _Case:
    def __init__(self, job: Pipeline, target: Misconception, kind: str) -> None:
        assert target.timetable
        self.rng, self.target = job.rng, target
        self.timetable: Timetable = target.timetable(job.rng, job.theme, job.level)
        self.true, self.plan = self.timetable.sketch(), self.timetable.plan
        self._beliefs = [target, *(each for each in CATALOGUE if kind in each.kinds)]

    def answers(self, probe: Callable[[Sketch], Value | None]) -> tuple[Value, dict[Value, str]]:
        """The right answer, and each wrong one with the misconception that gives it, the target's first."""
        right, wrongs = probe(self.true), dict[Value, str]()
        for belief in self._beliefs:
            assert belief.on_calendar
            if (answer := probe(belief.on_calendar(self.true))) is not None and answer != right:
                wrongs.setdefault(answer, belief.id)
            require(wrongs)
        if right is None:
            raise UnsuitableError
        return right, wrongs

    def question(
        self, prompt: str, options: dict[Value, str], right: Value, wrongs: dict[Value, str], told: Sequence[str]
    ) -> Question:
        values = list(options)
        self.rng.shuffle(values)
        return Question(
            rule=self.target.rule,
            rules=(self.target.rule,),
            prompt=prompt,
            givens=tuple(settings_in_words(self.timetable, self.true.job.triggering.triggers[0])),
            options=tuple(Option(options[value]) for value in values),
            snapshot=self.timetable.snapshot(),
            scenario=scenario_text(Scenario()),
            plan=plan_text(self.plan),
            answer=(values.index(right),),
            wrongs=tuple(Wrong((n,), wrongs[value]) for n, value in enumerate(values) if value in wrongs),
            explanation=tuple(told),
        )


def _told(run: CalendarRun) -> str:
    return f"Run {run.number}: {run.why.text}"


def _told_up_to(calendar: Calendar, nth: int) -> list[str]:
    """Why a scheduled run, and those before it, did or did not find room."""
    *before, asked = calendar.runs[: nth + 1]
    told = [_told(run) for run in (*before, asked) if run.start != run.due]
    if asked.start == asked.due:
        going = sum(run.start is not None and run.start <= asked.due < (run.end or 0) for run in before)
        told.append(
            f"Run {asked.number} finds {counted(going, 'run')} going, and the job has room for {calendar.ceiling}."
        )
    return told


def run_count(job: Pipeline, target: Misconception) -> Question:
    case = _Case(job, target, "run-count")
    plan, calendar = case.plan, case.true.calendar

    def probe(sketch: Sketch) -> int:
        return len(sketch.starts)

    right, wrongs = case.answers(probe)
    require(right > 1 and all(probe(other) == right for other in case.true.other_readings()))
    mistaken = next(iter(wrongs))
    # Most mistakes count too many. With the rest the right answer is the largest, or it would never be.
    spares = range(right - 1, -1, -1) if mistaken < right else sorted(range(right + 4), key=lambda n: abs(n - right))
    counts = balanced(job.rng, [right, mistaken], [*(n for n in wrongs if n in spares), *spares], float)
    require(len(counts) == OPTIONS)
    if plan.events:
        prompt = "How many runs start?"
        idle = [f"{moment(e.event.at, plan)}: {e.why.text}" for e in calendar.effects if e.run is None]
        told = [*map(_told, calendar.runs), *idle[:1]]
    else:
        last = moment(calendar.runs[-1].due, plan)
        prompt = f"{len(calendar.runs)} runs come due, the last at {last}. How many of them run, on time or late?"
        started = [moment(start, plan) for start in case.true.starts]
        held = [run for run in calendar.runs if run.start != run.due]
        told = [*map(_told, held[:2]), f"Runs start at {', '.join(started)}."]
    return case.question(prompt, {count: str(count) for count in counts}, right, wrongs, told)


def start_time(job: Pipeline, target: Misconception) -> Question:
    case = _Case(job, target, "start-time")
    plan, is_weekly = case.plan, case.plan.end - case.plan.start > DAY
    nth = 0 if is_weekly else job.rng.randrange(2) + (not plan.events)

    def probe(sketch: Sketch) -> float | None:
        runs = sketch.calendar.runs
        return runs[nth].start if nth < len(runs) else None

    right, wrongs = case.answers(probe)
    mistaken = next(iter(wrongs))
    require(abs(right - mistaken) >= _APART)
    if is_weekly:
        # Every day and hour is offered as often as any other, or the right ones could be told by their company.
        shifts = [wrong - right for wrong in wrongs]
        spares = [*wrongs, right + sum(shifts), right + DAY, right - HOUR]
    else:
        earliest = plan.events[0].at if plan.events else case.true.calendar.runs[nth].due
        near = [right + step * _APART for step in (1, -1, 2, -2, 3, -3, 4)]
        spares = [*wrongs, *(time for time in near if time >= earliest)]
    pool = [right, mistaken]
    for time in spares:
        pool += [time] * all(abs(time - other) >= _APART for other in pool)
    times = pool[:OPTIONS] if is_weekly else balanced(job.rng, pool[:2], pool, float)
    require(len(times) == OPTIONS)
    for other in case.true.other_readings():
        require((read := probe(other)) is not None and abs(read - right) < _APART / 2)
    ordinal = ("first", "second", "third")[nth]
    prompt = (
        f"About when does the {ordinal} run start?"
        if plan.events
        else f"When does the run that is due at {moment(case.true.calendar.runs[nth].due, plan)} start?"
    )
    told = list(map(_told, case.true.calendar.runs[: nth + 1])) if plan.events else _told_up_to(case.true.calendar, nth)
    if is_weekly:
        trigger = case.true.job.triggering.triggers[0]
        prompt, told = (
            "In January, on which day and at what time does it run, in UTC?",
            [f"{in_words(trigger)}. That is {moment(right, plan)} in UTC."],
        )
    return case.question(prompt, {time: moment(time, plan) for time in times}, right, wrongs, told)


def queued_or_skipped(job: Pipeline, target: Misconception) -> Question:
    case = _Case(job, target, "queued-or-skipped")
    nth = job.rng.randint(1, min(job.level + 1, _MOST_TOLD - 1))

    def probe(sketch: Sketch) -> int:
        run = sketch.calendar.runs[nth]
        return 1 if run.queued is not None else 2 if run.start is None else 0

    right, wrongs = case.answers(probe)
    require(all(probe(other) == right for other in case.true.other_readings()))
    runs = case.true.calendar.runs
    prompt = f"What happens to the run that is due at {moment(runs[nth].due, case.plan)}?"
    return case.question(prompt, dict(enumerate(FATES)), right, wrongs, _told_up_to(case.true.calendar, nth))
