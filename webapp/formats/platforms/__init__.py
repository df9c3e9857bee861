"""The files of the platforms whose own format is not the job format. Their readers and writers load on first use."""

from collections.abc import Callable
from importlib import import_module

from msgspec import Struct

from webapp.formats.platforms.imported import Imported
from webapp.formats.platforms.recognising import is_sql_script, is_task_list_json, is_workflow_json
from webapp.model.job import Job
from webapp.model.when import When


class Format(Struct, frozen=True):
    platform: str
    recognises: Callable[[str, str], bool]
    """Given a file's path and text."""
    label: str
    """Of the file that it exports, as are the rest."""
    language: str
    ending: str
    media_type: str
    use: str

    def imported(self, path: str, text: str) -> list[Imported]:
        jobs: list[Imported] = import_module(f"{__name__}.{self.platform}.importing").imported(path, text)
        return jobs

    def exported(self, job: Job) -> str:
        text: str = import_module(f"{__name__}.{self.platform}.exporting").exported(job)
        return text

    def unwritten(self, job: Job) -> list[str]:
        """A sentence for each thing that the exported file lacks."""
        lacks: list[str] = import_module(f"{__name__}.{self.platform}.exporting").unwritten(job)
        return lacks

    def read_when(self, text: str) -> When:
        """Only where the platform has the feature."""
        when: When = import_module(f"{__name__}.{self.platform}.when").read_when(text)
        return when


FORMATS = {
    each.platform: each
    for each in (
        Format(
            "snowflake",
            is_sql_script,
            "Snowflake SQL",
            "SQL",
            ".sql",
            "application/sql",
            "A script that creates the task graph. Run it in a Snowsight worksheet.",
        ),
        Format(
            "databuddy",
            is_workflow_json,
            "DataBuddy JSON",
            "JSON",
            ".json",
            "application/json",
            "The workflow, as the body of a CreateWorkflow request.",
        ),
        Format(
            "airflow",
            is_task_list_json,
            "Airflow DAG",
            "Python",
            ".py",
            "text/x-python",
            "A skeleton with the tasks, trigger rules and retries. Fill in the work, and put it in your dags folder.",
        ),
    )
}


def format_of(path: str, text: str) -> Format | None:
    """None for a job file or a bundle's."""
    return next((each for each in FORMATS.values() if each.recognises(path, text)), None)
