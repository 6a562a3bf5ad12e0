"""gwhist copies, and fetching every team's bots"""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import gwhist_bots
from gwhist.v1 import arena_pb2 as pb
from gwhist_server.cli import options
from gwhist_server.cli.author.new import STARTERS
from gwhist_server.cli.output.console import print_json, print_table, remark, say
from gwhist_server.cli.target import Target, on_an_arena
from gwhist_server.course.copies import Copies
from gwhist_server.course.owners import Owners
from gwhist_server.hosting.bundle import unpack
from gwhist_server.model.text import listed
from gwhist_server.rpc.client import Client


def fetch_all(client: Client, folder: Path) -> Iterator[tuple[pb.Entrant, Path]]:
    """Unpacks each team's current hosted bots, as FOLDER/TEAM/BOT."""
    owners = Owners(client.ListTeams(pb.ListTeamsRequest()))
    entrants = [one for one in client.ListBots(pb.ListBotsRequest()).bots if one.team]
    if remote := [one.name for one in entrants if one.kind == pb.BOT_KIND_REMOTE]:
        remark(f"The arena has no files of remote bots: {listed(remote)}.")
    for bot in (one for one in entrants if one.kind == pb.BOT_KIND_HOSTED):
        with tempfile.TemporaryFile() as archive:
            pieces = client.DownloadBot(pb.DownloadBotRequest(name=bot.name, version=bot.version))
            archive.writelines(piece.chunk for piece in pieces)
            unpack(archive, place := folder / owners.bot_name(bot.team) / bot.name)
        yield bot, place


@on_an_arena
def copies(as_json: options.Json = False, *, target: Target) -> None:
    """List the teams that have a file in common, or a built-in's or a starter's."""
    found = Copies({"built-in ": Path(gwhist_bots.__path__[0]), "starter ": STARTERS})
    with target.connect(only_looking=True) as client, tempfile.TemporaryDirectory() as scratch:
        for bot, place in fetch_all(client, Path(scratch)):
            found.add(bot.team, bot.name, place)
            shutil.rmtree(place)
    groups = found.groups()
    if as_json:
        print_json(groups)
        return
    if groups:
        rows = (
            [listed(g["teams"], 200), g["same_as"] or "each other", listed(g["files"], 6)]
            for g in groups
        )
        print_table(["Teams", "Same as", "Files"], rows)
    else:
        say("No team's current bot has a file of another's, or of a built-in.")
    say("This finds only exact copies. `gwhist download --all` feeds a plagiarism tool.", "dim")
