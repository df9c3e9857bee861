"""The task graphs of an SQL script, as jobs."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator

from webapp.formats.job_reader import MAX_EDGES
from webapp.formats.platforms.imported import Imported, filled
from webapp.formats.platforms.snowflake.conditions import split_when
from webapp.formats.platforms.snowflake.graph_objects import OF_A_GRAPH
from webapp.formats.platforms.snowflake.script import Script, Task, children_in
from webapp.formats.platforms.snowflake.tokens import (
    OF_PRIVILEGES,
    TASK_STATEMENT,
    ScriptError,
    Statement,
    statements_of,
    string_in,
)
from webapp.formats.shortening import first_few
from webapp.formats.slips import unfenced
from webapp.model.errors import BadInputError, Fault
from webapp.model.graph import reachable
from webapp.model.job import Settings
from webapp.model.times import tidy

LONGEST_TIMEOUT_MS = 604_800_000
TIMEOUT, RETRIES, OVERLAP = "USER_TASK_TIMEOUT_MS", "TASK_AUTO_RETRY_ATTEMPTS", "OVERLAP_POLICY"

FAILURES = "SUSPEND_TASK_AFTER_NUM_FAILURES"

_OLD_OVERLAP = "ALLOW_OVERLAPPING_EXECUTION"
_OLD_POLICIES = {"TRUE": "ALLOW_CHILD_OVERLAP", "FALSE": "NO_OVERLAP"}
_OF_THE_ROOT = ("SCHEDULE", RETRIES, OVERLAP, _OLD_OVERLAP)
_NOT_SIMULATED = (TIMEOUT, *_OF_THE_ROOT, "STATEMENT_TIMEOUT_IN_SECONDS", FAILURES)
_STRING = re.compile(r"'(?:[^'\\]|\\.|'')*+'|\$\$.*\$\$", re.DOTALL)
_MILLISECONDS = r"\d{1,12}"
_MOST_LISTED = 6


def imported(path: str, text: str) -> list[Imported]:
    importer = _Importer(path, re.sub(r"\r\n?", "\n", unfenced(text.removeprefix("\ufeff"))))
    try:
        return importer.jobs()
    except ScriptError as error:
        fault = importer.fault(error.offset, str(error))
        raise BadInputError(str(fault), [fault]) from None


class _Importer:
    def __init__(self, path: str, text: str) -> None:
        self._path, self._text = path, text
        self._line_ends = [found.end() for found in re.finditer("\n", text)]

    def _line(self, offset: int) -> int:
        return bisect_right(self._line_ends, offset) + 1

    def fault(self, offset: int, message: str) -> Fault:
        return Fault(message, self._path, self._line(offset))

    def jobs(self) -> list[Imported]:
        statements = list(statements_of(self._text))
        script = Script(self._text, statements)
        if script.drops and not _graphs(script):
            dropped = statements[script.drops[0]].tokens[0].start
            script = Script(self._text, statements[: script.drops[0]])
            script.notes.append((dropped, "The script ends by dropping every task, so it is read only up to here."))
        if sum(len(task.after) for task in script.tasks) > MAX_EDGES:
            raise BadInputError(f"{self._path} has more than the limit of {MAX_EDGES:,} dependencies.")
        notes = _few([*(str(self.fault(*note)) for note in script.notes), *self._not_carried(script)])
        graphs = _graphs(script)
        if not graphs:
            hidden = [note for note in notes if "inside" in note]
            raise BadInputError(" ".join([f"{self._path} creates no task. Dagplay looks for CREATE TASK.", *hidden]))
        uses = Counter(_name_of(graph) for graph in graphs)
        return [self._job(graph, notes, is_namesake=uses[_name_of(graph)] > 1) for graph in graphs]

    def _not_carried(self, script: Script) -> Iterator[str]:
        for statement in script.passed_over:
            found = TASK_STATEMENT.search(self._text, statement.tokens[0].end, statement.end)
            if found and statement.tokens[0].text not in OF_PRIVILEGES:
                yield str(self.fault(found.start(), "A task statement inside a block or a string is not read."))
        kept = {task.name.bare for task in script.tasks}
        gone = dict.fromkeys(task.name.bare for task in script.dropped if task.is_created)
        if dropped := _listed([name for name in gone if name not in kept]):
            yield f"Tasks that the script creates and then drops are left out: {dropped}."
        if found := re.search(r"\{%-?\s*(if|for)\b", self._text):
            yield str(self.fault(found.start(), "Jinja is not rendered: every branch is read, and each loop once."))
        if others := _listed(list(map(self._named, script.passed_over))):
            yield f"Statements that are not part of the job, and that an export leaves out: {others}."

    def _named(self, statement: Statement) -> str:
        opening = [token.text for token in statement.tokens[:4] if token.text not in ("OR", "REPLACE")]
        words = opening[: 2 if opening[:1] in (["USE"], ["CREATE"], ["ALTER"], ["DROP"], ["EXECUTE"]) else 1]
        return f"{' '.join(words)[:30]} (line {self._line(statement.tokens[0].start)})"

    def _job(self, graph: list[Task], notes: list[str], *, is_namesake: bool) -> Imported:
        root = _root_of(graph)
        settings: Settings = {"platform": "snowflake", "name": str(root.name) if is_namesake else _name_of(graph)}
        for part in ("database", "schema"):
            settings[part] = next(filter(None, (getattr(task.name, part) for task in [root, *graph])), "")
        if root.graph:
            defaults = dict(root.graph.defaults)
            if usual := _take(defaults, TIMEOUT, _MILLISECONDS):
                for task in graph:
                    task.properties.setdefault(TIMEOUT, usual)
            description = _text(root.graph.properties, "COMMENT")
            settings |= {"description": description, "task_graph": root.graph.name.bare, "task_defaults": defaults}
        settings |= _of_the_graph(root.properties)
        if len(graph) > 1 and not root.graph:
            settings["timeout_seconds"] = _timeout(root.properties)
        settings["tasks"] = list(map(_task, graph))
        return Imported(
            filled(**settings),
            (*_few(list(self._notes_on(graph, root))), *notes),
            lines={task.name.bare: self._line(task.offset) for task in [root, *graph]},
        )

    def _notes_on(self, graph: list[Task], root: Task) -> Iterator[str]:
        if absent := [task.name.bare for task in graph if not task.is_created]:
            yield f"The script does not create {_listed(absent)}, so only what it says of them is known."
        if root.graph and (lost := [name for name in root.graph.properties if name not in OF_A_GRAPH]):
            yield str(self.fault(root.graph.offset, f"Of the task graph itself, this is left out: {_listed(lost)}."))
        if root.suspended:
            yield f"The script leaves the root, {root.name.bare}, suspended. Resume it to replay the graph."
        for task in graph:
            said = [
                f"{name} = {value[:40]} of {task.name.bare} is kept, but not simulated."
                + " Only the root may have it." * (task is not root and name in _OF_THE_ROOT)
                for name, value in task.properties.items()
                if name in _NOT_SIMULATED
            ]
            said += [
                f"{parent.name.bare} is replaced after {task.name.bare} was linked to it. The link is taken to last."
                for parent in task.above
                if parent.was_replaced and parent.offset > task.offset
            ]
            if task.finalizes not in (None, root):
                raise ScriptError(f"{task.name.bare} can be the finalizer only of the root task.", task.offset)
            if not task.name._replace(bare="").may_be(root.name._replace(bare="")):
                raise ScriptError(f"{task.name} must be in the same schema as its root, {root.name}.", task.offset)
            yield from (str(self.fault(task.offset, text)) for text in said)


def _graphs(script: Script) -> list[list[Task]]:
    """A task that the script only suspends or alters, and links to nothing, is no graph."""
    children = children_in(script.tasks)
    neighbours = {task: [*task.above, *children[task]] for task in script.tasks}
    graphs, seen = [], set[Task]()
    for task in script.tasks:
        if task not in seen and (task.is_created or task.body or neighbours[task]):
            graph = reachable([task], neighbours)
            seen |= graph
            graphs.append(sorted(graph, key=lambda each: (each.is_created, each.offset)))
    return graphs


def _root_of(graph: list[Task]) -> Task:
    return min(graph, key=lambda task: (bool(task.above), not task.is_created))


def _name_of(graph: list[Task]) -> str:
    root = _root_of(graph)
    return (root.graph or root).name.bare


def _listed(names: list[str]) -> str:
    return first_few(names, _MOST_LISTED)


def _few(notes: list[str]) -> list[str]:
    """The last is kept, since it may sum up."""
    more = len(notes) - _MOST_LISTED - 1
    return [*notes[:_MOST_LISTED], f"There are {more:,} more such notes.", notes[-1]] if more > 1 else notes


def _take(properties: dict[str, str], name: str, pattern: str) -> str:
    """The value without its quotes, if it fits. One that does not, such as a template, stays among the properties."""
    written = properties.get(name, "")
    value = string_in(written) if _STRING.fullmatch(written) else written if "'" not in written else ""
    if not re.fullmatch(pattern, value, re.IGNORECASE | re.DOTALL | re.ASCII):
        return ""
    del properties[name]
    return value


def _text(properties: dict[str, str], name: str) -> str:
    return _take(properties, name, ".+") if _STRING.fullmatch(properties.get(name, "")) else ""


def _of_the_graph(properties: dict[str, str]) -> Settings:
    retries, old = _take(properties, RETRIES, r"\d{1,9}"), _take(properties, _OLD_OVERLAP, "TRUE|FALSE")
    failures = _take(properties, FAILURES, r"\d{1,9}")
    return {
        "schedule": " ".join(_text(properties, "SCHEDULE").split()),
        "overlap_policy": _take(properties, OVERLAP, r"\w+").upper() or _OLD_POLICIES.get(old.upper()),
        "task_auto_retry_attempts": int(retries) if retries else None,
        FAILURES.lower(): int(failures) if failures else None,
    }


def _timeout(properties: dict[str, str]) -> float | None:
    """0 stands for the longest."""
    written = _take(properties, TIMEOUT, _MILLISECONDS)
    return tidy((int(written) or LONGEST_TIMEOUT_MS) / 1000) if written else None


def _task(task: Task) -> Settings:
    run_if, when = split_when(task.when)
    return filled(
        task_key=task.name.bare,
        description=_text(task.properties, "COMMENT"),
        defined_elsewhere=not task.is_created or None,
        depends_on=[{"task_key": parent.name.bare} for parent in task.after],
        finalizer=bool(task.finalizes) or None,
        run_if=run_if,
        when=when,
        disabled=task.suspended or None,
        timeout_seconds=_timeout(task.properties),
        properties=task.properties,
        body=task.body,
    )
