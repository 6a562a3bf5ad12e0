"""Plays the one match that a hosted Python bot's process was started for."""

import atexit
import importlib
import os
import sys
from functools import partial
from pathlib import Path
from typing import NoReturn

import grpc

from gwhist._bot import Bot
from gwhist._internal.channel import Access
from gwhist._internal.driver import Driver
from gwhist._internal.loader import PARAMETERS_FILE, find_bot_class, load_bot_class, with_parameters
from gwhist._internal.stream import Responder, Stream
from gwhist.v1.referee_pb2 import Hello


def _make_bot(arguments: list[str]) -> Bot:
    if arguments[0] == "--module":
        return find_bot_class(importlib.import_module(arguments[1]), arguments[1])()
    found = load_bot_class(*map(Path, arguments))
    return with_parameters(found, Path(arguments[0]).with_name(PARAMETERS_FILE))()


def play_and_exit(arguments: list[str]) -> NoReturn:
    responder = Responder(partial(Driver, partial(_make_bot, arguments)))
    channel = Access(os.environ["GWHIST_SERVER"]).open_channel()
    stream = Stream(channel, os.environ["GWHIST_TOKEN"], Hello())
    status = 0
    try:
        for message in stream:
            if request := responder.respond(message):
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
            sys.excepthook(type(error), error, error.__traceback__)
            status = 1
    # An ordinary exit would wait for any thread that the bot left running, and so turn a crash
    # into a timeout. The bot's own exit handlers still deserve to run.
    atexit._run_exitfuncs()
    os._exit(status)
