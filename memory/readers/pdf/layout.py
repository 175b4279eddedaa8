"""Sets the words of each page into headings, paragraphs and tables."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from statistics import median_low

from memory.readers.draft import Draft
from memory.readers.pdf.borderless import find_tables
from memory.readers.pdf.columns import in_reading_order
from memory.readers.pdf.geometry import Frame, Line, Word, lines_of
from memory.readers.pdf.ruled import gather_tables
from memory.readers.tables.cells import Row

Block = Word | list[Row]  # a paragraph or a table

_PAGE_NUMBER = re.compile(r"(?:page |- ?)?\d{1,4}(?: ?(?:of|/) ?\d{1,4}| ?-)?", re.IGNORECASE)
_BROKEN_WORD = re.compile(r"\b([^\W\d]+)-\n(\w+)")
_UNSPACED = "\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef"  # Chinese and Japanese
_ITEM = re.compile(r"[-•–*▪●] |\(?\w{1,2}[.)] ")
_MARGINAL = 150  # characters in a running header or footer


class Typesetter:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._vocabulary: set[str] = set()
        self._sizes = Counter[int]()  # the characters in each size of type, so far
        self._ended_in_table = False

    def add_page(self, frames: list[Frame]) -> None:
        resumes, self._ended_in_table = self._ended_in_table, False
        for frame in frames:
            self._vocabulary.update(
                " ".join([word.text for word in frame.words]).lower().replace(",", " ").split()
            )
            body_size, since_table = self._body_size(frame), 0
            for block in self._blocks(frame):
                if isinstance(block, list):
                    self._draft.table(block, resumes=resumes and since_table < _MARGINAL)
                    resumes, since_table, self._ended_in_table = False, 0, True
                    continue
                since_table += len(block.text)
                self._ended_in_table &= since_table < _MARGINAL
                if _is_heading(block, body_size, frame.is_scanned):
                    self._draft.heading(block.text, level=-round(block.size / body_size, 1))
                    resumes = False
                else:
                    self._draft.text(block.text)

    def _body_size(self, frame: Frame) -> int:
        sizes = Counter[int]()
        for word in frame.words:
            sizes[round(word.size)] += len(word.text)
        if not frame.is_scanned:  # whose sizes are in pixels
            self._sizes += sizes
        counts = [sizes] if frame.is_scanned else [sizes, self._sizes]
        return max(1, *(size for each in counts for size, _ in each.most_common(1)))

    def _blocks(self, frame: Frame) -> Iterator[Block]:
        lines = lines_of(gather_tables(frame))
        if len(lines) > 1 and _is_page_number(lines[-1], lines[-2]):
            lines.pop()
        blocks: list[Block] = []
        for column in in_reading_order(lines):
            for n, block in enumerate(_column(column, frame.is_scanned)):
                if not n and blocks and (whole := _carried_over(blocks[-1], block)):
                    blocks[-1] = whole
                else:
                    blocks.append(block)
        for block in blocks:
            if isinstance(block, Word):
                block = block._replace(text=_BROKEN_WORD.sub(self._mend, block.text))
            yield block

    def _mend(self, match: re.Match[str]) -> str:
        """The rest of the document tells "hyphen-ation" from "well-known"."""
        start, end = match[1].lower(), match[2].lower()
        known = self._vocabulary
        is_compound = f"{start}-{end}" in known or (len(start) > 3 and start in known)
        keeps = not match[2][0].islower() or (is_compound and start + end not in known)
        return f"{match[1]}{'-' * keeps}{match[2]}"


def _column(lines: list[Line], is_scanned: bool) -> Iterator[Block]:
    text: list[Word] = []
    for item in find_tables(lines):
        if isinstance(item, Line):
            tables = [word.table for word in item.words if word.table]
            text += [item.whole] if item.whole.text else []
        else:
            tables = [item]
        if tables:
            yield from _paragraphs(text, is_scanned)
            yield from tables
            text = []
    yield from _paragraphs(text, is_scanned)


def _paragraphs(lines: list[Word], is_scanned: bool) -> Iterator[Word]:
    if not lines:
        return
    pitch = median_low([(b.baseline - a.baseline) / b.size for a, b in pairwise(lines)] or [0])
    margin = max(line.right for line in lines)
    pieces, first = [lines[0].text], lines[0]
    for last, line in pairwise(lines):
        is_full = last.right > margin - 6 * last.size and not _ITEM.match(line.text)
        is_wrapped = is_full or line.text[0].islower()
        is_indented = line.left > last.left + 0.8 * line.size and last.text.endswith((".", "。"))
        if (
            line.baseline - last.baseline > min(1.25 * pitch, 2.6) * line.size + 1
            or abs(line.size / last.size - 1) > (0.3 if is_scanned else 0.1)
            or (line.is_bold != last.is_bold and not line.text[0].islower())
            or is_indented
        ):
            yield first._replace(text="".join(pieces))
            pieces, first = [line.text], line
        else:
            pieces += [_joint(last.text, line.text) if is_wrapped else "\n", line.text]
            first = first._replace(is_bold=first.is_bold and line.is_bold)
    yield first._replace(text="".join(pieces))


def _joint(before: str, after: str) -> str:
    if re.fullmatch(f"[{_UNSPACED}]{{2}}", before[-1] + after[0]) or re.search(r"\d-$", before):
        return ""
    return "\n" if re.search(r"\w-$", before[-2:]) else " "


def _carried_over(before: Block, after: Block) -> Word | None:
    """A paragraph that runs from the foot of one column to the head of the next."""
    if isinstance(before, list) or isinstance(after, list) or not after.text[0].islower():
        return None
    return before._replace(text=before.text + _joint(before.text, after.text) + after.text)


def _is_page_number(line: Line, above: Line) -> bool:
    is_apart = line.whole.baseline - above.whole.baseline > 2 * line.whole.size
    return is_apart and len(line.runs) == 1 and bool(_PAGE_NUMBER.fullmatch(line.whole.text))


def _is_heading(paragraph: Word, body_size: float, is_scanned: bool) -> bool:
    text = paragraph.text
    if sum(map(str.isalpha, text)) < 2 or text.endswith((".", ",", ";")) or text.count("\n") > 2:
        return False
    is_large = paragraph.size >= body_size * (1.35 if is_scanned else 1.12)  # OCR's sizes are rough
    return (is_large or paragraph.is_bold) and len(text) <= (
        200 if is_large and not is_scanned else 80
    )
