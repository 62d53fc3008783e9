"""The server behind the page: who may ask it, and how it refuses."""

import ipaddress
import mimetypes
from collections.abc import Collection
from urllib.parse import urlsplit

from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException

from bluffkit.games.saved_match import MAX_BYTES
from bluffkit.play.narration import View
from bluffkit.runtime.errors import InputError
from bluffkit.web import learning_routes
from bluffkit.web.api import api_routes, is_invited
from bluffkit.web.match_routes import match_routes

MAX_REQUEST = MAX_BYTES  # for the routes that take a whole match
_USUAL_REQUEST = 4096  # bytes
_MEDIA_TYPES = {
    ".css": "text/css",
    ".html": "text/html",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


def create_app(host_names: Collection[str] = (), origins: Collection[str] = ()) -> Flask:
    for ending, kind in _MEDIA_TYPES.items():  # Windows' registry may say otherwise
        mimetypes.add_type(kind, ending)
    app = Flask(__name__)
    app.config["MAX_CONTENT_LENGTH"] = _USUAL_REQUEST
    vars(app.json)["sort_keys"] = False
    app.register_blueprint(match_routes())
    app.register_blueprint(api_routes(origins))
    app.register_blueprint(learning_routes.routes)

    @app.before_request
    def check_source() -> None:
        if not _is_our_host(request.host, host_names):
            abort(403, "this server does not answer to that host name")
        is_foreign = request.origin and request.origin.partition("://")[2] != request.host
        if is_foreign and not is_invited(origins):
            abort(403, "requests from other sites are refused")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @app.errorhandler(InputError)
    def refuse(error: InputError) -> tuple[View, int]:
        return {"error": str(error)}, 400

    @app.errorhandler(HTTPException)
    def fail(error: HTTPException) -> tuple[View, int]:
        return {"error": error.description}, error.code or 500

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    return app


def _is_our_host(host: str, names: Collection[str]) -> bool:
    """Another site can point a name of its own at this machine, but it cannot own an address."""
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name in ("localhost", *names) or (
            ipaddress.ip_address(name).is_loopback or bool(names)
        )
    except ValueError:
        return False
