"""Chooses the sentences that best stand for a text, so that a model need not read all of it."""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import groupby
from typing import NamedTuple

from agents.reading import LEANS_BACK
from agents.wording import SENTENCE
from memory.terms import terms

SENTENCE_LENGTH = 200  # characters that each stretch of the text may count on
WORN = 0.4  # what a word is still worth each time that a chosen sentence has used it
FOCUS = 4  # how many times better a sentence is for being on the subject asked about

_WRAPPED = re.compile(r"\n(?=[a-z(])")


class Sentence(NamedTuple):
    passage: int
    place: int  # in its passage
    text: str
    terms: frozenset[str]


def digest(passages: Sequence[str], length: int, focus: Collection[str] = ()) -> dict[int, str]:
    """At most `length` characters, by the index of their passages and in the text's own order.

    The text is cut into stretches that take turns to choose, so its end counts like its start.
    """
    if sum(map(len, passages)) <= length:
        return dict(enumerate(passages))
    sentences = _sentences(passages)
    counts = Counter(term for sentence in sentences for term in sentence.terms)
    weights = {term: math.log1p(count) for term, count in counts.items()}

    def worth(sentence: Sentence) -> float:
        value = sum(weights[term] for term in sentence.terms) / math.sqrt(len(sentence.text) + 80)
        value *= 1.3 if sentence.place == 0 else 0.6 if LEANS_BACK.match(sentence.text) else 1
        return value * (1 if sentence.terms.isdisjoint(focus) else FOCUS)

    # With a subject, what bears on it comes first, wherever it stands.
    pool = [each for each in sentences if not each.terms.isdisjoint(focus)]
    chosen: set[Sentence] = set()
    for candidates in (pool, sentences):
        stretches = _stretches([each for each in candidates if each not in chosen], length)
        while stretches := [stretch for stretch in stretches if stretch]:
            for turn, stretch in enumerate(stretches):
                kept = (len(stretches) - turn - 1) * SENTENCE_LENGTH // 2  # for those still to come
                room = max(length - kept, length // (len(stretches) - turn))
                stretch[:] = [each for each in stretch if len(each.text) < room]
                if stretch:
                    stretch.remove(best := max(stretch, key=worth))
                    chosen.add(best)
                    length -= len(best.text) + 1
                    weights.update({term: weights[term] * WORN for term in best.terms})
    in_order = groupby(sorted(chosen), lambda sentence: sentence.passage)
    return {passage: " ".join(each.text for each in group) for passage, group in in_order}


def _sentences(passages: Sequence[str]) -> list[Sentence]:
    """Each once. A table's row means nothing without its header, so it brings that along."""
    found: dict[str, Sentence] = {}
    for index, passage in enumerate(passages):
        header = next((line for line in passage.splitlines() if " | " in line), "")
        for place, written in enumerate(SENTENCE.findall(_WRAPPED.sub(" ", passage))):
            text = written.strip()[: 3 * SENTENCE_LENGTH]
            if " | " in text and text not in header:
                text = f"\n{header[: 2 * SENTENCE_LENGTH]}\n{text}\n"
            found.setdefault(text, Sentence(index, place, text, frozenset(terms(written))))
    return list(found.values())


def _stretches(sentences: list[Sentence], length: int) -> list[list[Sentence]]:
    count, total = max(length // SENTENCE_LENGTH, 1), len(sentences)
    return [sentences[total * n // count : total * (n + 1) // count] for n in range(count)]
