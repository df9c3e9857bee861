"""What the record of a real run says, before any rule is applied. Times are seconds from the run's start."""

from msgspec import Struct

from webapp.model.states import CANCELED, FAILED, RUNNING, SUCCESS, SUCCESS_WITH_FAILURES, TIMEDOUT, WAITING_FOR_RETRY


class Status(Struct, frozen=True):
    state: str
    message: str = ""
    phase: str = ""
    """The record's own word for a phase that Dagplay draws as Running, such as Pending."""


class LoopCounts(Struct, frozen=True):
    total: int
    succeeded: int
    failed: int
    errors: tuple[str, ...] = ()


class Iteration(Struct, frozen=True):
    input: str | None
    attempts: tuple["Attempt", ...]


class Attempt(Struct, frozen=True):
    """One entry of the record. A task that never ran has one too."""

    key: str
    number: int
    status: Status
    start: float | None
    end: float | None
    entry: int = 0
    """Its position in the record."""
    queued: float = 0
    setup: float = 0
    outcome: str | None = None
    operands: tuple[str, str] | None = None
    """What an If/else compared, if the record has both sides filled in."""
    counts: LoopCounts | None = None
    iterations: tuple[Iteration, ...] = ()

    @property
    def state(self) -> str:
        return self.status.state

    @property
    def took(self) -> float:
        return 0 if self.start is None or self.end is None else self.end - self.start

    @property
    def ran(self) -> bool:
        if self.state in (CANCELED, WAITING_FOR_RETRY):
            return self.took > 0
        return self.state in (RUNNING, SUCCESS, SUCCESS_WITH_FAILURES, FAILED, TIMEDOUT)


class Pass(Struct, frozen=True):
    """The original run, or one repair."""

    attempts: dict[str, tuple[Attempt, ...]]
    status: Status | None
    """None if the record does not say how this pass ended."""
    start: float | None = None
    end: float | None = None
    queued: float = 0
