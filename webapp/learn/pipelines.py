"""Small, believable jobs grown at random."""

import json
from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import Any

from webapp.formats.exporting import slug
from webapp.formats.finding import bundle_reference
from webapp.formats.snapshot import Member, Snapshot
from webapp.formats.source import Source, SourceFile
from webapp.learn.themes import ROLES, THEMES
from webapp.model.graph import reachable
from webapp.model.job import Settings

HANDLERS = ("AT_LEAST_ONE_FAILED", "ALL_FAILED")
PLAIN = ("ALL_SUCCESS",)
MIXED = (
    *PLAIN * 7,
    *["AT_LEAST_ONE_FAILED", "ALL_DONE"] * 3,
    *["ALL_FAILED", "AT_LEAST_ONE_SUCCESS"] * 2,
    "NONE_FAILED",
)
SIZES = {1: (4, 5), 2: (5, 6), 3: (7, 8)}
WIDEST = 3
"""More cards side by side than this cannot be read on a phone."""

_CLUSTER = "main"


class Pipeline:
    def __init__(self, rng: Random, level: int) -> None:
        self.rng = rng
        self.level = level
        self.size = rng.randint(*SIZES[level])
        self.theme = rng.choice(THEMES)
        self.tasks: dict[str, Settings] = {}
        self.parents: dict[str, list[str]] = {}
        self.job: Settings = {"name": self.theme.name}
        self.child: Pipeline | None = None
        self._depth: dict[str, int] = {}
        self._subject: dict[str, str] = {}
        self._on_failure: set[str] = set()
        self._sources = rng.sample(self.theme.sources, len(self.theme.sources))

    def free_name(self, *choices: Sequence[str]) -> str:
        """A name that is not in use, from the first list that has one."""
        for names in (*choices, ROLES["publishing"], ROLES["closing"]):
            if free := [name for name in names if name not in self.tasks]:
                return self.rng.choice(free)
        raise LookupError("A generated job has run out of names.")

    def add(
        self, key: str, parents: Sequence[str | tuple[str, str]] = (), run_if: str = PLAIN[0], **settings: Any
    ) -> str:
        """A parent is a key, or a key and an outcome. With no `*_task` among the settings it is a notebook."""
        edges = [{"task_key": on} if isinstance(on, str) else {"task_key": on[0], "outcome": on[1]} for on in parents]
        task: Settings = (
            {"task_key": key}
            | ({"depends_on": edges} if edges else {})
            | ({} if run_if in PLAIN else {"run_if": run_if})
        )
        self.tasks[key] = task | (
            settings if any(name.endswith("_task") for name in settings) else notebook(key) | settings
        )
        self.parents[key] = above = [edge["task_key"] for edge in edges]
        self._depth[key] = max((self._depth[parent] + 1 for parent in above), default=0)
        if run_if in HANDLERS or (above and self._on_failure.issuperset(above)):
            self._on_failure.add(key)
        return key

    def source(self) -> str:
        subject = self._sources.pop()
        key = self.add(f"load_{subject}")
        self._subject[key] = subject
        return key

    def step(self, parents: Sequence[str | tuple[str, str]], run_if: str = PLAIN[0], **settings: Any) -> str:
        """Add a task named for its place and its condition."""
        above = [on if isinstance(on, str) else on[0] for on in parents]
        if run_if in ROLES:
            names: Sequence[str] = ROLES[run_if]
        elif self._on_failure.issuperset(above):
            names = ROLES["aftermath"]
        elif any(parent in self._on_failure or self.tasks[parent].get("run_if") == "ALL_DONE" for parent in above):
            names = ROLES["closing"]
        elif len(above) == 1 and above[0] in self._subject:
            names = [f"{verb}_{self._subject[above[0]]}" for verb in ("clean", "check", "enrich")]
        elif built := [parent.partition("_")[2] for parent in above if parent.startswith(("build_", "merge_"))]:
            names = [f"publish_{built[0]}", *ROLES["publishing"][:2]]
        elif max(self._depth[parent] for parent in above) < 3:
            taken = {key.partition("_")[2] for key in self.tasks}
            names = [
                f"{'merge' if run_if not in PLAIN else 'build'}_{product}"
                for product in self.theme.products
                if product not in taken
            ]
        else:
            names = ROLES["publishing"]
        return self.add(self.free_name(names), parents, run_if, **settings)

    def grow(self, conditions: Sequence[str] = MIXED, below: Sequence[str] | None = None, room: int = 0) -> None:
        """Add tasks until only `room` more would fit. They hang from `below` and from each other; by default, from any."""
        rng = self.rng
        if not self.tasks:
            for _ in range(rng.choice((1, 2, 2, 2, 3) if self.size - room > 3 else (1, 2))):
                self.source()
        hooks = [key for key in (self.tasks if below is None else below) if "condition_task" not in self.tasks[key]]
        for _ in range(50):
            if len(self.tasks) >= self.size - room:
                return
            run_if = rng.choice(conditions)
            used = {parent for parents in self.parents.values() for parent in parents}
            # Loose ends are likelier parents, which keeps the job in one piece.
            pool = hooks + [key for key in hooks if key not in used] * 3
            wanted = 2 if run_if in ("AT_LEAST_ONE_SUCCESS", "NONE_FAILED", "ALL_FAILED") else rng.choice((1, 1, 2))
            parents = sorted({rng.choice(pool) for _ in range(wanted)}, key=hooks.index)
            if self._is_sensible(parents, run_if):
                hooks.append(self.step(parents, run_if))

    def _is_sensible(self, parents: list[str], run_if: str) -> bool:
        if Counter(self._depth.values())[max(self._depth[parent] for parent in parents) + 1] >= WIDEST:
            return False
        if len(parents) == 1:
            return run_if not in ("AT_LEAST_ONE_SUCCESS", "NONE_FAILED") and not (
                run_if in HANDLERS and parents[0] in self._on_failure
            )
        # An edge that another already implies is only drawn past a failure handler.
        implied = parents[0] in reachable(parents[1:], self.parents)
        return (not implied or parents[1] in self._on_failure) and not (
            run_if in HANDLERS and self._on_failure.intersection(parents)
        )

    @property
    def workers(self) -> list[str]:
        """The tasks that do the job's ordinary work."""
        steering = ("condition_task", "for_each_task", "run_job_task")
        return [
            key
            for key, task in self.tasks.items()
            if key not in self._on_failure and not any(kind in task for kind in steering)
        ]

    @property
    def is_presentable(self) -> bool:
        """In one piece, and narrow enough."""
        both_ways = {
            key: [*above, *(child for child in self.tasks if key in self.parents[child])]
            for key, above in self.parents.items()
        }
        return (
            len(reachable(list(self.tasks)[:1], both_ways)) == len(self.tasks)
            and max(Counter(self._depth.values()).values()) <= WIDEST
        )

    def call(self, child: "Pipeline") -> Settings:
        """The settings of a Run Job task that runs `child`."""
        self.child = child
        return {"run_job_task": {"job_id": bundle_reference(slug(child.job["name"]))}}

    def snapshot(self) -> Snapshot:
        # On a job cluster, no task is retried unasked.
        cluster = {"spark_version": "15.4.x-scala2.12", "node_type_id": "i3.xlarge", "num_workers": 2}
        settings = self.job | {
            "tasks": list(self.tasks.values()),
            "job_clusters": [{"job_cluster_key": _CLUSTER, "new_cluster": cluster}],
        }
        source = Source((SourceFile(f"{slug(self.job['name'])}.json", json.dumps(settings, indent=2)),), "0")
        if not self.child:
            return (Member(source),)
        return Member(source, ((bundle_reference(slug(self.child.job["name"])), 1),)), *self.child.snapshot()


def notebook(key: str, **body: Any) -> Settings:
    return {"notebook_task": {"notebook_path": f"/Workspace/etl/{key}"} | body, "job_cluster_key": _CLUSTER}


def script(key: str, arguments: list[str]) -> Settings:
    return {
        "spark_python_task": {"python_file": f"/Workspace/etl/{key}.py", "parameters": arguments},
        "job_cluster_key": _CLUSTER,
    }
