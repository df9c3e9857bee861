"""A job as a script that creates its task graph."""

import re
from collections.abc import Iterator
from contextlib import suppress
from heapq import heappop, heappush

from webapp.engine.platforms import rules_for
from webapp.formats.platforms.snowflake.clauses import LISTS, RUNS_AS, read_value
from webapp.formats.platforms.snowflake.conditions import joined_when
from webapp.formats.platforms.snowflake.graph_objects import OF_A_GRAPH
from webapp.formats.platforms.snowflake.importing import FAILURES, LONGEST_TIMEOUT_MS, OVERLAP, RETRIES, TIMEOUT
from webapp.formats.platforms.snowflake.names import as_identifier
from webapp.formats.platforms.snowflake.tokens import Cursor, ScriptError, as_string, statements_of, tokens_of
from webapp.model.errors import BadInputError
from webapp.model.job import Job, Task

PLACEHOLDER = "SELECT 1 /* Put the task's SQL here. */"

_WHAT_MAY_FOLLOW = "\nEND #}"
"""It would close a comment that was left open."""


def exported(job: Job) -> str:
    tasks = _in_order(job)
    root = tasks[0]
    graph = _graph_name(job)
    whole = f"GRAPH {graph}" if graph else as_identifier(root.key)
    # Snowflake refuses any change to a graph that is resumed.
    suspending = f"ALTER TASK GRAPH IF EXISTS {graph}" if graph else f"ALTER TASK IF EXISTS {whole}"
    opening = [*_comment(job.name), *_comment(job.description), *_use(job), f"{suspending} SUSPEND;"]
    parts = ["\n".join(opening), *(_statements(job, task, root) for task in tasks)]
    closing = [_state(task, as_identifier(task.key)) for task in tasks[1:]]
    if graph:
        parts.append(_graph_statement(job, root))
        closing.append(f"ALTER TASK {whole} COMMIT;")
    if root.disabled or _is_elsewhere(root) or job.settings.get("schedule") or _is_triggered(root):
        closing.append(_state(root, whole))
    else:
        closing += [
            "-- With no schedule the root cannot be resumed. To run it once:",
            *_comment(f"EXECUTE TASK {whole};"),
        ]
    return "\n\n".join(filter(None, [*parts, "\n".join(closing)])) + "\n"


def unwritten(job: Job) -> list[str]:
    """What to see to before the script is run."""
    root, *_ = tasks = _in_order(job)
    lacks = [
        f"{task.key}: fill in `body`. Until then it is `SELECT 1`."
        for task in tasks
        if not _text(task.settings.get("body")).strip() and not _is_elsewhere(task)
    ]
    lacks += [f"{task.key}: the script does not create it, so it must exist." for task in tasks if _is_elsewhere(task)]
    if templates := dict.fromkeys(re.findall(r"\{\{[\w .|]+\}\}|<%[\w .]+%>|&\{\w+\}", exported(job))):
        lacks.append(f"Render its templates, or put values in their place: {', '.join(list(templates)[:6])}.")
    lacks += [why for _, why in rules_for(job.platform).refusals(job)]
    lacks += [each.fault.text for each in job.triggering.problems if each.name != "unset-variable"]
    if _graph_name(job):
        lacks += ["The timeout of the whole graph is left out, because a task graph object has none."] * bool(
            job.timeout
        )
    elif root.settings.get("timeout_seconds") and (len(tasks) > 1 or job.timeout):
        lacks.append(f"{root.key}: its own timeout is left out, because a root's `{TIMEOUT}` is the whole graph's.")
    return lacks


def _text(value: object) -> str:
    return "" if value is None else re.sub(r"\r\n?", "\n", str(value))


def _is_elsewhere(task: Task) -> bool:
    return task.settings.get("defined_elsewhere") is True


def _is_triggered(root: Task) -> bool:
    return "SYSTEM$STREAM_HAS_DATA" in _text(root.settings.get("when")).upper() or "SCHEDULE" in _own(root)


def _in_order(job: Job) -> list[Task]:
    """The job's own order, as far as parents come first in it."""
    tasks = list(job.tasks.values())
    # Of several roots, reading the script takes one that it creates.
    root = min((task for task in tasks if not task.depends_on and not task.finalizer), key=_is_elsewhere).key
    places = {task.key: n for n, task in enumerate(tasks)} | {root: -1}
    waiting = {task.key: {on.task_key for on in task.depends_on} for task in tasks}
    ready = sorted((places[key], key) for key, parents in waiting.items() if not parents)
    ordered = []
    while ready:
        ordered.append(job.tasks[heappop(ready)[1]])
        for child in (key for key in job.children[ordered[-1].key] if waiting[key]):
            waiting[child].remove(ordered[-1].key)
            if not waiting[child]:
                heappush(ready, (places[child], child))
    return ordered


def _comment(text: str) -> list[str]:
    return [f"-- {line}".rstrip() for line in text.splitlines()]


def _use(job: Job) -> list[str]:
    database, schema = (_text(job.settings.get(part)) for part in ("database", "schema"))
    name = ".".join(as_identifier(part) for part in (database, schema) if part)
    return [f"USE {'SCHEMA' if schema else 'DATABASE'} {name};"] if name else []


def _state(task: Task, name: str) -> str:
    return f"ALTER TASK {name} {'SUSPEND' if task.disabled else 'RESUME'};"


def _graph_name(job: Job) -> str:
    name = _text(job.settings.get("task_graph"))
    return name and as_identifier(name)


def _graph_statement(job: Job, root: Task) -> str:
    clauses = [f"ROOTS = ({as_identifier(root.key)})"]
    clauses += [f"FINALIZER = {as_identifier(key)}" for key, task in job.tasks.items() if task.finalizer]
    clauses += _clauses({name: value for name, value in _properties(job, root, root).items() if name in OF_A_GRAPH})
    clauses += [f"COMMENT = {as_string(_text(job.description))}"] * bool(job.description)
    if defaults := _written(job.settings.get("task_defaults"), "`task_defaults`"):
        clauses.append(f"TASK_DEFAULTS ({', '.join(_clauses(defaults))})")
    if when := _when(root):
        clauses.append(f"WHEN {when}")
    return "\n  ".join([f"CREATE OR REPLACE TASK GRAPH {_graph_name(job)}", *clauses]) + ";"


def _statements(job: Job, task: Task, root: Task) -> str:
    name = as_identifier(task.key)
    is_graphs = task is root and bool(_graph_name(job))
    own = {
        name: value for name, value in _properties(job, task, root).items() if not (is_graphs and name in OF_A_GRAPH)
    }
    properties = list(_clauses(own))
    after = ", ".join(map(as_identifier, dict.fromkeys(on.task_key for on in task.depends_on)))
    when, body = "" if is_graphs else _when(task), _body(_text(task.settings.get("body")))
    if _is_elsewhere(task):
        changes = [f"SET {each.removeprefix('WITH ')}" for each in map(_unbracketed, properties)]
        changes += [f"ADD AFTER {after}"] * bool(after) + [f"MODIFY WHEN {when}"] * bool(when)
        return "\n".join(
            [f"ALTER TASK {name} {each};" for each in changes] + [f"ALTER TASK {name} MODIFY AS\n{body}"] * bool(body)
        )
    runs_as = [each for each in properties if each.startswith(RUNS_AS)]
    clauses = [each for each in properties if each not in runs_as]
    clauses += [f"AFTER {after}"] * bool(after) + runs_as + [f"WHEN {when}"] * bool(when)
    return "\n  ".join([f"CREATE OR REPLACE TASK {name}", *clauses]) + f"\nAS\n{body or PLACEHOLDER + ';'}"


def _unbracketed(clause: str) -> str:
    return re.sub(r"^(WITH \w+ )\((.*)\)$", r"\1\2", clause, flags=re.DOTALL)


def _own(task: Task) -> dict[str, str]:
    return _written(task.settings.get("properties"), f"`properties` of “{task.key}”")


def _written(given: object, place: str) -> dict[str, str]:
    own = given or {}
    if not isinstance(own, dict):
        raise BadInputError(f"The {place} must be a mapping, such as `WAREHOUSE: ETL_WH`.")
    for name in own:
        if str(name).upper() in ("AS", "AFTER", "WHEN", "WITH", "FINALIZE") or not (
            name == RUNS_AS or re.fullmatch(r"[A-Za-z]\w*", str(name), re.ASCII)
        ):
            raise BadInputError(f"“{name}”, in the {place}, is not the name of a property.")
    return {name.upper(): _value(_text(value)) for name, value in own.items()}


def _properties(job: Job, task: Task, root: Task) -> dict[str, str]:
    properties = _own(task)
    timeout = task.timeout if task.settings.get("timeout_seconds") is not None else None
    if task is root:
        if not _graph_name(job):
            timeout = job.timeout or (timeout if len(job.tasks) == 1 else None)
        if (schedule := job.settings.get("schedule")) and isinstance(schedule, str):
            properties["SCHEDULE"] = as_string(_text(schedule))
        for name in (OVERLAP, FAILURES, RETRIES):
            if job.settings.get(name.lower()) is not None:
                properties[name] = _value(_text(job.settings[name.lower()]))
    if timeout is not None:
        properties[TIMEOUT] = str(min(round(timeout * 1000), LONGEST_TIMEOUT_MS))
    if description := _text(task.settings.get("description")):
        properties["COMMENT"] = as_string(description)
    if task.finalizer and not _graph_name(job):
        properties["FINALIZE"] = as_identifier(root.key)
    return properties


def _clauses(properties: dict[str, str]) -> Iterator[str]:
    yield from (f"WITH {name} {properties[name]}" for name in LISTS if name in properties)
    for name, value in properties.items():
        if name not in LISTS:
            yield f"{name} {value}" if name == RUNS_AS else f"{name} = {value}"


def _readings(text: str) -> set[str]:
    """Jinja's comments are none to Snowflake, so text must be sound both with and without them."""
    return {text, text.replace("{#", "{ ")}


def _is_one_value(text: str) -> bool:
    whole = text + _WHAT_MAY_FOLLOW
    statements = list(statements_of(whole))
    return len(statements) == 1 and read_value(Cursor(whole, statements[0])) == text


def _value(text: str) -> str:
    """As it is if that is one value in SQL, and otherwise as a string."""
    with suppress(ScriptError):
        if all(map(_is_one_value, _readings(text))):
            return text
    return as_string(text)


def _when(task: Task) -> str:
    when = _text(task.settings.get("when"))
    try:
        for each in _readings(when):
            joined_when("", each)
        return joined_when(task.run_if if task.settings.get("run_if") else "", when)
    except ScriptError as error:
        raise BadInputError(f"The `when` of “{task.key}” is not one condition. {error}") from None


def _is_one_statement(text: str) -> bool:
    first, *rest = statements_of(text + _WHAT_MAY_FOLLOW)
    return len(rest) == 1 and first.end == len(text) - 1 and len(first.tokens) > 1


def _body(text: str) -> str:
    """With its semicolon. What is not one whole statement goes into a string, so that it cannot leave the task."""
    text = text.strip()
    with suppress(ScriptError):
        tokens = tokens_of(text)
        if not tokens:
            return ""
        if tokens[-1].text == ";" and len(tokens) > 1:
            text = (text[: tokens[-1].start] + text[tokens[-1].end :]).strip()
        for ending in (";", "\n;"):
            if all(_is_one_statement(f"AS\n{each}{ending}") for each in _readings(text)):
                return text + ending
        text = f"BEGIN\n{text}\n;\nEND"
    return f"EXECUTE IMMEDIATE {as_string(text)};"
