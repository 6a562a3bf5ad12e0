"""gwhist grades and gwhist feedback"""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from typer import Option

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.cli import options
from gwhist_server.cli.output.console import (
    print_csv,
    print_json,
    print_list,
    print_note,
    print_result,
)
from gwhist_server.cli.output.errors import describe_fault
from gwhist_server.files.saving import save_chunks
from gwhist_server.model.errors import ArenaError, BadInput
from gwhist_server.model.text import counted, listed, printable
from gwhist_server.rpc.client import Client, with_file
from gwhist_server.rpc.descriptions import grade_words
from gwhist_server.rpc.documents import document, documents


def grades(
    client: Client,
    form: options.Output,
    name: options.Name,
    roster: Annotated[
        Path | None, Option(metavar="FILE", help="Your platform's gradebook.")
    ] = None,
    into: Annotated[str, options.text_option("COLUMN", "Its column for these grades.")] = "",
    output: Annotated[
        Path | None, Option("--output", "-o", metavar="NEW-FILE", help="The file to upload.")
    ] = None,
    headings: options.Headings = None,
) -> None:
    """Show an assignment's grades, or your own. Or put them into your platform's gradebook."""
    if len({bool(roster), bool(into), bool(output)}) > 1:
        raise BadInput("--roster, --into and --output go together")
    if output and output.exists():
        raise ArenaError(f"{output} exists already: name a new file")
    first = pb.GetGradesRequest(
        assignment=name, file_name=printable(str(roster or "")), into=into, headings=headings
    )
    found = fetch_grades(client, first, options.roster_bytes(roster))
    if output:
        save_chunks([found.file], output)
        print_note(f"Saved {output}.")
    else:
        print_grades(found.grades, form)


def fetch_grades(
    client: Client, first: pb.GetGradesRequest, file: bytes = b""
) -> pb.GetGradesResponse:
    found = client.GetGrades(with_file(first, file))
    for warning in found.warnings:
        print_note(f"Warning: {warning}.")
    return found


def print_grades(rows: Sequence[pb.Grade], form: options.Output) -> None:
    def cells(row: pb.Grade) -> list[str]:
        score = f"{row.score:.1%}" if row.HasField("score") else "-"
        return [
            row.name or row.login or row.email,
            row.team,
            score,
            grade_words(row),
            str(row.days_late or ""),
            row.note,
        ]

    if form.as_csv:
        print_csv(documents(rows), list(document(pb.Grade())))
        return
    headings = "Student", "Team", ">Score", ">Grade ± margin", ">Days late", ""
    print_list(rows, form.as_json, headings, cells, "There is no grade.")
    if len(rows) == 1 and not form.as_json:
        print_result(f"{rows[0].working} `gwhist feedback` has more.", "dim")


def feedback(
    client: Client,
    name: options.Name,
    team: Annotated[str, options.text_option("NAME", "For staff: whose.")] = "",
    as_json: options.Json = False,
) -> None:
    """Show how your grade was worked out, your faults, and your costliest mistakes."""
    found = client.GetFeedback(pb.GetFeedbackRequest(assignment=name, team=team))
    if as_json:
        print_json(document(found))
        return
    print_result(f"Grade: {grade_words(found.grade)}", "bold")
    print_result("\n".join(filter(None, (found.grade.working, found.grade.note))))
    if found.matches:
        print_result(f"Its matches' ids: {listed([match.id for match in found.matches], 200)}")
    for report in found.faults:
        report.fault.bot = counted(report.fault.count, "time")
        print_result(f"\n{describe_fault(report.fault)}", "red")
        print_result(f"{report.traceback}See `gwhist replay {report.match}`.")
    if found.mistakes:
        print_result("\nThe costliest mistakes", "bold")
    for mistake in found.mistakes:
        command = f"gwhist replay {mistake.match} --hand {mistake.hand}"
        print_result(f"Trick {mistake.trick}: {mistake.description}. See `{command}`.")
