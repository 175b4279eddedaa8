from concurrent.futures import ThreadPoolExecutor

import pytest

from projects.api.base import PAGE_SIZE
from projects.models import ApiToken, Thread
from projects.runs import MAX_MESSAGE_LENGTH
from tests.support.api import Api
from tests.support.endpoint import Hangs, council, once


def test_a_run_has_the_documented_shape_and_its_reply_joins_the_messages(api, endpoint):
    thread = api.thread()
    endpoint.script = council(draft=once(lambda: api.has_prophesied(thread)))
    run = api.ask(thread, "Why?")

    assert (run["status"], run["answer"], run["error"]) == ("done", "An answer.", None)
    assert (run["confidence"], run["citations"], run["artifacts"]) == (None, [], [])
    assert run["usage"] == {"quick-0613": 44}
    messages = api.read(f"threads/{thread}/messages/")["results"]
    assert [(m["role"], m["text"]) for m in messages] == [
        ("user", "Why?"),
        ("assistant", "An answer."),
    ]


def test_the_chronicle_can_be_read_from_a_number_on(api):
    thread = api.thread()
    api.ask(thread)
    assert api.read(f"threads/{thread}/chronicle/", after=3)["results"] == api.chronicle(thread)[3:]


def test_one_idempotency_key_makes_one_run(api):
    path = f"threads/{api.thread()}/messages/"

    def send(text):
        return api.post(path, json={"text": text}, headers={"Idempotency-Key": "once"})

    with ThreadPoolExecutor(4) as pool:
        (run,) = {response.json()["run"] for response in pool.map(send, ["Why?"] * 4)}
    api.ended(run)

    assert len(api.read(path)["results"]) == 2
    assert send("Something else").status_code == 409


def test_cancelling_a_queued_run_leaves_the_others_and_an_ended_run_stays_as_it_is(api, endpoint):
    thread, hang = api.thread(team="solo"), Hangs()
    endpoint.script = council(draft=[hang, "Third."])
    first, second, third = (api.say(thread, text) for text in ("One", "Two", "Three"))
    assert hang.began.wait(60)

    assert api.create(f"runs/{second}/cancel/")["status"] == "cancelled"
    assert api.read(f"runs/{third}/")["status"] == "queued"
    api.create(f"runs/{first}/cancel/")
    assert api.ended(third)["answer"] == "Third."
    assert api.create(f"runs/{third}/cancel/")["status"] == "done"


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({}, 400),
        ([], 400),
        ({"text": " "}, 400),
        ({"text": "a\0b"}, 400),
        ({"text": "a" * (MAX_MESSAGE_LENGTH + 1)}, 413),
    ],
)
def test_a_bad_message_is_refused_and_leaves_no_trace(api, body, status):
    thread = api.thread()
    assert api.post(f"threads/{thread}/messages/", json=body).status_code == status
    assert api.chronicle(thread) == []


def test_a_long_list_is_paged_without_loss(api, owner):
    project = api.project()
    with owner.scope():
        Thread.objects.bulk_create(Thread(project_id=project) for _ in range(PAGE_SIZE + 5))
    first = api.read(f"projects/{project}/threads/")
    second = api.read(first["next"])

    assert second["next"] is None
    assert len({row["id"] for row in first["results"] + second["results"]}) == PAGE_SIZE + 5


def test_a_made_up_cursor_and_endless_nesting_are_refused(api):
    for path in ("projects/", f"threads/{api.thread()}/chronicle/"):
        assert api.get(path, params={"cursor": "cD1hYmM="}).status_code == 400
    headers = {"Content-Type": "application/json"}
    assert api.post("projects/", content="[" * 100_000, headers=headers).status_code == 400


def test_only_a_valid_token_opens_the_api_and_none_is_stored(hall, owner):
    assert Api(hall.url, "ch_guess").get("projects/").status_code == 401
    assert owner.client.get("/api/v1/projects/").status_code == 401  # a session is not enough
    assert owner.token not in repr(list(ApiToken.objects.values()))

    owner.membership.delete()
    assert owner.api(hall).get("projects/").status_code == 401
