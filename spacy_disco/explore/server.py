"""The HTTP side: a fixed set of addresses, for this machine's browser only."""

import json
import re
import socket
import sys
import traceback
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from importlib.resources import files
from socketserver import ThreadingTCPServer
from typing import Any

from ..drawing.page import POINTING_SCRIPT, POINTING_STYLE
from ..errors import DiscoError, PatternError
from .explorer import Explorer
from .requests import Cancelled, Request
from .views import View

MAX_REQUEST_BYTES = 64 * 1024

_LOOPBACK = "127.0.0.1"
# Any port will do, since a tunnel may change it. It is the name that another site can't have.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:[0-9]{1,5})?", re.IGNORECASE)
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Server(ThreadingTCPServer):
    """Listens from when it is made, and answers in `serve_forever`. Port 0 takes a free one."""

    daemon_threads = True
    allow_reuse_address = sys.platform != "win32"  # There it would share a port that is in use.
    request_queue_size = socket.SOMAXCONN

    def __init__(self, explorer: Explorer, port: int = 0) -> None:
        static = files(__package__) / "static"
        scripts = [file for file in static.iterdir() if file.name.endswith(".js")]
        self.pages = {
            "/": ("text/html", (static / "index.html").read_bytes()),
            "/explore.css": ("text/css", (static / "explore.css").read_bytes()),
            **{f"/{file.name}": ("text/javascript", file.read_bytes()) for file in scripts},
            "/pointing.css": ("text/css", POINTING_STYLE.encode()),
            "/pointing.js": ("text/javascript", POINTING_SCRIPT.encode()),
        }
        self.questions: dict[str, Callable[[Request, Cancelled], View]] = {
            "/overview": explorer.overview,
            "/parse": explorer.parse,
            "/browse": explorer.browse,
            "/picture": explorer.picture,
            "/differences": explorer.differences,
        }
        try:
            super().__init__((_LOOPBACK, port), _Handler)
        except OSError as error:
            raise DiscoError(
                f"port {port} can't be used: {error.strerror}; --port 0 takes a free one"
            ) from error

    @property
    def url(self) -> str:
        return f"http://{_LOOPBACK}:{self.server_address[1]}/"

    def handle_error(self, request: Any, client_address: Any) -> None:
        """A browser that hangs up is no error."""
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, client_address)


class _Refusal(Exception):
    """Its arguments are a status and a message."""


class _Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 30

    def do_GET(self) -> None:
        self._answer(self._page)

    def do_POST(self) -> None:
        self._answer(self._question)

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are not logged."""

    def _answer(self, find: Callable[[], tuple[str, bytes]]) -> None:
        status = HTTPStatus.OK
        try:
            self._check_sender()
            media_type, body = find()
        except (ConnectionError, TimeoutError):
            raise
        except Exception as error:
            status, message = _explain(error)
            place = {"position": error.position} if isinstance(error, PatternError) else {}
            media_type, body = _json({"error": message} | place)
        self.send_response(status)
        self.send_header("Content-Type", f"{media_type}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        for name, value in _HEADERS.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def _check_sender(self) -> None:
        hosts = self.headers.get_all("Host", [])
        if len(hosts) != 1 or not _OWN_HOST.fullmatch(hosts[0]):
            raise _Refusal(HTTPStatus.FORBIDDEN, f"this page is only at {self.server.url}")
        if self.headers.get("Origin") not in (None, f"http://{hosts[0]}"):
            raise _Refusal(HTTPStatus.FORBIDDEN, "requests from other sites are refused")

    def _page(self) -> tuple[str, bytes]:
        page = self.server.pages.get(self.path.partition("?")[0])
        if page is None:
            raise _Refusal(HTTPStatus.NOT_FOUND, "there is no such page")
        return page

    def _question(self) -> tuple[str, bytes]:
        length = self.headers.get("Content-Length", "")
        if not re.fullmatch("[0-9]{1,20}", length):
            raise _Refusal(HTTPStatus.LENGTH_REQUIRED, "a request needs a Content-Length")
        if int(length) > MAX_REQUEST_BYTES:
            message = f"a request may have {MAX_REQUEST_BYTES:,} bytes at most"
            raise _Refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, message)
        body = self.rfile.read(int(length))
        if self.path not in self.server.questions:
            raise _Refusal(HTTPStatus.NOT_FOUND, "there is no such page")
        # Another site can't send JSON without asking first, and is never given leave.
        if self.headers.get_content_type() != "application/json":
            raise _Refusal(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, "a request must be JSON")
        try:
            request = json.loads(body)
        except (ValueError, RecursionError):
            request = None
        if not isinstance(request, dict):
            raise _Refusal(HTTPStatus.BAD_REQUEST, "a request must be a JSON object")
        return _json(self.server.questions[self.path](request, self._has_left))

    def _has_left(self) -> bool:
        """A browser closes the connection when it gives a request up."""
        self.connection.settimeout(0)
        try:
            return not self.connection.recv(1, socket.MSG_PEEK)
        except BlockingIOError:
            return False
        except OSError:
            return True
        finally:
            self.connection.settimeout(self.timeout)


def _explain(error: Exception) -> tuple[HTTPStatus, str]:
    if isinstance(error, _Refusal):
        return error.args[0], error.args[1]
    if isinstance(error, DiscoError):
        return HTTPStatus.BAD_REQUEST, str(error)
    traceback.print_exception(error)
    return HTTPStatus.INTERNAL_SERVER_ERROR, f"{type(error).__name__}; the terminal has the details"


def _json(value: View) -> tuple[str, bytes]:
    return "application/json", json.dumps(value).encode()
