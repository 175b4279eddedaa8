"""The figures that some sources hold, and the search among them for one that a claim makes."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import cached_property
from typing import Literal, NamedTuple

from agents.verification import matching
from agents.verification.attribution import Attribution
from agents.verification.mentions import Mention, scales_noted
from agents.verification.reading import read
from memory.figures import MONTH, Figure, blanked, figures
from memory.readers.tables.dates import MONTHS

Origin = Literal["passage", "tool", "user", "note", "calculation"]

MOST_CANDIDATES = 50  # a figure that is commoner than this is looked for by its claim's words
ENOUGH = 3  # places in one source, of which the best is quoted

_SCALE_NOTE = re.compile(r"\bin (?:thousand|million|billion)s\b", re.IGNORECASE)


class Source(NamedTuple):
    text: str
    origin: Origin = "passage"
    name: str = ""  # of its file, which may hold a year
    heading: str = ""  # the titles that it stands under


class Search(NamedTuple):
    found: list[Mention]  # that bear the claim out, best first
    fault: str = ""  # otherwise, what is wrong with the nearest miss: "year", "sign"...
    miss: Mention | None = None


class Ledger:
    def __init__(self, sources: Sequence[Source]) -> None:
        self.sources = sources
        notes = (note for source in sources for note in _SCALE_NOTE.findall(source.text))
        noted = scales_noted(" ".join(set(notes)))
        facts = [fact for n, source in enumerate(sources) for fact in _facts(source, n, noted)]
        self.attribution = Attribution(
            [fact for fact in facts if sources[fact.source].origin != "user"]
        )
        self._by_key: dict[str, list[Mention]] = defaultdict(list)
        amounts = []
        for fact in facts:
            for key in _keys(fact):
                self._by_key[key].append(fact)
            for each in [fact, *(replace(fact, figure=part) for part in fact.figure.parts)]:
                if each.figure.kind == "amount":
                    amounts += [
                        (size, each) for size in matching.sizes(each) | {each.figure.digits}
                    ]
        amounts.sort(key=lambda pair: pair[0])
        self._sizes, self._amounts = [size for size, _ in amounts], [fact for _, fact in amounts]

    def search(self, claim: Mention, *, as_operand: bool = False) -> Search:
        """An operand may go without its sign and its scale word, and come from any column."""
        found: list[Mention] = []
        miss = Search([])
        for fact, fault in self._candidates(claim, as_operand):
            if sum(each.source == fact.source for each in found) >= ENOUGH:
                continue
            fault = fault or self.attribution.fault(claim, fact)
            if fault and not (as_operand and fault == "column"):
                miss = miss if miss.miss and fault in ("scale", "unit") else Search([], fault, fact)
            else:
                found.append(fact)
        found.sort(
            key=lambda fact: (
                self.sources[fact.source].origin != "passage",
                -len(claim.wider & fact.wider),
            )
        )
        return Search(found) if found else miss

    def has_identifier_like(self, figure: Figure) -> bool:
        return f"like {_letters(figure)}" in self._by_key

    def _candidates(self, claim: Mention, as_operand: bool) -> Iterator[tuple[Mention, str]]:
        figure = claim.figure
        keys = [*(figure.keys or (() if as_operand else figure.years))]
        if era := re.match(r"s\b|(?:st|nd|rd|th)?[ -]century", claim.after):
            keys = [*keys, f"{figure.digits}{'s' if era[0] == 's' else 'c'}"]
        for key in keys:
            for fact in self._likeliest(self._by_key.get(key, []), claim) or self._dated_apart(key):
                yield fact, ""
        if figure.kind != "amount":
            return
        for window in matching.windows(claim):
            for n in self._within(window, claim):
                fact, size = self._amounts[n], self._sizes[n]
                if size == window.size or self._may_round(claim, fact):
                    yield fact, _mismatch(claim, fact, size, as_operand)
        if figure.unit == "%":  # 25% for 0.25
            size = figure.digits / 100
            for n in self._within(matching.Window(size, size, size), claim):
                if not self._amounts[n].figure.unit and 0 < size < 1:
                    yield self._amounts[n], ""

    def _may_round(self, claim: Mention, fact: Mention) -> bool:
        """Some figure rounds to nearly any short number, so words must bear the match out."""
        is_long = len(claim.figure.digits.normalize().as_tuple().digits) >= 3
        return not fact.figure.years and (
            is_long or not claim.wider or bool(claim.wider & fact.wider)
        )

    def _within(self, window: matching.Window, claim: Mention) -> Sequence[int]:
        low, high = bisect_left(self._sizes, window.low), bisect_right(self._sizes, window.high)
        if high - low <= MOST_CANDIDATES:
            return range(low, high)
        shares = []
        for word in claim.wider:
            places = self._places.get(word, [])
            start = bisect_left(places, low)
            shares.append(places[start : min(bisect_left(places, high), start + MOST_CANDIDATES)])
        rarest = [n for share in sorted(shares, key=len) for n in share]
        return [*rarest, *range(low, low + MOST_CANDIDATES)][:MOST_CANDIDATES]

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        places = defaultdict(list)
        for n, fact in enumerate(self._amounts):
            for word in fact.words:
                places[word].append(n)
        return places

    def _likeliest(self, facts: list[Mention], claim: Mention) -> list[Mention]:
        if len(facts) <= MOST_CANDIDATES:
            return facts
        some = facts[: 20 * MOST_CANDIDATES]
        return sorted(some, key=lambda fact: -len(claim.wider & fact.wider))[:MOST_CANDIDATES]

    def _dated_apart(self, date: str) -> list[Mention]:
        """A day may stand apart from its year: "December 31" above the columns 2019 and 2018."""
        if not re.fullmatch(r"\d{4}(?:-\d\d){1,2}", date):
            return []
        years = self._by_key.get(date[:4], [])[: 20 * MOST_CANDIDATES]
        days = self._by_key.get(date[4:], [])[:MOST_CANDIDATES]
        return [
            year
            for year in years[:MOST_CANDIDATES]
            if year.figure.kind == "amount" or len(year.figure.keys[0]) == 4
            if any(_is_year_of(year, day) for day in days)
            or (len(date) == 7 and int(date[5:]) in self._lone_months[year.source])
        ]

    @cached_property
    def _lone_months(self) -> list[set[int]]:
        texts = (source.text for source in self.sources)
        names = (re.findall(rf"\b{MONTH}\b", blanked(text, figures(text))) for text in texts)
        return [{MONTHS[name[:3].lower()] for name in each} for each in names]


def _is_year_of(year: Mention, day: Mention) -> bool:
    is_heading = not year.wider - year.words and not year.words
    is_near = year.quote == day.quote or not day.figure.years or is_heading or "|" in year.quote
    return year.source == day.source and is_near


def _facts(source: Source, number: int, noted: frozenset[int]) -> Iterator[Mention]:
    in_name = (Mention(figure, source.name) for figure in figures(source.name.replace("_", " ")))
    in_text = read(source.text, elsewhere=scales_noted(source.heading) or noted)
    in_heading = (replace(each, is_heading=True) for each in read(source.heading))
    for fact in [*in_text, *in_heading, *filter(_keys, in_name)]:
        fact.source = number
        yield fact


def _letters(figure: Figure) -> str:
    return re.sub(r"[\d.]+", "0", figure.keys[0])


def _keys(fact: Mention) -> set[str]:
    """All that a claim may call it: a day is also in its month, year, decade and century."""
    figure = fact.figure
    if figure.kind == "identifier":
        return {*figure.keys, f"like {_letters(figure)}"}
    keys = set(figure.years)
    for year in figure.years:
        keys |= {f"{year[:3]}0s", f"{year[2]}0s", f"{int(year[:2]) + 1}c"}
    for date in figure.keys:
        year, month, day = [*date.split("-"), "", ""][:3]
        keys |= {date, f"{year}-{month}", f"-{month}", f"-{month}-{day}"}
    return keys


def _mismatch(claim: Mention, fact: Mention, size: Decimal, as_operand: bool) -> str:
    if as_operand:
        return ""
    if size not in matching.sizes(fact) or not matching.is_same_scale(claim, fact):
        return "scale"
    if not matching.is_same_unit(claim, fact) or (
        fact.figure.is_slight and (claim.figure.unit or claim.figure.scale)
    ):
        return "unit"
    return "" if matching.is_same_sign(claim, fact) else "sign"
