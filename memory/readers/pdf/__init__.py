"""PDF files: from the text layer where there is a sound one, and otherwise through OCR."""

from collections.abc import Iterator
from contextlib import closing
from itertools import groupby

import pypdfium2 as pdfium

from memory.readers import limits
from memory.readers.draft import Draft
from memory.readers.pdf import layer, scans
from memory.readers.pdf.layout import Typesetter
from memory.readers.reading import PasswordNeeded, Source
from projects.errors import Refusal


def read(source: Source, draft: Draft) -> None:
    typesetter, unread = Typesetter(draft), []
    with limits.pdfium_lock, closing(_open(source)) as pdf:
        limits.check_pages(len(pdf))
        for number in range(1, len(pdf) + 1):
            draft.page = number
            try:
                with closing(_page(pdf, number - 1)) as page:
                    is_read = _add_page(page, typesetter)
            except pdfium.PdfiumError:
                is_read = False
            if not is_read:
                unread.append(number)
            source.progress(number, len(pdf))
    if unread:
        draft.warn(f"These pages are damaged, or OCR could not read them: {_ranges(unread)}.")


def _open(source: Source) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(source.content, source.password or None)
    except pdfium.PdfiumError as error:
        if error.err_code == pdfium.raw.FPDF_ERR_SECURITY:
            raise Refusal("This PDF is locked to a certificate. Upload an open copy.") from error
        if error.err_code != pdfium.raw.FPDF_ERR_PASSWORD:
            raise Refusal("This PDF is damaged, or is not a PDF.") from error
        if source.password:
            raise PasswordNeeded("That password does not open this PDF.") from error
        raise PasswordNeeded("This PDF is protected by a password.") from error


def _page(pdf: pdfium.PdfDocument, index: int) -> pdfium.PdfPage:
    if pdf.get_formtype() != pdfium.raw.FORMTYPE_NONE:
        # What was typed into a form lies over the page, until it is pressed into it.
        with closing(pdf[index]) as page:
            pdfium.raw.FPDFPage_Flatten(page.raw, pdfium.raw.FLAT_NORMALDISPLAY)
    return pdf[index]


def _add_page(page: pdfium.PdfPage, typesetter: Typesetter) -> bool:
    """Returns whether the page was read."""
    content = layer.extract(page)
    is_garbled = scans.is_garbled(content)
    frames = [] if is_garbled else content.frames()
    picture = scans.picture_to_read(page, content, is_garbled)
    if picture is not None:
        from memory.readers.pdf import ocr  # it takes a second and 100 MB to import

        frames += ocr.recognise(picture)
    typesetter.add_page(frames)
    return bool(frames) or (picture is None and not is_garbled)


def _ranges(numbers: list[int]) -> str:
    def spans() -> Iterator[str]:
        for _, group in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
            first, *rest = (number for _, number in group)
            yield f"{first}-{rest[-1]}" if rest else str(first)

    return ", ".join(spans())
