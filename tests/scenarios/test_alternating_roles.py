"""The endpoint answers 400 unless roles alternate, and several citizens speak in a row."""

from tests.support.endpoint import Refuses, council


def test_the_run_completes_even_after_a_question_that_got_no_answer(api, endpoint):
    thread, refused = api.thread(), []
    replies = council(
        draft=["One.", Refuses(401), "Three."], verdict=["approve", "revise", "approve"]
    )

    def strict(call):
        roles = [message["role"] for message in call.messages]
        if roles != ["system", *["user", "assistant"] * (len(roles) // 2 - 1), "user"]:
            refused.append(roles)
            return Refuses(400)
        return replies(call)

    endpoint.script = strict
    runs = [api.ask(thread) for _ in range(3)]

    assert [run["status"] for run in runs] == ["done", "failed", "done"]
    assert {step["citizen"] for step in runs[2]["steps"]} >= {"sibyl", "thoth", "nyx"}
    assert runs[2]["answer"] == "A better answer."
    assert refused == []
