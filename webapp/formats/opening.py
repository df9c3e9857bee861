"""From a path or an upload to the jobs in it."""

import os
import posixpath
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct

from webapp.formats.bundle import ROOT_NAMES, Bundle, Part
from webapp.formats.document import MAX_FILE_BYTES, decode
from webapp.formats.finding import Found, bundle_reference, choose_key, keys_in, passed_over
from webapp.formats.including import ENDINGS, included
from webapp.formats.parsing import MAX_VALUES
from webapp.formats.platforms import format_of
from webapp.formats.platforms.recognising import mentions_tasks
from webapp.formats.shortening import listed_problems
from webapp.formats.source import Source, SourceFile, bundle_of, job_of, jobs_in, locate, part_of
from webapp.formats.translating import Translation, translated
from webapp.formats.trees import MAX_ZIP_BYTES, Folder, Listed, Tree, is_zip, listed, read_bytes, unzipped
from webapp.formats.variables import ExpansionError
from webapp.model.errors import BadInputError

MAX_FILES = 1000
MAX_JOBS = 2000
MAX_TOTAL_BYTES = 16 * 1024 * 1024
MAX_TOTAL_VALUES = 2 * MAX_VALUES
"""In all the files that are read, with aliases and variables counted as what they stand for."""

_LOOKING_IS_CHEAPER = 16
"""How many times as many bytes may be searched as may be parsed."""


class Opened(Struct, frozen=True):
    sources: list[Source]
    """The jobs that load."""
    problems: list[str]
    bundle: str = ""
    """Its name."""
    folder: Path | None = None
    """What the paths of the files are relative to, if they are on disk."""
    translations: dict[Source, Translation] = {}

    def relocated(self, source: Source, text: str) -> str:
        """With the lines of the file that the user named, if the job was imported from it."""
        return self.translations[source].relocated(text) if source in self.translations else text


class Unjudged(Struct, frozen=True):
    sources: list[Source]
    """Every job, whether or not it loads."""
    unread: list[BadInputError]
    """Why each file that could not be read was not."""
    notes: list[str]
    translations: dict[Source, Translation] = {}


class _TooMuchError(BadInputError):
    """Ends the whole opening, where any other fault costs only one file or job."""


def open_path(path: str | Path, target: str | None = None) -> Opened:
    """A file, a bundle's folder or root file, a zip, or `-`. With no `target`, the bundle's default applies."""
    return _Opening(target).path(path).opened()


def open_uploads(uploads: dict[str, bytes], target: str | None = None) -> Opened:
    """One file, one zip, or several files by their relative paths."""
    return _Opening(target).uploads(uploads).opened()


def open_job(path: str | Path, job: str | None = None, target: str | None = None) -> Opened:
    """The one job in `path` that `job` names. Its own fault is raised, and the other jobs are not judged."""
    return _Opening(target).path(path).opened_at(job)


def open_unjudged(path: str | Path, job: str | None = None, target: str | None = None) -> Unjudged:
    """For a caller that reports each job's faults itself. With `job`, only the one that it names."""
    return _Opening(target).path(path).unjudged(job)


class _Opening:
    def __init__(self, target: str | None) -> None:
        self._target = target
        self._sources: list[Source] = []
        self._elsewhere: list[Source] = []
        """Jobs that the chosen target does not have."""
        self._problems: list[str] = []
        self._errors: list[BadInputError] = []
        self._parts: list[Part] = []
        """Held, so that each file is parsed once."""
        self._translations: dict[Source, Translation] = {}
        self._bundle = ""
        self._folder: Path | None = None
        self._bytes = self._values = 0

    def path(self, path: str | Path) -> "_Opening":
        place = Path(path)
        if path != "-" and os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
            tree = Folder(place)
            roots = [name for name in tree.names("") if name in ROOT_NAMES]
            if not roots:
                raise BadInputError(
                    f"{path} is a folder with no databricks.yml. Name a bundle's folder, or the job's file."
                )
            self._folder = place.resolve()
            root = _only(roots)
            self._whole_bundle(self._file(root, tree.read(root)), tree)
            return self
        content = read_bytes(path, MAX_ZIP_BYTES)
        name = "standard input" if path == "-" else place.name
        if is_zip(content):
            self._listed(unzipped(content, name), name)
            return self
        self._folder = None if path == "-" else place.parent.resolve()
        if self._folder and name in ROOT_NAMES:
            self._whole_bundle(self._file(name, content), Folder(self._folder))
        else:
            self._lone_file(name, content)
        return self

    def uploads(self, uploads: dict[str, bytes]) -> "_Opening":
        if len(uploads) != 1:
            self._listed(listed(uploads, uploads.__getitem__), "The upload")
            return self
        [(path, content)] = uploads.items()
        name = posixpath.basename(path.replace("\\", "/")) or "The upload"
        if is_zip(content):
            self._listed(unzipped(content, name), name)
        else:
            self._lone_file(name, content)
        return self

    def opened(self) -> Opened:
        sources = []
        for source in self._sources:
            with self._noting():
                self._located(source)
                self._judge(source)
                sources.append(source)
        if not sources:
            raise self._nothing()
        return Opened(sources, list(dict.fromkeys(self._problems)), self._bundle, self._folder, self._translations)

    def opened_at(self, job: str | None) -> Opened:
        source = self._chosen(job)
        self._judge(source)
        return Opened([source], self._problems, self._bundle, self._folder, self._translations)

    def _judge(self, source: Source) -> None:
        try:
            job_of(source)
        except BadInputError as error:
            raise self._translations[source].error(error) if source in self._translations else error from None

    def unjudged(self, job: str | None) -> Unjudged:
        if job is None and not self._sources:
            raise self._nothing()
        sources = self._sources if job is None else [self._chosen(job)]
        for source in sources if job is None else ():
            # Variables count towards the limit on size.
            self._names(source)
        said = set(map(str, self._errors))
        notes = [each for each in dict.fromkeys(self._problems) if each not in said]
        return Unjudged(sources, self._errors, notes, self._translations)

    def _chosen(self, job: str | None) -> Source:
        sources = self._sources + [source for source in self._elsewhere if source.job == job]
        if not sources:
            raise self._nothing()
        try:
            return sources[choose_key([self._names(source) for source in sources], job)]
        except BadInputError as error:
            raise BadInputError(listed_problems([str(error), *self._problems])) from None

    def _located(self, source: Source) -> Found:
        try:
            found = locate(source)
        except ExpansionError as error:
            self._count(values=min(error.size, MAX_VALUES))
            raise
        self._count(values=found.size)
        return found

    def _names(self, source: Source) -> tuple[str, str, tuple[str, ...]]:
        try:
            found = self._located(source)
            return found.key, found.name, found.ids
        except _TooMuchError:
            raise
        except BadInputError:
            return source.job, "", (bundle_reference(source.job),)

    def _nothing(self) -> BadInputError:
        where = f" in the target “{self._target}”" if self._elsewhere else ""
        return BadInputError(listed_problems(list(dict.fromkeys(self._problems))) or f"There is no job here{where}.")

    @contextmanager
    def _noting(self) -> Iterator[None]:
        try:
            yield
        except _TooMuchError:
            raise
        except BadInputError as error:
            self._errors.append(error)
            self._problems.append(str(error))

    def _count(self, size: int = 0, values: int = 0) -> None:
        self._bytes += size
        self._values += values
        if self._bytes > MAX_TOTAL_BYTES:
            raise _TooMuchError(f"Together the files are larger than the limit of {MAX_TOTAL_BYTES // 2**20} MB.")
        if self._values > MAX_TOTAL_VALUES:
            raise _TooMuchError(
                f"Together the files hold more than the limit of {MAX_TOTAL_VALUES:,} values, "
                "counting aliases and variables in full."
            )

    def _file(self, path: str, content: bytes) -> SourceFile:
        return self._parsed(self._decoded(path, content))

    def _decoded(self, path: str, content: bytes) -> SourceFile:
        self._count(min(len(content), MAX_FILE_BYTES))
        return SourceFile(path, decode(content, path))

    def _parsed(self, file: SourceFile) -> SourceFile:
        self._parts.append(part_of(file))
        self._count(values=self._parts[-1].document.size)
        return file

    def _listed(self, tree: Listed, label: str) -> None:
        roots = sorted(
            (path for path in tree.paths if posixpath.basename(path) in ROOT_NAMES), key=lambda path: path.count("/")
        )
        if roots:
            folder, root = posixpath.split(_only([path for path in roots if path.count("/") == roots[0].count("/")]))
            self._problems += [f"{path} is another bundle, which was not opened." for path in roots[1:4]]
            tree = tree.below(folder)
            self._whole_bundle(self._file(root, tree.read(root)), tree)
            return
        paths = sorted(path for path in tree.paths if path.lower().endswith((*ENDINGS, ".txt")))
        scripts = sorted(path for path in tree.paths if path.lower().endswith(".sql"))
        # Beside a job there are often the queries that its tasks run, which are no jobs and no faults.
        paths += [path for path in scripts[:MAX_FILES] if self._holds_tasks(tree, path)]
        if len(scripts) > MAX_FILES:
            self._problems.append(f"Only the first {MAX_FILES:,} of the {len(scripts):,} SQL files were looked at.")
        if not paths:
            raise BadInputError(f"{label} holds no databricks.yml, and no other YAML or JSON file, nor a task's SQL.")
        for path in _few(paths):
            with self._noting():
                self._lone_file(path, tree.read(path))

    def _holds_tasks(self, tree: Listed, path: str) -> bool:
        try:
            content = tree.read(path)
        except BadInputError:
            return False
        self._count(len(content) // _LOOKING_IS_CHEAPER)
        return mentions_tasks(content)

    def _lone_file(self, path: str, content: bytes) -> None:
        file = self._decoded(path, content)
        if form := format_of(file.path, file.text):
            self._add_translations(translated(file, form))
            return
        part = part_of(self._parsed(file))
        # The JSON that `databricks bundle validate` prints has its includes merged in.
        if part.is_bundle and part.root["include"] and not part.document.is_json:
            self._problems.append(
                part.root["include"].say("The files that this one includes are not here. Open its folder, or a zip.")
            )
        self._add((file,))

    def _whole_bundle(self, root: SourceFile, tree: Tree) -> None:
        part, files = part_of(root), [root]
        paths, problems = included(part.root["include"], tree) if part.is_bundle else ([], [])
        self._problems += problems
        for path in _few([path for path in paths if path not in ROOT_NAMES]):
            with self._noting():
                file = self._file(path, tree.read(path))
                self._check_included(part_of(file))
                files.append(file)
        self._add(tuple(files))

    def _check_included(self, part: Part) -> None:
        Bundle([part])
        if part.root["include"]:
            self._problems.append(part.root["include"].say("`include` has no effect outside databricks.yml."))
        if part.root["tasks"] or part.root["jobs"]:
            raise (part.root["tasks"] or part.root["jobs"]).error("In a bundle, a job belongs under `resources.jobs`.")

    def _add(self, files: tuple[SourceFile, ...]) -> None:
        if bundle := bundle_of(files):
            self._add_bundle(files, bundle)
        else:
            self._problems += passed_over(part_of(files[0]))
            with self._noting():
                self._sources += [Source(files, found.key, self._target or "") for found in jobs_in(files[0])]
        self._check_count()

    def _add_translations(self, translations: list[Translation]) -> None:
        self._translations |= {each.source: each for each in translations}
        self._sources += [each.source for each in translations]
        self._check_count()
        for file in dict.fromkeys(each.source.files[0] for each in translations):
            self._parsed(file)

    def _check_count(self) -> None:
        if len(self._sources) > MAX_JOBS:
            raise _TooMuchError(f"There are more than the limit of {MAX_JOBS:,} jobs here.")

    def _add_bundle(self, files: tuple[SourceFile, ...], bundle: Bundle) -> None:
        defaults = bundle.defaults
        bundle.check_target(self._target or "")
        if len(defaults) > 1:
            self._problems.append(f"{files[0].path}: Several targets are the default: {', '.join(defaults)}.")
        target = (defaults[0] if len(defaults) == 1 else "") if self._target is None else self._target
        for holder in (holder for part in bundle.parts for holder in (part.root, part.root["experimental"])):
            if holder.is_mapping and holder["python"]:
                self._problems.append(holder["python"].say("Jobs that Python code defines or changes are not read."))
        if name := bundle.about("name"):
            self._bundle = name.text()
        keys, problems = keys_in(bundle)
        self._problems += problems
        for key in keys:
            if not target or bundle.has(key, target):
                self._sources.append(Source(files, key, bundle.target_for(key, target)))
            elif self._target is None:
                self._sources.append(Source(files, key, bundle.target_for(key, "")))
            else:
                self._elsewhere.append(Source(files, key, target))
        if not keys and not self._problems:
            self._problems.append(
                f"{files[0].path} holds no job, under `resources.jobs` or in a file that it includes."
            )


def _only(roots: list[str]) -> str:
    if len(roots) > 1:
        raise BadInputError(f"There are several bundles here. Open one of: {', '.join(sorted(roots)[:12])}.")
    return roots[0]


def _few(paths: list[str]) -> list[str]:
    if len(paths) > MAX_FILES:
        raise BadInputError(f"There are {len(paths):,} files to read, which is more than the limit of {MAX_FILES:,}.")
    return paths
