"""Puts the site together, and turns every error into a page or into JSON."""

import mimetypes
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from anyio.to_thread import current_default_thread_limiter
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

import gwhist
from gwhist._internal.channel import Access
from gwhist.v1.arena_pb2 import GetMetricsRequest
from gwhist_server.model.errors import ArenaError
from gwhist_server.web.config import SiteConfig
from gwhist_server.web.context import Context, RequestContext, describe_error
from gwhist_server.web.games import Games
from gwhist_server.web.middleware import SecurityMiddleware
from gwhist_server.web.pages import api, organiser, play, results, sign_in, start, team
from gwhist_server.web.render import STATIC
from gwhist_server.web.workers import Workers

_THREADS = 400
"""An upload or a practice match holds one while it waits for the arena."""
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_STATUSES = {
    "INVALID_ARGUMENT": 400,
    "UNAUTHENTICATED": 401,
    "PERMISSION_DENIED": 403,
    "NOT_FOUND": 404,
    "FAILED_PRECONDITION": 409,
    "RESOURCE_EXHAUSTED": 429,
    "UNAVAILABLE": 503,
}


def build_app(config: SiteConfig) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        current_default_thread_limiter().total_tokens = _THREADS
        with Access(config.arena).open_channel() as app.state.channel:
            yield
            await app.state.games.close()
            await app.state.workers.close()

    # FastAPI's own documentation pages load their scripts from another host.
    app = FastAPI(
        title="gwhist",
        version=gwhist.__version__,
        description=api.DESCRIPTION,
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
    )
    app.state.config, app.state.workers, app.state.games = config, Workers(), Games(config.games)
    app.state.uploads = Counter()
    app.include_router(api.router)
    for module in (results, sign_in, start, team, organiser, play):
        app.include_router(module.router, include_in_schema=False)
    app.add_api_route("/metrics", _metrics, include_in_schema=False)
    for suffix, type_ in _TYPES.items():
        mimetypes.add_type(type_, suffix)  # Windows's registry may call a script plain text.
    app.mount("/static", StaticFiles(directory=STATIC))
    for kind in (ArenaError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _explain)
    app.add_middleware(GZipMiddleware, compresslevel=1)
    app.add_middleware(SecurityMiddleware, config=config)
    return app


def _metrics(context: Context) -> Response:
    text = context.client.GetMetrics(GetMetricsRequest()).text
    return Response(text, media_type="text/plain; version=0.0.4; charset=utf-8")


def _explain(request: Request, error: Exception) -> Response:
    status, message = _describe(error)
    context, path = RequestContext(request), request.url.path
    if status == 401:
        message = _why_unauthenticated(context, message)
        if context.token:
            context.forget_session()
    if path.startswith(("/api/", "/play/", "/metrics")):
        return JSONResponse({"error": message}, status)
    # A form is never sent again: the way on is the page that it was on.
    query = request.url.query and f"?{request.url.query}"
    is_form = request.method == "POST"
    page = f"/{path.split('/')[1]}" if is_form else path + query
    return context.page(
        "error.html", status, code=status, message=message, page=page, is_form=is_form
    )


def _why_unauthenticated(context: RequestContext, arenas_reason: str) -> str:
    path = context.request.url.path
    if context.token and "authorization" in context.request.headers:
        return arenas_reason
    if context.token:
        return "your sign-in has expired, or its token was replaced or removed"
    if path.startswith(("/api/", "/metrics")):
        return "the organiser has closed the results: send `Authorization: Bearer TOKEN`"
    if path.startswith(("/team", "/organiser")) or path.endswith(("/logs", "/code")):
        return "this needs a token"
    return "the organiser shows results only to those signed in"


def _describe(error: Exception) -> tuple[int, str]:
    if isinstance(error, ArenaError):
        return _STATUSES[error.status], describe_error(error)
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return 400, f"{first['loc'][-1]}: {first['msg']}"
    assert isinstance(error, HTTPException)
    return error.status_code, "there is no such page" if error.status_code == 404 else error.detail
