"""Finds the tables in plain text: with bars, tabs, commas, semicolons or aligned columns."""

import re
from collections.abc import Iterator
from typing import NamedTuple

LONGEST_SECTION = 100  # characters of a line without cells, such as "Current assets:"


class Span(NamedTuple):
    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Row(NamedTuple):
    line: Span
    cells: list[Span]


_CELLS = {
    delimiter: re.compile(
        rf'(?:^|(?<={delimiter})) *(?:"([^"]*)" *(?={delimiter}|$)|([^{delimiter}]*))'
    )
    for delimiter in ("\t", ";", ",")
} | {"|": re.compile(r"(?:^|(?<=\|))()([^|]*)"), "  ": re.compile(r"()(\S+(?: \S+)*)")}
_RULE = re.compile(r"(?=.*--)[-|:=+ \t]+")
_NUMBER = re.compile(r"\W{0,3}\d[\d.,]*\W{0,3}")
_SEPARATING_COMMA = re.compile(r"(?<!\d),|,(?!\d{3}\b)")


def grids(text: str) -> Iterator[list[Row]]:
    lines = [Span(line.start(), line[0].rstrip("\r")) for line in re.finditer(r"(?m)^.*$", text)]
    n = 0
    while n < len(lines):
        end, rows = _grid_at(lines, n)
        if rows:
            yield rows
        n = max(end, n + 1)


def _grid_at(lines: list[Span], first: int) -> tuple[int, list[Row]]:
    for delimiter in ("|", "\t", ";", ",", "  "):
        if delimiter not in lines[first].text.strip(" "):
            continue
        is_certain = delimiter in "|\t"
        if not (is_certain or _begins_grid(lines[first : first + 3], delimiter)):
            continue
        end = first + 1
        while end < len(lines) and _continues(lines[end : end + 3], delimiter):
            end += 1
        rows = [
            _row(line, delimiter) for line in lines[first:end] if not _RULE.fullmatch(line.text)
        ]
        if delimiter == "  " and len(rows[0].cells) < max(len(row.cells) for row in rows):
            rows[0].cells.insert(0, Span(rows[0].line.start, ""))  # nothing marks an empty corner
        return end, rows
    return first, []


def _begins_grid(lines: list[Span], delimiter: str) -> bool:
    """Prose has commas too, but not over a column of numbers."""
    lines = [line for line in lines if not _RULE.fullmatch(line.text)]
    if len(lines) < 2 or (delimiter == "," and not _SEPARATING_COMMA.search(lines[0].text)):
        return False
    header, body = (_row(line, delimiter).cells for line in lines[:2])
    is_aligned = len(body) - len(header) in ((0, 1) if delimiter == "  " else (0,))
    is_terse = all(len(cell.text) < LONGEST_SECTION for cell in header + body)
    has_numbers = any(_NUMBER.fullmatch(cell.text) for cell in body[1:])
    return is_aligned and is_terse and has_numbers and not lines[1].text.endswith(".")


def _continues(lines: list[Span], delimiter: str) -> bool:
    if delimiter not in "|\t":
        return delimiter in lines[0].text.strip() and not lines[0].text.endswith(".")
    for line in lines:
        if delimiter in line.text:
            return True
        if not 0 < len(line.text) <= LONGEST_SECTION:
            break
    return False


def _row(line: Span, delimiter: str) -> Row:
    cells = []
    for match in _CELLS[delimiter].finditer(line.text):
        group = 1 if match[1] else 2
        written = match[group] or ""
        start = match.start(group) if written else match.start()
        indent = len(written) - len(written.lstrip(" *"))
        cells.append(Span(line.start + start + indent, written.strip(" *")))
    is_framed = delimiter == "|" and len(cells) > 2 and not (cells[0].text or cells[-1].text)
    return Row(line, cells[1:-1] if is_framed else cells)
