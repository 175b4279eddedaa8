"""Batches every request that is under way on one llama.cpp context, a pass at a time."""

import logging
import queue
import time
from collections import deque

from nexus.engines.decoding import Decoder
from nexus.engines.kv_cache import KVCache, Slot, shared_length
from nexus.engines.llama_runtime import BATCH_TOKENS, Logits, Runtime, Span
from nexus.engines.lookup import PASS_SIZES, PassCosts, worth_checking
from nexus.engines.processor import processor
from nexus.errors import ModelError

logger = logging.getLogger(__name__)

# A pass cannot be interrupted, so background work is read in batches that take about this long.
BACKGROUND_PASS_SECONDS = 0.15
SMALLEST_BATCH = 16  # below this, a pass is hardly any shorter
# In a pass this large, llama.cpp attends in tiles, and each reply's context costs a whole tile.
ATTENTION_TILE = 64
REPLY_ROOM = 64  # cells that each reply must be able to grow by, for another request to start
WORTH_WAITING = 16  # tokens that another request is about to read for this one


class Scheduler:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._cache = KVCache(runtime)
        self._costs = PassCosts()
        self._arrivals: queue.SimpleQueue[Decoder] = queue.SimpleQueue()
        self._waiting: deque[Decoder] = deque()
        self._running: dict[Slot, Decoder] = {}  # oldest first
        self._tokens_read = 0
        self._read_prompts_last = False
        self._due: dict[Slot, int] = {}  # `_tokens_read` when its prompt would be read, if alone
        self._background_batch = SMALLEST_BATCH

    def submit(self, decoder: Decoder) -> None:
        self._arrivals.put(decoder)
        processor().wake(self._take_turn)

    def _take_turn(self) -> int:
        while not self._arrivals.empty():
            self._waiting.append(self._arrivals.get())
        requests = len(self._running) + len(self._waiting)
        try:
            self._drop_cancelled()
            self._admit()
            if self._running:
                self._step()
        except Exception as error:
            logger.exception("A batch failed")
            for slot in list(self._running):
                self._retire(slot, error)
        return requests

    def _drop_cancelled(self) -> None:
        for decoder in [each for each in self._waiting if each.generation.cancelled]:
            self._waiting.remove(decoder)
            decoder.generation.finish()
        for slot, decoder in list(self._running.items()):
            if decoder.generation.cancelled:
                self._retire(slot)

    def _admit(self) -> None:
        """First come, first served, so that short prompts cannot keep a long one out."""
        for decoder in list(self._waiting):
            if self._is_being_read(decoder):
                continue
            promised = sum(each.room_needed(REPLY_ROOM) for each in self._running.values())
            promised += sum(len(self._unread(slot)) for slot in self._running)
            spare = promised + decoder.room_needed(REPLY_ROOM)
            slot = self._cache.acquire(decoder.request.owner, decoder.tokens, spare)
            if slot is None:
                return
            usage = decoder.generation.usage
            if not usage.completion_tokens:  # or it was pre-empted, and is finding its own cells
                usage.cached_tokens = len(slot.tokens)
            self._waiting.remove(decoder)
            self._running[slot] = decoder
            self._due[slot] = self._tokens_read + len(self._unread(slot))

    def _is_being_read(self, decoder: Decoder) -> bool:
        """Whether a running request is about to cache much more of this one's prompt."""
        owner, prompt = decoder.request.owner, decoder.tokens
        coming = [
            shared_length(other.tokens, prompt[:-1])
            for slot, other in self._running.items()
            if slot.owner == owner and self._runtime.can_fork and not other.request.background
        ]
        if max(coming, default=0) < WORTH_WAITING:
            return False
        return max(coming) - self._cache.longest_prefix(owner, prompt)[1] >= WORTH_WAITING

    def _unread(self, slot: Slot) -> list[int]:
        return self._running[slot].tokens[len(slot.tokens) :]

    def _step(self) -> None:
        spans = self._next_batch()
        while not self._cache.make_room(size := sum(len(span.tokens) for span in spans.values())):
            self._preempt()
            spans = self._next_batch()
        began = time.perf_counter()
        logits = self._runtime.decode(list(spans.values()))
        seconds = time.perf_counter() - began
        self._pace(size, seconds)
        self._read_prompts_last = size > sum(span.outputs for span in spans.values())
        if not self._read_prompts_last:
            self._costs.record(size, seconds)
        for slot, span in spans.items():
            self._cache.extend(slot, span.tokens)
            try:
                if span.outputs and self._advance(slot, logits[slot.id]):
                    self._retire(slot)
            except ModelError as error:  # one request's schema, which must not end the others
                self._retire(slot, error)

    def _preempt(self) -> None:
        """The replies have outgrown the cache. The newest waits, and later reads itself again."""
        slot, decoder = self._running.popitem()
        self._cache.release(slot)
        self._waiting.appendleft(decoder)

    def _pace(self, tokens: int, seconds: float) -> None:
        self._tokens_read += tokens
        if tokens >= SMALLEST_BATCH:
            fitting = int(tokens * BACKGROUND_PASS_SECONDS / seconds)
            self._background_batch = max(SMALLEST_BATCH, fitting)

    def _next_batch(self) -> dict[Slot, Span]:
        """Replies and prompts have every other pass, unless both fit a small one."""
        unread = {slot: self._unread(slot) for slot in self._running}
        replies = {slot: tokens for slot, tokens in unread.items() if len(tokens) == 1}
        if replies == unread:
            return self._with_guesses(replies)
        if sum(map(len, unread.values())) >= ATTENTION_TILE:
            if replies and self._read_prompts_last:
                return self._with_guesses(replies)
            unread = {slot: tokens for slot, tokens in unread.items() if slot not in replies}
        return self._in_order(unread)

    def _in_order(self, unread: dict[Slot, list[int]]) -> dict[Slot, Span]:
        """Short prompts go first, unless a long one has already waited for its own length."""
        spans, room = {}, BATCH_TOKENS
        for slot in sorted(unread, key=self._due.__getitem__):
            tokens, is_background = unread[slot], self._running[slot].request.background
            if share := min(room, self._background_batch) if is_background else room:
                outputs = int(len(tokens) <= share)
                spans[slot] = Span(slot.id, len(slot.tokens), tokens[:share], outputs)
                room -= len(spans[slot].tokens)
        return spans

    def _with_guesses(self, unread: dict[Slot, list[int]]) -> dict[Slot, Span]:
        # A recurrent state cannot take a wrong guess back.
        most = PASS_SIZES[-1] - len(unread) if self._runtime.can_fork else 0
        offers = [self._running[slot].guesses(most) for slot in unread]
        return {
            slot: Span(slot.id, len(slot.tokens), unread[slot] + guesses, 1 + len(guesses))
            for slot, guesses in zip(unread, worth_checking(offers, self._costs), strict=True)
        }

    def _advance(self, slot: Slot, rows: list[Logits]) -> bool:
        """A step for each row, while the cache holds just what the model chose. True at the end."""
        decoder = self._running[slot]
        for length, logits in enumerate(rows, len(decoder.tokens)):
            is_complete = decoder.advance(logits)
            if is_complete or decoder.tokens[length:] != slot.tokens[length : length + 1]:
                break
        if length < len(slot.tokens):
            self._cache.truncate(slot, length)
        return is_complete

    def _retire(self, slot: Slot, error: Exception | None = None) -> None:
        self._cache.release(slot, keep=error is None)
        self._running.pop(slot).generation.finish(error)
