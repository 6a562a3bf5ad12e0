"""gwhist marks"""

from pathlib import Path
from typing import Annotated

from typer import Option

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.cli import options
from gwhist_server.cli.organiser.roster import roster_bytes
from gwhist_server.cli.output.console import print_json, print_rows, remark
from gwhist_server.cli.output.files import save_chunks
from gwhist_server.cli.target import Target, on_an_arena
from gwhist_server.course.marks import Marks
from gwhist_server.course.roster import read_roster
from gwhist_server.course.sheets import joined, with_columns
from gwhist_server.model.errors import ArenaError, BadInput
from gwhist_server.model.text import listed
from gwhist_server.rpc.descriptions import pairing_words


@on_an_arena
def marks(
    tournament: options.TournamentId,
    roster: Annotated[
        Path | None, Option(metavar="FILE", help="Add the marks to this file's own rows.")
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="NEW-FILE", help="For --roster: save in its own format."),
    ] = None,
    unfinished: Annotated[
        bool, Option("--unfinished", help="Even if the tournament did not finish.")
    ] = False,
    as_json: options.Json = False,
    *,
    target: Target,
) -> None:
    """Print CSV with a row for each student, and the result of their team's best bot."""
    if (output and not roster) or (as_json and roster):
        raise BadInput("--output needs --roster, and --json does not go with it")
    if output and output.exists():
        raise ArenaError(f"{output} exists already: name a new file")
    with target.connect(only_looking=True) as client:
        known = client.ListTeams(pb.ListTeamsRequest())
        results = client.GetTournament(pb.GetTournamentRequest(id=tournament, without_ratings=True))
    found = Marks(results, known, unfinished=unfinished)
    if results.tournament.pairing in (pb.PAIRING_PODIUM, pb.PAIRING_KNOCKOUT):
        remark(
            f"Warning: the lower places of a {pairing_words(results.tournament)} rest on few "
            "matches. A round robin or a gauntlet measures every bot alike."
        )
    if roster:
        _add_to_roster(found, roster, output)
    elif not known.teams:
        raise ArenaError(
            "there is no team to mark: `gwhist standings --csv` has a row for each bot"
        )
    elif as_json:
        print_json(list(found.for_everyone()))
    else:
        print_rows(found.as_rows())


def _add_to_roster(found: Marks, file: Path, output: Path | None) -> None:
    roster = read_roster(data := roster_bytes(file), str(file))
    added, unknown, missing = found.for_roster(roster)
    first, width = roster.header_row, len(roster.headings)
    if output:
        save_chunks([with_columns(data, roster.sheet, first, width, added)], output)
        remark(f"Saved {output}.")
    else:
        print_rows(row for row in joined(roster.sheet.rows[first:], width, added) if any(row))
    for people, what in (
        (unknown, "no mark, as the arena cannot tell who they are"),
        (missing, f"no row in {file}"),
    ):
        if people:
            remark(f"Warning: these have {what}: {listed([*map(str, people)], 200)}.")
