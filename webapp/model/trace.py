"""The record of a run: every state change in order, with what decided it."""

from bisect import bisect_right
from typing import Any

from msgspec import Struct

from webapp.model.scenario import Scope


class Cause(Struct, frozen=True, array_like=True):
    """An earlier step that decided a later one."""

    step: int
    seen_as: str
    """Its state as the later step saw it: an If/else that succeeded may be seen as untaken."""


class Received(Struct, frozen=True, array_like=True):
    """One parameter as a task got it."""

    name: str
    written: str
    value: str
    origin: str
    """`job` or `task`."""
    known: bool = True
    beaten: str | None = None
    """The value under the same key that lost."""


class Event(Struct, frozen=True, omit_defaults=True):
    """One step. With no task, it is about the run in `scope`."""

    time: float
    state: str
    reason: str
    """The id of a row or reason in the platform's tables."""
    rules: tuple[str, ...]
    """The rules that decided the state, the main one first. None did if it is only a fact of a real run."""
    task: str | None = None
    scope: Scope = ()
    iteration: int | None = None
    attempt: int = 0
    """Counted from 1 within a pass; 0 for a task that has not started."""
    repair: int = 0
    causes: tuple[Cause, ...] = ()
    asides: tuple[str, ...] = ()
    """Rules worth knowing here that did not decide the state."""
    facts: dict[str, Any] = {}
    injected: bool = False
    opens: bool = False
    """An attempt, or a pass of a run, begins."""
    blocks: tuple[str, ...] = ()
    """The tasks that a pass is about to judge."""
    received: tuple[Received, ...] = ()
    expected: str = ""
    """In a real run, what the rules would have given instead: a state, an outcome, `RUN` or `WAIT`."""


class Notice(Struct, frozen=True):
    """A notification sent at a step."""

    step: int
    event: str
    recipients: tuple[str, ...]
    rule: str


class Choice(Struct, frozen=True):
    """Something that only a real run could know, and the default that stood in for it."""

    step: int
    kind: str
    """`outcome`, `inputs`, `job`, `follow`, `return_value` or `stream`."""
    value: Any
    unknown: str


class Origin(Struct, frozen=True):
    """The real run that a trace was read from."""

    run_id: str
    job_id: str = ""
    started: float | None = None
    """In seconds since 1970."""
    notes: tuple[str, ...] = ()
    """What the record leaves out."""
    fork_notes: tuple[str, ...] = ()
    """Where a what-if that starts from it has to guess, or ends otherwise."""


class Trace(Struct, frozen=True):
    """Step 0 is the start of the run, and the last step is its result."""

    events: tuple[Event, ...]
    notices: tuple[Notice, ...] = ()
    choices: tuple[Choice, ...] = ()
    idle_interventions: tuple[int, ...] = ()
    """The positions of the interventions that came too late to change anything."""
    origin: Origin | None = None

    @property
    def result(self) -> str:
        return self.events[-1].state

    @property
    def disagreements(self) -> list[int]:
        """The steps of a real run that the rules would have decided otherwise."""
        return [step for step, event in enumerate(self.events) if event.expected]

    @property
    def end(self) -> float:
        return self.events[-1].time

    def end_of(self, repair: int) -> int:
        """The last step of a pass. The original is pass 0."""
        return bisect_right(self.events, repair, key=lambda event: event.repair) - 1
