import pytest
from playwright.sync_api import expect

from agents.verification.api import LONGEST_SOURCES
from tests.support.endpoint import Says, council
from tests.support.files import DELIVERY, REPORT, STAFFING

TENTS = "How many tents did the depot receive?"
NOTICE = "1 figure was removed, because it could not be traced to a source."


def thread_with_report(api, team="council"):
    project = api.project(team)
    api.upload(project, "report.pdf", REPORT)
    return api.thread(project)


def test_a_figure_that_a_revision_does_not_mend_is_removed(api, endpoint):
    draft = Says(["The depot received 340 tents and 900 stoves."], confidence=0.99)
    endpoint.script = council(draft=draft, revision=draft)
    run = api.ask(thread_with_report(api), TENTS)

    assert run["answer"] == "The depot received 340 tents and [figure removed] stoves [1]."
    assert (run["notices"], run["confidence"], run["abstained"]) == ([NOTICE], 0.2, False)
    (figure,) = run["figures"]
    assert run["answer"][figure["start"] : figure["end"]] == "340"
    assert (figure["source"], figure["citation"]) == (f"report.pdf, page 2. “{DELIVERY}”", 1)
    assert not endpoint.asked("verdict")


def test_a_team_of_one_cannot_pass_an_invented_figure_off_as_general_knowledge(api, endpoint):
    thread = thread_with_report(api, "solo")
    for invented in ("About 900.", "Some 900 shelters arrived at that warehouse."):
        endpoint.script = council(draft=invented)
        run = api.ask(thread, TENTS)
        assert run["answer"] == invented.replace("900", "[figure removed]")
        assert (run["notices"], run["abstained"]) == ([NOTICE], True)
    endpoint.script = council(draft="1. Unload the depot's tents in 45 minutes.")
    assert "45 minutes" in api.ask(thread, "Make a plan for the depot's tents.")["answer"]


def test_code_that_does_not_parse_goes_back(api, endpoint):
    code = "```python\ndef add(a, b){}\n    return a + b\n```"
    endpoint.script = council(route="programming", draft=code.format(""), revision=code.format(":"))
    run = api.ask(api.thread(), "Write a Python function that adds two numbers.")
    assert (run["answer"], run["notices"]) == (code.format(":"), [])
    assert "does not parse at line 1" in endpoint.asked("revision")[0].text


def test_the_check_is_offered_by_itself(api):
    text = " It got 12.5 thousand blankets [1] and 340 tents. It has 340 drivers [2]."
    checked = api.create("verify/", text=text, sources=[STAFFING, DELIVERY])

    found = [
        (f["text"], f["supported"], f["source"], f["source_index"]) for f in checked["figures"]
    ]
    assert found == [
        ("12.5 thousand", True, DELIVERY, 1),
        ("340", True, DELIVERY, 1),
        ("340", False, None, None),
    ]
    assert all(text[f["start"] : f["end"]] == f["text"] for f in checked["figures"])
    assert [(c["number"], c["supported"]) for c in checked["citations"]] == [(1, False), (2, False)]
    for sources in ("one", [["nested"]], ["a" * LONGEST_SOURCES, "b"]):
        assert api.post("verify/", json={"text": "1", "sources": sources}).status_code == 400


@pytest.mark.browser
def test_hovering_over_or_focusing_a_figure_shows_its_source(hall, api, owner, endpoint, open_page):
    endpoint.script = council(draft="The depot received **340** tents and 900 stoves.")
    thread = thread_with_report(api, "solo")
    api.ask(thread, TENTS)
    page = open_page(hall.url + owner.page(f"threads/{thread}/"), owner)
    traced, removed = page.locator("strong > .figure"), page.locator(".figure.removed")
    shown = "figure => getComputedStyle(figure, '::before').content"

    expect(removed).to_have_text("figure removed")
    assert traced.evaluate(shown) == "none"
    removed.focus()
    assert "could not be traced" in removed.evaluate(shown)
    traced.hover()
    assert f"report.pdf, page 2. “{DELIVERY}”" in traced.evaluate(shown)
