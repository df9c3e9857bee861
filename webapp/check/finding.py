"""What the checker says of a job."""

from typing import Any

from msgspec import Struct

from webapp.engine.substitution import as_text
from webapp.engine.wording import Name, Sentence, filled, listed
from webapp.model.scenario import Scenario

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

    @property
    def title(self) -> str:
        return KINDS[self.rule][1]

    @property
    def id(self) -> str:
        """What a dismissal names."""
        return finding_id(self.rule, self.task)


def finding_id(rule: str, task: str | None) -> str:
    return f"{rule} {task}" if task else rule


def some(keys: list[str], joiner: str = " and ", most: int = _MOST_NAMES) -> Sentence:
    shown: list[Sentence] = [[Name(key)] for key in keys]
    if len(shown) > most:
        shown[most - 1 :] = [[f"{'one of ' * (joiner == ' or ')}{len(keys) - most + 1:,} others"]]
    return listed(shown, joiner)


def say(template: str, **fields: object) -> str:
    return "".join(filled(template, fields))


def found(rule: str, task: str | None, message: str, *, severity: str = "", **more: Any) -> Finding:
    return Finding(rule, severity or KINDS[rule][0], task, message, **more)


def in_words(scenario: Scenario) -> str:
    """To follow "when"."""
    failing = [key for key, script in scenario.tasks.items() if script.attempts]
    parts = [[*some(failing), " fail" if len(failing) > 1 else " fails"]] if failing else []
    parts += [
        [f"`{name}` is `{_shown(value)}`" if value else f"`{name}` is empty"]
        for name, value in scenario.parameters.items()
    ]
    for key, script in scenario.tasks.items():
        parts += [[f"{key} sets `{name}` to `{_shown(value)}`"] for name, value in script.values.items()]
        parts += [[f"{key} comes out {script.outcome}"]] if script.outcome else []
    if len(parts) > _MOST_NAMES:
        parts[_MOST_NAMES - 1 :] = [["more (see the replay)"]]
    return "".join(listed(parts)) or "nothing fails"


def _shown(value: object) -> str:
    text = as_text(value)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"
