from collections import defaultdict

from hypothesis import given
from hypothesis import strategies as st

from nexus.engines.kv_cache import KVCache


class Cells:
    """What llama.cpp would hold for each sequence, and whose text it was."""

    window = 24
    can_fork = True

    def __init__(self):
        self.held = defaultdict(list)

    def fork(self, source, target, length):
        assert not self.held[target]
        self.held[target] = self.held[source][:length]

    def forget(self, sequence):
        self.held[sequence] = []


requests = st.tuples(st.sampled_from("ab"), st.lists(st.integers(0, 1), min_size=1, max_size=12))


@given(st.lists(st.one_of(requests, st.none()), max_size=60))
def test_the_cache_never_overflows_and_never_lends_one_owners_text_to_another(actions):
    cells, running = Cells(), []
    cache = KVCache(cells, sequences=5)
    for action in actions:
        if action is None:
            if running:
                cache.release(running.pop(0))
            continue
        owner, prompt = action
        slot = cache.acquire(owner, prompt, len(prompt))
        if slot is None:
            assert running
            continue
        wanted = [(owner, token) for token in prompt]
        assert slot not in running
        assert cells.held[slot.id] == wanted[: len(slot.tokens)]
        assert len(slot.tokens) < len(prompt)
        cells.held[slot.id], slot.tokens = wanted, list(prompt)
        running.append(slot)
        assert sum(map(len, cells.held.values())) <= cells.window
