"""gwhist submit"""

from typing import Annotated

from typer import Argument, Exit, Option

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.cli import options
from gwhist_server.cli.bot_argument import packed, path_in
from gwhist_server.cli.organiser.hand_ins import submit_all
from gwhist_server.cli.output.console import print_json, remark
from gwhist_server.cli.target import Target, on_an_arena
from gwhist_server.cli.team.sending import report, send
from gwhist_server.model.errors import BadInput
from gwhist_server.model.names import check_bot_name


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
        bool, Option("--all", help="For the organiser: BOT is a folder or zip of hand-ins.")
    ] = False,
    dry_run: options.DryRun = False,
    as_json: options.Json = False,
    *,
    target: Target,
) -> None:
    """Enter a bot for the arena to host. It is built and given a short trial first."""
    path = path_in(bot)
    if every and (name or team or not path or path.parameters):
        raise BadInput("--all takes a folder or a zip, and neither --name nor --team")
    if dry_run and not every:
        raise BadInput("--dry-run needs --all: `gwhist check` tries one bot")
    if path is None and (name or team):
        raise BadInput(
            f"there is no file or folder {bot}, and a built-in takes no --name or --team"
        )
    with target.connect(only_looking=dry_run) as client:
        if path is None:
            entered = client.EnterBuiltIn(pb.EnterBuiltInRequest(name=bot)).bot
            outcomes = [
                report(entered.name, pb.SubmitBotResponse(bot=entered, is_new=True), as_json)
            ]
        elif every:
            outcomes = submit_all(client, path.path, dry_run=dry_run, as_json=as_json)
        else:
            if client.is_private:
                remark("No server is named or running, so this enters the local data folder.")
            with packed(path, client) as files:
                chosen = files.name if name is None else check_bot_name(name)
                details = pb.SubmitBotRequest(
                    name=chosen, team=team, script_name=files.version().file_name
                )
                outcomes = [report(chosen, send(client, details, files.chunks()), as_json)]
    if as_json:
        print_json(outcomes if every else outcomes[0])
    if any(outcome["problem"] for outcome in outcomes):
        raise Exit(1)
