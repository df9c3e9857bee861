"""Lessons and puzzles are YAML files whose names give their order and their id: `03_single_file.yml`."""

from collections.abc import Iterator
from importlib.resources import files

from webapp.formats.document import Document, Field


def numbered_files(package: str) -> Iterator[tuple[int, str, Field]]:
    """Each file's place from 1, its id, and its content."""
    names = sorted(entry.name for entry in files(package).iterdir() if entry.name.endswith(".yml"))
    for number, name in enumerate(names, 1):
        root = Document(name, files(package).joinpath(name).read_text(encoding="utf-8")).root
        yield number, name.removesuffix(".yml").partition("_")[2].replace("_", "-"), root
