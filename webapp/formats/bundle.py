"""What a bundle's files say together: its targets, its variables, and each place that speaks of a job."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from msgspec import Struct

from webapp.formats.document import Document, Field
from webapp.model.errors import BadInputError, suggestion
from webapp.model.nested import value_at

DataPath = tuple[str | int, ...]

ROOT_NAMES = ("databricks.yml", "databricks.yaml", "bundle.yml", "bundle.yaml")

_MENTION = re.compile(r"\$\{(?:var|variables)\.([\w-]+)")


class Layer(Struct, frozen=True):
    """One place that defines a job or overrides it."""

    path: DataPath
    field: Field
    target: str = ""

    @property
    def settings(self) -> Any:
        return value_at(self.field.document.data, self.path)


class Part:
    """One file, as a part of a bundle."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.root = document.root

    @property
    def is_bundle(self) -> bool:
        root = self.root
        return (
            root.is_mapping
            and not root["tasks"]
            and (root["include"].is_list or any(root[key].is_mapping for key in ("resources", "targets", "bundle")))
        )

    @cached_property
    def _targets_key(self) -> str:
        """`environments` is the older name."""
        return "environments" if self.root["environments"].is_mapping and not self.root["targets"] else "targets"

    @cached_property
    def targets(self) -> dict[str, Field]:
        return self.root[self._targets_key].fields()

    @cached_property
    def jobs(self) -> dict[str, list[Layer]]:
        jobs = defaultdict(list)
        for target, holder in {"": self.root, **self.targets}.items():
            path = (self._targets_key, target) if target else ()
            for key, job in holder["resources"]["jobs"].fields().items():
                jobs[key].append(Layer((*path, "resources", "jobs", key), job, target))
        return dict(jobs)

    @cached_property
    def variables(self) -> dict[str, dict[str, Field]]:
        """By target, with the declarations under the empty name."""
        return {target: holder["variables"].fields() for target, holder in {"": self.root, **self.targets}.items()}

    @cached_property
    def mentions(self) -> set[str]:
        return set(_MENTION.findall(self.document.text))

    @cached_property
    def defaults(self) -> dict[str, bool]:
        return {name: target["default"].flag() for name, target in self.targets.items() if target["default"]}

    @cached_property
    def about(self) -> dict[str, dict[str, Field]]:
        """The `bundle` mappings, by target."""
        holders = {"": self.root, **self.targets}
        return {target: holder["bundle"].fields() for target, holder in holders.items() if holder["bundle"]}


class Bundle:
    """The parts come in the order in which they are merged: the root, then what it includes."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self.parts = parts
        self.jobs: dict[str, list[Layer]] = {
            key: [] for part in parts for key in part.root["resources"]["jobs"].members
        }
        """Those that only targets speak of come last."""
        self.targets: dict[str, Part] = {}
        """With the part that names each one first."""
        self.variables: dict[str, dict[Part, None]] = {}
        """The parts that declare or set each one."""
        self._defaults: dict[str, bool] = {}
        for part in parts:
            for key, layers in part.jobs.items():
                self.jobs.setdefault(key, []).extend(layers)
            for name in part.targets:
                self.targets.setdefault(name, part)
            for variables in part.variables.values():
                for name in variables:
                    self.variables.setdefault(name, {})[part] = None
            self._defaults |= part.defaults
        self._describing = [part for part in parts if part.about or part.defaults]

    def about(self, key: str, target: str = "") -> Field | None:
        """A member of `bundle`, such as its name."""
        found = [part.about.get(holder, {}).get(key) for holder in ("", target) for part in self._describing]
        return next(filter(None, reversed(found)), None)

    @property
    def defaults(self) -> list[str]:
        """The targets that claim to be the default, of which there should be one at most."""
        return list(self.targets) if len(self.targets) == 1 else [name for name, on in self._defaults.items() if on]

    def check_target(self, target: str) -> None:
        if target and target not in self.targets:
            raise BadInputError(f"There is no target “{target}” here.{suggestion(target, self.targets)}")

    def has(self, key: str, target: str) -> bool:
        return any(layer.target in ("", target) for layer in self.jobs.get(key, ()))

    def targets_of(self, key: str) -> list[str]:
        return [name for name in self.targets if self.has(key, name)]

    def target_for(self, key: str, target: str) -> str:
        """With no target, a job that only targets define is taken from the first that gives it tasks."""
        layers = self.jobs[key]
        if target or any(not layer.target for layer in layers):
            return target
        return next((layer for layer in layers if layer.field.is_mapping and layer.field["tasks"]), layers[0]).target

    def layers(self, key: str, target: str) -> list[Layer]:
        """The places that make the job in a target, each overriding those before it."""
        if key not in self.jobs:
            raise BadInputError(f"There is no job “{key}” here.{suggestion(key, self.jobs)}")
        self.check_target(target)
        target = self.target_for(key, target)
        bases = [layer for layer in self.jobs[key] if not layer.target]
        if len(bases) > 1:
            first = bases[0].field
            raise bases[1].field.error(
                f"The job key “{key}” is a duplicate; it is first used in {first.document.place(first.offset)}."
            )
        layers = bases + [layer for layer in self.jobs[key] if target and layer.target == target]
        if not layers:
            raise BadInputError(
                f"The job “{key}” is not in the target “{target}”, only in: {', '.join(self.targets_of(key))}."
            )
        return layers

    def needed_by(self, key: str) -> set[Document]:
        """The files that can bear on a job, in any target."""
        own = {layer.field.document for layer in self.jobs[key]}
        reached = [part for part in self.parts if part.document in own] + self._describing
        seen: set[str] = set()
        for part in reached:
            for name in part.mentions - seen:
                seen.add(name)
                reached += self.variables.get(name, ())
        return {part.document for part in (self.parts[0], *self.targets.values(), *reached)}
