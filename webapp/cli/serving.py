"""The command that starts the app."""

import errno
import logging
import re
import socket
import threading
import webbrowser
from pathlib import Path
from urllib.parse import urlencode

import click

from webapp.cli.recorded import record_at
from webapp.formats.checkout import Checkout
from webapp.formats.opening import Opened, open_path
from webapp.model.errors import BadInputError

DEFAULT_PORT = 8642
LOOPBACK = ("127.0.0.1", "localhost", "::1")
_MOST_SHARED_BYTES = 100 * 2**20
"""A request is spooled to disk before the app can say whose it is."""


@click.command()
@click.argument("path", required=False)
@click.option("--job", "job_name", metavar="NAME", help="The job to open, if PATH holds several.")
@click.option("--target", metavar="NAME", help="The bundle's target, in place of its default one.")
@click.option("--host", default=LOOPBACK[0], show_default=True, help="Any address but loopback implies --shared.")
@click.option(
    "--port", type=click.IntRange(0, 65535), help=f"[default: {DEFAULT_PORT}, or a free one if that is taken]"
)
@click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    envvar="DAGPLAY_DATA",
    help="The folder for the database.",
)
@click.option(
    "--database",
    metavar="URL",
    envvar="DAGPLAY_DATABASE",
    help="An SQLite or PostgreSQL URL, in place of the database in the data folder.",
)
@click.option("--shared", is_flag=True, help="Give each visitor a workspace of their own, and print the owner's link.")
@click.option(
    "--public-url",
    metavar="URL",
    envvar="DAGPLAY_PUBLIC_URL",
    help="Where visitors reach it through a proxy. Implies --shared.",
)
@click.option("--no-browser", is_flag=True, help="Do not open the browser.")
def serve(
    path: str | None,
    job_name: str | None,
    target: str | None,
    host: str,
    port: int | None,
    data: Path | None,
    database: str | None,
    shared: bool,
    public_url: str | None,
    no_browser: bool,
) -> None:
    """Start the app, on the job file, bundle or record of a run at PATH if one is given."""
    if public_url and not re.fullmatch(r"https?://[^/\s?#@]+/?", public_url):
        raise BadInputError(
            f"--public-url is a scheme and a host, such as https://dagplay.example.edu, not {public_url}."
        )
    found = (record_at(path) or open_path(path, target)) if path else None

    # The web stack takes longer to import than the other commands take to finish.
    from flask import g

    from webapp.store.database import default_url, open_database
    from webapp.views.app import create_app
    from webapp.views.door import Door, network_addresses, serve_on
    from webapp.views.hosting import Hosting
    from webapp.views.opening import take_in
    from webapp.views.room import link_to

    engine = open_database(database or default_url(data))
    listener = _listen(host, port)
    port, shared = listener.getsockname()[1], shared or bool(public_url) or host not in LOOPBACK
    everywhere = host in ("0.0.0.0", "::")
    own = _url("127.0.0.1" if host == "0.0.0.0" else "::1" if everywhere else host, port)
    if everywhere and not public_url:
        public_url = next((_url(address, port) for address in network_addresses()), None)
    hosting = Hosting(shared, public_url.rstrip("/") if public_url else None, None if shared else Door(port))
    owners = hosting.public_url if hosting.public_url and not everywhere else own
    hosting.tell_owner = lambda link: click.echo(f"The owner's link, to keep secret: {owners}{link}")
    folder = found.folder if isinstance(found, Opened) else None
    app = create_app(engine, Checkout(Path(path).resolve(), folder) if path and folder else None, hosting)
    with app.test_request_context():
        g.store = app.extensions["jobs"]
        page = take_in(found, Path(path).resolve().name, job_name, target is not None) if path and found else "/"
        secret = link_to(g.store.workspace) + (f"?{urlencode({'to': page[1:]})}" if found else "")
    server = serve_on(app, listener, _MOST_SHARED_BYTES) if shared else serve_on(app, listener)
    if shared:
        click.echo(f"Dagplay is shared at {hosting.public_url or own}/  (Ctrl+C stops it)")
        hosting.tell_owner(secret)
    else:
        click.echo(f"Dagplay is at {own}{page}  (Ctrl+C stops it)")
    if not no_browser:
        # A text browser would hold up the server that it is waiting for.
        threading.Thread(target=webbrowser.open, args=[owners + (secret if shared else page)], daemon=True).start()
    # A class answering at once fills the queue, which is no fault.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server.run()


def _url(host: str, port: int) -> str:
    return f"http://{f'[{host}]' if ':' in host else host}:{port}"


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, DEFAULT_PORT if port is None else port), family=family, backlog=1024)
    except OSError as error:
        if port is None and error.errno == errno.EADDRINUSE:
            return _listen(host, 0)
        raise BadInputError(f"Cannot listen on {host}, port {port or DEFAULT_PORT}: {error.strerror}.") from None
