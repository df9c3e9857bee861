"""The files that the app was started on. No others on its disk are ever read or written for a page."""

from flask import current_app

from webapp.formats.checkout import Checkout
from webapp.formats.import_notes import imported_from
from webapp.formats.source import Source
from webapp.store.importing import place_of
from webapp.store.jobs import SavedJob
from webapp.views.access import is_owner


def checkout() -> Checkout | None:
    """They are the owner's alone."""
    found: Checkout | None = current_app.extensions.get("checkout")
    return found if is_owner() else None


def checkout_of(saved: SavedJob) -> Checkout | None:
    """The same, if the job came from them."""
    started_on = checkout()
    if not started_on or place_of(saved.origin) != str(started_on.folder):
        return None
    return started_on if started_on.has_root(root_of(saved.base or saved.content.source)) else None


def original_of(source: Source) -> str:
    """The platform's own file that the job was imported from, if it was."""
    return imported_from(source.files[0].path, source.files[0].text)


def root_of(source: Source) -> str:
    """The file that the user named: a bundle's root, or the job's own."""
    return original_of(source) or source.files[0].path
