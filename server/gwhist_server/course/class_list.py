"""Finds the rows of an instructor's own file among the students that the arena knows."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from gwhist_server.course.roster import Roster
from gwhist_server.model.errors import BadInput
from gwhist_server.model.member import Directory, Member, unique_names
from gwhist_server.model.text import listed
from gwhist_server.store.students import Enrolment


def match_rows(
    roster: Roster, people: Sequence[Enrolment], what: str, result_of: Callable[[Enrolment], object]
) -> tuple[list[Enrolment | str], list[str]]:
    """For each row, who it is, or else why that is unknown. And warnings of a missing `what`.

    A row may fit several people, if they have the same result.
    """
    directory = Directory(enumerate(person.member for person in people))
    memberless = {
        p.team.name.casefold(): n for n, p in enumerate(people) if p.team and not p.member
    }
    unique = unique_names(member for row in roster.rows for member in row.members)
    column, seen = None, set[int]()
    with suppress(BadInput):
        column = roster.team_column()
    found: list[Enrolment | str] = []
    unknown: list[Member] = []
    for row in roster.rows:
        keys = [n for m in row.members for n in directory.find(m, by_name=m.name_key in unique)]
        names = [m.name for m in row.members] if column is None else [row.cells[column]]
        keys = keys or [memberless[n] for n in map(str.casefold, names) if n in memberless]
        seen.update(keys)
        if len({result_of(people[n]) for n in keys}) == 1:
            found.append(people[keys[0]])
        else:
            unknown += row.members
            why = "several students fit" if keys else "not known to the arena"
            found.append(why if row.members else "")
    missing = [person.member for n, person in enumerate(people) if person.member and n not in seen]
    no_grade = f"no {what}, as the arena cannot tell who they are, or they joined the class later"
    lacks = {no_grade: unknown, f"no row in {roster.label}": missing}
    return found, [
        f"these have {lack}: {listed([*map(str, who)], 200)}" for lack, who in lacks.items() if who
    ]
