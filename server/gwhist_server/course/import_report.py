"""What an organiser is given after importing a roster."""

from collections.abc import Iterator

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.course.roster import Roster
from gwhist_server.model.member import Member, member_names
from gwhist_server.model.text import counted, listed, quoted


def import_notes(
    roster: Roster,
    column: int | None,
    teams: list[str],
    done: pb.ImportRosterResponse,
    *,
    dry_run: bool,
) -> Iterator[str]:
    if column is None:
        named = [h for h, role in zip(roster.headings, roster.roles, strict=True) if role]
        used = listed([*map(quoted, named)])
        yield f"No column of teams, so each student is one, unless in one already. Used: {used}."
        yield "A new team has its student's name, which whoever may see the results will see."
    else:
        yield f"The teams are from the column {quoted(roster.headings[column])}."
    new = sum(team.is_new for team in done.teams)
    added = f"{counted(new, 'team')} and {counted(done.members_added, 'student')}"
    yield f"This would add {added}. Nothing has changed." if dry_run else f"Added {added}."
    for entry in done.moved:
        yield f"{Member.unpack(entry.member)} moves to {entry.team}."
    if new < len(done.teams):
        yield (
            f"Already there: {len(done.teams) - new}. Their tokens still work, but cannot be "
            "shown again: a lost one must be replaced."
        )
    rows = zip(roster.rows, teams, strict=True)
    if column is not None and (left := [m.pack() for row, t in rows if not t for m in row.members]):
        yield f"Warning: the roster gives no team to {member_names(left)}."


def rows_with_tokens(
    roster: Roster, teams: list[str], done: pb.ImportRosterResponse
) -> Iterator[list[str]]:
    """The header, and the rows that were imported."""
    tokens, now = {team.name: team.token for team in done.teams}, iter(done.entry_teams)
    named = [n for n, heading in enumerate(roster.headings) if heading]
    yield [*(roster.headings[n] for n in named), "token"]
    for row, team in zip(roster.rows, teams, strict=True):
        if its := dict.fromkeys(next(now) for _ in range(len(row.members) or bool(team))):
            yield [*(row.cells[n] for n in named), " ".join(tokens.get(name, "") for name in its)]
