"""Times start-up, pages, Stop and real answers, in a home of its own.

    .venv/bin/python -m benchmarks.timings

The models must already be in the cache. Prints one JSON object, in seconds.
"""

import json
import os
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack

import httpx2

from tests.support.api import Api
from tests.support.endpoint import Endpoint, Hangs, council
from tests.support.files import REPORT
from tests.support.hall import Hall, cityhall

EMAIL, PASSWORD = "bench@example.org", "lamps over the harbour"
QUESTIONS = (
    "How many tents did the depot receive?",
    "Who leads the night shift?",
    "When did the blankets arrive?",
    "How many drivers work at night?",
    "What did the depot receive?",
    "How many blankets were delivered?",
)


def timed(action: Callable[[], object]) -> float:
    began = time.perf_counter()
    action()
    return round(time.perf_counter() - began, 3)


def median(action: Callable[[], object]) -> float:
    return round(statistics.median(timed(action) for _ in range(20)), 3)


def stop(api: Api, endpoint: Endpoint) -> float:
    """From the request until the endpoint sees its connection close."""
    hang = Hangs()
    endpoint.script = council(draft=hang)
    run = api.say(api.thread(team="solo"), "Well?")
    hang.began.wait(60)
    return timed(lambda: (api.create(f"runs/{run}/cancel/"), hang.closed.wait(60)))


def thread(api: Api, browser: httpx2.Client, turns: int) -> dict[str, float]:
    asked = api.thread()
    api.ended([api.say(asked, "Well?") for _ in range(turns)][-1])
    return {
        "page": median(lambda: browser.get(f"/o/bench/threads/{asked}/").raise_for_status()),
        "council_run": median(lambda: api.ask(asked)),
    }


def sign_up(browser: httpx2.Client) -> str:
    browser.get("/accounts/signup/")
    form = {"email": EMAIL, "password1": PASSWORD, "password2": PASSWORD}
    browser.post(
        "/accounts/signup/", data=form | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]}
    )
    return cityhall("token", "--org", "bench", "--email", EMAIL).stdout.split()[-1]


def main() -> None:
    figures: dict[str, object] = {}
    endpoint = Endpoint()  # answers at once, which leaves City Hall's own time
    instant = dict.fromkeys(["CITYHALL_FAST_MODEL", "CITYHALL_DEEP_MODEL"], "openai:instant")
    with tempfile.TemporaryDirectory() as home:
        os.environ["CITYHALL_HOME"] = home
        with Hall(**instant, OPENAI_BASE_URL=endpoint.url) as hall:
            browser = httpx2.Client(base_url=hall.url, trust_env=False)
            token = sign_up(browser)
            api = Api(hall.url, token)
            figures["turns"] = {count: thread(api, browser, count) for count in (20, 200)}
            figures["slowest_stop_of_10"] = max(stop(api, endpoint) for _ in range(10))

        with ExitStack() as running:
            hall = Hall()
            figures["second_start"] = timed(lambda: running.enter_context(hall))
            api = Api(hall.url, token)
            project = api.project()
            api.upload(project, "report.pdf", REPORT)
            answers = [timed(lambda q=q: api.ask(api.thread(project), q)) for q in QUESTIONS]
            figures["decree"] = {
                "first": answers[0],
                "median_after": statistics.median(answers[1:]),
            }
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main()
