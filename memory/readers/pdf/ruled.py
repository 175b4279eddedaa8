"""Tables whose cells are drawn."""

import itertools
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memory.readers.pdf.geometry import Frame, Word, lines_of, unwrapped
from memory.readers.tables.cells import Row, meaning, spans_rows

_SLACK = 3  # points by which rules may miss each other
_MOST_RULES = 500


class _Rule(NamedTuple):
    at: float
    start: float
    end: float

    def covers(self, position: float) -> bool:
        return self.start - _SLACK <= position <= self.end + _SLACK


def gather_tables(frame: Frame) -> list[Word]:
    """The frame's words, with those of each ruled table gathered into one."""
    level = _merged(
        _Rule(a[1], *sorted((a[0], b[0]))) for a, b in frame.rules if abs(a[1] - b[1]) < 1
    )
    plumb = _merged(
        _Rule(a[0], *sorted((a[1], b[1]))) for a, b in frame.rules if abs(a[0] - b[0]) < 1
    )
    words = frame.words
    for across, down in _lattices(level, plumb) if len(level) + len(plumb) < _MOST_RULES else []:
        xs, ys = _positions(down, across), _positions(across, down)
        inside, outside = list[Word](), list[Word]()
        for word in words:
            x, y = _centre(word)
            is_inside = xs[0] < x < xs[-1] and ys[0] < y < ys[-1] and not word.table
            (inside if is_inside else outside).append(word)
        rows = _rows(inside, xs, ys, across, down)
        if _is_table(rows):
            first = min(inside, key=lambda word: word.order)
            words = [
                *outside,
                Word(
                    "", xs[0], xs[-1], ys[0] + first.size, first.size, order=first.order, table=rows
                ),
            ]
    return words


def _merged(rules: Iterable[_Rule]) -> list[_Rule]:
    """Joins the pieces in which a rule is drawn."""
    by_position: dict[float, list[_Rule]] = defaultdict(list)
    at = float("-inf")
    for rule in sorted(rule for rule in rules if rule.end - rule.start > _SLACK):
        at = at if rule.at - at <= _SLACK else rule.at
        by_position[at].append(rule._replace(at=at))
    merged: list[_Rule] = []
    for pieces in by_position.values():
        for rule in sorted(pieces):
            if merged and merged[-1].at == rule.at and merged[-1].covers(rule.start):
                merged[-1] = merged[-1]._replace(end=max(merged[-1].end, rule.end))
            else:
                merged.append(rule)
    return merged


def _lattices(level: list[_Rule], plumb: list[_Rule]) -> Iterator[tuple[set[_Rule], set[_Rule]]]:
    """The sets of rules that touch each other."""
    lattices: list[tuple[set[_Rule], set[_Rule]]] = []
    for rule in plumb:
        across = {each for each in level if each.covers(rule.at) and rule.covers(each.at)}
        down, apart = {rule}, []
        for lattice in lattices:
            if lattice[0] & across:
                across, down = across | lattice[0], down | lattice[1]
            else:
                apart.append(lattice)
        lattices = [*apart, (across, down)]
    return (lattice for lattice in lattices if min(map(len, lattice)) >= 3)


def _positions(rules: set[_Rule], crossing: set[_Rule]) -> list[float]:
    """With the ends of the crossing rules, for a table that is open at its sides."""
    inner = sorted({rule.at for rule in rules})
    start, end = min(rule.start for rule in crossing), max(rule.end for rule in crossing)
    return [start] * (start < inner[0] - _SLACK) + inner + [end] * (end > inner[-1] + _SLACK)


def _rows(
    words: list[Word], xs: list[float], ys: list[float], across: set[_Rule], down: set[_Rule]
) -> list[Row]:
    """Where a rule is missing, cells are merged, and their words go to the first of them."""
    owners: dict[tuple[int, int], tuple[int, int]] = {}
    for row, (top, bottom) in enumerate(itertools.pairwise(ys)):
        walls = {rule.at for rule in down if rule.covers((top + bottom) / 2)}
        ceilings = [rule for rule in across if rule.at == top]
        for column, (left, right) in enumerate(itertools.pairwise(xs)):
            owners[row, column] = (row, column)
            if column and left not in walls:
                owners[row, column] = owners[row, column - 1]
            elif row and not any(rule.covers((left + right) / 2) for rule in ceilings):
                owners[row, column] = owners[row - 1, column]
    cells = defaultdict(list)
    for word in words:
        x, y = _centre(word)
        cells[owners[bisect(ys, y) - 1, bisect(xs, x) - 1]].append(word)

    rows: list[Row] = []
    for row in range(len(ys) - 1):
        own = [cells.get((row, column), []) for column in range(len(xs) - 1)]
        for texts in _unstacked(own):
            for column in range(len(texts)):
                above = owners[row, column]
                if above[0] < row and above[1] == column and spans_rows(rows[-1][column]):
                    texts[column] = rows[-1][column]
            rows.append(texts)
    return rows


def _unstacked(cells: list[list[Word]]) -> Iterator[Row]:
    """A statement often has no rules between its rows, so that one cell holds many amounts."""
    stacks = [[line.whole for line in lines_of(words)] for words in cells]
    amounts = [
        s
        for s in stacks
        if len(s) > 1 and all(meaning(w.text).type in ("number", "date", None) for w in s)
    ]
    starts = [word.baseline - word.size / 2 for word in max(amounts, key=len, default=[])][1:]
    for n in range(len(starts) + 1):
        yield [
            unwrapped(*(w.text for w in stack if bisect(starts, w.baseline) == n))
            for stack in stacks
        ]


def _is_table(rows: list[Row]) -> bool:
    """Not the gridlines of a chart, and not boxes around paragraphs."""
    counts = [sum(map(bool, row)) for row in rows]
    longest = max((len(cell) for row in rows for cell in row), default=0)
    return sum(count > 1 for count in counts) >= 2 and longest < 1500


def _centre(word: Word) -> tuple[float, float]:
    return (word.left + word.right) / 2, word.baseline - word.size / 3
