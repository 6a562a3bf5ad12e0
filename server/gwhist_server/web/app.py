"""Puts the site together, and turns every error into a page or into JSON."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import grpc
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
from gwhist_server.errors import ArenaError
from gwhist_server.web import api, play, results, team
from gwhist_server.web.config import SiteConfig
from gwhist_server.web.context import Context, RequestContext, Sessions
from gwhist_server.web.games import Games
from gwhist_server.web.middleware import SecurityMiddleware
from gwhist_server.web.render import STATIC

_THREADS = 400
"""An upload or a practice match holds one while it waits for the arena."""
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
    app.state.config, app.state.sessions, app.state.games = config, Sessions(), Games(config.games)
    app.include_router(api.router)
    for module in (results, team, play):
        app.include_router(module.router, include_in_schema=False)
    app.add_api_route("/metrics", _metrics, include_in_schema=False)
    app.mount("/static", StaticFiles(directory=STATIC))
    for kind in (ArenaError, grpc.RpcError, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, _explain)
    app.add_middleware(GZipMiddleware, compresslevel=1)
    app.add_middleware(SecurityMiddleware, config=config)
    return app


def _metrics(context: Context) -> Response:
    text = context.client.GetMetrics(GetMetricsRequest()).text
    return Response(text, media_type="text/plain; version=0.0.4; charset=utf-8")


def _explain(request: Request, error: Exception) -> Response:
    status, message = _describe(error)
    if request.url.path.startswith(("/api/", "/play/", "/metrics")):
        return JSONResponse({"error": message}, status)
    context = RequestContext(request)
    if status == 401:
        context.sign_out()  # Its token may have been replaced.
    return context.page("error.html", status, code=status, message=message)


def _describe(error: Exception) -> tuple[int, str]:
    if isinstance(error, ArenaError):
        return _STATUSES[error.status], str(error)
    if isinstance(error, grpc.RpcError):
        return _STATUSES.get(error.code().name, 500), error.details() or "the arena failed"
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        return 400, f"{first['loc'][-1]}: {first['msg']}"
    assert isinstance(error, HTTPException)
    return error.status_code, "there is no such page" if error.status_code == 404 else error.detail
