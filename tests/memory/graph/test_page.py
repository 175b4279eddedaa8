import pytest
from playwright.sync_api import expect

from tests.support.graph import NEWS, PROFILE, extractor, holding


@pytest.mark.browser
def test_a_person_explores_and_mends_the_graph(hall, api, owner, endpoint, open_page):
    endpoint.script = extractor()
    project = api.project()
    api.upload(project, "profile.txt", PROFILE.encode())
    api.upload(project, "<b>news.txt", NEWS.encode())
    page = open_page(hall.url + owner.page(f"projects/{project}/graph/"), owner)
    page.on("dialog", lambda dialog: dialog.accept())
    inspector, holds = page.locator("#inspector"), page.locator(".facts:not(.others)")

    # Before any model has run, there are names and their passages.
    page.locator(".node", has_text="Bergen").locator("circle").last.click()
    expect(inspector.locator("mark")).to_have_text("Bergen")

    page.get_by_label("Most passages a day").fill("10")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#progress")).to_contain_text("2 of 2")
    page.locator(".edge.fact", has_text="chief executive").locator("text").click()
    expect(inspector.locator("mark")).to_have_text(NEWS)
    expect(inspector.locator("figcaption")).to_have_text("<b>news.txt")

    page.get_by_label("Move the date").press("ArrowLeft")
    page.get_by_label("Move the date").press("ArrowLeft")
    expect(page.get_by_label("As of")).to_have_value("2023-01-10")
    expect(holds).to_contain_text("Ana Ruiz")
    expect(holds).not_to_contain_text("Tom Berg")

    page.get_by_role("searchbox").fill("heron")
    expect(holds.locator("li")).to_have_count(1)
    holds.get_by_role("button").press("Enter")
    expect(inspector).to_contain_text("Heron pump")
    inspector.get_by_text("Correct or delete").click()
    inspector.get_by_label("Object").fill("Heron valve")
    inspector.get_by_role("button", name="Correct").click()
    expect(holds).to_contain_text("Heron valve")
    expect(inspector).to_contain_text(owner.user.email)

    inspector.get_by_text("Correct or delete").click()
    inspector.get_by_role("button", name="Delete").click()
    expect(inspector).to_contain_text("The fact is deleted.")
    assert holding(api, project) == {("chief executive", "Tom Berg"), ("based in", "Bergen")}

    page.get_by_role("button", name="Pause").click()
    expect(page.locator("#progress")).to_contain_text("Paused.")
