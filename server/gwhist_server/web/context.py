"""Who is behind a request, and the arena as they may see it."""

import hmac
import secrets
import threading
from collections import defaultdict, deque
from typing import Annotated, Any

from fastapi import Depends, Form, Request
from fastapi.responses import HTMLResponse

from gwhist._internal.channel import check_token
from gwhist_server.errors import BadInput, Forbidden
from gwhist_server.rpc.client import Client
from gwhist_server.web.config import SiteConfig
from gwhist_server.web.links import SiteLinks
from gwhist_server.web.middleware import new_visitor_id
from gwhist_server.web.render import render

CSRF_FIELD = "proof"
CsrfField = Annotated[str, Form(alias=CSRF_FIELD)]
_BROWSERS_FOR_EACH_TOKEN = 50


class Sessions:
    """Tokens stay here, in memory. A browser holds only a random id."""

    def __init__(self) -> None:
        self.csrf_key = secrets.token_bytes(32)
        self.tokens: dict[str, str] = {}
        self._visitors: defaultdict[str, deque[str]] = defaultdict(deque)
        self._lock = threading.Lock()

    def open(self, token: str) -> str:
        visitor = new_visitor_id()
        with self._lock:
            self.tokens[visitor] = token
            self._visitors[token].append(visitor)
            if len(self._visitors[token]) > _BROWSERS_FOR_EACH_TOKEN:
                self.tokens.pop(self._visitors[token].popleft(), None)
        return visitor


class RequestContext:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.config: SiteConfig = request.app.state.config
        self._sessions: Sessions = request.app.state.sessions

    @property
    def visitor(self) -> str:
        return str(self.request.state.visitor)

    @property
    def token(self) -> str:
        scheme, _, token = self.request.headers.get("authorization", "").partition(" ")
        return token if scheme.lower() == "bearer" else self._sessions.tokens.get(self.visitor, "")

    @property
    def client(self) -> Client:
        return self.client_with(self.token)

    def client_with(self, token: str) -> Client:
        try:
            check_token(token)
        except ValueError as error:
            raise BadInput(str(error)) from None
        return Client(self.request.app.state.channel, token)

    def sign_in(self, token: str) -> None:
        """Under a new id, in case someone else chose the old one."""
        self.sign_out()
        self.request.state.visitor = self._sessions.open(token)

    def sign_out(self) -> None:
        self._sessions.tokens.pop(self.visitor, None)

    @property
    def csrf_token(self) -> str:
        """Every form carries it, and another site can neither read nor compute it."""
        return hmac.new(self._sessions.csrf_key, self.visitor.encode(), "sha256").hexdigest()

    def check_csrf(self, csrf_token: object) -> None:
        if not hmac.compare_digest(ascii(csrf_token), ascii(self.csrf_token)):
            raise Forbidden("this form is out of date, or from another site: reload it, and retry")

    @property
    def arena_address(self) -> str:
        """What this visitor would give to `gwhist login`."""
        host, _, port = self.config.public_arena.rpartition(":")
        if host in ("0.0.0.0", "[::]"):
            host = self.request.url.hostname or host
            host = f"[{host}]" if ":" in host else host
        return f"{'' if self.config.tls_cert else 'http://'}{host}:{port}"

    def page(self, template: str, status: int = 200, /, **values: Any) -> HTMLResponse:
        return HTMLResponse(
            render(template, SiteLinks(self.request.state.root), context=self, **values), status
        )


async def _context(request: Request) -> RequestContext:
    return RequestContext(request)


Context = Annotated[RequestContext, Depends(_context)]
