"""Notes, replacements, passwords and removals."""

import random
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import pytest
from django.db import connection

from memory.documents import add_document
from memory.models import Document, Original, Passage, Replacement
from memory.models.documents import MAX_NAME, place, tidy_name
from memory.originals import SLICE_BYTES
from projects.models import Job, Project
from tests.support.files import DELIVERY, REPORT, STAFFING, pdf
from tests.support.hall import eventually

LOCKED = pdf(DELIVERY, password="lantern")
LONG = "".join(f"# Item {n}\n\nFiled.\n\n" for n in range(5000)).encode()  # many quick batches


def replace(api, document, name, content, **fields):
    return api.put(f"documents/{document['id']}/", files={"file": (name, content)}, data=fields)


def replaced(api, document, name, content, **fields):
    return api.settled(replace(api, document, name, content, **fields).raise_for_status().json())


def texts(api, document):
    return [each["text"] for each in api.read(f"documents/{document['id']}/passages/")["results"]]


def download(api, document):
    return api.get(f"documents/{document['id']}/download/").content


def being_indexed(api, project):
    document = api.send_file(project, "long.md", LONG).json()
    eventually(lambda: api.read(f"documents/{document['id']}/")["stage"] == "indexing")
    return document


def test_a_note_is_searchable_and_can_be_edited(api):
    project = api.project()
    note = api.settled(api.create(f"projects/{project}/notes/", title="Rota v1.2", text=STAFFING))
    assert (note["kind"], note["title"], note["text"]) == ("note", "Rota v1.2", STAFFING)

    text = f"{DELIVERY}\n\nCafé 東京"
    api.put(f"documents/{note['id']}/", json={"title": "Stock", "text": text}).raise_for_status()
    assert api.settled(note)["text"] == text
    [hit] = api.search(project, "drivers and tents")
    assert (hit["document"], hit["name"]) == (note["id"], "Stock")
    assert text in hit["text"]


def test_the_same_file_sent_many_times_at_once_is_one_document(api):
    project = api.project()
    with ThreadPoolExecutor(6) as senders:
        sent = list(senders.map(lambda n: api.upload(project, f"{n}.pdf", REPORT), range(6)))
    assert len({document["id"] for document in sent}) == 1
    assert texts(api, sent[0]) == [STAFFING, DELIVERY]


def test_another_file_of_the_same_name_overwrites_nothing(api):
    project = api.project()
    first, second = (api.upload(project, "a.txt", text) for text in (b"Soup.", b"Bread."))
    assert (texts(api, first), texts(api, second)) == (["Soup."], ["Bread."])


def test_a_file_of_several_slices_comes_back_whole(api):
    content = random.Random(0).randbytes(2 * SLICE_BYTES + 1)
    assert download(api, api.upload(api.project(), "noise.pdf", content)) == content


def test_a_replacement_keeps_the_id_and_nothing_else(api, owner):
    project = api.project()
    old = api.upload(project, "report.pdf", REPORT)
    new = replaced(api, old, "menu.txt", b"Soup.")

    assert (new["id"], new["name"], new["size"], new["error"]) == (old["id"], "menu.txt", 5, None)
    assert [hit["text"] for hit in api.search(project, "soup and tents")] == ["Soup."]
    assert download(api, new) == b"Soup."
    with owner.scope():
        assert (Original.objects.count(), Replacement.objects.count()) == (1, 0)


def test_an_unreadable_replacement_loses_nothing(api, owner):
    project = api.project()
    old = api.upload(project, "report.pdf", REPORT)
    kept = replaced(api, old, "torn.pdf", b"%PDF-1.7 and no more")

    assert kept["error"].startswith("torn.pdf has not replaced this. This PDF is damaged")
    assert api.search(project, "tents")[0]["text"] == DELIVERY
    assert download(api, old) == REPORT
    assert api.create(f"documents/{old['id']}/keep/") == old
    with owner.scope():
        assert (Original.objects.count(), Replacement.objects.count()) == (1, 0)


def test_a_replacement_cannot_duplicate_another_document(api):
    project = api.project()
    api.upload(project, "report.pdf", REPORT)
    response = replace(api, api.upload(project, "menu.txt", b"Soup."), "copy.pdf", REPORT)
    assert (response.status_code, "as report.pdf" in response.json()["detail"]) == (409, True)


def test_a_document_is_replaced_in_the_middle_of_indexing(api):
    document = replaced(api, being_indexed(api, api.project()), "menu.txt", b"Soup.")
    assert (document["status"], texts(api, document)) == ("ready", ["Soup."])


def test_a_document_that_was_cut_short_for_an_unreadable_one_is_read_after_all(api):
    document = being_indexed(api, api.project())
    replace(api, document, "torn.pdf", b"%PDF")
    path = f"documents/{document['id']}/"
    going = eventually(lambda: (now := api.read(path))["error"] and now["progress"] and now)
    assert (going["name"], going["stage"]) == ("long.md", "indexing")
    api.delete(path)


def test_a_document_is_removed_in_the_middle_of_indexing(api, owner):
    project = api.project()
    assert api.delete(f"documents/{being_indexed(api, project)['id']}/").status_code == 204
    api.upload(project, "menu.txt", b"Soup.")
    with owner.scope():
        assert (Passage.objects.count(), Original.objects.count()) == (1, 1)
        assert not Job.objects.filter(organisation=owner.organisation, kind="document").exists()


def test_a_protected_pdf_asks_for_its_password_until_it_is_right(api, owner, hall):
    document = api.upload(api.project(), "locked.pdf", LOCKED)
    retry = f"documents/{document['id']}/retry/"
    wrong = api.settled(api.create(retry, password="candle"))
    right = api.settled(api.create(retry, password="lantern"))

    for each in (document, wrong):
        assert (each["status"], each["needs_password"]) == ("failed", True)
        assert "password" in each["error"]
    assert (right["status"], right["needs_password"], right["error"]) == ("ready", False, None)
    assert texts(api, right) == [DELIVERY]
    assert "lantern" not in hall.output
    with owner.scope():
        assert Document.objects.get().sealed_password == ""


def test_a_password_can_come_with_the_upload(api):
    form = {
        "files": {"file": ("a.pdf", pdf(DELIVERY, password=" é "))},
        "data": {"password": " é "},
    }
    sent = api.post(f"projects/{api.project()}/documents/", **form)
    assert texts(api, api.settled(sent.json())) == [DELIVERY]


def test_a_password_is_stored_encrypted(api, owner):
    api.project()
    with owner.scope(), connection.cursor() as cursor:
        document = add_document(Project.objects.get(), "a.pdf", BytesIO(LOCKED), "lantern")
        cursor.execute("SELECT sealed_password, memory_document::text FROM memory_document")
        sealed, row = cursor.fetchone()
    assert sealed
    assert "lantern" not in row
    assert api.settled({"id": document.id})["status"] == "ready"


def test_a_protected_replacement_waits_for_its_password_beside_the_old_file(api):
    old = api.upload(api.project(), "menu.txt", b"Soup.")
    waiting = replaced(api, old, "locked.pdf", LOCKED)
    assert (waiting["status"], waiting["needs_password"]) == ("ready", True)
    assert texts(api, old) == ["Soup."]

    new = api.settled(api.create(f"documents/{old['id']}/retry/", password="lantern"))
    assert (new["name"], texts(api, new)) == ("locked.pdf", [DELIVERY])


def test_a_long_name_keeps_its_extension():
    name = tidy_name("a\n\0" * 500 + ".pdf")
    assert (len(name), name[-4:], name.isprintable()) == (MAX_NAME, ".pdf", True)


@pytest.mark.parametrize(
    ("where", "words"),
    [
        (("a.pdf", 3), "page 3"),
        (("a.PPTX", 3), "slide 3"),
        (("a.xlsx", 2, "Prices"), "sheet Prices"),
        (("a.txt", None), ""),
    ],
)
def test_a_place_is_worded_to_suit_its_file(where, words):
    assert place(*where) == words
