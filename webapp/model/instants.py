"""Instants, as seconds since 1970 in UTC, and how they read on a zone's clocks. Nothing here knows the present."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cache, lru_cache
from importlib.resources import files
from zoneinfo import ZoneInfo

from webapp.model.errors import BadInputError, suggestion

DAY = 86_400
LATEST = 7_258_118_400
"""The start of the year 2200."""

WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_OFFSET = re.compile(r"(?:GMT|UTC)?([+-])([01]?[0-9]|2[0-3])(?::?([0-5][0-9]))?")
_WRITTEN = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d{1,6})?)?(Z|[+-]\d\d:[0-5]\d)?)?", re.ASCII)
# fmt: off
_JAVA_NAMES = {
    "ACT": "Australia/Darwin", "AET": "Australia/Sydney", "AGT": "America/Argentina/Buenos_Aires",
    "ART": "Africa/Cairo", "AST": "America/Anchorage", "BET": "America/Sao_Paulo", "BST": "Asia/Dhaka",
    "CAT": "Africa/Harare", "CNT": "America/St_Johns", "CST": "America/Chicago", "CTT": "Asia/Shanghai",
    "EAT": "Africa/Addis_Ababa", "ECT": "Europe/Paris", "IET": "America/Indiana/Indianapolis", "IST": "Asia/Kolkata",
    "JST": "Asia/Tokyo", "MIT": "Pacific/Apia", "NET": "Asia/Yerevan", "NST": "Pacific/Auckland",
    "PLT": "Asia/Karachi", "PNT": "America/Phoenix", "PRT": "America/Puerto_Rico", "PST": "America/Los_Angeles",
    "SST": "Pacific/Guadalcanal", "VST": "Asia/Ho_Chi_Minh",
}
# fmt: on


@cache
def zone_names() -> tuple[str, ...]:
    return tuple(sorted(files("tzdata").joinpath("zones").read_text().split()))


@lru_cache(maxsize=64)
def zone_of(name: str) -> tzinfo:
    """A Java time zone id. The rules come from `tzdata`, not the system, so that every machine gives the same times."""
    if name == "UTC":
        return UTC
    if found := _OFFSET.fullmatch(name):
        offset = timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
        return timezone(-offset if found[1] == "-" else offset)
    key = _JAVA_NAMES.get(name, name)
    if key not in zone_names():
        raise BadInputError(f"“{name[:60]}” is not a time zone.{suggestion(name, zone_names())}")
    with files("tzdata").joinpath("zoneinfo", *key.split("/")).open("rb") as file:
        return ZoneInfo.from_file(file, key)


def local(instant: float, zone: str = "UTC") -> datetime:
    return (_EPOCH + timedelta(seconds=instant)).astimezone(zone_of(zone))


def iso(instant: float) -> str:
    """`2027-03-14T07:00:00Z`."""
    return local(instant).isoformat().replace("+00:00", "Z")


def read_instant(text: str, zone: str = "UTC") -> int:
    """A date, or a date and time, to the second. With no `Z` or offset it is on the clocks of `zone`."""
    try:
        moment = datetime.fromisoformat(text.strip() if _WRITTEN.fullmatch(text.strip()) else "")
    except ValueError:
        raise BadInputError(f"“{text[:60]}” is not a date. Write it like 2027-03-14 or 2027-03-14T09:30.") from None
    instant = (moment.replace(tzinfo=moment.tzinfo or zone_of(zone)) - _EPOCH).total_seconds()
    if not 0 <= instant < LATEST:
        raise BadInputError(f"“{text}” is outside the years 1970 to 2199.")
    return int(instant)


def time_of_day(instant: float, zone: str = "UTC") -> str:
    """`09:30`, or `09:30:15`."""
    moment = local(instant, zone)
    return f"{moment.hour:02}:{moment.minute:02}" + (f":{moment.second:02}" if moment.second else "")


def day_of(instant: float, zone: str = "UTC") -> str:
    """`Sun 14 Mar`."""
    moment = local(instant, zone)
    return f"{WEEKDAYS[moment.weekday()][:3]} {moment.day} {MONTHS[moment.month - 1][:3]}"
