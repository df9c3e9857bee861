"""A second listener, on the room's network, that can be opened and closed while the app runs."""

import re
import select
import socket
import threading
from collections.abc import Callable, Iterable
from ipaddress import IPv4Address
from typing import Any

import ifaddr
from waitress import wasyncore
from waitress.server import create_server

from webapp.model.errors import BadInputError

WsgiApp = Callable[[dict[str, Any], Any], Iterable[bytes]]

FROM_THE_ROOM = "dagplay.from_the_room"
MOST_VISITOR_BYTES = 10 * 2**20

_NOT_THE_ROOM = re.compile("docker|^br-|veth|virbr|vmnet|vbox|virtual|tun|^tap|^wg|vpn|tailscale", re.IGNORECASE)


def serve_on(app: WsgiApp, listener: socket.socket, most_bytes: int = 2**30, **more: Any) -> Any:
    """Every phone keeps a connection open, and waitress by default takes a hundred."""
    return create_server(
        app,
        sockets=[listener],
        threads=8,
        ident="Dagplay",
        # Windows has only `select`, which stops at 512 sockets.
        connection_limit=4000 if hasattr(select, "poll") else 500,
        asyncore_use_poll=True,
        channel_timeout=30,
        max_request_body_size=most_bytes,
        **more,
    )


def network_addresses() -> list[str]:
    """This machine's addresses that a phone might reach, the likeliest first."""
    found = []
    for adapter in ifaddr.get_adapters():
        is_virtual = bool(_NOT_THE_ROOM.search(adapter.nice_name))
        for address in (IPv4Address(each.ip) for each in adapter.ips if each.is_IPv4):
            if not address.is_loopback and not address.is_link_local:
                found.append(
                    (is_virtual, not address.is_private, not str(address).startswith("192.168."), str(address))
                )
    return [address for *_, address in sorted(found)]


class Door:
    def __init__(self, port: int, addresses: Callable[[], list[str]] = network_addresses) -> None:
        """`port` is the one that is tried first, so that a room has the same address after a restart."""
        self.addresses = addresses
        self.url: str | None = None
        self._port = port
        self._lock = threading.Lock()
        self._shut: Callable[[], None] | None = None

    def open(self, app: WsgiApp, address: str | None = None) -> None:
        offered = self.addresses()
        if not offered:
            raise BadInputError("This computer is on no network. Join the room's Wi-Fi, or a phone's hotspot.")
        if address not in (None, *offered):
            raise BadInputError(f"This computer no longer has the address {address}.")
        host = address or offered[0]
        self.close()

        def from_the_room(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
            # A request that is still queued when the door closes must not be taken for the owner's.
            return app(environ | {FROM_THE_ROOM: True}, start_response)

        with self._lock:
            listener = self._listen(host)
            channels: dict[int, Any] = {}
            server = serve_on(from_the_room, listener, MOST_VISITOR_BYTES, map=channels)
            thread = threading.Thread(target=server.run, daemon=True)
            self.url, self._port = f"http://{host}:{listener.getsockname()[1]}", listener.getsockname()[1]

            def shut() -> None:
                # Only the server's own thread may close its connections.
                server.trigger.pull_trigger(lambda: wasyncore.close_all(channels))
                thread.join(5)
                server.task_dispatcher.set_thread_count(0)

            self._shut = shut
            thread.start()

    def _listen(self, host: str) -> socket.socket:
        for port in (self._port, 0):
            try:
                return socket.create_server((host, port), backlog=1024)
            except OSError as error:
                fault = error.strerror
        raise BadInputError(f"Cannot listen on {host}: {fault}.")

    def close(self) -> None:
        with self._lock:
            if self._shut:
                self._shut()
            self._shut = self.url = None
