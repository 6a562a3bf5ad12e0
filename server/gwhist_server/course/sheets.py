"""Reads and writes a table as a platform or a spreadsheet saves it. It knows no column."""

import codecs
import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any
from xml.parsers import expat

from gwhist_server.files.csv_writer import csv_text
from gwhist_server.files.validation import decoded
from gwhist_server.model.errors import BadInput
from gwhist_server.model.limits import MAX_ROSTER_MB, MB
from gwhist_server.model.text import one_line

MAX_ROWS = 100_000
MAX_CELLS = 1_000_000
"""Rows times the widest of them, blank or not."""
MAX_UNPACKED_MB = 50
MAX_XML_ELEMENTS = 1_000_000
MAX_CELLS_IN_RANGES = 100_000
"""Merged, linked or commented on."""
_SEPARATORS = ",;\t|"
_BOMS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_LE: "utf-16-le", codecs.BOM_BE: "utf-16-be"}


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
    if len(data) > MAX_ROSTER_MB * MB:
        raise BadInput(f"{label} is larger than {MAX_ROSTER_MB} MB, which is a roster's limit")
    if not _is_workbook(data):
        text = str(decoded(data, label))
        return [_of_text(text, separator, label) for separator in _SEPARATORS]
    with _workbook(data, label, data_only=True) as workbook:
        visible = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
        cells = sum(sheet.max_row * sheet.max_column for sheet in visible)
        _check_size(sum(sheet.max_row for sheet in visible), cells, label)
        return list(map(_of_worksheet, visible))


def _is_workbook(data: bytes) -> bool:
    return data.startswith(b"PK\x03\x04")


def _check_size(rows: int, cells: int, label: str) -> None:
    if rows > MAX_ROWS or cells > MAX_CELLS:
        raise BadInput(
            f"{label} spans over {MAX_ROWS:,} rows or {MAX_CELLS:,} cells, blank ones included",
            "delete the rows and columns beyond the roster",
        )


def _of_text(text: str, separator: str, label: str) -> Sheet:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    rows, lines, width = [], [], 0
    try:
        for row in reader:
            rows.append(row)
            lines.append(reader.line_num)
            width = max(width, len(row))
            _check_size(len(rows), len(rows) * width, label)
    except csv.Error as error:
        return Sheet(rows, lines, separator, problem=f"is not CSV ({error}): is a quote unclosed?")
    return Sheet(rows, lines, separator)


@contextmanager
def _workbook(data: bytes, label: str, *, data_only: bool) -> Iterator[Any]:
    import openpyxl  # Late, as it would be 29% of importing a CSV roster.

    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check_parts(archive)
        with warnings.catch_warnings(action="ignore"):
            workbook = openpyxl.load_workbook(io.BytesIO(data), data_only=data_only)
        yield workbook
    except BadInput:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise.
        problem = f"{label} is not a workbook that can be read ({one_line(str(error))})"
        raise BadInput(problem, "save it as CSV UTF-8 or .xlsx") from None


def _check_parts(archive: zipfile.ZipFile) -> None:
    """Before openpyxl makes an object of each element, and of each cell in a range."""
    from openpyxl.worksheet.cell_range import CellRange

    elements = cells = 0

    def count(tag: str, attributes: dict[str, str]) -> None:
        nonlocal elements, cells
        if (elements := elements + 1) > MAX_XML_ELEMENTS:
            raise ValueError(f"it has over {MAX_XML_ELEMENTS:,} XML elements, which is the limit")
        if tag.endswith(("mergeCell", "hyperlink", "comment")) and "ref" in attributes:
            size = CellRange(attributes["ref"]).size
            if (cells := cells + size["rows"] * size["columns"]) > MAX_CELLS_IN_RANGES:
                raise ValueError(f"over {MAX_CELLS_IN_RANGES:,} of its cells are merged or linked")

    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_MB * MB:
        raise ValueError(f"it unpacks to over {MAX_UNPACKED_MB} MB, which is the limit")
    for part in archive.infolist():
        parser = expat.ParserCreate()
        parser.StartElementHandler = count
        with suppress(expat.ExpatError):  # A picture, or damage that openpyxl will report.
            parser.Parse(archive.read(part), True)


def _of_worksheet(worksheet: Any) -> Sheet:
    rows = [list(map(_text_of, row)) for row in worksheet.iter_rows()]
    for merged in worksheet.merged_cells.ranges:  # One team's name beside all of its members.
        for row in rows[merged.min_row : merged.max_row]:
            row[merged.min_col - 1] = rows[merged.min_row - 1][merged.min_col - 1]
    return Sheet(rows, range(1, len(rows) + 1), title=worksheet.title)


def _text_of(cell: Any) -> str:
    value = cell.value
    if isinstance(value, int | float) and value % 1 == 0:
        # An id such as 00123 may be a number with the format 00000.
        digits = len(cell.number_format) if set(cell.number_format) == {"0"} else 0
        return str(int(value)).zfill(digits)
    return "" if value is None else str(value)


def with_columns(
    data: bytes, sheet: Sheet, first_row: int, width: int, added: Sequence[Sequence[object]]
) -> bytes:
    """The file in its own format, with cells added after `width` to the rows from `first_row`."""
    if not _is_workbook(data):
        above, below = sheet.rows[:first_row], joined(sheet.rows[first_row:], width, added)
        return _encoded_like(data, csv_text([*above, *below], sheet.separator, "\r\n"))
    with _workbook(data, "the roster", data_only=False) as workbook:
        for row, values in enumerate(added, first_row + 1):
            for column, value in enumerate(values, width + 1):
                cell = workbook[sheet.title].cell(row, column, value)
                cell.data_type = "s" if isinstance(value, str) else "n"  # Never a formula.
        workbook.save(saved := io.BytesIO())
    return saved.getvalue()


def with_cells(data: bytes, sheet: Sheet, column: int, numbers: Mapping[int, float]) -> bytes:
    """The file with those numbers in that column, by row. No other cell is changed or escaped."""
    if _is_workbook(data):
        with _workbook(data, "the gradebook", data_only=False) as workbook:
            for row, number in numbers.items():
                workbook[sheet.title].cell(row + 1, column + 1, number)
            workbook.save(saved := io.BytesIO())
        return saved.getvalue()
    text = str(decoded(data, "the gradebook"))
    rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=sheet.separator))
    has_commas = any(re.fullmatch(r"\d+,\d+", cell) for row in rows for cell in row)
    for row, number in numbers.items():
        rows[row] += [""] * (column + 1 - len(rows[row]))
        rows[row][column] = f"{number:.2f}".replace(".", "," if has_commas else ".")
    ending, written = "\r\n" if "\r" in text else "\n", io.StringIO()
    csv.writer(written, delimiter=sheet.separator, lineterminator=ending).writerows(rows)
    return _encoded_like(data, written.getvalue())


def _encoded_like(data: bytes, text: str) -> bytes:
    for bom, encoding in _BOMS.items():
        if data.startswith(bom):
            return bom + text.encode(encoding)
    try:
        return text.encode(decoded(data, "the roster").encoding)
    except UnicodeEncodeError:
        return text.encode("utf-8-sig")


def joined(
    rows: Sequence[list[str]], width: int, added: Sequence[Sequence[object]]
) -> Iterator[list[object]]:
    return ([*(row + [""] * width)[:width], *more] for row, more in zip(rows, added, strict=True))
