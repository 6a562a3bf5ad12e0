"""Who is behind a request, and the arena as they may see it."""

import hmac
from typing import Annotated, Any

import grpc
from fastapi import Depends, Form, Request
from fastapi.responses import HTMLResponse

from gwhist._internal.channel import Access, check_token
from gwhist.v1 import arena_pb2 as pb
from gwhist_server.model.errors import ArenaError, BadInput, Forbidden
from gwhist_server.rpc.client import Client
from gwhist_server.web.config import SiteConfig
from gwhist_server.web.links import SiteLinks
from gwhist_server.web.middleware import new_visitor_id
from gwhist_server.web.render import render

_LABELS = {
    "allow_similar": '"Similar names are different teams"',
    "drop_missing": '"Drop students who are not listed"',
    "headings": '"Other headings"',
    "due": '"Due"',
    "grade": '"Grade"',
    "into": '"Column for the grades"',
    "late_penalty": '"Penalty"',
    "late_until": '"Late until"',
    "scale": '"Scale"',
    "RunAssignment": '"Run"',
    "against": '"Benchmarks"',
    "bot": '"Bot"',
    "column": '"Column of the teams"',
    "cycles": '"Cycles"',
    "from_tournament": '"Or from tournament"',
    "group_prefix": '"Group prefix"',
    "hands": '"Hands"',
    "hidden": '"Hidden until it is revealed"',
    "name": '"Name"',
    "opponents": '"Opponents each"',
    "podium": '"Places"',
    "reason": '"Why"',
    "top": '"Only its top"',
    "unfinished": '"Even if it is unfinished"',
}
"""What the forms call each field. A remedy that needs any other is left out."""


def describe_error(error: ArenaError) -> str:
    return error.describe(_LABELS.__getitem__)


class RequestContext:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.config: SiteConfig = request.app.state.config

    @property
    def visitor(self) -> str:
        return str(self.request.state.visitor)

    @property
    def token(self) -> str:
        scheme, _, token = self.request.headers.get("authorization", "").partition(" ")
        return token if scheme.lower() == "bearer" else self._session

    @property
    def _session(self) -> str:
        return self.visitor.partition("-")[2]

    @property
    def is_staff(self) -> bool:
        """Or the organiser. It chooses only what to offer: the arena checks every call."""
        return self.visitor.startswith("staff-")

    @property
    def client(self) -> Client:
        return self.client_with(self.token)

    def client_with(self, token: str, channel: grpc.Channel | None = None) -> Client:
        try:
            check_token(token)
        except ValueError as error:
            raise BadInput(str(error)) from None
        return Client(channel or self.request.app.state.channel, *self.credentials(token))

    def credentials(self, token: str) -> tuple[Access, str]:
        return Access(
            self.config.arena, token
        ), f"{self.config.key} {self.request.state.arrived_at}"

    def sign_in(self, token: str) -> None:
        """The arena keeps the session, so that it outlasts this process."""
        client = self.client_with(token)
        role = "team" if client.GetIdentity(pb.GetIdentityRequest()).team else "staff"
        session = client.OpenSession(pb.OpenSessionRequest()).token
        self.sign_out()
        self.request.state.visitor = f"{role}-{session}"

    def sign_out(self) -> None:
        if self._session:
            self.client_with("").CloseSession(pb.CloseSessionRequest(token=self._session))
            self.forget_session()

    def forget_session(self) -> None:
        if self._session:
            self.request.state.visitor = new_visitor_id()

    @property
    def csrf_token(self) -> str:
        """Every form carries it. Another site cannot read the cookie that it comes from."""
        return hmac.new(self.visitor.encode(), b"form", "sha256").hexdigest()

    def check_csrf(self, csrf_token: object) -> None:
        if not hmac.compare_digest(ascii(csrf_token), ascii(self.csrf_token)):
            raise Forbidden("this form is out of date, or from another site")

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
Field = Annotated[str, Form()]


async def _posted(context: Context, csrf_token: Field = "") -> RequestContext:
    context.check_csrf(csrf_token)
    return context


Posted = Annotated[RequestContext, Depends(_posted)]
"""For a form with no file. It is refused unless it came from this site."""
