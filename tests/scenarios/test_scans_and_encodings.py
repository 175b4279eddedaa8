"""Scans and files in other encodings give the right text. None is ready while empty or garbled."""

import pytest

from tests.support.files import DELIVERY, SCAN, STAFFING, pdf, scan

PRICES = "Artikel;Preis\r\nStühle für das Café;814,38 €\r\n"


def texts(api, project, query):
    return {(hit["page"], " ".join(hit["text"].split())) for hit in api.search(project, query)}


def stamped_scan(document):
    document.text(10, 10, "Received 5 March")
    document.image(scan(DELIVERY), 0, 40, 210)


@pytest.mark.parametrize(
    ("pages", "expected"),
    [
        ([scan(DELIVERY)], {(1, DELIVERY)}),
        ([STAFFING, stamped_scan], {(1, STAFFING), (2, f"Received 5 March {DELIVERY}")}),
    ],
    ids=["scanned", "part-scanned"],
)
def test_scanned_pages_are_read(api, pages, expected):
    project = api.project()
    document = api.upload(project, "report.pdf", pdf(*pages))
    assert (document["status"], document["warning"]) == ("ready", "")
    assert texts(api, project, "tents and drivers") == expected


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_table_is_read_in_its_own_encoding(api, encoding):
    project = api.project()
    assert api.upload(project, "prices.csv", PRICES.encode(encoding))["status"] == "ready"
    assert texts(api, project, "Stühle") == {
        (None, "Artikel | Preis Stühle für das Café | 814,38 €")
    }


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [("blank.pdf", pdf(SCAN), "no text"), ("noise.csv", bytes(range(256)) * 8, "not text")],
    ids=["blank", "noise"],
)
def test_a_file_with_nothing_to_read_fails(api, name, content, cause):
    document = api.upload(api.project(), name, content)
    assert document["status"] == "failed"
    assert cause in document["error"]
