"""Documents for the tests to upload."""

from fpdf import FPDF
from PIL import Image

DELIVERY = "The depot received 340 tents and 12,500 blankets on 4 March 2024."
STAFFING = "The night shift is led by Imogen Okafor, who has 7 drivers."
SCAN = object()  # a page that is only a picture


def pdf(*pages, password=None):
    document = FPDF()
    document.set_font("Helvetica", size=11)
    for page in pages:
        document.add_page()
        if page is SCAN:
            document.image(Image.new("L", (40, 40), 128))
        else:
            document.multi_cell(0, 6, page)
    if password:
        document.set_encryption(owner_password=password, user_password=password)
    return bytes(document.output())


REPORT = pdf(STAFFING, DELIVERY)
