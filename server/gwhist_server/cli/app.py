"""The list of commands, and how any of them ends."""

import io
import logging
import os
import signal
import sys
from importlib import import_module
from typing import Annotated

import grpc
import typer

import gwhist
from gwhist._internal.channel import explain
from gwhist._internal.session import ConnectionRefused
from gwhist_server.cli.output import complain
from gwhist_server.errors import ArenaError
from gwhist_server.model.text import quoted

_USAGE_STATUSES = ("INVALID_ARGUMENT", "NOT_FOUND")

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    # Its tracebacks can show local variables, and so tokens.
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

# Each is "module.command", or one word for both.
_COMMANDS = {
    "Tournaments": "tournament schedule.tournaments schedule.watch schedule.standings report "
    "schedule.cancel schedule.void",
    "Look back": "ratings matches replay replay.verify matches.logs",
    "Workshop": "new check duel review rerun play",
    "Enter a competition": "login login.logout submit connect entrants.bots entrants.challenge "
    "entrants.rollback entrants.withdraw entrants.download",
    "Host a competition": "serve doctor export export.backup team",
}


def _add_commands(typed: str) -> None:
    """If the first word names a command, the others need not be loaded."""
    every = [
        (panel, place.split(".")[0], place.split(".")[-1])
        for panel, places in _COMMANDS.items()
        for place in places.split()
    ]
    for panel, module, name in [entry for entry in every if entry[2] == typed] or every:
        command = getattr(import_module(f"{__package__}.{module}"), name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, rich_help_panel=panel)
        else:
            app.command(rich_help_panel=panel)(command)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"gwhist {gwhist.__version__}")
        raise typer.Exit


@app.callback()
def _gwhist(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """A bot tournament server for German Whist. Start with: gwhist tournament"""


def run() -> None:
    for stop_signal in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop_signal, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    logging.basicConfig(format="%(message)s", level=logging.WARNING)
    _add_commands("".join(sys.argv[1:2]))
    try:
        app(prog_name="gwhist")
    except ArenaError as error:
        _fail(error.status, error.in_full)
    except grpc.RpcError as error:
        _fail(error.code().name, explain(error))
    except ConnectionRefused as error:
        _fail("", str(error))
    except UnicodeEncodeError as error:
        _fail("INVALID_ARGUMENT", f"{quoted(error.object)} is not valid text: type it again")
    except OSError as error:
        place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        _fail("", f"{place}{error.strerror or error}")


def _fail(status: str, message: str) -> None:
    complain(message)
    raise SystemExit(2 if status in _USAGE_STATUSES else 1)
