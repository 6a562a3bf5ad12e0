"""Printing. Everything passes through here, so that users' text stays text."""

import csv
import json
import sys
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING

from gwhist_server.rpc.documents import Document
from gwhist_server.text import printable

if TYPE_CHECKING:
    from rich.console import Console
    from rich.text import Text

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


@cache
def console(*, stderr: bool = False) -> "Console":
    from rich.console import Console  # JSON output need not wait for it.

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, soft_wrap=True)


def say(text: str = "", style: str | None = None) -> None:
    console().print(printable(text), style=style)


def remark(text: str) -> None:
    """Beside the result, not part of it."""
    console(stderr=True).print(printable(text))


def complain(message: str) -> None:
    print(f"Error: {printable(message)}", file=sys.stderr)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2 if sys.stdout.isatty() else None))


def print_csv(columns: Sequence[str], rows: Iterable[Document]) -> None:
    print_rows([columns, *([row[column] for column in columns] for row in rows)])


def print_rows(rows: Iterable[Sequence[object]]) -> None:
    """As CSV."""
    csv.writer(sys.stdout, lineterminator="\n").writerows(map(_cell, row) for row in rows)


def _cell(value: object) -> object:
    if isinstance(value, str):
        return printable(f"'{value}" if value.startswith(_FORMULA_STARTS) else value)
    return str(value).lower() if isinstance(value, bool) else value


def print_table(
    headings: Sequence[str], rows: Iterable[Sequence["str | Text"]], title: str = ""
) -> None:
    """A heading that starts with '>' is for numbers. Columns are never cut to fit."""
    from rich.text import Text

    names = [Text(heading.removeprefix(">"), "bold") for heading in headings]
    lines = [
        names,
        *([Text(printable(c)) if isinstance(c, str) else c for c in row] for row in rows),
    ]
    widths = [max(cell.cell_len for cell in column) for column in zip(*lines, strict=True)]
    lines.insert(1, [Text("─" * width, "dim") for width in widths])
    if title:
        say(title, "bold")
    # Laid out by hand: rich.Table needs a millisecond a row, and an arena has 45,000 matches.
    for line in lines:
        text = Text()
        for heading, width, cell in zip(headings, widths, line, strict=True):
            padding = " " * (width - cell.cell_len)
            text += Text.assemble(padding, cell) if heading[:1] == ">" else cell + padding
            text += "  "
        text.rstrip()
        if console().is_terminal:
            console().print(text)
        else:
            print(text.plain)
