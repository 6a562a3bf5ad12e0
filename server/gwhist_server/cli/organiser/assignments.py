"""gwhist assignment"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from typer import Argument, Option, confirm

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.cli import options
from gwhist_server.cli.bot_argument import choose, split_bots
from gwhist_server.cli.output.console import print_json, print_list, print_note, print_result
from gwhist_server.cli.output.progress import follow
from gwhist_server.cli.results.grades import fetch_grades, print_grades
from gwhist_server.cli.target import Target
from gwhist_server.model.errors import ArenaError, BadInput
from gwhist_server.model.format import MAX_HANDS
from gwhist_server.model.text import listed, quoted, tags
from gwhist_server.model.times import now, parse_time, utc
from gwhist_server.rpc.client import Client
from gwhist_server.rpc.descriptions import estimate_words, grade_words, terms_words
from gwhist_server.rpc.documents import document


@dataclass(frozen=True)
class _Terms:
    due: Annotated[str | None, Option(metavar="TIME", help="Like '2030-01-31 23:59'.")] = None
    late_until: Annotated[str | None, Option(metavar="TIME", help="The late period's end.")] = None
    late_penalty: Annotated[
        float | None, Option(metavar="PERCENT", help="Of the grade, for each day begun.")
    ] = None
    against: Annotated[
        list[str] | None, Option(metavar="BOT,BOT", help="Benchmarks. Default: the other teams.")
    ] = None
    hands: Annotated[
        int | None,
        Option(min=1, max=MAX_HANDS, help="Against each. Default: as many as the scale needs."),
    ] = None
    scale: Annotated[
        str | None,
        Option(metavar="SCORE=GRADE,...", help="Like 30=0,50=16,60=20. Default: 0=0,100=100."),
    ] = None

    def save(self, client: Client, request: pb.SaveAssignmentRequest, as_json: bool) -> None:
        given: dict[str, Any] = vars(self) | {
            "against": [choose(client, b) for t in self.against or () for b in split_bots(t)]
        }
        for key in filter(given.get, ("due", "late_until")):
            given[key] = parse_time(given[key], key).isoformat()
        request.MergeFrom(pb.SaveAssignmentRequest(**given))
        saved = client.SaveAssignment(request).assignment
        if as_json:
            print_json(document(saved))
        else:
            print_result(f"{saved.name} is due at {utc(saved.due)} UTC. {terms_words(saved)}")
        if self.due and saved.due < now():
            print_note("Warning: that time has passed.")


def assignment_add(
    target: Target, terms: _Terms, name: options.Name, as_json: options.Json = False
) -> None:
    """Add an assignment. It needs --due."""
    with target.connect() as client:
        terms.save(client, pb.SaveAssignmentRequest(name=name), as_json)


def assignment_change(
    client: Client,
    terms: _Terms,
    why: options.Why,
    name: options.Name,
    as_json: options.Json = False,
) -> None:
    """Change one that is not released."""
    terms.save(
        client, pb.SaveAssignmentRequest(name=name, is_change=True, reason=why.pack()), as_json
    )


def assignment_remove(client: Client, why: options.Why, name: options.Name) -> None:
    """Remove one that has not been run. Its uploads count as if it had never been."""
    client.RemoveAssignment(pb.RemoveAssignmentRequest(name=name, reason=why.pack()))
    print_result(f"Removed {name}.")


def assignment_list(client: Client, as_json: options.Json = False) -> None:
    """List them: when each is due, how it is graded, and what your team has handed in."""

    def row(found: pb.Assignment) -> list[str]:
        own = [
            (f"{h.bot}@{h.version}" if h.bot else "nothing handed in", True) for h in found.hand_ins
        ]
        return [
            found.name,
            utc(found.due),
            tags(*own, ("released", found.released)),
            terms_words(found),
        ]

    found = client.ListAssignments(pb.ListAssignmentsRequest()).assignments
    print_list(
        found,
        as_json,
        ("Assignment", "Due (UTC)", "Graded on, so far", "Terms"),
        row,
        "There is none yet.",
    )


def assignment_show(client: Client, name: options.Name, as_json: options.Json = False) -> None:
    """Show what each team, or yours, has handed in for it."""

    def row(h: pb.HandIn) -> list[str]:
        return [
            h.team,
            h.bot or "-",
            h.version,
            utc(h.at),
            str(h.days_late or ""),
            utc(h.due),
            h.note,
        ]

    found = client.ListAssignments(pb.ListAssignmentsRequest(name=name or " ")).assignments[0]
    print_note(terms_words(found))
    headings = "Team", "Bot", "Version", "Sent (UTC)", ">Days late", "Due (UTC)", ""
    print_list(found.hand_ins, as_json, headings, row, "There is no team yet.")


def assignment_run(client: Client, output: options.Output, name: options.Name) -> None:
    """Play the hand-ins that have no result yet, and show the grades."""
    _play(client, name, client.RunAssignment(pb.RunAssignmentRequest(name=name)).runs, output)


def _play(
    client: Client,
    name: str,
    runs: Sequence[pb.StartTournamentResponse],
    output: options.Output,
    team: str = "",
) -> None:
    for run in runs:
        print_note(estimate_words(run))
        follow(client, run.tournament)
    if not runs:
        print_note("There was nothing to play.")
    found = fetch_grades(client, pb.GetGradesRequest(assignment=name)).grades
    print_grades([row for row in found if team.casefold() in ("", row.team.casefold())], output)
    played = (match for run in runs for match in client.matches(tournament=run.tournament.id))
    if failures := {match.note for match in played if match.outcome == pb.OUTCOME_NOT_PLAYED}:
        problem = f"the arena could not play every match ({listed(sorted(failures), 3)})"
        raise ArenaError(problem, "mend that, and use {RunAssignment}")


def assignment_release(client: Client, why: options.Why, name: options.Name) -> None:
    """Freeze its grades, and show each student their own, with matches and feedback."""
    (found,) = client.ListAssignments(pb.ListAssignmentsRequest(name=name or " ")).assignments
    if (end := max(found.due, found.late_until)) > now():
        print_note(
            f"Warning: {found.name} is open until {utc(end)} UTC, and a release is for good."
        )
        if sys.stdin.isatty():
            confirm("Release it now?", abort=True, err=True)
    client.ReleaseAssignment(pb.ReleaseAssignmentRequest(name=name, reason=why.pack()))
    print_result(f"Released {name}.")
    fetch_grades(client, pb.GetGradesRequest(assignment=name))  # For its warnings.


def assignment_regrade(
    client: Client,
    output: options.Output,
    why: options.Why,
    name: options.Name,
    team: Annotated[
        str, Option(metavar="NAME", help="No other team's grade moves after the release.")
    ],
    version: Annotated[str, options.text_option("VERSION", "Default: its hand-in.")] = "",
) -> None:
    """Play one team again, on the same version or another."""
    request = pb.RegradeTeamRequest(assignment=name, team=team, version=version, reason=why.pack())
    before = client.GetGrades(iter([pb.GetGradesRequest(assignment=name)])).grades
    runs = client.RegradeTeam(request).runs
    own = (grade_words(row) for row in before if row.team.casefold() == team.casefold())
    print_note(f"Before the regrade: {listed([*dict.fromkeys(own)])}")
    _play(client, name, runs, output, team)


def assignment_grade(
    client: Client,
    why: options.Why,
    name: options.Name,
    grade: Annotated[str, Argument(metavar="GRADE", help="A number, or `none` to take it back.")],
    team: Annotated[str | None, Option(metavar="NAME", help="For all its students.")] = None,
    student: Annotated[str | None, Option(help="By name, email, login or id.")] = None,
) -> None:
    """Set a team's or a student's grade by hand. It needs --reason, which they will see."""
    if (team is None) == (student is None):
        raise BadInput("give either --team or --student")
    try:
        number = None if grade.lower() == "none" else float(grade.replace(",", "."))
    except ValueError:
        raise BadInput(f"the grade must be a number or `none`, not {quoted(grade)}") from None
    client.SetGrade(
        pb.SetGradeRequest(
            assignment=name, team=team, student=student, grade=number, reason=why.pack()
        )
    )
    print_result(f"The grade of {team or student} is {'as played' if number is None else grade}.")
