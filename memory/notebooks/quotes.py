"""Tells what people say from what they copy: documents belong in the library, and only there."""

import re
from collections.abc import Iterable, Sequence
from uuid import UUID

from memory.models import Corpus, Passage
from memory.notebooks.gist import values
from memory.search.scoring import Query
from projects.models import Run

SHINGLE = 4  # words
COPIED_SHARE = 0.6
COPIED_RUN = 12  # words in a row, which are a quotation whatever else is said
PASSAGES = 20
ANSWERS = 50

_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+")


def is_copied(statement: str, sources: Iterable[str]) -> bool:
    """A sentence of a source with another figure in it is a correction, and not a copy."""
    words = _words(statement)
    size = min(SHINGLE, len(words))
    for source in sources:
        held = _words(source)
        if set(_shingles(words, COPIED_RUN)) & set(_shingles(held, COPIED_RUN)):
            return True
        known = set(_shingles(held, size))
        starts = [n for n, shingle in enumerate(_shingles(words, size)) if shingle in known]
        covered = {start + offset for start in starts for offset in range(size)}
        is_mostly_held = bool(covered) and len(covered) >= COPIED_SHARE * len(words)
        if is_mostly_held and set(values(statement)) <= set(values(source)):
            return True
    return False


def is_from_library(statement: str, project: UUID) -> bool:
    """Whether it copies a passage, or one of the latest answers that were drawn from passages."""
    cited = Run.objects.filter(thread__project=project).exclude(citations=[])
    sources = list(cited.order_by("-created_at").values_list("answer", flat=True)[:ANSWERS])
    if corpus := Corpus.objects.filter(project=project, passages__gt=0).first():
        found = Query.of(corpus, statement, None, 0, words=True).best(PASSAGES)  # with no encoder
        passages = Passage.objects.filter(id__in=[each.passage for each in found])
        sources += passages.values_list("text", flat=True)
    return is_copied(statement, sources)


def _words(text: str) -> list[str]:
    return _WORD.findall(re.sub(r"\[\d+\]", "", text).casefold())


def _shingles(words: Sequence[str], size: int) -> list[tuple[str, ...]]:
    return [tuple(words[start : start + size]) for start in range(len(words) - size + 1)]
