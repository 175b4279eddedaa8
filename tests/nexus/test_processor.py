import threading
from collections import Counter
from types import SimpleNamespace

from nexus.engines.processor import Processor


def test_models_share_time_by_their_requests_and_not_by_their_passes(monkeypatch):
    seconds, begun, finished = Counter(), threading.Event(), threading.Event()
    monkeypatch.setattr("nexus.engines.processor.time", SimpleNamespace(perf_counter=seconds.total))

    def model(name, pass_seconds, requests):
        def take_turn():
            begun.wait()
            if seconds.total() >= 400:
                finished.set()
                return 0
            seconds[name] += pass_seconds
            return requests

        return take_turn

    processor = Processor()
    processor.wake(model("fast", pass_seconds=1, requests=3))
    processor.wake(model("deep", pass_seconds=10, requests=1))
    begun.set()

    assert finished.wait(60)
    assert 90 <= seconds["deep"] <= 110
