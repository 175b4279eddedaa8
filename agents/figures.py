"""Checks the numbers in an answer against the texts that it was written from."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import permutations
from typing import NamedTuple

from agents.wording import prose_of, stem
from memory.notebooks import gist

MAX_OPERANDS = 8  # among many more, nearly any number is the result of something

_NUMBERING = re.compile(
    r"^[ \t#*]{0,12}(?:step )?\d{1,3}[.):](?=\**[ \t]+\S)|\[\d{1,3}(?:, ?\d)*\]",
    re.MULTILINE | re.IGNORECASE,
)
_FIGURE = re.compile(
    r"(?P<number>\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?)"
    r"(?=(?P<phrase>(?:[ \n][^\W\d_]+){0,4}))"
)
_SPELT = "zero one two three four five six seven eight nine ten eleven twelve"


class Figure(NamedTuple):
    value: Decimal
    spelling: str
    words: list[str]  # the few that follow it, which say what it counts

    @property
    def counts(self) -> str:
        return stem(self.words[0]) if self.words else ""


def _scan(text: str) -> Iterator[Figure]:
    for found in _FIGURE.finditer(text):
        number = found["number"]
        yield Figure(Decimal(number.replace(",", "")), number, found["phrase"].split())


def figures(text: str) -> list[Figure]:
    """The numbers that a text asserts: not those of its lists, and not its citation marks."""
    return list(_scan(_NUMBERING.sub("", text)))


def _spelt_out(text: str) -> list[Decimal]:
    words = set(re.findall(r"\w+", text.casefold()))
    return [Decimal(value) for value, word in enumerate(_SPELT.split()) if word in words]


def _scaled(text: str) -> set[Decimal]:
    """People write 40k, and models answer 40,000."""
    in_full = {Decimal(value) for value in gist.values(text) if value[0].isdigit()}
    return in_full - {figure.value for figure in _scan(text)}


def _results(operands: list[Decimal]) -> set[Decimal]:
    pairs = permutations(filter(None, operands), 2)
    return {result for a, b in pairs for result in (a + b, a - b, a * b, a / b)}


class Ledger:
    """The figures that some texts hold."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._uses: dict[Decimal, list[Figure]] = defaultdict(list)
        for text in texts:
            for figure in _scan(text):
                self._uses[figure.value].append(figure)
            for value in [*_spelt_out(text), *_scaled(text)]:
                self._uses[value].append(Figure(value, str(value), []))
        self._counted = {use.counts for uses in self._uses.values() for use in uses} - {""}

    def holds(self, figure: Figure) -> bool:
        """A text with "10,000 blankets and 200 laptops" does not hold "200 blankets", say."""
        uses = self._uses.get(figure.value, [])
        if figure.counts not in self._counted:
            return bool(uses)
        return any(not use.counts or figure.counts in map(stem, use.words) for use in uses)

    def untraced(self, answer: str) -> list[str]:
        """Figures that are neither held, nor one sum away from held ones in the answer."""
        prose = prose_of(answer)
        claimed = figures(prose)
        operands = list(dict.fromkeys(each.value for each in claimed if self.holds(each)))
        derived = _results([*operands[:MAX_OPERANDS], *_spelt_out(prose)]) - self._uses.keys()
        missing = (each for each in claimed if not self.holds(each) and each.value not in derived)
        return list(dict.fromkeys(map(self._describe, missing)))

    def _describe(self, figure: Figure) -> str:
        misplaced = figure.value in self._uses
        return f"{figure.spelling} {figure.words[0]}" if misplaced else figure.spelling
