"""Finds a project's passages by their words, their meaning and the graph."""

from collections.abc import Sequence
from enum import StrEnum
from heapq import nlargest
from uuid import UUID

from django.db import connection
from django.db.models import F
from pydantic import BaseModel

from memory import embeddings
from memory.models import Corpus, Passage
from memory.models.documents import place
from memory.search import hops
from memory.search.scoring import Query
from projects.models import Project
from projects.tenancy import tenant

SHORTLIST = 30  # scored passages that the graph may reorder, however few are wanted


class Mode(StrEnum):
    GRAPH = "graph"  # hybrid, and then one hop
    HYBRID = "hybrid"
    BM25 = "bm25"
    VECTOR = "vector"


class Hit(BaseModel):
    document: UUID
    name: str
    page: int | None
    sheet: str = ""
    text: str
    score: float  # about 0 for an unrelated passage, and 1 or more for a very close one

    @property
    def place(self) -> str:
        return place(self.name, self.page, self.sheet)


def search(
    project: Project,
    queries: Sequence[str],
    limit: int,
    *,
    mode: Mode = Mode.GRAPH,
    exact: bool = False,
) -> list[Hit]:
    """The best passages for any of the queries, which are wordings of one need.

    Call it outside a tenant scope: no connection is held while the encoder is waited for.
    """
    with tenant(project.organisation_id):
        corpus = Corpus.objects.filter(project=project, passages__gt=0).first()
    if corpus is None:
        return []
    by_meaning = mode != Mode.BM25
    vectors = embeddings.embed_queries(queries) if by_meaning else [None] * len(queries)
    floor = embeddings.floor() if by_meaning else 0

    scores: dict[int, float] = {}
    with tenant(project.organisation_id):
        _keep_to_indexes()
        for text, vector in zip(queries, vectors, strict=True):
            query = Query.of(corpus, text, vector, floor, words=mode != Mode.VECTOR)
            found = query.best(max(limit, SHORTLIST), exact=exact)
            own = hops.follow(query, found) if mode == Mode.GRAPH else {s[0]: s[1] for s in found}
            scores |= {each: max(score, scores.get(each, score)) for each, score in own.items()}
        best = Passage.objects.filter(id__in=nlargest(limit, scores, key=scores.__getitem__))
        rows = best.values("id", "document", "page", "sheet", "text", name=F("document__name"))
        hits = [Hit(**row, score=scores[row["id"]]) for row in rows.order_by("id")]
    return sorted(hits, key=lambda hit: -hit.score)


def _keep_to_indexes() -> None:
    """The planner's statistics lag behind an import, and are an average over all tenants."""
    with connection.cursor() as cursor:
        cursor.execute("SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off")
