from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import ProgrammingError

from projects import events
from projects.chronicle import Chronicle
from projects.models import Event, Run, Step
from tests.support.endpoint import Hangs, Refuses, council
from tests.support.hall import eventually

KINDS = {
    kind.name: kind
    for kind in vars(events).values()
    if hasattr(kind, "apply") and hasattr(kind, "name")
}


def test_replaying_the_chronicle_rebuilds_runs_however_they_ended(api, owner, endpoint):
    thread, hang = api.thread(), Hangs(["So far"])
    endpoint.script = council(draft=["Yes.", Refuses(401), hang], verdict=["revise", "approve"])
    api.ask(thread)
    api.ask(thread)
    stopped = api.say(thread, "And then?")
    assert hang.began.wait(60)
    api.create(f"runs/{stopped}/cancel/")
    eventually(lambda: api.ended(stopped)["steps"][-1]["calls"])

    def state():
        return [list(model.objects.order_by("id").values()) for model in (Run, Step)]

    with owner.scope():
        Chronicle(thread)  # locked, or a stopped prophecy might add its last word
        stored = state()
        Run.objects.all().delete()
        for event in Event.objects.order_by("seq"):
            KINDS[event.kind].model_validate(event.data).apply(event)
        assert state() == stored
    assert {run["status"] for run in stored[0]} == {"done", "failed", "cancelled"}


def test_an_event_cannot_be_rewritten(api, owner):
    api.ask(api.thread())
    with pytest.raises(ProgrammingError, match="append_only"), owner.scope():
        Event.objects.update(data={})


def test_messages_sent_at_once_run_one_at_a_time_in_a_chronicle_without_gaps(api):
    thread = api.thread(team="solo")
    with ThreadPoolExecutor(6) as pool:
        runs = list(pool.map(lambda number: api.ask(thread, f"Question {number}"), range(6)))
    chronicle = api.chronicle(thread)

    assert {run["status"] for run in runs} == {"done"}
    assert [event["seq"] for event in chronicle] == list(range(1, len(chronicle) + 1))
    asked = [event["data"]["run"] for event in chronicle if event["kind"] == "message.posted"]
    lives = [(e["kind"], e["data"]["run"]) for e in chronicle if e["kind"].startswith("run.")]
    assert lives == [(kind, run) for run in asked for kind in ("run.started", "run.finished")]
