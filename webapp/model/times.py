"""Simulated times, as people read and type them."""

import re

from webapp.model.errors import BadInputError

LONGEST = 10**9
_NUMBER = r"(\d{1,12}(?:\.\d+)?)"
_UNITS = re.compile(rf"(?:{_NUMBER} ?d)? ?(?:{_NUMBER} ?h)? ?(?:{_NUMBER} ?m(?:in)?)? ?(?:{_NUMBER} ?(?:s|sec)?)?")
_CLOCK = re.compile(rf"()(?:(\d{{1,6}}):)?(\d{{1,6}}):{_NUMBER}")


def tidy(seconds: float) -> float:
    """Rounded so that sums of fractions meet at one instant; whole numbers become ints."""
    rounded = round(seconds, 6)
    return int(rounded) if rounded == int(rounded) else rounded


def clock(seconds: float) -> str:
    """A moment: `2:20`, or `1:02:20`."""
    minutes, second = divmod(int(seconds), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"


def span(seconds: float) -> str:
    """A length of time: `45s`, `1m 30s`, `2h`."""
    minutes, second = divmod(seconds, 60)
    hours, minute = divmod(int(minutes), 60)
    parts = [f"{amount}{unit}" for amount, unit in ((hours, "h"), (minute, "m"), (tidy(second), "s")) if amount]
    return " ".join(parts) or "0s"


def about(seconds: float) -> str:
    """A length of time without the milliseconds that a real run has."""
    return span(round(seconds, 1 if seconds < 60 else None))


def read_seconds(text: str) -> float:
    """Read what `clock` or `span` writes, or a bare number of seconds."""
    typed = text.strip().lower()
    found = _CLOCK.fullmatch(typed) or _UNITS.fullmatch(typed)
    if not typed or not found:
        raise BadInputError(f"“{text}” is not a time. Write it like 90, 1m 30s or 1:30.")
    seconds = sum(float(part or 0) * unit for part, unit in zip(found.groups(), (86400, 3600, 60, 1), strict=True))
    if seconds > LONGEST:
        raise BadInputError(f"“{text}” is longer than the limit of {LONGEST:,} seconds.")
    return tidy(seconds)
