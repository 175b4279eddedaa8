import os
import subprocess
from contextlib import contextmanager

from projects.models import Job
from tests.support.endpoint import Says, council
from tests.support.hall import CITYHALL, eventually


@contextmanager
def worker(queue):
    """It knows the other tier's model by a name that shows if it is ever called."""
    models = {f"CITYHALL_{tier}_MODEL": "openai:misplaced" for tier in ("FAST", "DEEP")}
    models[f"CITYHALL_{queue.upper()}_MODEL"] = f"openai:{queue}"
    command = [*CITYHALL, "worker", f"--queues={queue}"]
    with subprocess.Popen(command, env=os.environ | models, cwd="/") as process:
        try:
            yield
        finally:
            process.kill()


@contextmanager
def suspended(process):
    process.suspend()
    try:
        yield
    finally:
        process.resume()


def test_an_unsure_draft_passes_from_a_fast_worker_to_a_deep_one(hall, api, owner, endpoint):
    endpoint.script = council(draft=[Says(["Perhaps."], confidence=0.2), "Certainly."])
    jobs = Job.objects.filter(organisation=owner.organisation)
    with suspended(hall.child("--queues=steps,background")), worker("fast"):
        run = api.say(api.thread(), "Well?")
        eventually(jobs.filter(queue="deep").exists)
        with worker("deep"):
            assert api.ended(run)["answer"] == "Certainly."

    assert [call.model for call in endpoint.asked("draft")] == ["fast", "deep"]
    assert "misplaced" not in {call.model for call in endpoint.calls + endpoint.prophecies}
