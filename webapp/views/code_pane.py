"""The designer's code pane: one of the job's files, to read and to type in."""

from functools import cached_property

from webapp.formats.changes import with_typed_text
from webapp.formats.source import Source, bundle_of, lines_of
from webapp.model.errors import BadInputError
from webapp.views.bench import Bench, Form


class CodePane:
    def __init__(self, bench: Bench) -> None:
        self._source: Source = bench.saved.content.source
        self._task = bench.view.task
        paths = [file.path for file in self._source.files]
        self.paths = paths
        self.path = bench.view.code if bench.view.code in paths else lines_of(self._source, None)[0][0]

    @property
    def text(self) -> str:
        return next(file.text for file in self._source.files if file.path == self.path).replace("\r\n", "\n")

    @cached_property
    def places(self) -> list[tuple[str, int, int]]:
        """Where the selected task is defined."""
        return lines_of(self._source, self._task) if self._task else []


def type_code(bench: Bench, form: Form) -> None:
    source = with_typed_text(bench.saved.content.source, form["path"], form["text"])
    if (bundle := bundle_of(source.files)) and source.job not in bundle.jobs:
        raise BadInputError(
            f"This job's key must stay “{source.job}” here. To change it, edit the files and open them again."
        )
    bench.change_source(source, f"edit {form['path']}")
