"""A roster: its header, and each row's students and team."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from gwhist.v1 import arena_pb2 as pb
from gwhist_server.course.columns import (
    PLAIN_TEAM_HEADINGS,
    Role,
    english_words,
    given_roles,
    member_number,
    plain,
    role_of,
)
from gwhist_server.course.sheets import Sheet, sheets_in
from gwhist_server.model.errors import BadInput
from gwhist_server.model.limits import MAX_ROSTER_ROWS
from gwhist_server.model.member import Member, words_of
from gwhist_server.model.names import check_team_name
from gwhist_server.model.text import check_line, listed, quoted

NO_COLUMN = "none"
"""As the column of teams: each student is one."""
_MAX_ROWS_ABOVE_THE_HEADER = 50
_MAX_COLUMNS = 2_000
_NO_STUDENTS = {"points", "possible"}, {"grade", "possible"}, {"student", "test"}
"""The words in the names of rows that Canvas adds."""
_NOT_OF_A_STUDENT = None, Role.TEAM, Role.MAYBE_TEAM, Role.OTHER
_NAME_THE_OTHERS = "say what each is with {headings}, as in 'Etunimi=first name' or 'Sali=none'"
_NO_VALUE = re.compile(r"(?i)\W*|n/a")
_NO_TEAM = re.compile(r"(?i)[-\u2013.?]+|n/a|(no|keine|aucun|pas de|sin|no hay) gro?upp?[eo]?[ns]?")
_NAME_THE_COLUMN = (
    f"name the teams' column with {{column}}, or give {NO_COLUMN} there to make each student a team"
)


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]
    """Stripped, and as many as the header has."""
    members: list[Member]


@dataclass(frozen=True)
class Roster:
    label: str
    sheet: Sheet
    header_row: int
    given: Mapping[str, Role]

    @cached_property
    def headings(self) -> list[str]:
        return [cell.strip() for cell in self.sheet.rows[self.header_row]]

    @cached_property
    def roles(self) -> list[Role | None]:
        return [self.given.get(plain(heading)) or role_of(heading) for heading in self.headings]

    @cached_property
    def rows(self) -> list[Row]:
        """All that are below the header, even empty ones."""
        below = self.header_row + 1
        return list(map(self._row, self.sheet.lines[below:], self.sheet.rows[below:]))

    def _row(self, line: int, written: list[str]) -> Row:
        width = len(self.headings)
        cells = [cell.strip() for cell in written] + [""] * width
        if any(cells[width:]):
            raise BadInput(
                f"{self.label}, line {line} has more cells than the header: quote any cell with "
                f"a {self.sheet.separator!r}"
            )
        if cells[:width] == self.headings:
            return Row(line, [""] * width, [])
        people: defaultdict[str, defaultdict[Role, list[str]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for column, number, role in self._member_columns:
            if not _NO_VALUE.fullmatch(cells[column]):
                people[number][role].append(self.text_at(line, cells[column]))
        members = (_member(values) for values in people.values())
        return Row(
            line,
            cells[:width],
            [
                member
                for member in members
                if english_words(member.name) - {"of"} not in _NO_STUDENTS
            ],
        )

    @cached_property
    def _member_columns(self) -> list[tuple[int, str, Role]]:
        return [
            (column, member_number(self.headings[column]), role)
            for column, role in enumerate(self.roles)
            if role and role not in _NOT_OF_A_STUDENT
        ]

    def text_at(self, line: int, cell: str) -> str:
        if "\n" in cell and not self.sheet.title:
            raise BadInput(
                f"{self.label}, line {line}: a cell that ends here has several lines",
                "put it on one, or close its quote",
            )
        return check_line(cell, f"{self.label}, line {line}: a cell", 320)

    def team_column(self, asked: str = "") -> int | None:
        """None if each student is a team. A guess that could be wrong is refused."""
        keys = list(map(plain, self.headings))
        asked = asked or next((key for key in self.given if self.given[key] == Role.TEAM), "")
        if asked and plain(asked) not in keys:
            if asked.lower() == NO_COLUMN:
                return None
            raise BadInput(
                f"{self.label} has no column {quoted(asked)}: it has "
                f"{self._listed(range(len(keys)))}"
            )
        for key in [plain(asked)] if asked else PLAIN_TEAM_HEADINGS:
            if keys.count(key) > 1:
                raise BadInput(
                    f"{self.label} has two columns headed "
                    f"{quoted(self.headings[keys.index(key)])}: rename one"
                )
            if key in keys:
                return None if self.roles[keys.index(key)] == Role.NAME else keys.index(key)
        likely, maybe = (
            [n for n, found in enumerate(self.roles) if found == role]
            for role in (Role.TEAM, Role.MAYBE_TEAM)
        )
        if len(likely) > 1 or (maybe and not likely):
            raise BadInput(
                f"{self.label} may have its teams in {self._listed(likely or maybe)}",
                _NAME_THE_COLUMN,
            )
        return likely[0] if likely else None

    @cached_property
    def unknown_columns(self) -> list[int]:
        """Those that hold words or whole numbers, under a heading that is not understood."""
        unknown = (n for n, role in enumerate(self.roles) if role is None)
        return [
            n for n in unknown if any(re.search(r"[^\W\d]|^\d+$", r.cells[n]) for r in self.rows)
        ]

    def check_unknown_columns(self, team_column: int | None, *, is_column_given: bool) -> None:
        """Refuses a roster in which one may be what seems to be missing."""
        unknown, roles = [n for n in self.unknown_columns if n != team_column], set(self.roles)
        name_parts = len(roles & {Role.NAME, Role.FIRST_NAME, Role.LAST_NAME})
        if unknown and Role.NAME not in roles and name_parts < 2:
            problem = f"{self.label} may have its students' names in {self._listed(unknown)}"
            raise BadInput(problem, _NAME_THE_OTHERS)
        if unknown and team_column is None and not is_column_given:
            problem = f"{self.label} may have its teams in {self._listed(unknown)}"
            raise BadInput(problem, _NAME_THE_COLUMN)
        seen: dict[str, list[str]] = {}
        for row in self.rows:
            cells = [row.cells[n] for n in unknown]
            for member in (m for m in row.members if m.name and not m.identifiers):
                if seen.setdefault(member.name_key, cells) != cells:
                    problem = f"only {self._listed(unknown)} tells apart those called {member}"
                    raise BadInput(problem, _NAME_THE_OTHERS)

    def _listed(self, columns: Iterable[int]) -> str:
        return listed([quoted(self.headings[n]) for n in columns if self.headings[n]])

    def teams(self, column: int | None, prefix: str = "") -> list[str]:
        """One for each row. `prefix` picks among the several groups that a cell may name."""
        if column is None:
            return [""] * len(self.rows)
        cells = [self.text_at(row.line, row.cells[column]) for row in self.rows]
        cells = ["" if _NO_TEAM.fullmatch(cell) else cell for cell in cells]
        if prefix or english_words(self.headings[column]) == {"groups"}:
            cells = self._one_group_each(cells, prefix)
        if not any(cells):
            raise BadInput(
                f"{self.label} has no team below its header {quoted(self.headings[column])}",
                _NAME_THE_COLUMN,
            )
        for row, cell in zip(self.rows, cells, strict=True):
            try:
                check_team_name(cell or "-")
            except BadInput as error:
                raise BadInput(f"{self.label}, line {row.line}: {error}") from None
        return cells

    def _one_group_each(self, cells: list[str], prefix: str) -> list[str]:
        named = ((group.strip() for group in cell.split(",")) for cell in cells)
        groups = [
            [g for g in names if g and g.casefold().startswith(prefix.casefold())]
            for names in named
        ]
        if several := [n for n, names in enumerate(groups) if len(names) > 1]:
            lines = listed([str(self.rows[n].line) for n in several])
            raise BadInput(
                f"{self.label} names several groups for a student, as in "
                f"{quoted(cells[several[0]])} ({'lines' if several[1:] else 'line'} {lines})",
                "say how the teams' names begin, with {group_prefix}",
            )
        return ["".join(names) for names in groups]

    def entries(self, teams: list[str]) -> list[pb.RosterEntry]:
        """One for each student of each row, or for a row that has a team and no student."""
        entries = [
            pb.RosterEntry(team=team, member=member.pack())
            for row, team in zip(self.rows, teams, strict=True)
            for member in row.members or ([Member()] if team else [])
        ]
        if not entries:
            raise BadInput(f"{self.label} has no team below its header, and no student")
        return entries


def _member(values: defaultdict[Role, list[str]]) -> Member:
    roles = Role.NAME, Role.FIRST_NAME, Role.LAST_NAME, Role.EMAIL, Role.LOGIN
    name, first, last, email, login = ("".join(values[role][:1]) for role in roles)
    if not name:
        name = f"{first} {last}".strip()
    elif not (first and last) and not {*words_of(first + last)} <= {*words_of(name)}:
        # Beside `Vorname` or `Apellido`, a plain `Name` or `Nombre` is the other part.
        name = f"{first} {name} {last}".strip()
    ids = values[Role.ID] + values[Role.EMAIL][1:] + values[Role.LOGIN][1:]
    return Member(name, email, login, tuple(dict.fromkeys(ids)))


def read_roster(data: bytes, label: str, column: str = "", meanings: Iterable[str] = ()) -> Roster:
    """`column` is one that the header is known to have."""
    sheets, given = sheets_in(data, label), given_roles(meanings)
    named = {plain(column), *given} - {""}
    found = [
        (score, -number, -order)
        for order, sheet in enumerate(sheets)
        for number, row in enumerate(sheet.rows[:_MAX_ROWS_ABOVE_THE_HEADER])
        if (score := _header_score(row[:_MAX_COLUMNS], named))[0]
    ]
    if not found:
        raise BadInput(
            f"{label} has no column headed like 'team', 'name', 'email' or 'login'",
            f"add a header, or {_NAME_THE_OTHERS}",
        )
    best, number, order = max(found)
    sheet = sheets[-order]
    rivals = {sheets[-n].title for score, _, n in found if score[0] == best[0]}
    if len(rivals) > 1:
        raise BadInput(
            f"{label} has a roster in each of the sheets {listed(sorted(rivals))}: keep one"
        )
    if sheet.problem:
        raise BadInput(f"{label} {sheet.problem}")
    if (
        len(sheet.rows[-number]) > _MAX_COLUMNS
        or sum(map(any, sheet.rows[1 - number :])) > MAX_ROSTER_ROWS
    ):
        raise BadInput(
            f"{label} has over {MAX_ROSTER_ROWS:,} rows or {_MAX_COLUMNS:,} columns, which is the "
            "limit"
        )
    if absent := given.keys() - map(plain, sheet.rows[-number]):
        raise BadInput(f"names no column of {label}: {listed(sorted(absent))}", field="headings")
    return Roster(label, sheet, -number, given)


def _header_score(row: list[str], named: set[str]) -> tuple[int, int, int]:
    """A title may hold a heading's words too, but has fewer of them, or fewer cells."""
    roles = [role_of(cell) if len(cell) < 200 and "@" not in cell else None for cell in row]
    known = sum(role not in (None, Role.MAYBE_TEAM, Role.OTHER) for role in roles)
    known += len(named.intersection(map(plain, row)))
    headings = (*PLAIN_TEAM_HEADINGS, "name")
    rank = min((headings.index(plain(cell)) for cell in row if plain(cell) in headings), default=99)
    return known, -rank, len(list(filter(str.strip, row)))
