"""Reads sentences: which words, and which year, go with each figure."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from agents.verification.mentions import NOTHING, Mention, Words, date_words, words_of
from agents.wording import SENTENCE
from memory.figures import Figure, blanked

REACH = 400  # characters on each side of a figure, however long its sentence
MOST_FIGURES = 40  # in one sentence; a longer one is read in pieces

_WRAP = re.compile(r"(?<=[\w,])\n(?=[a-z]|\d+(?![.)] )\S* [a-z])")
_JOINT = re.compile(
    r"[;,(]|\b(?:and|but|while|whereas|versus|vs|against|compared|including|of which|with)\b"
)
_LISTS = re.compile(r"(?: [a-z]+)?,? (?:and |or |& )|(?: [a-z]+)?, ")
_ITEMS = re.compile(r",? and |, ")
_THEN_ITS_YEAR = re.compile(
    r"(?: (?!from|since|and|to\b|than|compared|versus|vs|over)[^\W\d]+){0,5}"
    r" (?:in|for|during|at|on|as of|by|ended|ending)(?: (?!from|to\b)[^\W\d]+){0,4} | \((?=\d{4}\))"
)
_BASELINE = re.compile(
    r"\b(?:from|since|than|over|versus|vs\.?|against|compared (?:to|with))"
    r"(?: (?:the|fiscal|year|about|approximately|an?))* $",
    re.IGNORECASE,
)
_SUBJECT = re.compile(
    r"[;,]? ?(?:and|but|while|whereas|;|,) (?!(?:an?|it|they|which|up|down|or)\b)[^\W\d]+ "
)
_OTHER_YEAR = re.compile(
    r"\b(?:prior|previous\w*|preceding|earlier|before|last|next|later|following)\b"
)


class Lead(NamedTuple):
    """A question or a heading, which a short answer leaves unsaid."""

    words: Words = NOTHING
    years: Words = NOTHING

    @classmethod
    def of(cls, text: str, found: list[Figure]) -> "Lead":
        return cls(words_of(text) | date_words(found), _years(found))


def read_prose(text: str, found: list[Figure], lead: Lead) -> Iterator[Mention]:
    """`found` are the figures of `text`, and `lead` is what came before it."""
    text = _WRAP.sub(" ", text)
    starts, earlier = [figure.start for figure in found], NOTHING
    for match in SENTENCE.finditer(blanked(text, found)):
        start, end = match.span()
        within = found[bisect_left(starts, start) : bisect_left(starts, end)]
        is_item = bool(re.match(r"[-*•]\s|_+[.)]\s", match[0]))
        for n in range(0, len(within), MOST_FIGURES):
            some = within[n : n + MOST_FIGURES]
            span = max(start, some[0].start - REACH), min(end, some[-1].end + REACH)
            yield from _Sentence(text, *span, some).mentions(lead, earlier)
        earlier = _years(within)
        if match[0][0] == "#" or re.search(r"[?:]\W*$", match[0][-8:]):
            lead = Lead.of(text[max(start, end - REACH) : end], within[-MOST_FIGURES:])
        elif not is_item and (within or len(match[0]) > 8):  # "Sure!" answers nothing
            lead = Lead()


def _years(found: list[Figure]) -> Words:
    return NOTHING.union(*(figure.years for figure in found))


def is_time(figure: Figure) -> bool:
    return figure.kind == "date" or bool(figure.years)


class _Sentence:
    def __init__(self, text: str, start: int, end: int, found: list[Figure]) -> None:
        self.text, self.start, self.end, self.found = text, start, end, found
        self.times = [each for each in found if is_time(each)]
        self.amounts = [each for each in found if each.kind == "amount" and not is_time(each)]

    def mentions(self, lead: Lead, earlier: Words) -> Iterator[Mention]:
        text, quote = self.text, self.text[self.start : self.end]
        words, years = self._words(self.start, self.end), _years(self.times)
        clauses = self._clauses(self.amounts) | self._clauses(self.times)
        subjects, paired = self._respectively()
        edges = [self.start, *(edge for each in self.found for edge in each[:2]), self.end]
        for n, figure in enumerate(self.found):
            before = text[max(edges[2 * n], figure.start - REACH) : figure.start]
            after = text[figure.end : min(edges[2 * n + 3], figure.end + REACH)]
            clause = clauses.get(figure.start, (self.start, self.end))
            own = words_of(figure.text) | date_words([figure])
            own_years = NOTHING
            if figure.kind == "amount" and not figure.years:
                own_years = paired.get(figure.start) or self._own_years(
                    figure, clause, before, lead
                )
            said = words if clause == (self.start, self.end) else self._words(*clause)
            has_own_subject = (
                clause[0] == self.start
                or figure.start in subjects
                or bool(_SUBJECT.match(text, clause[0], figure.start))
            )
            yield Mention(
                figure,
                quote,
                words=(subjects.get(figure.start) or said) - own,
                wider=(words | lead.words) - own,
                topic=lead.words if has_own_subject else (words | lead.words) - own,
                years=own_years,
                years_near=years | earlier | lead.years,
                before=before,
                after=after,
                dates_an_amount=any(not each.is_spelt for each in self.amounts),
                has_own_subject=has_own_subject,
            )

    def _words(self, start: int, end: int) -> Words:
        dates = [each for each in self.times if start <= each.start < end]
        pieces = [start, *(edge for each in dates for edge in each[:2]), end]
        undated = " ".join(self.text[a:b] for a, b in zip(pieces[::2], pieces[1::2], strict=True))
        return words_of(undated) | date_words(dates)

    def _clauses(self, peers: list[Figure]) -> dict[int, tuple[int, int]]:
        """Cuts between figures of a kind, at a comma or a conjunction. By where each starts."""
        clauses: dict[int, tuple[int, int]] = {}
        start, waiting = self.start, peers[:1]
        for left, right in pairwise(peers):
            joints = [
                joint.start()
                for joint in _JOINT.finditer(self.text, left.end, right.start)
                if not any(each.start < joint.start() < each.end for each in self.times)
            ]
            if (joints and not _LISTS.fullmatch(self.text, left.end, right.start)) or (
                joints and " " in self.text[left.end : joints[0]].rstrip()
            ):
                is_next_to_it = len(self.text[joints[-1] : right.start].split()) <= 2
                cut = joints[-1] if is_next_to_it and self.text[joints[-1]] != "(" else joints[0]
                clauses |= {each.start: (start, cut) for each in waiting}
                start, waiting = cut, []
            waiting.append(right)
        return clauses | {each.start: (start, self.end) for each in waiting}

    def _lists(self, peers: list[Figure]) -> list[list[Figure]]:
        lists = [peers[:1]]
        for left, right in pairwise(peers):
            if not _LISTS.fullmatch(self.text, left.end, right.start):
                lists.append([])
            lists[-1].append(right)
        return [each for each in lists if len(each) > 1]

    def _respectively(self) -> tuple[dict[int, Words], dict[int, Words]]:
        """Pairs a list of amounts with a list of as many years or, failing that, of things."""
        subjects: dict[int, Words] = {}
        years: dict[int, Words] = {}
        for amounts in self._lists(self.amounts):
            starts = [each.start for each in amounts]
            alike = [each for each in self._lists(self.times) if len(each) == len(amounts)]
            if alike:
                times = min(alike, key=lambda each: abs(each[0].start - starts[0]))
                years |= zip(starts, (each.years for each in times), strict=True)
            elif "respectively" in self.text[self.start : self.end]:
                for side in ((amounts[-1].end, self.end), (self.start, starts[0])):
                    items = list(filter(None, map(words_of, _ITEMS.split(self.text[slice(*side)]))))
                    if len(items) == len(amounts):
                        subjects |= zip(starts, items, strict=True)
        return subjects, years

    def _own_years(self, figure: Figure, clause: tuple[int, int], before: str, lead: Lead) -> Words:
        following = [each for each in self.times if each.start >= figure.end]
        tie = (
            _THEN_ITS_YEAR.match(self.text, figure.end, following[0].end + 1) if following else None
        )
        if tie and tie.end() == following[0].start:
            return self._with_partners(following[0])
        if _BASELINE.search(before) or _OTHER_YEAR.search(self.text, *clause):
            return NOTHING
        stated = [each for each in self.times if not self._is_baseline(each)]
        inside = [each for each in stated if clause[0] <= each.start < clause[1]]
        if inside:
            return _years(
                [each for each in self.times if clause[0] <= each.start < clause[1]]
                if len(inside) > 1
                else inside
            ) | self._with_partners(inside[0])
        if re.match(r"\(|versus|vs|against|compared", self.text[clause[0] : clause[0] + 8]):
            return NOTHING
        stated = [
            each
            for each in stated
            if each.end < figure.start or self.text[each.end : each.end + 1] != ":"
        ]
        return _years(stated) if self.times else lead.years if len(self.amounts) == 1 else NOTHING

    def _is_baseline(self, time: Figure) -> bool:
        """The 2018 of "up from 2018"."""
        return bool(_BASELINE.search(self.text[max(time.start - 40, self.start) : time.start]))

    def _with_partners(self, time: Figure) -> Words:
        """The years of "in 2018 and 2019", or of "2018/19"."""
        years = time.years
        for left, right in pairwise(self.times[self.times.index(time) :]):
            if not re.fullmatch(r"[-–/]|,? (?:and |to |or )?", self.text[left.end : right.start]):
                break
            is_next_clause = re.match(
                r",? (?:it|the|was|were|\W?\d)", self.text[right.end : right.end + 8]
            )
            years |= NOTHING if is_next_clause and len(self.amounts) > 1 else right.years
        return years
