"""Plays the one match that a hosted Python bot's process was started for."""

import atexit
import importlib
import os
import signal
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import FrameType
from typing import NoReturn

import grpc

from gwhist._bot import RNG_SEED, Bot
from gwhist._internal.channel import Access
from gwhist._internal.driver import (
    Driver,
    authors_traceback,
    describe_exit_call,
    describe_whereabouts,
    make_seeded,
)
from gwhist._internal.loader import PARAMETERS_FILE, find_bot_class, load_bot_class, with_parameters
from gwhist._internal.stream import Responder, Stream
from gwhist.v1.referee_pb2 import Answer, Failure, Hello, PlayRequest, PlayResponse, Ready


def _make_bot(arguments: list[str]) -> Bot:
    # Seeded again after the import, which may draw numbers, set a seed or load numpy.
    return make_seeded(_load(arguments), RNG_SEED.get())


def _load(arguments: list[str]) -> Callable[[], Bot]:
    if arguments[0] == "--module":
        return find_bot_class(importlib.import_module(arguments[1]), arguments[1])
    sys.argv[0] = arguments[-1]
    found = load_bot_class(*map(Path, arguments))
    return with_parameters(found, Path(arguments[0]).with_name(PARAMETERS_FILE))


def _respond(responder: Responder, message: PlayResponse) -> PlayRequest | None:
    try:
        return responder.respond(message)
    except SystemExit as leaving:
        if message.HasField("match_end"):
            raise
        print(authors_traceback(leaving), end="", file=sys.stderr)
        failure = Failure(summary=describe_exit_call(leaving), crashed=True)
    if message.HasField("batch"):
        return PlayRequest(answer=Answer(batch_id=message.batch.id, batch_failure=failure))
    return PlayRequest(ready=Ready(key_hash=message.match_start.key_hash, failure=failure))


def _say_where(_signal: int, frame: FrameType | None) -> NoReturn:
    os.write(2, describe_whereabouts(frame).encode(errors="replace"))
    os._exit(1)


def play_and_exit(arguments: list[str]) -> NoReturn:
    # The referee sends this when the bot has run out of time.
    signal.signal(getattr(signal, "SIGBREAK", None) or signal.SIGUSR2, _say_where)
    responder = Responder(partial(Driver, partial(_make_bot, arguments)))
    # A referee on this machine that answers no ping is only suspended.
    channel = Access(os.environ["GWHIST_SERVER"]).open_channel(keepalive=False)
    stream = Stream(channel, os.environ["GWHIST_TOKEN"], Hello())
    status = 0
    try:
        for message in stream:
            if request := _respond(responder, message):
                stream.send(request)
            if message.HasField("match_end"):
                break
    except grpc.RpcError as error:
        print(f"The referee went away: {error.details()}", file=sys.stderr)
        status = 1
    except BaseException as error:
        if isinstance(error, SystemExit) and isinstance(error.code, int | None):
            status = error.code or 0
        else:
            print(authors_traceback(error), end="", file=sys.stderr)
            status = 1
    # An ordinary exit would wait for any thread that the bot left running, and so turn a crash
    # into a timeout. The bot's own exit handlers still deserve to run.
    atexit._run_exitfuncs()
    os._exit(status)
