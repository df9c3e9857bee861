"""Reading the files that a command names."""

from pathlib import Path

from webapp.formats.document import decode
from webapp.formats.opening import open_job
from webapp.formats.source import Source, SourceFile
from webapp.formats.trees import read_bytes


def read_file(path: str | Path) -> SourceFile:
    """`-` is standard input."""
    name = "standard input" if path == "-" else str(path)
    return SourceFile(name, decode(read_bytes(path), name))


def read_source(path: str | Path, job: str | None = None, target: str | None = None) -> Source:
    return open_job(path, job, target).sources[0]
