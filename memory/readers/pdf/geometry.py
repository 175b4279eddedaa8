"""Words on a page, turned so that they read from the left and `y` grows downwards."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from memory.readers.tables.cells import Row

Point = tuple[float, float]
Rule = tuple[Point, Point]

CELL_GAP = 0.85  # in ems: wider than a space, and narrower than the gap between two columns
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


class Word(NamedTuple):
    """A word, a run of words, or a whole ruled table."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    is_bold: bool = False
    order: int = 0  # in which the file draws it
    table: list[Row] | None = None


@dataclass
class Frame:
    """The words of a page that run in one direction, and the lines drawn among them."""

    words: list[Word]
    rules: list[Rule] = field(default_factory=list)
    is_scanned: bool = False


@dataclass
class Line:
    words: list[Word]  # from the left

    @cached_property
    def runs(self) -> list[Word]:
        """The stretches between wide gaps, such as the cells of a table."""
        return self.parted(CELL_GAP)

    def parted(self, ems: float) -> list[Word]:
        groups = [[self.words[0]]]
        for last, word in pairwise(self.words):
            is_sign = last.text in ("$", "£", "€", "¥") and len(groups[-1]) == 1
            if word.left - last.right > ems * min(word.size, last.size) and not is_sign:
                groups.append([])
            groups[-1].append(word)
        return [joined(group) for group in groups]

    @cached_property
    def whole(self) -> Word:
        return joined(self.words)


def joined(words: Sequence[Word]) -> Word:
    text = " ".join([word.text for word in words]).strip()
    if _RIGHT_TO_LEFT.search(text):
        text = " ".join(word.text for word in sorted(words, key=lambda word: word.order))
    main = max(words, key=lambda word: len(word.text))
    right, is_bold = max([word.right for word in words]), all(word.is_bold for word in words)
    return Word(text, words[0].left, right, main.baseline, main.size, is_bold, words[0].order)


def unwrapped(*lines: str) -> str:
    """The lines of a cell as one. After a hyphen no space was lost."""
    return re.sub(r"(?<=\w-)\n", "", "\n".join(filter(None, lines))).replace("\n", " ")


def lines_of(words: Iterable[Word]) -> list[Line]:
    def groups() -> Iterator[list[Word]]:
        group: list[Word] = []
        for word in sorted(words, key=lambda word: word.baseline):
            if group and word.baseline - group[0].baseline > 0.6 * min(word.size, group[0].size):
                yield group
                group = []
            group.append(word)
        if group:
            yield group

    return [Line(sorted(group, key=lambda word: word.left)) for group in groups()]


def turned(point: Point, degrees: float) -> Point:
    """Where a point lies once the page is turned to make level a line at this angle."""
    if not degrees:
        return point
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return point[0] * cos + point[1] * sin, point[1] * cos - point[0] * sin
