"""Amounts that refill with time. Each process keeps its own."""

import threading
import time
from dataclasses import dataclass, field

_MOST_REMEMBERED = 50_000
_GRACE_SECONDS = 5
"""What was spent to the limit stays spent for this long, and not only for an instant."""


class Allowance:
    def __init__(self, most: float, seconds: float) -> None:
        """Each name may use `most` at once, and gets it all back over `seconds`."""
        self._most, self._rate = most, most / seconds
        self._used: dict[str, tuple[float, float]] = {}
        self._lock = threading.Lock()

    def _owed(self, name: str, now: float) -> float:
        used, at = self._used.get(name, (0, now))
        return max(0, used - (now - at) * self._rate)

    def is_spent(self, name: str) -> bool:
        return self._owed(name, time.monotonic()) > self._most - self._rate * _GRACE_SECONDS

    def spend(self, name: str, amount: float = 1) -> None:
        now = time.monotonic()
        with self._lock:
            owed = self._owed(name, now) + amount
            self._used.pop(name, None)
            self._used[name] = (owed, now)
            if len(self._used) > _MOST_REMEMBERED:
                del self._used[next(iter(self._used))]


@dataclass
class Allowances:
    """Those by address are sized for a whole school behind one."""

    wrong_codes: Allowance = field(default_factory=lambda: Allowance(1000, 600))
    """By address. Right codes are not counted, and the QR code needs none."""
    new_workspaces: Allowance = field(default_factory=lambda: Allowance(3000, 3600))
    """By address."""
    work: Allowance = field(default_factory=lambda: Allowance(60, 600))
    """Seconds of processor time, by visitor."""
    heavy_work: Allowance = field(default_factory=lambda: Allowance(300, 900))
    """Seconds of slow requests, by address, since a new visitor is only a new cookie."""
    workspace_bytes: int = 25 * 2**20
    total_bytes: int = 4 * 2**30
    counted: tuple[float, int] = (float("-inf"), 0)
    """When all visitors' bytes were last added up, and the sum."""
