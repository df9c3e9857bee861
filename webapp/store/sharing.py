"""A job, a scenario and a moment as one value that opens on any Dagplay: in a link, or else in a file."""

import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode

import msgspec
from msgspec import Struct

from webapp.engine.simulate import simulate
from webapp.formats.scenarios import scenario_from_text
from webapp.formats.snapshot import Snapshot, linked
from webapp.model.errors import BadInputError
from webapp.store.checking import check_record, refusing_damage
from webapp.store.runs import Record

VERSION = 1
LONGEST_CODE = 7500
"""Many chat programs and proxies cut an address at 8,000 characters."""
_MOST_UNPACKED = 2**23


class _Label(Struct, frozen=True):
    dagplay_share: int


class Share(_Label, frozen=True, omit_defaults=True):
    snapshot: Snapshot
    scenario: str
    view: str
    """The query of the moment."""
    designing: bool = False
    record: Record | None = None
    """A saved run goes as it was kept, since it may be a real one, or have been repaired with other settings."""

    def code(self) -> str | None:
        """None if it is too long for a link."""
        code = urlsafe_b64encode(zlib.compress(msgspec.json.encode(self), 9)).decode().rstrip("=")
        return code if len(code) <= LONGEST_CODE else None


def share_in_code(code: str) -> Share:
    try:
        inflater = zlib.decompressobj()
        content = inflater.decompress(urlsafe_b64decode(code + "=="), _MOST_UNPACKED)
    except (ValueError, zlib.error):
        raise BadInputError("This link has been changed on its way. Ask for it again, or for its file.") from None
    if not inflater.eof:
        raise BadInputError("This link has been cut short. Ask for it again, or for its file.")
    return read_share("This link", content)


def read_share(name: str, content: bytes | str) -> Share:
    with refusing_damage(name):
        version = msgspec.json.decode(content, type=_Label).dagplay_share
    if version > VERSION:
        raise BadInputError(f"{name} was made by a newer Dagplay. Upgrade Dagplay to open it.")
    with refusing_damage(name):
        share = msgspec.json.decode(content, type=Share)
        job, scenario = linked(share.snapshot), scenario_from_text("Its scenario", share.scenario)
        if share.record:
            check_record(share.record)
            if share.snapshot != share.record.passes[-1]:
                raise BadInputError("Its run is of another job.")
        else:
            simulate(job, scenario)
    return share
