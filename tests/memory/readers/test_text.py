"""Text, code, Markdown, web pages and e-mail."""

import subprocess
import sys
from contextlib import suppress
from email.message import EmailMessage

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.readers import limits, reader_for
from memory.readers.decoding import decode
from projects.errors import Refusal, TooLarge
from tests.memory.readers.support import names, passages, reading, table_of, text_of
from tests.support.files import DELIVERY, REPORT, STAFFING

LETTER = "Le café de la gare a reçu 200 chaises et\nla livraison coûte 1 250 € en août."
PAGE = """<!doctype html><title>Stock | Depot</title><script>track()</script>
<nav>Home</nav><main><h1>Stock</h1><p>The depot <b>received</b>
  340&nbsp;tents.<span hidden>secret</span></p><h2>Steps</h2><ol><li><p>Count</p><li>Sign</ol>
<pre>if x:\n    y()</pre></main><footer>Cookies</footer>"""


def mail(subject, body):
    message = EmailMessage()
    message["From"], message["Subject"] = "Zoë <zoe@example.org>", subject
    message.set_content(body)
    return message


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(encoding, line_end):
    assert text_of("a.txt", LETTER.replace("\n", line_end).encode(encoding)) == LETTER


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("tea,£3.50\ncoffee,£4.10", "cp1252"),
        ("Item,Price\nTea,£3.50\nCoffee,£4.10\nBread,£1.20", "cp1252"),
        ("Name;Betrag\nMüller;3,50 €\nStraße;4,00 €", "cp1252"),
        ("Имя;Город\nИван;Москва", "cp1251"),
        ("名前,住所\n髙橋,名古屋", "cp932"),
    ],
)
def test_a_few_letters_are_enough_to_tell_the_encoding(text, encoding):
    assert text_of("a.log", text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("£3.50", "cp1252"), ("Tea is £3.50.", "cp1252"), ("Jiří žije ve městě Plzeň.", "cp1250")],
)
def test_prose_may_be_in_more_encodings(text, encoding):
    assert text_of("a.txt", text.encode(encoding)) == text


def test_a_page_is_read_in_the_encoding_that_it_declares():
    assert text_of("a.html", "<meta charset=iso-8859-2>Łódź".encode("iso-8859-2")) == "Łódź"


def test_a_coloured_log_is_text_and_a_program_is_not():
    assert text_of("a.log", "\x1b[32mok\x1b[0m\n\x1b[1;31mfailed\x1b[0m\n") == "ok\nfailed"
    with pytest.raises(Refusal, match="not text"):
        reading("a.txt", bytes(range(256)) * 8)


def test_code_keeps_its_indentation_and_whole_lines():
    code = "def count():\n" + "".join(f"    tents += {n}  # Add. Again\n" for n in range(99))
    found = passages("a.py", code)
    assert len(found) > 1
    assert "\n".join(each.text for each in found) == code.rstrip()


def test_json_escapes_become_letters():
    assert text_of("a.json", r'["Zo\u00eb", "\\u00eb \u0022"]') == r'["Zoë", "\\u00eb \u0022"]'


def test_markdown_headings_code_and_tables():
    content = (
        "# Depot\n\nIntro.\n\n## The *stock*\n\n```\n# not a heading\n```\n\n"
        "| Type | 10 |\n|---|--:|\n| List<Tent> | **1,250.5** |\n"
    )
    assert [each.heading for each in passages("a.md", content)] == ["Depot", "Depot › The stock"]
    table = table_of("a.md", content)
    assert (names(table), table.rows) == (["Type", "10"], [["List<Tent>", 1250.5]])


def test_a_web_page_without_the_site_around_it():
    assert [(each.heading, each.text) for each in passages("a.html", PAGE)] == [
        ("Stock", "Stock\n\nThe depot received 340 tents."),
        ("Stock › Steps", "Steps\n\n1. Count\n\n2. Sign\n\nif x:\n    y()"),
    ]


def test_markup_that_changes_what_a_figure_means():
    page = "<ol><li value=7>Pay <del>$10</del> $8 for 10<sup>-3</sup> g<li>Sign</ol>"
    assert text_of("a.html", page) == "7. Pay $8 for 10^-3 g\n8. Sign"


def test_a_web_table_with_merged_cells_inside_a_layout_table():
    table = table_of(
        "a.html",
        "<table><tr><td>Menu<td><table><caption>Sales</caption>"
        "<tr><th rowspan=2>Region<th colspan=2>2024<tr><th>Q1<th>Q2"
        "<tr><td rowspan=2>North<td rowspan=2>1<td>2<tr><td>3</table></table>",
    )
    assert (table.name, names(table)) == ("Sales", ["Region", "2024 Q1", "2024 Q2"])
    assert table.rows == [["North", 1, 2], ["North", None, 3]]


def test_pages_that_cannot_be_read_whole_are_refused():
    with pytest.raises(Refusal, match="until its scripts run"):
        reading("a.html", "<div id=app></div><script src=app.js></script>")
    with pytest.raises(TooLarge, match="nests"):
        reading("a.html", "Start" + "<div>" * 3000 + "End")


def test_an_email_with_its_attachments():
    message = mail("Café stock", "Plain twin")
    message.add_alternative("<p>Rich twin</p>", subtype="html")
    message.add_attachment(REPORT, "application", "pdf", filename="report.pdf")
    message.add_attachment(b"MZ", "application", "octet-stream", filename="setup.exe")
    message.add_attachment(mail("Earlier", "Soup on Fridays."))

    body, first, second, *_, forwarded = passages("a.eml", bytes(message))
    assert body.text == "Café stock\n\nFrom: Zoë <zoe@example.org>\n\nRich twin"
    assert (first.page, first.text) == (1, f"Attachment: report.pdf\n\n{STAFFING}")
    assert (second.heading, second.text) == ("Café stock › Attachment: report.pdf", DELIVERY)
    assert (forwarded.page, forwarded.text[-16:]) == (None, "Soup on Fridays.")
    assert "setup.exe was not read" in reading("a.eml", bytes(message)).warning


@pytest.mark.parametrize("sender", ["a@", '"', "a:;b"])
def test_a_malformed_address_does_not_cost_the_email(sender):
    assert text_of("a.eml", f"From: {sender}\n\nSoup.") == f"From: {sender}\n\nSoup."


def test_emails_within_emails_end_at_a_limit():
    message = mail("Innermost", "Too deep.")
    for _ in range(limits.MAX_ATTACHMENT_DEPTH + 1):
        message, inner = mail("Forwarded", "See below."), message
        message.add_attachment(inner)
    assert "e-mails deep" in reading("a.eml", bytes(message)).warning
    assert "Too deep" not in text_of("a.eml", bytes(message))


def test_an_unknown_type_is_refused_and_an_old_one_says_what_to_do():
    with pytest.raises(Refusal, match="Upload PDF"):
        reader_for("a.exe")
    with pytest.raises(Refusal, match="Save it as DOCX"):
        reader_for("a.doc")


def test_choosing_a_reader_imports_no_parser():
    program = "import sys, memory.readers as r; r.reader_for('a.pdf'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"django", "pypdfium2", "lxml", "babel", "chardet", "numpy"} & set(loaded)


@pytest.mark.parametrize("name", ["a.txt", "a.md", "a.html", "a.csv", "a.eml", "a.json"])
@given(
    st.lists(
        st.sampled_from(
            [
                *'<>"|,;#-\n\n \0é1',
                "<table>",
                "<tr>",
                "<td>",
                "<li>",
                "<h1>",
                "From: ",
                "\\ud800",
                "Tent",
            ]
        ),
        max_size=40,
    )
)
def test_any_text_is_read_or_refused(name, pieces):
    with suppress(Refusal):
        text = text_of(name, "".join(pieces))
        assert text.strip()
        assert b"\0" not in text.encode()


@pytest.mark.parametrize(
    ("encoding", "row"),
    [
        ("cp1252", "Muñoz;Málaga;£3.50"),
        ("cp1250", "Michał;Wrocław;3,50"),
        ("cp1253", "Γιώργος;Θεσσαλονίκη;3,50"),
        ("big5", "林美玲;高雄市;三百五十元"),
    ],
)
def test_a_table_in_a_legacy_code_page_keeps_its_letters(encoding, row):
    table = "name;city;price\n" + f"{row}\n" * 3
    assert decode(table.encode(encoding)) == table
