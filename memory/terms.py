"""Turns text in any script into the terms that BM25 counts."""

import threading
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from hashlib import blake2b

import regex
from Stemmer import Stemmer

_ENGLISH = (
    "a about after also am an and any are as at be been before being between both but by can "
    "could did do does during each for from had has have he her here his how i if in into is it "
    "its me my no nor not of on or our s she should so such than that the their them then there "
    "these they this those to was we were what when where which while who whom whose why will "
    "with would you your"
)
STOP_WORDS = frozenset(_ENGLISH.split())

# In a mostly English library these are rare, and would pass for telling words. Those that are
# also English words or common abbreviations, such as "die" and "IL", are left out.
_FOREIGN_STOP_WORDS = (
    "der das dem ein eine einen einer und ist sind wie wer wo wann welche nicht von fur auf zu "
    "ich wird le la les une du de et sont que qui quel quelle dans sur avec aux je el los las una "
    "del por cual como di che sono della het een и в на с не что как по для"
)
_SKIPPED = STOP_WORDS | frozenset(_FOREIGN_STOP_WORDS.split())

# Scripts that put no space between words, or that glue particles onto them.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]+"
_TOKEN = regex.compile(
    rf"([{_UNSPACED}]+)|{_WORD}(?:(?:[-_./@:]|(?<=\d),(?=\d)){_WORD})*", regex.V1
)
_PART = regex.compile(_WORD, regex.V1)
_HAN = regex.compile(r"\p{Han}")
_ACCENTS = regex.compile(r"[\u0300-\u036f]")
_INVISIBLE = regex.compile(r"[\u00ad\u200c\u200d\u2060\ufeff]")
_HYPHENS = regex.compile(r"[\u2010-\u2013\u2212]")
# A query is too short to tell its language, but a word always shows its script.
_LANGUAGES = {"CYRILLIC": "russian", "ARABIC": "arabic", "DEVANAGARI": "hindi", "GREEK": "greek"}
_stemming = threading.Lock()  # a stemmer is not thread-safe


@lru_cache(maxsize=100_000)
def code(text: str) -> int:
    """Sixty-four bits that stand for a term or a name in the index."""
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), signed=True)


def fold(text: str) -> str:
    """Without case, accents or the difference between full-width and half-width letters."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", _INVISIBLE.sub("", text)).casefold())
    return unicodedata.normalize("NFC", _HYPHENS.sub("-", bare))


def terms(text: str) -> Iterator[str]:
    """Stems; an identifier such as INV-2024-17 whole as well as in parts; pairs of characters
    where words are not spaced."""
    for token in _TOKEN.finditer(fold(text)):
        if run := token[1]:
            yield from (run[start : start + 2] for start in range(max(len(run) - 1, 1)))
            if len(run) > 1:
                yield from _HAN.findall(run)  # one of these is often a word by itself
        else:
            yield from _spaced_terms(token[0])


@lru_cache(maxsize=100_000)
def _spaced_terms(token: str) -> tuple[str, ...]:
    parts = _PART.findall(token)
    whole = ["".join(parts)] if len(parts) > 1 else []
    return tuple(_stem(word) for word in parts + whole if word not in _SKIPPED)


def _stem(word: str) -> str:
    if not word.isalpha() and word.isascii():
        return word
    script = unicodedata.name(word[0], "").partition(" ")[0]
    with _stemming:
        return str(_stemmer(_LANGUAGES.get(script, "english")).stemWord(word))


@lru_cache
def _stemmer(language: str) -> Stemmer:
    return Stemmer(language)
