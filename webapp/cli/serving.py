"""The command that starts the app."""

import errno
import socket
import threading
import webbrowser
from pathlib import Path

import click

from webapp.cli.recorded import record_at
from webapp.formats.checkout import Checkout
from webapp.formats.opening import Opened, open_path
from webapp.model.errors import BadInputError

DEFAULT_PORT = 8642
LOOPBACK = ("127.0.0.1", "localhost", "::1")


@click.command()
@click.argument("path", required=False)
@click.option("--job", "job_name", metavar="NAME", help="The job to open, if PATH holds several.")
@click.option("--target", metavar="NAME", help="The bundle's target, in place of its default one.")
@click.option("--host", default=LOOPBACK[0], show_default=True, help="A loopback address to listen on.")
@click.option(
    "--port", type=click.IntRange(0, 65535), help=f"[default: {DEFAULT_PORT}, or a free one if that is taken]"
)
@click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    envvar="DAGPLAY_DATA",
    help="The folder for the database.",
)
@click.option("--database", metavar="URL", help="An SQLAlchemy URL, in place of the database in the data folder.")
@click.option("--no-browser", is_flag=True, help="Do not open the browser.")
def serve(
    path: str | None,
    job_name: str | None,
    target: str | None,
    host: str,
    port: int | None,
    data: Path | None,
    database: str | None,
    no_browser: bool,
) -> None:
    """Start the app, on the job file, bundle or record of a run at PATH if one is given."""
    if host not in LOOPBACK:
        raise BadInputError(
            f"Dagplay has no sign-in, so it listens on loopback only. --host may be {', '.join(LOOPBACK)}."
        )
    found = (record_at(path) or open_path(path, target)) if path else None

    # The web stack takes longer to import than the other commands take to finish.
    from waitress.server import create_server

    from webapp.store.database import default_url, open_database
    from webapp.views.app import create_app
    from webapp.views.opening import take_in

    engine = open_database(database or default_url(data))
    listener = _listen(host, port)
    folder = found.folder if isinstance(found, Opened) else None
    app = create_app(engine, Checkout(Path(path).resolve(), folder) if path and folder else None)
    address = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
    with app.test_request_context():
        address += take_in(found, Path(path).resolve().name, job_name, target is not None) if path and found else "/"
    server = create_server(app, sockets=[listener], threads=8, ident="Dagplay")
    click.echo(f"Dagplay is at {address}  (Ctrl+C stops it)")
    if not no_browser:
        # A text browser would hold up the server that it is waiting for.
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    server.run()


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, DEFAULT_PORT if port is None else port), family=family)
    except OSError as error:
        if port is None and error.errno == errno.EADDRINUSE:
            return _listen(host, 0)
        raise BadInputError(f"Cannot listen on {host}, port {port or DEFAULT_PORT}: {error.strerror}.") from None
