"""Reading the attempts, iterations and repairs in the record of a run."""

from collections import defaultdict, deque

from msgspec.structs import replace

from webapp.engine.references import references_in
from webapp.formats.document import Field
from webapp.formats.run_status import LONGEST_MESSAGE, read_status
from webapp.model.real_run import Attempt, Iteration, LoopCounts
from webapp.model.states import GOING, RUNNING, SUCCESS, WAITING_FOR_RETRY
from webapp.model.times import LONGEST, tidy

LATEST = 10**14
"""In milliseconds since 1970."""
LONGEST_RUN = LONGEST // 4
MOST_ERRORS = 3
_MOST_WAITING = 1000
"""A loop runs a tenth as many iterations at once, so one that lies further back was not retried."""
_SECONDS_SINCE_1970 = (10**9, 10**10)
"""Read as milliseconds, these would be days of 1970 and make the run a thousand times too short."""


def instant(field: Field) -> float | None:
    """In milliseconds. The record writes 0, or -1, for a time that has not come."""
    return (max(0, field.number(-1, LATEST)) or None) if field else None


def length(field: Field) -> float:
    return tidy((instant(field) or 0) / 1000)


class Clock:
    """Turns the record's instants into seconds from the start of the run."""

    def __init__(self, holders: list[Field]) -> None:
        times = (instant(holder[name]) for holder in holders for name in ("start_time", "end_time"))
        self.zero = min(filter(None, times), default=None)

    def span(self, holder: Field) -> tuple[float | None, float | None]:
        start, end = (self._seconds(holder[name]) for name in ("start_time", "end_time"))
        if start is not None and end is not None and end < start:
            raise holder["end_time"].error("`end_time` is earlier than `start_time`.")
        return start, end

    def _seconds(self, field: Field) -> float | None:
        time = instant(field)
        if time is None or self.zero is None:
            return None
        if _SECONDS_SINCE_1970[0] <= time < _SECONDS_SINCE_1970[1]:
            raise field.error(f"{field.name} seems to be in seconds. Times are milliseconds since 1970.")
        if time - self.zero > LONGEST_RUN * 1000:
            raise field.error(f"{field.name} is years after the run began. Times are milliseconds since 1970.")
        return tidy(max(0, time - self.zero) / 1000)


def read_attempt(entry: Field, key: str, position: int, clock: Clock) -> Attempt:
    status = read_status(entry, f"“{key}”")
    start, end = clock.span(entry)
    if end is None and status.state not in GOING and start is not None:
        parts = sum(length(entry[f"{part}_duration"]) for part in ("setup", "execution", "cleanup"))
        end = start + min(LONGEST_RUN, length(entry["run_duration"]) or parts)
    outcome = entry["condition_task"]["outcome"]
    return Attempt(
        key,
        int(entry["attempt_number"].number(whole=True)) if entry["attempt_number"] else 0,
        status,
        start,
        None if status.state == RUNNING else end,
        position,
        queued=length(entry["queue_duration"]),
        setup=length(entry["setup_duration"]),
        outcome=str(outcome.flag()).lower() if outcome.text("") and status.state == SUCCESS else None,
        operands=_operands(entry),
        counts=_counts(entry["for_each_task"]["stats"]),
    )


def _operands(entry: Field) -> tuple[str, str] | None:
    written, resolved = entry["condition_task"], entry["resolved_values"]["condition_task"]
    left, right = ((resolved[side] or written[side]).text("") for side in ("left", "right"))
    return (left, right) if written and not any(references_in(left)) and not any(references_in(right)) else None


def _counts(stats: Field) -> LoopCounts | None:
    runs = stats["task_run_stats"]
    if not runs.members:
        return None
    total, succeeded, failed = (
        int(field.number(whole=True)) if (field := runs[f"{name}_iterations"]) else 0
        for name in ("total", "succeeded", "failed")
    )
    errors = [each["error_message"].text("")[:LONGEST_MESSAGE] for each in stats["error_message_stats"].items()]
    return LoopCounts(max(total, succeeded + failed), succeeded, failed, tuple(filter(None, errors))[:MOST_ERRORS])


def with_iterations(loop: Attempt, entries: list[Field], clock: Clock) -> Attempt:
    """The record numbers no iteration: they are taken in order of start, and a retry is known by its parameters."""
    read = [(read_attempt(entry, loop.key, n, clock), entry) for n, entry in enumerate(entries)]
    series: list[tuple[Field, list[Attempt]]] = []
    unsuccessful: dict[tuple[str, int], deque[list[Attempt]]] = defaultdict(lambda: deque(maxlen=_MOST_WAITING))
    """The iterations that may be retried, by their parameters and the number of their next attempt."""
    for attempt, entry in sorted(read, key=lambda pair: (pair[0].start is None, pair[0].start, pair[0].number)):
        values = repr(entry["resolved_values"].data())
        waiting = unsuccessful[values, attempt.number]
        in_time = [own for own in waiting if attempt.start is None or (own[-1].end or 0) <= attempt.start]
        own = min(in_time, key=lambda own: abs(own[-1].entry + 1 - attempt.entry), default=[])
        if own:
            waiting.remove(own)
        else:
            series.append((entry, own))
        own.append(attempt)
        if attempt.state == WAITING_FOR_RETRY or attempt.state not in (SUCCESS, *GOING):
            unsuccessful[values, attempt.number + 1].append(own)
    iterations = tuple(Iteration(_input(entry), tuple(own)) for entry, own in series)
    lasts = [each.attempts[-1].state for each in iterations]
    counted = LoopCounts(len(lasts), lasts.count(SUCCESS), sum(state not in (SUCCESS, *GOING) for state in lasts))
    return replace(loop, iterations=iterations, counts=loop.counts or counted) if iterations else loop


def _input(entry: Field) -> str | None:
    """What a parameter written as `{{input}}` came to."""
    for kind, resolved in entry["resolved_values"].fields().items():
        for name, values in resolved.fields().items() if resolved.is_mapping else ():
            written = entry[kind][name]
            if values.is_mapping and written.is_mapping:
                pairs = [(written[key], value) for key, value in values.fields().items()]
            else:
                pairs = list(zip(written.items(), values.items(), strict=False)) if values.is_list else []
            for given, value in pairs:
                if given.data() == "{{input}}":
                    return value.text("")
    return None
