"""What may happen in a run. Jobs that share it, on one platform or several, meet the same failures and values."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from webapp.check.circuit import Circuit
from webapp.check.operands import condition_of, defaults_of
from webapp.check.unknowns import Unknowns
from webapp.check.whens import return_values
from webapp.engine.features import Feature
from webapp.engine.platforms import rules_for
from webapp.engine.rules import Rules
from webapp.model.job import Condition, Job


class Inputs:
    def __init__(
        self, *jobs: Job, probes: Iterable[Condition] = (), own_defaults: bool = False, self_skips: bool = True
    ) -> None:
        """`probes` are further comparisons that will be asked about.

        With `own_defaults`, a parameter may also be left alone, so that each version has its own default for it.
        Tasks skip themselves only with `self_skips`, and only if they can on the platform of every job.
        """
        self.circuit, self.rules = Circuit(), rules_for(jobs[0].platform)
        tasks = [job.tasks[key] for job in jobs for key in job.in_order]
        self.breaks = {key: self.circuit.fault() for key in dict.fromkeys(task.key for task in tasks)}
        """Whether the task's own code would fail, were it to run."""
        self_skips = self_skips and all(Feature.SELF_SKIPS in self.rules_of(job).features for job in jobs)
        self.skips = {key: self.circuit.fault() for key in self.breaks if self_skips}
        """Whether it would skip itself, were it to run and not fail."""
        defaults: dict[str, list[str]] = defaultdict(list)
        for job in jobs:
            for operand, text in sorted(defaults_of(job).items()):
                defaults[operand].append(text)
        self.defaults = {operand: texts[0] for operand, texts in defaults.items()}
        self.left_alone = {
            operand: self.circuit.free(default=True)
            for operand, texts in defaults.items()
            if own_defaults and len(set(texts)) > 1
        }
        conditions = [*probes, *filter(None, map(condition_of, tasks))]
        self.unknowns = Unknowns(self.circuit, self.rules, conditions, defaults)
        self.returns = return_values(self.circuit, jobs)
        """What each task that a WHEN reads would return, were it to succeed."""
        self.streams = {name: self.circuit.free(default=True) for name in sorted({s for j in jobs for s in j.streams})}
        """Whether each has data."""
        self._choices: dict[Hashable, int] = {}

    def rules_of(self, job: Job) -> Rules:
        return self.rules if job.platform == self.rules.name else rules_for(job.platform)

    def choice(self, *name: Hashable, default: bool = False) -> int:
        """A free input, which is the same for every job that asks for it by this name."""
        if name not in self._choices:
            self._choices[name] = self.circuit.free(default)
        return self._choices[name]

    @property
    def has_choices(self) -> bool:
        """Whether anything but failures and self-skips can vary."""
        return bool(self.unknowns.groups or self.returns or self.streams or self._choices)

    def holds(self, probe: Condition) -> int:
        sides = (self.unknowns.values(probe.left), self.unknowns.values(probe.right))
        return self.unknowns.outcomes(self.rules.policies.operators[probe.op], *sides)[True]
