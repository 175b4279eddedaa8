import pytest

from memory.models import Original, Passage
from tests.support.files import DELIVERY, REPORT, pdf


def test_a_passage_is_found_by_meaning_with_its_file_and_page(api):
    project = api.project()
    report = api.upload(project, "report.PDF", REPORT)
    api.upload(project, "notes.md", b"# Lunch\n\nThe canteen serves soup on Fridays.")

    hits = api.search(project, "camping gear and bedding that arrived", k=2)
    assert len(hits) == 2
    assert hits[0]["score"] > hits[1]["score"]
    assert (hits[0]["document"], hits[0]["name"]) == (report["id"], "report.PDF")
    assert (hits[0]["text"], hits[0]["page"]) == (DELIVERY, 2)


def test_search_keeps_to_its_project(api):
    api.upload(api.project(), "report.pdf", REPORT)
    other = api.project()
    assert api.search(other, "tents") == []
    api.upload(other, "notes.txt", b"Soup on Fridays.")
    assert [hit["name"] for hit in api.search(other, "tents")] == ["notes.txt"]


def test_the_end_of_a_long_document_is_searchable(api):
    project = api.project()
    filler = "".join(f"Item {n} was filed as usual. " * 20 + "\n\n" for n in range(140))
    api.upload(project, "long.txt", (filler + DELIVERY).encode())
    assert DELIVERY in api.search(project, "tents and blankets at the depot")[0]["text"]


def test_a_bad_file_fails_with_its_cause_and_the_next_is_read(api):
    project = api.project()
    failed = api.upload(project, "torn.pdf", REPORT[:100])
    assert failed["status"] == "failed"
    assert "damaged" in failed["error"]
    assert api.upload(project, "report.pdf", REPORT)["status"] == "ready"


@pytest.mark.parametrize(
    ("name", "content", "cause"), [("a.exe", b"MZ", "cannot be read"), ("a.txt", b"", "is empty")]
)
def test_what_cannot_be_a_document_is_refused_at_once(api, name, content, cause):
    response = api.send_file(api.project(), name, content)
    assert response.status_code == 400
    assert cause in response.json()["detail"]


def test_the_same_file_twice_is_one_document_and_a_failed_one_is_tried_again(api):
    project = api.project()
    misnamed = api.upload(project, "notes.pdf", b"Soup on Fridays.")
    renamed = api.upload(project, "notes.txt", b"Soup on Fridays.")
    again = api.upload(project, "copy.txt", b"Soup on Fridays.")

    assert (misnamed["status"], renamed["status"]) == ("failed", "ready")
    assert misnamed["id"] == renamed["id"] == again["id"]
    assert len(api.search(project, "soup")) == 1


def test_removing_a_document_removes_its_file_and_passages(api, owner):
    document = api.upload(api.project(), "report.pdf", REPORT)["id"]
    assert owner.client.get(owner.page(f"documents/{document}/download/")).getvalue() == REPORT
    assert api.delete(f"documents/{document}/").status_code == 204
    with owner.scope():
        assert (Passage.objects.count(), Original.objects.count()) == (0, 0)


def test_a_pdf_of_too_many_pages_is_refused_at_once(api):
    response = api.send_file(api.project(), "tome.pdf", pdf(*[""] * 2001))
    assert response.status_code == 413
    assert response.json()["detail"].startswith("tome.pdf: This file has 2,001 pages")
