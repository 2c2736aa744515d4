"""Who may talk to the server. Any web page can reach loopback, so Host and Origin are checked too."""

import ipaddress
import secrets
import socket
from contextlib import suppress

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 64 * 1024
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


class Access:
    def __init__(self, host: str, address: str, port: int) -> None:
        self.host = host
        self.port = port
        self.address = ipaddress.ip_address(address)
        self.token = secrets.token_urlsafe(24)

    def link(self) -> str:
        host = socket.gethostname() if self.address.is_unspecified else self.host
        return f"http://{f'[{host}]' if ':' in host else host}:{self.port}/?token={self.token}"

    def objection(self, request: HTTPConnection) -> tuple[int, str] | None:
        host, is_write = request.headers.get("host", ""), request.scope.get("method", "GET") not in ("GET", "HEAD")
        if not self._is_our_name(
            host.lower().rpartition(":")[0] if host.rpartition(":")[2].isdigit() else host.lower()
        ):
            return 403, "This Host is not the server's own."
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return 403, "Requests from other origins are refused."
        given = request.headers.get("authorization", "").removeprefix("Bearer ") or request.query_params.get(
            "token", ""
        )
        is_data = request.scope["path"].startswith(("/api/", "/ws/"))
        if (is_write or (is_data and not self.address.is_loopback)) and not secrets.compare_digest(
            given.encode(), self.token.encode()
        ):
            return 401, "This needs the token from the link that `agt server` printed."
        if is_write and (
            "transfer-encoding" in request.headers or int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES
        ):
            return 413, f"A request needs a Content-Length of at most {MAX_BODY_BYTES} bytes."
        return None

    def _is_our_name(self, name: str) -> bool:
        """A name that somebody else controls could be pointed at us; an address cannot."""
        with suppress(ValueError):
            return ipaddress.ip_address(name.strip("[]")).is_loopback or not self.address.is_loopback
        return name in ("localhost", self.host.lower()) or (
            not self.address.is_loopback and name == socket.gethostname().lower()
        )


class Guarded:
    def __init__(self, app: ASGIApp, access: Access) -> None:
        self.app = app
        self.access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        objection = None if scope["type"] == "lifespan" else self.access.objection(HTTPConnection(scope))
        if objection is None:
            await self.app(scope, receive, with_headers)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await JSONResponse({"error": objection[1]}, objection[0])(scope, receive, with_headers)
