"""Finding the jobs in a file, whichever wrapper they come in."""

import re
from collections import Counter

from msgspec import Struct

from webapp.formats.bundle import Bundle, DataPath, Layer, Part
from webapp.formats.document import Field
from webapp.formats.merging import merged
from webapp.formats.nodes import TEXT_KEYS
from webapp.formats.variables import Expansion, ExpansionError
from webapp.model.errors import BadInputError, suggestion
from webapp.model.job import Settings

_BUNDLE_REFERENCE = re.compile(r"\$\{resources\.jobs\.([^{}]+)\.id\}")


class Found(Struct, frozen=True):
    key: str
    """Its key in a bundle, or else its position in the file."""
    layers: list[Layer]
    """Where it is written: the base, then its target's overrides."""
    field: Field
    """The layers merged."""
    expanded_layers: list[Field]
    expanded: Field
    """The same with the values of variables in place."""
    ids: tuple[str, ...] = ()
    """Each `job_id` by which a Run Job task could mean it."""
    unresolved: dict[str, Field] = {}
    size: int = 0
    """How many values its variables stand for."""

    @property
    def in_bundle(self) -> bool:
        return self.layers[0].path[-3:-1] == ("resources", "jobs")

    @property
    def name(self) -> str:
        field = self.expanded
        return field["name"].text("") or field["run_name"].text("") or (self.key if self.in_bundle else "")

    @property
    def settings(self) -> Settings:
        """As they are written, with every `${...}` unexpanded."""
        data = self.layers[0].settings if len(self.layers) == 1 else self.field.data(TEXT_KEYS)
        return data if isinstance(data, dict) else self.expanded.data(TEXT_KEYS) or {}


def bundle_reference(key: str) -> str:
    return f"${{resources.jobs.{key}.id}}"


def key_in(reference: str) -> str:
    """The key that a `bundle_reference` names; empty for any other text."""
    found = _BUNDLE_REFERENCE.fullmatch(reference)
    return found[1] if found else ""


def find_jobs(part: Part) -> list[Found]:
    """The jobs of one file, before any target applies."""
    root, name = part.root, part.document.name
    if not root:
        raise BadInputError(f"{name} is empty.")
    if part.is_bundle:
        bundle = Bundle([part])
        found = [bundle_job(bundle, key, "") for key in keys_in(bundle)[0]]
    else:
        found = [
            Found(str(position), [Layer(path, field)], field, [field], field, ids)
            for position, (path, field, ids) in enumerate(_unwrap(*each) for each in _candidates(root))
            if _is_job(field)
        ]
    if found:
        return found
    raise BadInputError(f"{name} holds no job. A job has a list of `tasks`, at the top or under `resources.jobs`.")


def passed_over(part: Part) -> list[str]:
    """A problem for each entry in a list of jobs that `find_jobs` leaves out."""
    entries = [_unwrap(path, field)[1] for path, field in _candidates(part.root) if path]
    advice = "`databricks jobs list` prints tasks only with --expand-tasks."
    return [entry.say(f"This job has no tasks. {advice}") for entry in entries if not _is_job(entry)]


def keys_in(bundle: Bundle) -> tuple[list[str], list[str]]:
    """The keys of the bundle's jobs, and a problem for each override of a job that is not there."""
    keys, problems = [], []
    has_more = bool(bundle.parts[0].root["include"])
    for key, layers in bundle.jobs.items():
        if any(not layer.target or _stands_alone(layer.field, has_more) for layer in layers):
            keys.append(key)
        else:
            problems.append(
                layers[0].field.say(f"This overrides the job “{key}”, which no file that was read defines.")
            )
    return keys, problems


def _stands_alone(job: Field, has_more: bool) -> bool:
    """Where files are included, tasks with no type are taken to override those of a file that is missing."""
    if not job.is_mapping or not _is_job(job):
        return False
    tasks = job["tasks"].items() if has_more and job["tasks"].is_list else []
    return not tasks or any(not task.is_mapping or _is_job(task) for task in tasks)


def bundle_job(bundle: Bundle, key: str, target: str) -> Found:
    layers = bundle.layers(key, target)
    expansion = Expansion(bundle, bundle.target_for(key, target))
    written = [layer.field for layer in layers]
    try:
        expanded = list(map(expansion.expand, written))
    except BadInputError as error:
        raise ExpansionError(str(error), expansion.size) from None
    # The Databricks CLI merges tasks after it has put in the variables, which their keys may hold.
    field = merged(written, expansion.expand)
    full = field if expanded == written else merged(expanded, expansion.expand)
    return Found(key, layers, field, expanded, full, (bundle_reference(key),), expansion.unresolved, expansion.size)


def _candidates(root: Field) -> list[tuple[DataPath, Field]]:
    if root.is_list:
        return [((position,), item) for position, item in enumerate(root.items()) if item.is_mapping]
    if not root.is_mapping:
        return []
    if root["next_page_token"].text(""):
        raise root["next_page_token"].error("This is one page of a longer reply, so tasks or jobs are missing from it.")
    if root["run_id"] and (root["state"] or root["status"]):
        raise root["run_id"].error("This is the record of a run, not a job. Open the output of `databricks jobs get`.")
    if root["jobs"].is_list:
        return [(("jobs", position), item) for position, item in enumerate(root["jobs"].items())]
    if root["environments"].is_mapping:
        return [
            (("environments", name, "workflows", position), item)
            for name, environment in root["environments"].fields().items()
            for position, item in enumerate(environment["workflows"].items())
        ]
    return [((), root)]


def _unwrap(path: DataPath, field: Field) -> tuple[DataPath, Field, tuple[str, ...]]:
    if field["has_more"].flag() or field["next_page_token"].text(""):
        raise field.error("This is one page of a longer reply, so tasks are missing from this job.")
    ids = (field["job_id"].text(),) if field["job_id"] else ()
    for wrapper in ("settings", "new_settings"):
        if field[wrapper]:
            return (*path, wrapper), field[wrapper], ids
    return path, field, ids


def _is_job(field: Field) -> bool:
    return bool(field["tasks"]) or any(key == "tasks" or key.endswith("_task") for key in field.members)


def choose_job(found: list[Found], wanted: str | None) -> Found:
    return found[choose_key([(job.key, job.name, job.ids) for job in found], wanted)]


def choose_key(jobs: list[tuple[str, str, tuple[str, ...]]], wanted: str | None) -> int:
    """The position of the one job that `wanted` names. Each is given as its key, its name and its ids."""
    uses = Counter(name for _, name, _ in jobs)
    names = [name if name and uses[name] == 1 else key for key, name, _ in jobs]
    if wanted is None:
        if len(jobs) > 1:
            shown = ", ".join(names[:30] + ["…"] * (len(names) > 30))
            raise BadInputError(f"There are {len(jobs)} jobs here; choose one with --job: {shown}.")
        return 0
    matches = (
        [n for n, (key, _, ids) in enumerate(jobs) if key == wanted and bundle_reference(key) in ids]
        or [n for n, (_, name, _) in enumerate(jobs) if name == wanted]
        or [n for n, (key, _, ids) in enumerate(jobs) if wanted == key or wanted in ids]
    )
    if len(matches) > 1:
        keys = ", ".join(jobs[n][0] for n in matches)
        raise BadInputError(f"Several jobs are named “{wanted}”; choose one by its key: {keys}.")
    if not matches:
        keys_too = [*names, *(key for key, _, ids in jobs if bundle_reference(key) in ids)]
        raise BadInputError(f"There is no job “{wanted}” here.{suggestion(wanted, keys_too)}")
    return matches[0]
