"""What an importer makes of one job in a platform's own file."""

from typing import Any

from msgspec import Struct

from webapp.model.job import Settings


class Imported(Struct, frozen=True):
    settings: Settings
    notes: tuple[str, ...] = ()
    """What was read but is not simulated, or not carried over."""
    id: str = ""
    """What a `run_job_task.job_id` in the same file means it by."""
    lines: dict[str, int] = {}
    """The line on which each task is defined, by its key. Faults of the whole job are put on the first."""


def filled(**values: Any) -> Settings:
    """Without what is absent or empty. Zero and false are values."""
    return {key: value for key, value in values.items() if value not in (None, "", [], {})}
