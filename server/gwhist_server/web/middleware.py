"""What holds for every request and response, before any route is looked at."""

import asyncio
import logging
import re
import secrets
import time
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gwhist_server.concurrency.rate_limit import RateLimit
from gwhist_server.model.errors import OverLimit
from gwhist_server.model.limits import MAX_ROSTER_MB, MB, UPLOAD_IS_KEPT
from gwhist_server.web.config import SiteConfig

ARENA_STOPPED = (
    f"The arena is stopped or in trouble: {UPLOAD_IS_KEPT}. If My team does not list yours then, "
    "send it again."
)
UPLOAD_PATH = "/team/submit"
_VISITOR = re.compile("(team-|staff-)?[0-9a-f]{32}")
ROSTER_PATHS = "/organiser/roster", "/organiser/marks", "/organiser/gradebook"
_PREFIX = re.compile(r"(/[\w~-][\w.~-]*)+", re.ASCII)
_FORM_BYTES = 16 * 1024
_FROM_A_BROWSER, _FROM_AN_ADDRESS = 3_000, 30_000
"""Requests a minute. 500 browsers that all follow a tournament make half of the second."""
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}

log = logging.getLogger(__name__)


def new_visitor_id() -> str:
    return secrets.token_hex(16)


class SecurityMiddleware:
    """Refuses floods, and forged and oversized posts. Gives each browser an id in a cookie."""

    def __init__(self, app: ASGIApp, config: SiteConfig) -> None:
        self._app, self._config = app, config
        self._by_browser = RateLimit("a browser", _FROM_A_BROWSER, "requests", "minute")
        self._by_address = RateLimit("one address", _FROM_AN_ADDRESS, "requests", "minute")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request, began = Request(scope), time.perf_counter()
        request.state.arrived_at, has_answered = time.time(), False
        # Cookies are shared between a host's ports, and it may have several arenas.
        cookie = f"gwhist-{scope['server'][1]}"
        given = request.cookies.get(cookie, "")
        request.state.visitor = given if _VISITOR.fullmatch(given) else new_visitor_id()
        browser = given if given == request.state.visitor else None
        is_static = scope["path"].startswith("/static/")
        prefix = request.headers.get("x-forwarded-prefix", "").rstrip("/")
        root = request.state.root = prefix if _PREFIX.fullmatch(prefix) else ""

        async def send_with_headers(message: Message) -> None:
            nonlocal has_answered
            if message["type"] == "http.response.start":
                has_answered = True
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers["Cache-Control"] = "no-cache" if is_static else "no-store"
                headers["Server-Timing"] = f"total;dur={1000 * (time.perf_counter() - began):.1f}"
                if "location" in headers:  # Without a host, which behind a proxy would be wrong.
                    place = urlsplit(headers["location"])._replace(scheme="", netloc="").geturl()
                    headers["location"] = f"{root}/{place.lstrip('/')}"
                if request.state.visitor != given and not is_static:
                    secure = "; Secure" if scope["scheme"] == "https" else ""
                    value = (
                        f"{cookie}={request.state.visitor}; Path={root}/; HttpOnly; SameSite=Lax"
                    )
                    headers.append("Set-Cookie", value + secure)
            await send(message)

        # The server itself leaves the body out of the answer to HEAD.
        inner = {**scope, "method": "GET"} if request.method == "HEAD" else scope
        try:
            await (self._refusal(request, browser) or self._app)(inner, receive, send_with_headers)
        except asyncio.CancelledError:  # The site ends with the arena, even when that is killed.
            if not has_answered:
                await PlainTextResponse(ARENA_STOPPED, 503)(inner, receive, send_with_headers)
            raise

    def _refusal(self, request: Request, browser: str | None) -> PlainTextResponse | None:
        try:
            # Uploads have a quota of their own, which no neighbour can use up.
            if not request.scope["path"].startswith(("/static/", UPLOAD_PATH)):
                self._by_browser.spend(browser)
                self._by_address.spend(request.client.host if request.client else "")
        except OverLimit as error:
            return PlainTextResponse(f"Too many requests: {error}.", 429, {"Retry-After": "60"})
        if request.method in ("GET", "HEAD"):
            return None
        if request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
            return PlainTextResponse("This form was sent from another site, and is refused.", 403)
        if "transfer-encoding" in request.headers:
            return PlainTextResponse("The request must have a Content-Length.", 411)
        is_upload = request.url.path == UPLOAD_PATH
        max_mb = MAX_ROSTER_MB if request.url.path in ROSTER_PATHS else 0
        max_mb = self._config.limits.upload_mb if is_upload else max_mb
        if int(request.headers.get("content-length", 0)) > max_mb * MB + _FORM_BYTES:
            limit = f"{max_mb} MB" if max_mb else f"{_FORM_BYTES // 1024} KB"
            if is_upload:
                log.info("Refused an upload of over %s", limit)
            return PlainTextResponse(f"That is over {limit}, which is the limit.", 413)
        return None
