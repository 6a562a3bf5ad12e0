"""gwhist bots, challenge, history, rollback, withdraw and download"""

import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.cli import options
from gwhist_server.cli.bot_argument import packed, path_in
from gwhist_server.cli.output.console import (
    print_csv,
    print_json,
    print_list,
    print_note,
    print_result,
)
from gwhist_server.cli.output.errors import describe_fault
from gwhist_server.cli.target import Target
from gwhist_server.course.owners import Owners
from gwhist_server.files.saving import save_chunks
from gwhist_server.hosting.bundle import unpack
from gwhist_server.model.errors import ArenaError, BadInput
from gwhist_server.model.format import MAX_PRACTICE_HANDS
from gwhist_server.model.limits import MB
from gwhist_server.model.text import counted, listed
from gwhist_server.rpc.client import Client
from gwhist_server.rpc.descriptions import counts_for_words, outcome_words
from gwhist_server.rpc.documents import document, documents, score_of

_Name = Annotated[str, Argument(metavar="NAME", help="One of your team's bots.")]


def bots(client: Client, as_json: options.Json = False) -> None:
    """List the entrants."""
    print_list(
        client.ListBots(pb.ListBotsRequest()).bots,
        as_json,
        ("Bot", "Team", "Version", "Kind", "Online", "Marked"),
        _entrant_row,
        "No entrants yet: enter one with `gwhist submit BOT` or `gwhist connect BOT`.",
    )


def _entrant_row(bot: pb.Entrant) -> list[str]:
    flags = ("yes" if flag else "no" for flag in (bot.online, bot.marked))
    return [bot.name, bot.team, bot.version, document(bot)["kind"], *flags]


def challenge(
    target: Target,
    why: options.Why,
    names: Annotated[
        list[str],
        Argument(
            metavar="[YOUR-BOT] OPPONENT",
            help="An entrant or a built-in. Before it, one of your bots, or a bot's file.",
        ),
    ],
    hands: Annotated[
        int | None, Option(min=1, max=MAX_PRACTICE_HANDS, help="Default: 100.")
    ] = None,
    rules: Annotated[
        options.RuleSet | None, Option(case_sensitive=False, help="Default: the arena's.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Play an unrated practice match now."""
    if len(names) > 2:
        raise BadInput("name one opponent, after your own bot if you have several")
    request = pb.ChallengeRequest(
        bot="".join(names[:-1]),
        opponent=names[-1],
        hands=hands,
        rules=rules and rules.packed,
        reason=why.pack(),
    )
    with target.connect() as client:
        if request.bot.replace("-", "_").isidentifier():
            if Path(request.bot).is_dir():
                print_note(f"This plays your entrant. For the folder, write ./{request.bot}")
        elif request.bot and (path := path_in(request.bot)):
            with packed(path, client) as files:
                request.bot, request.file = files.guest_name, b"".join(islice(files.chunks(), 3))
            if len(request.file) > MB:
                raise BadInput("a file to practise with can be 1 MB, zipped: submit a larger one")
        print_note(f"Asking for a match against {request.opponent}...")
        match = client.Challenge(request).match
    if match.outcome == pb.OUTCOME_NOT_PLAYED:
        raise ArenaError(f"the arena could not play the match: {match.note}")
    if as_json:
        print_json(document(match))
        return
    print_result(f"{' v '.join(match.bots)}: {score_of(match)}", "bold")
    for fault in match.faults:
        print_result(describe_fault(fault))
    print_result(f"See `gwhist replay {match.id} --hand 0` and `gwhist logs {match.id}`.", "dim")


def history(
    client: Client,
    output: options.Output,
    team: Annotated[str, options.text_option("NAME", "Only this team's.")] = "",
) -> None:
    """List every submission, rollback and withdrawal, late and refused ones too."""
    found = client.history(team)
    if output.as_csv:
        print_csv(documents(found), list(document(pb.HistoryEntry())))
    else:
        headings = "Began (UTC)", "Team", "What", "Bot", "Version", "Outcome"
        print_list(found, output.as_json, headings, _row, "Nothing has been submitted yet.")


def _row(entry: pb.HistoryEntry) -> list[str]:
    began = entry.at[:19].replace("T", " ")
    return [began, entry.team, entry.action, entry.bot, entry.version, outcome_words(entry)]


def rollback(
    client: Client,
    name: _Name,
    version: Annotated[str, Argument(metavar="VERSION", help="Default: the one before.")] = "",
    as_json: options.Json = False,
) -> None:
    """Make an earlier submitted version the current one. `gwhist ratings NAME` lists them."""
    name, version = _name_and_version(name, version)
    done = client.RollBackBot(pb.RollBackBotRequest(name=name, version=version))
    bot = done.bot
    if as_json:
        print_json(document(bot) | {"assignment": done.assignment or None})
    else:
        print_result(f"{bot.name} is now version {bot.version}. {counts_for_words(done)}".rstrip())


def withdraw(client: Client, name: _Name) -> None:
    """Take a bot off the board and out of later tournaments."""
    client.WithdrawBot(pb.WithdrawBotRequest(name=name))
    print_result(f"Withdrew {name}. Submit or connect it to enter it again.")


def download(
    client: Client,
    name: _Name = "",
    version: Annotated[str, Argument(metavar="VERSION", help="Default: the current one.")] = "",
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="FILE", help="Default: NAME.zip.")
    ] = None,
    every: Annotated[
        bool, Option("--all", help="For staff: all current bots, into folders by team.")
    ] = False,
    assignment: options.Assignment = "",
) -> None:
    """Fetch a submitted version as a zip."""
    if every == bool(name):
        raise BadInput("give either a bot's name or --all")
    if assignment and not every:
        raise BadInput("--assignment needs --all")
    name, version = _name_and_version(name, version)
    file = output or Path("gwhist-bots" if every else f"{Path(name).name}.zip")
    if file.exists():
        raise ArenaError(f"{file} exists already: name another file with --output")
    if every:
        _download_all(client, file, assignment)
    else:
        save_chunks(_chunks(client, name, version), file)
        print_result(f"Saved {file}.")


def _download_all(client: Client, folder: Path, assignment: str) -> None:
    owners = Owners(client.ListTeams(pb.ListTeamsRequest()))
    entrants = [bot for bot in client.ListBots(pb.ListBotsRequest()).bots if bot.team]
    if assignment:
        (found,) = client.ListAssignments(pb.ListAssignmentsRequest(name=assignment)).assignments
        entrants = [
            pb.Entrant(name=h.bot, team=h.team, version=h.version) for h in found.hand_ins if h.bot
        ]
    if remote := [bot.name for bot in entrants if bot.kind == pb.BOT_KIND_REMOTE]:
        print_note(f"The arena has no files of remote bots: {listed(remote)}.")
    for bot in (hosted := [bot for bot in entrants if bot.name not in remote]):
        with tempfile.TemporaryFile() as archive:
            archive.writelines(_chunks(client, bot.name, bot.version))
            unpack(archive, folder / owners.bot_name(bot.team) / bot.name)
    print_result(f"Saved {counted(len(hosted), 'bot')} in {folder}.")


def _chunks(client: Client, name: str, version: str) -> Iterator[bytes]:
    pieces = client.DownloadBot(pb.DownloadBotRequest(name=name, version=version))
    return (piece.chunk for piece in pieces)


def _name_and_version(name: str, version: str) -> tuple[str, str]:
    plain, at, label = name.partition("@")
    if at and (version or not label):
        raise BadInput("give one version: NAME VERSION, or NAME@VERSION")
    return plain, label or version
