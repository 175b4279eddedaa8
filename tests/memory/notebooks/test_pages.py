import pytest
from playwright.sync_api import expect

from tests.support.notebooks import texts

MARKUP = "<script>alert(1)</script>"


def test_an_admin_adds_edits_and_erases_through_the_api(api):
    project = api.project()
    note = api.write_note(project, "ada", "episode", "The van is blue.")
    address = f"projects/{project}/notebooks/ada/notes/{note['id']}/"

    assert api.patch(address, json={"kind": "rule"}).json()["text"] == "The van is blue."
    assert api.patch(address, json={"text": "Drive slowly."}).json() == api.read(address)
    assert api.get(address.replace("/ada/", "/nyx/")).status_code == 404
    counts = {
        each["citizen"]: each["notes"]
        for each in api.read(f"projects/{project}/notebooks/")["results"]
    }
    assert counts == {"sibyl": 0, "ada": 1, "thoth": 0, "hepha": 0, "nyx": 0}
    assert (api.delete(address).status_code, texts(api, project, "ada")) == (204, [])


@pytest.mark.parametrize(
    ("kind", "text", "cause"),
    [
        ("role", "Another.", "already has a role"),
        ("rule", "x" * 1500, "3,000 characters together"),
        ("episode", "x" * 2001, "2000 characters"),
        ("episode", " ", "blank"),
        ("episode", "\0", "Null"),
        ("dream", "Fly.", "not a valid choice"),
    ],
    ids=lambda value: repr(value[:10]),
)
def test_a_bad_note_is_refused_with_the_cause(api, kind, text, cause):
    project = api.project()
    api.write_note(project, "ada", "role", "x" * 2000)
    refused = api.post(
        f"projects/{project}/notebooks/ada/notes/", json={"kind": kind, "text": text}
    )
    assert refused.is_client_error
    assert cause in refused.text


def test_a_plain_member_can_neither_read_nor_change_a_notebook(api, owner):
    project = api.project()
    note = f"thoth/notes/{api.write_note(project, 'thoth', 'rule', 'Be brief.')['id']}/"
    owner.membership.role = "member"
    owner.membership.save()

    for method, path in [
        ("get", ""),
        ("get", "thoth/notes/"),
        ("post", "thoth/notes/"),
        ("get", note),
        ("patch", note),
        ("delete", note),
        ("delete", "thoth/"),
    ]:
        assert api.request(method, f"projects/{project}/notebooks/{path}").status_code == 403
    for method, path in [
        ("get", ""),
        ("get", "thoth/"),
        ("post", "thoth/notes/"),
        ("post", note),
        ("delete", note),
        ("post", "thoth/erase/"),
    ]:
        page = owner.page(f"projects/{project}/notebooks/{path}")
        assert getattr(owner.client, method)(page).status_code == 403
    assert "Notebooks" not in owner.client.get(owner.page(f"projects/{project}/")).text


@pytest.mark.browser
def test_from_a_closed_thread_to_an_erased_notebook(hall, api, owner, open_page):
    project = api.project()
    thread = api.thread(project)
    api.ask(thread, f"The van is {MARKUP} blue.")
    page = open_page(hall.url + owner.page(f"threads/{thread}/"), owner)
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Close thread").click()
    expect(page.locator("#closing")).to_contain_text("This thread is closed")

    page.goto(hall.url + owner.page(f"projects/{project}/"))
    page.get_by_role("link", name="Notebooks").click()
    page.get_by_role("link", name="Thoth").click()
    notes = page.locator(".notebook li > p")
    expect(notes).to_have_text([f"The van is {MARKUP} blue."])
    page.locator("summary", has_text="Edit").click()
    page.locator(".notebook textarea").fill("The van is red.")
    page.get_by_role("button", name="Save").click()
    expect(notes).to_have_text(["The van is red."])
    page.wait_for_load_state()
    page.locator("aside textarea").fill("Be brief.")
    page.get_by_role("button", name="Add").click()
    expect(notes).to_have_text(["Be brief.", "The van is red."])
    page.wait_for_load_state()
    page.get_by_role("button", name="Erase", exact=True).last.click()
    expect(notes).to_have_text(["Be brief."])
    page.wait_for_load_state()
    page.get_by_role("button", name="Erase this notebook").click()
    expect(notes).to_have_count(0)
