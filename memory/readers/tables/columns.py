"""Decides the type of a whole column. What stays in doubt stays text, with the reason."""

import re
from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass

from memory.readers.reading import Column, ColumnType, Value
from memory.readers.tables.cells import Meaning, meaning
from memory.readers.tables.numbers import is_currency

_DATE_NAME = re.compile(r"(?<!to)(?:^|[ _])(?:date|datum|fecha)$", re.IGNORECASE)
_SERIAL = re.compile(r"[2-5]\d{4}(?:[.,]\d+)?")  # days since 1900
_TWO_YEARS = re.compile(r"\d\d(\d\d)[-/](\d\d)")
_CONVENTIONS: dict[ColumnType, tuple[str, str]] = {
    "number": ("decimal point", "decimal comma"),
    "date": ("day first", "month first"),
    "boolean": ("", ""),
}


@dataclass
class Candidates:
    """The ways in which every cell of a column can be read."""

    column: Column
    cells: Sequence[str]
    by_convention: dict[str, list[Value]]
    doubt: str = ""

    @property
    def proven(self) -> set[str]:
        """The convention that this column shows its author to follow."""
        return set(self.by_convention) if len(self.by_convention) == 1 else set()

    def decide(self, proven: Set[str]) -> tuple[Column, list[Value], str]:
        """Where the column allows two conventions, the document's other columns may settle it."""
        options = self.by_convention
        if self.doubt and len(agreed := options.keys() & proven) == 1:
            return self.column, options[agreed.pop()], ""
        if options and not self.doubt:
            return self.column, next(iter(options.values())), ""
        return Column(self.column.name), [str(cell) or None for cell in self.cells], self.doubt


def examine(column: Column, cells: Sequence[str]) -> Candidates:
    meanings = [meaning(cell) for cell in cells]
    filled = [(cell, each) for cell, each in zip(cells, meanings, strict=True) if each.type]
    counts = Counter(each.type for _, each in filled if each.type)
    kind: ColumnType = counts.most_common(1)[0][0] if counts else "text"
    if kind == "text":
        return Candidates(column, cells, {})
    if len(counts) > 1:
        stray = next(cell for cell, each in filled if each.type != kind)
        is_nearly_typed = kind != "boolean" and counts[kind] >= 0.6 * len(filled)
        return Candidates(column, cells, {}, f"“{stray[:40]}” is not a {kind}" * is_nearly_typed)

    units = {each.unit: cell for cell, each in filled}
    if all(is_currency(unit) for unit in units if unit):
        units.pop("", None)  # accounts print the currency on the first row only
    if len(units) > 1:
        one, other, *_ = units.values()
        return Candidates(column, cells, {}, f"“{one}” and “{other}” are in different units")
    column = Column(column.name, kind, next(iter(units), "") or column.unit)

    sides = [side for side in (0, 1) if all(each.values[side] is not None for _, each in filled)]
    if not sides:
        one, other = (next(c for c, each in filled if each.values[s] is None) for s in (0, 1))
        return Candidates(column, cells, {}, f"“{one}” and “{other}” are written differently")
    if _DATE_NAME.search(column.name) and all(_SERIAL.fullmatch(cell) for cell, _ in filled):
        return Candidates(column, cells, {}, f"“{filled[0][0]}” is a spreadsheet's code for a date")
    if all(_is_season(cell) for cell, _ in filled):
        return Candidates(column, cells, {}, f"“{filled[0][0]}” could be a month or two years")
    differing = [(cell, each) for cell, each in filled if each.values[0] != each.values[1]]
    doubt = ""
    if len(sides) == 2 and differing:
        cell, each = differing[0]
        if kind == "number" and _shows_thousands(filled):
            sides = [0 if isinstance(each.values[0], int) else 1]
        else:
            doubt = f"“{cell}” could be {each.values[0]} or {each.values[1]}"
    options = {_CONVENTIONS[kind][side]: [each.values[side] for each in meanings] for side in sides}
    return Candidates(column, cells, options, doubt)


def _is_season(cell: str) -> bool:
    """Such as the financial year 2010/11."""
    match = _TWO_YEARS.fullmatch(cell)
    return match is not None and int(match[1]) + 1 == int(match[2])


def _shows_thousands(filled: list[tuple[str, Meaning]]) -> bool:
    """Beside 950, "12,500" is in thousands: with three fixed decimals, 950 would be "950,000"."""
    certain = [each.values[0] for _, each in filled if each.values[0] == each.values[1]]
    doubtful = [each.values for _, each in filled if each.values[0] != each.values[1]]
    sizes = [abs(value) for value in certain if isinstance(value, int) and value]
    if not sizes or max(sizes) >= 1000 or len({type(point) for point, _ in doubtful}) > 1:
        return False
    ends_in_zero = any(isinstance(v, int) and v % 10 == 0 for values in doubtful for v in values)
    return ends_in_zero or max(sizes) >= 100
