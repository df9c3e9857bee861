"""What the checker says of a job."""

from collections.abc import Iterator
from typing import Any

from msgspec import UNSET, Struct

from webapp.engine.history import History
from webapp.engine.substitution import as_text
from webapp.engine.wording import Sentence, few, filled, listed
from webapp.model.scenario import Scenario, Script
from webapp.model.states import FAILED
from webapp.model.times import span

SEVERITIES = ("info", "warning", "error")

KINDS = {
    "masked-failure": ("warning", "A failure that nobody hears of"),
    "never-runs": ("error", "A task that can never run"),
    "cleanup-can-be-excluded": ("warning", "An All done task that does not always run"),
    "handler-misses-failure": ("warning", "A failure that a handler misses"),
    "handler-fires-on-ancestor": ("info", "A handler that also fires for tasks further up"),
    "runs-without-its-input": ("warning", "A task that can start without its input"),
    "handler-on-untaken-branch": ("warning", "A handler that its branch does not run"),
    "outcomes-meant-as-or": ("warning", "Two outcome edges that mean “and”"),
    "join-skipped-after-branch": ("warning", "A join that its branch skips"),
    "join-needs-every-stream": ("info", "A join that needs data in several streams at once"),
    "runs-below-failure": ("warning", "A task that runs below a failure"),
    "starts-with-the-run": ("warning", "A task that does not wait for its parents"),
    "order-decides": ("warning", "An ending that depends on which task ends first"),
    "when-names-no-task": ("error", "A WHEN that names no task upstream"),
    "when-does-not-wait": ("warning", "A WHEN that asks about a task it does not wait for"),
    "unmarked-branch": ("warning", "An edge that is on neither branch yet"),
    "rests-on-assumption": ("info", "An outcome that rests on an Assumed rule"),
    "number-compared-as-text": ("warning", "A number compared as text"),
    "run-if-on-root": ("warning", "A Run if with no parents"),
    "retries-on-loop": ("error", "Retries on a task that cannot have them"),
    "retries-on-job": ("warning", "Retries on the job itself"),
    "bad-outcome": ("error", "A missing, misplaced or misspelt outcome"),
    "value-not-upstream": ("warning", "A value read from a task that is not upstream"),
    "value-from-disabled": ("warning", "A value read from a disabled task"),
    "bad-reference": ("error", "A misspelt reference"),
    "pipeline-in-concurrent-loop": ("warning", "A pipeline in a concurrent loop"),
    "bad-trigger": ("error", "A trigger that the platform would refuse"),
    "schedule-shorter-than-run": ("info", "A schedule that is shorter than the run"),
    "invalid-job": ("error", "A job that the platform would refuse"),
}
"""Each rule's usual severity, and its title."""

_MOST_NAMES = 4
_LONGEST_VALUE = 60


class Fix(Struct, frozen=True):
    label: str
    action: str
    """A function in `fixes`, which takes the draft and then the arguments."""
    arguments: tuple[Any, ...] = ()


class Finding(Struct, frozen=True):
    rule: str
    severity: str
    task: str | None
    """Where the cause is; None for the job itself."""
    message: str
    affected: tuple[str, ...] = ()
    scenario: Scenario | None = None
    fix: Fix | None = None
    subject: str | None = None
    """The task to look at in the scenario's replay; None for the run."""
    own_title: str = ""
    """In the platform's words, where the rule's title has another's."""

    @property
    def title(self) -> str:
        return self.own_title or KINDS[self.rule][1]

    @property
    def id(self) -> str:
        """What a dismissal names."""
        return finding_id(self.rule, self.task)


def finding_id(rule: str, task: str | None) -> str:
    return f"{rule} {task}" if task else rule


def some(keys: list[str], joiner: str = " and ", most: int = _MOST_NAMES) -> Sentence:
    return few(keys, most, joiner)


def say(template: str, **fields: object) -> str:
    return "".join(filled(template, fields))


def found(rule: str, task: str | None, message: str, *, severity: str = "", **more: Any) -> Finding:
    return Finding(rule, severity or KINDS[rule][0], task, message, **more)


def with_article(noun: str, *, capital: bool = False) -> str:
    return f"{'A' if capital else 'a'}{'n' * (noun[0] in 'AEIOUaeiou')} {noun}"


def in_words(scenario: Scenario, history: History, *, timed: bool = True) -> str:
    """To follow "when". `history` is of its run, in which a task may fail with no help."""
    parts = []
    for attempt, one, many in (("fail", " fails", " fail"), ("skip", " skips itself", " skip themselves")):
        keys = [key for key, script in scenario.tasks.items() if attempt in script.attempts]
        parts += [[*some(keys), many if keys[1:] else one]] if keys else []
    parts += [
        [f"`{name}` is `{_shown(value)}`" if value else f"`{name}` is empty"]
        for name, value in scenario.parameters.items()
    ]
    parts += [[words] for key, script in scenario.tasks.items() for words in _choices(key, script)]
    parts += [[f"`{name}` is empty"] for name, has_data in scenario.streams.items() if not has_data]
    if slow := {key: script.duration for key, script in scenario.tasks.items() if timed and script.duration}:
        (key, duration), *others = slow.items()
        parts.append(["tasks take the times in the replay" if others else f"{key} takes {span(duration)}"])
    if len(parts) > _MOST_NAMES:
        parts[_MOST_NAMES - 1 :] = [["more (see the replay)"]]
    if parts:
        return "".join(listed(parts))
    return "nothing is made to fail" if any(event.state == FAILED for event in history.events) else "nothing fails"


def _choices(key: str, script: Script) -> Iterator[str]:
    yield from (f"{key} sets `{name}` to `{_shown(value)}`" for name, value in script.values.items())
    if script.outcome:
        yield f"{key} comes out {script.outcome}"
    if script.follow is not None:
        yield say("{key} picks {keys}", key=key, keys=some(list(script.follow)) or "no task")
    if (value := script.return_value) is not UNSET:
        yield f"{key} returns {'nothing' if value is None else f'`{_shown(value)}`' if value else 'empty text'}"


def _shown(value: object) -> str:
    text = as_text(value)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"
