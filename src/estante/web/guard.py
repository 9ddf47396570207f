"""Who may talk to the server, how much they may send, and what a browser may do with the reply."""

import hmac
import ipaddress
import re
import secrets
import socket
from collections.abc import Iterable
from dataclasses import dataclass, field
from urllib.parse import urlencode

from starlette import types
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response

from estante import EstanteError, Message
from estante.api.messages import speaking
from estante.api.page import MIB
from estante.web.responses import from_program, from_script, problem, render
from estante.web.site import local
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
    token: str = field(default_factory=lambda: secrets.token_hex(24), repr=False)
    #: Whether it may also be called by an address other than loopback.
    shared: bool = False

    def admits(self, header: str) -> bool:
        """Whether a Host header is ours. Another site can point its name here, but not own our address."""
        if not (found := _HOST.fullmatch(header.lower())):
            return False
        host = found[1] or found[2]
        try:
            return ipaddress.ip_address(host).is_loopback or self.shared
        except ValueError:
            return host in self.names


def access_for(host: str, token: str | None = None, names: Iterable[str] = ()) -> Access:
    """Without a `token` there is a new one: other users of this computer reach loopback too."""
    if token is not None and not _TOKEN.fullmatch(token):
        raise EstanteError("web.server.bad-token")
    known = {"localhost", *(name.lower() for name in names)}
    if not Access().admits(f"[{host}]" if ":" in host else host):
        own = socket.gethostname().lower()
        known |= {host.lower(), own, f"{own}.local"}
    return Access(frozenset(known), token or Access().token, shared=bool(token) or len(known) > 1)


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
            return _refusal(request, 400, Message("web.refused.host"))
        from_here = headers.get("sec-fetch-site", "none") in ("same-origin", "none")
        followed_link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
        own_origin = headers.get("origin") in (None, f"http://{host}", f"https://{host}")
        if own_origin and (from_here or followed_link):
            return None
        return _refusal(request, 403, Message("web.refused.origin"))

    def _without_token(self, request: Request) -> Response | None:
        if request.scope["path"].startswith("/static/"):  # the package's own files, which the refusal needs
            return None
        token, port = self._access.token, request.url.port or ""
        # A browser sends a computer's cookies to all its ports: each has its own name, and none is the token.
        cookie = f"estante-session-{port}"
        session = hmac.new(token.encode(), cookie.encode(), "sha256").hexdigest()
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        typed = request.query_params.get("token")
        given = bearer if scheme.lower() == "bearer" else (typed or "").rpartition("token=")[2]
        if not (_same(given.strip(), token) or _same(request.cookies.get(cookie, ""), session)):
            response = _locked(request, tried=typed is not None)
            response.headers["WWW-Authenticate"] = "Bearer"
            return response
        if typed is None or request.method != "GET" or from_program(request):
            return None
        clean = urlencode(_other_parameters(request))
        path = request.scope["raw_path"].decode("latin-1")
        response = RedirectResponse(local(f"{path}?{clean}" if clean else path), 303)
        response.set_cookie(cookie, session, httponly=True, samesite="lax")
        return response


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(), secret.encode())


def _refusal(request: Request, status: int, message: Message) -> Response:
    """Never the usual page, which names the collection and its jobs."""
    return problem(request, status, message) if from_program(request) else PlainTextResponse(message, status)


def _locked(request: Request, *, tried: bool) -> Response:
    """A person gets a form for the token, which leads on to the page that they asked for."""
    if from_program(request):
        return _refusal(request, 401, Message("web.access.bearer"))
    if from_script(request):
        return _refusal(request, 401, Message("web.access.restarted"))
    kept = _other_parameters(request) if request.method == "GET" else None
    return render(request, "locked", 401, tried=tried, kept=kept)


def _other_parameters(request: Request) -> list[tuple[str, str]]:
    return [(name, value) for name, value in request.query_params.multi_items() if name != "token"]
