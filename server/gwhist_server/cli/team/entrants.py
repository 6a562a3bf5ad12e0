"""gwhist bots, challenge, rollback, withdraw and download"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.cli import options
from gwhist_server.cli.organiser.copies import fetch_all
from gwhist_server.cli.output.console import print_json, print_table, remark, say
from gwhist_server.cli.output.faults import describe_fault
from gwhist_server.cli.output.files import save_chunks
from gwhist_server.cli.target import Target, on_an_arena
from gwhist_server.model.errors import ArenaError, BadInput
from gwhist_server.model.format import MAX_PRACTICE_HANDS
from gwhist_server.model.names import check_bot_name
from gwhist_server.model.text import counted
from gwhist_server.rpc.documents import document, documents, score_of

_Name = Annotated[str, Argument(metavar="NAME", help="One of your team's bots.")]


@on_an_arena
def bots(as_json: options.Json = False, *, target: Target) -> None:
    """List the entrants."""
    with target.connect(only_looking=True) as client:
        found = documents(client.ListBots(pb.ListBotsRequest()).bots)
    if as_json:
        print_json(found)
    elif found:
        print_table(
            ["Bot", "Team", "Version", "Kind", "Online"],
            (
                [
                    bot["name"],
                    bot["team"],
                    bot["version"],
                    bot["kind"],
                    "yes" if bot["online"] else "no",
                ]
                for bot in found
            ),
        )
    else:
        say("No entrants yet: enter one with `gwhist submit BOT` or `gwhist connect BOT`.")


@on_an_arena
def challenge(
    names: Annotated[
        list[str],
        Argument(
            metavar="[YOUR-BOT] OPPONENT",
            help="An entrant or a built-in. If you have several bots, name yours first.",
        ),
    ],
    hands: Annotated[
        int | None, Option(min=1, max=MAX_PRACTICE_HANDS, help="Default: 100.")
    ] = None,
    rules: Annotated[
        options.RuleSet | None, Option(case_sensitive=False, help="Default: the arena's.")
    ] = None,
    as_json: options.Json = False,
    *,
    target: Target,
) -> None:
    """Play an unrated practice match now."""
    if len(names) > 2:
        raise BadInput("name one opponent, after your own bot if you have several")
    request = pb.ChallengeRequest(
        bot="".join(names[:-1]),
        opponent=names[-1],
        hands=hands,
        rules=rules and rules.packed,
    )
    with target.connect() as client:
        remark(f"Asking for a match against {request.opponent}...")
        match = client.Challenge(request).match
    if match.outcome == pb.OUTCOME_NOT_PLAYED:
        raise ArenaError(f"the arena could not play the match: {match.note}")
    if as_json:
        print_json(document(match))
        return
    say(f"{' v '.join(match.bots)}: {score_of(match)}", "bold")
    for fault in match.faults:
        say(describe_fault(fault))
    say(f"See `gwhist replay {match.id} --hand 0` and `gwhist logs {match.id}`.", "dim")


@on_an_arena
def rollback(
    name: _Name,
    version: Annotated[str, Argument(metavar="VERSION", help="Default: the one before.")] = "",
    as_json: options.Json = False,
    *,
    target: Target,
) -> None:
    """Make an earlier submitted version the current one. `gwhist ratings NAME` lists them."""
    name, version = _name_and_version(name, version)
    with target.connect(only_looking=True) as client:
        bot = client.RollBackBot(pb.RollBackBotRequest(name=name, version=version)).bot
    if as_json:
        print_json(document(bot))
    else:
        say(f"{bot.name} is now version {bot.version}.")


@on_an_arena
def withdraw(name: _Name, *, target: Target) -> None:
    """Take a bot off the board and out of later tournaments."""
    with target.connect(only_looking=True) as client:
        client.WithdrawBot(pb.WithdrawBotRequest(name=name))
    say(f"Withdrew {name}. Submit or connect it to enter it again.")


@on_an_arena
def download(
    name: _Name = "",
    version: Annotated[str, Argument(metavar="VERSION", help="Default: the current one.")] = "",
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Default: NAME.zip.")
    ] = None,
    every: Annotated[
        bool, Option("--all", help="For staff: all current bots, into folders by team.")
    ] = False,
    *,
    target: Target,
) -> None:
    """Fetch a submitted version as a zip."""
    if every == bool(name):
        raise BadInput("give either a bot's name or --all")
    name, version = _name_and_version(name, version)
    file = output or Path("gwhist-bots" if every else f"{check_bot_name(name)}.zip")
    if file.exists():
        raise ArenaError(f"{file} exists already: name another file with --output")
    with target.connect(only_looking=True) as client:
        if every:
            say(f"Saved {counted(len(list(fetch_all(client, file))), 'bot')} in {file}.")
        else:
            pieces = client.DownloadBot(pb.DownloadBotRequest(name=name, version=version))
            save_chunks((piece.chunk for piece in pieces), file)
            say(f"Saved {file}.")


def _name_and_version(name: str, version: str) -> tuple[str, str]:
    plain, at, label = name.partition("@")
    if at and (version or not label):
        raise BadInput("give one version: NAME VERSION, or NAME@VERSION")
    return plain, label or version
