"""2,000 numbered tokens stream; one browser stalls and another reloads at 700."""

import threading
import time

import pytest
from playwright.sync_api import expect

from projects import broker
from tests.support.endpoint import Says
from tests.support.hall import eventually

pytestmark = pytest.mark.browser

TOKENS = [f"w{number} " for number in range(2000)]


def upto(count):
    return "".join(TOKENS[:count]).strip()


def shows(page, selector, text):
    expect(page.locator(selector)).to_have_text(text)
    assert page.locator(selector).text_content().strip() == text  # white space too


@pytest.fixture
def gates(endpoint):
    """The stream waits at each of these counts until the test lets it go on."""
    gates = {count: threading.Event() for count in (700, 1400, 2000)}

    def stream():
        for count, token in enumerate(TOKENS, 1):
            yield token
            time.sleep(0.001)
            if count in gates:
                gates[count].wait(60)

    endpoint.script = lambda call: Says(stream())
    yield gates
    for gate in gates.values():
        gate.set()


def test_both_end_with_the_exact_text(hall, api, owner, open_page, gates):
    thread = api.thread(team="solo")
    reloading, stalled = (
        open_page(hall.url + owner.page(f"threads/{thread}/"), owner) for _ in "ab"
    )
    run = api.say(thread, "Count.")

    shows(stalled, ".words", upto(700))
    debugger = stalled.context.new_cdp_session(stalled)
    debugger.send("Debugger.enable")
    debugger.send("Debugger.pause")
    gates[700].set()
    reloading.reload()
    shows(reloading, ".words", upto(1400))
    gates[1400].set()
    shows(reloading, ".words", upto(2000))
    debugger.send("Debugger.disable")
    shows(stalled, ".words", upto(2000))
    gates[2000].set()

    for page in (reloading, stalled):
        shows(page, ".prose", upto(2000))
    assert api.ended(run)["answer"] == upto(2000)


def test_a_page_misses_nothing_when_redis_and_the_web_process_are_lost(
    hall, api, owner, open_page, gates
):
    thread = api.thread(team="solo")
    page = open_page(hall.url + owner.page(f"threads/{thread}/"), owner)
    api.say(thread, "Count.")
    shows(page, ".words", upto(700))

    broker.redis().flushdb()  # the page's group is gone, so the next batches reach nobody
    gates[700].set()
    shows(page, ".words", upto(1400))

    eventually(lambda: hall.child("web")).kill()
    gates[1400].set()
    gates[2000].set()
    shows(page, ".prose", upto(2000))
    expect(page.locator(".turn")).to_have_count(1)
