"""Who may talk to the server, how much they may send, and what a browser may do with the reply."""

import ipaddress
import re
import secrets
import socket
from collections.abc import Iterable
from dataclasses import dataclass

from starlette import types
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response

from estante import EstanteError, Message
from estante.api.messages import speaking
from estante.api.page import MIB
from estante.web.wording import locale_of

#: The body of any request but a document's upload, which has its own limit.
BODY_BYTES = 32 * MIB
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d{1,5})?")
_TOKEN = re.compile(r"[A-Za-z0-9_.~-]{16,200}")


@dataclass(frozen=True, slots=True)
class Access:
    """The names by which the server may be called, and the token that it asks for."""

    names: frozenset[str] = frozenset({"localhost"})
    token: str | None = None

    def admits(self, header: str) -> bool:
        """Whether a Host header is ours. Another site can point its name here, but not own our address."""
        if not (found := _HOST.fullmatch(header.lower())):
            return False
        host = found[1] or found[2]
        try:
            return ipaddress.ip_address(host).is_loopback or self.token is not None
        except ValueError:
            return host in self.names


def access_for(host: str, token: str | None = None, names: Iterable[str] = ()) -> Access:
    """A server that others can reach, by its address or by a further name, always has a token."""
    if token is not None and not _TOKEN.fullmatch(token):
        raise EstanteError("web.server.bad-token")
    known = {"localhost", *(name.lower() for name in names)}
    if not Access().admits(f"[{host}]" if ":" in host else host):
        own = socket.gethostname().lower()
        known |= {host.lower(), own, f"{own}.local"}
    if token is None and len(known) > 1:
        token = secrets.token_urlsafe(24)
    return Access(frozenset(known), token)


class Guard:
    """ASGI middleware before every route. What it lets through runs in the visitor's language."""

    def __init__(self, app: types.ASGIApp, access: Access) -> None:
        self._app, self._access = app, access

    async def __call__(self, scope: types.Scope, receive: types.Receive, send: types.Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        received = 0

        async def counted() -> types.Message:
            nonlocal received
            message = await receive()
            if (received := received + len(message.get("body", b""))) > BODY_BYTES:
                raise HTTPException(413)
            return message

        async def with_headers(message: types.Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        request = Request(scope)
        upload = request.method == "PUT" and scope["path"].startswith("/uploads/")
        with speaking(locale_of(request)):
            answer = self._foreign(request) or self._without_token(request) or self._app
            return await answer(scope, receive if upload else counted, with_headers)

    def _foreign(self, request: Request) -> Response | None:
        headers = request.headers
        host = headers.get("host", "")
        if not self._access.admits(host):
            return PlainTextResponse(Message("web.refused.host"), 400)
        from_here = headers.get("sec-fetch-site", "none") in ("same-origin", "none")
        followed_link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
        own_origin = headers.get("origin") in (None, f"http://{host}", f"https://{host}")
        if own_origin and (from_here or followed_link):
            return None
        return PlainTextResponse(Message("web.refused.origin"), 403)

    def _without_token(self, request: Request) -> Response | None:
        if (token := self._access.token) is None:
            return None

        def right(given: str) -> bool:
            return secrets.compare_digest(given.encode(), token.encode())

        # Cookies know no ports, so each server on a computer names its own.
        cookie = f"estante-token-{request.url.port or ''}"
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        if request.method == "GET" and right(request.query_params.get("token", "")):
            response = RedirectResponse("/", 303)
            response.set_cookie(cookie, token, httponly=True, samesite="lax")
            return response
        if right(bearer if scheme.lower() == "bearer" else request.cookies.get(cookie, "")):
            return None
        return PlainTextResponse(Message("web.refused.token"), 401, {"WWW-Authenticate": "Bearer"})
