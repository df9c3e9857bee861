"""The files on disk that Dagplay was started on, and writing changes back to them."""

import codecs
import json
import os
import shutil
import tempfile
from pathlib import Path

from msgspec import Struct

from webapp.formats.bundle import ROOT_NAMES
from webapp.formats.changes import Change
from webapp.formats.document import decode
from webapp.formats.opening import open_path
from webapp.model.errors import BadInputError


class Checkout(Struct, frozen=True):
    path: Path
    """What `dagplay PATH` named."""
    folder: Path
    """Where the paths of its files start."""

    def has_root(self, name: str) -> bool:
        return name == self.path.name or (name in ROOT_NAMES and self.path.is_dir())

    def outdated(self, changes: list[Change]) -> list[str]:
        """The changed files that are no longer on disk as they were opened."""
        return [change.before.path for change in changes if self._encoded(change) is None]

    def _encoded(self, change: Change) -> bytes | None:
        """The new text, encoded as the file is."""
        try:
            content = (self.folder / change.before.path).read_bytes()
            unchanged = decode(content, change.before.path) == change.before.text
        except (OSError, BadInputError):
            return None
        if not unchanged:
            return None
        if content.startswith(codecs.BOM_UTF16_BE):
            return codecs.BOM_UTF16_BE + change.after.text.encode("utf-16-be")
        return change.after.text.encode(json.detect_encoding(content))

    def write(self, changes: list[Change]) -> None:
        """Each file is written in full beside its place before any is replaced, so a full disk changes none."""
        own = {file.path for source in open_path(self.path).sources for file in source.files}
        if other := next((change.after.path for change in changes if change.after.path not in own), None):
            raise BadInputError(f"Dagplay was not started on {other}, so nothing was written.")
        staged: dict[Path, Path] = {}
        written: list[str] = []
        try:
            for change in changes:
                # A link stays a link.
                target, content = (self.folder / change.after.path).resolve(), self._encoded(change)
                if content is None:
                    raise BadInputError(f"{change.after.path} has changed since it was opened, so nothing was written.")
                handle, name = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.")
                staged[target] = Path(name)
                with os.fdopen(handle, "wb") as file:
                    file.write(content)
                    file.flush()
                    os.fsync(handle)
                shutil.copymode(target, name)
            for target, ready in staged.items():
                ready.replace(target)
                written.append(target.name)
        except OSError as error:
            outcome = f"only {', '.join(written)} was" if written else "nothing was"
            raise BadInputError(f"Cannot write to {self.folder}, so {outcome} written: {error.strerror}.") from None
        finally:
            for ready in staged.values():
                ready.unlink(missing_ok=True)
