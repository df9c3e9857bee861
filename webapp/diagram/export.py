"""A diagram as a file of its own, in the format that the file's ending names."""

from collections.abc import Callable

from msgspec import Struct

from webapp.diagram.as_dot import as_dot
from webapp.diagram.as_mermaid import as_markdown, as_mermaid
from webapp.diagram.as_svg import as_png, as_svg
from webapp.diagram.sheet import Sheet, sheet_of
from webapp.model.job import Job
from webapp.model.scenario import Scope
from webapp.model.trace import Trace


class Format(Struct, frozen=True):
    mimetype: str
    write: Callable[[Sheet], str | bytes]


_DOT, _MERMAID = Format("text/vnd.graphviz", as_dot), Format("text/plain", as_mermaid)
FORMATS = {
    "svg": Format("image/svg+xml", as_svg),
    "png": Format("image/png", as_png),
    "dot": _DOT,
    "gv": _DOT,
    "mmd": _MERMAID,
    "mermaid": _MERMAID,
    "md": Format("text/markdown", as_markdown),
}


def diagram_file(
    job: Job,
    trace: Trace | None = None,
    step: int | None = None,
    scope: Scope = (),
    top_down: bool = False,
    ending: str = "svg",
    *,
    time: float | None = None,
) -> bytes:
    """`job` is the job that runs in `scope`. Without a step, the end of the trace is shown.

    `time` is the clock for the heading, when it stands between this step and the next.
    """
    written = FORMATS[ending].write(sheet_of(job, trace, step, scope, top_down, time))
    return written.encode() if isinstance(written, str) else written
