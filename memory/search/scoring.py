"""BM25 and vector likeness, added up in Postgres.

Two cheap passes propose candidates: the postings of the query's rarest terms, and the signatures
nearest to its vector. Every candidate is then scored in full, by all its terms and its vector.
"""

import math
from collections.abc import Collection
from itertools import accumulate
from typing import Any, NamedTuple
from uuid import UUID

from django.conf import settings
from django.db import connection
from django.db.models import Sum

from memory.embeddings import Embedding
from memory.models import Corpus, Passage, Posting
from memory.terms import code, terms
from nexus.lineup import SIGNATURE_BITS

K1, B = 1.2, 0.75  # BM25's usual constants
WORDS = 0.35  # what a passage of usual length gains by having each of the query's terms once
OPAQUE = 2.5  # times more for identifiers and languages that the encoder blurs

MAX_LOOKED_UP = 256  # distinct terms of a long query, from its two ends
MAX_TERMS = 48  # the rarest of those
POSTINGS = 8000  # read to propose candidates
CANDIDATES = 160  # from each pass, at the least
# Signatures blur the order. So vectors are compared for all that come within some bits of the last
# place: a few where the best stand out, and many where all are alike.
BLUR_BITS, MOST_COMPARED = 48, 1200

_SATURATED = f"count * {K1 + 1}::float8 / (count + {K1 * (1 - B)}::float8 + length * %(slope)s)"

_QUERY = """
    WITH query AS (
        SELECT * FROM unnest(%(terms)s::bigint[], %(weights)s::float8[]) AS query (term, weight)
    )
"""

_BY_WORDS = f"""{_QUERY}
    SELECT passage FROM (
        SELECT block * {Posting.BLOCK} + unnest(offsets) AS passage,
               unnest(counts) AS count, unnest(lengths) AS length, weight
        FROM query JOIN memory_posting USING (term) WHERE project_id = %(project)s
    ) AS occurrence
    GROUP BY passage ORDER BY sum(weight * {_SATURATED}) DESC, passage LIMIT %(candidates)s
"""

_GIVEN = "SELECT unnest(%(given)s::bigint[])"

_GIVEN_OR_NEAR = f"""{_GIVEN} UNION (
    WITH near AS (
        SELECT passage_id, signature <~> %(signature)s::bit({SIGNATURE_BITS}) AS bits
        FROM memory_entry WHERE project_id = %(project)s AND encoder = %(encoder)s
        ORDER BY bits LIMIT {MOST_COMPARED}
    ), last_place AS (
        SELECT max(bits) AS bits FROM (SELECT bits FROM near ORDER BY bits LIMIT %(limit)s) AS best
    )
    SELECT passage_id FROM memory_entry WHERE passage_id = ANY(ARRAY(
        SELECT passage_id FROM near, last_place WHERE near.bits <= last_place.bits + {BLUR_BITS}
    ))
    ORDER BY embedding <#> %(vector)s::halfvec LIMIT %(candidates)s
)"""

_EVERY = "SELECT passage_id FROM memory_entry WHERE project_id = %(project)s"

# A vector from another encoder, which is waiting to be replaced, counts for nothing.
_SCORED = f"""{_QUERY}
    SELECT passage_id, coalesce(words, 0) + CASE WHEN encoder = %(encoder)s
        THEN (-(embedding <#> %(vector)s::halfvec) - %(floor)s) / (1 - %(floor)s) ELSE 0
        END AS score, gains
    FROM memory_entry, LATERAL (
        SELECT sum(gain) AS words, array_agg(gain) AS gains FROM (
            SELECT coalesce(weight * {_SATURATED}, 0) AS gain FROM (
                SELECT weight, counts[array_position(terms, term)] AS count FROM query OFFSET 0
            ) AS occurrence
        ) AS each_term
    ) AS bm25
    WHERE passage_id = ANY(ARRAY({{candidates}}))
    ORDER BY score DESC, passage_id LIMIT %(limit)s
"""


class Scored(NamedTuple):
    passage: int
    score: float
    gains: list[float]  # what each of the query's terms added


class Term(NamedTuple):
    text: str
    passages: int  # that have it
    idf: float


class Query:
    """It is built, and proposes candidates by its words, while its embedding is still awaited."""

    embedding: Embedding | None = None

    def __init__(self, corpus: Corpus, text: str, limit: int, *, words: bool = True) -> None:
        self.corpus, self.text, self._limit = corpus, text, limit
        looked_up = _look_up(corpus, text) if words else []
        # Terms that the library lacks count too: matching the rest is then only a partial match.
        self._whole = sum(term.idf for term in looked_up)
        found = (term for term in looked_up if term.passages)
        self.terms = sorted(found, key=lambda term: -term.idf)[:MAX_TERMS]
        self._candidates = max(CANDIDATES, 2 * limit)
        read = accumulate(term.passages for term in self.terms)
        rarest = self.terms[: max(sum(total <= POSTINGS for total in read), 1)]
        self._by_words = [row[0] for row in self._run(_BY_WORDS, rarest)] if rarest else []

    def best(self, *, exact: bool = False) -> list[Scored]:
        """`exact` scores every passage of the project."""
        candidates = _EVERY if exact else _GIVEN_OR_NEAR if self.embedding else _GIVEN
        found = self._score(candidates, self._by_words, self._limit)
        return [each for each in found if self.embedding or each.score > 0]

    def best_in(self, documents: Collection[UUID]) -> list[Scored]:
        within = Passage.objects.filter(project=self.corpus.project_id, document__in=documents)
        return self._score(_GIVEN, list(within.values_list("id", flat=True)), self._limit)

    def score(self, passages: Collection[int]) -> list[Scored]:
        return self._score(_GIVEN, list(passages), len(passages)) if passages else []

    def _score(self, candidates: str, given: list[int], limit: int) -> list[Scored]:
        embedding = self.embedding
        rows = self._run(
            _SCORED.format(candidates=candidates),
            self.terms,
            given=given,
            limit=limit,
            encoder=embedding and code(settings.MODELS.encoder_name),
            vector=embedding and str(embedding.vector),
            signature=embedding and embedding.signature,
            floor=embedding.floor if embedding else 0,
        )
        return [Scored(passage, score, gains or []) for passage, score, gains in rows]

    def _run(self, sql: str, terms: list[Term], **parameters: Any) -> list[Any]:
        parameters |= {
            "project": self.corpus.project_id,
            "terms": [code(term.text) for term in terms],
            "weights": [WORDS * term.idf / self._whole * self._emphasis(term) for term in terms],
            "slope": K1 * B * self.corpus.passages / max(self.corpus.length, 1),
            "candidates": self._candidates,
        }
        with connection.cursor() as cursor:
            cursor.execute(sql, parameters)
            return list(cursor.fetchall())

    def _emphasis(self, term: Term) -> float:
        if self.embedding is None:
            return 1
        is_plain = term.text.isascii() and term.text.isalpha()
        return 1 + (OPAQUE - 1) * (self.embedding.strangeness if is_plain else 1)


def _look_up(corpus: Corpus, text: str) -> list[Term]:
    distinct = list(dict.fromkeys(terms(text)))
    del distinct[MAX_LOOKED_UP // 2 : -MAX_LOOKED_UP // 2]
    rows = Posting.objects.filter(project=corpus.project_id, term__in=map(code, distinct))
    having = dict(rows.values_list("term").annotate(Sum("offsets__len")))
    counts = [(term, min(having.get(code(term), 0), corpus.passages)) for term in distinct]
    return [
        Term(term, count, math.log(1 + (corpus.passages - count + 0.5) / (count + 0.5)))
        for term, count in counts
    ]
