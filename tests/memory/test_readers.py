import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory import readers
from memory.ingestion import split
from memory.readers import Part, Reading, read_pdf, read_text
from projects.errors import Refusal
from tests.support.files import DELIVERY, REPORT, SCAN, STAFFING, pdf

LETTER = "Le café de la gare a reçu 200 chaises.\nLa livraison coûte 1 250 € et arrivera en août."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(encoding, line_end):
    assert read_text(LETTER.replace("\n", line_end).encode(encoding)).parts == [Part(None, LETTER)]


def test_each_page_keeps_its_number_and_scanned_pages_are_reported():
    reading = read_pdf(pdf(STAFFING, SCAN, " ", DELIVERY))
    assert reading.parts == [Part(1, STAFFING), Part(4, DELIVERY)]
    assert reading.warning.endswith("were not read: 2.")


@pytest.mark.parametrize(
    ("read", "content", "cause"),
    [
        (read_pdf, pdf(SCAN), "scan"),
        (read_pdf, pdf(DELIVERY, password="open"), "password"),
        (read_pdf, REPORT[:200], "damaged"),
        (read_text, bytes(range(256)) * 8, "not text"),
    ],
    ids=["scan", "password", "damaged", "binary"],
)
def test_an_unreadable_file_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(Refusal, match=cause):
        read(content)


def test_too_many_pages_are_refused(monkeypatch):
    monkeypatch.setattr(readers, "MAX_PAGES", 1)
    with pytest.raises(Refusal, match="has 2 pages"):
        read_pdf(REPORT)


@given(st.lists(st.integers(0, 6000), max_size=3), st.sampled_from([" ", ". ", "\n", "\n\n"]))
def test_splitting_loses_no_word_and_moves_none_to_another_page(lengths, gap):
    pages = {n: [f"p{n}w{word}" for word in range(length)] for n, length in enumerate(lengths)}
    passages = list(split(Reading([Part(n, gap.join(words)) for n, words in pages.items()])))
    for number, words in pages.items():
        text = " ".join(passage.text for passage in passages if passage.page == number)
        assert set(text.replace(".", " ").split()) == set(words)
