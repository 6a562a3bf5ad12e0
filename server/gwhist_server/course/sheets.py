"""Reads and writes a table as a platform or a spreadsheet saves it. It knows no column."""

import csv
import io
import json
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from gwhist_server.files.csv_writer import csv_text
from gwhist_server.model.errors import BadInput
from gwhist_server.model.limits import MB
from gwhist_server.model.text import one_line

MAX_MB = 5
_MAX_UNPACKED_MB = 50
_MAX_CELLS = 2_000_000
_SEPARATORS = ",;\t|"


@dataclass(frozen=True)
class Sheet:
    """One way to read a file: with one separator, or one sheet of a workbook."""

    rows: list[list[str]]
    lines: Sequence[int]
    """For each row, the number that an editor shows."""
    separator: str = ""
    title: str = ""
    problem: str = ""
    """Why the rows end early."""


def sheets_in(data: bytes, label: str) -> list[Sheet]:
    if len(data) > MAX_MB * MB:
        raise BadInput(f"{label} is larger than {MAX_MB} MB, which is the limit for a roster")
    if is_workbook(data):
        return [
            _of_worksheet(one, label)
            for one in _workbook(data, label, data_only=True).worksheets
            if one.sheet_state == "visible"
        ]
    try:
        text = data.decode(json.detect_encoding(data))  # UTF-8, -16 or -32, by its first bytes.
    except UnicodeDecodeError:
        raise BadInput(f"{label} is not UTF-8 or UTF-16: save it as CSV UTF-8 or .xlsx") from None
    return [_of_text(text, separator) for separator in _SEPARATORS]


def is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def _of_text(text: str, separator: str) -> Sheet:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    rows, lines = [], []
    try:
        for row in reader:
            rows.append(row)
            lines.append(reader.line_num)
    except csv.Error as error:
        return Sheet(rows, lines, separator, problem=f"is not CSV ({error}): is a quote unclosed?")
    return Sheet(rows, lines, separator)


def _workbook(data: bytes, label: str, *, data_only: bool) -> Any:
    import openpyxl  # Late, as it takes longer to import than the rest of a command.

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(one.file_size for one in archive.infolist()) > _MAX_UNPACKED_MB * MB:
                raise ValueError(f"it unpacks to over {_MAX_UNPACKED_MB} MB, which is the limit")
        with warnings.catch_warnings(action="ignore"):
            return openpyxl.load_workbook(io.BytesIO(data), data_only=data_only)
    except Exception as error:  # openpyxl passes on whatever its parsers raise.
        raise BadInput(
            f"{label} is not a workbook that can be read ({one_line(str(error))}): "
            "save it as CSV UTF-8 or .xlsx"
        ) from None


def _of_worksheet(worksheet: Any, label: str) -> Sheet:
    if worksheet.max_row * worksheet.max_column > _MAX_CELLS:
        raise BadInput(f"{label} has a sheet of over {_MAX_CELLS:,} cells: save it as CSV UTF-8")
    rows = [list(map(_text_of, row)) for row in worksheet.iter_rows()]
    for merged in worksheet.merged_cells.ranges:  # One team's name beside all of its members.
        for row in rows[merged.min_row : merged.max_row]:
            row[merged.min_col - 1] = rows[merged.min_row - 1][merged.min_col - 1]
    return Sheet(rows, range(1, len(rows) + 1), title=worksheet.title)


def _text_of(cell: Any) -> str:
    value = cell.value
    if isinstance(value, int | float) and value == int(value):
        # An id such as 00123 may be a number with the format 00000.
        return str(int(value)).zfill(len(cell.number_format) * (set(cell.number_format) == {"0"}))
    return "" if value is None else str(value)


def with_columns(
    data: bytes, sheet: Sheet, first_row: int, width: int, added: Sequence[Sequence[object]]
) -> bytes:
    """The file in its own format, with cells added after `width` to the rows from `first_row`."""
    if is_workbook(data):
        workbook, saved = _workbook(data, "the roster", data_only=False), io.BytesIO()
        for row, values in enumerate(added, first_row + 1):
            for column, value in enumerate(values, width + 1):
                cell = workbook[sheet.title].cell(row, column, value)
                cell.data_type = "s" if isinstance(value, str) else "n"  # Never a formula.
        workbook.save(saved)
        return saved.getvalue()
    rows: list[Sequence[object]] = [
        *sheet.rows[:first_row],
        *joined(sheet.rows[first_row:], width, added),
    ]
    return csv_text(rows, sheet.separator, "\r\n").encode(json.detect_encoding(data))


def joined(
    rows: Sequence[list[str]], width: int, added: Sequence[Sequence[object]]
) -> Iterator[list[object]]:
    return ([*(row + [""] * width)[:width], *more] for row, more in zip(rows, added, strict=True))
