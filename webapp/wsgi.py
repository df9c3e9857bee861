"""The app for any WSGI server, always in shared mode: `gunicorn --workers 4 --threads 8 webapp.wsgi:app`."""

import os

import click

from webapp.store.database import default_url, open_database
from webapp.views.app import create_app
from webapp.views.hosting import Hosting
from webapp.views.room import tell_owner

_public_url = os.environ.get("DAGPLAY_PUBLIC_URL", "").rstrip("/")


def _print_link(link: str) -> None:
    click.echo(f"The owner's link, to keep secret: {_public_url}{link}", err=True)


app = create_app(
    open_database(os.environ.get("DAGPLAY_DATABASE") or default_url()),
    hosting=Hosting(shared=True, public_url=_public_url or None, tell_owner=_print_link),
)
with app.test_request_context():
    tell_owner()
