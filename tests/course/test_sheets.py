"""Odd and enormous tables, and their encodings."""

import codecs
import io
import subprocess
import sys
import zipfile

import openpyxl
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from gwhist_server.course.sheets import sheets_in, with_columns
from gwhist_server.model.errors import BadInput

READ_AND_WRITE = """
import os, resource, sys
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Each thread reserves address space.
from gwhist_server.course.sheets import Sheet, sheets_in, with_columns
from gwhist_server.model.errors import BadInput
resource.setrlimit(resource.RLIMIT_AS, (1400 * 2**20,) * 2)
data = sys.stdin.buffer.read()
sheet = Sheet([["team"]], [1], ",", "Sheet")
for call in (lambda: sheets_in(data, "it"), lambda: with_columns(data, sheet, 0, 1, [["x"]])):
    try:
        print(bool(call()))
    except BadInput as error:
        print(error)
"""


def workbook(rows="", after=""):
    """With this XML below its header, and after its rows."""
    book, saved, changed = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    book.active.append(["team"])
    book.save(saved)
    with zipfile.ZipFile(saved) as old, zipfile.ZipFile(changed, "w", zipfile.ZIP_DEFLATED) as new:
        for name in old.namelist():
            end = f"{rows}</sheetData>{after}".encode()
            new.writestr(name, old.read(name).replace(b"</sheetData>", end))
    return changed.getvalue()


def merged(cells):
    return workbook(after=f'<mergeCells><mergeCell ref="{cells}"/></mergeCells>')


def linked(cells):
    return workbook(after=f'<hyperlinks><hyperlink ref="{cells}" location="A1"/></hyperlinks>')


def number(text, at="A2"):
    return workbook(f'<row><c r="{at}"><v>{text}</v></c></row>')


HUGE = {
    "merged": (lambda: merged("D1:F1048576"), "merged or linked", "merged or linked"),
    "linked": (lambda: linked("A1:XFD1048576"), "merged or linked", "merged or linked"),
    "linked rows": (lambda: linked("1:1048576"), "not a workbook", "not a workbook"),
    "far cell": (lambda: number(1, at="XFD1048576"), "spans over", "True"),
    "many cells": (lambda: workbook(f"<row>{'<c/>' * 10**7}</row>"), "elements", "elements"),
    "blank lines": (lambda: b"team" + b"\n" * 5_000_000, "spans over", "True"),
    "separators": (lambda: b"," * 5_000_000, "spans over", "True"),
    "one wide row": (lambda: b"team" + b"," * 1_900 + b"\na" * 19_000, "spans over", "True"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="it limits the address space")
@pytest.mark.parametrize("name", HUGE)
def test_a_small_file_cannot_fill_the_memory(name):
    make, *expected = HUGE[name]
    command = [sys.executable, "-c", READ_AND_WRITE]
    done = subprocess.run(command, input=make(), capture_output=True, timeout=60)
    assert not done.stderr
    for words, line in zip(expected, done.stdout.decode().splitlines(), strict=True):
        assert words in line


def test_a_number_that_is_not_finite():
    (sheet,) = sheets_in(data := number("1e999"), "it")
    assert sheet.rows == [["team"], ["inf"]]
    (saved,) = sheets_in(with_columns(data, sheet, 0, 1, [["mark"], [1]]), "it")
    assert saved.rows[1][1] == "1"
    with pytest.raises(BadInput, match="not a workbook"):
        sheets_in(number("NaN"), "it")


@pytest.mark.parametrize(
    ("bom", "encoding"),
    [
        (b"", "utf-8"),
        (b"", "cp1252"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_LE, "utf-16-le"),
        (codecs.BOM_BE, "utf-16-be"),
    ],
)
def test_a_file_goes_back_in_its_own_encoding(bom, encoding):
    data = bom + "name\r\nZoë\r\n".encode(encoding)
    saved = with_columns(data, sheets_in(data, "it")[0], 0, 1, [["team"], ["Café"]])
    assert saved == bom + "name,team\r\nZoë,Café\r\n".encode(encoding)


def test_cells_that_do_not_fit_make_it_utf_8():
    data = "name\r\nZoë\r\n".encode("cp1252")
    saved = with_columns(data, sheets_in(data, "it")[0], 0, 1, [["team"], ["王"]])
    assert saved == "name,team\r\nZoë,王\r\n".encode("utf-8-sig")


@given(st.text(st.characters(categories=["L", "M", "N", "S", "Pf", "Cf"]), min_size=1))
@example("a\u200bb")
@example("°")
@example("coding:cp1252é")
def test_valid_utf_8_is_read_as_that(name):
    for encoding in ("utf-8", "utf-8-sig"):
        assert sheets_in(f"team\n{name}".encode(encoding), "it")[0].rows == [["team"], [name]]


def test_another_code_page_is_refused_and_not_garbled():
    with pytest.raises(BadInput, match="save it as UTF-8"):
        sheets_in("team\nЮлия\nФил".encode("cp1251"), "it")
