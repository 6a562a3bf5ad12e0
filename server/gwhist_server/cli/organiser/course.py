"""gwhist team import, marks and copies"""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.cli import options
from gwhist_server.cli.output.console import print_json, print_list, print_note, write
from gwhist_server.cli.target import Target
from gwhist_server.files.saving import save_chunks
from gwhist_server.model.errors import ArenaError, BadInput
from gwhist_server.model.member import member_names
from gwhist_server.model.text import listed, printable
from gwhist_server.rpc.client import Client, with_file


def team_import(
    target: Target,
    file: Annotated[Path, Argument(metavar="ROSTER", help="CSV, tab-separated text or .xlsx.")],
    column: Annotated[str, options.text_option("NAME", "That of the teams, or `none`.")] = "",
    group_prefix: Annotated[
        str, options.text_option("TEXT", "Of a student's groups, the team begins so.")
    ] = "",
    headings: options.Headings = None,
    drop_missing: Annotated[
        bool, Option("--drop-missing", help="Drop the students who are no longer listed.")
    ] = False,
    allow_similar: options.AllowSimilar = False,
    dry_run: options.DryRun = False,
    as_json: options.Json = False,
) -> None:
    """Add a roster's teams and members, and print it as CSV with each student's token added."""
    data, name = options.roster_bytes(file), printable(str(file))
    first = pb.ImportRosterRequest(
        file_name=name,
        column=column,
        group_prefix=group_prefix,
        dry_run=dry_run,
        headings=headings,
        drop_missing=drop_missing,
        allow_similar=allow_similar,
    )
    with target.connect(read_only=dry_run) as client:
        done = client.ImportRoster(with_file(first, data))
    if as_json or dry_run:
        print_list(done.teams, as_json, ("Team", "", "Members"), _row, "")
    else:
        write(done.csv.removesuffix("\n"))
    for note in done.notes:
        print_note(note)
    if done.missing and not drop_missing:
        print_note("--drop-missing drops them all, and `gwhist student drop` one.")


def _row(team: pb.ImportedTeam) -> list[str]:
    return [team.name, "new" if team.is_new else "", member_names(team.members)]


def marks(
    client: Client,
    tournament: options.TournamentId,
    roster: Annotated[
        Path | None, Option(metavar="FILE", help="Add the marks to this file's own rows.")
    ] = None,
    output: Annotated[
        Path | None,
        Option("--output", "-o", metavar="NEW-FILE", help="For --roster: save in its own format."),
    ] = None,
    headings: options.Headings = None,
    unfinished: Annotated[
        bool, Option("--unfinished", help="Even if the tournament did not finish.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Print CSV with a row for each student, and the result of their team's marked bot."""
    if (output and not roster) or (as_json and roster):
        raise BadInput("--output needs --roster, and --json does not go with it")
    if output and output.exists():
        raise ArenaError(f"{output} exists already: name a new file")
    first = pb.GetMarksRequest(
        tournament=tournament,
        unfinished=unfinished,
        headings=headings,
        format="MARKS_FORMAT_JSON" if as_json else "MARKS_FORMAT_SPREADSHEET" if output else None,
        file_name=printable(str(roster or "")),
    )
    found = client.GetMarks(with_file(first, options.roster_bytes(roster)))
    if output:
        save_chunks([found.file], output)
        print_note(f"Saved {output}.")
    elif as_json:
        print_json(json.loads(found.file))
    else:
        write(found.file.decode().removesuffix("\n"))
    for warning in found.warnings:
        print_note(f"Warning: {warning}.")


def copies(
    client: Client, assignment: options.Assignment = "", as_json: options.Json = False
) -> None:
    """List the teams whose code is much like another's, a built-in's or the docs'."""

    def row(group: pb.Copies) -> list[str]:
        source, share = group.same_as or "each other", f"{group.similarity:.0%}"
        return [listed(group.teams, 200), source, share, listed(group.files, 6)]

    found = client.ListCopies(pb.ListCopiesRequest(assignment=assignment))
    headings = "Teams", "Like", ">Shared", "Files"
    print_list(found.groups, as_json, headings, row, "No team's code is like another's.")
    if found.remote_bots:
        print_note(f"The arena has no files of remote bots: {listed(found.remote_bots)}.")
    if found.exact_only:
        print_note(
            "Warning: this found only identical files. For more, install the extra `copies` where "
            "the arena runs: in gwhist's folder, `pip install '.[copies]'`."
        )
