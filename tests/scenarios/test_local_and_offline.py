"""A newcomer's whole journey on a real local model, with everything cached and no way out."""

import json
import os
import select
import socket

import pytest
from playwright.sync_api import expect

from cityhall.home import Home
from nexus.lineup import Lineup
from tests.support.files import DELIVERY, pdf
from tests.support.hall import ROOT, SMALL_MODEL, Hall, cityhall, processes_of

MODELS = {"CITYHALL_FAST_MODEL": SMALL_MODEL, "CITYHALL_DEEP_MODEL": SMALL_MODEL}
QUESTION = "What did the depot receive on 4 March 2024?"


@pytest.fixture
def offline(new_home, tmp_path):
    """An audit hook watches Python, and a proxy that answers nothing watches native clients."""
    lineup = Lineup(os.environ | MODELS, Home.from_environment().cache)
    lineup.fetch_language_models()
    lineup.fetch_encoder()
    log = tmp_path / "outside.log"
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        address = f"http://127.0.0.1:{proxy.getsockname()[1]}"
        yield {
            **MODELS,
            **dict.fromkeys(["http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"], address),
            "CITYHALL_HOME": new_home.path,
            "PYTHONPATH": ROOT / "tests" / "support" / "offline",
            "OFFLINE_LOG": log,
        }
        assert select.select([proxy], [], [], 0)[0] == []
    assert log.read_text() == ""


@pytest.fixture
def memo(tmp_path):
    (tmp_path / "memo.pdf").write_bytes(pdf(DELIVERY))
    return tmp_path / "memo.pdf"


@pytest.mark.browser
def test_from_sign_up_to_a_cited_decree_in_a_browser(offline, memo, open_page):
    with Hall(**offline) as hall:
        page, requested = open_page(hall.url), []
        page.on("request", lambda request: requested.append(request.url))
        page.get_by_role("link", name="sign up").click()
        page.get_by_label("Email").fill("mayor@example.org")
        for field in page.locator("[type=password]").all():
            field.fill("lamps over the harbour")
        page.get_by_role("button", name="Sign Up").click()
        for thing, name in (("Organisation", "Harbour Relief"), ("Project", "Supplies")):
            page.get_by_label(f"{thing} name").fill(name)
            page.get_by_role("button", name=f"Create {thing}").click()
        page.wait_for_url("**/projects/**")
        page.get_by_label("Upload documents").set_input_files(memo)
        expect(page.locator(".badge")).to_have_text("Ready")
        page.get_by_label("Your question").fill(QUESTION)
        page.get_by_role("button", name="Ask").click()

        expect(page.locator(".prose")).to_contain_text("340 tents")
        page.locator(".cite").first.click()
        expect(page.locator("#source mark")).to_have_text(DELIVERY)
        expect(page.locator("#chronicle")).to_contain_text("SmolLM2-135M-Instruct")
        assert all(url.startswith(hall.url) for url in requested)
        assert "Traceback" not in hall.output


def test_ask_starts_what_it_needs_and_stops_it_again(offline, memo, new_home):
    run = json.loads(cityhall("ask", QUESTION, "--file", memo, "--json", **offline).stdout)

    assert "340 tents" in run["answer"]
    assert (run["citations"][0]["page"], run["citations"][0]["quote"]) == (1, DELIVERY)
    assert list(run["usage"]) == [SMALL_MODEL]
    assert processes_of(new_home) == []
