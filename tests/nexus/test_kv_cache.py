from collections import defaultdict
from itertools import count

from hypothesis import given
from hypothesis import strategies as st

from nexus.engines.kv_cache import KVCache


class Memory:
    """What llama.cpp would hold for each sequence: cells, each with its owner and token."""

    can_fork = True

    def __init__(self, window, sequences):
        self.window, self.sequences = window, sequences
        self.held, self._cells = defaultdict(list), count()

    @property
    def used(self):
        return len(set().union(*self.held.values()))

    def fork(self, source, target, length):
        assert not self.held[target]
        self.held[target] = self.held[source][:length]

    def forget(self, sequence, start):
        del self.held[sequence][start:]

    def read(self, cache, slot, tokens):
        self.held[slot.id] += [(next(self._cells), slot.owner, token) for token in tokens]
        cache.extend(slot, tokens)
        assert self.used <= self.window


def serve(memory, cache, prompt):
    """One whole request. How much of its prompt was cached."""
    slot = cache.acquire("owner", prompt, 0)
    cached = len(slot.tokens)
    assert cache.make_room(len(prompt) - cached)
    memory.read(cache, slot, prompt[cached:])
    cache.release(slot)
    return cached


prompts = st.lists(st.integers(0, 1), min_size=1, max_size=12)
actions = st.tuples(st.sampled_from(["a", "b", "grow", "take back", "end"]), prompts)


@given(st.lists(actions, min_size=20, max_size=60))
def test_the_cache_never_overflows_and_never_lends_one_owners_text_to_another(actions):
    memory, running = Memory(window=24, sequences=6), []
    cache = KVCache(memory)
    for action, tokens in actions:
        if action in "ab":
            slot = cache.acquire(action, tokens, 0)
            if slot is None:
                assert running
                continue
            assert slot not in running
            assert slot.tokens == tokens[: min(len(slot.tokens), len(tokens) - 1)]
            running.append(slot)
            unread = tokens[len(slot.tokens) :]
            assert cache.make_room(len(unread))
            memory.read(cache, slot, unread)
        elif running and action == "grow":
            in_use = set().union(*(memory.held[slot.id] for slot in running))
            fits = len(in_use) + len(tokens) <= memory.window
            assert cache.make_room(len(tokens)) == fits
            memory.read(cache, running[0], tokens if fits else [])
        elif running and action == "take back":
            cache.truncate(running[0], len(tokens))
        elif running:
            cache.release(running.pop(0), keep=bool(tokens[0]))
        for slot in running:
            wanted = [(slot.owner, token) for token in slot.tokens]
            assert [cell[1:] for cell in memory.held[slot.id]] == wanted


def test_a_prefix_that_was_reused_outlives_any_number_of_one_off_prompts():
    cache = KVCache(memory := Memory(window=100, sequences=8))
    role = [0] * 30
    serve(memory, cache, [*role, 1])
    serve(memory, cache, [*role, 2])
    for token in range(3, 200):
        serve(memory, cache, [token] * (2 + token % 40))
    assert serve(memory, cache, [*role, 3]) == len(role)


def test_prefixes_that_are_no_longer_used_make_way_for_new_ones():
    cache = KVCache(memory := Memory(window=100, sequences=8))
    for role in range(50):
        serve(memory, cache, [role] * 20)
        serve(memory, cache, [100 + role] * 20)
        assert serve(memory, cache, [role] * 20) == 19


def test_a_shared_prefix_counts_once():
    cache = KVCache(memory := Memory(window=100, sequences=8))
    serve(memory, cache, [0] * 80)
    assert all(cache.acquire("owner", [0] * 80 + [token], 4) for token in range(4))
