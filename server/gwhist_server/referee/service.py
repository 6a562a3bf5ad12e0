"""The gRPC service that bots dial."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

import grpc
from google.protobuf.message import DecodeError

from gwhist._internal.channel import FROM_ARENA
from gwhist.v1.referee_pb2 import Hello, PlayRequest, PlayResponse
from gwhist_server.model.errors import ArenaError, BadInput
from gwhist_server.referee.link import Link

SERVICE_NAME = "gwhist.v1.RefereeService"
MAX_MESSAGE_BYTES = 2**20 + 1024
_HELLO_S = 10

SERVER_OPTIONS = [
    # Otherwise a second server binds an occupied port without a word.
    ("grpc.so_reuseport", 0),
    ("grpc.max_receive_message_length", MAX_MESSAGE_BYTES),
    ("grpc.max_concurrent_streams", 64),
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.http2.min_ping_interval_without_data_ms", 1_000),
    ("grpc.http2.max_pings_without_data", 0),
]

Context = grpc.aio.ServicerContext[bytes, PlayResponse]
Admit = Callable[[str, Hello], Awaitable[Link]]
"""Given a token and a Hello, returns that bot's link or raises ArenaError."""


def token_of(context: grpc.aio.ServicerContext[Any, Any]) -> str:
    for key, value in context.invocation_metadata() or ():
        if key == "authorization" and isinstance(value, str):
            return value.split()[-1] if value.strip() else ""
    return ""


def add_referee(server: grpc.aio.Server, admit: Admit) -> None:
    async def play(_requests: object, context: Context) -> None:
        try:
            link = await admit(token_of(context), await _read_hello(context))
        except ArenaError as error:
            await context.abort(grpc.StatusCode[error.status], error.plain, (FROM_ARENA,))
        await link.carry(context)

    # Requests arrive as bytes, so that garbage is a bot's fault and not an error inside gRPC.
    handler: grpc.RpcMethodHandler[bytes, PlayResponse] = grpc.stream_stream_rpc_method_handler(
        play, response_serializer=PlayResponse.SerializeToString
    )
    server.add_generic_rpc_handlers(
        [grpc.method_handlers_generic_handler(SERVICE_NAME, {"Play": handler})]
    )


async def _read_hello(context: Context) -> Hello:
    try:
        async with asyncio.timeout(_HELLO_S):
            data = await context.read()
        request = PlayRequest.FromString(data if isinstance(data, bytes) else b"")
    except TimeoutError:
        await context.abort(grpc.StatusCode.DEADLINE_EXCEEDED, f"no Hello within {_HELLO_S} s")
    except DecodeError:
        raise BadInput("the first message is not a PlayRequest") from None
    if not request.HasField("hello"):
        raise BadInput("the first message of a stream must be Hello")
    return request.hello
