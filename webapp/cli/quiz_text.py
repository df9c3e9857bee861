"""A question and its answer, as lines for a terminal."""

from collections.abc import Iterator
from string import ascii_uppercase

from webapp.cli.printing import table
from webapp.formats.scenarios import scenario_from_text
from webapp.formats.snapshot import linked
from webapp.learn.plain import plain_givens, shown_states
from webapp.learn.question import Question
from webapp.model.job import Task
from webapp.model.times import span


def _settings(task: Task, question: Question) -> str:
    rules, gap = question.rulebook, question.gap if task.key in question.veiled else ""
    parents = [
        on.task_key + (f" ({'?' if gap == 'outcome' else on.outcome})" if on.outcome else "") for on in task.depends_on
    ]
    run_if = "?" if gap == "run_if" else rules.run_if[task.run_if].label * (task.run_if != rules.default_run_if)
    remarks = [f"after {', '.join(parents)}"] * bool(parents) + [f"{rules.words.run_if}: {run_if}"] * bool(run_if)
    return "; ".join(remarks + ["disabled"] * task.disabled)


def _job_rows(question: Question) -> Iterator[list[str]]:
    """What the diagram would show."""
    states, scripts = shown_states(question), scenario_from_text("scenario", question.scenario).tasks
    for key, task in linked(question.snapshot).tasks.items():
        row = [key, question.rulebook.task_type(task.kind).label]
        if question.pause is not None:
            row.append(question.rulebook.states[states[key]].label if key in states else "?")
        if question.timed:
            duration = scripts[key].duration if key in scripts else None
            row.append(f"{span(duration)}{' each' * bool(task.for_each)}" if duration else "")
        yield [*row, _settings(task, question)]


def asked(question: Question) -> Iterator[str]:
    yield table(list(_job_rows(question)))
    yield from plain_givens(question)
    yield from (f"    {line}" for line in question.code.splitlines())
    yield question.prompt
    if question.form == "match":
        yield from (f"  {number}. {item}" for number, item in enumerate(question.items, 1))
    yield from (f"  {letter}) {option.text}" for letter, option in zip(ascii_uppercase, question.options, strict=False))


def answered(question: Question) -> Iterator[str]:
    picked = [f"{ascii_uppercase[position]}) {question.options[position].text}" for position in question.answer]
    labels = {"paint": question.items, "match": range(1, len(picked) + 1)}.get(question.form)
    picked = [f"{label}: {text}" for label, text in zip(labels, picked, strict=True)] if labels else picked
    yield f"Answer: {(', then ' if question.form == 'order' else '; ').join(picked)}"
    yield from (f"  {line}" for line in question.explanation)
