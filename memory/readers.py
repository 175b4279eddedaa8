"""Turns an uploaded file into text, keeping the page of each part."""

import threading
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import PurePath
from typing import NamedTuple

from projects.errors import Refusal

MAX_PAGES = 2000

_pdfium = threading.Lock()  # PDFium is not thread-safe, even across documents


class Part(NamedTuple):
    page: int | None
    text: str


@dataclass(frozen=True)
class Reading:
    parts: list[Part]
    warning: str = ""


def read_text(content: bytes) -> Reading:
    import chardet

    # The two that are left out would read plain ASCII, such as "~{ab~}", as something else.
    encoding = chardet.detect(
        content, max_bytes=len(content), prefer_superset=True, exclude_encodings=["hz", "utf-7"]
    )["encoding"]
    text = content.decode(encoding, "replace") if encoding else ""
    if not text or "\0" in text:
        raise Refusal("This file is not text. If it was renamed, give it back its own extension.")
    return Reading([Part(None, _with_plain_line_ends(text))])


def read_pdf(content: bytes) -> Reading:
    import pypdfium2 as pdfium

    parts, pictured = [], []
    try:
        with _pdfium, closing(pdfium.PdfDocument(content)) as pdf:
            if len(pdf) > MAX_PAGES:
                raise Refusal(f"This PDF has {len(pdf):,} pages; the limit is {MAX_PAGES:,}.")
            for number, page in enumerate(pdf, 1):
                with closing(page), closing(page.get_textpage()) as text_layer:
                    # PDFium puts U+FFFE where it has joined a word that was hyphenated.
                    text = text_layer.get_text_range().replace("\ufffe", "").replace("\0", "")
                    if text.strip():
                        parts.append(Part(number, _with_plain_line_ends(text)))
                    elif any(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])):
                        pictured.append(number)
    except pdfium.PdfiumError as error:
        if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
            raise Refusal("This PDF is protected by a password. Upload an open copy.") from error
        raise Refusal("This PDF is damaged, or is not a PDF.") from error
    if pictured and not parts:
        raise Refusal("This PDF is a scan with no text layer. Run it through OCR first.")
    pages = ", ".join(map(str, pictured))
    return Reading(parts, pages and f"Scanned pages have no text and were not read: {pages}.")


READERS: dict[str, Callable[[bytes], Reading]] = {
    ".txt": read_text,
    ".text": read_text,
    ".md": read_text,
    ".markdown": read_text,
    ".pdf": read_pdf,
}


def reader_for(name: str) -> Callable[[bytes], Reading]:
    reader = READERS.get(PurePath(name).suffix.lower() or ".txt")
    if reader is None:
        raise Refusal(f"{name} cannot be read. Upload text, Markdown or PDF files.")
    return reader


def _with_plain_line_ends(text: str) -> str:
    return "\n".join(text.splitlines())
