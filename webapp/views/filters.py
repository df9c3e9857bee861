"""How templates turn values into text."""

import re
import time
from collections.abc import Callable, Collection

import segno
from markupsafe import Markup, escape

from webapp.diagram.lettering import fitted, printable
from webapp.engine.substitution import as_text
from webapp.engine.wording import Name, Sentence, counted
from webapp.model.job import Job
from webapp.model.times import about, clock, span

_WORD = re.compile(r"[\w@.-]*\w")
_LONGEST_PLAIN = 40
"""A longer word fits on no line of the drawer."""


def breakable(key: str) -> Markup:
    """A long key has no space to wrap at."""
    return Markup("_<wbr>").join(key.split("_")) if len(key) > 20 else escape(key)


def _plain(text: str) -> Markup:
    """A key may stand in it unmarked."""
    return Markup(" ").join(breakable(word) if len(word) > _LONGEST_PLAIN else word for word in text.split(" "))


def sentence(parts: Sentence) -> Markup:
    return Markup("").join(
        Markup("<b>%s</b>") % breakable(part) if isinstance(part, Name) else _plain(part) for part in parts
    )


def prose(text: str, keys: Collection[str] = ()) -> Markup:
    """Backticks mark code and double asterisks bold. Task keys are bold too, unless so short as to be any word."""
    phrases = sorted((key for key in keys if key in text and not _WORD.fullmatch(key)), key=len, reverse=True)
    words = "|".join((*(rf"{re.escape(key)}(?!\w)" for key in phrases if len(key) > 4), _WORD.pattern))

    def marked_up(found: re.Match[str]) -> Markup:
        code, bold, word, _ = found.groups()
        if code:
            return Markup("<code>%s</code>") % code
        if bold or (word and word in keys and (len(word) > 4 or not word.isascii())):
            return Markup("<b>%s</b>") % breakable(bold or word)
        return _plain(word) if word else escape(found[0])

    return Markup("").join(map(marked_up, re.finditer(rf"`([^`]+)`|\*\*(.+?)\*\*|({words})|(.)", text, re.DOTALL)))


def upper_first(text: str) -> str:
    """Jinja's `capitalize` would lower the rest of DAG."""
    return text[:1].upper() + text[1:]


def written_parameters(job: Job) -> dict[str, str]:
    """With any bundle variables as the file has them, so that an edit of the row does not fill them in."""
    entries = job.settings.get("parameters")
    listed = [each for each in entries if isinstance(each, dict)] if isinstance(entries, list) else []
    written = {each.get("name"): each["default"] for each in listed if isinstance(each.get("default"), str)}
    return {name: written.get(name, value) for name, value in job.parameters.items()}


def event_name(event: str) -> str:
    return event.removeprefix("on_").removesuffix("_threshold_exceeded").replace("_", " ")


def ago(moment: float) -> str:
    """Or "in …", for a moment still to come."""
    seconds = time.time() - moment
    for size, unit in ((86400, "day"), (3600, "hour"), (60, "minute")):
        if seconds >= size:
            return f"{counted(int(seconds // size), unit)} ago"
        if -seconds >= 0.99 * size:
            return f"in {counted(round(-seconds / size), unit)}"
    return "just now" if seconds > -1 else "in a moment"


def utc(moment: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M:%S UTC", time.gmtime(moment))


def qr_code(url: str) -> tuple[int, str]:
    """Its width in modules, with the quiet zone, and the SVG path of its dark ones."""
    rows = list(map(list, segno.make(url, error="m", micro=False).matrix_iter()))
    return len(rows), "".join(f"M{x} {y}h1v1h-1z" for y, row in enumerate(rows) for x, dark in enumerate(row) if dark)


_ALL = (
    qr_code,
    about,
    ago,
    as_text,
    breakable,
    clock,
    counted,
    event_name,
    fitted,
    printable,
    prose,
    sentence,
    span,
    upper_first,
    utc,
    written_parameters,
)
FILTERS: dict[str, Callable[..., object]] = {each.__name__: each for each in _ALL}
