"""CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from gwhist_server.model.text import printable

_FORMULA_STARTS = "=", "+", "-", "@", "\t", "\r"
_PLAIN_NUMBER = re.compile(r"-(\d+([.,]\d+)?)?")  # Moodle writes a lone dash for no grade.


def csv_text(rows: Iterable[Sequence[object]], separator: str = ",", newline: str = "\n") -> str:
    """With no cell that a spreadsheet would run as a formula."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator=newline)
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, str):
        is_formula = value.startswith(_FORMULA_STARTS) and not _PLAIN_NUMBER.fullmatch(value)
        return printable(f"'{value}" if is_formula else value)
    return str(value).lower() if isinstance(value, bool) else value
