"""Which trigger fits. Every option is tried on the same events, and only one may start the runs that are wanted."""

from itertools import accumulate
from random import Random

from msgspec import Struct

from webapp.engine.wording import names
from webapp.formats.plans import plan_text
from webapp.formats.scenarios import scenario_text
from webapp.learn.misconceptions import CATALOGUE
from webapp.learn.pipelines import Pipeline
from webapp.learn.question import Option, Question, Wrong
from webapp.learn.refusal import require
from webapp.learn.sketch import Sketch
from webapp.learn.themes import Theme
from webapp.learn.timetables import (
    HOUR,
    INTERVAL,
    QUIET,
    Timetable,
    events_in_words,
    moment,
    morning,
    on_cron,
    on_files,
    on_tables,
    tables_of,
)
from webapp.learn.world import MINUTE
from webapp.model.calendar import NEW_FILE, OVERWRITTEN_FILE, TABLE_COMMIT, Occurrence, Plan
from webapp.model.job import Settings
from webapp.model.scenario import Scenario

_SOON = 15


class Wish(Struct, frozen=True):
    story: str
    plan: Plan
    ready: list[int]
    """One run should start soon after each of these, and no other."""
    candidates: dict[str, Settings]

    def is_met(self, sketch: Sketch) -> bool:
        starts = sketch.starts
        pairs = zip(self.ready, starts, strict=False)
        return len(starts) == len(self.ready) and all(0 <= start - at <= _SOON * MINUTE for at, start in pairs)


def _hourly(minute: int) -> dict[str, Settings]:
    return {f"A schedule that is due every hour, at {minute} minutes past": on_cron(f"0 {minute} * * * ?")}


def _for_files(rng: Random, theme: Theme, minute: int) -> dict[str, Settings]:
    wait = rng.choice((8, 10, 12))
    return _hourly(minute) | {
        "File arrival, with neither of the waiting options": on_files(theme),
        f"File arrival, with Wait after last change of {wait}m": on_files(theme, **{QUIET: wait * MINUTE}),
        f"File arrival, with Minimum time between triggers of {wait}m": on_files(theme, **{INTERVAL: wait * MINUTE}),
    }


def _batches(rng: Random, theme: Theme) -> Wish:
    start = morning(rng)
    firsts = (start + rng.randint(5, 20) * MINUTE, start + rng.randint(95, 110) * MINUTE)
    batches = [
        list(accumulate(rng.choices((3 * MINUTE, 5 * MINUTE), k=rng.randint(1, 2)), initial=at)) for at in firsts
    ]
    events = tuple(Occurrence(at, NEW_FILE) for batch in batches for at in batch)
    story = "Files come in batches, at no fixed time. "
    story += f"One run should start for each batch, within {_SOON} minutes of its last file."
    plan = Plan(start, start + 3 * HOUR, events, MINUTE)
    return Wish(story, plan, [batch[-1] for batch in batches], _for_files(rng, theme, rng.choice((30, 40))))


def _replaced(rng: Random, theme: Theme) -> Wish:
    start, minute = morning(rng), rng.choice((10, 20, 30, 40))
    ready = [start + hour * HOUR + (minute - rng.randint(2, 6)) * MINUTE for hour in range(3)]
    story = f"A supplier replaces the same file every hour. One run should start within {_SOON} minutes each time."
    plan = Plan(start, start + 3 * HOUR, tuple(Occurrence(at, OVERWRITTEN_FILE) for at in ready), MINUTE)
    return Wish(story, plan, ready, _for_files(rng, theme, minute))


def _tables(rng: Random, theme: Theme) -> Wish:
    start, tables, wants_both = morning(rng), tables_of(theme, 2), rng.random() < 0.5
    times = list(accumulate(rng.choices((20 * MINUTE, 25 * MINUTE, 40 * MINUTE), k=4), initial=start))[1:]
    names = [*rng.sample(tables, 2), *rng.sample(tables, 2)]
    events = tuple(Occurrence(at, TABLE_COMMIT, name) for at, name in zip(times, names, strict=True))
    when = "each time that both have new data, and not before" if wants_both else "each time that either has new data"
    story = f"Other jobs write two tables, at no fixed time. One run should start within {_SOON} minutes {when}."
    candidates = _hourly(rng.choice((10, 30, 50))) | {
        "Table update on both tables, with ALL_UPDATED": on_tables(tables, "ALL_UPDATED"),
        "Table update on both tables, with ANY_UPDATED": on_tables(tables, "ANY_UPDATED"),
        f"Table update on {tables[0]} alone": on_tables(tables[:1], "ANY_UPDATED"),
    }
    return Wish(story, Plan(start, start + 3 * HOUR, events, MINUTE), times[1::2] if wants_both else times, candidates)


def which_trigger(job: Pipeline, rule: str) -> Question:
    wish = job.rng.choice((_batches, _replaced, _tables, _tables))(job.rng, job.theme)
    labels = job.rng.sample(list(wish.candidates), len(wish.candidates))
    timetables = [Timetable(job.theme, wish.candidates[label], wish.plan) for label in labels]
    sketches = [each.sketch() for each in timetables]
    met = list(map(wish.is_met, sketches))
    require(sum(met) == 1)
    for sketch, fits in zip(sketches, met, strict=True):
        require(all(wish.is_met(other) == fits for other in sketch.other_readings()))

    def told(sketch: Sketch) -> str:
        times = names(moment(start, wish.plan) for start in sketch.starts)
        return f"runs start at {times}." if times else "no run starts."

    def wrong(position: int) -> Wrong:
        sketch = sketches[position]
        beliefs = (each.id for each in CATALOGUE if each.on_calendar and wish.is_met(each.on_calendar(sketch)))
        return Wrong((position,), next(beliefs, ""), f"With that trigger, {told(sketch)}")

    right = met.index(True)
    return Question(
        rule=rule,
        rules=(rule,),
        prompt="Which trigger starts the runs that are wanted, and no others?",
        givens=(wish.story, *events_in_words(wish.plan)),
        options=tuple(map(Option, labels)),
        snapshot=timetables[right].snapshot(),
        scenario=scenario_text(Scenario()),
        plan=plan_text(wish.plan),
        answer=(right,),
        wrongs=tuple(wrong(position) for position, fits in enumerate(met) if not fits),
        explanation=tuple(
            f"{labels[n]}: {told(sketches[n])}" for n in sorted(range(len(met)), key=lambda n: not met[n])
        ),
    )
