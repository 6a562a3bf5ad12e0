"""Printing. Everything passes through here, so that users' text stays text."""

import json
import os
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple, TypeVar

from google.protobuf.message import Message
from rich.cells import cell_len
from rich.color import ColorSystem
from rich.console import Console
from rich.style import Style

from gwhist_server.files.csv_writer import csv_text
from gwhist_server.model.text import printable
from gwhist_server.rpc.documents import Document, documents

_Message = TypeVar("_Message", bound=Message)


class Styled(NamedTuple):
    text: str
    style: str = ""

    def __str__(self) -> str:
        """With colour codes, if standard output takes them."""
        text = printable(self.text)
        if not (self.style and console().color_system) or console().legacy_windows:
            return text
        style = Style.parse(self.style)
        style = style.without_color if console().no_color else style
        return style.render(text, color_system=ColorSystem.STANDARD)


@cache
def console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, highlight=False, emoji=False, soft_wrap=True)


def write(text: str) -> bool:
    """Prints text that is safe already. False if the reader has gone, as `head` does.

    That is no failure: the command still finishes its work, and exits as it would have.
    """
    try:
        print(text, flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return False
    return True


def shell_word(text: str) -> str:
    """Quoted, if need be, for this system's shell."""
    return subprocess.list2cmdline([text]) if os.name == "nt" else shlex.quote(text)


def print_result(text: str = "", style: str = "") -> None:
    write(str(Styled(text, style)))


def print_note(text: str) -> None:
    """On standard error, because it is no part of the result."""
    console(stderr=True).print(printable(text))


def print_error(message: str) -> None:
    print(f"Error: {printable(message)}", file=sys.stderr)


def print_json(value: object) -> None:
    write(json.dumps(value, indent=2 if sys.stdout.isatty() else None))


def print_csv(rows: Sequence[Document], columns: Sequence[str]) -> None:
    cells = ([row[column] for column in columns] for row in rows)
    write(csv_text([columns, *cells]).removesuffix("\n"))


def print_list(
    found: Sequence[_Message],
    as_json: bool,
    headings: Sequence[str],
    row_of: Callable[[_Message], Sequence[str]],
    if_empty: str,
) -> None:
    if as_json:
        print_json(documents(found))
    elif found:
        print_table(headings, map(row_of, found))
    else:
        print_result(if_empty)


def print_table(
    headings: Sequence[str], rows: Iterable[Sequence[str | Styled]], title: str = ""
) -> None:
    if title:
        print_result(title, "bold")
    write(table(headings, rows))


def table(headings: Sequence[str], rows: Iterable[Sequence[str | Styled]]) -> str:
    """A heading that starts with '>' is for numbers. Columns are never cut to fit."""
    # Not rich.Table, which needs a millisecond a row: a replay can have millions.
    names = [Styled(heading.removeprefix(">"), "bold") for heading in headings]
    columns = []
    for heading, cells in zip(headings, zip(names, *rows, strict=True), strict=True):
        measured = list(map(_measure, cells))
        width = max(length for _, length in measured)
        measured.insert(1, _measure(Styled("─" * width, "dim")))
        layout = "{1}{0}" if heading.startswith(">") else "{0}{1}"
        columns.append([layout.format(text, " " * (width - length)) for text, length in measured])
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))


def _measure(cell: str | Styled) -> tuple[str, int]:
    """Its text as printed, and the columns that it takes."""
    plain = printable(cell if isinstance(cell, str) else cell.text)
    return plain if isinstance(cell, str) else str(cell), cell_len(plain)
