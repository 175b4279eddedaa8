"""How much a file may hold, and the checks that need no more than its table of contents."""

import re
import threading
from contextlib import closing, suppress
from io import BytesIO
from zipfile import BadZipFile, ZipFile

from projects.errors import TooLarge

MAX_PAGES = 2000  # or slides, or sheets
MAX_UNPACKED_BYTES = 500 * 2**20
MAX_PACKED_FILES = 50_000
MAX_CELLS = 5_000_000
MAX_CHARACTERS = 150_000_000
MAX_PIXELS = 200_000_000  # in one picture. An A0 sheet at 300 dpi has 140 million
MAX_ATTACHMENT_DEPTH = 5

pdfium_lock = threading.Lock()  # PDFium is not thread-safe, even across documents


def check_pages(count: int, things: str = "pages") -> None:
    if count > MAX_PAGES:
        raise TooLarge(f"This file has {count:,} {things}; the limit is {MAX_PAGES:,}.")


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise TooLarge(f"This file's tables have more than {MAX_CELLS:,} cells. Split it up.")


def check_characters(count: int) -> None:
    if count > MAX_CHARACTERS:
        raise TooLarge(f"This file has more than {MAX_CHARACTERS:,} characters. Split it up.")


def check_pixels(count: int) -> None:
    if count > MAX_PIXELS:
        raise TooLarge(f"A picture in this file has {count:,} pixels; the limit is {MAX_PIXELS:,}.")


def check_pdf(content: bytes) -> None:
    import pypdfium2 as pdfium

    # A damaged or protected file is for the reader to report.
    with pdfium_lock, suppress(pdfium.PdfiumError), closing(pdfium.PdfDocument(content)) as pdf:
        check_pages(len(pdf))


def check_zip(content: bytes) -> None:
    """The sizes that an archive declares can be trusted: `zipfile` unpacks no more than them."""
    with (
        suppress(BadZipFile, ValueError, NotImplementedError),
        ZipFile(BytesIO(content)) as archive,
    ):
        files = archive.infolist()
        if len(files) > MAX_PACKED_FILES:
            raise TooLarge(
                f"This file has {len(files):,} parts; the limit is {MAX_PACKED_FILES:,}."
            )
        if (size := sum(file.file_size for file in files)) > MAX_UNPACKED_BYTES:
            limit = MAX_UNPACKED_BYTES >> 20
            raise TooLarge(f"This file unpacks to {size >> 20:,} MB; the limit is {limit} MB.")
        for things, folder in [("slides", "ppt/slides"), ("sheets", "xl/worksheets")]:
            pattern = re.compile(rf"{folder}/[^/]+\.xml")
            check_pages(sum(bool(pattern.fullmatch(file.filename)) for file in files), things)
