"""Decides which pages need OCR, which takes seconds where the text layer takes milliseconds."""

import re
import unicodedata

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray

from memory.readers import limits
from memory.readers.pdf.geometry import turned
from memory.readers.pdf.layer import Content

Picture = NDArray[np.uint8]

_LONG_SIDE = 2000  # pixels, which is about 170 dpi for A4
_FEW_CHARACTERS = 200  # a stamp, a caption or a running header
_MARGIN = 0.12
_NOT_LETTERS = re.compile("[\x01-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_FIGURE = re.compile(r"\W{0,2}[A-Z]{0,4}-?\d[\d.,:/-]*\w{0,3}\W{0,2}")


def is_garbled(content: Content) -> bool:
    """A font without a table of its letters gives rubbish, and so does a poor scanner's OCR."""
    texts = content.texts
    characters = "".join(texts)
    if len(_NOT_LETTERS.findall(characters)) > 0.1 * len(characters):
        return True
    if not content.pictures and content.unmapped <= len(texts) / 2:
        return False
    return sum(len(text) for text in texts if _is_plausible(text)) < 0.4 * len(
        characters.replace(".", "")
    )


def picture_to_read(page: pdfium.PdfPage, content: Content, is_garbled: bool) -> Picture | None:
    """The page without its sound text, if what is left may be writing."""
    width, height = page.get_size()
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in content.pictures)
    cover = min(area / (width * height), 1)
    characters = sum(map(len, content.texts))
    if not characters:
        is_wanted = bool(content.pictures or content.paths > 20)  # letters may be drawn as shapes
    else:
        is_wanted = cover >= 0.2 and _characters_on_pictures(page, content) < _FEW_CHARACTERS
    if not (is_wanted or is_garbled):
        return None

    limits.check_pixels(content.most_pixels)
    if not is_garbled:
        for item in content.text_objects:
            pdfium.raw.FPDFPageObj_SetIsActive(item, False)
    picture: Picture = page.render(scale=_LONG_SIDE / max(width, height)).to_numpy().copy()
    grey = picture[::2, ::2, 1]
    is_blank = np.ptp(grey) < 20
    is_photograph = characters >= _FEW_CHARACTERS and (grey < 170).mean() > 0.4 * cover
    return None if is_blank or (is_photograph and not is_garbled) else picture


def _characters_on_pictures(page: pdfium.PdfPage, content: Content) -> int:
    """Not counting the head and foot of the page, where archives stamp their scans."""
    _, foot, _, head = page.get_bbox()
    margin, count = _MARGIN * (head - foot), 0
    largest = sorted(content.pictures, key=lambda box: (box[0] - box[2]) * (box[3] - box[1]))[:50]
    for angle, words in content.words.items():
        for word in words:
            x, y = turned((word.left, word.baseline), -angle)
            if foot + margin < -y < head - margin and any(
                left <= x <= right and bottom <= -y <= top for left, bottom, right, top in largest
            ):
                count += len(word.text)
    return count


def _is_plausible(text: str) -> bool:
    """A figure, or a word with a vowel and ordinary capitals, or any script but Latin."""
    letters = re.sub(r"^\W{1,2}|[-'’./]|\W{1,3}$", "", text)
    if _FIGURE.fullmatch(text) or any(letter > "\u036f" and letter.isalpha() for letter in letters):
        return True
    is_cased = letters.isupper() or letters[1:].islower() or len(letters) == 1
    has_vowel = re.search("[aeiouy]", unicodedata.normalize("NFD", letters.lower()))
    is_mojibake = len(letters) > 3 and not re.search("[a-zA-Z]", letters)
    return letters.isalpha() and is_cased and bool(has_vowel) and not is_mojibake
