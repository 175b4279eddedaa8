"""A message that keeps to the files that were picked."""

from uuid import uuid4

import pytest
from playwright.sync_api import expect

from memory.models import Document
from tests.support.endpoint import Hangs, council
from tests.support.files import DELIVERY

TENTS = "How many tents did the depot receive?"
OTHER = "The depot received 77 tents from Zanzibar."


@pytest.fixture
def library(api):
    project = api.project()
    files = [api.send_file(project, *file) for file in (("a.txt", DELIVERY), ("b.txt", OTHER))]
    return project, *(api.settled(file.json())["id"] for file in files)


def post(api, thread, documents, key=""):
    message = {"text": TENTS, "documents": documents}
    return api.post(f"threads/{thread}/messages/", json=message, headers={"Idempotency-Key": key})


def test_no_other_file_reaches_the_answer_even_through_an_earlier_turn(api, library, endpoint):
    project, first, second = library
    thread = api.thread(project)
    endpoint.script = council(draft=[OTHER, "340 tents."])
    api.ask(thread, TENTS)
    endpoint.calls.clear()
    run = api.ended(post(api, thread, [first], "once").json()["run"])

    assert (run["documents"], run["answer"]) == ([first], "340 tents [1].")
    assert not any("Zanzibar" in call.text for call in endpoint.calls)
    assert post(api, thread, [first, first], "once").json()["run"] == run["id"]
    assert post(api, thread, [second], "once").status_code == 409


def test_a_file_from_elsewhere_is_refused_like_one_that_does_not_exist(
    hall, api, library, outsider
):
    theirs = outsider.api(hall)
    refusals = [
        post(client, client.thread(), [document])
        for client, document in ((api, str(uuid4())), (api, library[1]), (theirs, library[1]))
    ]
    assert {(each.status_code, each.text) for each in refusals} == {(400, refusals[0].text)}


def test_a_picked_file_that_fails_or_goes_ends_the_run_with_the_reason(
    api, owner, library, endpoint
):
    project, first, second = library
    thread, hang = api.thread(project), Hangs()
    endpoint.script = council(draft=hang)
    ahead = api.say(thread, "Well?")
    runs = [post(api, thread, [document]).json()["run"] for document in (first, second)]
    api.delete(f"documents/{first}/")
    with owner.scope():
        Document.objects.filter(id=second).update(status="failed", error="It is damaged.")
    api.create(f"runs/{ahead}/cancel/")

    assert "has since been removed" in api.ended(runs[0])["error"]
    assert api.ended(runs[1])["error"] == "b.txt could not be read. It is damaged."
    assert "A file since removed" in owner.client.get(owner.page(f"threads/{thread}/")).text


@pytest.mark.browser
def test_a_file_is_found_by_name_picked_and_kept_for_the_follow_up(
    hall, api, owner, library, endpoint, open_page
):
    page = open_page(hall.url + owner.page(f"projects/{library[0]}/"), owner)
    page.locator(".picker summary").click()
    expect(page.locator(".picker li")).to_have_count(2)
    page.get_by_label("Find a file by name").fill("A.T")
    expect(page.locator(".picker li")).to_have_text(["a.txt"])
    page.locator(".picker").get_by_label("a.txt").click()
    page.get_by_label("Your question").fill(TENTS)
    page.keyboard.press("Enter")

    expect(page.get_by_label("Files kept to")).to_have_text("a.txt")
    expect(page.get_by_label("Picked files").get_by_label("a.txt")).to_be_checked()
    page.locator(".picker summary").click()
    expect(page.locator(".picker li")).to_have_text(["b.txt"])
    expect(page.locator(".prose")).to_have_text("An answer.")
    assert "Zanzibar" not in endpoint.asked("draft")[0].text
