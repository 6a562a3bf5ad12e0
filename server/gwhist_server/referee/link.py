"""The referee's end of one bot's connection. It outlives any single stream."""

import asyncio
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import grpc
from google.protobuf.message import DecodeError

from gwhist.v1.referee_pb2 import (
    Answer,
    Batch,
    Goodbye,
    MatchEnd,
    MatchStart,
    Notice,
    PlayRequest,
    PlayResponse,
    Ready,
    Welcome,
)
from gwhist_server.concurrency.waiting import Meter, wait_fairly
from gwhist_server.model.record import FaultKind

# Late answers are innocent, but a flood of them would take the referee's time from other bots.
MAX_STRAY_MESSAGES = 100
_MAX_WRITE_S = 120
_NO_QUESTION = PlayResponse()


class Stream(Protocol):
    """A gRPC call's context, or whatever stands in for one."""

    async def read(self) -> object: ...

    async def write(self, message: PlayResponse, /) -> None: ...


class _Connection(NamedTuple):
    deliver: Callable[[PlayResponse], None]
    close: Callable[[], None]


class Forfeit(Exception):
    """A fault after which a bot plays no more in this match."""

    def __init__(self, kind: FaultKind, detail: str) -> None:
        super().__init__(detail)
        self.kind = kind
        self.detail = detail


class Postponed(Exception):
    """A remote bot's connection dropped before it was ready, so the match never began."""


class Link:
    """Sending never waits, so a bot that does not read holds up nobody."""

    def __init__(self, name: str, version: str = "") -> None:
        self.on_change: Callable[[], None] = lambda: None
        """Called when the bot comes, goes, or asks to leave."""
        self.greeting = ""
        """A notice to follow Welcome."""
        self.leaving = False
        self.meter: Meter | None = None
        """Set for a bot that runs on this machine."""
        self._welcome = PlayResponse(welcome=Welcome(name=name, version=version))
        self._connection: _Connection | None = None
        self._start: PlayResponse | None = None
        self._question: PlayResponse | None = None
        self._missed_end: PlayResponse | None = None
        self._answered = asyncio.Event()
        self._reply: object = None
        self._forfeit: Forfeit | None = None
        self._give_up_if_gone = False
        self._last_batch_id = 0
        self._strays = 0

    @property
    def online(self) -> bool:
        return self._connection is not None

    async def start_match(self, start: MatchStart, limit_s: float, *, may_postpone: bool) -> Ready:
        self._start, self._missed_end, self._strays = PlayResponse(match_start=start), None, 0
        if may_postpone and not self.online:
            raise Postponed
        self._give_up_if_gone = may_postpone
        try:
            ready, _ = await self._ask(self._start, limit_s)
        finally:
            self._give_up_if_gone = False
        if ready is None and may_postpone and not self.online:
            raise Postponed
        if ready is None:
            state = "was not ready" if self.online else "had not connected"
            raise Forfeit(FaultKind.NO_SHOW, f"it {state} after {limit_s:g} s")
        assert isinstance(ready, Ready)
        return ready

    async def ask(self, message: PlayResponse, limit_s: float) -> tuple[Answer, float]:
        """Send a batch. Returns the answer and the seconds to charge for it."""
        self._last_batch_id += 1
        message.batch.id = self._last_batch_id
        answer, elapsed = await self._ask(message, limit_s)
        if answer is None:
            raise self._silence(message.batch, limit_s)
        return answer, elapsed

    def end_match(self, end: MatchEnd) -> None:
        message = PlayResponse(match_end=end)
        self._start = self._forfeit = None
        self._missed_end = None if self.online else message
        self._send(message)

    def fail(self, forfeit: Forfeit) -> None:
        """Ends the bot's match at its next turn, or now if it is being waited for."""
        self._forfeit = self._forfeit or forfeit
        self._resolve(None)

    def notify(self, text: str) -> None:
        self._send(PlayResponse(notice=Notice(text=text)))

    def say_goodbye(self, reason: str, *, dismissed: bool = False) -> None:
        self._send(PlayResponse(goodbye=Goodbye(reason=reason, dismissed=dismissed)))
        self.hang_up()

    def hang_up(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None
            if self._give_up_if_gone:
                self._resolve(None)
            self.on_change()

    def connect(
        self, deliver: Callable[[PlayResponse], None], close: Callable[[], None] = lambda: None
    ) -> None:
        """`deliver` is called with each message. A player in this process calls `receive`."""
        self.say_goodbye("a newer connection under the same name took over", dismissed=True)
        self._connection = _Connection(deliver, close)
        self.leaving, self._strays = False, 0
        self._send(self._welcome)
        self._send(PlayResponse(notice=Notice(text=self.greeting)) if self.greeting else None)
        self._send(self._missed_end or self._start)
        if self._question is not self._start:
            self._send(self._question)
        self._missed_end = None
        self.on_change()

    async def carry(self, context: Stream) -> None:
        """Serve one stream, whose Hello has been read, until it ends or another replaces it."""
        outbox: asyncio.Queue[PlayResponse | None] = asyncio.Queue()
        self.connect(outbox.put_nowait, lambda: outbox.put_nowait(None))
        own = self._connection
        reader = asyncio.create_task(self._read(context, own))
        try:
            while (message := await outbox.get()) is not None:
                async with asyncio.timeout(_MAX_WRITE_S):
                    await context.write(message)
        except (grpc.aio.BaseError, asyncio.InvalidStateError, TimeoutError):
            pass  # The bot went away in the middle of a write, or never reads.
        finally:
            reader.cancel()
            if self._connection is own:
                self.hang_up()

    async def _read(self, context: Stream, own: _Connection | None) -> None:
        try:
            while isinstance(data := await context.read(), bytes) and self._connection is own:
                self.receive(PlayRequest.FromString(data))
        except DecodeError:
            self._break_off("it sent bytes that are not a PlayRequest")
        except grpc.aio.BaseError:
            pass  # The stream broke, which is the same to us as its end.
        if self._connection is own:
            self.hang_up()

    def receive(self, request: PlayRequest) -> None:
        kind = request.WhichOneof("message")
        asked = self._question or _NO_QUESTION
        if kind == "answer" and not 0 < request.answer.batch_id <= self._last_batch_id:
            self._break_off(f"it answered batch {request.answer.batch_id}, which was never sent")
        elif kind == "answer" and request.answer.batch_id == asked.batch.id:
            self._resolve(request.answer)
        elif kind == "ready" and asked is self._start:
            self._receive_ready(request.ready, asked.match_start)
        elif kind == "leave" and not self.leaving:
            self.leaving = True
            self.on_change()
        elif kind == "hello":
            self._break_off("it sent a second Hello")
        else:
            self._drop_stray()

    def _receive_ready(self, ready: Ready, start: MatchStart) -> None:
        if ready.key_hash == start.key_hash:
            self._resolve(ready)
        elif not ready.key_hash:
            self._break_off("its Ready did not repeat the key_hash of MatchStart")
        else:
            self._drop_stray()

    def _drop_stray(self) -> None:
        self._strays += 1
        if self._strays > MAX_STRAY_MESSAGES:
            self._break_off(f"it sent over {MAX_STRAY_MESSAGES} stale or needless messages")

    def _break_off(self, detail: str) -> None:
        if self._start is not None:
            self.fail(Forfeit(FaultKind.PROTOCOL, detail))
        self.say_goodbye(f"the bot broke the protocol: {detail}", dismissed=True)

    async def _ask(self, message: PlayResponse, limit_s: float) -> tuple[Any, float]:
        if self._forfeit:
            raise self._forfeit
        self._question, self._reply = message, None
        self._answered.clear()
        self._send(message)
        try:
            elapsed = await wait_fairly(self._answered, limit_s, self.meter)
        finally:
            self._question = None
        if elapsed is not None and self._reply is not None:
            self._strays = 0
            return self._reply, elapsed
        if self._forfeit:
            raise self._forfeit
        return None, limit_s

    def _resolve(self, reply: object) -> None:
        if self._question is not None:
            self._question, self._reply = None, reply
            self._answered.set()

    def _send(self, message: PlayResponse | None) -> None:
        if message is not None and self._connection:
            self._connection.deliver(message)

    def _silence(self, batch: Batch, limit_s: float) -> Forfeit:
        if not self.online:
            detail = f"its connection was lost, and was not back within {limit_s:.3g} s"
            return Forfeit(FaultKind.DISCONNECT, detail)
        detail = (
            f"it did not answer a batch of {len(batch.turns)} in the {limit_s:.3g} s that it had"
        )
        first = batch.turns[0]
        detail += f", which began with hand {first.hand_number}, trick {len(first.winners) + 1}"
        if self._strays:
            detail += "; a stale or empty message was dropped"
        return Forfeit(FaultKind.TIMEOUT, detail)
