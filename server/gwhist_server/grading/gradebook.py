"""Fills one column of a platform's own gradebook, so that its importer takes the file back."""

import re
from collections.abc import Iterator, Mapping

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.course.class_list import match_rows
from gwhist_server.course.columns import Role, english_words, plain
from gwhist_server.course.roster import Roster
from gwhist_server.course.sheets import with_cells
from gwhist_server.model.errors import BadInput
from gwhist_server.model.text import listed, quoted
from gwhist_server.store.students import Enrolment

_EXCUSED = "ex", "excused"


def filled(
    data: bytes, roster: Roster, into: str, grades: Mapping[Enrolment, pb.Grade], top: float
) -> tuple[bytes, list[str]]:
    """The file, and warnings."""
    column = _column(roster, into)
    found, warnings = match_rows(roster, list(grades), "grade", lambda person: grades[person].grade)
    cells, changed = {}, []
    for number, (row, person) in enumerate(zip(roster.rows, found, strict=True)):
        if isinstance(person, str) or (old := row.cells[column]).casefold() in _EXCUSED:
            continue
        grade = cells[roster.header_row + 1 + number] = grades[person].grade
        if old.strip("-") and _number(old) != round(grade, 2):
            changed.append(f"{person.member or grades[person].team} ({old} to {grade:g})")
    if changed:
        warnings.append(f"these had other grades in that column: {listed(changed, 200)}")
    warnings += _warnings(roster, column, top)
    return with_cells(data, roster.sheet, column, cells), warnings


def _number(text: str) -> float | None:
    return float(text.replace(",", ".")) if re.fullmatch(r"\d{1,9}([.,]\d+)?", text) else None


def _column(roster: Roster, into: str) -> int:
    """By its heading, or the title in Canvas's `Title (5003)` or Moodle's `Quiz: Title (Real)`."""
    titles = (re.sub(r"^[^:]+:|\s*\([^()]*\)$", "", heading) for heading in roster.headings)
    untagged = (re.sub(r"\s*\([^()]*\)$", "", heading) for heading in roster.headings)
    usable = [
        n for n, role in enumerate(roster.roles) if role in (None, Role.OTHER, Role.MAYBE_TEAM)
    ]
    for names in (roster.headings, list(untagged), list(titles)):
        if len(found := [n for n in usable if plain(names[n]) == plain(into) != ""]) == 1:
            return found[0]
    headings = listed([quoted(roster.headings[n]) for n in usable if roster.headings[n]], 50)
    problem = (
        f"must name one column of {roster.label} for grades, not {quoted(into)}: it has {headings}"
    )
    raise BadInput(problem, field="into")


def _warnings(roster: Roster, column: int, top: float) -> Iterator[str]:
    students = [row for row in roster.rows if row.members]
    # Canvas has the most in a row of its own, and Moodle's worksheet in the next column.
    tops = [row.cells[column] for row in roster.rows if "possible" in english_words(row.cells[0])]
    beside = "".join(roster.headings[column + 1 : column + 2])
    tops += [row.cells[column + 1] for row in students[:1] if re.search("(?i)m.x|best", beside)]
    for text in tops:
        if _number(text) not in (None, top):
            yield f"the column is out of {text}, but the assignment's scale goes to {top:g}"
    keys = [n for n, role in enumerate(roster.roles) if role in (Role.ID, Role.EMAIL, Role.LOGIN)]
    gaps = [quoted(roster.headings[n]) for n in keys if not all(row.cells[n] for row in students)]
    if gaps and any("downloaded" in english_words(heading) for heading in roster.headings):
        yield (
            f"do not let Moodle match students by {listed(gaps)}: it gives the grade of a row with "
            "a blank there to the student above"
        )
