"""Stop is pressed while the endpoint hangs."""

import pytest
from playwright.sync_api import expect

from projects.models import Job
from tests.support.endpoint import Hangs, council
from tests.support.hall import eventually


@pytest.mark.parametrize(("team", "task"), [("solo", "draft"), ("council", "route")])
@pytest.mark.parametrize("after", [None, ["Half a"]], ids=["before headers", "in mid-stream"])
def test_the_run_ends_the_connection_closes_and_no_call_follows(
    api, owner, endpoint, team, task, after
):
    hang, thread = Hangs(after), api.thread(team=team)
    endpoint.script = council(**{task: hang})
    run = api.say(thread, "Well?")
    assert hang.began.wait(60)

    # Stop does not wait for a worker: the run has ended by the time that the request returns.
    assert api.create(f"runs/{run}/cancel/")["status"] == "cancelled"
    assert hang.closed.wait(30)
    eventually(lambda: api.read(f"runs/{run}/")["usage"])  # the worker's last word
    assert not Job.objects.filter(organisation=owner.organisation)
    assert len(endpoint.calls) == 1


@pytest.mark.browser
def test_the_button_stops_the_run_and_keeps_what_was_written(hall, api, owner, endpoint, open_page):
    hang = Hangs(["Half a thought"])
    endpoint.script = council(draft=[hang, "Afresh."])
    page = open_page(hall.url + owner.page(f"threads/{api.thread()}/"), owner)
    page.get_by_label("Your question").fill("Well?")
    page.keyboard.press("Enter")

    expect(page.locator(".words")).to_have_text("Half a thought")
    expect(page.locator(".citizen.thoth")).to_have_attribute("data-state", "working")
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#chronicle")).to_contain_text("step.stopped draft-1")
    expect(page.locator(".turn")).to_contain_text("Stopped.")
    expect(page.locator(".words")).to_have_text("Half a thought")

    expect(page.get_by_label("Your question")).to_have_value("")
    page.get_by_label("Your question").fill("Again?")
    page.get_by_role("button", name="Ask").click()
    expect(page.locator(".prose")).to_have_text("Afresh.")
