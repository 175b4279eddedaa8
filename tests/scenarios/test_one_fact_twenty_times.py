"""One fact comes up in 20 turns."""

from tests.support.notebooks import close

WORDINGS = (
    "The depot opens at 7.",
    "Remember that our depot opens at 7!",
    "As I said, the depot opens at 7 sharp.",
    "FYI: the depot is open at 7",
)


def test_there_is_one_note_and_no_prompt_text(api, endpoint):
    endpoint.script = lambda call: call.text  # a model that parrots all of its prompt
    project = api.project("solo")
    threads = [api.thread(project), api.thread(project)]
    runs = [api.say(threads[turn % 2], WORDINGS[turn % 4]) for turn in range(19)]
    runs.append(api.say(threads[0], f"You keep the books. {WORDINGS[0]}"))
    assert {api.ended(run)["status"] for run in runs} == {"done"}
    for thread in threads:
        close(api, thread)

    (note,) = api.notes(project, "clerk")
    assert (note["text"], note["mentions"]) == ("the depot opens at 7 sharp.", 20)
