"""Reading the output of `databricks jobs get-run`."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from webapp.engine.platforms import rules_for
from webapp.engine.recorded.fork import fork_notes, forked, some, stand_ins
from webapp.engine.recorded.passes import by_task, placed, split_at_repairs
from webapp.engine.recorded.replay import replayed
from webapp.engine.scenario_check import MAX_REPAIRS
from webapp.formats.document import Field
from webapp.formats.job_reader import SINGLE_TASK_KEY
from webapp.formats.nodes import Node
from webapp.formats.run_attempts import Clock, length, read_attempt, with_iterations
from webapp.formats.run_settings import clean_settings, job_in, single_task_of, task_of
from webapp.formats.run_status import read_status
from webapp.formats.source import Source, SourceFile, document_of, job_of
from webapp.formats.writing import as_json
from webapp.model.errors import BadInputError
from webapp.model.job import Job
from webapp.model.real_run import Attempt, Pass, Status
from webapp.model.scenario import Scenario
from webapp.model.states import BLOCKED, GOING, QUEUED, RUNNING
from webapp.model.trace import Origin, Trace


class Recorded(Struct, frozen=True):
    source: Source
    """The job as it was in the first pass."""
    scenario: Scenario
    """What makes a simulation of that job come nearest to the first pass."""
    trace: Trace
    repaired_as: tuple[Source, ...] = ()
    """The job as it was in each repair."""


def read_recorded(file: SourceFile) -> Recorded | None:
    """None if the file is not the record of a run."""
    if "run_id" not in file.text:
        return None
    try:
        root = document_of(file).root
    except BadInputError:
        # Nothing shows what it was meant to be, and reading it as a job gives the same error.
        return None
    listed = root["runs"] if root.is_mapping else root
    if listed.is_list and (runs := listed.items()) and _is_run(runs[0]):
        raise listed.error(
            "This is a list of runs, as `list-runs` prints it, which leaves out attempts and repairs. "
            f"Open one run: databricks jobs get-run {runs[0]['run_id'].text()} --include-history"
        )
    # `get-run-output` has the run under `metadata`.
    root = root["metadata"] if root.is_mapping and _is_run(root["metadata"]) else root
    return _Reader(root).recorded() if _is_run(root) else None


def _is_run(field: Field) -> bool:
    return field.is_mapping and "run_id" in field.members and bool(field["state"] or field["status"])


class _Reader:
    def __init__(self, root: Field) -> None:
        for paged in (root["next_page_token"], root["has_more"]):
            if paged.data():
                raise paged.error(
                    f"This is one page of a longer record ({paged.name} is set), so tasks or attempts are missing "
                    "from it. Fetch the run with a current Databricks CLI or SDK, which joins the pages."
                )
        self._root = root
        self._run_id = root["run_id"].text()
        self._whole_run = root["job_run_id"].text(self._run_id)
        self._status = _run_status(root, "the run")
        self._entries = root["tasks"].items()
        self._history = root["repair_history"].items()
        self._clock = Clock([root, *self._history, *self._entries])
        if self._entries:
            keys = [entry["task_key"].text() for entry in self._entries]
            alone = self._whole_run != self._run_id and len(set(keys)) == 1
            self._tasks = [task_of(entry, key, alone=alone) for entry, key in zip(self._entries, keys, strict=True)]
        elif root["task"] or any(name.endswith("_task") for name in root.members):
            self._entries, keys, self._tasks = [root], [SINGLE_TASK_KEY], [single_task_of(root, SINGLE_TASK_KEY)]
        else:
            said = f" It says: “{self._status.message}”" if self._status.message else ""
            raise root.error(f"The record of run {self._run_id} lists no tasks, so there is nothing to replay.{said}")
        self._attempts = self._read_attempts(keys)

    def recorded(self) -> Recorded:
        rules, root = rules_for(), self._root
        split = self._passes()
        jobs = list(self._jobs(split))
        passes: list[Pass] = []
        for real, job in zip(split, jobs, strict=True):
            passes.append(placed(real, job, passes[-1].end or 0) if passes else placed(replace(real, start=0), job, 0))
        added = stand_ins(jobs[0], passes[0])
        source, *repaired_as = (
            Source((SourceFile("job.json", as_json(clean_settings(job, added)) + "\n"),), "0") for job in jobs
        )
        job, trace = job_of(source), Trace(replayed(passes, jobs, rules))
        given = {each["name"].text(): each["value"] for each in root["job_parameters"].items() if each["value"]}
        for name, value in given.items():
            if len(value.text()) > rules.limits.job_parameter:
                raise value.error(f"The parameter “{name}” is longer than {rules.limits.job_parameter:,} characters.")
        parameters = {name: value.text() for name, value in given.items() if value.text() != job.parameters[name]}
        scenario = forked(job, passes[0], rules, Scenario(parameters, from_run=self._run_id))
        origin = Origin(
            self._run_id,
            root["job_id"].text(""),
            self._clock.zero and self._clock.zero / 1000,
            tuple(self._notes(split)),
            fork_notes(job, passes[0], added, scenario, trace),
        )
        return Recorded(source, scenario, replace(trace, origin=origin), tuple(repaired_as))

    def _read_attempts(self, keys: list[str]) -> list[Attempt]:
        attempts: list[Attempt] = []
        met: set[tuple[str, int, str]] = set()
        for position, (entry, key) in enumerate(zip(self._entries, keys, strict=True)):
            if not entry["state"] and not entry["status"] and self._status.state in GOING:
                attempt = Attempt(key, 0, Status(BLOCKED), None, None, position)
            else:
                attempt = read_attempt(entry, key, position, self._clock)
            if (identity := (key, attempt.number, entry["run_id"].text(""))) in met:
                raise entry.error(f"Attempt {attempt.number} of “{key}” is listed twice.")
            met.add(identity)
            attempts.append(attempt)
        return [
            with_iterations(attempt, self._iterations(attempt, attempts), self._clock)
            if attempt.ran and self._entries[attempt.entry]["for_each_task"]
            else attempt
            for attempt in attempts
        ]

    def _iterations(self, loop: Attempt, attempts: list[Attempt]) -> list[Field]:
        entry = self._entries[loop.entry]
        if entry["iterations"] or not self._root["iterations"]:
            return entry["iterations"].items()
        keys = (loop.key, entry["for_each_task"]["task"]["task_key"].text(""), "")
        starts = [each.start or 0 for each in attempts if each.key == loop.key and each.ran]

        def is_own(iteration: Field) -> bool:
            start = self._clock.span(iteration)[0]
            begun = max((time for time in starts if start is None or time <= start), default=min(starts))
            return iteration["task_key"].text("") in keys and begun == (loop.start or 0)

        return list(filter(is_own, self._root["iterations"].items()))

    def _passes(self) -> list[Pass]:
        self._check_passes(len(self._history))
        passes = self._listed_passes() if self._history else self._inferred_passes()
        self._check_passes(len(passes))
        for real in passes:
            for own in real.attempts.values():
                for attempt in own[:-1]:
                    if attempt.state == RUNNING or not attempt.ran:
                        raise self._entries[attempt.entry].error(
                            f"This attempt of “{attempt.key}” never ran or never ended, yet another follows it "
                            "with no repair between them."
                        )
        return passes

    def _check_passes(self, count: int) -> None:
        if count > MAX_REPAIRS + 1:
            raise self._root.error(f"The run has more than the limit of {MAX_REPAIRS} repairs.")

    def _inferred_passes(self) -> list[Pass]:
        firsts = {key: self._tasks[own[0].entry] for key, own in by_task(self._attempts).items()}
        *earlier, last = split_at_repairs(self._attempts, job_in(self._root, list(firsts.values())))
        passes = [Pass(by_task(attempts), None) for attempts in earlier]
        passes.append(Pass(by_task(last), self._status, end=self._clock.span(self._root)[1]))
        return [replace(passes[0], queued=length(self._root["queue_duration"])), *passes[1:]]

    def _listed_passes(self) -> list[Pass]:
        items = sorted(
            self._history, key=lambda item: (item["type"].text("") != "ORIGINAL", self._clock.span(item)[0] or 0)
        )
        spans = [self._clock.span(item) for item in items]
        listed: dict[str, int] = {}
        for number, item in enumerate(items):
            for each in item["task_run_ids"].items():
                listed.setdefault(each.text(), number)
        own: list[list[Attempt]] = [[] for _ in items]
        for attempt in self._attempts:
            # A pass may list only the last attempt of a task that it retried.
            begun = [n for n, (start, _) in enumerate(spans) if start is not None and start <= (attempt.start or 0)]
            by_time = max(begun, default=0)
            own[listed.get(self._entries[attempt.entry]["run_id"].text(""), by_time)].append(attempt)
        passes = [
            Pass(by_task(attempts), _run_status(item, "this pass") if item["state"] or item["status"] else None, *span)
            for item, span, attempts in zip(items, spans, own, strict=True)
        ]
        for item, real in zip(items[:-1], passes, strict=False):
            if any(each[-1].state in GOING for each in real.attempts.values()):
                raise item.error("This pass has a task that has not ended, yet a repair follows it.")
        passes[0] = replace(passes[0], queued=length(self._root["queue_duration"]))
        end = passes[-1].end or self._clock.span(self._root)[1]
        return [*passes[:-1], replace(passes[-1], status=self._status, end=end)]

    def _jobs(self, passes: list[Pass]) -> Iterator[Job]:
        """Settings may be changed for a repair, and each attempt has those that it ran with."""
        tasks: dict[str, Node] = {key: self._tasks[own[0].entry] for key, own in by_task(self._attempts).items()}
        for real in passes:
            tasks |= {key: self._tasks[own[0].entry] for key, own in real.attempts.items()}
            yield job_in(self._root, list(tasks.values()))

    def _notes(self, passes: list[Pass]) -> Iterator[str]:
        tasks = by_task(self._attempts)
        if self._whole_run != self._run_id:
            yield f"This is the record of one task. The whole run is {self._whole_run}."
        if not self._history and (len(passes) > 1 or any(len(own) > 1 for own in tasks.values())):
            yield (
                "The record has no repair history, so an attempt counts as a repair only where it cannot be a retry. "
                "Fetch it with --include-history to be sure."
            )
        if missing := [key for key, own in tasks.items() if own[-1].number >= len(own)]:
            yield f"Some attempts of {some(missing)} are missing from the record."
        if untimed := [key for key, own in tasks.items() if any(each.ran and each.start is None for each in own)]:
            yield f"The record has no start time for {some(untimed)}, so the times shown for them are not real."


def _run_status(holder: Field, subject: str) -> Status:
    status = read_status(holder, subject)
    return replace(status, state=RUNNING) if status.state in GOING - {QUEUED} else status
