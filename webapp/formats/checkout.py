"""The files on disk that Dagplay was started on, and writing changes back to them."""

import json
import os
import shutil
import tempfile
from pathlib import Path

from msgspec import Struct

from webapp.formats.changes import Change
from webapp.formats.document import decode
from webapp.model.errors import BadInputError


class Checkout(Struct, frozen=True):
    path: Path
    """What `dagplay PATH` named."""
    folder: Path
    """Where the paths of its files start."""

    def outdated(self, changes: list[Change]) -> list[str]:
        """The changed files that are no longer on disk as they were opened."""
        return [change.before.path for change in changes if self._encoding(change) is None]

    def _encoding(self, change: Change) -> str | None:
        try:
            content = (self.folder / change.before.path).read_bytes()
            unchanged = decode(content, change.before.path) == change.before.text
        except (OSError, BadInputError):
            return None
        return json.detect_encoding(content) if unchanged else None

    def write(self, changes: list[Change]) -> None:
        """Each file is written in full beside its place before any is replaced, so a full disk changes none."""
        staged: dict[Path, Path] = {}
        try:
            for change in changes:
                # A link stays a link.
                target, encoding = (self.folder / change.after.path).resolve(), self._encoding(change)
                if encoding is None:
                    raise BadInputError(f"{change.after.path} has changed since it was opened, so nothing was written.")
                handle, name = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.")
                staged[target] = Path(name)
                with os.fdopen(handle, "wb") as file:
                    file.write(change.after.text.encode(encoding))
                    file.flush()
                    os.fsync(handle)
                shutil.copymode(target, name)
            for target, ready in staged.items():
                ready.replace(target)
        except OSError as error:
            raise BadInputError(f"Cannot write to {self.folder}: {error.strerror}.") from None
        finally:
            for ready in staged.values():
                ready.unlink(missing_ok=True)
