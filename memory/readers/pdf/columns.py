"""Reading order: finds where a page is set in columns, and tells those from a table's."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from statistics import median

from memory.readers.pdf.geometry import Line, Word, lines_of

_MOST_COLUMNS = 8


def in_reading_order(lines: list[Line], depth: int = 0) -> Iterator[list[Line]]:
    """Stretches of lines that are each read from top to bottom."""
    em = median(line.whole.size for line in lines) if lines else 0
    for gutter in _gutters(lines, em) if depth < _MOST_COLUMNS else []:
        bands = [
            (band, is_clear and _are_columns(*_sides(band, gutter)))
            for band, is_clear in _bands(lines, gutter, em)
        ]
        if not any(is_split for _, is_split in bands):
            continue
        for is_split, group in groupby(bands, lambda band: band[1]):
            stretch = [line for band, _ in group for line in band]
            for part in _sides(stretch, gutter) if is_split else [stretch]:
                yield from in_reading_order(part, depth + 1)
        return
    if lines:
        yield lines


def _gutters(lines: list[Line], em: float) -> Iterator[float]:
    """The clearest place before each edge at which long runs of words often begin."""
    margin = min((line.whole.left for line in lines), default=0)
    runs = [run for line in lines for run in line.runs]
    starts = Counter(run.left - run.left % (em / 4) for run in runs if _is_long(run))
    for edge in sorted(x for x, count in starts.most_common(12) if count > 1):
        if edge > margin + 6 * em:
            places = (edge - em * n / 4 for n in (2, 1, 3, 4))
            yield min(places, key=lambda x: sum(run.left < x < run.right for run in runs))


def _bands(lines: list[Line], gutter: float, em: float) -> Iterator[tuple[list[Line], bool]]:
    """Stretches of lines, and whether they leave the gutter clear."""

    def is_clear(line: Line) -> bool:
        return not any(run.left < gutter < run.right for run in line.runs)

    for clear, group in groupby(lines, is_clear):
        band = list(group)
        # A running header or footer has words on both sides, and belongs to neither column.
        gaps = [b.whole.baseline - a.whole.baseline > 2.2 * em for a, b in pairwise(band)]
        start, end = int(gaps[:1] == [True]), len(band) - (len(gaps) > 1 and gaps[-1])
        yield from [(band[:start], False), (band[start:end], clear), (band[end:], False)]


def _sides(lines: list[Line], gutter: float) -> tuple[list[Line], list[Line]]:
    words = [word for line in lines for word in line.words]
    return (
        lines_of(word for word in words if word.left < gutter),
        lines_of(word for word in words if word.left >= gutter),
    )


def _are_columns(left: list[Line], right: list[Line]) -> bool:
    """Both sides are running text; or one is, and the file draws them one after the other."""
    if min(len(left), len(right)) < 2:
        return False
    flows = [_flows(side) for side in (left, right)]
    drawn = sorted((line.whole.order, side is left) for side in (left, right) for line in side)
    switches = sum(a[1] != b[1] for a, b in pairwise(drawn))
    if switches <= 1 + len(drawn) // 20:
        return any(flows) or (_is_mostly_long(left) and _is_mostly_long(right))
    is_by_cell = switches < len(drawn) / 2 and len(left) < 0.75 * len(right)
    return all(flows) and min(len(left), len(right)) > 2 and not is_by_cell


def _flows(lines: list[Line]) -> bool:
    """In running text, many lines begin in the middle of a sentence."""
    starts = [line.whole.text[:1] for line in lines]
    carried_on = sum(start.isalpha() and not start.isupper() for start in starts)
    return _is_mostly_long(lines) and carried_on >= 0.3 * len(lines)


def _is_mostly_long(lines: list[Line]) -> bool:
    return sum(_is_long(line.runs[0]) for line in lines) >= len(lines) / 2


def _is_long(run: Word) -> bool:
    return run.right - run.left >= 8 * run.size and not run.table
