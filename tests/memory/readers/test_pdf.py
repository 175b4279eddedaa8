import os
import textwrap

import pytest
from fpdf.enums import TextMode
from PIL import Image

from memory.readers import PasswordNeeded, check_limits, limits
from memory.readers.pdf import scans
from projects.errors import Refusal, TooLarge
from tests.memory.readers.support import names, passages, reading, table_of, text_of
from tests.support.files import DELIVERY, REPORT, SCAN, STAFFING, pdf, scan

LEFT = "The convoy left the northern depot at dawn and reached the river " * 5 + "by noon."
RIGHT = "Nobody at the southern store had been told that a delivery was " * 5 + "on its way."
STOCK = [["Item", "Count", "Price"], ["Tents", "340", "$1,250.50"], ["Rope", "", "$2.25"]]


def table(rows, **style):
    def draw(document):
        with document.table(rows, width=120, **style):
            pass

    return draw


def test_each_page_keeps_its_number_and_progress_is_reported():
    reports = []
    found = reading(
        "a.pdf", pdf(STAFFING, SCAN, " ", DELIVERY), progress=lambda *at: reports.append(at)
    )
    assert [(part.page, part.text) for part in found.parts] == [(1, STAFFING), (4, DELIVERY)]
    assert (found.warning, reports) == ("", [(1, 4), (2, 4), (3, 4), (4, 4)])


@pytest.mark.parametrize("turn", [0, 90, 180])
@pytest.mark.parametrize("is_drawn_across", [False, True])
def test_two_columns_are_read_one_after_the_other(is_drawn_across, turn):
    def draw(document):
        lines = [
            (60 + 5 * n, x, line)
            for x, text in [(20, LEFT), (110, RIGHT)]
            for n, line in enumerate(textwrap.wrap(text, 45))
        ]
        with document.rotation(turn, 105, 105):
            document.text(60, 50, DELIVERY)
            for y, x, line in sorted(lines) if is_drawn_across else lines:
                document.text(x, y, line)

    assert " ".join(text_of("a.pdf", pdf(draw)).split()) == f"{DELIVERY} {LEFT} {RIGHT}"


def test_headings_are_told_by_their_type_and_broken_words_are_mended():
    def draw(document):
        for y, size, text in [
            (20, 20, "Depot report"),
            (35, 14, "Deliveries"),
            (45, 11, "The well-kept store received a deli-"),
            (50, 11, "very of tents, all of them well-"),
            (55, 11, "kept too."),
        ]:
            document.set_font(size=size)
            document.text(20, y, text)

    (passage,) = passages("a.pdf", pdf(draw))
    assert passage.heading == "Depot report › Deliveries"
    assert passage.text.endswith("a delivery of tents, all of them well-kept too.")


@pytest.mark.parametrize("borders", ["ALL", "NONE", "HORIZONTAL_LINES"])
def test_tables_with_and_without_rules(borders):
    long = "Blankets of grey wool from the mill at Leeds"
    rows = [*STOCK, [long, "12", "$8.00"], ["Pegs", "900", "$0.10"]]
    found = table_of("a.pdf", pdf(table(rows, borders_layout=borders, line_height=5, padding=2)))
    assert (names(found), found.page) == (STOCK[0], 1)
    assert found.rows == [
        ["Tents", 340, 1250.5],
        ["Rope", None, 2.25],
        [long, 12, 8],
        ["Pegs", 900, 0.1],
    ]


@pytest.mark.parametrize("repeat", [0, 1])
def test_a_table_over_two_pages_is_one_table(repeat):
    rows = [["Item", "Count"], *([f"Crate {n}", str(n)] for n in range(50))]
    content = pdf(table(rows, repeat_headings=repeat))
    assert [row[1] for row in table_of("a.pdf", content).rows] == list(range(50))
    last = passages("a.pdf", content)[-1]
    assert (last.page, last.text.split("\n")[0]) == (2, "Item | Count")


@pytest.mark.parametrize("cost", ["12", "High"])
@pytest.mark.parametrize("repeat", [0, 1])
def test_a_row_that_a_page_break_cuts_is_one_row(repeat, cost):
    header = ["Ref", "Risk", "Cost"]
    first = [header, ["R-1", "Floods", cost], ["R-2", "The tents may", cost]]
    second = [
        *[header] * repeat,
        ["", "come late", ""],
        ["R-3", "Fire", cost],
        ["R-4", "Rats", cost],
    ]
    found = table_of("a.pdf", pdf(table(first), table(second)))
    assert [row[1] for row in found.rows] == ["Floods", "The tents may come late", "Fire", "Rats"]


def test_another_table_at_the_top_of_a_page_is_not_the_rest_of_the_last():
    staff = [["Name", "Shift", "Post"], ["Ann", "Night", "Gate"], ["Bob", "Day", "Store"]]
    assert len(reading("a.pdf", pdf(table(STOCK), table(staff))).tables) == 2


def test_what_was_typed_into_a_form_is_read():
    form = b"""%PDF-1.4
    1 0 obj <</Type/Catalog/Pages 2 0 R/AcroForm<</Fields[4 0 R]>>>> endobj
    2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
    3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 200 99]/Annots[4 0 R]>> endobj
    4 0 obj <</Subtype/Widget/FT/Tx/T(name)/Rect[9 9 109 29]/AP<</N 5 0 R>>>> endobj
    5 0 obj <</Subtype/Form/BBox[0 0 100 20]/Length 36
    /Resources<</Font<</F<</Subtype/Type1/BaseFont/Helvetica>>>>>>>> stream
    BT /F 9 Tf 2 5 Td (Okafor) Tj ET
    endstream endobj
    trailer <</Root 1 0 R>>"""
    assert text_of("a.pdf", form) == "Okafor"


def test_a_footnote_mark_is_not_a_digit():
    def draw(document):
        document.write_html("It costs 2.08<sup>3</sup> now.")

    assert "2.083" not in text_of("a.pdf", pdf(draw))


@pytest.mark.parametrize("turn", [92, 180])
def test_a_scan_is_read_whichever_way_up(turn):
    assert " ".join(text_of("a.pdf", pdf(scan(DELIVERY, turn))).split()) == DELIVERY
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"


def test_a_garbled_text_layer_gives_way_to_the_picture(monkeypatch):
    monkeypatch.setattr(scans, "_LONG_SIDE", 700)  # quicker

    def draw(document):
        document.image(scan(DELIVERY), 0, 40, 210)
        with document.local_context(text_mode=TextMode.INVISIBLE):
            document.text(10, 60, "Tl1e d3p0t rcc;v~d )(4O t&nts ^nd bl@nk#ts " * 2)

    assert " ".join(text_of("a.pdf", pdf(draw)).split()) == DELIVERY


def test_a_page_that_ocr_cannot_read_is_named():
    noise = Image.radial_gradient("L").resize((1000, 300))
    assert reading("a.pdf", pdf(STAFFING, noise)).warning.endswith("could not read them: 2.")


def test_a_protected_file_asks_for_its_password():
    content = pdf(DELIVERY, password="open")
    check_limits("a.pdf", content)
    with pytest.raises(PasswordNeeded, match="is protected"):
        reading("a.pdf", content)
    with pytest.raises(PasswordNeeded, match="does not open"):
        reading("a.pdf", content, password="shut")
    assert reading("a.pdf", content, password="open").parts[0].text == DELIVERY


@pytest.mark.parametrize(
    ("content", "cause"), [(pdf(SCAN), "no text"), (REPORT[:200], "damaged")], ids=["blank", "cut"]
)
def test_an_unreadable_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(Refusal, match=cause):
        reading("a.pdf", content)


def test_limits(monkeypatch):
    monkeypatch.setattr(limits, "MAX_PAGES", 1)
    monkeypatch.setattr(limits, "MAX_PIXELS", 1000)
    with pytest.raises(TooLarge, match="has 2 pages"):
        check_limits("a.pdf", REPORT)
    with pytest.raises(TooLarge, match="1,600 pixels"):
        reading("a.pdf", pdf(SCAN))
