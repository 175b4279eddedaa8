"""Tells a table's titles and header rows from its data."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

from memory.readers.reading import Column
from memory.readers.tables.cells import YEAR, Row, meaning

SAMPLE = 30  # rows, which is enough to see what a column holds
_LONGEST_NAME = 300
_UNIT = re.compile(r"[(\[].{1,20}[)\]]|[^\w\s]{1,3}|°[CF]|[A-Z]{0,2}[$£€¥]\W?(?:000|m|bn|k)")
_SHORT_WORD = re.compile(r"\D{1,12}")
_NAMED_UNIT = re.compile(r"[(\[](?:in )?([%$£¥€₹]|USD|EUR|GBP|JPY|CHF)[)\]]$")


def filled(row: Row) -> list[int]:
    return [index for index, cell in enumerate(row) if cell]


def count_titles(rows: Sequence[Row]) -> int:
    """How many rows stand above the header: titles, and details such as "Source: | Depot"."""
    top = rows[:SAMPLE]
    lone = next((n for n, row in enumerate(top) if len(filled(row)) > 1), 0)
    wide = next((n for n, row in enumerate(top) if len(filled(row)) > 1 and any(row[2:])), 0)
    if wide > lone and is_header(rows[wide], rows[wide + 1 : wide + SAMPLE]):
        is_second_tier = rows[wide][0] in ("", rows[wide - 1][0])
        return wide - is_second_tier
    is_blank_corner = lone == 1 and len(rows[0]) == 2 and not rows[0][0]
    return 0 if is_blank_corner else lone


def is_header(row: Row, body: Sequence[Row]) -> bool:
    """Names are words, or years and dates that stand over something else."""
    kinds = [_kind(cell) for cell in row]
    if "number" in kinds or any(len(cell) > _LONGEST_NAME for cell in row):
        return False
    times = [n for n, kind in enumerate(kinds) if kind in ("year", "date")]
    return not times or any(_usual_kind(body, n) != kinds[n] for n in times)


def count_headers(rows: Sequence[Row]) -> int:
    count = int(is_header(rows[0], rows[1:SAMPLE]))
    while 0 < count < min(4, len(rows) - 1):
        above, row, body = rows[count - 1], rows[count], rows[count + 1 : SAMPLE]
        is_more = _is_units(above, row, body) or _is_tier(above, row, body)
        if not (is_more and is_header(row, body)):
            break
        count += 1
    return count


def name_columns(header: Sequence[Row], body: Sequence[Row], width: int) -> list[Column]:
    """A group's name goes before that of each column under it: "2024 Q1"."""
    units = [""] * width
    if len(header) > 1 and _is_units(header[-2], header[-1], body[:SAMPLE]):
        units = [cell.strip("()[]") if meaning(cell).type else "" for cell in header[-1]]
        header = header[:-1]
    tiers = [list(accumulate(row, _own_or_left)) for row in header[:-1]]
    columns, seen = [], Counter[str]()
    for n in range(width):
        own = header[-1][n] if header else ""
        groups = [tier[n] for tier in tiers] if own else [row[n] for row in header]
        name = " ".join(dict.fromkeys(filter(None, [*groups, own]))) or f"Column {n + 1}"
        while seen[name]:
            seen[name] += 1
            name = f"{name} ({seen[name]})"
        seen[name] = 1
        named = _NAMED_UNIT.search(name)
        columns.append(Column(name, unit=named[1] if named else units[n]))
    return columns


def clashes(row: Row, body: Sequence[Row]) -> bool:
    """Whether the row has words where the body has numbers or dates."""
    return any(
        _kind(cell) == "text" and _usual_kind(body, n) in ("number", "year", "date")
        for n, cell in enumerate(row)
    )


def _own_or_left(left: str, cell: str) -> str:
    return cell or left


def _is_tier(above: Row, row: Row, body: Sequence[Row]) -> bool:
    typed = [n for n in range(len(row)) if _usual_kind(body, n) in ("number", "year", "date")]
    if len(typed) > 1 and all(_kind(row[n]) == "text" for n in typed) and len(body) > 1:
        return True
    gaps = [n for n in range(1, len(row)) if above[n] in ("", above[n - 1])]
    if not gaps or not all(row[n] for n in gaps if any(each[n] for each in body)):
        return False
    has_years = any(_kind(cell) in ("year", "date") for cell in row)
    is_grouping = any(n < filled(above)[-1] for n in gaps) and len(gaps) > 1
    return has_years or is_grouping or clashes(row, body)


def _is_units(above: Row, row: Row, body: Sequence[Row]) -> bool:
    """Short words under the names of numeric columns, and little else."""
    units = [n for n, cell in enumerate(row) if meaning(cell).type and "unit" not in cell.lower()]
    numeric = {n for n in units if _usual_kind(body, n) == "number"}
    return bool(numeric) and all(
        above[n] and (_UNIT.fullmatch(row[n]) or (n in numeric and _SHORT_WORD.fullmatch(row[n])))
        for n in units
    )


def _kind(cell: str) -> str | None:
    return "year" if YEAR.fullmatch(cell) else meaning(cell).type


def _usual_kind(body: Sequence[Row], column: int) -> str | None:
    kinds = Counter(filter(None, (_kind(row[column]) for row in body)))
    return max(kinds, key=kinds.__getitem__, default=None)
