"""The places that files are read from: a folder on disk, an upload, a zip."""

import os
import posixpath
import sys
import zlib
from collections.abc import Callable, Iterable
from io import BytesIO
from itertools import islice
from pathlib import Path
from typing import Protocol
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from webapp.formats.document import MAX_FILE_BYTES
from webapp.model.errors import BadInputError

MAX_ZIP_BYTES = 64 * 1024 * 1024
MAX_ENTRIES = 50_000
"""In a zip or a folder, whether they are read or not."""

_LONGEST_PATH = 1024
_ZIP_FAULTS = (BadZipFile, zlib.error, EOFError, OSError, ValueError, NotImplementedError, OverflowError)


class Tree(Protocol):
    """Paths are POSIX, normalised, and relative to the top, which is the empty path."""

    def names(self, folder: str) -> Iterable[str]:
        """Nothing, if it is no folder."""

    def read(self, path: str) -> bytes:
        """At most one byte more than a file may have."""


def is_zip(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def leaves(path: str) -> bool:
    """Whether a normalised path leads out of where it starts."""
    return path.partition("/")[0] in ("", "..") or path[1:3] == ":/"


def read_bytes(path: str | Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """At most one byte over the limit. `-` is standard input."""
    if path == "-":
        return sys.stdin.buffer.read(limit + 1)
    try:
        with Path(path).open("rb") as file:
            return file.read(limit + 1)
    except OSError as error:
        raise BadInputError(f"Cannot read {path}: {error.strerror}.") from None
    except ValueError:
        raise BadInputError(f"Cannot read {path}: no file can have this name.") from None


class Folder:
    def __init__(self, top: Path) -> None:
        self._top = top.resolve()

    def names(self, folder: str) -> Iterable[str]:
        try:
            with os.scandir(self._top / folder) as entries:
                names = [entry.name for entry in islice(entries, MAX_ENTRIES + 1)]
        except (FileNotFoundError, NotADirectoryError):
            return ()
        except OSError as error:
            raise BadInputError(f"Cannot read the folder {folder or self._top}: {error.strerror}.") from None
        if len(names) > MAX_ENTRIES:
            raise BadInputError(f"{folder or self._top} holds more than the limit of {MAX_ENTRIES:,} files.")
        return names

    def read(self, path: str) -> bytes:
        real = Path(os.path.realpath(self._top / path))
        if not real.is_relative_to(self._top):
            raise BadInputError(f"{path} is a link to outside the bundle's folder, so it is not read.")
        if not os.path.isfile(real):  # noqa: PTH113 (Path.is_file raises where permission is lacking)
            raise BadInputError(f"Cannot read {path}: it is not a file.")
        return read_bytes(real)


class Listed:
    """Files that are known by their paths, as in an upload or a zip."""

    def __init__(self, paths: dict[str, str], read: Callable[[str], bytes]) -> None:
        """`paths` gives the name that `read` takes for each path."""
        self.paths = paths
        self._read = read
        self._folders: dict[str, set[str]] = {}
        for path in paths:
            while path:
                path, _, name = path.rpartition("/")
                is_known = path in self._folders
                self._folders.setdefault(path, set()).add(name)
                if len(self._folders) > MAX_ENTRIES:
                    raise BadInputError(f"There are more than the limit of {MAX_ENTRIES:,} folders here.")
                if is_known:
                    break

    def names(self, folder: str) -> Iterable[str]:
        return self._folders.get(folder, ())

    def read(self, path: str) -> bytes:
        if path not in self.paths:
            raise BadInputError(f"Cannot read {path}: it is not a file.")
        return self._read(self.paths[path])

    def below(self, folder: str) -> "Listed":
        start = f"{folder}/" if folder else ""
        paths = {path.removeprefix(start): name for path, name in self.paths.items() if path.startswith(start)}
        return Listed(paths, self._read)


def listed(names: Iterable[str], read: Callable[[str], bytes]) -> Listed:
    """Without folders' own entries, and what macOS adds to a zip."""
    paths: dict[str, str] = {}
    for name in names:
        path = posixpath.normpath(name.replace("\\", "/").lstrip("/"))
        steps = path.split("/")
        if name.endswith(("/", "\\")) or path == "." or "__MACOSX" in steps or steps[-1].startswith("._"):
            continue
        if leaves(path) or len(path) > _LONGEST_PATH:
            raise BadInputError(f"“{name[:100]}” is not a path inside a folder, so nothing was opened.")
        if path in paths:
            raise BadInputError(f"There are two files named {path}, so nothing was opened.")
        paths[path] = name
    return Listed(paths, read)


def unzipped(content: bytes, label: str) -> Listed:
    """A file is unpacked only when it is read, and no further than the limit, whatever size the zip claims."""
    if len(content) > MAX_ZIP_BYTES:
        raise BadInputError(f"{label} is larger than the limit of {MAX_ZIP_BYTES // 2**20} MB for a zip.")
    # Counted by their signature, since opening the zip builds a record for each entry.
    if content.count(b"PK\x01\x02") > MAX_ENTRIES:
        raise BadInputError(f"{label} holds more than the limit of {MAX_ENTRIES:,} files.")
    try:
        archive = ZipFile(BytesIO(content))
    except _ZIP_FAULTS:
        raise BadInputError(f"{label} is damaged or incomplete, and cannot be read as a zip.") from None

    def read(name: str) -> bytes:
        entry = archive.getinfo(name)
        if entry.flag_bits & 1:
            raise BadInputError(f"{name} is encrypted. Unpack {label} with its password, and open the folder.")
        # The other methods unpack a whole block at once, however large.
        if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise BadInputError(f"{name} is packed by an unusual method. Unpack {label}, and open the folder.")
        try:
            with archive.open(entry) as file:
                return file.read(MAX_FILE_BYTES + 1)
        except _ZIP_FAULTS:
            raise BadInputError(f"{name} is damaged in {label}.") from None

    return listed(archive.namelist(), read)
