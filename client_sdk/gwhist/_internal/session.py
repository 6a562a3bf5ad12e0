"""A remote bot's session at an arena: match after match, across lost connections."""

import os
import random
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import grpc

from gwhist._internal.channel import Access
from gwhist._internal.diagnosis import explain, misconfiguration
from gwhist._internal.stream import Responder, Stream
from gwhist._internal.wire import VERDICTS
from gwhist.v1.referee_pb2 import Hello, Leave, MatchEnd, PlayRequest, PlayResponse

_FINAL = (
    "UNAUTHENTICATED",
    "PERMISSION_DENIED",
    "INVALID_ARGUMENT",
    "FAILED_PRECONDITION",
    "UNIMPLEMENTED",
)
_FIRST_PAUSE_S = 0.05
_MAX_PAUSE_S = 5.0
_MAX_PAUSE_IN_A_MATCH_S = 0.5


class ConnectionRefused(Exception):
    """The arena refused or dismissed the bot, and trying again would not help."""


class Session:
    def __init__(
        self,
        find_arena: Callable[[], Access],
        hello: Hello,
        responder: Responder,
        say: Callable[[str], None],
    ) -> None:
        self._find_arena = find_arena
        self._hello, self._responder, self._say = hello, responder, say
        self._stream: Stream | None = None
        self._opponent = self._trouble = ""
        self._pause_s = _FIRST_PAUSE_S
        self._online = self._was_online = self._leaving = False

    def run(self) -> None:
        """Returns once the arena has said goodbye."""
        with self._first_ctrl_c_leaves():
            try:
                while not self._use_one_stream():
                    self._back_off()
            finally:
                self._responder.finish(MatchEnd(verdict="VERDICT_NO_RESULT"))

    def _use_one_stream(self) -> bool:
        """True if the session is over."""
        access = self._find_arena()
        channel = access.open_channel()
        stream = self._stream = Stream(channel, access.token, self._hello)
        trouble = "the arena closed the connection"
        try:
            if self._leaving:
                stream.send(PlayRequest(leave=Leave()))
            for message in stream:
                if message.HasField("goodbye"):
                    if message.goodbye.dismissed:
                        raise ConnectionRefused(f"disconnected, because {message.goodbye.reason}")
                    return True
                self._report(message)
                if request := self._responder.respond(message):
                    stream.send(request)
                    _print_tracebacks(request)
        except grpc.RpcError as error:
            if error.code().name in _FINAL or (not self._was_online and misconfiguration(error)):
                raise ConnectionRefused(explain(error, access)) from None
            is_lost = self._was_online and error.code() != grpc.StatusCode.RESOURCE_EXHAUSTED
            trouble = "the connection was lost" if is_lost else explain(error, access)
        finally:
            self._online = False
            stream.close()
            channel.close()
        if not self._trouble:
            self._say(f"Offline: {trouble}. Trying again...")
        self._trouble = trouble
        return self._leaving and not self._responder.in_match

    def _back_off(self) -> None:
        # The clock runs during a match. The jitter keeps a class of bots from returning as one.
        longest = _MAX_PAUSE_IN_A_MATCH_S if self._responder.in_match else _MAX_PAUSE_S
        time.sleep(min(self._pause_s, longest) * random.SystemRandom().uniform(0.5, 1))
        self._pause_s = min(2 * self._pause_s, _MAX_PAUSE_S)

    def _report(self, message: PlayResponse) -> None:
        kind = message.WhichOneof("message")
        if kind == "welcome":
            self._online = self._was_online = True
            self._trouble, self._pause_s = "", _FIRST_PAUSE_S
            self._say(f"Online as {message.welcome.name}, version {message.welcome.version}.")
        elif kind == "match_start":
            self._opponent = message.match_start.opponent
            self._say(f"Playing {self._opponent} (key hash {message.match_start.key_hash.hex()})")
        elif kind == "match_end":
            end = message.match_end
            opponent = end.opponent or self._opponent
            verdict = VERDICTS.word(end.verdict).replace("_", " ").capitalize()
            self._say(f"{verdict} against {opponent}: {end.hands_won}-{end.hands_lost}")
            for fault in end.faults:
                self._say(f"  Your fault, {fault}")
        elif kind == "notice":
            self._say(message.notice.text)

    @contextmanager
    def _first_ctrl_c_leaves(self) -> Iterator[None]:
        def leave(*_: object) -> None:
            if self._leaving or not (self._online or self._responder.in_match):
                raise KeyboardInterrupt
            self._leaving = True
            if self._stream:
                self._stream.send(PlayRequest(leave=Leave()))
            if self._responder.in_match:
                # Not through a buffered file, which the interrupted code may be writing to.
                os.write(2, b"\nLeaving after this match. Ctrl-C again leaves now, and forfeits.\n")

        if threading.current_thread() is not threading.main_thread():
            yield
            return
        before = signal.signal(signal.SIGINT, leave)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, before)


def _print_tracebacks(request: PlayRequest) -> None:
    answer = request.answer
    for failure in (request.ready.failure, answer.batch_failure, *answer.failures.values()):
        print(failure.trace, end="", file=sys.stderr)
