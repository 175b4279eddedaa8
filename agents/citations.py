"""Ties the sentences of an answer to the passages that support them.

Small models seldom write [1], and any model can write the wrong number, so this is done by program.
"""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import NamedTuple

from memory.search import Hit
from projects.events import Citation

SUPPORT = 0.5  # the share of a sentence's terms that a passage must have, to be cited unasked
CLAIMED_SUPPORT = 0.25  # the same where the model cited it, which allows for paraphrase
QUOTE_LENGTH = 400

_CODE = re.compile(r"(```.*?(?:```|\Z)|~~~.*?(?:~~~|\Z)|`[^`\n]+`)", re.DOTALL)
# Not the start of a link. Joined to a word, as in row[1], it must also end the sentence.
_MARKER = re.compile(
    r"(?:[ ]|(?<!\w)|(?=(?:\[[\d, ]{1,20}\])+[.!?]*$))\[(\d{1,3}(?:, ?\d{1,3})*)\](?!\()"
)
_SENTENCE = re.compile(r"\S(?:[^.!?。\n]|[.!?](?![\s\[]|$))*[.!?。]?(?: ?\[\d[\d, ]*\](?!\())*")
_LIST_NUMBER = re.compile(r"^[ \t#*]*(?:step )?\d+[.):]", re.MULTILINE | re.IGNORECASE)
_FIGURE = re.compile(r"\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)?")
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]{3,}")
_NOT_FOUND = re.compile(
    r"\b(?:not|no|n't|cannot)\b.{0,30}\b(?:mention|specif|information|stated?\b|provided? in)",
    re.IGNORECASE,
)
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve"
_FILLER_WORDS = (
    "according also and answer are based been but can did document does for from had has have her "
    "his how information into its not passage provided says source sources states that the their "
    "there these they this was were what when where which who why will with would you your"
)
_FILLER = frozenset(_FILLER_WORDS.split())


class Cited(NamedTuple):
    text: str
    citations: list[Citation]


def figures(text: str) -> dict[Decimal, str]:
    """Each number's value and its spelling. The numbers of a list are not figures."""
    plain = _LIST_NUMBER.sub("", text)
    return {Decimal(figure.replace(",", "")): figure for figure in _FIGURE.findall(plain)}


def untraced_figures(answer: str, known: Sequence[str]) -> list[str]:
    """The figures in an answer's prose that none of the known texts has."""
    values = set().union(*map(_values, known))
    prose = " ".join(_CODE.split(without_markers(answer))[::2])
    return [spelling for value, spelling in figures(prose).items() if value not in values]


def draws_on(answer: str, sources: Sequence[Hit]) -> bool:
    """Whether some sentence speaks in a passage's words, whatever figures it gives."""
    held = [_terms(source.text) for source in sources]
    for sentence in _SENTENCE.findall(answer):
        words = _terms(sentence) - set(figures(sentence))
        if words and any(len(words & terms) >= SUPPORT * len(words) for terms in held):
            return True
    return False


def without_markers(text: str) -> str:
    return _in_prose(text, lambda prose: _MARKER.sub("", prose))


def cite(answer: str, sources: Sequence[Hit], question: str) -> Cited:
    """Mark each supported sentence. The marks count from 1, in the order that they appear."""
    if not sources:
        return Cited(answer, [])
    evidence = [_terms(source.text) | _values(source.text) for source in sources]
    asked = _terms(question)
    citations: dict[tuple[int, str], Citation] = {}

    def mark(match: re.Match[str]) -> str:
        claimed = {int(n) - 1 for group in _MARKER.findall(match[0]) for n in group.split(",")}
        sentence = _MARKER.sub("", match[0])
        marks = []
        for index in _supporters(sentence, evidence, claimed, asked):
            source = sources[index]
            quote = _best_quote(sentence, source.text)
            fresh = Citation(
                number=len(citations) + 1,
                quote=quote,
                passage=source.text,
                **source.model_dump(include={"document", "name", "page"}),
            )
            marks.append(f"[{citations.setdefault((index, quote), fresh).number}]")
        return _with_marks(sentence, "".join(marks))

    return Cited(_in_prose(answer, lambda prose: _SENTENCE.sub(mark, prose)), [*citations.values()])


def _supporters(
    sentence: str, evidence: list[set[object]], claimed: set[int], asked: set[object]
) -> list[int]:
    terms, numbers = _terms(sentence), set(figures(sentence))
    if not terms or _NOT_FOUND.search(sentence):
        return []
    # Words echoed from the question show the topic, not that the passage holds the answer.
    news = terms - asked or terms
    shares = [len(news & held) / len(news) for held in evidence]
    standing = [n for n, share in enumerate(shares) if n in claimed and share >= CLAIMED_SUPPORT]
    if standing and numbers - asked <= set().union(*(evidence[n] for n in standing)):
        return standing
    able = [
        n
        for n, held in enumerate(evidence)
        if shares[n] >= SUPPORT
        and len(terms & held) >= min(2, len(terms))  # one word in common is chance
        and numbers - asked <= held
    ]
    return [max(able, key=lambda n: (shares[n], len(terms & evidence[n])))] if able else []


def _best_quote(sentence: str, passage: str) -> str:
    terms = _terms(sentence)
    sentences = _SENTENCE.findall(" ".join(passage.split()))
    best: str = max(sentences, key=lambda each: len(terms & _terms(each)))
    return best[:QUOTE_LENGTH]


def _with_marks(sentence: str, marks: str) -> str:
    """Before the full stop, or before the bar that closes a table's row."""
    if not marks:
        return sentence
    body = sentence.rstrip(".!?。:| \t")
    return f"{body} {marks}{sentence[len(body) :]}"


def _terms(text: str) -> set[object]:
    # Five letters stand in for a stem: "delivered" and "delivery" should meet.
    words = (word for word in _WORD.findall(text.casefold()) if word not in _FILLER)
    return {word.removesuffix("s")[:5] for word in words} | set(figures(text))


def _values(text: str) -> set[Decimal]:
    words = set(_WORD.findall(text.casefold()))
    spelt = {Decimal(value) for value, word in enumerate(_NUMBER_WORDS.split()) if word in words}
    return {Decimal(figure.replace(",", "")) for figure in _FIGURE.findall(text)} | spelt


def _in_prose(text: str, change: Callable[[str], str]) -> str:
    parts = _CODE.split(text)
    return "".join(part if index % 2 else change(part) for index, part in enumerate(parts))
