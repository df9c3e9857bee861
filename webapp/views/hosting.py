"""How this process is being served."""

from collections.abc import Callable
from dataclasses import dataclass, field

from flask import current_app, request

from webapp.views.allowance import Allowances
from webapp.views.door import FROM_THE_ROOM, Door


@dataclass
class Hosting:
    shared: bool = False
    """From the start, and for good."""
    public_url: str | None = None
    """Where visitors reach it, if that is not the address in their requests."""
    door: Door | None = None
    allowances: Allowances = field(default_factory=Allowances)
    tell_owner: Callable[[str], None] = lambda _: None
    """Shows the path of the owner's link where only whoever started the app can read it."""


def hosting() -> Hosting:
    found: Hosting = current_app.extensions["hosting"]
    return found


def is_shared() -> bool:
    """Then nobody is the owner for being on loopback, where a proxy is too."""
    own = hosting()
    return own.shared or bool(own.door and own.door.url) or FROM_THE_ROOM in request.environ
