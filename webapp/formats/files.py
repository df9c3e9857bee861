"""Reading the files that a command names."""

import sys
from pathlib import Path

from webapp.formats.document import MAX_FILE_BYTES, decode
from webapp.formats.finding import choose_job
from webapp.formats.source import Source, SourceFile, jobs_in
from webapp.model.errors import BadInputError


def read_file(path: str | Path) -> SourceFile:
    """`-` is standard input."""
    if path == "-":
        return SourceFile("standard input", decode(sys.stdin.buffer.read(MAX_FILE_BYTES + 1), "standard input"))
    try:
        if Path(path).is_dir():
            raise BadInputError(f"{path} is a folder. Name the file in it that holds the job.")
        with Path(path).open("rb") as file:
            return SourceFile(str(path), decode(file.read(MAX_FILE_BYTES + 1), str(path)))
    except OSError as error:
        raise BadInputError(f"Cannot read {path}: {error.strerror}.") from None
    except ValueError:
        raise BadInputError(f"Cannot read {path}: no file can have this name.") from None


def read_source(path: str | Path, job: str | None = None) -> Source:
    file = read_file(path)
    return Source((file,), choose_job(jobs_in(file), job).key)
