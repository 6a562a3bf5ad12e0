"""What an organiser is given after importing a roster."""

from collections.abc import Iterator

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.course.columns import Role
from gwhist_server.course.roster import Roster
from gwhist_server.model.member import Member, member_names
from gwhist_server.model.text import counted, listed, quoted


def import_notes(
    roster: Roster,
    column: int | None,
    teams: list[str],
    request: pb.ImportRosterRequest,
    done: pb.ImportRosterResponse,
) -> Iterator[str]:
    if column is None:
        roles = zip(roster.headings, roster.roles, strict=True)
        named = [heading for heading, role in roles if role not in (None, Role.OTHER)]
        used = listed([*map(quoted, named)])
        yield f"No column of teams, so each student is one, unless in one already. Used: {used}."
        yield "A new team has its student's name, which whoever may see the results will see."
    else:
        yield f"The teams are from the column {quoted(roster.headings[column])}."
    if unknown := [quoted(roster.headings[n]) for n in roster.unknown_columns if n != column]:
        yield f"Columns that were not understood, and not used: {listed(unknown)}."
    new = sum(team.is_new for team in done.teams)
    added = f"{counted(new, 'team')} and {counted(done.members_added, 'student')}"
    yield f"This would add {added}. Nothing has changed." if request.dry_run else f"Added {added}."
    for entry in done.moved:
        yield f"{Member.unpack(entry.member)} moves to {entry.team}."
    if missing := member_names(entry.member for entry in done.missing):
        fate = (
            "Dropped, as no longer listed" if request.drop_missing else "No longer listed, but kept"
        )
        yield f"{fate}: {missing}."
    for team in done.ended_tokens:
        yield f"{team} loses a member, so its shared token ends. Its students use their own."
    for issued in done.other_tokens:
        yield f"The new token of {issued.name}, of {issued.team}, is {issued.token}"
    if not (request.dry_run or all(done.entry_tokens)):
        yield "An empty token is one that still works. It cannot be shown again, only replaced."
    rows = zip(roster.rows, teams, strict=True)
    if column is not None and (left := [m.pack() for row, t in rows if not t for m in row.members]):
        yield f"Warning: the roster gives no team to {member_names(left)}."


def rows_with_tokens(
    roster: Roster, teams: list[str], done: pb.ImportRosterResponse
) -> Iterator[list[str]]:
    """The header, and the rows that were imported. Several students' tokens are in their order."""
    tokens = iter(done.entry_tokens)
    named = [n for n, heading in enumerate(roster.headings) if heading]
    yield [*(roster.headings[n] for n in named), "token"]
    for row, team in zip(roster.rows, teams, strict=True):
        if its := [next(tokens) for _ in range(len(row.members) or bool(team))]:
            cell = " ".join(token or "(unchanged)" for token in its) if any(its) else ""
            yield [*(row.cells[n] for n in named), cell]
