"""Ties the sentences of an answer to the passages that support them.

Small models seldom write [1], and any model can write the wrong number, so this is done by program.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from agents.figures import Ledger, figures
from agents.wording import SENTENCE, change_sentences, stems, take_marks
from memory.notebooks import gist
from memory.search import Hit
from projects.events import Citation

SUPPORT = 0.5  # the share of a sentence's terms that a passage must have, to be cited unasked
CLAIMED_SUPPORT = 0.25  # the same where the model cited it, which allows for paraphrase
QUOTE_LENGTH = 400

_NOT_FOUND = re.compile(
    r"(?:\b(?:not|no|cannot)|n't)\b.{0,30}\b(?:mention|specif|information|stated?\b|provided? in)",
    re.IGNORECASE,
)


class Cited(NamedTuple):
    text: str
    citations: list[Citation]


def cite(answer: str, sources: Sequence[Hit], question: str) -> Cited:
    """Mark each supported sentence. The marks count from 1, in the order that they appear."""
    if not sources:
        return Cited(answer, [])
    support = _Support(sources, question)
    citations: dict[tuple[int, str], Citation] = {}

    def mark(written: str) -> str:
        sentence, claimed = take_marks(
            _with_names(written, sources), [source.text for source in sources]
        )
        marks = []
        for index in support.of(sentence, claimed):
            source = sources[index]
            quote = _best_quote(sentence, source.text)
            fresh = Citation(
                number=len(citations) + 1,
                quote=quote,
                passage=source.text,
                place=source.place,
                **source.model_dump(include={"document", "name", "page"}),
            )
            marks.append(f"[{citations.setdefault((index, quote), fresh).number}]")
        return _with_marks(sentence, "".join(marks))

    text = change_sentences(answer, mark)
    return Cited(text, list(citations.values()))


def uncite(answer: str, citations: Sequence[object]) -> str:
    """An earlier answer as a model should see it: its [1] is not this turn's first source."""
    if not citations:
        return answer
    return change_sentences(answer, lambda sentence: take_marks(sentence, [])[0])


def draws_on(answer: str, sources: Sequence[str]) -> bool:
    """Whether some sentence speaks in a passage's words, whatever figures it gives."""
    passages = [stems(source) for source in sources]
    sentences = filter(None, map(stems, SENTENCE.findall(answer)))
    return any(len(each & held) >= SUPPORT * len(each) for each in sentences for held in passages)


def rests_on(answer: str, notes: Sequence[str], question: str) -> bool:
    """Whether the answer has something from a note that the question did not already give."""
    said, asked = gist.terms(answer), gist.terms(question)
    new = said - asked
    for note in notes:
        held = gist.terms(note)
        news = held - asked or held
        is_echoed = bool(news & said) and len(news & said) >= SUPPORT * min(len(news), len(new))
        if is_echoed or new.intersection(gist.values(note)):
            return True
    return False


class _Support:
    def __init__(self, sources: Sequence[Hit], question: str) -> None:
        self._terms = [_terms(source.text) for source in sources]
        self._ledgers = [Ledger([source.text, source.name, question]) for source in sources]
        # Words echoed from the question or a file's name show the topic, not the answer.
        self._given = _terms(" ".join([question, *(source.name for source in sources)]))

    def of(self, sentence: str, claimed: set[int]) -> list[int]:
        """The passages that the model named, if they bear it out; otherwise the best that does."""
        terms = _terms(sentence)
        is_verbatim = any(terms <= held for held in self._terms)
        if not terms or (_NOT_FOUND.search(sentence) and not is_verbatim):
            return []
        news = terms - self._given or terms
        shares = dict(enumerate(len(news & held) / len(news) for held in self._terms))
        named = [n for n, share in shares.items() if n + 1 in claimed and share >= CLAIMED_SUPPORT]
        if named and self._hold_figures(named, sentence):
            return named
        able = [n for n in shares if shares[n] >= SUPPORT and self._hold_figures([n], sentence)]
        return sorted(able, key=lambda n: (-shares[n], -len(terms & self._terms[n])))[:1]

    def _hold_figures(self, passages: list[int], sentence: str) -> bool:
        return all(
            any(self._ledgers[n].holds(each) for n in passages) for each in figures(sentence)
        )


def _with_names(sentence: str, sources: Sequence[Hit]) -> str:
    """The prompt's "Document [2]" means nothing to a reader; the file's name does."""
    for number, source in enumerate(sources, 1):
        for label in (f"Document [{number}]", f"document [{number}]"):
            sentence = sentence.replace(f"{label} {source.name}", label).replace(label, source.name)
    return sentence


def _terms(text: str) -> set[object]:
    return {*stems(text), *(figure.value for figure in figures(text))}


def _best_quote(sentence: str, passage: str) -> str:
    terms = _terms(sentence)
    flowing = " ".join(passage.split())
    sentences = SENTENCE.findall(flowing) or [flowing]
    best: str = max(sentences, key=lambda each: len(terms & _terms(each)))
    return best[:QUOTE_LENGTH]


def _with_marks(sentence: str, marks: str) -> str:
    """Before the full stop, or before the bar that closes a table's row."""
    if not marks:
        return sentence
    body = sentence.rstrip(".!?。:| \t")
    return f"{body} {marks}{sentence[len(body) :]}"
