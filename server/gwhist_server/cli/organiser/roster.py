"""Reads a roster: a CSV file with a column of team names."""

import csv
import io
import re
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from gwhist_server.errors import BadInput
from gwhist_server.model.limits import MB
from gwhist_server.text import check_team_name
from gwhist_server.validation import decoded

if TYPE_CHECKING:
    from _csv import Reader

_HEADINGS = ("team", "teamname", "teams", "group", "groupname", "name")
"""Best first: beside a `team` column, `name` is a student's."""
_SEPARATORS = ",;\t|"
_MAX_ROWS_ABOVE_THE_HEADER = 50
_MAX_MB = 5


@dataclass(frozen=True)
class Roster:
    headings: list[str]
    rows: list[list[str]]
    """Each as long as `headings`."""
    teams: list[str]
    """One for each row. A team of several students comes several times."""


def read_roster(file: Path) -> Roster:
    with file.open("rb") as opened:
        data = opened.read(_MAX_MB * MB + 1)
    if len(data) > _MAX_MB * MB:
        raise BadInput(f"{file} is larger than {_MAX_MB} MB, which is the limit for a roster")
    if data.startswith(b"PK\x03\x04"):
        raise BadInput(f"{file} is a workbook: save it as CSV UTF-8")
    text = decoded(data, str(file))
    try:
        return _parse(text, file)
    except csv.Error as error:
        raise BadInput(f"{file} is not CSV ({error}): look for an unclosed quote") from None


def _rows(text: str, separator: str) -> "Reader":
    lines = io.StringIO(text, newline=None)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _plain(heading: str) -> str:
    return re.sub(r"[\s_-]", "", heading).lower()


def _find_header(text: str, file: Path) -> tuple[str, int, int]:
    """The separator, the header's row and the teams' column."""
    found = [
        (_HEADINGS.index(_plain(cell)), -sum(map(bool, row)), -len(row), number, order, column)
        for order, separator in enumerate(_SEPARATORS)
        for number, row in enumerate(islice(_rows(text, separator), _MAX_ROWS_ABOVE_THE_HEADER))
        for column, cell in enumerate(row)
        if _plain(cell) in _HEADINGS
    ]
    if not found:
        raise BadInput(f"{file} has no column headed 'team' or 'name': add that above the names")
    *_, number, order, column = min(found)
    return _SEPARATORS[order], number, column


def _parse(text: str, file: Path) -> Roster:
    separator, header_row, column = _find_header(text, file)
    reader = _rows(text, separator)
    header = [cell.strip() for cell in next(islice(reader, header_row, None))]
    if [_plain(cell) for cell in header].count(_plain(header[column])) > 1:
        raise BadInput(f"{file} has two columns headed {header[column]!r}: rename one")
    named = [n for n, heading in enumerate(header) if heading]
    roster = Roster([header[n] for n in named], [], [])
    for written in reader:
        row = [cell.strip() for cell in written] + [""] * len(header)
        where = f"{file}, line {reader.line_num}"
        if not any(row) or row[: len(header)] == header:
            continue
        if any(row[len(header) :]):
            raise BadInput(
                f"{where} has more cells than the header: quote any cell with a {separator!r}"
            )
        if "\n" in row[column]:
            raise BadInput(f"{where}: a team's name runs over several lines; is a quote unclosed?")
        if not row[column]:
            raise BadInput(f"{where} has no team: fill it in, or delete the row")
        try:
            roster.teams.append(check_team_name(row[column]))
        except BadInput as error:
            raise BadInput(f"{where}: {error}") from None
        roster.rows.append([row[n] for n in named])
    if not roster.teams:
        raise BadInput(f"{file} has no team below its header")
    return roster
