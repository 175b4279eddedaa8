"""Finds the tables in a grid, and the rows of each that are data."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from memory.readers import limits
from memory.readers.reading import Column
from memory.readers.tables import headers
from memory.readers.tables.cells import Row, meaning
from memory.readers.tables.columns import examine
from memory.readers.tables.headers import SAMPLE, filled

_FOOTNOTE = re.compile(r"[*†‡#¹²³※©`]|\(?\d\) |(?:notes?|sources?|quelle)\b.*:|(?:\S+ ){5}", re.I)
_TOTAL = re.compile(
    r"(?:(?:grand |sub-?)?total[es]?|totaal|sum|summe|gesamt|insgesamt|[合小総]計|合计) ?:?", re.I
)


@dataclass
class Grid:
    """One table as it was laid out. Every row is as long as `columns`."""

    titles: list[str]
    columns: list[Column]
    has_header: bool
    rows: list[Row]

    def records(self) -> list[Row]:
        """The rows less footnotes, repeated headers and totals, which would spoil a sum."""
        names, sample = [column.name for column in self.columns], self.rows[:SAMPLE]
        rows = [row for row in self.rows if row != names]
        if len(names) > 1:
            rows = [row for row in rows if not (_is_lone(row) and headers.clashes(row, sample))]
            while rows and _is_footnote(rows[-1], sample):
                rows.pop()
        totals = _totals(rows)
        return [row for n, row in enumerate(rows) if n not in totals]

    def is_continued_by(self, other: "Grid", rows: list[Row]) -> bool:
        """In a table of words alone, the first row of any page looks like a header."""
        sample = (*self.rows[-SAMPLE:], *rows[:SAMPLE])
        has_values = any(meaning(cell).type in ("number", "date") for row in sample for cell in row)
        return len(rows[0]) == len(self.columns) and not (other.has_header and has_values)

    def resume(self, rows: list[Row]) -> None:
        """Adds the rows of the next page, whose first may be the rest of one that was cut."""
        if rows and _is_remainder(rows[0], self.rows[-SAMPLE:]):
            halves = zip(self.rows.pop(), rows[0], strict=True)
            rows = [[line([*each]) for each in halves], *rows[1:]]
        self.rows.extend(rows)


def line(row: Row) -> str:
    return " ".join(filter(None, row))


def rectangle(rows: Sequence[Row]) -> list[Row]:
    width = max(map(len, rows), default=0)
    limits.check_cells(width * len(rows))
    return [row if len(row) == width else row + [""] * (width - len(row)) for row in rows]


def as_grid(rows: list[Row], header_rows: int | None = None) -> Grid:
    """`header_rows` is for formats that mark them."""
    rows = [row for row in rows if any(row)]
    count = 0 if header_rows == 1 else headers.count_titles(_without_empty_columns(rows))
    titles, rows = [line(row) for row in rows[:count]], _without_empty_columns(rows[count:])
    count = max((header_rows or 0) - count, headers.count_headers(rows))
    columns = headers.name_columns(rows[:count], rows[count:], len(rows[0]))
    return Grid(titles, columns, bool(count), rows[count:])


def regions(rows: list[Row]) -> Iterator[list[Row]]:
    """A sheet's tables, each with its titles, and the notes below them."""
    for side in _side_by_side(rows):
        table: list[Row] = []
        notes: list[Row] = []  # lone cells, which may turn out to be the next table's titles
        for is_filled, group in groupby(side, any):
            chunk = list(group) if is_filled else []
            start = next((n for n, row in enumerate(chunk) if not _is_lone(row)), len(chunk))
            notes += chunk[:start]
            if body := chunk[start:]:
                if table and _starts_another(body, table, is_titled=bool(notes)):
                    yield table
                    table = []
                table += notes + body
                notes = []
        if table and notes and _continues(notes, table):
            table, notes = table + notes, []
        yield from filter(None, (table, notes))


def _starts_another(chunk: list[Row], table: list[Row], is_titled: bool) -> bool:
    """An empty row may end a table, or only rest the eye."""
    above = [row for row in table[-SAMPLE:] if not _is_lone(row)]
    if len(chunk) < 2 or not headers.is_header(chunk[0], chunk[1:SAMPLE]):
        return False
    if len(above) == 1 and len(filled(above[0])) >= len(filled(chunk[0])):
        return False  # that was the header
    if _used(chunk[:SAMPLE]) - _used(above) or headers.clashes(chunk[0], above[1:]):
        return True
    has_years = any(meaning(cell).type in ("number", "date") for cell in chunk[0])
    return is_titled or has_years or headers.clashes(chunk[0], chunk[1:SAMPLE])


def _continues(lone_rows: list[Row], table: list[Row]) -> bool:
    return all(meaning(line(row)).type != "text" for row in lone_rows) and len(table) > 1


def _side_by_side(rows: list[Row]) -> Iterator[list[Row]]:
    """An empty column parts two tables if the one on its right has row labels and its own rows."""
    used = _used(rows)
    starts = [n for n in sorted(used)[2:] if n - 1 not in used and n + 1 in used]
    left = 0
    for start, end in zip(starts, [*starts[1:], None], strict=False):
        here, there = [row[left:start] for row in rows], [row[start:end] for row in rows]
        top = [row for row in there if len(filled(row)) > 1][:SAMPLE]
        has_labels = top and all(meaning(row[0]).type in ("text", "date") for row in top[1:])
        names = {cell for row in here[:SAMPLE] for cell in row if cell}
        differs = [len(filled(row)) > 1 for row in here] != [len(filled(row)) > 1 for row in there]
        if has_labels and (differs or top[0][0] in names):
            yield here
            left = start
    yield [row[left:] for row in rows] if left else rows


def _is_remainder(row: Row, above: list[Row]) -> bool:
    """It has only words, under words, and it alone opens with nothing or in mid-sentence."""
    *earlier, is_open = (not each[0] or each[0][0].islower() for each in [*above, row])
    is_words = all(
        meaning(each[n]).type == "text" for n in filled(row) for each in (row, above[-1])
    )
    return is_open and not any(earlier) and is_words


def _is_footnote(row: Row, sample: list[Row]) -> bool:
    """A lone cell that reads like a note, where the cells above it do not."""
    if not (_is_lone(row) and _FOOTNOTE.match(line(row))):
        return False
    (column,) = filled(row)
    return not any(_FOOTNOTE.match(each[column]) for each in sample if not _is_lone(each))


def _totals(rows: list[Row]) -> set[int]:
    """Rows that are called a total and do add up. "Total" is also the name of a company."""
    named = {n for n, row in enumerate(rows) if _TOTAL.fullmatch(next(filter(None, row)))}
    totals = set()
    for cells in zip(*rows, strict=True) if named else []:
        for values in examine(Column(""), cells).by_convention.values():
            section = whole = 0.0
            for n, value in enumerate(values):
                if not isinstance(value, int | float):
                    continue
                if n not in named:
                    section, whole = section + value, whole + value
                elif value and any(math.isclose(value, s, rel_tol=0.005) for s in (section, whole)):
                    totals.add(n)
                    section = 0
    return totals


def _is_lone(row: Row) -> bool:
    return len(row) - row.count("") == 1


def _used(rows: Sequence[Row]) -> set[int]:
    return {n for n in range(len(rows[0]) if rows else 0) if any(row[n] for row in rows)}


def _without_empty_columns(rows: list[Row]) -> list[Row]:
    used = sorted(_used(rows))
    return rows if len(used) == len(rows[0]) else [[row[n] for n in used] for row in rows]
