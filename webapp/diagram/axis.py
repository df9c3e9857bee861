"""A stretch of the calendar as a horizontal axis: its ticks, and where the clocks change."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import pairwise

from msgspec import Struct

from webapp.model.instants import DAY, day_of, local, time_of_day, zone_of

MINUTE, HOUR = 60, 3600
WIDTHS = (280, 440, 640, 840, 1040)
"""The widths of track, in pixels, at which the style sheet shows more lettering."""

_STEPS = (
    *(MINUTE * n for n in (1, 2, 5, 10, 15, 30)),
    *(HOUR * n for n in (1, 2, 3, 6, 12)),
    *(DAY * n for n in (1, 2, 7, 14, 28, 91)),
)
_MONDAY = datetime(2001, 1, 1)
_TICK_ROOM = 46


def shown_from(pixels: float, percent: float) -> int | None:
    """The narrowest track on which `percent` of the width is at least `pixels`."""
    return next((width for width in WIDTHS if width * percent / 100 >= pixels), None)


class Tick(Struct, frozen=True):
    x: float
    label: str
    starts_day: bool
    shown_from: int | None


class ClockChange(Struct, frozen=True):
    at: int
    x: float
    label: str


class Axis(Struct, frozen=True):
    """Moments are seconds since 1970, and positions are percentages of the width."""

    start: float
    end: float
    zone: str = "UTC"

    @property
    def length(self) -> float:
        return self.end - self.start

    def x(self, moment: float) -> float:
        return round(100 * (min(max(moment, self.start), self.end) - self.start) / self.length, 3)

    def local(self, moment: float) -> datetime:
        return local(moment, self.zone)

    def time(self, moment: float) -> str:
        return time_of_day(moment, self.zone)

    def day(self, moment: float) -> str:
        return day_of(moment, self.zone)

    def moment(self, moment: float) -> str:
        return f"{self.day(moment)}, {self.time(moment)}"

    def brief(self, moment: float) -> str:
        """With its day, unless that goes without saying."""
        return (
            self.time(moment)
            if self.length <= DAY and self.day(moment) == self.day(self.start)
            else self.moment(moment)
        )

    def step(self, most: int) -> int:
        """The shortest round length of which the axis holds no more than `most`."""
        return next((step for step in _STEPS if self.length / step <= most), _STEPS[-1])

    def round_moments(self, step: int) -> Iterator[float]:
        """Those that are a multiple of `step` by the zone's clocks. An hour that comes twice gives them twice."""
        zone = zone_of(self.zone)
        first = (self.local(self.start).replace(tzinfo=None) - _MONDAY - timedelta(hours=2)).total_seconds() // step
        found = set()
        for n in range(int(first), int(first + (self.length + 4 * HOUR) / step) + 2):
            wall = _MONDAY + timedelta(seconds=n * step)
            moments = [wall.replace(tzinfo=zone, fold=fold).timestamp() for fold in (0, 1)]
            if step > HOUR:
                found.add(moments[0])
            else:
                found |= {moment for moment in moments if self.local(moment).replace(tzinfo=None) == wall}
        return (moment for moment in sorted(found) if self.start <= moment <= self.end)

    def ticks(self) -> list[Tick]:
        """Each is lettered from the width at which it has room, so one picture serves every screen."""
        step = self.step(16)
        moments = [moment for moment in self.round_moments(step) if moment < self.end]
        gap = 100 * step / self.length
        anchor = next((n for n, moment in enumerate(moments) if self.time(moment) == "00:00"), 0)
        ticks = []
        for n, moment in enumerate(moments):
            x, midnight = self.x(moment), self.time(moment) == "00:00"
            every = next(every for every in (4, 2, 1) if (n - anchor) % every == 0)
            day = " ".join(self.day(moment).split()[slice(1, 3) if step > DAY else slice(2)])
            label = day if midnight or step >= DAY else self.time(moment)
            ticks.append(Tick(x, label, midnight, shown_from(_TICK_ROOM, min(every * gap, 100 - x))))
        return ticks

    def clock_changes(self) -> list[ClockChange]:
        def offset(moment: float) -> float:
            return (self.local(moment).utcoffset() or timedelta()).total_seconds()

        changes = []
        for before, after in pairwise([*range(int(self.start), int(self.end), DAY), int(self.end)]):
            if shift := offset(after) - offset(before):
                low, high = before, after
                while high - low > 1:
                    middle = (low + high) // 2
                    low, high = (middle, high) if offset(middle) == offset(low) else (low, middle)
                was = self.local(high).replace(tzinfo=None) - timedelta(seconds=shift)
                way = "forward" if shift > 0 else "back"
                changes.append(ClockChange(high, self.x(high), f"Clocks go {way}: {was:%H:%M} to {self.time(high)}"))
        return changes
