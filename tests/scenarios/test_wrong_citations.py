"""With two sources, an answer cites [7], and credits the second source's figure to [1]."""

import re

from agents.publishing import MENDED
from tests.support.endpoint import council
from tests.support.files import DELIVERY, pdf

RULE = "The depot stores its tents under the supervision of Imogen Okafor."


def test_both_are_caught_and_a_fact_on_page_9_links_to_page_9(api, owner, endpoint):
    project = api.project()
    api.upload(project, "rules.txt", RULE.encode())
    report = api.upload(project, "report.pdf", pdf(*["Weather notes."] * 8, DELIVERY))["id"]

    def miscited(call):
        other = re.search(r"Document \[(\d)\] rules.txt", call.text)[1]
        return f"Imogen Okafor has supervision [7]. The depot received 340 tents [{other}]."

    endpoint.script = council(draft=miscited)
    run = api.ask(api.thread(project), "What is known about the depot's tents?")

    assert run["answer"] == "Imogen Okafor has supervision [1]. The depot received 340 tents [2]."
    assert [(c["name"], c["page"]) for c in run["citations"]] == [
        ("rules.txt", None),
        ("report.pdf", 9),
    ]
    assert run["notices"] == [MENDED]

    viewer = owner.page(f"documents/{report}/?at=9")
    assert (
        f'href="{viewer}#at-9"'
        in owner.client.get(owner.page(f"runs/{run['id']}/citations/2/")).text
    )
    assert DELIVERY in owner.client.get(viewer).text.partition('id="at-9"')[2]
