"""Shares one KV cache among sequences: running ones grow, and finished ones stay for reuse.

A cell holds one token. A fork shares the cells of its prefix, so each is counted once. Cells that a
second request has used are protected: prompts that come only once cannot push them out.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count, islice, takewhile
from operator import eq
from typing import Protocol


class Memory(Protocol):
    window: int
    sequences: int
    can_fork: bool

    def fork(self, source: int, target: int, length: int) -> None: ...

    def forget(self, sequence: int, start: int) -> None: ...


@dataclass(eq=False)
class Slot:
    id: int
    owner: str = ""
    tokens: list[int] = field(default_factory=list)  # what the cache holds for this sequence
    cells: list[int] = field(default_factory=list)  # a serial number for each token's cell
    running: bool = False


def shared_length(first: Sequence[int], second: Sequence[int]) -> int:
    return sum(takewhile(bool, map(eq, first, second)))


class KVCache:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._slots = [Slot(n) for n in range(memory.sequences)]  # least recently used first
        self._holders: Counter[int] = Counter()  # of each cell in use
        self._reused: set[int] = set()
        self._serials = count()

    def longest_prefix(self, owner: str, prompt: list[int]) -> tuple[Slot | None, int]:
        best, length = None, 0
        wanted = prompt[:-1]  # the last token is always read afresh: its logits are not cached
        for slot in self._slots:
            if slot.owner == owner and self._memory.can_fork:
                shared = shared_length(slot.tokens, wanted)
                if shared > length:
                    best, length = slot, shared
        return best, length

    def acquire(self, owner: str, prompt: list[int], spare: int) -> Slot | None:
        """A slot that holds the owner's longest cached prefix of the prompt.

        None if the rest of the prompt and `spare` more cells do not fit beside the running slots.
        """
        running = [slot.cells for slot in self._slots if slot.running]
        donor, shared = self.longest_prefix(owner, prompt)
        cells = donor.cells[:shared] if donor else []
        needed = len(set(cells).union(*running)) + len(prompt) - shared + spare
        if needed > self._memory.window or len(running) >= len(self._slots) // 2:
            return None
        slot = self._vacancies()[0]
        slot.owner, slot.tokens, slot.cells, slot.running = owner, prompt[:shared], cells, True
        if donor:
            self._memory.fork(donor.id, slot.id, shared)
            self._holders.update(cells)
            self._reused.update(cells)
        while not self._vacancies():  # kept ready, so that making one never evicts a donor
            self._evict()
        return slot

    def make_room(self, cells: int) -> bool:
        """Evict until this many cells are free. False if running slots hold too many."""
        while len(self._holders) + cells > self._memory.window:
            if not self._evict():
                return False
        return True

    def extend(self, slot: Slot, tokens: Sequence[int]) -> None:
        cells = list(islice(self._serials, len(tokens)))
        slot.tokens += tokens
        slot.cells += cells
        self._holders.update(cells)

    def truncate(self, slot: Slot, length: int) -> None:
        self._memory.forget(slot.id, length)
        for cell in slot.cells[length:]:
            self._holders[cell] -= 1
            if not self._holders[cell]:
                del self._holders[cell]
                self._reused.discard(cell)
        del slot.tokens[length:], slot.cells[length:]

    def release(self, slot: Slot, *, keep: bool = True) -> None:
        slot.running = False
        self._slots.remove(slot)
        self._slots.append(slot)
        if not (keep and self._memory.can_fork):
            self.truncate(slot, 0)

    def _vacancies(self) -> list[Slot]:
        return [slot for slot in self._slots if not slot.running and not slot.tokens]

    def _evict(self) -> bool:
        """Cut the oldest slot back to its protected prefix, or drop it if that is all it has."""
        idle = {slot: self._protected(slot) for slot in self._slots if slot.tokens}
        idle = {slot: protected for slot, protected in idle.items() if not slot.running}
        if not idle:
            return False
        loose = [slot for slot, protected in idle.items() if protected < len(slot.tokens)]
        # Protection covers half of the cache at most, or new prefixes could never earn it.
        is_crowded = (
            len(self._reused) > self._memory.window // 2
            or len(idle) - len(loose) > len(self._slots) // 2
        )
        slot = loose[0] if loose and not is_crowded else next(iter(idle))
        self.truncate(slot, idle[slot] if slot in loose else 0)
        return True

    def _protected(self, slot: Slot) -> int:
        """The length of the slot's reused prefix, unless another slot keeps that too."""
        length = sum(takewhile(bool, map(self._reused.__contains__, slot.cells)))
        return length if length and self._holders[slot.cells[length - 1]] == 1 else 0
