"""Guesses how a reply goes on from text that it has been copying, and decides how far to guess.

The model checks a run of guesses in one pass, so a wrong one costs time and never changes a reply.
"""

from collections import defaultdict
from collections.abc import Sequence
from heapq import nlargest, nsmallest
from typing import NamedTuple

# How often a guess is right, by how many tokens before it matched. From replies of SmolLM2.
CHANCES = (0.0, 0.3, 0.55, 0.7, 0.75, 0.75, 0.8, 0.8, 0.92)
LONGEST_MATCH = len(CHANCES) - 1
PASS_SIZES = (4, 8, 12, 16, 24, 32)  # llama.cpp's CPU kernels take tokens in fours
TIMINGS = 3  # of a pass's size, before the least of them is believed
RETIMING = 500  # passes, after which each size gets another try: the machine may have been busy
HOPED_COST = 1 / 8  # of one more token, in plain passes
WORTH = 0.6  # of a right guess, in plain steps: the next pass might have guessed it too


class Guess(NamedTuple):
    token: int
    chance: float  # that it and all the guesses before it are right


def guesses_after(tokens: Sequence[int], count: int) -> list[Guess]:
    """What followed the last time that the end of `tokens` came up."""
    text = "".join(map(chr, tokens))  # for the speed of `rfind`
    matched, start = 0, len(tokens) - 1
    for length in range(1, LONGEST_MATCH + 1):
        if (found := text.rfind(text[-length:], 0, -1)) < 0:
            break
        matched, start = length, found + length
    guesses, chance = [], 1.0
    for step in range(count):
        chance *= CHANCES[min(matched + step, LONGEST_MATCH)]
        # A source that runs into the end of the text goes on as its own copy does.
        guesses.append(Guess(tokens[start + step % (len(tokens) - start)], chance))
    return guesses


class PassCosts:
    """What a pass of each size takes on this model and machine. It is far from a straight line."""

    def __init__(self) -> None:
        self._least: defaultdict[int, list[float]] = defaultdict(list)
        self._passes = 0

    def record(self, size: int, seconds: float) -> None:
        self._least[size] = nsmallest(TIMINGS, [*self._least[size], seconds])
        self._passes += 1
        if self._passes % RETIMING == 0:
            for timings in self._least.values():
                del timings[TIMINGS - 1 :]

    def beyond(self, plain: int) -> dict[int, float]:
        """What larger passes cost, counted in passes of the `plain` size.

        Only the smallest untimed size is on offer, at a hopeful price, so learning costs little.
        """
        costs, last = {plain: 1.0}, plain
        for size in (size for size in PASS_SIZES if size > plain and self._least[plain]):
            if len(self._least[size]) < TIMINGS:
                return costs | {size: costs[last] + (size - last) * HOPED_COST}
            # Never below 1, or one slow timing of the plain size would be its last.
            costs[size], last = max(1, self._least[size][0] / self._least[plain][0]), size
        return costs


def worth_checking(offers: Sequence[Sequence[Guess]], costs: PassCosts) -> list[list[int]]:
    """For each reply in a pass, those of its guesses that should save more time than they take."""
    plain = len(offers)
    # Chances never rise along a run, so the likeliest guesses are the first few of each.
    runs = ((guess.chance, reply) for reply, run in enumerate(offers) for guess in run)
    likeliest = nlargest(PASS_SIZES[-1], runs)
    prices = costs.beyond(plain)

    def gain(size: int) -> float:
        return WORTH * sum(chance for chance, _ in likeliest[: size - plain]) / plain - prices[size]

    best = max((size for size in prices if size <= plain + len(likeliest)), key=gain)
    chosen = [reply for _, reply in likeliest[: best - plain]]
    return [[guess.token for guess in run[: chosen.count(n)]] for n, run in enumerate(offers)]
