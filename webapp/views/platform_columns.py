"""What Compare platforms shows of each platform: its run, the part that is drawn, and the tasks explained."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from webapp.check.asking import Shown
from webapp.check.beyond import beyond_the_solver
from webapp.diagram.part import tasks_among
from webapp.diagram.picture import card_id, picture_of
from webapp.engine.platforms import rules_for
from webapp.engine.rules import Rules
from webapp.formats.converting.comparison import Comparison, Played, compared
from webapp.formats.converting.jobs import conversion_of
from webapp.formats.scenarios import scenario_text
from webapp.formats.snapshot import Snapshot, linked
from webapp.model.errors import BadInputError
from webapp.model.job import Job
from webapp.views.bench import Bench, stored_scenario
from webapp.views.playback import history_of
from webapp.views.sides import Side, side_showing

MOST_DRAWN = 40
"""Of a larger job, only what lies around the first differences is drawn."""
MOST_ROWS = 8
_FEW = 3


class Column(Struct, frozen=True):
    """One platform on the page."""

    rules: Rules
    side: Side | None = None
    marks: dict[str, str] = {}
    tally: dict[str, int] = {}
    comparison: Comparison | None = None
    rows: list[str] = []
    """The tasks that are explained, by their keys in the original."""
    further: list[Shown] = []
    fault: str = ""

    @property
    def differs(self) -> bool:
        return self.comparison is not None and bool(self.comparison.causes or self.comparison.differs(None))


def _played(snapshot: Snapshot, scenario: str) -> Played:
    return Played(linked(snapshot), stored_scenario(scenario), history_of((snapshot,), scenario))


@lru_cache(maxsize=12)
def _comparison(snapshot: Snapshot, platform: str, scenario: str) -> Comparison:
    return compared(conversion_of(snapshot, platform), _played(snapshot, scenario))


@lru_cache(maxsize=32)
def _further(snapshot: Snapshot, platform: str) -> list[Shown]:
    return beyond_the_solver(conversion_of(snapshot, platform))


def _around_differences(job: Job, comparisons: Iterable[Comparison]) -> set[str]:
    if len(job.tasks) <= MOST_DRAWN:
        return set(job.tasks)
    firsts = list(dict.fromkeys(key for each in comparisons for key in list(each.causes.values())[:1]))
    return {near for key in firsts for near in (key, *job.parents[key][:_FEW], *job.children[key][: _FEW - 1])}


def _column(run: Played, drawn: set[str], explained: Iterable[str], marks: dict[str, str]) -> Column:
    tasks = tasks_among(run.job, drawn or set(list(run.job.tasks)[:1]))
    picture = picture_of(replace(run.job, tasks=tasks), top_down=True, compact=True)
    side = side_showing(run.rules.label, run.job, run.history, run.scenario, picture, explained)
    return Column(run.rules, side, {card_id(key): mark for key, mark in marks.items()}, Counter(run.states.values()))


def _marks(comparison: Comparison) -> dict[str, str]:
    return dict.fromkeys(comparison.renamed, " again") | dict.fromkeys(comparison.causes, " differs")


def _rows(comparison: Comparison, in_full: str | None) -> list[str]:
    """One that ends the same is explained too if it might not have, in another order."""
    rows = list(dict.fromkeys([*comparison.causes, *comparison.by_order]))
    return rows if in_full == comparison.conversion.platform else rows[:MOST_ROWS]


def _other_column(bench: Bench, comparison: Comparison, drawn: set[str], in_full: str | None) -> Column:
    conversion, rows = comparison.conversion, _rows(comparison, in_full)
    keys, job = conversion.keys, conversion.job
    shown = {keys[key] for key in drawn}
    near = {parent for key in shown for parent in job.parents[key][:_FEW]}
    shown |= set(conversion.added) if len(drawn) == len(bench.job.tasks) else near.intersection(conversion.added)
    marks = dict.fromkeys(conversion.added, " added") | {keys[key]: mark for key, mark in _marks(comparison).items()}
    column = _column(comparison.other, shown, (keys[key] for key in rows), marks)
    return replace(column, comparison=comparison, rows=rows, further=_further(bench.snapshot, conversion.platform))


def columns_of(bench: Bench, chosen: list[str], in_full: str | None) -> tuple[list[Column], set[str]]:
    """The job's own is first, and with them come the keys drawn. `in_full` names one whose rows are not cut short."""
    scenario, comparisons, faults = scenario_text(bench.view.scenario), {}, {}
    own = _played(bench.snapshot, scenario)
    for name in chosen:
        try:
            comparisons[name] = _comparison(bench.snapshot, name, scenario)
        except BadInputError as error:
            faults[name] = Column(rules_for(name), fault=str(error))
    drawn = _around_differences(bench.job, comparisons.values())
    others = [faults.get(name) or _other_column(bench, comparisons[name], drawn, in_full) for name in chosen]
    every_mark = (pair for each in comparisons.values() for pair in _marks(each).items())
    marks = dict(sorted(every_mark, key=lambda pair: pair[1] == " differs"))
    return [_column(own, drawn, {key for each in others for key in each.rows}, marks), *others], drawn
