"""A diagram as SVG with literal colours, and that painted as PNG."""

from base64 import b64decode
from collections.abc import Callable
from functools import cache

from jinja2 import Environment, PackageLoader

from webapp.diagram import png_worker
from webapp.diagram.icons import symbols
from webapp.diagram.lettering import fitted, printable, width_of
from webapp.diagram.palette import STATE_STYLES, literal
from webapp.diagram.picture import MARGIN
from webapp.diagram.sheet import Sheet
from webapp.diagram.workers import Workers
from webapp.model.errors import BadInputError

MOST_PIXELS, LONGEST_SIDE = 32_000_000, 16_000
PAINTERS = Workers(png_worker.__name__, most=3)

_PAINTING_SECONDS = 60
_HEADING, _LEGEND_ROW, _LEGEND_GAP = 44, 32, 10
_WIDEST_FOR_WORDS = 600
"""Neither the heading nor the legend widens a small picture beyond this."""


@cache
def _templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("webapp.templates", ""), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    environment.globals.update(state_styles=STATE_STYLES, colour=literal)
    environment.filters["printable"] = printable
    return environment


def as_svg(sheet: Sheet, zoom_for: Callable[[int, int], float] = lambda width, height: 1) -> str:
    picture, looks = sheet.picture, sheet.looks
    rooms = [round(width_of(look.word, 12)) + 40 for look in sheet.legend]
    words = max(round(width_of(sheet.heading, 16)), sum(rooms) + _LEGEND_GAP * len(rooms)) + 2 * MARGIN
    width = max(picture.width, min(words, _WIDEST_FOR_WORDS))
    # The legend goes first, where a reader of a large picture starts.
    legend, x, top = [], MARGIN, _HEADING if sheet.heading else 0
    for look, room in zip(sheet.legend, rooms, strict=True):
        if x + room > width - MARGIN:
            x, top = MARGIN, top + _LEGEND_ROW
        legend.append((look, x, top + _LEGEND_GAP, room))
        x += room + _LEGEND_GAP
    top += _LEGEND_ROW if legend else 0
    height = top + picture.height
    icons = [name for card in picture.cards for name in (card.icon, card.nested_icon, looks[card.id].glyph) if name]
    return (
        _templates()
        .get_template("diagram/standalone.svg")
        .render(
            picture=picture,
            looks=looks,
            heading=fitted(sheet.heading, 16, width - 2 * MARGIN + 1),
            legend=legend,
            width=width,
            height=height,
            zoom=zoom_for(width, height),
            top=top,
            symbols=symbols(icons),
        )
    )


def _sharpest(width: int, height: int) -> float:
    return min(2, LONGEST_SIDE / max(width, height), float((MOST_PIXELS / (width * height)) ** 0.5))


def as_png(sheet: Sheet) -> bytes:
    painted = PAINTERS.ask(as_svg(sheet, _sharpest), _PAINTING_SECONDS)
    if painted is None:
        raise BadInputError("The PNG could not be drawn just now. Try again, or take the diagram as SVG.")
    return b64decode(painted)
