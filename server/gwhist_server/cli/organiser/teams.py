"""gwhist team, gwhist student and gwhist staff"""

from collections.abc import Sequence
from typing import Annotated

from typer import Argument, Option

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.cli import options
from gwhist_server.cli.output.console import print_csv, print_json, print_list, print_result
from gwhist_server.cli.target import Target
from gwhist_server.model.errors import BadInput
from gwhist_server.model.member import Member, member_names
from gwhist_server.model.text import tags
from gwhist_server.model.times import parse_time, utc
from gwhist_server.rpc.client import Client
from gwhist_server.rpc.descriptions import NO_DEADLINE
from gwhist_server.rpc.documents import document, documents

_Student = Annotated[str, Argument(metavar="STUDENT", help="A name, email, login or id.")]


def show_token(issued: pb.TeamToken | pb.AddStaffResponse, as_json: bool) -> None:
    if as_json:
        print_json(document(issued))
    else:
        _print_tokens([issued])


def _print_tokens(issued: Sequence[pb.TeamToken | pb.AddStaffResponse | pb.IssuedToken]) -> None:
    for holder in issued:
        print_result(f"Token for {holder.name}: {holder.token or 'unchanged'}")
    if any(holder.token for holder in issued):
        print_result("Pass it on now: only its hash is kept.", "dim")


def team_add(
    target: Target,
    name: options.Name,
    allow_similar: options.AllowSimilar = False,
    as_json: options.Json = False,
) -> None:
    """Add a team, and print its token."""
    with target.connect() as client:
        request = pb.AddTeamsRequest(names=[name], allow_similar=allow_similar)
        show_token(client.AddTeams(request).teams[0], as_json)


def team_list(client: Client, as_json: options.Json = False) -> None:
    """List the teams, with their bots and members."""
    found = client.ListTeams(pb.ListTeamsRequest()).teams
    headings = "Team", "Since", "Bots", "Members", ""
    print_list(found, as_json, headings, _row, "No teams yet: add one with `gwhist team add NAME`.")


def _row(team: pb.Team) -> list[str]:
    notes = tags(
        ("(disqualified)", team.disqualified), (f"until {utc(team.extension)} UTC", team.extension)
    )
    return [
        team.name,
        team.created_at[:10],
        ", ".join(team.bots),
        member_names(team.members),
        notes,
    ]


def team_rotate(
    target: Target,
    why: options.Why,
    name: Annotated[str | None, Argument(metavar="NAME")] = None,
    organiser: Annotated[
        bool, Option("--organiser", help="Make the token for organising from another machine.")
    ] = False,
    every: Annotated[
        bool, Option("--all", help="Every token: students', teams', staff's and yours. As CSV.")
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Replace a team's tokens. The old ones stop working at once."""
    if organiser + every + (name is not None) != 1:
        raise BadInput("give one of a team's name, --organiser and --all")
    request = pb.RotateTokenRequest(
        team=name, organiser=organiser or None, all=every or None, reason=why.pack()
    )
    with target.connect() as client:
        done = client.RotateToken(request)
    if as_json:
        issued = documents(done.tokens)
        print_json(issued if every else document(done.team) | {"tokens": issued})
    elif every:
        print_csv(documents(done.tokens), list(document(pb.IssuedToken())))
    else:
        _print_tokens(done.tokens)


def student_rotate(
    client: Client, why: options.Why, student: _Student, as_json: options.Json = False
) -> None:
    """Replace a student's token. The old one stops working at once."""
    request = pb.RotateTokenRequest(student=student, reason=why.pack())
    show_token(client.RotateToken(request).team, as_json)


def student_drop(client: Client, why: options.Why, student: _Student) -> None:
    """Take a student out of their team, and end their token. Their marks stay."""
    done = client.DropStudent(pb.DropStudentRequest(student=student, reason=why.pack()))
    print_result(f"Dropped {Member.unpack(done.student.member)}. An import would bring them back.")
    if done.ended_token:
        print_result(f"The shared token of {done.student.team} has ended.")
    _print_tokens(done.tokens)


def team_extend(
    client: Client,
    why: options.Why,
    name: options.Name,
    time: Annotated[str, Argument(metavar="TIME", help="Like '2030-02-02 23:59', or `none`.")],
    assignment: options.Assignment = "",
) -> None:
    """Give one team a due time, or a deadline, of its own."""
    moment = "" if time.strip().lower() == "none" else parse_time(time, "the time").isoformat()
    request = pb.ExtendDeadlineRequest(
        team=name, time=moment, assignment=assignment, reason=why.pack()
    )
    until = client.ExtendDeadline(request).deadline
    what = f"due time for {assignment}" if assignment else "deadline"
    print_result(f"The {what} of {name} is {utc(until)} UTC." if until else NO_DEADLINE)


def team_remove(
    client: Client,
    name: options.Name,
    purge: Annotated[
        bool, Option("--purge", help="Also erase its members, names, code and logs, for good.")
    ] = False,
    removed: Annotated[
        bool, Option("--removed", help="For --purge: only earlier teams of that name.")
    ] = False,
) -> None:
    """Remove a team and withdraw its bots. Their matches stay."""
    client.RemoveTeam(pb.RemoveTeamRequest(name=name, purge=purge, removed_only=removed))
    if purge:
        print_result(f"Erased {name}. Older backups, reports and exports still hold it.")
    else:
        print_result(f"Removed {name}. Its members keep the marks that they have earned.")


def staff_add(
    target: Target,
    name: options.Name,
    tutor: Annotated[
        bool,
        Option("--tutor", help="May also extend, replace tokens, hand in, practise and rematch."),
    ] = False,
    as_json: options.Json = False,
) -> None:
    """Add a member of staff, and print their token. Or make one a tutor, or no longer one."""
    with target.connect() as client:
        show_token(client.AddStaff(pb.AddStaffRequest(name=name, tutor=tutor)), as_json)


def staff_list(client: Client, as_json: options.Json = False) -> None:
    """List the staff."""
    found = client.ListStaff(pb.ListStaffRequest()).staff
    if_empty = "No staff yet: add some with `gwhist staff add NAME`."
    print_list(
        found,
        as_json,
        ("Name", "Since", ""),
        lambda s: (s.name, s.created_at[:10], tags(("tutor", s.tutor))),
        if_empty,
    )


def staff_remove(client: Client, name: options.Name) -> None:
    """Revoke a staff token. It stops working at once."""
    client.RemoveStaff(pb.RemoveStaffRequest(name=name))
    print_result(f"{name} is no longer staff.")
