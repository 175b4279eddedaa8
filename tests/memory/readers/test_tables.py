"""Tables as people save them. CSV stands in for every format, since all share this code."""

import csv
import json
import pickle
from datetime import date
from io import StringIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.readers import Column, limits
from projects.errors import Refusal, TooLarge
from tests.memory.readers.support import names, passages, reading, table_of, text_of

HEADER = "Date,Item,Amount\n"
BODY = "2024-03-14,Café chairs,1250.5\n2024-03-02,Tents,-814.38\n2024-11-25,Rope,12\n"
CLEAN = HEADER + BODY
ROWS = [
    ["2024-03-14", "Café chairs", 1250.5],
    ["2024-03-02", "Tents", -814.38],
    ["2024-11-25", "Rope", 12],
]
GERMAN = (
    "Date;Item;Amount\n14.03.2024;Café chairs;1.250,50\n"
    "02.03.2024;Tents;-814,38\n25.11.2024;Rope;12\n"
)
SAVED = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", ", "),
    "german": GERMAN,
    "declared": "sep=;\n" + GERMAN,
    "old mac": CLEAN.replace("\n", "\r"),
    "bom": CLEAN.encode("utf-8-sig"),
    "cp1252": GERMAN.encode("cp1252"),
    "utf-16": CLEAN.encode("utf-16"),
    "title": "Stock, by day;;\n;;\n" + GERMAN,
    "details": "Source:,Depot\nExported:,2024-12-01\n" + CLEAN,
    "details apart": "Source:,Depot\nExported:,2024-12-01\n\n" + CLEAN,
    "margins": "".join(f",{line},\n" for line in ["", *CLEAN.splitlines(), ""]),
    "empty rows": CLEAN.replace("\n", "\n\n"),
    "footnotes": CLEAN + "* Not yet audited\n\nSource: the depot\n",
    "total": CLEAN + "Total,,448.12\n",
    "header again": CLEAN.replace("2024-11", HEADER + "2024-11"),
    "units": HEADER + ",,EUR\n" + BODY,
}


def column(*cells):
    found = reading("a.csv", "Key;Value\n" + "".join(f"row;{cell}\n" for cell in cells))
    (table,) = found.tables
    return table.columns[1], [row[1] for row in table.rows], found.warning


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_table_reads_the_same_however_it_was_saved(content):
    table = table_of("stock.csv", content)
    assert names(table) == ["Date", "Item", "Amount"]
    assert [each.type for each in table.columns] == ["date", "text", "number"]
    assert table.rows == ROWS


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        (["1,234.5", "(12)", "−3", "4-", "1e3", "n/a"], [1234.5, -12, -3, -4, 1000, None], ""),
        (["1 234,5", "1.000", "１２"], [1234.5, 1000, 12], ""),
        (["1'234.50", "12,34,567"], [1234.5, 1234567], ""),
        (["$1,234", "5,000", "$(7)", "$—"], [1234, 5000, -7, None], "$"),
        (["1.234,50 €", "-3 €"], [1234.5, -3], "€"),
        (["12,5 %", "(3%)"], [12.5, -3], "%"),
        (["950", "12,500"], [950, 12500], ""),
        (["3 kg", "4.5kg"], [3, 4.5], "kg"),
    ],
)
def test_numbers(cells, values, unit):
    assert column(*cells) == (Column("Value", "number", unit), values, "")


@pytest.mark.parametrize(
    "cells",
    [
        ["14/03/2024", "2/3/2024"],
        ["3/14/24", "3/2/24"],
        ["14 Mar 2024", "2-Mar-24"],
        ["March 14th, 2024", "Sat, 2 March 2024"],
        ["14. März 2024", "2 de marzo de 2024"],
        ["2024年3月14日", "2024/3/2"],
    ],
)
def test_dates(cells):
    assert column(*cells) == (Column("Value", "date"), ["2024-03-14", "2024-03-02"], "")


def test_times_months_and_truths():
    assert column("3/14/2024 2:30 PM")[1] == ["2024-03-14T14:30:00"]
    assert column("2024-03", "Apr 2024")[:2] == (
        Column("Value", "date", "month"),
        ["2024-03-01", "2024-04-01"],
    )
    assert column("TRUE", "no", "")[:2] == (Column("Value", "boolean"), [True, False, None])


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["01/02/2024", "03/04/2024"], "could be 2024-02-01 or 2024-01-02"),
        (["1.234", "5.678"], "could be 1.234 or 1234"),
        (["2009/10", "2010/11"], "a month or two years"),
        (["1,5", "2.5"], "written differently"),
        (["13/01/2024", "01/13/2024"], "written differently"),
        (["$5", "€6"], "different units"),
        (["64", "4K"], "different units"),
        (["1", "2", "about 3"], "“about 3” is not a number"),
    ],
)
def test_a_column_in_doubt_stays_text_and_the_warning_says_why(cells, cause):
    kind, values, warning = column(*cells)
    assert (kind.type, values) == ("text", cells)
    assert "“Value”" in warning
    assert cause in warning


@pytest.mark.parametrize(
    "cell",
    ["00123", "4111111111111111", "+442079460000", "1.2.10", "10.10.10.100", "AMD64", "5²", "NA"],
)
def test_a_label_is_not_taken_for_a_number(cell):
    assert column(cell, cell) == (Column("Value"), [cell, cell], "")


def test_other_columns_settle_a_doubt():
    table = table_of("a.csv", "From;To;Units;Price\n01/02/2024;13/02/2024;1.234;0,5\n")
    assert table.rows == [["2024-02-01", "2024-02-13", 1234, 0.5]]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            "Region,2023,,2024,\n,Q1,Q2,Q1,Q2\nNorth,1,2,3,4\n",
            ["Region", "2023 Q1", "2023 Q2", "2024 Q1", "2024 Q2"],
        ),
        ("Region,Sales,\n,Units,Value\nNorth,1,2\n", ["Region", "Sales Units", "Sales Value"]),
        ("Item,2023,2024\nTents,1500,1700\n", ["Item", "2023", "2024"]),
        ("Ann,1990\nBob,1985\n", ["Column 1", "Column 2"]),
        (",Size,Size\nTent,1,2\n", ["Column 1", "Size", "Size (2)"]),
        ("Amount\n1,5\n2,25\n", ["Amount"]),
    ],
)
def test_headers(content, expected):
    assert names(table_of("a.csv", content)) == expected


@pytest.mark.parametrize(
    "content",
    [
        "Stock\nItem,Count\nTent,3\n\nStaff\nName,Shift\nAnn,Night\n",
        "Item,Count,,Name,Shift\nTent,3,,Ann,Night\n,,,Bob,Day\n",
    ],
    ids=["stacked", "side by side"],
)
def test_a_sheet_may_hold_several_tables(content):
    stock, staff = reading("a.csv", content).tables
    assert (names(stock), stock.rows) == (["Item", "Count"], [["Tent", 3]])
    assert (names(staff), staff.rows[0]) == (["Name", "Shift"], ["Ann", "Night"])


def test_rows_that_only_look_like_totals_or_notes_are_kept():
    table = table_of("a.csv", "Firm,Wells\nShell,40\nBP,12\nTotal,30\nEni,\n")
    assert table.rows[2:] == [["Total", 30], ["Eni", None]]
    assert table_of("a.csv", "Order,Paid\n#1,40\n#2,\n").rows == [["#1", 40], ["#2", None]]


def test_passages_have_the_title_the_header_and_cells_as_written():
    found = passages("a.csv", "Stock\n" + GERMAN + "25.11.2024;Rope;12\n" * 100 + "* Unaudited\n")
    assert len(found) > 1
    assert all(each.text.startswith("Stock\nDate | Item | Amount\n") for each in found)
    assert "02.03.2024 | Tents | -814,38" in found[0].text
    assert found[-1].text.endswith("* Unaudited")


def test_each_passage_of_a_wide_table_names_its_own_columns():
    rows = [["Key", *(f"name{n}" for n in range(300))], ["k", *(f"v{n}" for n in range(300))]]
    (last,) = [
        p.text for p in passages("a.csv", "\n".join(map(",".join, rows))) if "v299" in p.text
    ]
    assert "name299\nk | " in last


def test_an_unclosed_quotation_mark_swallows_no_rows():
    found = reading("a.csv", 'Item,Count\n"Tent,3\nRope,4\nPeg,5\n')
    assert [row[1] for row in found.tables[0].rows] == [3, 4, 5]
    assert "line 2" in found.warning


def test_a_backslash_escapes_a_quotation_mark_only_where_it_must():
    assert table_of("a.csv", 'A,B\n"Say \\"hi\\", go",2\n').rows == [['Say "hi", go', 2]]
    assert table_of("a.csv", 'A,B\n"C:\\",2\n').rows == [["C:\\", 2]]


def test_too_many_cells_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_CELLS", 11)
    with pytest.raises(TooLarge, match="more than 11 cells"):
        reading("a.csv", CLEAN)


@given(
    st.lists(
        st.tuples(st.dates(date(1970, 1, 13), date(2060, 1, 1)), st.integers(-(10**11), 10**11)),
        min_size=1,
    ),
    st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y"]),
    st.sampled_from([",.", ".,", " ,", "'."]),
    st.sampled_from(",;\t"),
)
def test_values_survive_any_local_spelling(records, spelling, marks, separator):
    file = StringIO()
    local = str.maketrans(",.", marks)
    rows = [
        [day.strftime(spelling), f"{cents / 100:,.2f}".translate(local)] for day, cents in records
    ]
    csv.writer(file, delimiter=separator).writerows([["Day", "Sum"], *rows])
    assert table_of("a.csv", file.getvalue()).rows == [
        [str(day), cents / 100] for day, cents in records
    ]


@given(
    st.lists(
        st.lists(
            st.sampled_from(
                ["", "", "Tent", "Total", "2024", "7", "1,5", "(kg)", "* Note", "1/2/2024"]
            ),
            max_size=6,
        ),
        max_size=9,
    )
)
def test_any_grid_keeps_its_cells_and_gives_whole_rows(rows):
    content = "sep=;\n" + "\n".join(map(";".join, rows))
    if not any(map(any, rows)):
        with pytest.raises(Refusal, match="no text"):
            reading("a.csv", content)
        return
    text = text_of("a.csv", content)
    assert all(cell.strip("()") in text for row in rows for cell in row)
    for table in pickle.loads(pickle.dumps(reading("a.csv", content))).tables:
        assert {len(row) for row in json.loads(json.dumps(table.rows))} == {len(set(names(table)))}
