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

    def record(self, size: int, seconds: float) -> None:
        self._least[size] = nsmallest(TIMINGS, [*self._least[size], seconds])

    def relative(self, size: int, plain: int) -> float:
        """In passes of the `plain` size. A hopeful estimate gets an untried size its timings."""
        if min(len(self._least[size]), len(self._least[plain])) < TIMINGS:
            return 1 + (size - plain) / 8
        return self._least[size][0] / self._least[plain][0]


def worth_checking(offers: Sequence[Sequence[Guess]], costs: PassCosts) -> list[list[int]]:
    """For each reply in a pass, those of its guesses that should save more time than they take."""
    plain = len(offers)
    # Chances never rise along a run, so the likeliest guesses are the first few of each.
    runs = ((guess.chance, reply) for reply, run in enumerate(offers) for guess in run)
    likeliest = nlargest(PASS_SIZES[-1], runs)

    def gain(size: int) -> float:
        saved = WORTH * sum(chance for chance, _ in likeliest[: size - plain]) / plain
        return saved + 1 - costs.relative(size, plain)

    sizes = [size for size in PASS_SIZES if plain < size <= plain + len(likeliest)]
    chosen = [reply for _, reply in likeliest[: max([plain, *sizes], key=gain) - plain]]
    return [[guess.token for guess in run[: chosen.count(n)]] for n, run in enumerate(offers)]
