"""Collects what a reader meets, in order, and makes a `Reading` of it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from memory.readers import limits
from memory.readers.reading import Column, Part, Reading, Table
from memory.readers.tables import grids
from memory.readers.tables.cells import Row, Stored
from memory.readers.tables.columns import examine
from memory.readers.tables.grids import Grid

LONGEST_HEADING = 300
_LONGEST_HEADER_ROW = 400
_MOST_WARNINGS = 5
_CAPTION = re.compile(
    r"(?:Tab(?:le|leau|elle|ella|la|\.)|表) ?\d+(?:\.\d+)*(?:[:.] .{1,140}| [^a-z].{1,140})?"
)
# Control codes, soft hyphens, zero-width spaces, and what Postgres cannot store.
_INVISIBLE = re.compile("[\0-\x08\x0e-\x1f\x7f\xad\u200b\ufeff\ufffe\uffff\ud800-\udfff]")


class _Found(NamedTuple):
    name: str
    page: int | None
    sheet: str
    grid: Grid


class Draft:
    def __init__(self) -> None:
        self.title = ""
        self.page: int | None = None
        self.sheet = ""
        self.parts: list[Part] = []
        self._headings: list[tuple[float, str]] = []
        self._tables: list[_Found] = []
        self._warnings: list[str] = []
        self._cells = self._characters = 0
        self._starts_with_heading = False

    def text(self, text: str, *, is_code: bool = False) -> None:
        self._add(Part(_clean(text), self.page, self.sheet, is_code=is_code))

    def heading(self, text: str, level: float = 1) -> None:
        """The lower the level, the greater the heading."""
        text = _one_line(text)
        if not 0 < len(text) <= LONGEST_HEADING:
            return self.text(text)
        self._starts_with_heading |= len(self.parts) < 4
        self._headings.append((level, text))
        return self._add(Part(text, self.page, self.sheet, is_heading=True))

    def spreadsheet(self, rows: Iterable[Row]) -> None:
        """A grid that may hold several tables, with titles and notes around them."""
        regions = list(grids.regions(self._tidy(rows)))
        for region in regions:
            grid = grids.as_grid(region)
            is_list = len(regions) == 1 and len(grid.rows) > 1
            is_form = len(regions) > 1 and all(
                next(filter(None, row)).endswith(":") for row in region[-2:]
            )
            self._add_grid(
                grid, region, is_table=(len(grid.columns) > 1 or is_list) and not is_form
            )

    def table(
        self, rows: Iterable[Row], name: str = "", *, header_rows: int = 0, resumes: bool = False
    ) -> None:
        """`resumes` says that nothing but a page break comes between this table and the last."""
        if not (rows := [row for row in self._tidy(rows) if any(row)]):
            return self.text(name)
        grid = grids.as_grid(rows, header_rows)
        grid.titles[:0] = filter(None, [_one_line(name)])
        if resumes and self._resume(grid, rows):
            return None
        if not (is_table := len(grid.columns) > 1 and bool(grid.rows)):
            self.text(name)
        return self._add_grid(grid, rows, is_table)

    @contextmanager
    def enclosure(self, heading: str) -> Iterator[None]:
        """Another file within this one. Its heading goes on its first page."""
        at = len(self.parts)
        self.heading(heading)
        yield
        if len(self.parts) > at + 1:
            first = self.parts[at + 1]
            self.parts[at] = self.parts[at]._replace(page=first.page, sheet=first.sheet)
        self.page, self.sheet = None, ""

    def warn(self, warning: str) -> None:
        self._warnings.append(_clean(warning))

    def finish(self) -> Reading:
        tables = list(self._typed_tables())
        warnings = list(dict.fromkeys(self._warnings))
        if more := len(warnings[_MOST_WARNINGS:]):
            warnings[_MOST_WARNINGS:] = [f"Warnings not shown: {more:,}."]
        title = _one_line(self.title)[:LONGEST_HEADING] or self._leading_heading()
        return Reading(title, self.parts, tables, " ".join(warnings))

    def _add(self, part: Part) -> None:
        self._characters += len(part.text)
        limits.check_characters(self._characters)
        if part.text.strip():
            self.parts.append(part)

    def _tidy(self, rows: Iterable[Row]) -> list[Row]:
        tidy, characters = [], self._characters
        for row in rows:
            self._cells += len(row)
            characters += sum(map(len, row))  # one shared string can fill any number of cells
            limits.check_cells(self._cells)
            limits.check_characters(characters)
            tidy.append([cell if isinstance(cell, Stored) else _one_line(cell) for cell in row])
        return grids.rectangle(tidy)

    def _add_grid(self, grid: Grid, rows: list[Row], is_table: bool) -> None:
        if not (is_table and grid.rows):
            return self.text("\n".join(" | ".join(filter(None, row)) for row in rows))
        title = next((each for each in grid.titles if _is_title(each)), "")
        self.text("\n".join(each for each in grid.titles if each != title))
        above = self.parts[-1].text if self.parts else ""
        title = title or (above if _CAPTION.fullmatch(above) else "")
        name = title or self.sheet or (self._headings[-1][1] if self._headings else "")
        found = _Found(name or f"Table {len(self._tables) + 1}", self.page, self.sheet, grid)
        self._tables.append(found)
        if self.parts and self.parts[-1] == Part(title, self.page, self.sheet):
            self.parts.pop()  # each passage of the table repeats it
        return self._add_rows(grid, grid.rows, " › ".join(filter(None, [self.sheet, title])))

    def _resume(self, grid: Grid, rows: list[Row]) -> bool:
        if not self._tables:
            return False
        last = self._tables[-1].grid
        if grid.columns == last.columns and not grid.titles:
            rows = grid.rows
        elif not last.is_continued_by(grid, rows) or (
            grid.has_header and _CAPTION.fullmatch(self.parts[-1].text)
        ):
            return False
        last.resume(rows)
        self._add_rows(last, rows, next(filter(_is_title, last.titles), ""))
        return True

    def _add_rows(self, grid: Grid, rows: list[Row], title: str) -> None:
        names = [_label(column) for column in grid.columns]
        for band in _bands(names):
            header = " | ".join(names[n] for n in band) if grid.has_header else ""
            header = f"{title}\n{header}".strip()
            lines = (" | ".join([row[n] for n in band]).rstrip(" |") for row in rows)
            text = "\n".join(line.lstrip() for line in lines if line)
            self._add(Part(text or "|", self.page, self.sheet, is_code=True, header=header))

    def _typed_tables(self) -> Iterator[Table]:
        examined = [
            (found, list(map(examine, found.grid.columns, zip(*records, strict=True))))
            for found in self._tables
            if (records := found.grid.records())
        ]
        proven = {each for _, columns in examined for column in columns for each in column.proven}
        for found, candidates in examined:
            columns, values, doubts = zip(
                *(each.decide(proven) for each in candidates), strict=True
            )
            for column, doubt in zip(columns, doubts, strict=True):
                if doubt:
                    where = f"Column “{column.name[:60]}” of “{found.name[:60]}”"
                    self.warn(f"{where} is kept as text: {doubt}.")
            rows = list(map(list, zip(*values, strict=True)))
            yield Table(found.name, found.page, found.sheet, list(columns), rows)

    def _leading_heading(self) -> str:
        """The greatest heading is the title, if it has no equal and comes near the start."""
        levels = [level for level, _ in self._headings]
        if not self._starts_with_heading or levels.count(min(levels)) > 1:
            return ""
        return min(self._headings)[1] if min(levels) in levels[:3] else ""


def _bands(names: Sequence[str]) -> Iterator[list[int]]:
    """A wide table is read a few columns at a time, each time with the first column."""
    band, length = [0], len(names[0])
    for n, name in enumerate(names[1:], 1):
        if len(band) > 1 and length + len(name) > _LONGEST_HEADER_ROW:
            yield band
            band, length = [0], len(names[0])
        band.append(n)
        length += len(name) + len(" | ")
    yield band


def _label(column: Column) -> str:
    return column.name if column.unit in column.name else f"{column.name} ({column.unit})"


def _is_title(line: str) -> bool:
    return len(line) <= 150 and not line.startswith(("#", "`"))


def _clean(text: str) -> str:
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text))


def _one_line(text: str) -> str:
    return " ".join((text if text.isascii() and text.isprintable() else _clean(text)).split())
