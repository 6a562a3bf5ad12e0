"""A bot's end of the Play stream."""

import queue
from collections.abc import Callable, Iterator
from typing import Protocol

import grpc

from gwhist._internal.channel import bearer
from gwhist.v1.referee_pb2 import (
    Answer,
    Batch,
    Hello,
    MatchEnd,
    MatchStart,
    PlayRequest,
    PlayResponse,
    Ready,
)
from gwhist.v1.referee_pb2_grpc import RefereeServiceStub


class Stream:
    """One Play call. Iterate over it for the referee's messages."""

    def __init__(self, channel: grpc.Channel, token: str, hello: Hello) -> None:
        self._outbox: queue.SimpleQueue[PlayRequest | None] = queue.SimpleQueue()
        self.send(PlayRequest(hello=hello))
        requests = iter(self._outbox.get, None)
        self._call = RefereeServiceStub(channel).Play(requests, metadata=bearer(token))

    def __iter__(self) -> Iterator[PlayResponse]:
        yield from self._call

    def send(self, request: PlayRequest) -> None:
        """Safe from any thread, and from a signal handler."""
        self._outbox.put(request)

    def close(self) -> None:
        self._outbox.put(None)
        self._call.cancel()


class MatchPlayer(Protocol):
    """Whatever plays one match."""

    ready: Ready

    def answer(self, batch: Batch) -> Answer: ...

    def finish(self, end: MatchEnd) -> None: ...


class Responder:
    """Routes the referee's messages to the match in progress. It outlives any one stream."""

    def __init__(self, start_match: Callable[[MatchStart], MatchPlayer]) -> None:
        self._start_match = start_match
        self._player: MatchPlayer | None = None
        self._last_answer = Answer()

    @property
    def in_match(self) -> bool:
        return self._player is not None

    def respond(self, message: PlayResponse) -> PlayRequest | None:
        kind = message.WhichOneof("message")
        if kind == "batch" and self._player:
            # After a reconnection the same batch may come again; the bot must see it only once.
            if message.batch.id != self._last_answer.batch_id:
                self._last_answer = self._player.answer(message.batch)
            return PlayRequest(answer=self._last_answer)
        if kind == "match_start":
            if not self._player or self._player.ready.key_hash != message.match_start.key_hash:
                self.finish(MatchEnd(verdict="VERDICT_NO_RESULT"))
                self._last_answer = Answer()
                self._player = self._start_match(message.match_start)
            return PlayRequest(ready=self._player.ready)
        if kind == "match_end":
            self.finish(message.match_end)
        return None

    def finish(self, end: MatchEnd) -> None:
        player, self._player = self._player, None
        if player:
            player.finish(end)
