"""Tells what people say from what they copy: documents belong in the library, and only there."""

import re
from collections.abc import Iterable, Sequence
from uuid import UUID

from memory.models import Corpus, Passage
from memory.notebooks.gist import terms, values
from memory.search.scoring import Query

SHINGLE = 4  # words
COPIED_SHARE = 0.6
COPIED_RUN = 12  # words in a row, which are a quotation whatever else is said
PASSAGES = 10

_CLAUSE_BREAK = re.compile(r"[,;:] | [–—-] | that ")
_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")


def is_copied(statement: str, sources: Iterable[str]) -> bool:
    """A source's sentence with another figure or word in it is a correction, and not a copy."""
    runs = set(_shingles(_words(statement), COPIED_RUN))
    for source in sources:
        held = _words(source)
        if not runs.isdisjoint(_shingles(held, COPIED_RUN)):
            return True
        clauses = [each for each in _CLAUSE_BREAK.split(statement) if _is_held(each, held)]
        known = terms(source) if clauses or _is_held(statement, held) else set()
        is_nothing_new = any(terms(each) <= known for each in [statement, *clauses])
        if known and is_nothing_new and known.issuperset(values(statement)):
            return True
    return False


def is_in_a_passage(statement: str, project: UUID) -> bool:
    corpus = Corpus.objects.filter(project=project, passages__gt=0).first()
    if corpus is None:
        return False
    found = Query(corpus, statement, PASSAGES).best()  # with no encoder
    passages = Passage.objects.filter(id__in=[each.passage for each in found])
    return is_copied(statement, passages.values_list("text", flat=True))


def _is_held(text: str, held: Sequence[str]) -> bool:
    words = _words(text)
    known = set(_shingles(held, SHINGLE))
    starts = [n for n, shingle in enumerate(_shingles(words, SHINGLE)) if shingle in known]
    covered = {start + offset for start in starts for offset in range(SHINGLE)}
    return bool(covered) and len(covered) >= COPIED_SHARE * len(words)


def _words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def _shingles(words: Sequence[str], size: int) -> list[tuple[str, ...]]:
    return [tuple(words[start : start + size]) for start in range(len(words) - size + 1)]
