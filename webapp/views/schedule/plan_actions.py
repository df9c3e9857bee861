"""What the calendar's gestures do. They change the plan in the address, and never the job."""

from collections.abc import Iterator

from msgspec.structs import replace

from webapp.diagram.axis import HOUR, Axis
from webapp.engine.schedule.calendar import calendar_of
from webapp.formats.plans import plan_from_text, plan_text
from webapp.formats.setting_edits import whole_number
from webapp.model.calendar import Backfill, Calendar, Mishap, Plan
from webapp.model.errors import BadInputError
from webapp.model.instants import DAY, LATEST, read_instant
from webapp.model.times import read_seconds
from webapp.model.trigger import UNITS
from webapp.views.bench import Action, Bench, Form
from webapp.views.schedule.first_plan import LENGTHS, midnight
from webapp.views.schedule.tab import Tab

SLOWER = 3


def _tab(bench: Bench) -> Tab:
    tab = Tab(bench)
    if tab.triggering.problems:
        raise BadInputError(f"Mend the trigger first. {tab.fault}")
    return tab


def _use(bench: Bench, tab: Tab, plan: Plan) -> Calendar:
    """Refuses a plan that has no calendar. A mishap stays with its run, though runs may be added before it."""
    plan = plan_from_text("The plan", plan_text(plan))
    calendar = calendar_of(bench.job, plan)
    if plan.mishaps and plan.mishaps == tab.plan.mishaps and not tab.fault:
        numbers = {(run.due, run.source): run.number for run in reversed(calendar.runs)}
        moves = {run.number: numbers.get((run.due, run.source), run.number) - run.number for run in tab.calendar.runs}
        moved = tuple(
            replace(each, run=each.run + by, through=each.through and each.through + by)
            for each in plan.mishaps
            for by in [moves.get(each.run, 0)]
        )
        plan = replace(plan, mishaps=moved)
    bench.look(plan=plan_text(plan))
    return calendar


def start_again(bench: Bench, _form: Form | None = None) -> None:
    bench.look(plan="", since=None, until=None, pick="", row=0)


def _moment(tab: Tab, text: str) -> int:
    """Seconds from a click, or a date and time from a field."""
    is_seconds = text.isascii() and text.isdecimal() and len(text) <= 10
    moment = int(text) if is_seconds else read_instant(text, tab.axis.zone)
    if not tab.plan.start <= moment < tab.plan.end:
        period = f"{tab.axis.moment(tab.plan.start)} to {tab.axis.moment(tab.plan.end)}"
        raise BadInputError(f"That is outside the calendar, which goes from {period}.")
    return moment


def _position(text: str, among: tuple[object, ...]) -> int:
    return whole_number(text, 0, len(among) - 1, "That is no longer on the calendar.")


def add_event(bench: Bench, form: Form) -> None:
    tab = _tab(bench)
    tool = next((tool for tool in (*tab.tools, *tab.more_tools) if tool.id == form["what"]), None)
    if tool is None:
        raise BadInputError("Choose a kind of event first.")
    _use(bench, tab, replace(tab.plan, events=(*tab.plan.events, tool.at(_moment(tab, form["at"])))))
    bench.look(pick="")


def move_event(bench: Bench, form: Form) -> None:
    tab = _tab(bench)
    events = list(tab.plan.events)
    n = _position(form["event"], tab.plan.events)
    if "by" in form:
        moment = events[n].at + whole_number(form["by"], -LENGTHS[-1], LENGTHS[-1], "That is too far.")
        events[n] = replace(events[n], at=int(min(max(moment, tab.axis.start), tab.axis.end - tab.snap)))
    else:
        events[n] = replace(events[n], at=_moment(tab, form["at"]))
    _use(bench, tab, replace(tab.plan, events=tuple(events)))
    bench.look(pick=f"event-{n}")


def remove_event(bench: Bench, form: Form) -> None:
    tab = _tab(bench)
    events = tab.plan.events
    n = _position(form["event"], events)
    _use(bench, tab, replace(tab.plan, events=events[:n] + events[n + 1 :]))
    bench.look(pick="")


def clear(bench: Bench, _form: Form) -> None:
    tab = _tab(bench)
    _use(bench, tab, replace(tab.plan, events=(), mishaps=()))
    bench.look(pick="")


def set_duration(bench: Bench, form: Form) -> None:
    tab, typed = _tab(bench), form["value"].strip()
    _use(bench, tab, replace(tab.plan, duration=read_seconds(typed) if typed else None))


def toggle_reading(bench: Bench, form: Form) -> None:
    tab = _tab(bench)
    scenario = tab.plan.scenario
    readings = tuple(sorted(set(scenario.other_readings) ^ {form["rule"]}))
    _use(bench, tab, replace(tab.plan, scenario=replace(scenario, other_readings=readings)))


def _without(mishaps: tuple[Mishap, ...], number: int) -> Iterator[Mishap]:
    for each in mishaps:
        last = max(each.run, each.through)
        for first, final in ((each.run, min(last, number - 1)), (max(each.run, number + 1), last)):
            if first <= final:
                yield replace(each, run=first, through=final if final > first else 0)


def change_run(bench: Bench, form: Form) -> None:
    """`how` is `fail`, `hang` or `slow`, which undo themselves; or `duration`, with a `value`."""
    tab = _tab(bench)
    number = whole_number(form["run"], 1, len(tab.calendar.runs), "That run is no longer on the calendar.")
    run, mishap = tab.calendar.runs[number - 1], replace(tab.mishap_of(number), run=number, through=0)
    match form["how"]:
        case "fail" | "hang" as how:
            mishap = replace(mishap, do="succeed" if mishap.do == how else how)
        case "slow":
            usual = tab.plan.duration or (run.end - run.start if run.end and run.start else HOUR / SLOWER)
            mishap = replace(mishap, duration=None if mishap.duration else round(SLOWER * usual))
        case "duration":
            mishap = replace(mishap, duration=read_seconds(form["value"]) if form["value"].strip() else None)
        case _:
            raise BadInputError("A run can be slow, fail or hang.")
    own = () if mishap == Mishap(number) else (mishap,)
    mishaps = sorted((*_without(tab.plan.mishaps, number), *own), key=lambda each: each.run)
    _use(bench, tab, replace(tab.plan, mishaps=tuple(mishaps)))


def remove_mishap(bench: Bench, form: Form) -> None:
    tab = _tab(bench)
    mishaps = tab.plan.mishaps
    n = _position(form["mishap"], mishaps)
    _use(bench, tab, replace(tab.plan, mishaps=mishaps[:n] + mishaps[n + 1 :]))


def _show(bench: Bench, tab: Tab, start: int, end: int) -> None:
    """The plan grows to take in what is shown. If that makes too many runs, it starts afresh there."""
    plan = tab.plan
    try:
        _use(bench, tab, replace(plan, start=min(plan.start, start), end=max(plan.end, end)))
    except BadInputError:
        _use(bench, tab, Plan(start, end, duration=plan.duration, scenario=plan.scenario))
        bench.notices.append("The calendar had grown too long, so it starts afresh here. Back returns to it.")
    bench.look(since=start, until=end, row=0, pick="" if start < plan.start else tab.pick)


def _later(axis: Axis, moment: float, seconds: float) -> int:
    """From midnight to midnight, though a day in between may have 23 or 25 hours."""
    if abs(seconds) >= DAY - HOUR and moment == midnight(moment, axis.zone):
        return midnight(moment, axis.zone, round(seconds / DAY))
    return int(moment + seconds)


def step(bench: Bench, form: Form) -> None:
    tab = _tab(bench)
    axis = tab.axis
    if form["way"] == "next":
        _show(bench, tab, int(axis.end), _later(axis, axis.end, axis.length))
    else:
        _show(bench, tab, _later(axis, axis.start, -axis.length), int(axis.start))


def zoom(bench: Bench, form: Form) -> None:
    """Around what is selected, or else from the same start."""
    tab = _tab(bench)
    axis, length = tab.axis, tab.lengths[form["way"] == "out"] if "way" in form else None
    if "value" in form:
        length = whole_number(form["value"], LENGTHS[0], LENGTHS[-1], "That is not one of the lengths.")
    if length is None:
        return
    focus = tab.run.due if tab.run else tab.effect.event.at if tab.effect else tab.wait.start if tab.wait else None
    start = axis.start if focus is None else focus - length / 3
    wide = Axis(start - length, start, axis.zone)
    rounded = max(wide.round_moments(min(wide.step(8), DAY)), default=start)
    start = max(tab.plan.start, min(rounded, tab.plan.end - length))
    _show(bench, tab, int(start), _later(axis, start, length))


def _move_plan(bench: Bench, tab: Tab, start: int) -> None:
    """Everything moves alike, so that the same story is told on another day."""
    plan, by = tab.plan, start - int(tab.axis.start)
    events = tuple(replace(event, at=event.at + by) for event in plan.events)
    backfill = plan.backfill and replace(plan.backfill, at=None)
    until = _later(tab.axis, start, tab.axis.length)
    end = max(plan.end + by, until)
    _use(bench, tab, replace(plan, start=plan.start + by, end=end, events=events, backfill=backfill))
    bench.look(since=start, until=until, row=0, pick="")


def go_to_day(bench: Bench, form: Form) -> None:
    tab = _tab(bench)
    day = form["value"].strip()
    read_instant(day)
    _move_plan(bench, tab, read_instant(f"{day[:10]}T{tab.axis.time(tab.axis.start)}", tab.axis.zone))


def go_to_clock_change(bench: Bench, _form: Form) -> None:
    tab = _tab(bench)
    axis, zone = tab.axis, tab.triggering.timezone
    changes = Axis(axis.end, min(axis.end + 400 * DAY, LATEST), zone).clock_changes()
    if not changes:
        raise BadInputError(f"The clocks do not change in {zone} in the year after this.")
    start, days = changes[0].at - axis.length / 2, axis.length > DAY
    _move_plan(
        bench, tab, midnight(start, axis.zone) if days else int(start // HOUR * HOUR if axis.length > HOUR else start)
    )


def backfill(bench: Bench, form: Form) -> None:
    tab = _tab(bench)
    if form["unit"] not in UNITS:
        raise BadInputError("Choose a unit for the interval.")
    interval = whole_number(form["interval"].strip(), 1, 10**4, "The interval is a whole number, 1 or more.")
    start, end = (read_instant(form[name]) for name in ("start", "end"))
    asked = Backfill(start, end, interval * UNITS[form["unit"]], form["parameter"], form["reference"])
    # The example's mishaps would only muddle it.
    mishaps = tab.plan.mishaps if bench.view.plan else ()
    calendar = _use(bench, tab, replace(tab.plan, backfill=asked, mishaps=mishaps))
    last = max((run.end or 0 for run in calendar.runs if run.source == "backfill"), default=0)
    length = next((length for length in LENGTHS if tab.plan.start + length >= last), LENGTHS[-1])
    _show(bench, Tab(bench), tab.plan.start, tab.plan.start + length)
    bench.look(pick="")


def remove_backfill(bench: Bench, _form: Form) -> None:
    tab = _tab(bench)
    _use(bench, tab, replace(tab.plan, backfill=None))


PLAN_ACTIONS: dict[str, Action] = {
    "add-event": add_event,
    "move-event": move_event,
    "remove-event": remove_event,
    "clear": clear,
    "start-again": start_again,
    "duration": set_duration,
    "reading": toggle_reading,
    "change-run": change_run,
    "remove-mishap": remove_mishap,
    "step": step,
    "zoom": zoom,
    "go-to-day": go_to_day,
    "clock-change": go_to_clock_change,
    "backfill": backfill,
    "remove-backfill": remove_backfill,
}
