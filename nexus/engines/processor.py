"""The one thread on which every local model runs.

Each model uses every core, so models must take turns. Sharing a thread, they also share one team
of OpenMP threads.
"""

import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from nexus.once import once

Result = TypeVar("Result")
Pass = Callable[[], int]  # runs a model once, and says how many requests it has under way


class Processor:
    def __init__(self) -> None:
        self._calls: queue.SimpleQueue[Pass] = queue.SimpleQueue()
        threading.Thread(target=self._serve, name="llama", daemon=True).start()

    def wake(self, model: Pass) -> None:
        """Give the model turns until it has no request left."""
        self._calls.put(model)

    def do(self, work: Callable[[], Result]) -> Result:
        """Take one turn, and wait for it."""
        future: Future[Result] = Future()

        def turn() -> int:
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)
            return 0

        self.wake(turn)
        return future.result()

    def _serve(self) -> None:
        """Time is shared out by request, not by pass: a small model's passes are much shorter."""
        spent: dict[Pass, float] = {}
        while True:
            while not spent or not self._calls.empty():
                spent.setdefault(self._calls.get(), min(spent.values(), default=0))
            model = min(spent, key=spent.__getitem__)
            began = time.perf_counter()
            if requests := model():
                spent[model] += (time.perf_counter() - began) / requests
            else:
                del spent[model]


processor = once(Processor)
