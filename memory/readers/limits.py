"""How much a file may hold, and the checks that need no more than its table of contents."""

import threading
from contextlib import closing, suppress

from projects.errors import TooLarge

MAX_PAGES = 2000

pdfium_lock = threading.Lock()  # PDFium is not thread-safe, even across documents


def check(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise TooLarge(f"This file has {count:,} {things}; the limit is {limit:,}.")


def check_pdf(content: bytes) -> None:
    import pypdfium2 as pdfium

    # A damaged or protected file is for the reader to report.
    with pdfium_lock, suppress(pdfium.PdfiumError), closing(pdfium.PdfDocument(content)) as pdf:
        check(len(pdf), MAX_PAGES, "pages")
