from datetime import date
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import docx
import openpyxl
import pptx
import pytest
import xlwt
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from memory.readers import Column, check_limits, limits
from memory.readers.tables.display import displayed
from projects.errors import Refusal, TooLarge
from tests.memory.readers.support import names, passages, reading, table_of, text_of
from tests.support.files import DELIVERY, STAFFING, saved

NAMESPACES = (
    'xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    ' xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    ' xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)
FORMATS = ["General", "yyyy-mm-dd", '#,##0.00\\ "€"', "0%", "00000"]
SHEET = [
    ["Region", "Day", "Sum", "Share", "Postcode"],
    ["North", date(2024, 2, 1), 1250.5, 0.153, 1067],
    [None, date(2024, 3, 4), 1.234, 0.07, 80331],
]


def word(paragraph):
    document = docx.Document()
    document.element.body.insert(0, parse_xml(f"<p {NAMESPACES}>{paragraph}</p>"))
    return document


def run(text):
    return f'<r><t xml:space="preserve">{text}</t></r>'


def xlsx():
    book = openpyxl.Workbook()
    sheet = book.create_sheet("Sales")
    for row in SHEET:
        sheet.append(row)
        for cell, style in zip(sheet[sheet.max_row], FORMATS, strict=True):
            cell.number_format = style
    sheet.merge_cells("A2:A3")
    return saved(book)


def xls():
    book = xlwt.Workbook()
    book.add_sheet("Empty")
    sheet = book.add_sheet("Sales", cell_overwrite_ok=True)
    for n, row in enumerate(SHEET):
        for m, (value, style) in enumerate(zip(row, FORMATS, strict=True)):
            sheet.write(n, m, value, xlwt.easyxf(num_format_str=style))
    sheet.write_merge(1, 2, 0, 0, "North")
    return saved(book)


def test_word_headings_numbers_tables_and_headers():
    document = docx.Document()
    document.add_heading("Handbook", 0)
    document.add_heading("Stock", 1)
    for text in (DELIVERY, STAFFING):
        document.add_paragraph(text, "List Number")
    table = document.add_table(3, 2)
    for cell, text in zip(table._cells, ["Region", "Tents", "North", "3", "", "4"], strict=True):
        cell.text = text
    table.cell(1, 0).merge(table.cell(2, 0))
    document.sections[0].header.paragraphs[0].text = "Confidential"

    (passage,) = passages("a.docx", saved(document))
    assert passage.heading == "Handbook › Stock"
    assert f"1. {DELIVERY}\n\n2. {STAFFING}" in passage.text
    assert passage.text.endswith("Header: Confidential")
    assert table_of("a.docx", saved(document)).rows == [["North", 3], ["North", 4]]


def test_word_is_read_with_its_tracked_changes_accepted():
    document = word(
        f"{run('We have')}{run(' ')}<del><r><delText>3</delText></r></del><ins>{run('4')}</ins>"
        f"<moveFrom>{run('gone')}</moveFrom><r><instrText>PAGE</instrText></r>"
        f"<r><rPr><vanish/></rPr><t>hidden</t></r><hyperlink>{run(' tents')}</hyperlink>"
    )
    assert text_of("a.docx", saved(document)) == "We have 4 tents"


def test_word_text_boxes_and_footnotes_follow_their_paragraph_once():
    box = f"<txbxContent><p>{run('Boxed')}</p></txbxContent>"
    document = word(
        f'{run("Body")}<r><footnoteReference w:id="2"/></r><r><mc:AlternateContent>'
        f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></mc:AlternateContent></r>"
    )
    xml = f'<footnotes {NAMESPACES}><footnote w:id="2"><p>{run("Small")}</p></footnote></footnotes>'
    notes = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, xml.encode())
    document.part.relate_to(notes, RELATIONSHIP_TYPE.FOOTNOTES)
    assert text_of("a.docx", saved(document)) == "Body\n\nBoxed\n\nNote: Small"


def test_slides_with_groups_notes_tables_and_charts():
    deck = pptx.Presentation()
    first, second = (deck.slides.add_slide(deck.slide_layouts[5]) for _ in range(2))
    first.shapes.title.text, second.shapes.title.text = "Depot", "Figures"
    first.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = DELIVERY
    first.notes_slide.notes_text_frame.text = STAFFING
    cells = second.shapes.add_table(2, 2, 0, 0, 9, 9).table.iter_cells()
    for cell, text in zip(cells, ["Item", "Count", "Tents", "340"], strict=True):
        cell.text = text
    data = CategoryChartData(number_format="0%")
    data.categories = ["North", "South"]
    data.add_series("Share", [0.25, None])
    second.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 10, 9, 9, data)

    one, two = passages("a.pptx", saved(deck))
    assert (one.page, one.text) == (1, f"Depot\n\n{DELIVERY}\n\nNotes: {STAFFING}")
    assert (two.page, two.heading) == (2, "Depot › Figures")
    table, chart = reading("a.pptx", saved(deck)).tables
    assert (table.rows, chart.rows) == ([["Tents", 340]], [["North", 25], ["South", None]])


@pytest.mark.parametrize(
    ("value", "style", "shown"),
    [(600001, r"000\-0000", "060-0001"), (5, '"INV-"0000', "INV-0005"), (1234, "00", "1234")],
)
def test_an_identifier_is_the_text_that_its_format_shows(value, style, shown):
    cell = displayed(value, style)
    assert (cell, type(cell)) == (shown, str)


@pytest.mark.parametrize(("name", "make"), [("a.xlsx", xlsx), ("a.xls", xls)])
def test_a_workbook_gives_exact_values_and_shows_them_as_formatted(name, make):
    table = table_of(name, make())
    assert (table.page, table.sheet, names(table)) == (2, "Sales", SHEET[0])
    assert table.columns[2:4] == [Column("Sum", "number", "€"), Column("Share", "number", "%")]
    assert table.rows == [
        ["North", "2024-02-01", 1250.5, 15.3, "01067"],
        ["North", "2024-03-04", 1.234, 7, "80331"],
    ]
    (passage,) = passages(name, make())
    assert (passage.page, passage.sheet) == (2, "Sales")
    assert "North | 2024-02-01 | 1,250.50 € | 15% | 01067" in passage.text


def test_formulas_that_were_never_calculated_are_reported():
    book = openpyxl.Workbook()
    book.active.append(["Tents", "=1+1"])
    assert "no saved result" in reading("a.xlsx", saved(book)).warning


@pytest.mark.parametrize(
    "content", ["Item\tCount\nTents\t3\n", "<table><tr><th>Item<th>Count<tr><td>Tents<td>3"]
)
def test_an_export_that_only_calls_itself_xls(content):
    assert table_of("a.xls", content).rows == [["Tents", 3]]


def test_a_stray_cell_in_the_far_corner_is_refused_without_filling_the_sheet():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD9000"] = "x"
    with pytest.raises(TooLarge, match="cells"):
        reading("a.xlsx", saved(book))


@pytest.mark.parametrize("name", ["a.docx", "a.pptx", "a.xlsx"])
def test_damaged_and_protected_files_are_refused(name):
    with pytest.raises(Refusal, match="damaged"):
        reading(name, xlsx()[:900])
    with pytest.raises(Refusal, match="password"):
        reading(name, b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"))


@pytest.mark.parametrize(
    ("limit", "cause"),
    [
        ("MAX_UNPACKED_BYTES", "unpacks to"),
        ("MAX_PAGES", "3 slides"),
        ("MAX_PACKED_FILES", "3 parts"),
    ],
)
def test_limits_are_checked_without_unpacking(monkeypatch, limit, cause):
    with ZipFile(buffer := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for n in range(3):
            archive.writestr(f"ppt/slides/slide{n}.xml", "not even XML")
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(TooLarge, match=cause):
        check_limits("a.pptx", buffer.getvalue())
