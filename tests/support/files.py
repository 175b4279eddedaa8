"""Documents for the tests to upload."""

import textwrap
from io import BytesIO

from fpdf import FPDF
from PIL import Image, ImageDraw, ImageFont

DELIVERY = "The depot received 340 tents and 12,500 blankets on 4 March 2024."
STAFFING = "The night shift is led by Imogen Okafor, who has 7 drivers."
SCAN = Image.new("L", (40, 40), 128)  # a picture with nothing to read in it


def scan(text, turn=0):
    """The picture of a sheet of paper, for `pdf`."""
    paper = Image.new("L", (1000, 300), 245)
    lines = "\n".join(textwrap.wrap(text, 50))
    ImageDraw.Draw(paper).text((60, 60), lines, 30, ImageFont.load_default(30), spacing=12)
    return paper.rotate(turn, Image.Resampling.BICUBIC, expand=True, fillcolor=245)


def pdf(*pages, password=None):
    """Each page is a text, a picture, or a function that draws on the document."""
    document = FPDF()
    for page in pages:
        document.set_font("Helvetica", size=11)
        if isinstance(page, Image.Image):
            document.add_page(format=(page.width / 5, page.height / 5))
            document.image(page, 0, 0, document.w, document.h)
            continue
        document.add_page(format="a4")
        if callable(page):
            page(document)
        else:
            document.multi_cell(0, 6, page)
    if password:
        document.set_encryption(owner_password=password, user_password=password)
    return bytes(document.output())


def saved(office_file):
    buffer = BytesIO()
    office_file.save(buffer)
    return buffer.getvalue()


REPORT = pdf(STAFFING, DELIVERY)
