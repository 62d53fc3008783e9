"""`serve`: run the browser game and the HTTP API."""

import ipaddress
import logging
import socket
import threading
from collections.abc import Callable, Sequence

from waitress.server import create_server

from bluffkit.play.advice import warm_up
from bluffkit.runtime.errors import InputError, check_whole
from bluffkit.runtime.jit import announce_compiling
from bluffkit.runtime.memory import share_one_heap
from bluffkit.runtime.progress import Progress, silent
from bluffkit.web.api import checked_origin
from bluffkit.web.app import MAX_REQUEST, create_app
from bluffkit.web.openapi import MOST_AT_ONCE

LOOPBACK = "127.0.0.1"
_THREADS = 2 * MOST_AT_ONCE  # so that searches for the API leave as many for the page


def serve(
    port: int = 8000,
    host: str = LOOPBACK,
    *,
    allow_origin: str | Sequence[str] = (),
    ready: Callable[[str], None] | None = None,
    progress: Progress = silent,
) -> None:
    """Until interrupted. Port 0 takes any that is free; `ready` is told the page's address.

    Pages from the origins in `allow_origin` may call the API.
    """
    check_whole("port", port, 0, 65535)
    named = [allow_origin] if isinstance(allow_origin, str) else allow_origin
    origins = set(map(checked_origin, named))
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family)
    except (OSError, UnicodeError, TypeError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"cannot listen on {host:.60} at port {port}: {reason}") from error
    share_one_heap()
    address, port = listener.getsockname()[:2]
    is_private = ipaddress.ip_address(address).is_loopback
    machine = socket.gethostname().lower()
    app = create_app(() if is_private else (host.lower(), machine, f"{machine}.local"), origins)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = create_server(
        app,
        sockets=[listener],
        max_request_body_size=MAX_REQUEST + 1,
        ident="bluffkit",
        threads=_THREADS,
    )
    if ready is not None:
        shown = "localhost" if ipaddress.ip_address(address).is_unspecified else address
        ready(f"http://{f'[{shown}]' if ':' in shown else shown}:{port}/")
    threading.Thread(target=_warm_up, args=[progress], daemon=True).start()
    server.run()


def _warm_up(progress: Progress) -> None:
    with announce_compiling(progress):
        warm_up()
