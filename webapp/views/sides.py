"""Runs drawn side by side, for the pages that compare runs, versions, fixes and platforms."""

from collections.abc import Iterable

from flask import render_template
from msgspec import Struct

from webapp.diagram.looks import Frames, Look
from webapp.diagram.picture import Picture, card_id, picture_of
from webapp.engine.explain import Explanation, explain_steps, explain_task
from webapp.engine.history import History
from webapp.engine.platforms import rules_for
from webapp.formats.snapshot import Snapshot, linked
from webapp.model.job import Job
from webapp.model.scenario import Scenario
from webapp.views.bench import Bench, stored_scenario
from webapp.views.chips import Chip, chips_of
from webapp.views.playback import history_of


class Side(Struct, frozen=True):
    title: str
    run_id: str | None
    job: Job
    history: History
    picture: Picture
    looks: dict[str, Look]
    chips: list[Chip]
    result: Explanation
    tasks: dict[str, Explanation]


def side_of(
    title: str, passes: tuple[Snapshot, ...], scenario: str, history: History | None = None, run_id: str | None = None
) -> Side:
    history, job, scripted = history or history_of(passes, scenario), linked(passes[-1]), stored_scenario(scenario)
    # Side by side there is more height than width.
    return side_showing(title, job, history, scripted, picture_of(job, top_down=True), job.tasks, run_id)


def side_showing(
    title: str,
    job: Job,
    history: History,
    scripted: Scenario,
    picture: Picture,
    explained: Iterable[str],
    run_id: str | None = None,
) -> Side:
    rules = rules_for(job.platform, () if history.trace.origin else scripted.other_readings)
    return Side(
        title,
        run_id,
        job,
        history,
        picture,
        Frames(history.trace, picture, rules).at(history.last),
        [] if history.trace.origin else chips_of(scripted, job, rules, history.trace),
        explain_steps(history, rules, [history.last]),
        {key: explain_task(history, job, rules, key, history.last) for key in explained},
    )


def side_by_side(template: str, bench: Bench, left: Side, right: Side, **context: object) -> str:
    differing = [key for key, why in left.tasks.items() if key in right.tasks and right.tasks[key].state != why.state]
    unmatched = sorted(left.tasks.keys() ^ right.tasks.keys())
    marks = dict.fromkeys(map(card_id, left.tasks | right.tasks), " kept" * bool(differing))
    marks |= dict.fromkeys(map(card_id, (*differing, *unmatched)), " differs")
    return render_template(
        template,
        bench=bench,
        rules=bench.rules,
        sides=(left, right),
        differing=differing,
        unmatched=unmatched,
        marks=marks,
        **context,
    )
