"""The list of commands, and how any of them ends."""

import io
import logging
import os
import re
import signal
import sys
from importlib import import_module
from typing import Annotated

import typer

import gwhist
from gwhist._internal.session import ConnectionRefused
from gwhist_server.cli.output.console import complain
from gwhist_server.model.errors import ArenaError
from gwhist_server.model.text import quoted

_USAGE_STATUSES = ("INVALID_ARGUMENT", "NOT_FOUND")

# Each is "module:command", where the command may be left out if it is the module's name.
_COMMANDS = {
    "Write a bot": "author.new author.check author.duel author.review author.rerun author.play",
    "Enter a competition": "team.login team.login:join team.login:logout team.submit team.connect "
    "team.entrants:challenge team.history team.entrants:rollback team.entrants:withdraw "
    "team.entrants:download",
    "See results": "results.ratings results.tournaments:standings results.tournaments:watch "
    "results.tournaments team.entrants:bots results.matches results.replay results.matches:logs "
    "results.verify",
    "Run tournaments": "organiser.tournament organiser.cancel organiser.cancel:reveal "
    "organiser.corrections:void organiser.corrections:rematch organiser.corrections results.report",
    "Run a course or a club": "organiser.serve organiser.doctor organiser.teams:team "
    "organiser.staff organiser.marks organiser.copies organiser.export organiser.backup "
    "organiser.backup:restore",
}


def _build_app(first_word: str) -> typer.Typer:
    """If the first word names a command, the others are not imported. That saves up to 73%."""
    app = typer.Typer(
        callback=_gwhist,
        no_args_is_help=True,
        add_completion=False,
        # Its tracebacks can show local variables, and so tokens.
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    every = [
        (panel, place.split(":")[0], re.split("[.:]", place)[-1])
        for panel, places in _COMMANDS.items()
        for place in places.split()
    ]
    for panel, module, name in [entry for entry in every if entry[2] == first_word] or every:
        command = getattr(import_module(f"{__package__}.{module}"), name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, rich_help_panel=panel)
        else:
            app.command(rich_help_panel=panel)(command)
    return app


def _print_version(asked: bool) -> None:
    if asked:
        print(f"gwhist {gwhist.__version__}")
        raise typer.Exit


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
            # A file or a pipe would otherwise get the code page, which lacks most letters.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    logging.basicConfig(format="%(message)s", level=logging.WARNING)
    run_command(sys.argv[1:])


def run_command(arguments: list[str]) -> None:
    """Ends by raising SystemExit."""
    try:
        _build_app("".join(arguments[:1]))(arguments, prog_name="gwhist")
    except ArenaError as error:
        _fail(error.status, error.in_full)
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
