"""What PDFium knows of a page: its words, its rules and its pictures.

It is asked through the C interface and once a word, which keeps a page to milliseconds.
"""

import itertools
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from ctypes import c_double, c_float, c_int, c_uint, create_string_buffer
from dataclasses import dataclass, field
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from memory.readers.pdf.geometry import Frame, Point, Rule, Word, turned

Box = tuple[float, float, float, float]  # left, bottom, right and top, as in the file

_LINE_END_HYPHEN = "\x02"  # PDFium's mark, after which it puts no line break
_WORD = re.compile(rf"[^\s\0{_LINE_END_HYPHEN}]+{_LINE_END_HYPHEN}?")
_DIGIT_AFTER_DIGIT = re.compile(r"(?<=\d)\d")
_BOLD = re.compile(rb"Bold|Black|Demi|-Medi\b|[MF]BX")
_LIGATURES = str.maketrans(
    {"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", _LINE_END_HYPHEN: "-", "\xad": "-"}
    | dict.fromkeys("\uf0a7\uf0b7\uf0d8\uf0fc", "•")  # Word's bullets, in symbol fonts
)
_MOST_PATHS = 5000  # any more make a drawing, not a table
_THICKEST_RULE = 3


@dataclass
class Content:
    words: dict[int, list[Word]]  # by the angle at which they run
    unmapped: int  # words whose font does not say which letters it draws
    rules: list[Rule] = field(default_factory=list)
    pictures: list[Box] = field(default_factory=list)
    most_pixels: int = 0
    paths: int = 0
    text_objects: list[Any] = field(default_factory=list)

    @property
    def texts(self) -> list[str]:
        return [word.text for words in self.words.values() for word in words]

    def frames(self) -> list[Frame]:
        return [
            Frame(words, [(turned(start, angle), turned(end, angle)) for start, end in self.rules])
            for angle, words in sorted(self.words.items(), key=lambda item: -len(item[1]))
        ]


def extract(page: pdfium.PdfPage) -> Content:
    with closing(page.get_textpage()) as text_page:
        content = _words(text_page.raw)
    count = raw.FPDFPage_CountObjects(page.raw)
    for n in range(count):
        _add_object(raw.FPDFPage_GetObject(page.raw, n), pdfium.PdfMatrix(), content)
    return content


def _words(handle: Any) -> Content:
    codes = [raw.FPDFText_GetUnicode(handle, n) for n in range(raw.FPDFText_CountChars(handle))]
    characters = "".join([chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes])
    words, unmapped = defaultdict(list), 0
    x, y, matrix, box = c_double(), c_double(), raw.FS_MATRIX(), raw.FS_RECTF()
    font = create_string_buffer(256)
    for match in _WORD.finditer(characters):
        first = match.start()
        raw.FPDFText_GetMatrix(handle, first, matrix)
        angle = round(math.degrees(math.atan2(-matrix.b, matrix.a)) / 15) * 15 % 360
        size = _size(handle, first, matrix)
        raw.FPDFText_GetCharOrigin(handle, first, x, y)
        start, baseline = turned((x.value, -y.value), angle)
        raw.FPDFText_GetLooseCharBox(handle, match.end() - 1, box)
        ends = turned((box.left, -box.top), angle)[0], turned((box.right, -box.bottom), angle)[0]
        raw.FPDFText_GetFontInfo(handle, first, font, len(font), None)
        unmapped += raw.FPDFText_HasUnicodeMapError(handle, first) == 1
        left, right, is_bold = min(start, *ends), max(start, *ends), bool(_BOLD.search(font.value))
        text = _with_powers_marked(match, handle)
        # PDFium gives a character beyond 16 bits as two.
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        word = Word(text.translate(_LIGATURES), left, right, baseline, size, is_bold, first)
        words[angle].append(word)
    return Content(words, unmapped)


def _size(handle: Any, index: int, matrix: Any) -> float:
    return abs(raw.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.c, matrix.d) or 1.0


def _with_powers_marked(word: re.Match[str], handle: Any) -> str:
    """Or 2.08 with the mark of footnote 3 would be 2.083."""
    if not (digits := list(_DIGIT_AFTER_DIGIT.finditer(word[0]))):
        return word[0]
    matrix = raw.FS_MATRIX()

    def height(n: int) -> float:
        raw.FPDFText_GetMatrix(handle, word.start() + n, matrix)
        return _size(handle, word.start() + n, matrix)

    small = 0.8 * height(digits[0].start() - 1)
    if height(digits[-1].start()) >= small:
        return word[0]
    at = next(digit.start() for digit in digits if height(digit.start()) < small)
    return f"{word[0][:at]}^{word[0][at:]}"


def _add_object(item: Any, outer: pdfium.PdfMatrix, content: Content) -> None:
    kind = raw.FPDFPageObj_GetType(item)
    if kind == raw.FPDF_PAGEOBJ_TEXT:
        content.text_objects.append(item)
    elif kind == raw.FPDF_PAGEOBJ_PATH:
        content.paths += 1
        if content.paths <= _MOST_PATHS:
            content.rules += _rules(item, _matrix(item, outer))
    elif kind == raw.FPDF_PAGEOBJ_IMAGE:
        width, height = c_uint(), c_uint()
        raw.FPDFImageObj_GetImagePixelSize(item, width, height)
        content.most_pixels = max(content.most_pixels, width.value * height.value)
        content.pictures.append(_matrix(item, outer).on_rect(0, 0, 1, 1))
    elif kind == raw.FPDF_PAGEOBJ_FORM:  # PDFium bounds how deep these go
        matrix = _matrix(item, outer)
        for n in range(raw.FPDFFormObj_CountObjects(item)):
            _add_object(raw.FPDFFormObj_GetObject(item, n), matrix, content)


def _matrix(item: Any, outer: pdfium.PdfMatrix) -> pdfium.PdfMatrix:
    matrix = raw.FS_MATRIX()
    raw.FPDFPageObj_GetMatrix(item, matrix)
    return pdfium.PdfMatrix.from_raw(matrix).multiply(outer)


def _rules(path: Any, matrix: pdfium.PdfMatrix) -> Iterator[Rule]:
    """Strokes, and fills thin enough to be taken for them. A wider fill is only shading."""
    fill, is_stroked, x, y = c_int(), c_int(), c_float(), c_float()
    raw.FPDFPath_GetDrawMode(path, fill, is_stroked)
    shapes: list[list[Point]] = [[]]
    for n in range(min(raw.FPDFPath_CountSegments(path), _MOST_PATHS)):
        segment = raw.FPDFPath_GetPathSegment(path, n)
        kind = raw.FPDFPathSegment_GetType(segment)
        if kind == raw.FPDF_SEGMENT_BEZIERTO and not is_stroked.value:
            return
        if kind != raw.FPDF_SEGMENT_LINETO:
            shapes.append([])
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        across, up = matrix.on_point(x.value, y.value)
        shapes[-1].append((across, -up))
    for points in filter(None, shapes):
        thickness = min(max(axis) - min(axis) for axis in zip(*points, strict=True))
        if is_stroked.value or thickness <= _THICKEST_RULE:
            yield from itertools.pairwise(points)
