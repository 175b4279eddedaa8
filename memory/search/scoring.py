"""BM25 and vector likeness, added up in Postgres.

Two cheap passes propose candidates: the postings of the query's rarest terms, and the signatures
nearest to its vector. Every candidate is then scored in full, by all its terms and its vector.
"""

import math
from collections.abc import Collection
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, NamedTuple
from uuid import UUID

from django.conf import settings
from django.db import connection
from django.db.models import Sum
from pgvector import HalfVector

from memory.embeddings import Embedding
from memory.models import Corpus, Posting
from memory.terms import code, terms

K1, B = 1.2, 0.75  # BM25's usual constants
WORDS = 0.35  # what a passage of usual length gains by having each of the query's terms once
OPAQUE = 2.5  # times more for identifiers and languages that the encoder blurs

MAX_LOOKED_UP = 256  # distinct terms of a long query, from its two ends
MAX_TERMS = 48  # the rarest of those
POSTINGS = 30_000  # read to propose candidates
BY_WORDS, BY_VECTOR = 200, 600  # candidates

_SATURATED = f"count * {K1 + 1}::float8 / (count + {K1 * (1 - B)}::float8 + length * %(slope)s)"

_BY_WORDS = f"""
    SELECT passage FROM (
        SELECT block * {Posting.BLOCK} + unnest(offsets) AS passage,
               unnest(counts) AS count, unnest(lengths) AS length, weight
        FROM query JOIN memory_posting USING (term)
        WHERE project_id = %(project)s AND place <= %(rarest)s
    ) AS occurrence
    GROUP BY passage ORDER BY sum(weight * {_SATURATED}) DESC, passage LIMIT {BY_WORDS}
"""

_BY_VECTOR = f"""
    SELECT passage_id FROM memory_entry WHERE project_id = %(project)s AND encoder = %(encoder)s
    ORDER BY signature <~> %(signature)s::varbit LIMIT {BY_VECTOR}
"""

_EVERY = "SELECT passage_id FROM memory_entry WHERE project_id = %(project)s"

# A vector from another encoder, which is waiting to be replaced, counts for nothing.
_SCORED = f"""
    WITH query AS (
        SELECT * FROM unnest(%(terms)s::bigint[], %(weights)s::float8[])
        WITH ORDINALITY AS query (term, weight, place)
    )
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


@dataclass(frozen=True)
class Query:
    corpus: Corpus
    text: str
    terms: list[Term]  # rarest first
    weights: list[float]
    embedding: Embedding | None
    floor: float

    @classmethod
    def of(
        cls, corpus: Corpus, text: str, embedding: Embedding | None, floor: float, *, words: bool
    ) -> "Query":
        looked_up = _look_up(corpus, text) if words else []
        # Terms that the library lacks count too: matching the rest is then only a partial match.
        whole = sum(term.idf for term in looked_up)
        found = sorted((term for term in looked_up if term.passages), key=lambda term: -term.idf)
        kept = found[:MAX_TERMS]
        # BM25 by itself is left plain.
        weights = [
            WORDS * term.idf / whole * (_emphasis(term, embedding) if embedding else 1)
            for term in kept
        ]
        return cls(corpus, text, kept, weights, embedding, floor)

    @property
    def project(self) -> UUID:
        return self.corpus.project_id

    def best(self, limit: int, *, exact: bool = False) -> list[Scored]:
        """`exact` scores every passage of the project."""
        if not self.embedding:
            found = self._score(_EVERY if exact else _BY_WORDS, limit)
            return [each for each in found if each.score > 0]
        return self._score(_EVERY if exact else f"({_BY_WORDS}) UNION ({_BY_VECTOR})", limit)

    def score(self, passages: Collection[int]) -> list[Scored]:
        if not passages:
            return []
        return self._score("SELECT unnest(%(given)s::bigint[])", len(passages), given=[*passages])

    def _score(self, candidates: str, limit: int, **more: Any) -> list[Scored]:
        read = accumulate(term.passages for term in self.terms)
        parameters: dict[str, Any] = {
            "project": self.project,
            "terms": [code(term.text) for term in self.terms],
            "weights": self.weights,
            "rarest": max(sum(total <= POSTINGS for total in read), 1),
            "slope": K1 * B * self.corpus.passages / max(self.corpus.length, 1),
            "encoder": code(settings.MODELS.encoder_name) if self.embedding else None,
            "vector": HalfVector(self.embedding.vector).to_text() if self.embedding else None,
            "signature": self.embedding.signature if self.embedding else None,
            "floor": self.floor,
            "limit": limit,
        }
        with connection.cursor() as cursor:
            cursor.execute(_SCORED.format(candidates=candidates), parameters | more)
            return [Scored(passage, score, gains or []) for passage, score, gains in cursor]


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


def _emphasis(term: Term, embedding: Embedding) -> float:
    is_plain = term.text.isascii() and term.text.isalpha()
    return 1 + (OPAQUE - 1) * (embedding.strangeness if is_plain else 1)
