"""Serves ArenaService: each call of its descriptor goes to the use case of that name."""

import asyncio
import inspect
import logging
import pkgutil
import re
import secrets
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from importlib import import_module
from typing import Any

import grpc
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import DecodeError
from google.protobuf.message_factory import GetMessageClass

from gwhist._internal.channel import FROM_ARENA
from gwhist.v1 import arena_pb2 as pb
from gwhist_server import api
from gwhist_server.arena.access import Caller
from gwhist_server.arena.core import Arena
from gwhist_server.model.errors import ArenaError, BadInput, Forbidden, Unauthenticated
from gwhist_server.model.text import one_line
from gwhist_server.referee.service import token_of
from gwhist_server.rpc.client import ERROR_KEY, SERVICE, SITE_KEY

_MAX_CHARACTERS = 800
"""Of a message. gRPC drops trailing metadata of over 8 KB."""
_API = [
    import_module(found.name) for found in pkgutil.iter_modules(api.__path__, f"{api.__name__}.")
]
_Context = grpc.aio.ServicerContext[Any, Any]

log = logging.getLogger(__name__)


def use_case_for(call: str) -> Callable[..., Any]:
    """A call whose function declares no role is refused."""
    name = re.sub("(?<=.)(?=[A-Z])", "_", call).lower()
    for module in _API:
        found: Callable[..., Any] = getattr(module, name, object)
        if hasattr(found, "roles"):
            return found

    def refuse(*_arguments: object) -> None:
        raise Forbidden(f"nobody may call {call}")

    return refuse


def add_arena(server: grpc.aio.Server, arena: Arena) -> None:
    handlers = {method.name: _handler(arena, method) for method in SERVICE.methods}
    server.add_generic_rpc_handlers(
        [grpc.method_handlers_generic_handler(SERVICE.full_name, handlers)]
    )


def _handler(arena: Arena, method: MethodDescriptor) -> "grpc.RpcMethodHandler[Any, Any]":
    use_case = use_case_for(method.name)
    on_a_thread = partial(asyncio.get_running_loop().run_in_executor, arena.threads)

    def parse(data: bytes) -> Any:
        try:
            return GetMessageClass(method.input_type).FromString(data)
        except DecodeError:
            raise BadInput(f"the request is not a {method.input_type.name}") from None

    async def parse_each(stream: AsyncIterator[bytes]) -> AsyncIterator[Any]:
        async for data in stream:
            yield parse(data)

    def run(request: Any, token: str, called_at: float, address: str | None) -> Any:
        """In one trip to a thread: each return waits its turn on a busy loop."""
        try:
            caller = arena.identify(token, called_at)
            if method.client_streaming:
                return use_case(arena, caller, parse_each(request))
        except Unauthenticated as error:
            if method.client_streaming:
                Caller(called_at=called_at).log_refusal("an upload", error.message)
            raise
        arena.quotas.calls.spend(None if caller.reads_all else caller.team_id or address)
        return use_case(arena, caller, parse(request))

    async def respond(request: Any, context: _Context) -> Any:
        async with _errors_as_status(arena, context):
            result = await on_a_thread(run, request, token_of(context), *_origin(arena, context))
            if inspect.isasyncgen(result):
                async for page in result:
                    await context.write(page)
            elif inspect.isgenerator(result):
                while (page := await on_a_thread(next, result, None)) is not None:
                    await context.write(page)
            else:
                return await result if inspect.iscoroutine(result) else result
        return None

    serialize = GetMessageClass(method.output_type).SerializeToString
    if method.server_streaming:
        return grpc.unary_stream_rpc_method_handler(respond, None, serialize)
    if method.client_streaming:
        return grpc.stream_unary_rpc_method_handler(respond, None, serialize)
    return grpc.unary_unary_rpc_method_handler(respond, None, serialize)


def _origin(arena: Arena, context: _Context) -> tuple[float, str | None]:
    """When the request arrived, and its address, unless the site has limited that already."""
    metadata = dict(context.invocation_metadata() or ())
    key, _, arrived_at = str(metadata.get(SITE_KEY)).partition(" ")
    if secrets.compare_digest(key.encode(), arena.site_key.encode()):
        return float(arrived_at), None
    return time.time(), context.peer().rpartition(":")[0]


@asynccontextmanager
async def _errors_as_status(arena: Arena, context: _Context) -> AsyncIterator[None]:
    try:
        yield
    except ArenaError as error:
        detail = error.detail if arena.is_local_token(token_of(context)) else ""
        message = ": ".join(filter(None, (error.message, detail)))
        shown = ArenaError(one_line(message, _MAX_CHARACTERS), error.remedy, error.field)
        packed = pb.Error(message=shown.message, field=shown.field, remedy=shown.remedy)
        metadata = FROM_ARENA, (ERROR_KEY, packed.SerializeToString())
        await context.abort(grpc.StatusCode[error.status], str(shown), metadata)
    except grpc.aio.BaseError:
        raise  # The caller has gone.
    except OSError as error:
        log.error("A request failed: %s", error)
        problem = f"the arena cannot use its disk: {error.strerror}"
        await context.abort(grpc.StatusCode.FAILED_PRECONDITION, problem)
    except Exception:
        log.exception("A request failed")
        await context.abort(grpc.StatusCode.INTERNAL, "the arena failed; its log says how")
