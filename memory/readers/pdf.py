"""PDF files."""

from contextlib import closing

import pypdfium2 as pdfium

from memory.readers import limits
from memory.readers.reading import Part, PasswordNeeded, Reading, Source
from projects.errors import Refusal


def read(source: Source) -> Reading:
    parts, pictured = [], []
    try:
        with (
            limits.pdfium_lock,
            closing(pdfium.PdfDocument(source.content, source.password or None)) as pdf,
        ):
            limits.check(len(pdf), limits.MAX_PAGES, "pages")
            for number, page in enumerate(pdf, 1):
                with closing(page), closing(page.get_textpage()) as text_layer:
                    # PDFium puts U+FFFE where it has joined a word that was hyphenated.
                    text = text_layer.get_text_range().replace("\ufffe", "").replace("\0", "")
                    if text.strip():
                        parts.append(Part("\n".join(text.splitlines()), number))
                    elif any(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])):
                        pictured.append(number)
                source.progress(number, len(pdf))
    except pdfium.PdfiumError as error:
        if error.err_code != pdfium.raw.FPDF_ERR_PASSWORD:
            raise Refusal("This PDF is damaged, or is not a PDF.") from error
        if source.password:
            raise PasswordNeeded("That password does not open this PDF.") from error
        raise PasswordNeeded("This PDF is protected by a password.") from error
    if pictured and not parts:
        raise Refusal("This PDF is a scan with no text layer. Run it through OCR first.")
    pages = ", ".join(map(str, pictured))
    return Reading(parts=parts, warning=pages and f"Scanned pages were not read: {pages}.")
