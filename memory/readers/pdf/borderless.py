"""Tables that are only words in line with each other."""

import re
from collections.abc import Iterator
from itertools import pairwise

from memory.readers.pdf.geometry import Line, Word, unwrapped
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
    fitted = [_fitted(line, columns) for line in lines]
    misfits = fitted.count(None)
    if len(columns) < 2 or count + len(columns) < 5 or misfits > max(len(lines) // 3, count > 2):
        return None
    rows = []
    for line, runs in zip(lines, fitted, strict=True):
        row = [""] * len(columns)
        for run in runs or line.runs:
            column = _overlapped(run, columns)[0]
            row[column] = f"{row[column]} {_LEADER.sub('', run.text)}".strip()
        rows.append(row)
    rows = _with_wrapped_cells_joined(_without_strays(_with_headers_in_place(rows)), lines)
    return rows if _is_table(rows) else None


def _is_table(rows: list[Row]) -> bool:
    """Not a form, a formula, or the labels scattered over a figure."""
    cells = [cell for row in rows for cell in row if cell]
    width = sum(map(any, zip(*rows, strict=True)))
    is_form = sum(row[0].endswith(":") for row in rows) > len(rows) / 2
    is_formula = any(cell.endswith(" =") or cell.startswith("= ") or cell == "=" for cell in cells)
    is_dense = len(cells) >= (0.4 if len(rows) > 4 else 0.7) * width * len(rows)
    return min(len(rows), width) > 1 and is_dense and not (is_form or is_formula)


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


def _fitted(line: Line, columns: list[Span]) -> list[Word] | None:
    """Runs that each lie in one column. Full cells may be little more than a space apart."""
    for runs in (line.runs, line.parted(0.34)):
        if all(len(_overlapped(run, columns)) == 1 for run in runs):
            return runs
    return None


def _overlapped(run: Word, columns: list[Span]) -> list[int]:
    slack = run.size / 4
    return [n for n, (a, b) in enumerate(columns) if run.left < b + slack and run.right > a - slack]


def _with_headers_in_place(rows: list[Row]) -> list[Row]:
    """A name set to the left may miss figures set to the right, and seem a column of its own."""
    header, *body = rows
    has_data = [any(row[n] for row in body) for n in range(len(header))]
    astray = [n for n, name in enumerate(header) if name and not has_data[n]]
    nameless = [n for n, name in enumerate(header) if not name and has_data[n]]
    for old, new in zip(reversed(astray), reversed(nameless), strict=False):
        if abs(old - new) == 1:
            header[old], header[new] = "", header[old]
    return rows


def _without_strays(rows: list[Row]) -> list[Row]:
    """The wide spaces of a justified cell make columns with no name and only a few words."""
    for n in range(len(rows[0]) - 1, 0, -1):
        cells = [row[n] for row in rows if row[n]]
        if not rows[0][n] and len(cells) <= len(rows) / 2 and not any(map(_is_value, cells)):
            for row in rows:
                row[n - 1 : n + 1] = [unwrapped(*row[n - 1 : n + 1])]
    return rows


def _with_wrapped_cells_joined(rows: list[Row], lines: list[Line]) -> list[Row]:
    steps = [b.whole.baseline - a.whole.baseline for a, b in pairwise(lines)]
    between_rows = sorted(steps)[len(steps) * 3 // 4]
    fullest = max(sum(map(bool, row)) for row in rows)
    joined = rows[:1]
    for step, row, line in zip(steps, rows[1:], lines[1:], strict=True):
        cells = [cell for cell in row if cell]
        is_tight = (
            step < 0.85 * between_rows and min(len(cells), sum(map(bool, joined[-1]))) < fullest
        )
        carries_on = (not row[0] or row[0][0].islower()) and len(cells) <= fullest / 2
        has_room = not any(
            _is_value(a) and _is_value(b) for a, b in zip(joined[-1], row, strict=True)
        )
        if (
            step < 1.5 * line.whole.size
            and has_room
            and (is_tight or (carries_on and not any(map(_is_value, cells))))
        ):
            joined[-1] = list(map(unwrapped, joined[-1], row))
        else:
            joined.append(row)
    return joined


def _is_value(cell: str) -> bool:
    return meaning(cell).type in ("number", "date")
