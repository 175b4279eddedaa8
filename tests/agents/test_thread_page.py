from uuid import uuid4

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.support.endpoint import council
from tests.support.files import DELIVERY, REPORT
from tests.support.sockets import open_socket

MARKUP = "<script>alert(1)</script>"


def test_markup_from_people_documents_and_models_stays_text(api, owner, endpoint):
    endpoint.script = council(draft=f"The depot received 340 tents. {MARKUP}")
    endpoint.prophecy = "<script>"
    project = api.create("projects/", name=MARKUP)["id"]
    api.upload(project, "<script>.txt", f"{DELIVERY} {MARKUP}".encode())
    thread = api.thread(project)
    run = api.ask(thread, f"How many tents did the depot receive? {MARKUP}")["id"]

    for path in ("", f"projects/{project}/", f"threads/{thread}/", f"runs/{run}/citations/1/"):
        page = owner.client.get(owner.page(path)).text
        assert "&lt;script&gt;" in page
        assert "<script>" not in page


def test_a_citation_still_opens_after_its_document_is_removed(api, owner, endpoint):
    endpoint.script = council(draft="340 tents.")
    project = api.project()
    document = api.upload(project, "report.pdf", REPORT)["id"]
    run = api.ask(api.thread(project), "How many tents did the depot receive?")["id"]
    api.delete(f"documents/{document}/")

    page = owner.client.get(owner.page(f"runs/{run}/citations/1/")).text
    assert f"<mark>{DELIVERY}</mark>" in page
    assert "has since been removed" in page
    assert owner.client.get(owner.page(f"runs/{run}/citations/2/")).status_code == 404


def test_a_form_sent_twice_opens_one_thread_and_an_empty_one_opens_none(api, owner):
    project = api.project()
    path, form = owner.page(f"projects/{project}/threads/"), {"text": "Why?", "key": uuid4()}
    assert len({owner.client.post(path, form)["HX-Redirect"] for _ in range(2)}) == 1
    assert owner.client.post(path, {"text": " ", "key": uuid4()}).status_code == 400

    (thread,) = api.read(f"projects/{project}/threads/")["results"]
    (message, *_) = api.read(f"threads/{thread['id']}/messages/")["results"]
    assert api.ended(message["run"])["status"] == "done"
    assert thread["title"] == "Why?"


def test_the_number_of_queries_does_not_grow_with_the_thread(api, owner):
    thread, counts = api.thread(team="solo"), []
    for _ in range(3):
        api.ask(thread)
        with CaptureQueriesContext(connection) as queries:
            owner.client.get(owner.page(f"threads/{thread}/"))
        counts.append(len(queries))
    assert len(set(counts)) == 1


@pytest.mark.parametrize("origin", ["http://127.0.0.1:1", "https://example.org"])
def test_another_site_cannot_open_the_socket_with_our_cookie(hall, api, owner, origin):
    with pytest.raises(InvalidStatus, match="403"):
        open_socket(hall, owner, owner.page(f"threads/{api.thread()}/live/"), origin)


@pytest.mark.parametrize(
    "leave", [lambda person: person.membership.delete(), lambda person: person.client.logout()]
)
def test_a_socket_ends_with_its_membership_or_session(hall, api, owner, leave):
    with open_socket(hall, owner, owner.page(f"threads/{api.thread()}/live/")) as socket:
        assert "Sibyl" in socket.recv(60)
        leave(owner)
        with pytest.raises(ConnectionClosed):
            socket.recv(60)
