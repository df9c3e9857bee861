"""Finding the jobs in a file, whichever wrapper they come in."""

from msgspec import Struct

from webapp.formats.document import Document, Field
from webapp.model.errors import BadInputError, suggestion

DataPath = tuple[str | int, ...]


class Found(Struct, frozen=True):
    key: str
    """Its key in a bundle, or else its position in the file."""
    path: DataPath
    field: Field
    ids: tuple[str, ...] = ()
    """Each `job_id` by which a Run Job task could mean it."""

    @property
    def in_bundle(self) -> bool:
        return self.path[-3:-1] == ("resources", "jobs")

    @property
    def name(self) -> str:
        return self.field["name"].text("") or self.field["run_name"].text("") or (self.key if self.in_bundle else "")


def bundle_reference(key: str) -> str:
    return f"${{resources.jobs.{key}.id}}"


def find_jobs(document: Document) -> list[Found]:
    root = document.root
    if not root:
        raise BadInputError(f"{document.name} is empty.")
    if root.is_mapping and not root["tasks"] and (root["resources"].is_mapping or root["targets"].is_mapping):
        found = _bundle_jobs(root)
    else:
        unwrapped = [_unwrap(path, field) for path, field in _candidates(root)]
        found = [Found(str(position), *job) for position, job in enumerate(unwrapped) if _is_job(job[1])]
    if found:
        return found
    if root.is_mapping and root["include"]:
        raise root["include"].error("This file holds no job itself; open one of the files that it includes.")
    raise BadInputError(
        f"{document.name} holds no job. A job has a list of `tasks`, at the top or under `resources.jobs`."
    )


def _bundle_jobs(root: Field) -> list[Found]:
    """A job that only a target defines is taken from the first such target."""
    holders: list[tuple[DataPath, Field]] = [((), root)]
    holders += [(("targets", name), target) for name, target in root["targets"].fields().items()]
    found: dict[str, Found] = {}
    for path, holder in holders:
        for key, job in holder["resources"]["jobs"].fields().items():
            if not path or (key not in found and _is_job(job)):
                found[key] = Found(key, (*path, "resources", "jobs", key), job, (bundle_reference(key),))
    return list(found.values())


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
    ids = (field["job_id"].text(),) if field["job_id"] else ()
    for wrapper in ("settings", "new_settings"):
        if field[wrapper]:
            return (*path, wrapper), field[wrapper], ids
    return path, field, ids


def _is_job(field: Field) -> bool:
    return bool(field["tasks"]) or any(key == "tasks" or key.endswith("_task") for key in field.members)


def choose_job(found: list[Found], wanted: str | None) -> Found:
    """The one job that `wanted` names, by key or by name."""
    names = [job.name or job.key for job in found]
    if wanted is None:
        if len(found) > 1:
            raise BadInputError(f"There are {len(found)} jobs here; choose one with --job: {', '.join(names)}.")
        return found[0]
    matches = [job for job in found if job.in_bundle and job.key == wanted] or [
        job for job in found if job.name == wanted
    ]
    matches = matches or [job for job in found if wanted == job.key or wanted in job.ids]
    if len(matches) > 1:
        raise BadInputError(
            f"Several jobs are named “{wanted}”; choose one by its key: {', '.join(job.key for job in matches)}."
        )
    if not matches:
        raise BadInputError(f"There is no job “{wanted}” here.{suggestion(wanted, names)}")
    return matches[0]
