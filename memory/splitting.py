"""Cuts a reading into passages, each small enough to embed whole and to quote in a prompt."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from math import ceil
from typing import NamedTuple

from memory.readers import Part, Reading

# In characters. About 200 tokens, which the encoder reads whole and a CPU model reads quickly.
PASSAGE_SIZE = 900
HEADING_SIZE = 300
_STRETCH = 1.2  # how far a passage may run over, to reach a good place to end
_OVERLAP = 100  # repeated after a cut in mid-sentence, so that no phrase is lost to it

_PARAGRAPH = re.compile(r"\n[ \t]*\n")
# Not after an initial or a short abbreviation, such as "J." or "Dr.".
SENTENCE_END = re.compile(
    r"(?<!\b[A-Z])(?<!\b[A-Z][a-z])[.!?][\"'”’)\]]?\s(?=\s?[^\sa-z])|[。！？।][」』）]?"
)
_LINE = re.compile(r"\n")
_UNWRAPPED_LINE = re.compile(r"\n(?![a-z])")  # a line in lower case continues a sentence
_WORD = re.compile(r"\s")
# Where a passage may end, best first.
_PROSE_ENDS = [_PARAGRAPH, SENTENCE_END, _UNWRAPPED_LINE]
_CODE_ENDS = [re.compile(r"\n\n(?=\S)"), _PARAGRAPH, _LINE]
_ROW_ENDS = [_LINE, SENTENCE_END]
_BLANK_LINES = re.compile(r"\A\s*\n|\A (?! )")


class Excerpt(NamedTuple):
    page: int | None
    sheet: str
    heading: str  # the document's title and the section's, for the search to index with the text
    text: str


def split(reading: Reading) -> Iterator[Excerpt]:
    """A passage never crosses a page, so its page number is true of all of it."""
    section = ""
    for (page, sheet), parts in groupby(reading.parts, lambda part: (part.page, part.sheet)):
        for headings, body in _sections(parts):
            section = headings[-1] if headings else section
            heading = _trail(reading.title, section)
            yield from (Excerpt(page, sheet, heading, text) for text in _passages(headings, body))
            section = next((part.text for part in reversed(body) if part.is_heading), section)


def _sections(parts: Iterable[Part]) -> list[tuple[list[str], list[Part]]]:
    """The text of one page under its headings. One at the very foot stays with the text above."""
    sections: list[tuple[list[str], list[Part]]] = []
    waiting: list[Part] = []
    for part in parts:
        if not part.text.strip():
            continue
        if part.is_heading:
            waiting.append(part)
        elif waiting or not sections:
            sections.append(([heading.text.strip() for heading in waiting], [part]))
            waiting = []
        else:
            sections[-1][1].append(part)
    if sections:
        sections[-1][1].extend(waiting)
    elif waiting:  # all that there is on the page
        sections.append(([waiting[0].text.strip()], waiting[1:]))
    if len(sections) > 1 and not sections[0][0] and _is_scrap(sections[0][1]):
        _, scrap = sections.pop(0)
        sections[0][0][:0] = [part.text.strip() for part in scrap]
    return sections


def _is_scrap(parts: list[Part]) -> bool:
    """Such as a running header, which is no passage by itself."""
    return sum(len(part.text) for part in parts) < 100 and not any(part.header for part in parts)


def _passages(headings: list[str], body: list[Part]) -> Iterator[str]:
    """Joins pieces while they fit, so that a small table stays with the words that introduce it."""
    passage = ""
    for piece, is_heading in _pieces(headings, body):
        is_slight = is_heading and len(piece) <= HEADING_SIZE
        if passage and len(passage) + len(piece) > PASSAGE_SIZE and not is_slight:
            yield passage
            passage = ""
        passage = f"{passage}\n\n{piece}" if passage else piece
    yield passage


def _pieces(headings: list[str], body: list[Part]) -> Iterator[tuple[str, bool]]:
    """Each piece, and whether it is only headings."""
    lead = headings
    if len(listed := "\n\n".join(headings[:-2])) > HEADING_SIZE:  # such as a table of contents
        lead = headings[-2:]
        yield from ((piece, False) for piece in _cut(listed, PASSAGE_SIZE, _PROSE_ENDS))
    for header, group in groupby(body, lambda part: part.header):
        parts = list(group)
        texts = [_trimmed(part.text) for part in parts]
        if header:
            above = "\n\n".join([*(line for line in lead if not header.startswith(line)), ""])
            size = max(PASSAGE_SIZE - len(header), PASSAGE_SIZE // 2)
            for rows in _cut("\n".join(texts), size, _ROW_ENDS):
                yield f"{above}{header}\n{rows}", False
                above = ""
        else:
            text, above = "\n\n".join([*lead, *texts]), "\n\n".join(lead)
            ends = _CODE_ENDS if all(part.is_code for part in parts) else _PROSE_ENDS
            for piece in _cut(text, PASSAGE_SIZE, ends, len(above) + 3):
                yield piece, all(part.is_heading for part in parts)
        lead = []
    if lead:
        yield from ((piece, True) for piece in _cut("\n\n".join(lead), PASSAGE_SIZE, []))


def _cut(text: str, size: int, ends: list[re.Pattern[str]], first_end: int = 0) -> Iterator[str]:
    """Pieces of like length. Each closes at the best kind of end that is near its fair share."""
    start, longest = 0, int(size * _STRETCH)
    while (left := len(text) - start) > longest:
        share = left // ceil(left / size)
        earliest = start + share // 2
        if earliest < first_end < start + size:
            earliest = first_end
        window = (earliest, start + share, min(start + longest, len(text) - share // 2))
        end = resume = next(filter(None, (_nearest(kind, text, *window) for kind in ends)), 0)
        if not end:
            end = _nearest(_WORD, text, *window) or start + share
            back = end - min(_OVERLAP, share // 4)
            resume = _nearest(_WORD, text, back, back, end - 1) or back
        if piece := _trimmed(text[start:end]):
            yield piece
        start = resume
    if piece := _trimmed(text[start:]):
        yield piece


def _nearest(kind: re.Pattern[str], text: str, earliest: int, ideal: int, latest: int) -> int:
    ends = (match.end() for match in kind.finditer(text, earliest, latest))
    return min(ends, key=lambda end: abs(end - ideal), default=0)


def _trimmed(text: str) -> str:
    """Keeps the indentation of the first line."""
    return _BLANK_LINES.sub("", text.rstrip())


def _trail(title: str, section: str) -> str:
    title, section = " ".join(title.split()), " ".join(section.split())
    if not title or section in ("", title):
        return (title or section)[:HEADING_SIZE]
    title = title[: max(HEADING_SIZE - len(section) - 3, HEADING_SIZE // 2)]
    return f"{title} › {section}"[:HEADING_SIZE]
