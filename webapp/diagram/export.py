"""A diagram as a file of its own, with literal colours and a legend."""

from functools import cache

from jinja2 import Environment, PackageLoader

from webapp.diagram.icons import symbols
from webapp.diagram.lettering import fitted, printable, width_of
from webapp.diagram.looks import Frames, design_looks, state_look
from webapp.diagram.palette import COLOURS, STATE_STYLES
from webapp.diagram.picture import MARGIN, picture_of
from webapp.engine.platforms import rules_for
from webapp.model.job import Job
from webapp.model.scenario import Scope
from webapp.model.states import RUNNING
from webapp.model.times import clock
from webapp.model.trace import Trace

_HEADING, _LEGEND = 44, 40


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("webapp.templates", ""), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    environment.globals["state_styles"] = STATE_STYLES
    environment.filters["printable"] = printable
    return environment


def standalone_svg(
    job: Job, trace: Trace | None = None, *, step: int | None = None, scope: Scope = (), top_down: bool = False
) -> str:
    """`job` is the job that runs in `scope`. Without a step, the end of the trace is shown."""
    rules, picture = rules_for(job.platform), picture_of(job, top_down)
    heading = job.name
    if trace is None:
        looks = design_looks(job, picture, rules)
    else:
        step = len(trace.events) - 1 if step is None else step
        looks = Frames(trace, picture, rules, scope).at(step)
        ended = step == len(trace.events) - 1 and trace.result != RUNNING and not scope
        moment = rules.states[trace.result].label if ended else f"at {clock(trace.events[step].time)}"
        heading = f"{heading}: {moment}" if heading else moment
    shown = {looks[card.id].state for card in picture.cards}
    legend, x = [], MARGIN
    for state in filter(shown.__contains__, STATE_STYLES):
        look = state_look(state, rules)
        width = round(width_of(look.word, 12)) + 40
        legend.append((look, x, width))
        x += width + 10
    width = max(picture.width, x + MARGIN - 10, min(600, round(width_of(heading, 16)) + 2 * MARGIN))
    icons = [name for card in picture.cards for name in (card.icon, card.nested_icon, looks[card.id].glyph) if name]
    return (
        _templates()
        .get_template("diagram/standalone.svg")
        .render(
            picture=picture,
            looks=looks,
            heading=fitted(heading, 16, width - 2 * MARGIN + 1),
            legend=legend,
            width=width,
            top=_HEADING if heading else 0,
            bottom=_LEGEND if legend else 0,
            symbols=symbols(icons),
            colour=lambda name: COLOURS[name].light,
        )
    )
