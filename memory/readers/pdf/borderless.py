"""Tables that are only words in line with each other."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from memory.readers.pdf.geometry import Line, Word
from memory.readers.tables.cells import Row, meaning

Span = tuple[float, float]

_MARKER = re.compile(r"\W|\(?(?:\d{1,2}|[a-z]|[ivx]+)[.)]|\[\w+\]|\d{1,2}(?:\.\d+){2,}\.?|.*:")
_LEADER = re.compile(r"(?: ?\.){4,}")


def find_tables(lines: list[Line]) -> Iterator[Line | list[Row]]:
    """The lines again, with each table in place of the lines that make it up."""
    start = 0
    while start < len(lines):
        end = _end_of_block(lines, start)
        if rows := _rows(lines[start:end]):
            yield rows
        else:
            yield from lines[start:end]
        start = end


def _end_of_block(lines: list[Line], start: int) -> int:
    """Lines with wide gaps, and among them short ones: wrapped cells and the names of sections."""
    if not _is_row(lines[start]):
        return start + 1
    end, widest = start + 1, lines[start]
    for n in range(start + 1, len(lines)):
        line, last = lines[n].whole, lines[n - 1].whole
        step = (line.baseline - last.baseline) / last.size
        if step > 4 or line.size > 1.3 * last.size or any(word.table for word in lines[n].words):
            break
        if _is_row(lines[n]):
            if end - start > 1 and n > end and _is_header(lines[n], widest):
                break
            end, widest = n + 1, max(widest, lines[n], key=lambda each: len(each.runs))
        elif len(_overlapped(line, [(run.left, run.right) for run in widest.runs])) > 1:
            break
        elif (
            n == end and step < 1.5 and (line.left > widest.runs[0].right or line.text[0].islower())
        ):
            end = n + 1
    return end


def _is_row(line: Line) -> bool:
    runs = line.runs
    is_item = len(runs) == 2 and _MARKER.fullmatch(runs[0].text)
    return len(runs) > 1 and not is_item and not any(word.table for word in line.words)


def _is_header(line: Line, other: Line) -> bool:
    """Of a second table, under its own caption."""
    is_words = all(meaning(run.text).type == "text" for run in line.runs)
    return is_words and (line.whole.is_bold or len(line.runs) >= len(other.runs))


def _rows(lines: list[Line]) -> list[Row] | None:
    count = sum(len(line.runs) > 1 for line in lines)
    if count < 2:
        return None
    columns = _columns(lines)
    places = [[_overlapped(run, columns) for run in line.runs] for line in lines]
    misfits = sum(any(len(each) > 1 for each in line) for line in places)
    if len(columns) < 2 or count + len(columns) < 5 or misfits > max(len(lines) // 3, count > 2):
        return None
    rows = []
    for line, found in zip(lines, places, strict=True):
        row = [""] * len(columns)
        for run, (column, *_) in zip(line.runs, found, strict=True):
            row[column] = f"{row[column]} {_LEADER.sub('', run.text)}".strip()
        rows.append(row)
    rows = _unwrapped(_with_headers_in_place(rows), lines)
    return rows if _is_table(rows) else None


def _is_table(rows: list[Row]) -> bool:
    """Not a form, a formula, or the labels scattered over a figure."""
    cells = [cell for row in rows for cell in row if cell]
    width = sum(map(any, zip(*rows, strict=True)))
    is_form = sum(row[0].endswith(":") for row in rows) > len(rows) / 2
    is_formula = any(cell.endswith(" =") or cell.startswith("= ") or cell == "=" for cell in cells)
    is_dense = len(cells) >= (0.4 if len(rows) > 4 else 0.7) * width * len(rows)
    return len(rows) > 1 and is_dense and not (is_form or is_formula)


def _columns(lines: list[Line]) -> list[Span]:
    """The fullest lines set the columns. A run that reaches over two is a merged cell."""
    columns: list[Span] = []
    for line in sorted(lines, key=lambda line: -len(line.runs)):
        for run in line.runs:
            if not (found := _overlapped(run, columns)):
                columns = sorted([*columns, (run.left, run.right)])
            elif len(found) == 1:
                left, right = columns[found[0]]
                columns[found[0]] = (min(left, run.left), max(right, run.right))
    return columns


def _overlapped(run: Word, columns: list[Span]) -> list[int]:
    slack = run.size / 4
    return [n for n, (a, b) in enumerate(columns) if run.left < b + slack and run.right > a - slack]


def _with_headers_in_place(rows: list[Row]) -> list[Row]:
    """A name set to the left may miss figures set to the right, and seem a column of its own."""
    header, *body = rows
    for n, name in enumerate(header):
        if name and not any(row[n] for row in body):
            nameless = [m for m in (n + 1, n - 1) if 0 < m < len(header) and not header[m]]
            if nameless:
                header[n], header[nameless[0]] = "", name
    return rows


def _unwrapped(rows: list[Row], lines: list[Line]) -> list[Row]:
    steps = [b.whole.baseline - a.whole.baseline for a, b in pairwise(lines)]
    fullest = max(sum(map(bool, row)) for row in rows)
    pitch = median(
        [s for s, row in zip(steps, rows[1:], strict=True) if all((row[0], row[-1]))] or steps
    )
    joined = rows[:1]
    for step, row, line in zip(steps, rows[1:], lines[1:], strict=True):
        cells = [cell for cell in row if cell]
        is_words = all(meaning(cell).type == "text" for cell in cells)
        carries_on = not row[0] or row[0][0].islower()
        is_close = step < 1.5 * line.whole.size and len(cells) < fullest
        if (
            is_close
            and is_words
            and (step < 0.85 * pitch or (carries_on and len(cells) <= fullest / 2))
        ):
            joined[-1] = [f"{a} {b}".strip() for a, b in zip(joined[-1], row, strict=True)]
        else:
            joined.append(row)
    return joined
