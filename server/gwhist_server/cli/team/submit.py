"""gwhist submit"""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import grpc
from typer import Argument, Exit, Option

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.cli import options
from gwhist_server.cli.bot_argument import BotPath, name_from_path, packed, path_in
from gwhist_server.cli.output.console import complain, print_json, remark, say
from gwhist_server.cli.target import Target, on_an_arena
from gwhist_server.errors import ArenaError, BadInput
from gwhist_server.hosting.bundle import is_junk
from gwhist_server.rpc.client import Client
from gwhist_server.rpc.documents import Document, document
from gwhist_server.text import check_bot_name, slug

_NOT_THIS_BOTS_FAULT = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.UNAUTHENTICATED)


@on_an_arena
def submit(
    bot: Annotated[
        str,
        Argument(
            metavar="BOT", help="A .py file, folder or zip; for the organiser, also a built-in."
        ),
    ],
    name: Annotated[str | None, Option(help="Default: from bot.toml, or the file's name.")] = None,
    team: Annotated[str | None, Option(help="For the organiser: the team that owns it.")] = None,
    every: Annotated[
        bool, Option("--all", help="For the organiser: BOT is a folder of hand-ins, each a bot.")
    ] = False,
    as_json: options.Json = False,
    *,
    target: Target,
) -> None:
    """Enter a bot for the arena to host. It is built and given a short trial first."""
    path = path_in(bot)
    if every and (name or team or not path or path.parameters or not path.path.is_dir()):
        raise BadInput("--all takes a folder, and neither --name nor --team")
    if path is None and (name or team):
        raise BadInput(
            f"there is no file or folder {bot}, and a built-in takes no --name or --team"
        )
    with target.connect() as client:
        if path is None:
            entered = client.EnterBuiltIn(pb.EnterBuiltInRequest(name=bot)).bot
            outcomes = [
                _report(entered.name, pb.SubmitBotResponse(bot=entered, is_new=True), as_json)
            ]
        elif every:
            outcomes = list(_submit_all(client, path.path, as_json))
        else:
            if client.is_private:
                remark("No server is named or running, so this enters the local data folder.")
            outcomes = [_report(*_send(client, path, name, team), as_json)]
    if as_json:
        print_json(outcomes if every else outcomes[0])
    refused = [outcome["name"] for outcome in outcomes if not outcome["accepted"]]
    if every:
        remark(
            f"Accepted {len(outcomes) - len(refused)} of {len(outcomes)}."
            + f" Refused: {', '.join(refused)}." * bool(refused)
        )
    if refused:
        raise Exit(1)


def _send(
    client: Client, path: BotPath, name: str | None, team: str | None, *, alone: bool = False
) -> tuple[str, pb.SubmitBotResponse]:
    with packed(path, client, alone=alone) as bot:
        chosen = bot.name if name is None else check_bot_name(name)
        remark(f"Sending {chosen} to be built and tried...")
        script = "" if alone else bot.version().file_name  # A hand-in's may name a student.
        requests = (
            pb.SubmitBotRequest(name=chosen, team=team, chunk=chunk, script_name=script)
            for chunk in bot.chunks()
        )
        return chosen, client.SubmitBot(requests)


def _submit_all(client: Client, folder: Path, as_json: bool) -> Iterator[Document]:
    """Each is named after its file, whatever bot.toml says, and goes to the team so named."""
    teams = {
        slug(team.name).lower(): team.name for team in client.ListTeams(pb.ListTeamsRequest()).teams
    }
    hand_ins = []
    for path in sorted(path for path in folder.iterdir() if not is_junk(path.name)):
        if path.is_dir() or path.suffix.lower() in (".py", ".zip"):
            hand_ins.append(path)
        else:
            remark(f"Passing over {path.name}, which is no .py file, folder or zip.")
    if not hand_ins:
        raise BadInput(f"{folder} holds no .py file, folder or zip")
    names = [name_from_path(path).lower() for path in hand_ins]
    for path in hand_ins:
        name = name_from_path(path)
        try:
            if names.count(name.lower()) > 1:
                raise BadInput(f"several hand-ins would be named {name}: rename {path.name}")
            # Alone, or a hand-in could import its neighbour, and its team then download that.
            response = _send(client, BotPath(path, {}), name, teams.get(name.lower()), alone=True)[
                1
            ]
        except (ArenaError, OSError) as error:
            response = pb.SubmitBotResponse(problem=str(error))
        except grpc.RpcError as error:
            if error.code() in _NOT_THIS_BOTS_FAULT:
                raise
            response = pb.SubmitBotResponse(problem=error.details())
        yield _report(name, response, as_json)


def _report(name: str, response: pb.SubmitBotResponse, as_json: bool) -> Document:
    accepted = response.HasField("bot")
    if not accepted:
        if response.log:
            remark(response.log.rstrip())
        complain(f"{name} was refused, and any earlier version stays. {response.problem}")
    elif not as_json:
        known = "" if response.is_new else " (the same files as before)"
        team = f" for team {response.bot.team}" if response.bot.team else ""
        say(f"Entered {response.bot.name}{team}, version {response.bot.version}{known}.")
    for warning in response.warnings:
        remark(f"Warning for {name}: {warning}.")
    details = {"is_new": response.is_new, "problem": response.problem, "log": response.log}
    return {
        "name": name,
        "accepted": accepted,
        **(document(response.bot) if accepted else {}),
        **details,
        "warnings": list(response.warnings),
    }
