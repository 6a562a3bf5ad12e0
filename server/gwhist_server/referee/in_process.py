"""A stream to the referee from a player in the same process, such as a person."""

import asyncio
from collections.abc import Callable

from gwhist.v1.referee_pb2 import PlayRequest, PlayResponse


class InProcessStream:
    """For `Link.carry`. The player is called with each message, and answers with `send`."""

    def __init__(self, on_message: Callable[[PlayResponse], None]) -> None:
        self._on_message = on_message
        self._requests: asyncio.Queue[PlayRequest] = asyncio.Queue()

    def send(self, request: PlayRequest) -> None:
        self._requests.put_nowait(request)

    async def read(self) -> bytes:
        return (await self._requests.get()).SerializeToString()

    async def write(self, message: PlayResponse) -> None:
        self._on_message(message)
