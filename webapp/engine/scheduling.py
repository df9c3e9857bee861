"""The shape of a platform's rules on when runs start."""

from dataclasses import dataclass, field

from webapp.model.trigger import KINDS


@dataclass(frozen=True)
class Overlap:
    """A choice of what a run has to wait for, in place of a number of concurrent runs."""

    label: str
    rule: str
    behind: str
    """What must have ended in the run before: its `graph`, its `root`, or nothing if empty."""


@dataclass(frozen=True)
class Scheduling:
    """The named values that decide when runs start. Lengths of time are seconds."""

    least_gap: int
    too_soon_is_held: bool
    clock_change_is_eager: bool
    periodic_waits_first: bool
    overwrites_fire: bool
    waits_for_all_tables: bool
    if_status: dict[str, frozenset[str]]
    completion_is_kept: bool
    look_delay: int
    interval_from_firing: bool
    changes_restart_quiet: bool
    holds_while_busy: bool
    restart_gap: int
    failures_before_backoff: int
    first_backoff: int
    longest_backoff: int
    continuous_retries: int
    first_retry_delay: int
    remembers_while_paused: bool
    serial_kinds: frozenset[str]
    queue_of_unknown_origin: bool
    queue_is_in_order: bool
    longest_queued: int
    expired_gives: str
    ending_comes_first: bool
    start_time_follows_queue: bool
    pads_time_parts: bool
    most_backfill_runs: int
    backfill_includes_end: bool
    backfill_always_waits: bool
    kinds: tuple[str, ...] = tuple(KINDS)
    """Of trigger."""
    schedule_is_text: bool = False
    """One string holds an interval, or a five-field cron and its zone. Suspending the root pauses it."""
    repeated_time_fires_twice: bool = False
    resuming_restarts_interval: bool = False
    overlaps: dict[str, Overlap] = field(default_factory=dict)
    """The first is the default."""
    lone_task_overlaps: bool = True
    failures_before_pause: int = 0
    queues_by_default: bool = False
    """Whatever format the job is in."""
    limit_needs_queue: bool = False
    least_concurrent_runs: int = 0
    words: dict[str, str] = field(default_factory=dict)
    """The platform's own, by Databricks' for the same thing."""

    def word(self, usual: str) -> str:
        return self.words.get(usual, usual)


NO_SCHEDULING = Scheduling(**{name: kind() for name, kind in Scheduling.__annotations__.items()})
"""For a platform with no calendars: each value is the empty one of its type."""
