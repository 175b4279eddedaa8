"""Shares one KV cache among sequences: running ones reserve room, finished ones stay for reuse."""

from dataclasses import dataclass, field
from itertools import takewhile
from operator import eq
from typing import Protocol


class Cells(Protocol):
    window: int
    can_fork: bool

    def fork(self, source: int, target: int, length: int) -> None: ...

    def forget(self, sequence: int) -> None: ...


@dataclass(eq=False)
class Slot:
    id: int
    owner: str = ""
    tokens: list[int] = field(default_factory=list)  # what the cache holds for this sequence
    reserved: int = 0  # 0 while idle

    @property
    def size(self) -> int:
        # Cells shared by a fork count twice, so the sum never understates what is in use.
        return self.reserved or len(self.tokens)


class KVCache:
    def __init__(self, cells: Cells, sequences: int) -> None:
        self._cells = cells
        self._slots = [Slot(number) for number in range(sequences)]  # least recently used first

    def acquire(self, owner: str, prompt: list[int], size: int) -> Slot | None:
        """A slot with room for `size` tokens that holds the owner's longest cached prefix.

        None means that running sequences hold the room, and the caller must wait for one to end.
        """
        idle = [slot for slot in self._slots if not slot.reserved]
        reserved = sum(slot.reserved for slot in self._slots)
        # Two idle slots, so that one is free to take while the other lends its prefix.
        if len(idle) < 2 or reserved + size > self._cells.window:
            return None
        donor, shared = self._longest_prefix(owner, prompt)
        slot = next(candidate for candidate in idle if candidate is not donor)
        self._empty(slot)
        if donor:
            self._cells.fork(donor.id, slot.id, shared)
        slot.owner, slot.tokens, slot.reserved = owner, prompt[:shared], size
        for other in idle:
            if other is not slot and sum(each.size for each in self._slots) > self._cells.window:
                self._empty(other)
        return slot

    def release(self, slot: Slot, *, keep: bool = True) -> None:
        slot.reserved = 0
        self._slots.remove(slot)
        self._slots.append(slot)
        if not keep:
            self._empty(slot)

    def _longest_prefix(self, owner: str, prompt: list[int]) -> tuple[Slot | None, int]:
        best, length = None, 0
        for slot in self._slots:
            if slot.owner == owner and self._cells.can_fork:
                # The last token is always decoded afresh: its logits are not cached.
                shared = sum(takewhile(bool, map(eq, slot.tokens, prompt[:-1])))
                if shared > length:
                    best, length = slot, shared
        return best, length

    def _empty(self, slot: Slot) -> None:
        self._cells.forget(slot.id)
        slot.owner, slot.tokens = "", []
