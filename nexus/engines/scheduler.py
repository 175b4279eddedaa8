"""The one thread that drives a llama.cpp context, batching every request that is under way."""

import logging
import queue
import threading
import time
from collections import deque

from nexus.engines.decoding import Decoder
from nexus.engines.kv_cache import KVCache, Slot
from nexus.engines.llama_runtime import BATCH_TOKENS, SEQUENCES, Runtime, Span
from nexus.errors import ModelError

logger = logging.getLogger(__name__)

# A pass cannot be interrupted, so background work is read in batches that take about this long.
BACKGROUND_PASS_SECONDS = 0.15
SMALLEST_BATCH = 16  # below this, a pass is hardly any shorter

# Each model uses every core, and ggml's threads spin while they wait: models must take turns.
_processor = threading.Lock()


class Scheduler:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._cache = KVCache(runtime, SEQUENCES)
        self._arrivals: queue.SimpleQueue[Decoder] = queue.SimpleQueue()
        self._waiting: deque[Decoder] = deque()
        self._running: dict[Slot, Decoder] = {}
        self._background_batch = SMALLEST_BATCH
        threading.Thread(target=self._serve, name="llama-scheduler", daemon=True).start()

    def submit(self, decoder: Decoder) -> None:
        self._arrivals.put(decoder)

    def _serve(self) -> None:
        while True:
            while not (self._running or self._waiting) or not self._arrivals.empty():
                self._waiting.append(self._arrivals.get())
            try:
                self._drop_cancelled()
                self._admit()
                self._step()
            except Exception as error:
                logger.exception("A batch failed")
                for slot in list(self._running):
                    self._retire(slot, error)

    def _drop_cancelled(self) -> None:
        for decoder in [each for each in self._waiting if each.generation.cancelled]:
            self._waiting.remove(decoder)
            decoder.generation.finish()
        for slot, decoder in list(self._running.items()):
            if decoder.generation.cancelled:
                self._retire(slot)

    def _admit(self) -> None:
        """First come, first served, so that short prompts cannot starve a long one."""
        while self._waiting:
            decoder = self._waiting[0]
            generation = decoder.generation
            slot = self._cache.acquire(generation.request.owner, decoder.tokens, decoder.size)
            if slot is None:
                return
            generation.usage.cached_tokens = len(slot.tokens)
            self._running[slot] = self._waiting.popleft()

    def _step(self) -> None:
        spans = self._next_batch()
        if not spans:
            return
        with _processor:
            began = time.perf_counter()
            logits = self._runtime.decode(list(spans.values()))
            self._pace(sum(len(span.tokens) for span in spans.values()), began)
        for slot, span in spans.items():
            slot.tokens += span.tokens
            try:
                if span.wants_logits and self._running[slot].advance(logits[slot.id]):
                    self._retire(slot)
            except ModelError as error:  # one request's schema, which must not end the others
                self._retire(slot, error)

    def _pace(self, tokens: int, began: float) -> None:
        if tokens >= SMALLEST_BATCH:
            fitting = int(tokens * BACKGROUND_PASS_SECONDS / (time.perf_counter() - began))
            self._background_batch = max(SMALLEST_BATCH, fitting)

    def _next_batch(self) -> dict[Slot, Span]:
        """Replies in progress go first, with a token or a few each; prompts fill the rest."""
        unread = {slot: each.tokens[len(slot.tokens) :] for slot, each in self._running.items()}
        spans, room = {}, BATCH_TOKENS
        for slot, tokens in sorted(unread.items(), key=lambda item: len(item[1])):
            is_background = self._running[slot].generation.request.background
            if share := min(room, self._background_batch) if is_background else room:
                spans[slot] = Span(slot.id, len(slot.tokens), tokens[:share], len(tokens) <= share)
                room -= len(spans[slot].tokens)
        return spans

    def _retire(self, slot: Slot, error: Exception | None = None) -> None:
        self._cache.release(slot, keep=error is None)
        self._running.pop(slot).generation.finish(error)
