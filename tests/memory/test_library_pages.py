import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from memory.models import Document
from tests.support.files import DELIVERY, REPORT, STAFFING, pdf

MARKUP = "<img src=x onerror=alert(1)>"


def file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


@pytest.mark.browser
def test_a_library_is_filled_searched_and_tidied_in_a_browser(api, hall, owner, site, open_page):
    project = api.project()
    page = open_page(hall.url + owner.page(f"projects/{project}/"), owner)
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_label("Upload documents").set_input_files(file("menu.txt", b"Soup on Fridays."))
    expect(page.locator(".badge")).to_have_text("Ready")
    page.get_by_role("link", name="Library", exact=True).click()
    page.wait_for_url("**/library/")

    def row(name):
        return page.locator(".shelf li").filter(has=page.get_by_role("link", name=name))

    page.get_by_label("Upload documents").set_input_files(
        [
            file("setup.exe", b"MZ"),
            file("locked.pdf", pdf(DELIVERY, password="lantern")),
            file("again.txt", b"Soup on Fridays."),
        ]
    )
    expect(page.get_by_role("alert")).to_contain_text("setup.exe cannot be read")
    expect(page.get_by_role("alert")).to_contain_text("again.txt is already in the library")
    expect(row("locked.pdf")).to_contain_text("Locked")

    with owner.scope():  # so that the page goes on polling
        Document.objects.create(
            project_id=project, name="endless.pdf", stage="reading", progress=40
        )
    page.get_by_label("Title of the note").fill("Rota")
    page.get_by_label("Text of the note").fill(STAFFING)
    page.get_by_role("button", name="Add note").click()
    expect(row("endless.pdf")).to_contain_text("Reading 40%")
    page.get_by_label("Password of locked.pdf").press_sequentially("lan")
    shelf = page.query_selector(".shelf")
    shelf.wait_for_element_state("hidden")  # it has been redrawn
    page.keyboard.type("tern\n")
    expect(row("locked.pdf")).to_contain_text("Ready")

    row("endless.pdf").get_by_role("button", name="Remove").click()
    expect(row("endless.pdf")).to_have_count(0)
    page.get_by_label("Address of a page").fill(site.serve(b"Bread.", name="bakery.txt"))
    page.get_by_role("button", name="Add link").click()
    expect(row("bakery.txt")).to_contain_text("Ready")

    page.get_by_label("Search the library").fill("tents at the depot")
    page.keyboard.press("Enter")
    expect(page.locator("#hits li").first).to_have_text(f"locked.pdfpage 1 {DELIVERY}")

    page.get_by_label("Filter by name").fill("MENU")
    expect(page.locator(".shelf li")).to_have_count(1)
    row("menu.txt").get_by_role("link").click()
    page.get_by_label("Replace menu.txt").set_input_files(file("report.pdf", REPORT))
    expect(page.locator("#reading .passages p")).to_have_text([STAFFING, DELIVERY])
    expect(page.get_by_role("heading", name="report.pdf")).to_be_visible()


def test_the_page_keeps_the_good_files_of_an_upload_and_names_the_bad(api, owner):
    project = api.project()
    api.upload(project, "menu.txt", b"Soup.")
    files = {"<b>.exe": b"MZ", "report.pdf": REPORT, "again.txt": b"Soup."}
    sent = [SimpleUploadedFile(name, content) for name, content in files.items()]
    page = owner.client.post(owner.page(f"projects/{project}/upload/"), {"file": sent}).text

    assert "&lt;b&gt;.exe cannot be read" in page
    assert "again.txt is already in the library, as menu.txt." in page
    listed = api.read(f"projects/{project}/documents/")["results"]
    assert [each["name"] for each in listed] == ["report.pdf", "menu.txt"]


def test_markup_in_a_note_stays_text_on_every_page(api, owner):
    project = api.project()
    note = api.settled(api.create(f"projects/{project}/notes/", title=MARKUP, text=f"`{MARKUP}`"))
    for path in (
        f"projects/{project}/",
        f"projects/{project}/library/?name={MARKUP}",
        f"projects/{project}/library/search/?q={MARKUP}",
        f"documents/{note['id']}/",
    ):
        page = owner.client.get(owner.page(path)).text
        assert "&lt;img src=x" in page, path
        assert MARKUP not in page, path


def test_a_form_that_is_refused_says_which_field_is_wrong(api, owner):
    notes = owner.page(f"projects/{api.project()}/library/notes/")
    response = owner.client.post(notes, {"title": "Rota", "text": " "})
    assert (response.status_code, response.json()["detail"][:5]) == (400, "Text:")
