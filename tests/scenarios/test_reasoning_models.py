"""Reasoning in split tags, with only a closing tag, or up to the cap never becomes the answer."""

import pytest

from tests.support.endpoint import Says, council


@pytest.mark.parametrize("team", ["solo", "council"])
@pytest.mark.parametrize(
    "chunks",
    [
        ["<th", "ink>The secret ", "is out.</thi", "nk", ">\n\nForty", "-two."],
        ["The secret ", "is out.</", "think>", "Forty-two."],
        [{"reasoning_content": "The secret is out."}, "Forty-two."],
    ],
    ids=["split tags", "closing tag only", "separate field"],
)
def test_the_answer_holds_no_reasoning(api, endpoint, team, chunks):
    endpoint.script = council(draft=Says(chunks), verdict="<think>reject?</think>approve")
    thread = api.thread(team=team)

    assert api.ask(thread)["answer"] == "Forty-two."
    assert "secret" not in repr(api.chronicle(thread))


@pytest.mark.parametrize("team", ["solo", "council"])
@pytest.mark.parametrize("chunk", ["<think>The secret", {"reasoning": "The secret"}])
def test_reasoning_that_uses_up_the_cap_is_no_blank_success(api, endpoint, team, chunk):
    endpoint.script = lambda call: Says([chunk], finish="length")
    thread = api.thread(team=team)
    run = api.ask(thread)

    assert (run["status"], run["answer"]) == ("failed", "")
    assert "used up its tokens on reasoning" in run["error"]
    assert [m["role"] for m in api.read(f"threads/{thread}/messages/")["results"]] == ["user"]
