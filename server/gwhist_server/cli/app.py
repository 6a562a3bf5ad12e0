"""The list of commands, and how any of them ends."""

import io
import logging
import os
import signal
import sys
from importlib import import_module
from typing import Annotated

import typer

import gwhist
from gwhist._internal.session import ConnectionRefused
from gwhist_server.cli.options import with_option_groups
from gwhist_server.cli.output.console import print_error
from gwhist_server.cli.output.errors import describe_error
from gwhist_server.hosting.cleanup import end_descendants_with_this_process
from gwhist_server.model.errors import ArenaError, BadInput, NotFound
from gwhist_server.model.text import quoted

# By panel and then by module. A function is named as its command is, with "_" for a space.
_COMMANDS = {
    "Write a bot": {
        f"author.{name}": name
        for name in ("new", "check", "duel", "tune", "review", "rerun", "play")
    },
    "Enter a competition": {
        "team.login": "login join logout",
        "team.submit": "submit",
        "team.connect": "connect",
        "team.entrants": "challenge history rollback withdraw download",
    },
    "See results": {
        "results.tournaments": "ratings standings watch tournaments",
        "team.entrants": "bots",
        "results.matches": "matches replay logs export",
        "results.grades": "grades feedback",
        "results.verify": "verify",
    },
    "Run tournaments": {
        "organiser.tournament": "tournament cancel reveal",
        "organiser.corrections": "void rematch corrections",
        "results.report": "report",
    },
    "Run a course or a club": {
        "organiser.serve": "serve",
        "organiser.doctor": "doctor",
        "organiser.teams": "team_add team_list team_rotate team_extend team_remove staff_add "
        "staff_list staff_remove student_drop student_rotate",
        "organiser.corrections": "team_disqualify team_reinstate",
        "organiser.course": "team_import marks copies",
        "organiser.assignments": "assignment_add assignment_change assignment_remove "
        "assignment_list assignment_show assignment_run assignment_release assignment_regrade "
        "assignment_grade",
        "organiser.backup": "backup restore",
    },
}
_GROUPS = {
    "assignment": "Due times, hand-ins, and the play that grades them.",
    "team": "Teams: their members, tokens and extensions.",
    "student": "One student: their token, and dropping them.",
    "staff": "Tokens that read everything. A tutor's may also act for teams.",
}


def _build_app(first_word: str) -> typer.Typer:
    """If the first word names a command, the others are not imported. That saves up to 71%."""
    app = typer.Typer(
        callback=_gwhist,
        no_args_is_help=True,
        add_completion=False,
        # Its tracebacks can show local variables, and so tokens.
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    every = [
        (name, module, panel)
        for panel, modules in _COMMANDS.items()
        for module, names in modules.items()
        for name in names.split()
    ]
    groups: dict[str, typer.Typer] = {}
    for name, module, panel in [c for c in every if c[0].split("_")[0] == first_word] or every:
        command = with_option_groups(getattr(import_module(f"{__package__}.{module}"), name))
        group, _, word = name.rpartition("_")
        if group and group not in groups:
            groups[group] = typer.Typer(help=_GROUPS[group], no_args_is_help=True)
            app.add_typer(groups[group], name=group, rich_help_panel=panel)
        groups.get(group, app).command(word, rich_help_panel=None if group else panel)(command)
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
    end_descendants_with_this_process()
    logging.basicConfig(format="%(message)s", level=logging.WARNING)
    run_command(sys.argv[1:])


def run_command(arguments: list[str]) -> None:
    """Ends by raising SystemExit."""
    try:
        _build_app("".join(arguments[:1]))(arguments, prog_name="gwhist")
    except ArenaError as error:
        _fail(describe_error(error), is_usage=isinstance(error, BadInput | NotFound))
    except ConnectionRefused as error:
        _fail(str(error))
    except UnicodeEncodeError as error:
        _fail(f"{quoted(error.object)} is not valid text: type it again", is_usage=True)
    except OSError as error:
        place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        _fail(f"{place}{error.strerror or error}")


def _fail(message: str, *, is_usage: bool = False) -> None:
    print_error(message)
    raise SystemExit(2 if is_usage else 1)
