"""`serve`: run the browser game."""

import ipaddress
import logging
import socket
from collections.abc import Callable

from waitress.server import create_server

from bluffkit.runtime.errors import InputError, check_whole
from bluffkit.web.app import MAX_REQUEST, create_app

LOOPBACK = "127.0.0.1"


def serve(
    port: int = 8000, host: str = LOOPBACK, *, ready: Callable[[str], None] | None = None
) -> None:
    """Until interrupted. Port 0 takes any that is free; `ready` is told the page's address."""
    check_whole("port", port, 0, 65535)
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, UnicodeError, TypeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"cannot listen on {host:.60} at port {port}: {reason}") from error
    address, port = listener.getsockname()[:2]
    is_private = ipaddress.ip_address(address).is_loopback
    machine = socket.gethostname().lower()
    app = create_app(() if is_private else (host.lower(), machine, f"{machine}.local"))
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = create_server(
        app, sockets=[listener], max_request_body_size=MAX_REQUEST + 1, ident="bluffkit"
    )
    if ready is not None:
        shown = "localhost" if ipaddress.ip_address(address).is_unspecified else address
        ready(f"http://{f'[{shown}]' if ':' in shown else shown}:{port}/")
    server.run()
