"""Excel workbooks, old and new."""

import re
import warnings
from collections.abc import Iterable, Iterator
from io import BytesIO, StringIO
from typing import Any

import openpyxl
import xlrd
from openpyxl.utils import range_boundaries

from memory.readers import delimited, html, limits
from memory.readers.draft import Draft
from memory.readers.formats import opening_office_file
from memory.readers.reading import Source
from memory.readers.tables.cells import Row, spans_rows
from memory.readers.tables.display import displayed
from projects.errors import Refusal

Merge = tuple[int, int, int]  # the column, the first row and the row after the last
Sheet = tuple[str, list[Row]]

_MERGE = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
_UNCALCULATED = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")
_EMPTY_TEXT = re.compile(rb't="str"><f[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


def read(source: Source, draft: Draft) -> None:
    content = source.content
    if not content.startswith((b"PK", b"\xd0\xcf")) and source.name.lower().endswith(".xls"):
        # Many programs export a web page or tab-separated text under this extension.
        (html.read if b"<table" in content.lower() else delimited.read)(source, draft)
        return
    with opening_office_file(content, "workbook"), warnings.catch_warnings(action="ignore"):
        sheets = _new_sheets(content, draft) if content.startswith(b"PK") else _old_sheets(content)
        found = list(_counted(sheets))
    for number, (name, rows) in enumerate(found, 1):
        draft.page, draft.sheet = number, name
        draft.spreadsheet(rows)
        source.progress(number, len(found))


def _new_sheets(content: bytes, draft: Draft) -> Iterator[Sheet]:
    book: Any = openpyxl.load_workbook(
        BytesIO(content), read_only=True, data_only=True, keep_links=False
    )
    for name in book.sheetnames:
        if (sheet := book[name]) not in book.worksheets:  # a chart on a sheet of its own
            yield name, []
            continue
        sheet.reset_dimensions()  # the declared ones are often wrong
        rows = _rows(((cell.value, cell.number_format) for cell in row) for row in sheet.rows)
        # When it streams, openpyxl tells neither of merged cells nor of formulas with no result.
        with sheet._get_source() as file:
            xml = file.read()
        if len(_UNCALCULATED.findall(xml)) > len(_EMPTY_TEXT.findall(xml)):
            draft.warn(f"Formulas in “{name}” have no saved result. Save the file from Excel.")
        boxes: list[Any] = [range_boundaries(ref.decode()) for ref in _MERGE.findall(xml)]
        yield name, _fill_down(rows, [(left - 1, top - 1, end) for left, top, _, end in boxes])


def _old_sheets(content: bytes) -> Iterator[Sheet]:
    try:
        book = xlrd.open_workbook(
            file_contents=content, formatting_info=True, ragged_rows=True, logfile=StringIO()
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise Refusal(
                "This workbook is protected by a password. Upload an open copy."
            ) from error
        raise

    def stored(cell: Any) -> tuple[object, str]:
        style = book.format_map.get(book.xf_list[cell.xf_index].format_key)
        value = cell.value
        if cell.ctype == xlrd.XL_CELL_DATE:
            moment = xlrd.xldate_as_datetime(value, book.datemode)
            value = moment.time() if value < 1 else moment
        elif cell.ctype == xlrd.XL_CELL_BOOLEAN:
            value = bool(value)
        elif cell.ctype == xlrd.XL_CELL_ERROR:
            value = xlrd.error_text_from_code[value]
        return value, style.format_str if style else ""

    for sheet in book.sheets():
        rows = _rows(map(stored, row) for row in sheet.get_rows())
        merges = [(left, top, end) for top, end, left, _ in sheet.merged_cells]
        yield sheet.name, _fill_down(rows, merges)


def _rows(stored: Iterable[Iterable[tuple[object, str | None]]]) -> list[Row]:
    rows, cells = [], 0
    for each in stored:
        row = [displayed(value, style or "") for value, style in each]
        while row and not row[-1]:
            row.pop()
        rows.append(row)
        cells += len(row)
        limits.check_cells(max(cells, len(rows)))
    while rows and not rows[-1]:
        rows.pop()
    return rows


def _fill_down(rows: list[Row], merges: list[Merge]) -> list[Row]:
    """A label that is merged down the side of several rows belongs to each of them."""
    for column, top, end in merges:
        label = rows[top][column] if top < len(rows) and column < len(rows[top]) else ""
        for row in filter(any, rows[top + 1 : end] if spans_rows(label) else []):
            row += [""] * (column + 1 - len(row))
            row[column] = label
    return rows


def _counted(sheets: Iterable[Sheet]) -> Iterator[Sheet]:
    cells = 0
    for number, (name, rows) in enumerate(sheets, 1):
        cells += sum(map(len, rows))
        limits.check_cells(cells)
        limits.check_pages(number, "sheets")
        yield name, rows
