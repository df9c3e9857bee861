"""What each card and edge shows: in the designer, and at every step of a replay."""

import re
from collections import Counter
from functools import lru_cache

from msgspec import Struct

from webapp.diagram.lettering import fitted, width_of
from webapp.diagram.palette import STATE_STYLES
from webapp.diagram.picture import Edge, Picture, card_id
from webapp.engine.branching import unmarked_children
from webapp.engine.judgement import is_untaken
from webapp.engine.references import REFERENCE, reference_problems
from webapp.engine.rules import Rules
from webapp.engine.selection import disabled_tasks, select
from webapp.model.job import OPEN_CONDITION, Dependency, Job, Task
from webapp.model.scenario import Scope
from webapp.model.states import (
    BLOCKED,
    DISABLED,
    EXCLUDED,
    GOING,
    NOT_SCHEDULED,
    RUNNING,
    SUCCESS,
    SWITCHED_OFF,
    UNTAKEN,
)
from webapp.model.times import about, span
from webapp.model.trace import Event, Trace


class Look(Struct, frozen=True, array_like=True):
    state: str = ""
    word: str = ""
    glyph: str = ""
    note: str = ""


PLAIN = Look()
_IDLE_EDGE = Look(UNTAKEN)
_WORD_SIZE = 12
_NAME_MARGINS = 20
_GROWN_SIZES = (18, 22, 26)
"""As canvas.css has them."""


@lru_cache(maxsize=4096)
def name_growth(name: str, card_width: int) -> int:
    """By how many steps a name can grow and still fit across its card, for reading from a distance."""
    return sum(width_of(name, size) <= card_width - _NAME_MARGINS for size in _GROWN_SIZES)


def state_look(state: str, rules: Rules, note: str = "") -> Look:
    return Look(state, rules.states[state].label, STATE_STYLES[state].glyph, note)


def design_looks(job: Job, picture: Picture, rules: Rules) -> dict[str, Look]:
    """Each task's settings in brief; and the tasks that disabled ones will take with them."""
    selection = select(job, rules, disabled_tasks(job))
    room = picture.room
    looks = {}
    for card in picture.cards:
        task = card.task
        if absence := selection.absent.get(task.key):
            looks[card.id] = Look(
                DISABLED,
                "Will be disabled" if absence.parents else rules.states[DISABLED].label,
                STATE_STYLES[DISABLED].glyph,
            )
        elif rules.policies.bad_reference_fails and reference_problems(task, job):
            looks[card.id] = Look("", "Bad reference", "triangle-alert")
        elif task.condition and unmarked_children(job, task.key):
            looks[card.id] = Look("", "Mark its branches", "triangle-alert")
        elif task.key in selection.starved:
            looks[card.id] = Look("", "Its input is disabled", "triangle-alert")
        else:
            looks[card.id] = settings_look(task, rules, room)
    return looks | {edge.id: _IDLE_EDGE for edge in picture.edges if edge.parent in selection.absent}


def settings_look(task: Task, rules: Rules, room: int, note: str | None = None) -> Look:
    note = _settings_note(task, rules) if note is None else note
    summary, start_only = _summary(task, rules)
    return Look("", fitted(summary, _WORD_SIZE, room - width_of(note, _WORD_SIZE), start_only=start_only), "", note)


def _summary(task: Task, rules: Rules) -> tuple[str, bool]:
    """And whether it says most at its start, as a statement does and a name does not."""
    if (condition := task.condition) and condition != OPEN_CONDITION:
        left, right = (REFERENCE.sub(_last_part, side) or '""' for side in (condition.left, condition.right))
        return f"{left} {rules.policies.operators[condition.op].symbol} {right}", False
    if task.child and task.child.name:
        return f"Runs {task.child.name}", False
    # A plain task says more by what it does.
    doing = "" if task.kind and not task.is_branch else task.settings.get("operator") or task.settings.get("body")
    words = doing[:200].split() if isinstance(doing, str) else []
    return " ".join(words) or rules.task_type(task.kind).label, True


def _last_part(reference: re.Match[str]) -> str:
    return reference[1].rpartition(".")[2].strip("`")


def _settings_note(task: Task, rules: Rules) -> str:
    if task.for_each:
        return f"{task.for_each.concurrency} at once" if task.for_each.concurrency > 1 else ""
    if task.max_retries != rules.defaults.max_retries and not task.condition:
        return (
            "∞ retries" if task.max_retries < 0 else f"{task.max_retries} retr{'y' if task.max_retries == 1 else 'ies'}"
        )
    return f"≤ {span(task.timeout)}" if task.timeout not in (0, rules.defaults.timeout) else ""


class Frames:
    """The changes to one job's picture at each step of a trace."""

    def __init__(self, trace: Trace, picture: Picture, rules: Rules, scope: Scope = ()) -> None:
        self._rules = rules
        self._room = picture.room
        self._began: dict[str, float] = {}
        self._inputs: dict[str, int] = {}
        self._done: Counter[str] = Counter()
        self._tries: Counter[str] = Counter()
        """In this pass, whether the task was retried or its whole graph."""
        self._against_rules: set[tuple[str, int]] = set()
        self._leaving: dict[str, list[Edge]] = {card.task.key: [] for card in picture.cards}
        for edge in picture.edges:
            self._leaving[edge.parent].append(edge)
        self._blocked = state_look(BLOCKED, rules)
        # A called job has no run, and so no Blocked tasks, until its Run Job task starts.
        self.first = Look("", "Not started", self._blocked.glyph) if scope else self._blocked
        self.opening = {card.id: self.first for card in picture.cards}
        self.changes = [self._changes(event) if event.scope == scope else [] for event in trace.events]

    def at(self, step: int) -> dict[str, Look]:
        looks = dict(self.opening)
        for changes in self.changes[: step + 1]:
            looks.update(changes)
        return looks

    def _changes(self, event: Event) -> list[tuple[str, Look]]:
        key = event.task
        if key is None:
            blocks = [key for key in event.blocks if key in self._leaving]
            if event.opens:
                self._tries.clear()
            edges = [(edge.id, PLAIN) for key in blocks for edge in self._leaving[key]]
            return [(card_id(key), self._blocked) for key in blocks] + edges
        if key not in self._leaving:
            return []
        if event.iteration is not None:
            if event.state != SUCCESS:
                return []
            self._done[key] += 1
            return [(card_id(key), state_look(RUNNING, self._rules, f"{self._done[key]} of {self._inputs[key]}"))]
        self._tries[key] += event.opens
        if event.opens and event.attempt == 1:
            self._began[key] = event.time
        if "inputs" in event.facts:
            self._inputs[key], self._done[key] = len(event.facts["inputs"]), len(event.facts["kept"])
        note = self._note(key, event)
        if note and width_of(self._rules.states[event.state].label + note, _WORD_SIZE) > self._room:
            note = "≠" * note.startswith("≠")
        changes = [(card_id(key), state_look(event.state, self._rules, note))]
        if event.state in (EXCLUDED, NOT_SCHEDULED) or event.state in SWITCHED_OFF:
            return changes + [(edge.id, _IDLE_EDGE) for edge in self._leaving[key]]
        if "outcome" in event.facts or "passed_over" in event.facts:
            leaving = self._leaving[key]
            changes += [
                (edge.id, _IDLE_EDGE)
                for edge in leaving
                if is_untaken(event, edge.child, Dependency(key, edge.outcome))
            ]
        return changes

    def _note(self, key: str, event: Event) -> str:
        if event.expected or (key, event.repair) in self._against_rules:
            self._against_rules.add((key, event.repair))
            return "≠ rules"
        if not event.attempt:
            return ""
        if "outcome" in event.facts:
            return str(event.facts["outcome"])
        if event.reason == "loop-failed":
            return f"{len(event.causes)} of {self._inputs[key]}"
        if key in self._inputs and event.state in (RUNNING, SUCCESS):
            return f"{self._done[key]} of {self._inputs[key]}"
        if (tries := self._tries[key]) > 1:
            return f"try {tries}" if event.state in GOING else f"{tries} tries"
        return "" if event.state in GOING else about(event.time - self._began[key])
